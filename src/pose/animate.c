// From weighted clips to palettes in one call. Each character goes through all the steps while its
// pose is in the first-level cache, so the cost of one does not depend on how many there are.
#include "base/memory.h"
#include "pose/sample.h"

#include <string.h>

ossa_batch ossa_batch_defaults(void) {
    return (ossa_batch){.size = sizeof(ossa_batch), .layers_per_character = 1};
}

size_t ossa_animate_scratch_size(const ossa_model *model) {
    return 2 * ossa_scratch_size(model->skeleton->rest.count, sizeof(float)) +
           ossa_scratch_size(ossa_model_joint_count(model), sizeof(ossa_matrix)) + OSSA_CACHE_LINE;
}

static float usable_weight(const ossa_clip_layer *layer) {
    return layer->weight > OSSA_SMALLEST_WEIGHT ? ossa_clamp(layer->weight, 0, OSSA_LARGEST_WEIGHT)
                                                : 0;
}

// Returns whether layers were summed, which leaves the rotations short of unit length.
static bool sum_layers(const ossa_context *context, const ossa_model *model,
                       const ossa_clip_layer *layers, uint32_t layer_count, float *sum,
                       float *addend) {
    const ossa_blend_kernels *blend = OSSA_SELECT_KERNELS(ossa_blend_kernels, context->isa);
    float total = 0;
    for (uint32_t i = 0; i < layer_count; i++) {
        total += usable_weight(&layers[i]);
    }
    uint32_t sampled = 0;
    float sum_weight = 1; // the first layer's share waits to be applied with the second's
    for (uint32_t i = 0; i < layer_count; i++) {
        float weight = usable_weight(&layers[i]);
        if (weight == 0) {
            continue;
        }
        bool first = sampled++ == 0;
        ossa_sample_quads(context, model, layers[i].clip, layers[i].time, first ? sum : addend);
        if (!first) {
            blend->accumulate(&model->skeleton->layout, sum, sum_weight, addend, weight / total);
        }
        sum_weight = first ? weight / total : 1;
    }
    if (sampled == 0) {
        ossa_sample_quads(context, model, NULL, 0, sum);
    }
    return sampled > 1;
}

void ossa_sample_layers(const ossa_context *context, const ossa_model *model,
                        const ossa_clip_layer *layers, uint32_t layer_count, ossa_pose *pose,
                        void *scratch) {
    float *addend = ossa_scratch_take(&scratch, model->skeleton->rest.count, sizeof(float));
    if (sum_layers(context, model, layers, layer_count, pose->quads, addend)) {
        OSSA_SELECT_KERNELS(ossa_blend_kernels, context->isa)
            ->normalize(&model->skeleton->layout, pose->quads);
    }
}

void ossa_animate(const ossa_context *context, const ossa_model *model, const ossa_batch *batch,
                  uint32_t first, uint32_t count, void *scratch) {
    const ossa_compose_kernels *kernels = OSSA_SELECT_KERNELS(ossa_compose_kernels, context->isa);
    const ossa_baked_skeleton *skeleton = model->skeleton;
    const ossa_pose_layout *layout = &skeleton->layout;
    float *sum = ossa_scratch_take(&scratch, skeleton->rest.count, sizeof(float));
    float *addend = ossa_scratch_take(&scratch, skeleton->rest.count, sizeof(float));
    ossa_matrix *joints = ossa_scratch_take(&scratch, layout->joint_count, sizeof *joints);
    size_t slot_count = model->skins->joints.count;
    uint32_t layer_count = batch->layers ? batch->layers_per_character : 0;
    for (size_t character = first; character < (size_t)first + count; character++) {
        const ossa_clip_layer *layers =
            layer_count ? batch->layers + character * layer_count : NULL;
        sum_layers(context, model, layers, layer_count, sum, addend);
        if (batch->curves) {
            memcpy(batch->curves + character * layout->curve_count,
                   sum + ossa_quad_start(layout, OSSA_PLANE_CURVES, 0),
                   layout->curve_count * sizeof(float));
        }
        if (batch->joints) {
            joints = batch->joints + character * layout->joint_count;
        }
        kernels->compose(skeleton, sum, batch->placements ? &batch->placements[character] : NULL,
                         joints);
        if (batch->palettes) {
            kernels->write_palette(model->skins, joints, batch->palettes + character * slot_count);
        }
    }
}
