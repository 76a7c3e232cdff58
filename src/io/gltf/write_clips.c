// Animations.
#include "io/gltf/write.h"

enum { PATH_COUNT = OSSA_PATH_WEIGHTS + 1 };

// Who animates one path of one node, in the clip that is being written.
typedef struct target {
    uint32_t clip;                     // counted from 1; the rest holds only when it is this one
    const ossa_scene_channel *channel; // of several, the last counts
    ossa_json *old;                    // the source's channel
} target;

typedef struct clip_writer {
    ossa_gltf_writer *writer;
    target *targets;
    uint32_t clip;
    ossa_json *old_samplers, *samplers, *channels;
    uint32_t *sampler_places; // where each old sampler went first, counted from 1
    uint32_t outlasting_count;
} clip_writer;

// The node that the channel moves in the file.
static uint32_t node_of(const clip_writer *job, const ossa_scene_channel *channel) {
    return channel->path == OSSA_PATH_WEIGHTS ? job->writer->mesh_holders[channel->target]
                                              : channel->target;
}

static target *target_at(const clip_writer *job, uint32_t node, ossa_channel_path path) {
    target *entry = &job->targets[(size_t)node * PATH_COUNT + path];
    if (entry->clip != job->clip + 1) {
        *entry = (target){.clip = job->clip + 1};
    }
    return entry;
}

static target *target_of(const clip_writer *job, const ossa_scene_channel *channel) {
    return target_at(job, node_of(job, channel), channel->path);
}

static bool has_a_place(const clip_writer *job, const ossa_scene_channel *channel) {
    const ossa_json *node = ossa_json_element_of(ossa_json_member_of(job->writer->json, "nodes"),
                                                 node_of(job, channel));
    return channel->path != OSSA_PATH_CURVE &&
           (channel->path != OSSA_PATH_WEIGHTS || ossa_json_member_of(node, "mesh"));
}

// Channels that shared a sampler still do, if they still agree.
static void add_channel(clip_writer *job, ossa_json *channel, ossa_json *sampler) {
    uint32_t old = ossa_gltf_get_index(channel, "sampler");
    uint32_t *place =
        old < ossa_json_length_of(job->old_samplers) ? &job->sampler_places[old] : NULL;
    uint32_t index = (uint32_t)ossa_json_length_of(job->samplers);
    if (place && *place &&
        ossa_json_equal(sampler, ossa_json_element_of(job->samplers, *place - 1))) {
        index = *place - 1;
    } else {
        ossa_gltf_append(job->writer, job->samplers, sampler);
    }
    if (place && !*place) {
        *place = index + 1;
    }
    ossa_gltf_set_index(job->writer, channel, "sampler", index);
    ossa_gltf_append(job->writer, job->channels, channel);
}

static ossa_json *old_sampler_of(const clip_writer *job, const ossa_json *channel) {
    return ossa_json_element_of(job->old_samplers, ossa_gltf_get_index(channel, "sampler"));
}

static void write_channel(clip_writer *job, const ossa_scene_channel *given, ossa_json *old,
                          float end) {
    static const ossa_gltf_type types[] = {OSSA_GLTF_VEC3, OSSA_GLTF_VEC4, OSSA_GLTF_VEC3,
                                           OSSA_GLTF_SCALAR};
    ossa_gltf_writer *writer = job->writer;
    ossa_scene_channel channel = ossa_gltf_conform_keys(writer, given, end);
    ossa_json *sampler = ossa_gltf_copy(writer, old_sampler_of(job, old));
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
        ossa_json_member_of(sampler, "interpolation")) {
        ossa_gltf_set_text(writer, sampler, "interpolation",
                           ossa_gltf_interpolation_names[channel.interpolation]);
    }
    ossa_json *object = old ? old : ossa_gltf_make(writer, OSSA_JSON_OBJECT);
    if (!old) {
        ossa_json *aim = ossa_gltf_object(writer, object, "target");
        ossa_gltf_set_index(writer, aim, "node", node_of(job, &channel));
        ossa_gltf_set_text(writer, aim, "path", ossa_gltf_path_names[channel.path]);
    }
    add_channel(job, object, sampler);
    ossa_arena_release(&writer->scratch);
}

