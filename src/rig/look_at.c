// Look-at spread over a chain. Each joint, from the spine on, takes its share of the turn that is
// still missing. The target is turned back instead of the skeleton forward, so that the matrices
// change only once, at the end.
#include "rig/turn.h"

// A line of sight and what it should meet.
typedef struct sight {
    ossa_vec3 eye, forward, up;
    ossa_vec3 target, pole;
} sight;

ossa_gaze ossa_gaze_of(const ossa_model *model, const ossa_gaze_joint *joints,
                       uint32_t joint_count) {
    uint32_t head = joint_count > 0 ? joints[joint_count - 1].joint : OSSA_NONE;
    ossa_matrix rest = ossa_rest_matrix(model, head), into_head;
    ossa_matrix_invert(&rest, &into_head);
    return (ossa_gaze){.joints = joints,
                       .joint_count = joint_count,
                       .forward = ossa_direction(ossa_matrix_column(&into_head, 2)),
                       .up = ossa_direction(ossa_matrix_column(&into_head, 1))};
}

ossa_gaze_goal ossa_gaze_goal_defaults(void) {
    return (ossa_gaze_goal){.size = sizeof(ossa_gaze_goal), .up = {0, 1, 0}, .weight = 1};
}

// The turn about the origin that puts the target on the line of sight. Returns false when the
// target is nearer to the origin than that line ever comes.
static bool aim(const sight *view, ossa_quat *turn) {
    // The point of the line that is as far from the origin as the target is the one to move there.
    float ahead = ossa_vec3_dot(view->eye, view->forward);
    float farther = ossa_vec3_dot(view->target, view->target) - ossa_vec3_dot(view->eye, view->eye);
    float range = sqrtf(ossa_max(ahead * ahead + farther, 0)) - ahead;
    ossa_vec3 seen = ossa_vec3_add_scaled(view->eye, view->forward, range);

    // So near a target would throw the head about, so the turn fades out toward the origin.
    ossa_vec3 toward = ossa_direction(view->target);
    *turn =
        ossa_twist_toward(ossa_swing(ossa_direction(seen), toward), toward, view->up, view->pole);
    if (farther < 0) {
        *turn = ossa_part_of_turn(*turn, 1 + farther / ossa_vec3_dot(view->eye, view->eye));
    }
    return farther > 0;
}

// Returns whether the turn was within the angle already.
static bool limit_turn(ossa_quat *turn, float max_angle) {
    // 1 - x^2 / 2 is below cos(x), so a turn above 1 - x^2 / 2 + x^4 / 24 needs no cosine.
    float half = ossa_max(max_angle, 0) / 2, square = half * half;
    if (max_angle >= OSSA_PI || fabsf(turn->w) >= 1 - square / 2 + square * square / 24) {
        return true;
    }
    if (fabsf(turn->w) >= ossa_cos(half)) {
        return true;
    }
    ossa_vec3 axis = ossa_direction(ossa_quat_axis_part(*turn));
    *turn = ossa_quat_from_axis_angle(axis, turn->w < 0 ? -2 * half : 2 * half);
    return false;
}

static bool find_pivots(const ossa_model *model, const ossa_gaze *gaze, const ossa_pose *pose,
                        const ossa_matrix *joints, ossa_pivot *pivots) {
    if (gaze->joint_count == 0 || gaze->joint_count > OSSA_MAX_CHAIN_LENGTH) {
        return false;
    }
    for (uint32_t i = 0; i < gaze->joint_count; i++) {
        uint32_t joint = gaze->joints[i].joint;
        bool in_order = i == 0 ? joint < ossa_model_joint_count(model)
                               : ossa_joint_is_below(model, joint, gaze->joints[i - 1].joint);
        if (!in_order || !ossa_pivot_init(pose, joints, joint, &pivots[i])) {
            return false;
        }
    }
    return true;
}

static float shares_from(const ossa_gaze *gaze, uint32_t first) {
    float sum = 0;
    for (uint32_t i = first; i < gaze->joint_count; i++) {
        sum += ossa_max(gaze->joints[i].share, 0);
    }
    return sum;
}

bool ossa_ik_look_at(const ossa_model *model, const ossa_gaze *gaze, const ossa_gaze_goal *goal,
                     ossa_pose *pose, ossa_matrix *joints) {
    ossa_gaze_goal wanted = ossa_gaze_goal_defaults();
    ossa_pivot pivots[OSSA_MAX_CHAIN_LENGTH];
    if (ossa_read_options(goal, &wanted, sizeof wanted, NULL) != OSSA_OK || !(wanted.weight > 0) ||
        !ossa_vec3_is_finite(wanted.target) || !find_pivots(model, gaze, pose, joints, pivots)) {
        return false;
    }

    const ossa_matrix *head = &joints[gaze->joints[gaze->joint_count - 1].joint];
    sight world = {.eye = ossa_matrix_apply_point(head, gaze->eye),
                   .forward = ossa_matrix_apply_vector(head, gaze->forward),
                   .up = ossa_matrix_apply_vector(head, gaze->up),
                   .target = wanted.target,
                   .pole = wanted.up};
    bool reached = false;
    for (uint32_t i = 0; i < gaze->joint_count; i++) {
        ossa_pivot *pivot = &pivots[i];
        if (!(gaze->joints[i].share > 0)) {
            continue;
        }
        sight view = {.eye = ossa_point_into(pivot, world.eye),
                      .forward = ossa_direction(ossa_vector_into(pivot, world.forward)),
                      .up = ossa_vector_into(pivot, world.up),
                      .target = ossa_point_into(pivot, world.target),
                      .pole = ossa_vector_into(pivot, world.pole)};
        ossa_quat turn;
        reached = aim(&view, &turn);
        turn = ossa_part_of_turn(turn, gaze->joints[i].share / shares_from(gaze, i));
        reached = limit_turn(&turn, gaze->joints[i].max_angle) && reached;
        world.target = ossa_point_out_of(pivot, ossa_quat_unrotate(turn, view.target));
        world.pole = ossa_vector_out_of(pivot, ossa_quat_unrotate(turn, view.pole));
        pivot->turn = ossa_part_of_turn(turn, wanted.weight);
    }
    ossa_apply_turns(model, pivots, gaze->joint_count, pose, joints);
    return reached && wanted.weight >= 1;
}
