#include "pose/blender.h"

#include "base/memory.h"

static float usable_weight(const ossa_clip_layer *layer) {
    return layer->weight > OSSA_SMALLEST_WEIGHT ? ossa_clamp(layer->weight, 0, OSSA_LARGEST_WEIGHT)
                                                : 0;
}

void ossa_start_blender(ossa_blender *blender, const ossa_context *context, const ossa_model *model,
                        void **scratch) {
    blender->kernels = OSSA_SELECT_KERNELS(ossa_sample_kernels, context);
    blender->model = model;
    blender->addend = ossa_scratch_take(scratch, model->skeleton->rest.count, sizeof(float));
    blender->count = 0;
}

void ossa_flush_blender(ossa_blender *blender) {
    blender->kernels->sample(blender->model->skeleton, blender->queue, blender->count,
                             blender->addend);
    blender->count = 0;
}

static ossa_sampling *next_sampling(ossa_blender *blender) {
    if (blender->count == OSSA_MAX_SAMPLINGS) {
        ossa_flush_blender(blender);
    }
    return &blender->queue[blender->count++];
}

ossa_layer_sum ossa_queue_layers(ossa_blender *blender, const ossa_clip_layer *layers,
                                 uint32_t layer_count, float *sum) {
    const ossa_baked_skeleton *skeleton = blender->model->skeleton;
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
        OSSA_CHECK_CLIP(blender->model, layers[i].clip);
        const ossa_clip *clip = ossa_clip_fits(skeleton, layers[i].clip) ? layers[i].clip : NULL;
        *next_sampling(blender) = (ossa_sampling){
            clip, sum, layers[i].time, moved_quads, sampled > 0, sum_weight, weight / total};
        sum_weight = sampled++ > 0 ? 1 : weight / total;
    }
    if (sampled == 0) {
        *next_sampling(blender) = (ossa_sampling){.sum = sum};
    }
    return (ossa_layer_sum){moved_quads, sampled > 1};
}

void ossa_sample_layers(const ossa_context *context, const ossa_model *model,
                        const ossa_clip_layer *layers, uint32_t layer_count, ossa_pose *pose,
                        void *scratch) {
    OSSA_CHECK_POSE(pose, model->skeleton->layout);
    OSSA_CHECK_SCRATCH(scratch, ossa_animate_scratch_size(model));
    ossa_blender blender;
    ossa_start_blender(&blender, context, model, &scratch);
    ossa_layer_sum sum = ossa_queue_layers(&blender, layers, layer_count, pose->quads);
    ossa_flush_blender(&blender);
    ossa_fill_rest(model, sum.moved_quads, ossa_end_of_rest(model), pose->quads);
    if (sum.blended) {
        OSSA_SELECT_KERNELS(ossa_blend_kernels, context)
            ->normalize(&model->skeleton->layout, pose->quads);
    }
}
