// Making, reading and editing a pose, and the single steps that work on one.
#include "pose/kernels.h"

#include <string.h>

size_t ossa_pose_size(const ossa_model *model) {
    return sizeof(ossa_pose) + model->skeleton->rest.count * sizeof(float);
}

ossa_pose *ossa_pose_init(const ossa_model *model, void *memory) {
    ossa_pose *pose = memory;
    if (pose) {
        memset(pose, 0, sizeof *pose);
        pose->layout = model->skeleton->layout;
        memcpy(pose->quads, ossa_rest_quads(model->skeleton), ossa_pose_size(model) - sizeof *pose);
    }
    return pose;
}

ossa_transform ossa_pose_joint(const ossa_pose *pose, uint32_t joint) {
    OSSA_CHECK_INDEX("joint", joint, pose->layout.joint_count);
    return joint < pose->layout.joint_count ? ossa_read_joint(&pose->layout, pose->quads, joint)
                                            : ossa_transform_identity();
}

void ossa_pose_set_joint(ossa_pose *pose, uint32_t joint, ossa_transform local) {
    OSSA_CHECK_INDEX("joint", joint, pose->layout.joint_count);
    if (joint < pose->layout.joint_count) {
        ossa_write_joint(&pose->layout, pose->quads, joint, local);
    }
}

const float *ossa_pose_curves(const ossa_pose *pose) {
    return pose->quads + ossa_quad_start(&pose->layout, OSSA_PLANE_CURVES, 0);
}

void ossa_pose_set_curve(ossa_pose *pose, uint32_t curve, float value) {
    OSSA_CHECK_INDEX("curve", curve, pose->layout.curve_count);
    if (curve < pose->layout.curve_count) {
        pose->quads[ossa_quad_start(&pose->layout, OSSA_PLANE_CURVES, 0) + curve] = value;
    }
}

void ossa_blend(const ossa_context *context, const ossa_model *model, const ossa_pose_layer *layers,
                uint32_t layer_count, ossa_pose *result) {
    OSSA_CHECK_POSE(result, model->skeleton->layout);
    for (uint32_t i = 0; i < layer_count; i++) {
        if (layers[i].weight > 0) {
            OSSA_CHECK_POSE(layers[i].pose, model->skeleton->layout);
        }
    }
    OSSA_SELECT_KERNELS(ossa_blend_kernels, context)
        ->mean(model->skeleton, layers, layer_count, result->quads);
}

void ossa_blend_override(const ossa_context *context, const ossa_pose_layer *layer,
                         ossa_pose *pose) {
    if (layer->weight > 0) {
        OSSA_CHECK_POSE(layer->pose, pose->layout);
        OSSA_SELECT_KERNELS(ossa_blend_kernels, context)->override(layer, pose);
    }
}

void ossa_blend_subtract(const ossa_context *context, const ossa_pose *reference, ossa_pose *pose) {
    OSSA_CHECK_POSE(reference, pose->layout);
    OSSA_SELECT_KERNELS(ossa_blend_kernels, context)->subtract(reference, pose);
}

void ossa_blend_add(const ossa_context *context, const ossa_pose_layer *difference,
                    ossa_pose *pose) {
    if (difference->weight > 0) {
        OSSA_CHECK_POSE(difference->pose, pose->layout);
        OSSA_SELECT_KERNELS(ossa_blend_kernels, context)->add(difference, pose);
    }
}

void ossa_compose(const ossa_context *context, const ossa_model *model, const ossa_pose *pose,
                  const ossa_matrix *placement, ossa_matrix *joints) {
    OSSA_CHECK_POSE(pose, model->skeleton->layout);
    OSSA_SELECT_KERNELS(ossa_compose_kernels, context)
        ->compose(model, &(ossa_composition){pose->quads, placement, joints, NULL,
                                             pose->layout.quad_count});
}

void ossa_write_palette(const ossa_context *context, const ossa_model *model,
                        const ossa_matrix *joints, ossa_matrix *palette) {
    OSSA_SELECT_KERNELS(ossa_compose_kernels, context)
        ->write_palette(model->skins, joints, palette);
}
