// Sums weighted clips into bare quads. It queues the work, so that the kernel can look up the keys
// of many clips at once, and fetch each one's while it samples the one before.
#ifndef OSSA_POSE_BLENDER_H
#define OSSA_POSE_BLENDER_H

#include "pose/kernels.h"

typedef struct ossa_blender {
    const ossa_sample_kernels *kernels;
    const ossa_model *model;
    float *addend; // room for a pose's quads
    uint32_t count;
    ossa_sampling queue[OSSA_MAX_SAMPLINGS];
} ossa_blender;

// Takes the addend from `scratch`.
void ossa_start_blender(ossa_blender *blender, const ossa_context *context, const ossa_model *model,
                        void **scratch);

// Most clips leave the scales and most translations at rest, so a sum is written only at the start
// of a pose and at its curves.
typedef struct ossa_layer_sum {
    uint32_t moved_quads; // from here up to the curves it is at rest, and is not written
    bool blended;         // which leaves the rotations short of unit length
} ossa_layer_sum;

// The layers are not needed afterwards, but `sum` is written only by the next flush.
ossa_layer_sum ossa_queue_layers(ossa_blender *blender, const ossa_clip_layer *layers,
                                 uint32_t layer_count, float *sum);
void ossa_flush_blender(ossa_blender *blender);

// Writes the model's rest into the quads from `first` up to `end`, if there are any.
static inline void ossa_fill_rest(const ossa_model *model, uint32_t first, uint32_t end,
                                  float *quads) {
    if (first < end) {
        memcpy(quads + 4 * (size_t)first, ossa_rest_quads(model->skeleton) + 4 * (size_t)first,
               4 * (size_t)(end - first) * sizeof *quads);
    }
}

// Where the quads that a sum lacks end: at the curves, or without any after the pose's padding.
static inline uint32_t ossa_end_of_rest(const ossa_model *model) {
    const ossa_pose_layout *layout = &model->skeleton->layout;
    return layout->curve_count > 0 ? ossa_quad_index(layout, OSSA_PLANE_CURVES, 0)
                                   : layout->quad_count;
}

#endif
