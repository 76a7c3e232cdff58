// Animations, in seconds.
#include "author/tracks.h"
#include "io/assimp/import.h"

typedef struct clip_reader {
    const ossa_assimp_reader *reader;
    double ticks_per_second;
    float duration;
    ossa_times times; // of all the node's keys
} clip_reader;

// An empty channel when memory has run out.
static ossa_scene_channel allocate_channel(const clip_reader *clip, ossa_channel_path path,
                                           uint32_t key_count, uint32_t width, float **times,
                                           float **values) {
    *times = OSSA_ARENA_NEW(clip->times.arena, float, key_count);
    *values = ossa_arena_allocate(clip->times.arena, key_count, width * sizeof(float));
    key_count = *times && *values ? key_count : 0;
    return (ossa_scene_channel){.path = path,
                                .key_count = key_count,
                                .times = *times,
                                .float_count = key_count * width,
                                .values = *values};
}

static float note_time(clip_reader *clip, double ticks) {
    float seconds = ossa_to_float(ticks / clip->ticks_per_second);
    ossa_times_add(&clip->times, ossa_clamp(seconds, 0, clip->duration));
    return seconds;
}

static ossa_scene_channel read_vectors(clip_reader *clip, ossa_channel_path path,
                                       const struct aiVectorKey *keys, uint32_t count) {
    float *times, *values;
    ossa_scene_channel channel = allocate_channel(clip, path, count, 3, &times, &values);
    for (size_t k = 0; k < channel.key_count; k++) {
        times[k] = note_time(clip, keys[k].mTime);
        memcpy(values + 3 * k, &keys[k].mValue, sizeof(ossa_vec3));
    }
    return channel;
}

static ossa_scene_channel read_rotations(clip_reader *clip, const struct aiQuatKey *keys,
                                         uint32_t count) {
    float *times, *values;
    ossa_scene_channel channel =
        allocate_channel(clip, OSSA_PATH_ROTATION, count, 4, &times, &values);
    for (size_t k = 0; k < channel.key_count; k++) {
        struct aiQuaternion key = keys[k].mValue;
        ossa_quat rotation = ossa_quat_normalize(ossa_quat_make(key.x, key.y, key.z, key.w));
        times[k] = note_time(clip, keys[k].mTime);
        memcpy(values + 4 * k, &rotation, sizeof rotation);
    }
    return channel;
}

static void sample_part(const ossa_scene_channel *channel, float time, float factor, void *part) {
    float value[4] = {0};
    if (channel->key_count > 0) {
        ossa_scene_sample_channel(channel, time, value);
        for (int i = 0; i < 3; i++) {
            value[i] *= factor;
        }
        memcpy(part, value, channel->float_count / channel->key_count * sizeof *value);
    }
}

static void add_motion(clip_reader *clip, uint32_t index, uint32_t node,
                       const struct aiNodeAnim *source) {
    ossa_import *import = clip->reader->import;
    clip->times = (ossa_times){.arena = &import->scratch};
    ossa_scene_channel translation =
        read_vectors(clip, OSSA_PATH_TRANSLATION, source->mPositionKeys, source->mNumPositionKeys);
    ossa_scene_channel rotation =
        read_rotations(clip, source->mRotationKeys, source->mNumRotationKeys);
    ossa_scene_channel scale =
        read_vectors(clip, OSSA_PATH_SCALE, source->mScalingKeys, source->mNumScalingKeys);
    ossa_times_sort(&clip->times);
    ossa_transform *keys = OSSA_SCRATCH_NEW(import, ossa_transform, clip->times.count);
    if (!ossa_import_ok(import)) {
        return;
    }
    for (uint32_t k = 0; k < clip->times.count; k++) {
        keys[k] = import->scene->nodes[node].rest;
        sample_part(&translation, clip->times.seconds[k], clip->reader->unit, &keys[k].translation);
        sample_part(&rotation, clip->times.seconds[k], 1, &keys[k].rotation);
        sample_part(&scale, clip->times.seconds[k], 1, &keys[k].scale);
    }
    ossa_scene_add_motion(import->scene, index, node, &clip->times, keys);
}

void ossa_assimp_add_clips(ossa_assimp_reader *reader) {
    for (unsigned a = 0; a < reader->source->mNumAnimations; a++) {
        const struct aiAnimation *animation = reader->source->mAnimations[a];
        clip_reader clip = {
            reader, animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25, 0, {0}};
        clip.duration = ossa_to_float(fmax(animation->mDuration, 0) / clip.ticks_per_second);
        ossa_scene_clip header = {.name = animation->mName.data, .duration = clip.duration};
        uint32_t index = ossa_scene_add_clip(reader->import->scene, &header);
        for (unsigned c = 0; c < animation->mNumChannels; c++) {
            uint32_t node = ossa_assimp_find_node(reader, &animation->mChannels[c]->mNodeName);
            if (node != OSSA_NONE) {
                add_motion(&clip, index, node, animation->mChannels[c]);
            }
            ossa_import_clear_scratch(reader->import);
        }
    }
}
