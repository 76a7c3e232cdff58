// Sampling for the rest of the runtime.
#ifndef OSSA_POSE_SAMPLE_H
#define OSSA_POSE_SAMPLE_H

#include "pose/kernels.h"

// Writes the quads that the clip moves, if it fits the model.
static inline void ossa_write_clip(const ossa_context *context, const ossa_model *model,
                                   const ossa_clip *clip, float time, float *quads) {
    if (ossa_clip_fits(model->skeleton, clip)) {
        OSSA_SELECT_KERNELS(ossa_sample_kernels, context)
            ->write_clip(clip, time > 0 ? time : 0, quads);
    }
}

// One track's quad, for turning a clip back into keys.
void ossa_sample_baked_track(const ossa_clip *clip, const ossa_track_group *group, uint32_t track,
                             float time, float value[4]);

#endif