static float end_of(ossa_gltf_writer *writer, const ossa_json *sampler) {
    uint32_t index = ossa_gltf_get_index(sampler, "input");
    uint32_t count =
        index < writer->source->accessor_count ? writer->source->accessors[index].count : 0;
    const float *times =
        ossa_gltf_old_numbers(writer, sampler, "input",
                              (ossa_gltf_array){OSSA_GLTF_TIMES, OSSA_GLTF_SCALAR, count, NULL});
    return times && count > 0 ? times[count - 1] : 0;
}

// Edits pass over a channel that does not play, so in a clip that was cut it would be out of step.
static void keep_unplayed(clip_writer *job, ossa_json *channel) {
    const ossa_scene_clip *clip = &job->writer->scene->clips[job->clip];
    const ossa_json *sampler = old_sampler_of(job, channel);
    if (end_of(job->writer, sampler) > clip->duration + 1e-4f) {
        job->outlasting_count++;
    } else if (sampler) {
        add_channel(job, channel, ossa_gltf_copy(job->writer, sampler));
    }
    ossa_arena_release(&job->writer->scratch);
}

// Notes which of the source's channels the scene has taken over, and keeps those that do not play.
static void sort_old_channels(clip_writer *job, const ossa_json *list) {
    ossa_gltf_writer *writer = job->writer;
    job->outlasting_count = 0;
    for (size_t c = 0; c < ossa_json_length_of(list); c++) {
        ossa_json *object = ossa_json_element_of(list, c);
        ossa_json_status status = {0}; // fails when the node has been removed
        ossa_json_cursor cursor = ossa_json_root(object, &status);
        ossa_gltf_target old = ossa_gltf_read_target(&cursor, writer->given->node_count);
        bool whole = old.kind == OSSA_GLTF_WHOLE_PATH;
        if (whole && !ossa_gltf_is_face_track(writer->source, old.node, old.path)) {
            target_at(job, old.node, old.path)->old = object;
        } else if (whole || (status.result == OSSA_OK && !ossa_gltf_plays(writer->source, old))) {
            keep_unplayed(job, object);
        }
    }
    if (job->outlasting_count > 0) {
        ossa_warn(writer->status.report,
                  "animations[%u]: %u channels that ossa does not play outlast the edited clip, "
                  "and are left out",
                  job->clip, job->outlasting_count);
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
    if (ossa_json_length_of(job->channels) == 0) {
        write_idle_channel(job, clip->duration);
    }
}

static void write_clip(clip_writer *job, ossa_json *object) {
    ossa_gltf_writer *writer = job->writer;
    const ossa_scene_clip *clip = &writer->scene->clips[job->clip];
    ossa_json *old_channels = ossa_json_member_of(object, "channels");
    job->old_samplers = ossa_json_member_of(object, "samplers");
    ossa_gltf_set_text(writer, object, "name", clip->name);
    job->channels =
        ossa_gltf_set(writer, object, "channels", ossa_gltf_make(writer, OSSA_JSON_ARRAY));
    job->samplers =
        ossa_gltf_set(writer, object, "samplers", ossa_gltf_make(writer, OSSA_JSON_ARRAY));
    job->sampler_places =
        ossa_gltf_lasting(writer, ossa_json_length_of(job->old_samplers), sizeof(uint32_t));
    if (job->sampler_places) {
        sort_old_channels(job, old_channels);
        write_channels(job, clip);
        ossa_gltf_write_extras(writer, object, clip->extras);
        ossa_gltf_write_clip_extras(writer, object, clip);
    }
}

// NULL for a new clip, and for one that was copied from another file's scene.
static const ossa_json *source_of(const ossa_gltf_document *source, const ossa_scene_clip *clip) {
    size_t index = ((uintptr_t)clip->source - (uintptr_t)source->animations) / sizeof(void *);
    return index < source->animation_count ? source->animations[index] : NULL;
}

void ossa_gltf_write_clips(ossa_gltf_writer *writer) {
    ossa_json *list =
        ossa_gltf_set(writer, writer->json, "animations", ossa_gltf_make(writer, OSSA_JSON_ARRAY));
    clip_writer job = {.writer = writer};
    job.targets = ossa_gltf_lasting(writer, writer->scene->node_count, PATH_COUNT * sizeof(target));
    for (; job.clip < writer->scene->clip_count && ossa_gltf_writing(writer); job.clip++) {
        const ossa_json *old = source_of(writer->source, &writer->scene->clips[job.clip]);
        write_clip(&job, ossa_gltf_append(writer, list, ossa_gltf_copy(writer, old)));
    }
    ossa_gltf_write_curve_rests(writer);
}
