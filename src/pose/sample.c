// Samples one clip: whole, or one joint of it.
#include "pose/sample.h"

#include <string.h>

void ossa_sample(const ossa_context *context, const ossa_model *model, const ossa_clip *clip,
                 float time, ossa_pose *pose) {
    memcpy(pose->quads, ossa_rest_quads(model->skeleton),
           model->skeleton->rest.count * sizeof(float));
    ossa_write_clip(context, model, clip, time, pose->quads);
}

void ossa_sample_baked_track(const ossa_clip *clip, const ossa_track_group *group, uint32_t track,
                             float time, float value[4]) {
    ossa_sample_kernels_scalar.sample_track(clip, group, track, time, value);
}

// The place of `quad` in an ascending list, or OSSA_NONE.
static uint32_t find_target(const ossa_clip *clip, ossa_span list, uint32_t quad) {
    const uint32_t *targets = OSSA_SPAN_DATA(clip, uint32_t, list);
    uint32_t low = 0, high = list.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (targets[middle] < quad) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < list.count && targets[low] == quad ? low : OSSA_NONE;
}

// Leaves `value` alone when the clip leaves the quad at rest.
static void sample_quad(const ossa_clip *clip, uint32_t quad, float time, float value[4]) {
    const ossa_track_group *groups = OSSA_SPAN_DATA(clip, ossa_track_group, clip->groups);
    for (uint32_t g = 0; g < clip->groups.count; g++) {
        uint32_t track = find_target(clip, groups[g].targets, quad);
        if (track != OSSA_NONE) {
            ossa_sample_kernels_scalar.sample_track(clip, &groups[g], track, time, value);
            return;
        }
    }
    size_t constant = find_target(clip, clip->constant_targets, quad);
    if (constant != OSSA_NONE) {
        memcpy(value, OSSA_SPAN_DATA(clip, float, clip->constants) + constant * 4,
               4 * sizeof *value);
    }
}

ossa_transform ossa_sample_joint(const ossa_model *model, const ossa_clip *clip, float time,
                                 uint32_t joint) {
    const ossa_baked_skeleton *skeleton = model->skeleton;
    if (joint >= skeleton->layout.joint_count) {
        return ossa_transform_identity();
    }
    const ossa_pose_layout alone = {.joint_count = 1, .plane_quads = 1, .quad_count = 3};
    float quads[3 * 4];
    for (ossa_pose_plane plane = OSSA_PLANE_ROTATIONS; plane <= OSSA_PLANE_SCALES; plane++) {
        uint32_t quad = ossa_quad_index(&skeleton->layout, plane, joint);
        float *value = quads + ossa_quad_start(&alone, plane, 0);
        memcpy(value, ossa_rest_quads(skeleton) + (size_t)quad * 4, 4 * sizeof *value);
        if (ossa_clip_fits(skeleton, clip)) {
            sample_quad(clip, quad, time > 0 ? time : 0, value);
        }
    }
    return ossa_read_joint(&alone, quads, 0);
}
