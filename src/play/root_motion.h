// The steps of root motion, for graphs, which tabulate them.
#ifndef OSSA_PLAY_ROOT_MOTION_H
#define OSSA_PLAY_ROOT_MOTION_H

#include <ossa/root_motion.h>

// A joint's model-space matrix in a clip; the identity for OSSA_NONE.
ossa_matrix ossa_sample_joint_matrix(const ossa_model *model, const ossa_clip *clip, float time,
                                     uint32_t joint);

// The root joint's local transform with `frame`, from ossa_root_at, taken out.
ossa_transform ossa_root_hold(const ossa_model *model, const ossa_clip *clip, uint32_t joint,
                              float time, ossa_motion frame, ossa_transform local);

// The motion that leads from one frame to another.
ossa_motion ossa_motion_between(ossa_motion from, ossa_motion to);

// The same round a loop, whose frames at its two ends are `start` and `end`. `laps` is not 0.
ossa_motion ossa_motion_over_laps(ossa_motion from, ossa_motion to, ossa_motion start,
                                  ossa_motion end, int64_t laps);

// Motions are blended as arcs: the distance that is travelled while turning steadily, in the frame
// that turns along. Their mean does not depend on the size of the step.
ossa_motion ossa_motion_to_arc(ossa_motion motion);
ossa_motion ossa_motion_from_arc(ossa_motion arc);

static inline ossa_motion ossa_motion_add_scaled(ossa_motion a, ossa_motion b, float factor) {
    return (ossa_motion){ossa_vec3_add_scaled(a.translation, b.translation, factor),
                         a.yaw + b.yaw * factor};
}

// The same angle, from -pi to pi.
float ossa_wrap_angle(float angle);

#endif
