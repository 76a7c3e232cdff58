// Animations.
#include "io/gltf/write.h"

#include <string.h>

enum { PATH_COUNT = OSSA_PATH_WEIGHTS + 1 };

// Who animates one path of one node, in the clip that is being written.
typedef struct target {
    uint32_t clip;                     // counted from 1; the rest holds only when it is this one
    const ossa_scene_channel *channel; // of several, the last counts
    json_t *old;                       // the source's channel
} target;

typedef struct clip_writer {
    ossa_gltf_writer *writer;
    target *targets;
    uint32_t clip;
    json_t *old_samplers, *samplers, *channels;
    uint32_t *sampler_places; // where each old sampler went first, counted from 1
} clip_writer;

static target *target_of(const clip_writer *job, const ossa_scene_channel *channel) {
    target *entry = &job->targets[(size_t)channel->target * PATH_COUNT + channel->path];
    if (entry->clip != job->clip + 1) {
        *entry = (target){.clip = job->clip + 1};
    }
    return entry;
}

static bool has_a_place(const clip_writer *job, const ossa_scene_channel *channel) {
    json_t *node = json_array_get(json_object_get(job->writer->json, "nodes"), channel->target);
    return channel->path != OSSA_PATH_CURVE &&
           (channel->path != OSSA_PATH_WEIGHTS || json_object_get(node, "mesh"));
}

// Takes over the sampler. Channels that shared one still do, if they still agree.
static void add_channel(clip_writer *job, json_t *channel, json_t *sampler) {
    uint32_t old = ossa_gltf_get_index(channel, "sampler");
    uint32_t *place = old < json_array_size(job->old_samplers) ? &job->sampler_places[old] : NULL;
    uint32_t index = (uint32_t)json_array_size(job->samplers);
    if (place && *place && json_equal(sampler, json_array_get(job->samplers, *place - 1))) {
        index = *place - 1;
        json_decref(sampler);
    } else {
        ossa_gltf_append(job->writer, job->samplers, sampler);
    }
    if (place && !*place) {
        *place = index + 1;
    }
    ossa_gltf_set_index(job->writer, channel, "sampler", index);
    ossa_gltf_append(job->writer, job->channels, json_incref(channel));
}

static json_t *old_sampler_of(const clip_writer *job, const json_t *channel) {
    return json_array_get(job->old_samplers, ossa_gltf_get_index(channel, "sampler"));
}

static void write_channel(clip_writer *job, const ossa_scene_channel *given, json_t *old,
                          float end) {
    static const ossa_gltf_type types[] = {OSSA_GLTF_VEC3, OSSA_GLTF_VEC4, OSSA_GLTF_VEC3,
                                           OSSA_GLTF_SCALAR};
    ossa_gltf_writer *writer = job->writer;
    ossa_scene_channel channel = ossa_gltf_conform_keys(writer, given, end);
    json_t *sampler = old_sampler_of(job, old);
    sampler = json_is_object(sampler) ? json_deep_copy(sampler) : json_object();
    ossa_gltf_type type = types[channel.path];
    bool cubic = channel.interpolation == OSSA_INTERPOLATION_CUBIC;
    ossa_gltf_put(
        writer, sampler, "input",
        (ossa_gltf_array){OSSA_GLTF_TIMES, OSSA_GLTF_SCALAR, channel.key_count, channel.times});
    ossa_gltf_put(writer, sampler, "output",
                  (ossa_gltf_array){cubic ? OSSA_GLTF_SPLINE : OSSA_GLTF_VALUES, type,
                                    channel.float_count / ossa_gltf_type_width(type),
                                    channel.values});
    if (channel.interpolation != OSSA_INTERPOLATION_LINEAR ||
        json_object_get(sampler, "interpolation")) {
        ossa_gltf_set_text(writer, sampler, "interpolation",
                           ossa_gltf_interpolation_names[channel.interpolation]);
    }
    json_t *object = old ? json_incref(old)
                         : json_pack("{s{sIss}}", "target", "node", (json_int_t)channel.target,
                                     "path", ossa_gltf_path_names[channel.path]);
    add_channel(job, object, sampler);
    json_decref(object);
    ossa_arena_release(&writer->scratch);
}

// Notes which of the source's channels the scene has taken over, and keeps those that do not play.
static void sort_old_channels(clip_writer *job, const json_t *list) {
    size_t c;
    json_t *object;
    json_array_foreach (list, c, object) {
        ossa_json_status status = {0}; // fails when the node has been removed
        ossa_json_cursor cursor = ossa_gltf_cursor(object, &status);
        ossa_scene_channel channel;
        if (ossa_gltf_read_target(&cursor, job->writer->scene->node_count, &channel)) {
            target_of(job, &channel)->old = object;
        } else if (status.result == OSSA_OK && old_sampler_of(job, object)) {
            add_channel(job, object, json_incref(old_sampler_of(job, object)));
        }
    }
}

