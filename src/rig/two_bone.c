// Two-bone IK in closed form: bend the middle joint until the end is as far from the root as the
// target is, and then swing the root. Angles are kept as the sines and cosines of their halves,
// which stay accurate for both straight and folded limbs.
#include "rig/turn.h"

enum { ROOT, MIDDLE };

// The end counts as on the target within this fraction of the limb's length.
#define REACH_TOLERANCE 1e-4f

// A limb in its root's space.
typedef struct limb_shape {
    ossa_vec3 upper, lower;
    ossa_vec3 hinge; // of unit length
    ossa_vec3 target, pole;
} limb_shape;

ossa_limb ossa_limb_of(const ossa_model *model, uint32_t end) {
    const uint32_t *parents = ossa_model_parents(model);
    uint32_t middle = end < ossa_model_joint_count(model) ? parents[end] : OSSA_NONE;
    uint32_t root = middle != OSSA_NONE ? parents[middle] : OSSA_NONE;
    return (ossa_limb){.root = root, .middle = middle, .end = end, .max_bend = OSSA_PI};
}

ossa_limb_goal ossa_limb_goal_defaults(void) {
    return (ossa_limb_goal){.size = sizeof(ossa_limb_goal), .weight = 1};
}

static bool are_parallel(ossa_vec3 a, ossa_vec3 b, ossa_vec3 cross) {
    return !(ossa_vec3_dot(cross, cross) > 1e-9f * ossa_vec3_dot(a, a) * ossa_vec3_dot(b, b));
}

// The axis of the bend that the limb has, or else of one toward the pole.
static ossa_vec3 natural_hinge(const limb_shape *shape) {
    ossa_vec3 normal = ossa_vec3_cross(shape->upper, shape->lower);
    if (are_parallel(shape->upper, shape->lower, normal)) {
        normal = ossa_vec3_cross(shape->pole, shape->upper);
        if (are_parallel(shape->pole, shape->upper, normal)) {
            return ossa_vec3_perpendicular(shape->upper);
        }
    }
    // Rounding tilts the normal of a nearly straight limb along it.
    return ossa_direction(ossa_vec3_reject(normal, ossa_direction(shape->upper)));
}

// Eases toward `reach` without arriving, with no kink where the easing starts.
static float soften(float distance, float reach, float softness) {
    float range = reach * ossa_clamp(softness, 0, 1);
    float excess = distance - (reach - range);
    if (!(range > 0 && excess > 0)) {
        return distance;
    }
    float x = excess / range;
    return reach - range / (1 + x + x * x / 2);
}

// `cosine_squared` is of half the bend.
static float limit_bend(const ossa_limb *limb, float cosine_squared) {
    float low = limb->max_bend < OSSA_PI ? ossa_square(ossa_cos(limb->max_bend / 2)) : 0;
    float high = limb->min_bend > 0 ? ossa_square(ossa_cos(limb->min_bend / 2)) : 1;
    return ossa_clamp(cosine_squared, low, high);
}

// The turn about the hinge that gives the limb the target's distance, as the cosine and sine of
// its half. The hinge need not be at right angles to the bones.
static ossa_vec2 bend_to_distance(const ossa_limb *limb, const limb_shape *shape, float softness) {
    ossa_vec3 upper = ossa_vec3_reject(shape->upper, shape->hinge);
    ossa_vec3 lower = ossa_vec3_reject(shape->lower, shape->hinge);
    float upper_length = ossa_vec3_length(upper), lower_length = ossa_vec3_length(lower);
    float along = ossa_vec3_dot(ossa_vec3_add(shape->upper, shape->lower), shape->hinge);
    float folded_squared = ossa_square(along) + ossa_square(upper_length - lower_length);
    float span = 4 * upper_length * lower_length; // from folded to straight, in squared distance
    if (!(span > 1e-6f * folded_squared)) {
        return (ossa_vec2){1, 0}; // a bone has no length, so bending does nothing
    }

    float distance_squared = ossa_vec3_dot(shape->target, shape->target);
    if (softness > 0) {
        float reach = sqrtf(folded_squared + span);
        distance_squared = ossa_square(soften(sqrtf(distance_squared), reach, softness));
    }
    float cosine_squared = limit_bend(limb, (distance_squared - folded_squared) / span);
    ossa_vec2 wanted = {sqrtf(cosine_squared), sqrtf(1 - cosine_squared)};
    ossa_vec2 now =
        ossa_half_angle(4 * ossa_vec3_dot(upper, lower) / span,
                        4 * ossa_vec3_dot(ossa_vec3_cross(upper, lower), shape->hinge) / span);
    float inverse = 1 / sqrtf(now.x * now.x + now.y * now.y);
    return (ossa_vec2){(wanted.x * now.x + wanted.y * now.y) * inverse,
                       (wanted.y * now.x - wanted.x * now.y) * inverse};
}

