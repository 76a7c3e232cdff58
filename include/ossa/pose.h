// From clips to palettes: sample, blend, compose the hierarchy, apply the inverse binds.
//
// Nothing here allocates, keeps a cursor or fails. Calls on different poses may run on different
// threads. All poses in one call must belong to its model.
#ifndef OSSA_POSE_H
#define OSSA_POSE_H

#include <ossa/model.h>

OSSA_BEGIN_DECLARATIONS

// Each joint's transform relative to its parent, and each curve's value. A pose is
// ossa_pose_size plain bytes in the caller's memory, which memcpy can save and restore.
typedef struct ossa_pose ossa_pose;

// A multiple of 64, so that poses can stand side by side.
OSSA_API size_t ossa_pose_size(const ossa_model *model);

// Makes `memory` the model's rest pose and returns it; NULL gives NULL. The memory must be aligned
// like malloc's (64 bytes is faster).
OSSA_API ossa_pose *ossa_pose_init(const ossa_model *model, void *memory);

// A joint out of range reads as the identity, and writing it does nothing.
OSSA_API ossa_transform ossa_pose_joint(const ossa_pose *pose, uint32_t joint);
OSSA_API void ossa_pose_set_joint(ossa_pose *pose, uint32_t joint, ossa_transform local);

// All ossa_model_curve_count values, as deforming takes them. Writing a curve out of range does
// nothing.
OSSA_API const float *ossa_pose_curves(const ossa_pose *pose);
OSSA_API void ossa_pose_set_curve(ossa_pose *pose, uint32_t curve, float value);

// Sampling

// Overwrites the whole pose with the clip at `time`, in seconds. The time clamps to the clip, and
// NaN means 0. What the clip does not animate is at rest. A clip that is NULL, or that
// ossa_model_accepts_clip refuses, gives the rest pose.
OSSA_API void ossa_sample(const ossa_context *context, const ossa_model *model,
                          const ossa_clip *clip, float time, ossa_pose *pose);

// The same for one joint, with the same bits in every context.
OSSA_API ossa_transform ossa_sample_joint(const ossa_model *model, const ossa_clip *clip,
                                          float time, uint32_t joint);

// Blending
//
// A mask is one factor from 0 to 1 for each joint, followed by one for each curve. NULL is all
// ones. A weight or factor that is negative or NaN counts as 0.

typedef struct ossa_pose_layer {
    const ossa_pose *pose;
    float weight;
    const float *mask;
} ossa_pose_layer;

// The weighted mean of the layers, joint by joint; weights need not sum to one. A joint with no
// weight at all is at rest. `result` may be the first layer's pose, but no other's.
OSSA_API void ossa_blend(const ossa_context *context, const ossa_model *model,
                         const ossa_pose_layer *layers, uint32_t layer_count, ossa_pose *result);

// Moves `pose` toward the layer's pose by its weight, from 0 (unchanged) to 1 (replaced).
OSSA_API void ossa_blend_override(const ossa_context *context, const ossa_pose_layer *layer,
                                  ossa_pose *pose);

// Replaces `pose` by what must be added to `reference` to get it. Its scales become ratios, which
// are 1 where the reference's is 0.
OSSA_API void ossa_blend_subtract(const ossa_context *context, const ossa_pose *reference,
                                  ossa_pose *pose);

// Adds a difference from ossa_blend_subtract, scaled by the layer's weight, which may exceed 1.
OSSA_API void ossa_blend_add(const ossa_context *context, const ossa_pose_layer *difference,
                             ossa_pose *pose);

// The hierarchy

// Writes each joint's model-space matrix, or its world matrix when `placement` is not NULL.
OSSA_API void ossa_compose(const ossa_context *context, const ossa_model *model,
                           const ossa_pose *pose, const ossa_matrix *placement,
                           ossa_matrix *joints);

// Writes the ossa_model_slot_count matrices that skinning reads: joint times inverse bind.
OSSA_API void ossa_write_palette(const ossa_context *context, const ossa_model *model,
                                 const ossa_matrix *joints, ossa_matrix *palette);

// Several steps in one call, for one character or a crowd

typedef struct ossa_clip_layer {
    const ossa_clip *clip;
    float time;   // seconds
    float weight; // a layer of no weight costs nothing
} ossa_clip_layer;

// The bytes of scratch that one thread needs for the two calls below.
OSSA_API size_t ossa_animate_scratch_size(const ossa_model *model);

// Samples each layer and blends them like ossa_blend.
OSSA_API void ossa_sample_layers(const ossa_context *context, const ossa_model *model,
                                 const ossa_clip_layer *layers, uint32_t layer_count,
                                 ossa_pose *pose, void *scratch);

// Each array holds its characters one after another, and starts at character 0 whatever the range.
typedef struct ossa_batch {
    uint32_t size;
    uint32_t layers_per_character;
    const ossa_clip_layer *layers;
    const ossa_matrix *placements; // optional: one for each character
    ossa_matrix *palettes;         // optional output: ossa_model_slot_count for each
    ossa_matrix *joints;           // optional output: ossa_model_joint_count for each
    float *curves;                 // optional output: ossa_model_curve_count for each
} ossa_batch;

// One layer for each character, and no arrays.
OSSA_DEFAULTS(ossa_batch, ossa_batch_defaults, ossa_batch_fill_defaults);

// Samples, blends and composes `count` characters from `first` on. Threads may run disjoint ranges
// of one batch, each with its own scratch.
OSSA_API void ossa_animate(const ossa_context *context, const ossa_model *model,
                           const ossa_batch *batch, uint32_t first, uint32_t count, void *scratch);

OSSA_END_DECLARATIONS

#endif
