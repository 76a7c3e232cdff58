// The yaw is the twist about +Y in the joint's change from the start, whichever way its own axes
// point. Upside down there is no such thing: a flip and a cartwheel with a half turn look the same,
// and the twist swings through a whole turn on the way past. So while the joint is tipped far over,
// the yaw goes steadily from what it was before to what it is after.
#include "play/heading.h"

#include "play/root_motion.h"

#define LEAST_UPRIGHT 0.25f // the squared cosine of half the tilt: 120 degrees
#define SEARCH_STEP (1.0 / 32)

enum { HALVINGS = 12 };

ossa_heading ossa_heading_of(const ossa_model *model, const ossa_clip *clip, uint32_t joint) {
    ossa_matrix start = ossa_sample_joint_matrix(model, clip, 0, joint);
    return (ossa_heading){.model = model,
                          .clip = clip,
                          .joint = joint,
                          .start = start,
                          .from_start =
                              ossa_quat_inverse(ossa_matrix_to_transform(&start).rotation)};
}

static ossa_quat change_of(const ossa_heading *heading, const ossa_matrix *now) {
    return ossa_quat_mul(ossa_matrix_to_transform(now).rotation, heading->from_start);
}

static ossa_quat change_at(const ossa_heading *heading, double time) {
    ossa_matrix now =
        ossa_sample_joint_matrix(heading->model, heading->clip, (float)time, heading->joint);
    return change_of(heading, &now);
}

static bool is_upright(ossa_quat change) {
    return !(change.y * change.y + change.w * change.w < LEAST_UPRIGHT);
}

float ossa_twist_about_up(ossa_quat change) {
    return fabsf(change.y) < 1e-7f
               ? 0
               : 2 * ossa_atan2(change.w < 0 ? -change.y : change.y, fabsf(change.w));
}

// The nearest upright time on one side, or a time outside the clip. The search keeps to a grid, so
// that all times in a span find the same ends.
static float find_upright(const ossa_heading *heading, double time, double step, double duration) {
    double upright =
        (step < 0 ? floor(time / SEARCH_STEP) : ceil(time / SEARCH_STEP)) * SEARCH_STEP;
    while (!is_upright(change_at(heading, upright))) {
        if (upright <= 0 || upright >= duration) {
            return (float)(upright + step);
        }
        upright += step;
    }
    double tipped = upright - step;
    tipped = is_upright(change_at(heading, tipped)) ? time : tipped;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (upright + tipped) / 2;
        *(is_upright(change_at(heading, middle)) ? &upright : &tipped) = middle;
    }
    return (float)upright;
}

static void find_span(ossa_heading *heading, float time, float duration) {
    heading->span_start = find_upright(heading, time, -SEARCH_STEP, duration);
    heading->span_end = find_upright(heading, time, SEARCH_STEP, duration);
    heading->yaw_before = ossa_twist_about_up(change_at(heading, heading->span_start));
    ossa_quat after = change_at(heading, heading->span_end);
    heading->yaw_after = is_upright(after) ? ossa_twist_about_up(after) : heading->yaw_before;
}

float ossa_heading_yaw(ossa_heading *heading, float time, const ossa_matrix *now) {
    ossa_quat change = change_of(heading, now);
    if (is_upright(change)) {
        return ossa_twist_about_up(change);
    }
    float duration = ossa_clip_describe(heading->clip).duration;
    time = ossa_clamp(time, 0, duration);
    if (!(time > heading->span_start && time < heading->span_end)) {
        find_span(heading, time, duration);
    }
    float along = (time - heading->span_start) / (heading->span_end - heading->span_start);
    float turn = ossa_wrap_angle(heading->yaw_after - heading->yaw_before);
    return ossa_wrap_angle(heading->yaw_before + turn * ossa_clamp(along, 0, 1));
}
