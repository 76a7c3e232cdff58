// Animations.
#include "author/scene.h"
#include "io/gltf/read.h"

#include <stdlib.h>
#include <string.h>

const char *const ossa_gltf_path_names[] = {"translation", "rotation", "scale", "weights", NULL};
const char *const ossa_gltf_interpolation_names[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};

static bool read_path(const char *name, ossa_scene_channel *channel) {
    for (int path = 0; ossa_gltf_path_names[path]; path++) {
        if (strcmp(name, ossa_gltf_path_names[path]) == 0) {
            channel->path = (ossa_channel_path)path;
            return true;
        }
    }
    return false;
}

// KHR_animation_pointer, for pointers like "/nodes/4/rotation".
static bool read_pointer(const ossa_json_cursor *target, uint32_t node_count,
                         ossa_scene_channel *channel) {
    static const char prefix[] = "/nodes/";
    ossa_json_cursor extensions = ossa_json_member(target, "extensions");
    ossa_json_cursor extension = ossa_json_member(&extensions, "KHR_animation_pointer");
    const char *pointer = ossa_json_text(&extension, "pointer", "");
    if (strncmp(pointer, prefix, strlen(prefix)) != 0) {
        return false;
    }
    char *end;
    unsigned long node = strtoul(pointer + strlen(prefix), &end, 10);
    if (node >= node_count || end == pointer + strlen(prefix)) {
        ossa_json_fail(&extension, "pointer", OSSA_ERROR_MALFORMED, "%.64s is no node's", pointer);
        return false;
    }
    channel->target = (uint32_t)node;
    return *end == '/' && read_path(end + 1, channel);
}

bool ossa_gltf_read_target(const ossa_json_cursor *object, uint32_t node_count,
                           ossa_scene_channel *channel) {
    ossa_json_require(object, "target");
    ossa_json_cursor target = ossa_json_member(object, "target");
    const char *path = ossa_json_text(&target, "path", "");
    if (strcmp(path, "pointer") == 0) {
        return read_pointer(&target, node_count, channel);
    }
    channel->target = ossa_json_index(&target, "node", node_count);
    return channel->target != OSSA_NONE && read_path(path, channel);
}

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

static void read_keys(ossa_gltf_reader *reader, const ossa_json_cursor *sampler,
                      ossa_scene_channel *channel) {
    static const ossa_gltf_type types[] = {OSSA_GLTF_VEC3, OSSA_GLTF_VEC4, OSSA_GLTF_VEC3,
                                           OSSA_GLTF_SCALAR};
    channel->interpolation = (ossa_interpolation)ossa_json_choice(
        sampler, "interpolation", ossa_gltf_interpolation_names, OSSA_INTERPOLATION_LINEAR);
    channel->times = read_times(reader, sampler, &channel->key_count);
    ossa_json_require(sampler, "output");
    const ossa_gltf_accessor *output =
        ossa_gltf_find_accessor(reader, sampler, "output", types[channel->path], OSSA_NONE);
    if (!output) {
        return;
    }
    uint64_t per_key = channel->interpolation == OSSA_INTERPOLATION_CUBIC ? 3 : 1;
    if (channel->path == OSSA_PATH_WEIGHTS) {
        per_key *= ossa_node_morph_count(reader->scene, channel->target);
    }
    if (output->count != per_key * channel->key_count) {
        ossa_json_fail(sampler, NULL, OSSA_ERROR_MALFORMED,
                       "%u times but %u values, where each time needs %llu", channel->key_count,
                       output->count, (unsigned long long)per_key);
    }
    channel->values = ossa_gltf_floats(reader, sampler, output);
    channel->float_count = output->count * ossa_gltf_type_width(output->type);
}

static void read_channels(ossa_gltf_reader *reader, const ossa_json_cursor *object,
                          ossa_scene_clip *clip) {
    uint32_t node_count = ossa_json_array(&reader->root, "nodes").count, foreign_count = 0;
    ossa_json_cursor samplers = ossa_json_array(object, "samplers");
    ossa_json_cursor list = ossa_json_array(object, "channels");
    clip->duration = read_duration(reader, &samplers);
    clip->channels = ossa_gltf_new(reader, list.count, sizeof *clip->channels);
    for (uint32_t c = 0; c < list.count && ossa_gltf_ok(object); c++) {
        ossa_json_cursor item = ossa_json_item(&list, c);
        ossa_scene_channel channel = {0};
        if (!ossa_gltf_read_target(&item, node_count, &channel)) {
            foreign_count++;
        } else if (channel.path == OSSA_PATH_WEIGHTS &&
                   ossa_node_morph_count(reader->scene, channel.target) == 0) {
            ossa_json_warn(&item, NULL, "nodes[%u] has no morph targets; the channel is left out",
                           channel.target);
        } else if (ossa_json_require(&item, "sampler")) {
            ossa_json_cursor sampler =
                ossa_json_item(&samplers, ossa_json_index(&item, "sampler", samplers.count));
            read_keys(reader, &sampler, &channel);
            clip->channels[clip->channel_count++] = channel;
        }
    }
    if (foreign_count > 0 && ossa_gltf_ok(object)) {
        ossa_json_warn(&list, NULL, "%u of %u move no node's transform or weights, and do not play",
                       foreign_count, list.count);
    }
}

void ossa_gltf_read_clips(ossa_gltf_reader *reader) {
    ossa_gltf_read_curve_rests(reader);
    ossa_json_cursor list = ossa_json_array(&reader->root, "animations");
    for (uint32_t a = 0; a < list.count && ossa_gltf_ok(&list); a++) {
        ossa_json_cursor object = ossa_json_item(&list, a);
        ossa_scene_clip empty = {.name = ossa_gltf_name(&object)};
        if (ossa_scene_add_clip(reader->scene, &empty) == OSSA_NONE) {
            return;
        }
        ossa_gltf_use(reader, &object,
                      (uint64_t)reader->scene->node_count * OSSA_GLTF_NODE_IN_CLIP_COST);
        read_channels(reader, &object, &reader->scene->clips[a]);
        ossa_gltf_read_clip_extras(reader, &object, a);
    }
}
