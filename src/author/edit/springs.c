// Spring bones, simulated through a clip and kept as keys.
#include "author/edit/take.h"

#include <ossa/springs.h>

// Before the first frame an open clip holds still this long, and a loop runs at least this long.
#define SETTLING_SECONDS 3.0f
#define HOLD_STEP (1.0f / 60)
enum { MAX_LAPS = 100 };

typedef struct simulation {
    ossa_take *take;
    const ossa_springs *springs;
    ossa_springs_state *state;
    void *scratch;
    ossa_pose *pose;
} simulation;

static void advance(const simulation *s, uint32_t frame, ossa_motion placement, float seconds) {
    ossa_take *take = s->take;
    const ossa_body *body = take->body;
    ossa_sample_scene_pose(body, take->clip, take->times.seconds[frame],
                           ossa_pose_init(body->model, s->pose));
    ossa_matrix matrix =
        ossa_matrix_from_transform(ossa_motion_apply(ossa_transform_identity(), placement));
    ossa_compose(&body->context, body->model, s->pose, &matrix, take->joints);
    ossa_springs_update(s->springs, NULL, seconds, s->state, s->pose, take->joints, s->scratch);
}

// The laps before the clip lead up to the origin, so that hair already trails at its first frame.
static void settle(const simulation *s) {
    const ossa_take *take = s->take;
    const float *times = take->times.seconds;
    if (!take->closed) {
        for (int step = 0; step < (int)(SETTLING_SECONDS / HOLD_STEP); step++) {
            advance(s, 0, (ossa_motion){0}, HOLD_STEP);
        }
        return;
    }
    uint32_t laps = (uint32_t)fminf(ceilf(SETTLING_SECONDS / ossa_take_duration(take)), MAX_LAPS);
    ossa_motion placement = {0};
    for (uint32_t lap = 0; lap < laps; lap++) {
        placement = ossa_motion_then(placement, ossa_motion_undoing(take->lap));
    }
    for (uint32_t lap = 0; lap < laps; lap++) {
        for (uint32_t frame = 1; frame < take->frame_count; frame++) {
            advance(s, frame, placement, times[frame] - times[frame - 1]);
        }
        placement = ossa_motion_then(placement, take->lap);
    }
}

static ossa_result bake_springs(ossa_take *take, void *springs) {
    const ossa_body *body = take->body;
    simulation s = {take, springs,
                    ossa_arena_allocate(&take->arena, 1, ossa_springs_state_size(springs)),
                    ossa_arena_allocate(&take->arena, 1, ossa_springs_scratch_size(springs)),
                    ossa_arena_allocate(&take->arena, 1, ossa_pose_size(body->model))};
    bool *swings = OSSA_ARENA_NEW(&take->arena, bool, body->joint_count);
    OSSA_TRY(ossa_take_status(take));
    ossa_springs_state_init(springs, s.state);
    settle(&s);
    const float *times = take->times.seconds;
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        advance(&s, frame, (ossa_motion){0}, frame > 0 ? times[frame] - times[frame - 1] : 0);
        ossa_pose *pose = ossa_take_pose(take, frame);
        for (uint32_t joint = 0; joint < body->joint_count; joint++) {
            ossa_transform swung = ossa_pose_joint(s.pose, joint);
            ossa_quat was = ossa_pose_joint(pose, joint).rotation;
            swings[joint] = swings[joint] || was.x != swung.rotation.x ||
                            was.y != swung.rotation.y || was.z != swung.rotation.z;
            ossa_pose_set_joint(pose, joint, swung);
        }
    }
    for (uint32_t joint = 0; take->closed && joint < body->joint_count; joint++) {
        if (swings[joint] && !ossa_body_holds(body, joint, take->hips)) {
            ossa_take_close(take, joint);
        }
    }
    return OSSA_OK;
}

ossa_result ossa_edit_bake_springs(ossa_scene *scene, const ossa_clip_list *clips,
                                   ossa_report *report) {
    OSSA_TRY(ossa_check_clip_list(scene, clips, report));
    if (ossa_scene_find_attachment(scene, OSSA_SPRINGS_TAG) == OSSA_NONE) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED, "there are no spring bones to bake");
    }
    ossa_body body;
    ossa_springs *springs = NULL;
    ossa_result result = ossa_body_open(scene, OSSA_NONE, &body, report);
    if (result == OSSA_OK) {
        result = ossa_springs_create(body.model, NULL, &body.arena.allocator, &springs, report);
    }
    if (result == OSSA_OK) {
        result = ossa_edit_takes_of(&body, clips, bake_springs, springs, report);
    }
    ossa_springs_destroy(springs);
    ossa_body_close(&body);
    return result;
}
