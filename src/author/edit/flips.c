#include "author/edit/flips.h"

#include "author/channel.h"
#include "author/edit/clips.h"
#include <string.h>

#define FLIP 2.4f           // radians: most of a half turn
#define SPIKE 1.5f          // enough for one that comes straight back
#define FLIP_SECONDS 0.07f  // a longer step is a turn that an animator keyed
#define EASE_SECONDS 0.12f  // to each side of a flip that does not come back
#define RETURN_SECONDS 0.3f // within which one may

static size_t value_of(const ossa_scene_channel *channel, uint32_t key) {
    return channel->interpolation == OSSA_INTERPOLATION_CUBIC ? (size_t)key * 12 + 4
                                                              : (size_t)key * 4;
}

static ossa_quat rotation_at(const ossa_scene_channel *channel, uint32_t key) {
    const float *value = channel->values + value_of(channel, key);
    return ossa_quat_normalize(ossa_quat_make(value[0], value[1], value[2], value[3]));
}

static float turn_between(const ossa_scene_channel *channel, uint32_t a, uint32_t b) {
    return 2 * ossa_acos(fabsf(ossa_quat_dot(rotation_at(channel, a), rotation_at(channel, b))));
}

float ossa_turn_after_key(const ossa_scene_channel *channel, uint32_t key) {
    return key < channel->key_count - 1 ? turn_between(channel, key, key + 1) : 0;
}

// A wheel turns as far at every key, and a whip builds up to it. A flip has calm on one side, and
// on the other either calm or the flip back. Two keys at one time are a cut, and meant.
uint32_t ossa_find_flip(const ossa_scene_channel *channel, uint32_t key) {
    bool blends =
        channel->path == OSSA_PATH_ROTATION && channel->interpolation != OSSA_INTERPOLATION_STEP;
    for (; blends && channel->key_count > 2 && key + 1 < channel->key_count; key++) {
        float seconds = channel->times[key + 1] - channel->times[key],
              turn = ossa_turn_after_key(channel, key);
        if (turn < SPIKE || seconds < 1e-3f || seconds > FLIP_SECONDS) {
            continue;
        }
        bool calm_before = ossa_turn_after_key(channel, key - 1) < turn / 4;
        bool calm_after = ossa_turn_after_key(channel, key + 1) < turn / 4;
        bool returns =
            key + 2 < channel->key_count && turn_between(channel, key, key + 2) < turn / 4;
        if (calm_before && ((calm_after && turn >= FLIP) || returns)) {
            return key;
        }
    }
    return OSSA_NONE;
}

// The keys between which the flip after `key` is bridged.
static void find_bridge(const ossa_scene_channel *channel, uint32_t key, uint32_t *first,
                        uint32_t *last) {
    const float *times = channel->times;
    *first = key;
    for (*last = key + 2; *last < channel->key_count && times[*last] - times[key] <= RETURN_SECONDS;
         ++*last) {
        if (ossa_turn_after_key(channel, *last - 1) > 0.75f * SPIKE) {
            return;
        }
    }
    while (*first > 0 && times[key] - times[*first - 1] <= EASE_SECONDS) {
        --*first;
    }
    for (*last = key + 1;
         *last + 1 < channel->key_count && times[*last + 1] - times[key + 1] <= EASE_SECONDS;) {
        ++*last;
    }
}

static void unflip(ossa_scene *scene, ossa_scene_channel *channel) {
    uint32_t key = ossa_find_flip(channel, 0), first, last;
    float *values = key == OSSA_NONE ? NULL
                                     : ossa_scene_copy(scene, channel->values, channel->float_count,
                                                       sizeof *values);
    channel->values = values ? values : channel->values;
    for (; values && key != OSSA_NONE; key = ossa_find_flip(channel, last)) {
        find_bridge(channel, key, &first, &last);
        for (uint32_t k = first + 1; k < last; k++) {
            float amount = (channel->times[k] - channel->times[first]) /
                           (channel->times[last] - channel->times[first]);
            ossa_quat q =
                ossa_quat_slerp(rotation_at(channel, first), rotation_at(channel, last), amount);
            size_t stride = 4 * (size_t)ossa_channel_values_per_key(channel);
            memset(values + k * stride, 0, stride * sizeof *values);
            memcpy(values + value_of(channel, k), &q, sizeof q);
        }
    }
}

ossa_result ossa_edit_unflip(ossa_scene *scene, const ossa_clip_list *clips, ossa_report *report) {
    OSSA_TRY(ossa_check_clip_list(scene, clips, report));
    for (uint32_t i = 0; i < ossa_listed_count(scene, clips); i++) {
        const ossa_scene_clip *clip = &scene->clips[ossa_listed_clip(clips, i)];
        for (uint32_t c = 0; c < clip->channel_count; c++) {
            unflip(scene, &clip->channels[c]);
        }
    }
    return ossa_scene_status(scene, report);
}
