// Animations, in seconds, with the channels of each node's factors folded into one.
#include "io/assimp/import.h"

#include <string.h>

// One of assimp's node channels, and its keys once they are converted.
typedef struct factor_channel {
    const struct aiNodeAnim *source;
    ossa_fbx_factor factor;
    ossa_scene_channel translation, rotation, scale;
    struct factor_channel *next; // of the same node
} factor_channel;

typedef struct clip_reader {
    ossa_assimp_import *import;
    ossa_arena arena; // until the clip is done
    uint32_t clip;
    double start, ticks_per_second;
    float duration;
    factor_channel **channels; // by node
} clip_reader;

static float seconds_of(const clip_reader *reader, double ticks) {
    return (float)((ticks - reader->start) / reader->ticks_per_second);
}

// FBX keys may lie outside their take, which crops them.
static void add_time(const clip_reader *reader, ossa_times *times, float seconds) {
    ossa_times_add(times, ossa_clamp(seconds, 0, reader->duration));
}

// An empty channel when memory has run out.
static ossa_scene_channel allocate_channel(clip_reader *reader, ossa_channel_path path,
                                           uint32_t key_count, uint32_t width, float **times,
                                           float **values) {
    *times = OSSA_ARENA_NEW(&reader->arena, float, key_count);
    *values = OSSA_ARENA_NEW(&reader->arena, float, (size_t)key_count *width);
    key_count = *times && *values ? key_count : 0;
    return (ossa_scene_channel){.path = path,
                                .key_count = key_count,
                                .times = *times,
                                .float_count = key_count * width,
                                .values = *values};
}

static ossa_scene_channel read_vectors(clip_reader *reader, ossa_channel_path path,
                                       const struct aiVectorKey *keys, uint32_t count) {
    float *times, *values;
    ossa_scene_channel channel = allocate_channel(reader, path, count, 3, &times, &values);
    for (size_t k = 0; k < channel.key_count; k++) {
        times[k] = seconds_of(reader, keys[k].mTime);
        memcpy(values + 3 * k, &keys[k].mValue, sizeof(ossa_vec3));
    }
    return channel;
}

static ossa_scene_channel read_rotations(clip_reader *reader, const struct aiQuatKey *keys,
                                         uint32_t count) {
    float *times, *values;
    ossa_scene_channel channel =
        allocate_channel(reader, OSSA_PATH_ROTATION, count, 4, &times, &values);
    for (size_t k = 0; k < channel.key_count; k++) {
        struct aiQuaternion key = keys[k].mValue;
        ossa_quat rotation = ossa_quat_normalize(ossa_quat_make(key.x, key.y, key.z, key.w));
        times[k] = seconds_of(reader, keys[k].mTime);
        memcpy(values + 4 * k, &rotation, sizeof rotation);
    }
    return channel;
}

static void read_keys(clip_reader *reader, factor_channel *channel, ossa_times *times) {
    const struct aiNodeAnim *source = channel->source;
    channel->translation = read_vectors(reader, OSSA_PATH_TRANSLATION, source->mPositionKeys,
                                        source->mNumPositionKeys);
    channel->rotation = read_rotations(reader, source->mRotationKeys, source->mNumRotationKeys);
    channel->scale =
        read_vectors(reader, OSSA_PATH_SCALE, source->mScalingKeys, source->mNumScalingKeys);
    const ossa_scene_channel *parts[] = {&channel->translation, &channel->rotation,
                                         &channel->scale};
    for (size_t p = 0; p < OSSA_COUNT_OF(parts); p++) {
        for (uint32_t k = 0; k < parts[p]->key_count; k++) {
            add_time(reader, times, parts[p]->times[k]);
        }
    }
}

static void sample_part(const ossa_scene_channel *channel, float time, void *part, size_t size) {
    float value[4];
    if (channel->key_count > 0) {
        ossa_scene_sample_channel(channel, time, value);
        memcpy(part, value, size);
    }
}

// A channel on the node itself stands for all its factors. Assimp multiplies the post-rotation
// into it where FBX divides by it, so it is divided out twice; the helper holds the inverse.
static void replace_all_factors(ossa_transform *factors) {
    ossa_transform *whole = &factors[OSSA_FBX_WHOLE];
    ossa_quat inverse_post = factors[OSSA_FBX_POST_ROTATION].rotation;
    whole->rotation = ossa_quat_mul(whole->rotation, ossa_quat_mul(inverse_post, inverse_post));
    for (int f = 0; f < OSSA_FBX_WHOLE; f++) {
        factors[f] = ossa_transform_identity();
    }
}