// glTF has no animation without a channel, so a clip of only events or curves holds a node still.
static void write_idle_channel(clip_writer *job, float duration) {
    ossa_gltf_writer *writer = job->writer;
    ossa_vec3 place = {0, 0, 0};
    if (writer->scene->node_count > 0) {
        place = writer->scene->nodes[0].rest.translation;
    }
    ossa_gltf_item(writer, ossa_gltf_list(writer, writer->json, "nodes"), 0);
    const ossa_scene_channel still = {
        .key_count = 1, .times = &(float){0}, .float_count = 3, .values = &place.x};
    write_channel(job, &still, NULL, duration);
}

static float last_time(const ossa_scene_channel *channel) {
    return channel->times[channel->key_count - 1];
}

static void write_channels(clip_writer *job, const ossa_scene_clip *clip) {
    const ossa_scene_channel *longest = NULL; // is made to last as long as the clip
    const ossa_scene_channel *channels = clip->channels;
    for (uint32_t c = clip->channel_count; c-- > 0;) {
        if (has_a_place(job, &channels[c]) && !target_of(job, &channels[c])->channel) {
            target_of(job, &channels[c])->channel = &channels[c];
            longest =
                longest && last_time(longest) > last_time(&channels[c]) ? longest : &channels[c];
        }
    }
    for (uint32_t c = 0; c < clip->channel_count && ossa_gltf_writing(job->writer); c++) {
        const target *entry = has_a_place(job, &channels[c]) ? target_of(job, &channels[c]) : NULL;
        if (entry && entry->channel == &channels[c]) {
            write_channel(job, &channels[c], entry->old,
                          &channels[c] == longest ? clip->duration : 0);
        }
    }
    if (json_array_size(job->channels) == 0) {
        write_idle_channel(job, clip->duration);
    }
}

static void write_clip(clip_writer *job, json_t *object) {
    ossa_gltf_writer *writer = job->writer;
    const ossa_scene_clip *clip = &writer->scene->clips[job->clip];
    json_t *old_channels = json_incref(json_object_get(object, "channels"));
    job->old_samplers = json_incref(json_object_get(object, "samplers"));
    ossa_gltf_set_text(writer, object, "name", clip->name);
    job->channels = ossa_gltf_set(writer, object, "channels", json_array());
    job->samplers = ossa_gltf_set(writer, object, "samplers", json_array());
    job->sampler_places =
        ossa_gltf_lasting(writer, json_array_size(job->old_samplers), sizeof(uint32_t));
    if (job->sampler_places) {
        sort_old_channels(job, old_channels);
        write_channels(job, clip);
        ossa_gltf_write_clip_extras(writer, object, clip);
    }
    json_decref(old_channels);
    json_decref(job->old_samplers);
}

static const char *name_of(const json_t *animation) {
    const char *name = json_string_value(json_object_get(animation, "name"));
    return name ? name : "";
}

// Moves the source's animation at `index`, if it is still there, to the clip's place.
static void claim(json_t *old, size_t index, json_t *list, size_t clip) {
    if (json_is_null(json_array_get(list, clip)) && json_is_object(json_array_get(old, index))) {
        json_array_set(list, clip, json_array_get(old, index));
        json_array_set_new(old, index, json_null());
    }
}

// Gives each clip the animation that it was read from, though clips were removed or renamed.
static json_t *match_animations(ossa_gltf_writer *writer) {
    const ossa_scene *scene = writer->scene;
    json_t *old = json_incref(json_object_get(writer->json, "animations"));
    json_t *list = ossa_gltf_set(writer, writer->json, "animations", json_array());
    json_t *by_name = json_object();
    for (uint32_t c = 0; c < scene->clip_count; c++) {
        ossa_gltf_append(writer, list, json_null());
        if (strcmp(name_of(json_array_get(old, c)), scene->clips[c].name) == 0) {
            claim(old, c, list, c);
        }
    }
    for (size_t a = json_array_size(old); a-- > 0;) {
        ossa_gltf_set_index(writer, by_name, name_of(json_array_get(old, a)), (uint32_t)a);
    }
    for (uint32_t c = 0; c < scene->clip_count; c++) {
        claim(old, ossa_gltf_get_index(by_name, scene->clips[c].name), list, c);
    }
    for (uint32_t c = 0; c < scene->clip_count; c++) {
        claim(old, c, list, c);
    }
    json_decref(by_name);
    json_decref(old);
    return list;
}

void ossa_gltf_write_clips(ossa_gltf_writer *writer) {
    json_t *list = match_animations(writer);
    clip_writer job = {.writer = writer};
    job.targets = ossa_gltf_lasting(writer, writer->scene->node_count, PATH_COUNT * sizeof(target));
    for (; job.clip < writer->scene->clip_count && ossa_gltf_writing(writer); job.clip++) {
        write_clip(&job, ossa_gltf_item(writer, list, job.clip));
    }
    ossa_gltf_write_curve_rests(writer);
}
