// A clip as the rest pose plus its difference from a reference.
#include "author/edit/take.h"

#include <string.h>

typedef struct base_pose {
    uint32_t clip; // or OSSA_NONE
    float time;
    ossa_pose *pose; // of that clip, sampled before any is changed, since it may be one of them
} base_pose;

static ossa_result make_additive(ossa_take *take, void *user) {
    const base_pose *base = user;
    const ossa_body *body = take->body;
    size_t size = ossa_pose_size(body->model);
    ossa_pose *difference = ossa_arena_allocate(&take->arena, 1, size);
    OSSA_TRY(ossa_take_status(take));
    if (base->clip == OSSA_NONE) {
        ossa_sample_scene_pose(body, take->clip, base->time,
                               ossa_pose_init(body->model, base->pose));
    }
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        ossa_pose *pose = ossa_take_pose(take, frame);
        memcpy(difference, pose, size);
        ossa_blend_subtract(&body->context, base->pose, difference);
        ossa_blend_add(&body->context, &(ossa_pose_layer){.pose = difference, .weight = 1},
                       ossa_pose_init(body->model, pose));
    }
    return OSSA_OK;
}

static ossa_result subtract_reference(ossa_body *body, const ossa_clip_list *clips, base_pose base,
                                      ossa_report *report) {
    base.pose = ossa_arena_allocate(&body->arena, 1, ossa_pose_size(body->model));
    if (!base.pose) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    if (base.clip != OSSA_NONE) {
        ossa_sample_scene_pose(body, base.clip, base.time, ossa_pose_init(body->model, base.pose));
    }
    return ossa_edit_takes_of(body, clips, make_additive, &base, report);
}

ossa_result ossa_edit_make_additive(ossa_scene *scene, const ossa_clip_list *clips,
                                    uint32_t reference, float time, ossa_report *report) {
    OSSA_TRY(ossa_check_clip_list(scene, clips, report));
    if ((reference != OSSA_NONE && reference >= scene->clip_count) || !isfinite(time)) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "the reference is no moment of a clip");
    }
    ossa_body body;
    ossa_result result = ossa_body_open(scene, OSSA_NONE, &body, report);
    if (result == OSSA_OK) {
        result = subtract_reference(&body, clips, (base_pose){reference, time, NULL}, report);
    }
    ossa_body_close(&body);
    return result;
}
