#include "author/channel.h"

#include <string.h>

static uint32_t count_passed_keys(const ossa_scene_channel *channel, float time,
                                  ossa_jump_side side) {
    uint32_t low = 0, high = channel->key_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        float key = channel->times[middle];
        if (key < time || (key == time && side == OSSA_AFTER_JUMP)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static ossa_quat load_rotation(const float *value) {
    return (ossa_quat){value[0], value[1], value[2], value[3]};
}

// Each key's value has its in-tangent `width` floats before it, and its out-tangent as far after.
static void hermite(const float *from, const float *to, size_t width, double span, double u,
                    uint32_t count, float *value) {
    const float *leaving = from + width, *arriving = to - width;
    double rise = u * u * (3 - 2 * u);
    double leave = span * u * (u - 1) * (u - 1);
    double arrive = span * u * u * (u - 1);
    for (uint32_t i = 0; i < count; i++) {
        value[i] = (float)((1 - rise) * from[i] + leave * leaving[i] + rise * to[i] +
                           arrive * arriving[i]);
    }
}

void ossa_sample_channel_part(const ossa_scene_channel *channel, float time, ossa_jump_side side,
                              uint32_t first, uint32_t count, float *value) {
    bool cubic = channel->interpolation == OSSA_INTERPOLATION_CUBIC;
    bool rotation = channel->path == OSSA_PATH_ROTATION;
    size_t width = ossa_channel_width(channel);
    size_t stride = width * ossa_channel_values_per_key(channel);
    uint32_t passed = count_passed_keys(channel, time, side);
    uint32_t key = passed == 0 ? 0 : passed - 1;
    bool held = passed == 0 || passed == channel->key_count ||
                channel->interpolation == OSSA_INTERPOLATION_STEP;
    if (!held && time == channel->times[passed]) {
        key = passed;
    }
    const float *from = channel->values + key * stride + (cubic ? width : 0) + first;

    if (held || time == channel->times[key]) {
        memcpy(value, from, count * sizeof *value);
    } else {
        const float *to = from + stride;
        double span = (double)channel->times[key + 1] - channel->times[key];
        double u = ((double)time - channel->times[key]) / span;
        if (cubic) {
            hermite(from, to, width, span, u, count, value);
        } else if (rotation) {
            ossa_quat q = ossa_quat_slerp(ossa_quat_normalize(load_rotation(from)),
                                          ossa_quat_normalize(load_rotation(to)), (float)u);
            memcpy(value, &q, sizeof q);
            return;
        } else {
            for (uint32_t i = 0; i < count; i++) {
                value[i] = (float)(from[i] + ((double)to[i] - from[i]) * u);
            }
        }
    }
    if (rotation) {
        ossa_quat q = ossa_quat_normalize(load_rotation(value));
        memcpy(value, &q, sizeof q);
    }
}

void ossa_scene_sample_channel(const ossa_scene_channel *channel, float time, float *value) {
    ossa_sample_channel_part(channel, time, OSSA_AFTER_JUMP, 0, ossa_channel_width(channel), value);
}

void ossa_scene_sample(const ossa_scene *scene, uint32_t clip, float time, ossa_transform *locals) {
    for (uint32_t n = 0; n < scene->node_count; n++) {
        locals[n] = scene->nodes[n].rest;
    }
    uint32_t channel_count = clip < scene->clip_count ? scene->clips[clip].channel_count : 0;
    for (uint32_t c = 0; c < channel_count; c++) {
        const ossa_scene_channel *channel = &scene->clips[clip].channels[c];
        if (channel->path == OSSA_PATH_WEIGHTS || channel->path == OSSA_PATH_CURVE) {
            continue;
        }
        float value[4] = {0};
        ossa_scene_sample_channel(channel, time, value);
        ossa_transform *local = &locals[channel->target];
        if (channel->path == OSSA_PATH_ROTATION) {
            local->rotation = load_rotation(value);
        } else if (channel->path == OSSA_PATH_SCALE) {
            local->scale = (ossa_vec3){value[0], value[1], value[2]};
        } else {
            local->translation = (ossa_vec3){value[0], value[1], value[2]};
        }
    }
}
