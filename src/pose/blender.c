#include "pose/blender.h"

#include "base/memory.h"

static float usable_weight(const ossa_clip_layer *layer) {
    return layer->weight > OSSA_SMALLEST_WEIGHT ? ossa_clamp(layer->weight, 0, OSSA_LARGEST_WEIGHT)
                                                : 0;
}

ossa_layer_sum ossa_sum_layers(const ossa_context *context, const ossa_model *model,
                               const ossa_clip_layer *layers, uint32_t layer_count, float *sum,
                               float *addend) {
    const ossa_sample_kernels *kernels = OSSA_SELECT_KERNELS(ossa_sample_kernels, context);
    const ossa_baked_skeleton *skeleton = model->skeleton;
    uint32_t moved_quads = 0, sampled = 0;
    float total = 0;
    for (uint32_t i = 0; i < layer_count; i++) {
        float weight = usable_weight(&layers[i]);
        total += weight;
        if (weight > 0 && ossa_clip_fits(skeleton, layers[i].clip)) {
            moved_quads = ossa_max_u32(moved_quads, layers[i].clip->moved_quads);
        }
    }
    float sum_weight = 1; // the first layer's share waits to be applied with the second's
    for (uint32_t i = 0; i < layer_count; i++) {
        float weight = usable_weight(&layers[i]);
        if (weight == 0) {
            continue;
        }
        OSSA_CHECK_CLIP(model, layers[i].clip);
        const ossa_clip *clip = ossa_clip_fits(skeleton, layers[i].clip) ? layers[i].clip : NULL;
        kernels->sample(skeleton, clip, layers[i].time, moved_quads, sampled > 0 ? addend : sum);
        if (sampled > 0) {
            OSSA_SELECT_KERNELS(ossa_blend_kernels, context)
                ->accumulate(&skeleton->layout, moved_quads, sum, sum_weight, addend,
                             weight / total);
        }
        sum_weight = sampled++ > 0 ? 1 : weight / total;
    }
    if (sampled == 0) {
        kernels->sample(skeleton, NULL, 0, 0, sum);
    }
    return (ossa_layer_sum){moved_quads, sampled > 1};
}

void ossa_complete_sum(const ossa_model *model, uint32_t moved_quads, float *sum) {
    const ossa_pose_layout *layout = &model->skeleton->layout;
    uint32_t curves = ossa_quad_index(layout, OSSA_PLANE_CURVES, 0);
    ossa_fill_rest(model, moved_quads, layout->curve_count > 0 ? curves : layout->quad_count, sum);
}

void ossa_sample_layers(const ossa_context *context, const ossa_model *model,
                        const ossa_clip_layer *layers, uint32_t layer_count, ossa_pose *pose,
                        void *scratch) {
    OSSA_CHECK_POSE(pose, model->skeleton->layout);
    float *addend = ossa_scratch_take(&scratch, model->skeleton->rest.count, sizeof *addend);
    ossa_layer_sum sum = ossa_sum_layers(context, model, layers, layer_count, pose->quads, addend);
    ossa_complete_sum(model, sum.moved_quads, pose->quads);
    if (sum.blended) {
        OSSA_SELECT_KERNELS(ossa_blend_kernels, context)
            ->normalize(&model->skeleton->layout, pose->quads);
    }
}
