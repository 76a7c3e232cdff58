// Validates clips: their channels' targets, times and values, and their events.
#include "author/channel.h"
#include "author/validate/validate.h"

#include <stdio.h>

typedef struct channel_check {
    ossa_scene *scene;
    ossa_scene_channel *channel;
    char place[64];
    ossa_report *report;
} channel_check;

static uint32_t expected_width(const ossa_scene *scene, const ossa_scene_channel *channel) {
    switch (channel->path) {
    case OSSA_PATH_ROTATION:
        return 4;
    case OSSA_PATH_WEIGHTS:
        return ossa_node_morph_count(scene, channel->target);
    case OSSA_PATH_CURVE:
        return 1;
    default:
        return 3;
    }
}

static ossa_result check_shape(const channel_check *check) {
    const ossa_scene_channel *channel = check->channel;
    bool curve = channel->path == OSSA_PATH_CURVE;
    if ((uint32_t)channel->path > OSSA_PATH_CURVE ||
        (uint32_t)channel->interpolation > OSSA_INTERPOLATION_CUBIC) {
        return OSSA_INVALID(check->report, "%s: unknown path or interpolation", check->place);
    }
    if (channel->target >= (curve ? check->scene->curve_count : check->scene->node_count)) {
        return OSSA_INVALID(check->report, "%s.target: there is no %s %u", check->place,
                            curve ? "curve" : "node", channel->target);
    }
    if (channel->key_count == 0 || !channel->times || !channel->values) {
        return OSSA_INVALID(check->report, "%s: it has no keys", check->place);
    }
    uint64_t key_floats =
        (uint64_t)expected_width(check->scene, channel) * ossa_channel_values_per_key(channel);
    if (key_floats == 0) {
        return OSSA_INVALID(check->report, "%s: nodes[%u] has no morph targets to animate",
                            check->place, channel->target);
    }
    if (channel->float_count != key_floats * channel->key_count) {
        return OSSA_INVALID(check->report, "%s: %u times but %g values", check->place,
                            channel->key_count, channel->float_count / (double)key_floats);
    }
    return OSSA_OK;
}

static ossa_result check_keys(const channel_check *check) {
    const ossa_scene_channel *channel = check->channel;
    size_t bad = ossa_find_bad_float(channel->times, channel->key_count);
    if (bad < channel->key_count) {
        return OSSA_INVALID(check->report, "%s: the time of key %zu is not a finite number",
                            check->place, bad);
    }
    for (uint32_t k = 1; k < channel->key_count; k++) {
        if (channel->times[k] < channel->times[k - 1]) {
            return OSSA_INVALID(check->report, "%s: key %u is at %g s, before key %u at %g s",
                                check->place, k, channel->times[k], k - 1, channel->times[k - 1]);
        }
    }
    bad = ossa_find_bad_float(channel->values, channel->float_count);
    if (bad < channel->float_count) {
        return OSSA_INVALID(check->report, "%s: the value of key %zu is not a finite number",
                            check->place, bad / (channel->float_count / channel->key_count));
    }
    return OSSA_OK;
}

// A spline's keys are left alone: scaling them would change the curve between them.
static ossa_result normalise_rotations(const channel_check *check) {
    ossa_scene_channel *channel = check->channel;
    if (channel->path != OSSA_PATH_ROTATION || channel->interpolation == OSSA_INTERPOLATION_CUBIC) {
        return OSSA_OK;
    }
    const ossa_quat *keys = (const ossa_quat *)channel->values;
    float worst = 0;
    for (uint32_t k = 0; k < channel->key_count; k++) {
        worst = fmaxf(worst, fabsf(ossa_quat_dot(keys[k], keys[k]) - 1));
    }
    if (worst <= 1e-5f) {
        return OSSA_OK;
    }
    ossa_quat *units = ossa_scene_alloc(check->scene, channel->key_count, sizeof *units);
    if (!units) {
        return OSSA_OUT_OF_MEMORY(check->report);
    }
    for (uint32_t k = 0; k < channel->key_count; k++) {
        units[k] = ossa_quat_normalize(keys[k]);
    }
    channel->values = (const float *)units;
    if (worst > 0.03f) { // more than 8-bit keys are off by
        ossa_warn(check->report, "%s: its rotations were not of unit length; normalised them",
                  check->place);
    }
    return OSSA_OK;
}

static ossa_result validate_events(ossa_scene_clip *clip, uint32_t index, ossa_report *report) {
    for (uint32_t e = 0; e < clip->event_count; e++) {
        ossa_event *event = &clip->events[e];
        if (!(event->time >= 0 && event->duration >= 0 &&
              event->time + event->duration <= OSSA_LARGEST_NUMBER)) {
            return OSSA_INVALID(report,
                                "animations[%u]: event \"%s\" has a negative or infinite time",
                                index, event->name);
        }
        if ((uint32_t)event->kind > OSSA_EVENT_MARKER) {
            return OSSA_INVALID(report, "animations[%u]: event \"%s\" is of an unknown kind", index,
                                event->name);
        }
        if (event->time > clip->duration * (1 + 1e-6f)) {
            ossa_warn(report,
                      "animations[%u]: event \"%s\" at %g s is past the end; moved it to %g s",
                      index, event->name, event->time, clip->duration);
        }
        event->time = fminf(event->time, clip->duration);
    }
    return OSSA_OK;
}

static ossa_result validate_clip(ossa_scene *scene, uint32_t index, ossa_report *report) {
    ossa_scene_clip *clip = &scene->clips[index];
    if (!(clip->duration >= 0 && clip->duration <= OSSA_LARGEST_NUMBER)) {
        return OSSA_INVALID(report, "animations[%u]: its duration is negative or not finite",
                            index);
    }
    if ((clip->channel_count > 0 && !clip->channels) || (clip->event_count > 0 && !clip->events)) {
        return OSSA_INVALID(report, "animations[%u]: its channels or events are missing", index);
    }
    for (uint32_t c = 0; c < clip->channel_count; c++) {
        channel_check check = {.scene = scene, .channel = &clip->channels[c], .report = report};
        snprintf(check.place, sizeof check.place, "animations[%u].channels[%u]", index, c);
        OSSA_TRY(check_shape(&check));
        OSSA_TRY(check_keys(&check));
        OSSA_TRY(normalise_rotations(&check));
        clip->duration = fmaxf(clip->duration, check.channel->times[check.channel->key_count - 1]);
    }
    return validate_events(clip, index, report);
}

ossa_result ossa_validate_clips(ossa_scene *scene, ossa_report *report) {
    for (uint32_t c = 0; c < scene->clip_count; c++) {
        OSSA_TRY(validate_clip(scene, c, report));
    }
    return OSSA_OK;
}
