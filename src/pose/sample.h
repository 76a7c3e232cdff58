// Sampling for the rest of the runtime.
#ifndef OSSA_POSE_SAMPLE_H
#define OSSA_POSE_SAMPLE_H

#include "pose/kernels.h"

// One track's quad, for turning a clip back into keys.
void ossa_sample_clip_track(const ossa_clip_group *group, uint32_t track, float time,
                            float value[4]);

// Writes `factor` into the mask for each joint and curve that the clip takes from its rest.
void ossa_clip_mark_keyed(const ossa_model *model, const ossa_clip *clip, float factor,
                          float *mask);

#endif
