// Animations.
#include "author/channel.h"
#include "author/scene.h"
#include "io/gltf/extensions.h"
#include "io/gltf/read.h"

const char *const ossa_gltf_interpolation_names[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};

static const float *read_times(ossa_gltf_reader *reader, const ossa_json_cursor *sampler,
                               uint32_t *count) {
    ossa_json_require(sampler, "input");
    const ossa_gltf_accessor *input =
        ossa_gltf_find_accessor(reader, sampler, "input", OSSA_GLTF_SCALAR, OSSA_NONE);
    const float *times = ossa_gltf_floats(reader, sampler, input);
    *count = times ? input->count : 0;
    return times;
}

// The greatest time of any sampler, played or not.
static float read_duration(ossa_gltf_reader *reader, const ossa_json_cursor *samplers) {
    float duration = 0;
    for (uint32_t s = 0; s < samplers->count; s++) {
        ossa_json_cursor sampler = ossa_json_item(samplers, s);
        uint32_t count;
        const float *times = read_times(reader, &sampler, &count);
        for (uint32_t k = 0; k < count; k++) {
            if (!isfinite(times[k])) {
                ossa_json_fail(&sampler, "input", OSSA_ERROR_MALFORMED,
                               "the time of key %u is not a finite number", k);
            }
            duration = times[k] > duration ? times[k] : duration;
        }
    }
    return duration;
}

// Reads the keys of the channel's sampler, whose values are `width` elements of that type.
static void read_keys(ossa_gltf_reader *reader, const ossa_json_cursor *item,
                      const ossa_json_cursor *samplers, ossa_gltf_type type, uint32_t width,
                      ossa_scene_channel *channel) {
    ossa_json_require(item, "sampler");
    ossa_json_cursor sampler =
        ossa_json_item(samplers, ossa_json_index(item, "sampler", samplers->count));
    channel->interpolation = (ossa_interpolation)ossa_json_choice(
        &sampler, "interpolation", ossa_gltf_interpolation_names, OSSA_INTERPOLATION_LINEAR);
    channel->times = read_times(reader, &sampler, &channel->key_count);
    ossa_json_require(&sampler, "output");
    const ossa_gltf_accessor *output =
        ossa_gltf_find_accessor(reader, &sampler, "output", type, OSSA_NONE);
    if (!output) {
        return;
    }
    uint64_t per_key = (uint64_t)width * ossa_channel_values_per_key(channel);
    if (output->count != per_key * channel->key_count) {
        ossa_json_fail(&sampler, NULL, OSSA_ERROR_MALFORMED,
                       "%u times but %u values, where each time needs %llu", channel->key_count,
                       output->count, (unsigned long long)per_key);
    }
    channel->values = ossa_gltf_floats(reader, &sampler, output);
    channel->float_count = output->count * ossa_gltf_type_width(output->type);
}

typedef struct clip_reader {
    ossa_gltf_reader *reader;
    ossa_json_cursor samplers;
    ossa_scene_clip *clip;
    ossa_gltf_weight_channel *weights; // NULL unless a channel of the clip animates one weight
    uint32_t weight_count;
} clip_reader;

static void read_weights(clip_reader *job, const ossa_json_cursor *item, ossa_gltf_target target) {
    uint32_t morph_count = ossa_node_morph_count(job->reader->scene, target.node);
    bool whole = target.kind == OSSA_GLTF_WHOLE_PATH;
    if (morph_count == 0 || (!whole && target.morph >= morph_count)) {
        ossa_json_warn(item, NULL, "nodes[%u] has no %s; the channel is left out", target.node,
                       morph_count == 0 ? "morph targets" : "such morph target");
        return;
    }
    ossa_scene_channel channel = {.target = target.node, .path = OSSA_PATH_WEIGHTS};
    read_keys(job->reader, item, &job->samplers, OSSA_GLTF_SCALAR, whole ? morph_count : 1,
              &channel);
    if (job->weights) {
        job->weights[job->weight_count++] =
            (ossa_gltf_weight_channel){channel, whole ? OSSA_NONE : target.morph, item->index};
    } else {
        job->clip->channels[job->clip->channel_count++] = channel;
    }
}