static ossa_transform sample_node(const clip_reader *reader, uint32_t node, float time) {
    ossa_transform factors[OSSA_FBX_FACTOR_COUNT];
    memcpy(factors, reader->import->nodes[node].factors, sizeof factors);
    for (const factor_channel *channel = reader->channels[node]; channel; channel = channel->next) {
        ossa_transform *factor = &factors[channel->factor];
        sample_part(&channel->translation, time, &factor->translation, sizeof(ossa_vec3));
        sample_part(&channel->rotation, time, &factor->rotation, sizeof(ossa_quat));
        sample_part(&channel->scale, time, &factor->scale, sizeof(ossa_vec3));
        if (channel->factor == OSSA_FBX_WHOLE) {
            replace_all_factors(factors);
        }
    }
    return ossa_assimp_fold(reader->import, factors);
}

static void add_node_motion(clip_reader *reader, uint32_t node) {
    ossa_times times = {.arena = &reader->arena};
    for (factor_channel *channel = reader->channels[node]; channel; channel = channel->next) {
        read_keys(reader, channel, &times);
    }
    ossa_times_sort(&times);
    if (reader->channels[node]->factor != OSSA_FBX_WHOLE) {
        ossa_times_refine(&times); // turning about a pivot moves the node along an arc
    }
    ossa_transform *keys = OSSA_ARENA_NEW(&reader->arena, ossa_transform, times.count);
    if (reader->arena.failed) {
        return;
    }
    for (uint32_t k = 0; k < times.count; k++) {
        keys[k] = sample_node(reader, node, times.seconds[k]);
    }
    ossa_scene_add_motion(reader->import->scene, reader->clip, node, &times, keys);
}

// A key lists only the shapes that have one at that time.
static ossa_scene_channel read_shape_keys(clip_reader *reader, const struct aiMeshMorphAnim *source,
                                          uint32_t morph) {
    float *times, *values;
    ossa_scene_channel channel =
        allocate_channel(reader, OSSA_PATH_CURVE, source->mNumKeys, 1, &times, &values);
    uint32_t count = 0;
    for (uint32_t k = 0; k < channel.key_count; k++) {
        const struct aiMeshMorphKey *key = &source->mKeys[k];
        for (unsigned v = 0; v < key->mNumValuesAndWeights; v++) {
            if (key->mValues[v] == morph) {
                times[count] = seconds_of(reader, key->mTime);
                values[count++] = (float)key->mWeights[v];
                break;
            }
        }
    }
    channel.key_count = channel.float_count = count;
    return channel;
}

// An FBX shape channel is named for its node, followed by "*" and the index of the geometry.
static uint32_t find_morphed_node(const ossa_assimp_import *import, struct aiString name) {
    char *star = strrchr(name.data, '*');
    if (star && import->format == OSSA_ASSIMP_FBX) {
        *star = 0;
    }
    for (uint32_t n = 0; n < import->node_count; n++) {
        uint32_t holder = import->nodes[n].mesh_holder;
        if (ossa_node_morph_count(import->scene, holder) > 0 &&
            strcmp(import->nodes[n].source->mName.data, name.data) == 0) {
            return holder;
        }
    }
    return OSSA_NONE;
}

static void add_shape_motion(clip_reader *reader, const struct aiMeshMorphAnim *source) {
    ossa_scene *scene = reader->import->scene;
    uint32_t node = find_morphed_node(reader->import, source->mName);
    if (node == OSSA_NONE) {
        return;
    }
    ossa_times times = {.arena = &reader->arena};
    for (unsigned k = 0; k < source->mNumKeys; k++) {
        add_time(reader, &times, seconds_of(reader, source->mKeys[k].mTime));
    }
    ossa_times_sort(&times);
    uint32_t width = ossa_node_morph_count(scene, node);
    float *weights = OSSA_ARENA_NEW(&reader->arena, float, (size_t)times.count *width);
    for (uint32_t m = 0; weights && m < width; m++) {
        ossa_scene_channel shape = read_shape_keys(reader, source, m);
        for (size_t k = 0; k < times.count; k++) {
            sample_part(&shape, times.seconds[k], &weights[k * width + m], sizeof(float));
        }
    }
    if (!reader->arena.failed) {
        ossa_scene_add_values(scene, reader->clip, OSSA_PATH_WEIGHTS, node, &times, weights, width);
    }
}

