// Look-at spread over a chain. Each joint, from the spine on, takes its share of the turn that is
// still missing. The target is turned back instead of the skeleton forward, so that the matrices
// change only once, at the end.
#include "rig/turn.h"

#include "base/options.h"

// A line of sight and what it should meet.
typedef struct sight {
    quad eye, forward, up;
    quad target, pole;
} sight;

void ossa_gaze_goal_fill_defaults(ossa_gaze_goal *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_gaze_goal, weight, options, size, .up = {0, 1, 0}, .weight = 1);
}

// The turn about the origin that puts the target on the line of sight. Returns false when the
// target is nearer to the origin than that line ever comes.
SIMD_INLINE bool aim(const sight *view, quad *turn) {
    // The point of the line that is as far from the origin as the target is the one to move there.
    // It is eye + t forward, where t is the larger root of |eye + t forward|^2 = |target|^2. Only
    // its direction matters, so all is multiplied by |forward|^2.
    float ahead, forward_squared, eye_squared, target_squared;
    quad_unpack(quad_sums(vf_mul(view->eye, view->forward), vf_mul(view->forward, view->forward),
                          vf_mul(view->eye, view->eye), vf_mul(view->target, view->target)),
                &ahead, &forward_squared, &eye_squared, &target_squared);
    float farther = target_squared - eye_squared;
    float range = sqrtf(ossa_max(ahead * ahead + farther * forward_squared, 0)) - ahead;
    quad seen = vf_add(quad_scale(view->eye, forward_squared), quad_scale(view->forward, range));
    *turn = quad_aim(seen, view->up, view->target, view->pole);

    // So near a target would throw the head about, so the turn fades out toward the origin.
    if (farther < 0) {
        *turn = quad_part_of_turn(*turn, target_squared / eye_squared);
    }
    return farther > 0;
}

// Returns whether the turn was within the angle already.
SIMD_INLINE bool limit_turn(quad *turn, float max_angle) {
    // The series is above the cosine, and saves working it out for all but the largest turns.
    float half = ossa_max(max_angle, 0) / 2, square = half * half, w = quad_to_quat(*turn).w;
    if (max_angle >= OSSA_PI || w >= 1 - square / 2 + square * square / 24 || w >= ossa_cos(half)) {
        return true;
    }
    *turn = quad_of_quat(ossa_quat_from_axis_angle(ossa_direction(quad_to_vec3(*turn)), 2 * half));
    return false;
}

static bool is_in_order(const ossa_model *model, const ossa_gaze *gaze) {
    if (gaze->joint_count == 0 || gaze->joint_count > OSSA_MAX_CHAIN_LENGTH) {
        return false;
    }
    for (uint32_t i = 1; i < gaze->joint_count; i++) {
        if (!ossa_joint_is_below(model, gaze->joints[i].joint, gaze->joints[i - 1].joint)) {
            return false;
        }
    }
    return gaze->joints[0].joint < model->skeleton->layout.joint_count;
}

static float shares_from(const ossa_gaze *gaze, uint32_t first) {
    float sum = 0;
    for (uint32_t i = first; i < gaze->joint_count; i++) {
        sum += ossa_max(gaze->joints[i].share, 0);
    }
    return sum;
}

// Sets the pivots' turns, and returns whether they put the target in sight.
static bool solve(const ossa_gaze *gaze, sight world, float weight, ossa_pivot *pivots) {
    bool reached = false;
    for (uint32_t i = 0; i < gaze->joint_count; i++) {
        ossa_pivot *pivot = &pivots[i];
        if (!(gaze->joints[i].share > 0)) {
            continue;
        }
        sight view = {.eye = quad_into(pivot, vf_sub(world.eye, pivot->origin)),
                      .forward = quad_into(pivot, world.forward),
                      .up = quad_into(pivot, world.up),
                      .target = quad_into(pivot, vf_sub(world.target, pivot->origin)),
                      .pole = quad_into(pivot, world.pole)};
        quad turn;
        reached = aim(&view, &turn);
        turn = quad_part_of_turn(turn, gaze->joints[i].share / shares_from(gaze, i));
        reached = limit_turn(&turn, gaze->joints[i].max_angle) && reached;
        pivot->turn = quad_part_of_turn(turn, weight);
        if (i + 1 < gaze->joint_count) {
            world.target =
                vf_add(pivot->origin, quad_out_of(pivot, quad_unrotate(turn, view.target)));
            world.pole = quad_out_of(pivot, quad_unrotate(turn, view.pole));
        }
    }
    return reached;
}

SIMD_INLINE bool pose_gaze(const ossa_model *model, const ossa_gaze *gaze,
                           const ossa_gaze_goal *goal, ossa_vec3 target, ossa_pose *pose,
                           ossa_matrix *joints) {
    ossa_pivot pivots[OSSA_MAX_CHAIN_LENGTH];
    for (uint32_t i = 0; i < gaze->joint_count; i++) {
        if (!ossa_pivot_init(pose, joints, gaze->joints[i].joint, &pivots[i])) {
            return false;
        }
    }
    quad head[4];
    quad_columns(quad_load_matrix(&joints[gaze->joints[gaze->joint_count - 1].joint]), head);
    sight world = {.eye = vf_add(quad_combine(head, quad_of_vec3(gaze->eye)), head[3]),
                   .forward = quad_combine(head, quad_of_vec3(gaze->forward)),
                   .up = quad_combine(head, quad_of_vec3(gaze->up)),
                   .target = quad_of_vec3(target),
                   .pole = quad_of_vec3(goal->up)};
    bool reached = solve(gaze, world, goal->weight, pivots);
    ossa_apply_turns(model, pivots, gaze->joint_count, pose, joints);
    return reached && goal->weight >= 1;
}

bool ossa_ik_look_at(const ossa_model *model, const ossa_gaze *gaze, const ossa_gaze_goal *goal,
                     ossa_pose *pose, ossa_matrix *joints) {
    OSSA_CHECK_POSE(pose, model->skeleton->layout);
    ossa_gaze_goal completed;
    if (!goal || goal->size != sizeof *goal) {
        completed = ossa_gaze_goal_defaults();
        if (ossa_read_options(goal, &completed, sizeof completed, NULL) != OSSA_OK) {
            return false;
        }
        goal = &completed;
    }
    ossa_vec3 target = goal->target;
    if (!(goal->weight > 0) || !ossa_tame_target(&target) || !is_in_order(model, gaze)) {
        return false;
    }

    const uint32_t top = gaze->joints[0].joint, head = gaze->joints[gaze->joint_count - 1].joint;
    ossa_vec3 shift = ossa_bring_near(model, pose, top, head, joints);
    bool reached = pose_gaze(model, gaze, goal, ossa_vec3_sub(target, shift), pose, joints);
    ossa_put_back(model, top, shift, joints);
    return reached;
}