static void read_switch(const clip_reader *job, const ossa_json_cursor *item, uint32_t node) {
    ossa_scene_channel channel = {.target = node, .path = OSSA_PATH_SCALE};
    read_keys(job->reader, item, &job->samplers, OSSA_GLTF_SCALAR, 1, &channel);
    float *scales = ossa_gltf_new_numbers(job->reader, item, (uint64_t)channel.key_count * 3);
    size_t per_key = ossa_channel_values_per_key(&channel);
    for (size_t i = 0; scales && i < (size_t)channel.key_count * 3; i++) {
        scales[i] = channel.values[i / 3 * per_key + per_key / 2] != 0 ? 1 : 0;
    }
    channel.interpolation = OSSA_INTERPOLATION_STEP;
    channel.float_count = channel.key_count * 3;
    channel.values = scales;
    job->clip->channels[job->clip->channel_count++] = channel;
}

// Returns whether the channel moves something that ossa plays.
static bool read_channel(clip_reader *job, const ossa_json_cursor *item, uint32_t node_count) {
    ossa_gltf_target target = ossa_gltf_read_target(item, node_count);
    if (!ossa_gltf_plays(job->reader->document, target)) {
        return false;
    }
    if (target.kind == OSSA_GLTF_VISIBLE) {
        read_switch(job, item, job->reader->document->switches[target.node]);
    } else if (target.path == OSSA_PATH_WEIGHTS) {
        read_weights(job, item, target);
    } else {
        ossa_scene_channel channel = {.target = target.node, .path = target.path};
        read_keys(job->reader, item, &job->samplers,
                  target.path == OSSA_PATH_ROTATION ? OSSA_GLTF_VEC4 : OSSA_GLTF_VEC3, 1, &channel);
        job->clip->channels[job->clip->channel_count++] = channel;
    }
    return true;
}

static bool animates_one_weight(const ossa_json_cursor *list, uint32_t node_count) {
    bool found = false;
    for (uint32_t c = 0; c < list->count && !found; c++) {
        ossa_json_cursor item = ossa_json_item(list, c);
        found = ossa_gltf_read_target(&item, node_count).kind == OSSA_GLTF_ONE_WEIGHT;
    }
    return found;
}

static void read_channels(ossa_gltf_reader *reader, const ossa_json_cursor *object,
                          ossa_scene_clip *clip) {
    uint32_t node_count = ossa_json_array(&reader->root, "nodes").count, unplayed_count = 0;
    clip_reader job = {
        .reader = reader, .samplers = ossa_json_array(object, "samplers"), .clip = clip};
    ossa_json_cursor list = ossa_json_array(object, "channels");
    clip->duration = read_duration(reader, &job.samplers);
    clip->channels = ossa_gltf_new(reader, list.count, sizeof *clip->channels);
    if (animates_one_weight(&list, node_count)) {
        job.weights = ossa_gltf_allocate(&reader->scratch, &list, list.count, sizeof *job.weights);
    }
    for (uint32_t c = 0; c < list.count && ossa_gltf_ok(object); c++) {
        ossa_json_cursor item = ossa_json_item(&list, c);
        unplayed_count += !read_channel(&job, &item, node_count);
    }
    if (job.weights && ossa_gltf_ok(object)) {
        ossa_gltf_merge_weights(reader, &list, job.weights, job.weight_count, clip);
    }
    if (unplayed_count > 0 && ossa_gltf_ok(object)) {
        ossa_json_warn(&list, NULL, "%u of %u move no node's transform or weights, and do not play",
                       unplayed_count, list.count);
    }
}

// A VRM animation is one clip, which most exporters leave without a name.
static const char *name_clip(const ossa_gltf_reader *reader, const ossa_json_cursor *object) {
    const char *name = ossa_gltf_name(object);
    bool is_vrma = ossa_gltf_find_extension(reader->root.value, OSSA_GLTF_VRM_ANIMATION) != NULL;
    return !name[0] && is_vrma && object->index == 0 ? reader->stem : name;
}

void ossa_gltf_read_clips(ossa_gltf_reader *reader) {
    ossa_gltf_read_curve_rests(reader);
    ossa_json_cursor list = ossa_json_array(&reader->root, "animations");
    for (uint32_t a = 0; a < list.count && ossa_gltf_ok(&list); a++) {
        ossa_json_cursor object = ossa_json_item(&list, a);
        ossa_scene_clip empty = {.name = name_clip(reader, &object),
                                 .extras = ossa_gltf_read_extras(reader->scene, object.value),
                                 .source = &reader->document->animations[a]};
        if (ossa_scene_add_clip(reader->scene, &empty) == OSSA_NONE) {
            return;
        }
        read_channels(reader, &object, &reader->scene->clips[a]);
        ossa_gltf_read_clip_extras(reader, &object, a);
    }
}