static void collect_channels(clip_reader *reader, const struct aiAnimation *animation) {
    for (unsigned c = 0; c < animation->mNumChannels; c++) {
        factor_channel channel = {.source = animation->mChannels[c]};
        uint32_t node =
            ossa_assimp_find_node(reader->import, &channel.source->mNodeName, &channel.factor);
        factor_channel *kept = OSSA_ARENA_NEW(&reader->arena, factor_channel, 1);
        if (kept && node != OSSA_NONE && channel.factor < OSSA_FBX_FACTOR_COUNT) {
            channel.next = reader->channels[node];
            *kept = channel;
            reader->channels[node] = kept;
        }
    }
}

// Assimp starts an FBX take at 0, and leaves a COLLADA clip where it lay on the timeline.
static void find_span(clip_reader *reader, struct aiAnimation *const *animations, uint32_t count) {
    double start = INFINITY, end = 0;
    for (uint32_t a = 0; a < count; a++) {
        end = fmax(end, animations[a]->mDuration);
        for (unsigned c = 0; c < animations[a]->mNumChannels; c++) {
            const struct aiNodeAnim *channel = animations[a]->mChannels[c];
            start = channel->mNumPositionKeys ? fmin(start, channel->mPositionKeys->mTime) : start;
        }
    }
    reader->start = reader->import->format == OSSA_ASSIMP_COLLADA && start <= end ? start : 0;
    reader->ticks_per_second =
        animations[0]->mTicksPerSecond > 0 ? animations[0]->mTicksPerSecond : 25;
    reader->duration = seconds_of(reader, end);
}

static ossa_result read_clip(ossa_assimp_import *import, const char *name,
                             struct aiAnimation *const *animations, uint32_t count) {
    clip_reader reader = {.import = import, .arena = {.allocator = import->arena.allocator}};
    find_span(&reader, animations, count);
    ossa_scene_clip header = {.name = name, .duration = reader.duration};
    reader.clip = ossa_scene_add_clip(import->scene, &header);
    reader.channels = OSSA_ARENA_NEW(&reader.arena, factor_channel *, import->node_count);
    for (uint32_t a = 0; reader.channels && a < count; a++) {
        collect_channels(&reader, animations[a]);
        for (unsigned c = 0; c < animations[a]->mNumMorphMeshChannels; c++) {
            add_shape_motion(&reader, animations[a]->mMorphMeshChannels[c]);
        }
    }
    for (uint32_t node = 0; reader.channels && node < import->node_count; node++) {
        if (reader.channels[node]) {
            add_node_motion(&reader, node);
        }
    }
    bool failed = reader.arena.failed;
    ossa_arena_release(&reader.arena);
    if (failed) {
        return OSSA_OUT_OF_MEMORY(import->report);
    }
    return ossa_scene_status(import->scene, import->report);
}

// Whether no node has channels in two animations.
static bool animate_different_nodes(ossa_assimp_import *import) {
    bool *seen = OSSA_ARENA_NEW(&import->arena, bool, import->node_count);
    for (unsigned a = 0; seen && a < import->source->mNumAnimations; a++) {
        const struct aiAnimation *animation = import->source->mAnimations[a];
        for (unsigned c = 0; c < animation->mNumChannels; c++) {
            uint32_t node =
                ossa_assimp_find_node(import, &animation->mChannels[c]->mNodeName, NULL);
            if (node != OSSA_NONE && seen[node]) {
                return false;
            }
            seen[node == OSSA_NONE ? 0 : node] = true;
        }
    }
    return true;
}

ossa_result ossa_assimp_read_clips(ossa_assimp_import *import) {
    const struct aiScene *source = import->source;
    // Without a library of clips, a COLLADA file's animations are the parts of one timeline.
    if (import->format == OSSA_ASSIMP_COLLADA && source->mNumAnimations > 0 &&
        OSSA_ASSIMP_COUNT(import, "<animation_clip") == 0 && animate_different_nodes(import)) {
        char name[OSSA_STEM_CAPACITY];
        ossa_input_stem(import->input, name);
        return read_clip(import, name, source->mAnimations, source->mNumAnimations);
    }
    for (unsigned a = 0; a < source->mNumAnimations; a++) {
        OSSA_TRY(read_clip(import, source->mAnimations[a]->mName.data, source->mAnimations + a, 1));
    }
    return OSSA_OK;
}
