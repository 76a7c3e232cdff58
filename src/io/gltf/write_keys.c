// A channel's keys as glTF allows them: times that start at 0 or later and always increase, unit
// rotations, and two keys or more in a spline.
#include "author/channel.h"
#include "io/gltf/write.h"

#include <string.h>

// How far from one a rotation's length may be; 8-bit components are off by this much.
static const float unit_margin = 0.0076f;

typedef struct keys {
    uint32_t count;
    size_t width, stride; // the floats in one value and in one key
    bool cubic;
    float *times, *values;
} keys;

static float *value_of(const keys *list, uint32_t key) {
    return list->values + key * list->stride + (list->cubic ? list->width : 0);
}

// Moves the first key, which is before 0, to 0 along the curve that leads to the second.
static void cut_at_zero(keys *list, const ossa_scene_channel *channel) {
    if (list->count > 1 && list->cubic) {
        float *from = value_of(list, 0), *leaving = from + list->width;
        const float *to = value_of(list, 1), *arriving = to - list->width;
        float span = list->times[1] - list->times[0], u = -list->times[0] / span, v = 1 - u;
        for (size_t i = 0; i < list->width; i++) {
            float rise = to[i] - from[i];
            from[i] +=
                u * u * (3 - 2 * u) * rise + span * u * v * (v * leaving[i] - u * arriving[i]);
            leaving[i] = 6 * u * v * rise / span + v * (1 - 3 * u) * leaving[i] +
                         u * (3 * u - 2) * arriving[i];
        }
    } else {
        ossa_scene_sample_channel(channel, 0, value_of(list, 0));
    }
    list->times[0] = 0;
}

// A jump becomes a ramp between two neighbouring floats, which ends at the time of the jump.
static void separate_times(keys *list) {
    uint32_t first = list->count - 1;
    for (; first > 0 && list->times[first] > 0; first--) {
        list->times[first - 1] = fminf(list->times[first - 1], nextafterf(list->times[first], 0));
    }
    list->count -= first;
    list->times += first;
    list->values += first * list->stride;
}

static void hold_until(keys *list, float end) {
    float *last = value_of(list, list->count - 1);
    memcpy(value_of(list, list->count), last, list->width * sizeof *last);
    if (list->cubic) {
        memset(last + list->width, 0, list->width * sizeof *last);
    }
    list->times[list->count++] = end;
}

// Validation has done this for all but splines. The tangents scale with their key.
static void normalise_spline(const keys *list) {
    for (uint32_t k = 0; k < list->count; k++) {
        float *value = value_of(list, k);
        ossa_quat q = {value[0], value[1], value[2], value[3]};
        float length = sqrtf(ossa_quat_dot(q, q));
        if (fabsf(length - 1) <= unit_margin) {
            continue;
        }
        for (size_t i = 0; length > 1e-6f && i < list->stride; i++) {
            list->values[k * list->stride + i] /= length;
        }
        q = ossa_quat_normalize(q);
        memcpy(value, &q, sizeof q);
    }
}

ossa_scene_channel ossa_gltf_conform_keys(ossa_gltf_writer *writer,
                                          const ossa_scene_channel *channel, float end) {
    uint32_t first = 0; // The keys before this one never play.
    while (first + 1 < channel->key_count && channel->times[first + 1] <= 0) {
        first++;
    }
    keys list = {.count = channel->key_count - first,
                 .width = ossa_channel_width(channel),
                 .stride = channel->float_count / channel->key_count,
                 .cubic = channel->interpolation == OSSA_INTERPOLATION_CUBIC};
    list.times = ossa_gltf_scratch(writer, (size_t)list.count + 1, sizeof(float));
    list.values = ossa_gltf_scratch(writer, (size_t)list.count + 1, list.stride * sizeof(float));
    if (!list.values) {
        return *channel;
    }
    memcpy(list.times, channel->times + first, list.count * sizeof(float));
    memcpy(list.values, channel->values + first * list.stride,
           list.count * list.stride * sizeof(float));
    if (list.times[0] < 0) {
        cut_at_zero(&list, channel);
    }
    separate_times(&list);
    if (list.times[list.count - 1] < end) {
        hold_until(&list, end);
    }
    if (list.cubic && channel->path == OSSA_PATH_ROTATION) {
        normalise_spline(&list);
    }
    ossa_scene_channel result = *channel;
    result.key_count = list.count;
    result.times = list.times;
    result.float_count = (uint32_t)(list.count * list.stride);
    result.values = list.values;
    if (list.cubic && list.count == 1) {
        result.interpolation = OSSA_INTERPOLATION_LINEAR;
        result.float_count = (uint32_t)list.width;
        result.values = value_of(&list, 0);
    }
    return result;
}
