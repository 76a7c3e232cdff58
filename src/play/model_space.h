// Layers that blend in model space: a joint faces as it does in the layer's own pose, however the
// joints above it are turned in the pose beneath.
#ifndef OSSA_PLAY_MODEL_SPACE_H
#define OSSA_PLAY_MODEL_SPACE_H

#include <ossa/pose.h>

// Both rewrite the rotations of `layer`, so that blending it onto `base` with the mask, joint by
// joint as usual, has that effect. `room` has three rotations for each joint.

// For ossa_blend_override.
void ossa_localize_override(const ossa_model *model, const ossa_pose *base, const float *mask,
                            ossa_pose *layer, ossa_quat *room);

// For ossa_blend_subtract with the reference, and then ossa_blend_add.
void ossa_localize_addition(const ossa_model *model, const ossa_pose *base, const float *mask,
                            const ossa_pose *reference, ossa_pose *layer, ossa_quat *room);

#endif
