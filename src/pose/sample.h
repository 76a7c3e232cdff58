// Sampling for the rest of the runtime.
#ifndef OSSA_POSE_SAMPLE_H
#define OSSA_POSE_SAMPLE_H

#include "pose/kernels.h"

// ossa_sample into bare quads.
static inline void ossa_sample_quads(const ossa_context *context, const ossa_model *model,
                                     const ossa_clip *clip, float time, float *quads) {
    const ossa_clip *usable = ossa_clip_fits(model->skeleton, clip) ? clip : NULL;
    OSSA_SELECT_KERNELS(ossa_sample_kernels, context->isa)
        ->sample(model->skeleton, usable, time > 0 ? time : 0, quads);
}

// One track's quad, for turning a clip back into keys.
OSSA_SHARED void ossa_sample_baked_track(const ossa_clip *clip, const ossa_track_group *group,
                                         uint32_t track, float time, float value[4]);

#endif
