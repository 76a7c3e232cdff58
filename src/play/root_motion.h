// The steps of root motion, for graphs, which tabulate them.
#ifndef OSSA_PLAY_ROOT_MOTION_H
#define OSSA_PLAY_ROOT_MOTION_H

#include "play/heading.h"
#include <ossa/root_motion.h>

// A joint's model-space matrix in a clip; the identity for OSSA_NONE.
ossa_matrix ossa_sample_joint_matrix(const ossa_model *model, const ossa_clip *clip, float time,
                                     uint32_t joint);

// ossa_root_at, for many times of one clip.
ossa_motion ossa_root_frame(ossa_heading *heading, uint32_t axes, float time);

// The root joint's local transform with `frame`, from ossa_root_at, taken out.
ossa_transform ossa_root_hold(const ossa_model *model, const ossa_clip *clip, uint32_t joint,
                              float time, ossa_motion frame, ossa_transform local);

// The motion from one frame to another round a loop, whose frames at its two ends are `start` and
// `end`. `laps` is not 0.
ossa_motion ossa_motion_over_laps(ossa_motion from, ossa_motion to, ossa_motion start,
                                  ossa_motion end, int64_t laps);

// The way from one frame to another, as seen from the first.
ossa_motion ossa_motion_between(ossa_motion from, ossa_motion to);

// Takes model space to that of a frame.
ossa_matrix ossa_matrix_into_frame(ossa_motion frame);

// The same angle, from -pi to pi.
static inline float ossa_wrap_angle(float angle) {
    const double full_turn = 6.283185307179586;
    return fabsf(angle) <= OSSA_PI ? angle
                                   : (float)(angle - full_turn * floor(angle / full_turn + 0.5));
}

// Turns about +Y. Within a frame the angle is small, and a short series is as exact as a float.
static inline ossa_vec3 ossa_turn_by_yaw(ossa_vec3 v, float yaw) {
    float square = yaw * yaw;
    float sine = yaw - yaw * square * (1.0f / 6 - square * (1.0f / 120 - square * (1.0f / 5040)));
    float cosine = 1 - square * (0.5f - square * (1.0f / 24 - square * (1.0f / 720)));
    if (square > 0.16f) {
        sine = ossa_sin(yaw);
        cosine = ossa_cos(yaw);
    }
    return (ossa_vec3){cosine * v.x + sine * v.z, v.y, cosine * v.z - sine * v.x};
}

// Motions are blended as arcs: the distance that is travelled while turning steadily, in the frame
// that turns along. Their mean does not depend on the size of the step.

// An arc is longer than its chord by this factor, to the second order in its angle.
static inline float ossa_arc_over_chord(float yaw) {
    return 1 + yaw * yaw * (1.0f / 24);
}

static inline ossa_motion ossa_arc_between(ossa_motion from, ossa_motion to) {
    ossa_motion arc = {ossa_vec3_sub(to.translation, from.translation), to.yaw - from.yaw};
    if (from.yaw == 0 && to.yaw == 0) {
        return arc;
    }
    ossa_vec3 chord = ossa_turn_by_yaw(arc.translation, -(from.yaw + to.yaw) / 2);
    float stretch = ossa_arc_over_chord(arc.yaw);
    return (ossa_motion){{chord.x * stretch, chord.y, chord.z * stretch}, arc.yaw};
}

static inline ossa_motion ossa_motion_to_arc(ossa_motion motion) {
    return ossa_arc_between((ossa_motion){0}, motion);
}

static inline ossa_motion ossa_motion_from_arc(ossa_motion arc) {
    if (arc.yaw == 0) {
        return arc;
    }
    ossa_vec3 move = ossa_turn_by_yaw(arc.translation, arc.yaw / 2);
    float shrink = 1 / ossa_arc_over_chord(arc.yaw);
    return (ossa_motion){{move.x * shrink, move.y, move.z * shrink}, arc.yaw};
}

static inline ossa_motion ossa_motion_add_scaled(ossa_motion a, ossa_motion b, float factor) {
    return (ossa_motion){ossa_vec3_add_scaled(a.translation, b.translation, factor),
                         a.yaw + b.yaw * factor};
}

#endif
