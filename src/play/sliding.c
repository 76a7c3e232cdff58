// How far feet move along the ground while they stand on it.
#include "base/options.h"
#include "base/report.h"
#include "play/root_motion.h"

enum { SAMPLES_A_SECOND = 120, MAX_SAMPLES = 1 << 20 };

void ossa_slide_meter_add(ossa_slide_meter *meter, ossa_vec3 foot, float seconds) {
    bool planted = foot.y <= meter->contact_height;
    if (planted && meter->was_planted) {
        ossa_vec3 slide = {foot.x - meter->previous.x, 0, foot.z - meter->previous.z};
        meter->planted_seconds += seconds;
        meter->distance += ossa_vec3_length(slide);
        meter->drift = ossa_vec3_add(meter->drift, slide);
    }
    meter->previous = foot;
    meter->was_planted = planted;
}

static ossa_vec3 foot_at(const ossa_model *model, const ossa_clip *clip, uint32_t foot,
                         float time) {
    ossa_matrix matrix = ossa_sample_joint_matrix(model, clip, time, foot);
    return ossa_matrix_column(&matrix, 3);
}

static ossa_slide_meter follow_foot(const ossa_model *model, const ossa_clip *clip,
                                    const ossa_slide_test *test, uint32_t foot) {
    float duration = ossa_clip_describe(clip).duration;
    uint32_t steps = (uint32_t)ossa_clamp(duration * SAMPLES_A_SECOND + 0.5f, 1, MAX_SAMPLES);
    float step = duration / (float)steps;
    float lowest = INFINITY;
    for (uint32_t s = 0; s <= steps; s++) {
        float height = foot_at(model, clip, foot, step * (float)s).y;
        lowest = height < lowest ? height : lowest;
    }
    ossa_slide_meter meter = {.contact_height = lowest + test->contact_margin};
    ossa_vec3 velocity = {test->velocity.x, 0, test->velocity.z};
    for (uint32_t s = 0; s <= steps; s++) {
        float time = step * (float)s;
        ossa_vec3 place = ossa_vec3_add_scaled(foot_at(model, clip, foot, time), velocity, time);
        ossa_slide_meter_add(&meter, place, step);
    }
    return meter;
}

void ossa_slide_test_fill_defaults(ossa_slide_test *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_slide_test, reserved, options, size, .contact_margin = 0.02f);
}

ossa_sliding ossa_measure_sliding(const ossa_model *model, const ossa_clip *clip,
                                  const ossa_slide_test *given) {
    ossa_slide_test test = ossa_slide_test_defaults();
    if (ossa_read_options(given, &test, sizeof test, NULL) != OSSA_OK) {
        return (ossa_sliding){0};
    }
    ossa_sliding sliding = {.best_velocity = test.velocity};
    ossa_vec3 drift = {0, 0, 0};
    float distance = 0;
    for (uint32_t f = 0; f < test.foot_count; f++) {
        if (test.feet[f] < ossa_model_joint_count(model)) {
            ossa_slide_meter meter = follow_foot(model, clip, &test, test.feet[f]);
            sliding.planted_seconds += meter.planted_seconds;
            distance += meter.distance;
            drift = ossa_vec3_add(drift, meter.drift);
        }
    }
    if (sliding.planted_seconds > 0) {
        sliding.speed = distance / sliding.planted_seconds;
        sliding.best_velocity =
            ossa_vec3_add_scaled(test.velocity, drift, -1 / sliding.planted_seconds);
    }
    return sliding;
}
