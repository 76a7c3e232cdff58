// The difference between two poses, for a blend that only lasts a moment.
//
// Unlike ossa_blend_subtract's, its scales are differences and not ratios, so that it can lead to
// or from a scale of zero.
#ifndef OSSA_POSE_OFFSET_H
#define OSSA_POSE_OFFSET_H

#include "pose/kernels.h"

typedef struct ossa_offset_kernels {
    void (*measure)(const ossa_pose *target, ossa_pose *pose);
    void (*add)(const ossa_pose *offset, float weight, ossa_pose *pose);
} ossa_offset_kernels;

OSSA_DECLARE_KERNELS(ossa_offset_kernels, ossa_offset_kernels);

// Replaces `pose` by its offset from `target`.
static inline void ossa_measure_offset(const ossa_context *context, const ossa_pose *target,
                                       ossa_pose *pose) {
    OSSA_SELECT_KERNELS(ossa_offset_kernels, context)->measure(target, pose);
}

static inline void ossa_add_offset(const ossa_context *context, const ossa_pose *offset,
                                   float weight, ossa_pose *pose) {
    if (weight > 0) {
        OSSA_SELECT_KERNELS(ossa_offset_kernels, context)->add(offset, weight, pose);
    }
}

#endif