// Sets both pivots' turns, and returns whether they bring the end to the target.
static bool solve(const ossa_limb *limb, const ossa_limb_goal *goal, ossa_vec3 end,
                  ossa_pivot pivots[2]) {
    ossa_pivot *root = &pivots[ROOT], *middle = &pivots[MIDDLE];
    limb_shape shape = {.upper = ossa_point_into(root, middle->origin),
                        .lower = ossa_vector_into(root, ossa_vec3_sub(end, middle->origin)),
                        .target = ossa_point_into(root, goal->target),
                        .pole = ossa_vector_into(root, goal->pole)};

    // A mirror between the two joints reverses the sense of a turn.
    float sense = root->handedness * middle->handedness;
    ossa_vec3 own_hinge = ossa_direction(limb->hinge);
    if (ossa_is_zero(own_hinge)) {
        shape.hinge = natural_hinge(&shape);
        own_hinge = ossa_vector_into(middle, ossa_vector_out_of(root, shape.hinge));
        own_hinge = ossa_vec3_scale(ossa_direction(own_hinge), sense);
    } else {
        shape.hinge = ossa_vector_into(root, ossa_vector_out_of(middle, own_hinge));
        shape.hinge = ossa_vec3_scale(ossa_direction(shape.hinge), sense);
    }

    ossa_vec2 bend = bend_to_distance(limb, &shape, goal->softness);
    middle->turn = ossa_quat_of_parts(ossa_vec3_scale(own_hinge, bend.y), bend.x);
    ossa_quat bend_at_root = ossa_quat_of_parts(ossa_vec3_scale(shape.hinge, bend.y), bend.x);
    ossa_vec3 bent = ossa_vec3_add(shape.upper, ossa_quat_rotate(bend_at_root, shape.lower));

    ossa_vec3 toward = ossa_direction(shape.target);
    root->turn = ossa_swing(ossa_direction(bent), toward);
    if (!ossa_is_zero(goal->pole)) {
        ossa_vec3 knee = ossa_vec3_cross(bent, shape.hinge);
        root->turn = ossa_twist_toward(root->turn, toward, knee, shape.pole);
    }

    float length = ossa_vec3_length(shape.upper) + ossa_vec3_length(shape.lower);
    float miss = ossa_vec3_length(bent) - ossa_vec3_length(shape.target);
    return fabsf(miss) <= REACH_TOLERANCE * length;
}

static bool is_uniform(ossa_vec3 scale) {
    float x = fabsf(scale.x);
    return fabsf(fabsf(scale.y) - x) + fabsf(fabsf(scale.z) - x) <= 1e-5f * x;
}

// Under a root with non-uniform scale the lower bone changes length as it bends, so one solve only
// comes near. Each further one starts from the length that the last one gave.
static bool refine(const ossa_limb *limb, const ossa_limb_goal *goal, ossa_vec3 end,
                   ossa_pivot pivots[2]) {
    ossa_pivot *root = &pivots[ROOT], *middle = &pivots[MIDDLE];
    ossa_vec3 lower = ossa_point_into(middle, end);
    ossa_quat bend = middle->turn;
    ossa_pivot turned[2] = {*root, *middle};
    bool reached = false;
    for (int round = 0; round < 24; round++) {
        solve(limb, goal, ossa_point_out_of(middle, ossa_quat_rotate(bend, lower)), turned);
        bend = ossa_unit_quat(ossa_quat_mul(turned[MIDDLE].turn, bend));
        ossa_vec3 bent = ossa_point_out_of(middle, ossa_quat_rotate(bend, lower));
        ossa_vec3 landed = ossa_quat_rotate(turned[ROOT].turn, ossa_point_into(root, bent));
        float miss = ossa_vec3_distance(landed, ossa_point_into(root, goal->target));
        reached = miss <= REACH_TOLERANCE * ossa_vec3_length(landed);
        if (reached) {
            break;
        }
    }
    root->turn = turned[ROOT].turn;
    middle->turn = bend;
    return reached;
}

bool ossa_ik_two_bone(const ossa_model *model, const ossa_limb *limb, const ossa_limb_goal *goal,
                      ossa_pose *pose, ossa_matrix *joints) {
    ossa_limb_goal wanted = ossa_limb_goal_defaults();
    ossa_pivot pivots[2];
    if (ossa_read_options(goal, &wanted, sizeof wanted, NULL) != OSSA_OK || !(wanted.weight > 0) ||
        !ossa_vec3_is_finite(wanted.target) ||
        !ossa_joint_is_below(model, limb->end, limb->middle) ||
        !ossa_joint_is_below(model, limb->middle, limb->root) ||
        !ossa_pivot_init(pose, joints, limb->root, &pivots[ROOT]) ||
        !ossa_pivot_init(pose, joints, limb->middle, &pivots[MIDDLE])) {
        return false;
    }

    const ossa_matrix end = joints[limb->end];
    bool reached = solve(limb, &wanted, ossa_origin(&end), pivots);
    if (!is_uniform(pivots[ROOT].local.scale)) {
        reached = refine(limb, &wanted, ossa_origin(&end), pivots);
    }
    if (!isfinite(ossa_quat_dot(pivots[ROOT].turn, pivots[MIDDLE].turn))) {
        return false;
    }
    pivots[ROOT].turn = ossa_part_of_turn(pivots[ROOT].turn, wanted.weight);
    pivots[MIDDLE].turn = ossa_part_of_turn(pivots[MIDDLE].turn, wanted.weight);
    ossa_apply_turns(model, pivots, 2, pose, joints);

    if (wanted.keep_end_rotation) {
        ossa_quat undo = ossa_quat_inverse(ossa_rotation_of(&joints[limb->end]));
        ossa_turn_joint(model, limb->end, ossa_quat_mul(ossa_rotation_of(&end), undo), pose,
                        joints);
    }
    return reached && wanted.weight >= 1;
}
