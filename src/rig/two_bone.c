// Two-bone IK in closed form: bend the middle joint until the end is as far from the root as the
// target is, and then swing the root. A bend is kept as its openness, the squared cosine of its
// half: 0 is folded, 1 is straight, and the squared distance to the end is linear between them.
#include "rig/turn.h"

#include "base/options.h"

enum { ROOT, MIDDLE };

// The end counts as on the target within this fraction of the limb's length.
#define REACH_TOLERANCE 1e-4f

// A limb in its middle joint's space. The hinge need not be at right angles to the bones.
typedef struct limb_shape {
    quad upper, hinge;    // the hinge is of unit length
    quad straight, aside; // the lower bone's part across the hinge, unbent and at a right angle
    quad along_hinge;     // its other part
    float folded, span;   // squared distances: the least, and from that to the most
    float least, most;    // the openness that the limits allow
    ossa_vec2 posed;      // the cosine and sine of half of the pose's bend
} limb_shape;

ossa_limb ossa_limb_of(const ossa_model *model, uint32_t end) {
    const uint32_t *parents = ossa_model_parents(model);
    uint32_t middle = end < ossa_model_joint_count(model) ? parents[end] : OSSA_NONE;
    uint32_t root = middle != OSSA_NONE ? parents[middle] : OSSA_NONE;
    return (ossa_limb){.root = root, .middle = middle, .end = end, .max_bend = OSSA_PI};
}

void ossa_limb_goal_fill_defaults(ossa_limb_goal *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_limb_goal, reserved, options, size, .weight = 1);
}

SIMD_INLINE bool are_parallel(quad a, quad b, quad cross) {
    ossa_quat squares = quad_to_quat(quad_squares(a, b, cross, cross));
    return !(squares.z > 1e-9f * squares.x * squares.y);
}

// The axis of the bend that the limb has, or else of one toward the pole.
SIMD_INLINE quad natural_hinge(quad upper, quad lower, quad pole) {
    quad normal = quad_cross(upper, lower);
    if (are_parallel(upper, lower, normal)) {
        normal = quad_cross(pole, upper);
        if (are_parallel(pole, upper, normal)) {
            return quad_of_vec3(ossa_vec3_perpendicular(quad_to_vec3(upper)));
        }
    }
    // Rounding tilts the normal of a nearly straight limb along it.
    quad along = vf_div(vf_quad_dot(normal, upper), vf_quad_dot(upper, upper));
    return vf_sub(normal, vf_mul(upper, along));
}

SIMD_INLINE limb_shape measure(const ossa_limb *limb, quad upper, quad lower, quad hinge) {
    limb_shape shape = {.upper = upper, .hinge = quad_normalize(hinge)};
    quad upper_aside = quad_cross(shape.hinge, upper), lower_aside = quad_cross(shape.hinge, lower);
    quad lengths = vf_sqrt(quad_squares(upper_aside, lower_aside, upper_aside, lower_aside));
    ossa_quat across = quad_to_quat(lengths);
    ossa_quat dots =
        quad_to_quat(quad_sums(vf_mul(upper_aside, lower_aside), vf_mul(upper_aside, lower),
                               vf_mul(upper, shape.hinge), vf_mul(lower, shape.hinge)));
    shape.folded = ossa_square(dots.z + dots.w) + ossa_square(across.x - across.y);
    shape.span = 4 * across.x * across.y;
    if (!(shape.span > 1e-6f * shape.folded)) { // a bone has no length, so bending does nothing
        return (limb_shape){upper,      shape.hinge, .along_hinge = lower, .folded = shape.folded,
                            .least = 1, .most = 1,   .posed = {1, 0}};
    }
    shape.aside = quad_scale(upper_aside, across.y / across.x);
    shape.straight = quad_cross(shape.aside, shape.hinge);
    shape.along_hinge = quad_scale(shape.hinge, dots.w);
    shape.least = limb->max_bend < OSSA_PI ? ossa_square(ossa_cos(limb->max_bend / 2)) : 0;
    shape.most = limb->min_bend > 0 ? ossa_square(ossa_cos(limb->min_bend / 2)) : 1;

    ossa_vec2 half = ossa_half_angle(dots.x, dots.y, across.x * across.y);
    float inverse = 1 / sqrtf(half.x * half.x + half.y * half.y);
    shape.posed = (ossa_vec2){half.x * inverse, half.y * inverse};
    return shape;
}

// From the root to the end.
SIMD_INLINE quad bent_limb(const limb_shape *shape, float openness) {
    quad lower = vf_add(quad_scale(shape->straight, 2 * openness - 1),
                        quad_scale(shape->aside, 2 * sqrtf(openness * (1 - openness))));
    return vf_add(vf_add(shape->upper, shape->along_hinge), lower);
}

SIMD_INLINE quad at_root(const ossa_pivot pivots[2], quad at_middle) {
    return quad_into(&pivots[ROOT], quad_out_of(&pivots[MIDDLE], at_middle));
}

// Eases toward the reach without arriving, with no kink where the easing starts.
static float soften(float distance_squared, float reach_squared, float softness) {
    float reach = sqrtf(reach_squared), range = reach * ossa_clamp(softness, 0, 1);
    float excess = sqrtf(distance_squared) - (reach - range);
    if (!(range > 0 && excess > 0)) {
        return distance_squared;
    }
    float x = excess / range;
    return ossa_square(reach - range / (1 + x + x * x / 2));
}

static float distance_squared_at(limb_shape shape, const ossa_pivot pivots[2], float openness) {
    quad end = at_root(pivots, bent_limb(&shape, openness));
    return quad_dot(end, end);
}

// Below a root with non-uniform scale the lower bone changes its length as it turns, and there is
// no closed form. This opens the limb in steps until it is long enough, and then bisects.
static float search_openness(limb_shape shape, const ossa_pivot pivots[2], float distance_squared,
                             float softness) {
    enum { STEPS = 16, SCANS = 3, HALVINGS = 32 };
    float wanted = soften(distance_squared, distance_squared_at(shape, pivots, 1), softness);
    float from = shape.least, to = shape.most, low = from, high = from, longest = 0, best = from;

    // The limb may be longest short of straight, so each scan looks closer around the last's best.
    for (int scan = 0; scan < SCANS && longest < wanted; scan++) {
        high = from;
        for (int step = 0; step <= STEPS && longest < wanted; step++) {
            low = high;
            high = ossa_min(ossa_lerp(from, to, (float)step / STEPS), to);
            float reached = distance_squared_at(shape, pivots, high);
            best = reached > longest ? high : best;
            longest = ossa_max(longest, reached);
        }
        float stride = (to - from) / STEPS;
        from = ossa_max(best - stride, shape.least);
        to = ossa_min(best + stride, shape.most);
    }
    for (int halving = 0; halving < HALVINGS && longest >= wanted; halving++) {
        best = (low + high) / 2;
        *(distance_squared_at(shape, pivots, best) < wanted ? &low : &high) = best;
    }
    return best;
}

// The middle joint's turn, `weight` of the way to that openness, and within the limits.
SIMD_INLINE quad bend_toward(const limb_shape *shape, float openness, float weight) {
    ossa_vec2 posed = shape->posed, wanted = {sqrtf(openness), sqrtf(1 - openness)};
    if (weight < 1) {
        float x = ossa_square(ossa_max(ossa_lerp(posed.x, wanted.x, weight), 0));
        float y = ossa_square(ossa_max(ossa_lerp(posed.y, wanted.y, weight), 0));
        openness = ossa_clamp(x / (x + y), shape->least, shape->most);
        wanted = (ossa_vec2){sqrtf(openness), sqrtf(1 - openness)};
    }
    return vf_add(quad_scale(shape->hinge, wanted.y * posed.x - wanted.x * posed.y),
                  quad_scale(quad_identity(), wanted.x * posed.x + wanted.y * posed.y));
}

// Sets both pivots' turns, and returns whether the target is within reach.
SIMD_INLINE bool solve(const ossa_limb *limb, const ossa_limb_goal *goal, ossa_vec3 target,
                       ossa_vec3 end, ossa_pivot pivots[2]) {
    ossa_pivot *root = &pivots[ROOT], *middle = &pivots[MIDDLE];
    quad pole = quad_of_vec3(goal->pole), to_target = vf_sub(quad_of_vec3(target), root->origin);
    quad upper = quad_into(middle, vf_sub(middle->origin, root->origin));
    quad lower = quad_into(middle, vf_sub(quad_of_vec3(end), middle->origin));
    quad hinge = ossa_is_zero(limb->hinge) ? natural_hinge(upper, lower, quad_into(middle, pole))
                                           : quad_of_vec3(limb->hinge);
    const limb_shape shape = measure(limb, upper, lower, hinge);

    quad middle_target = quad_into(middle, to_target), root_target = quad_into(root, to_target);
    float wanted = quad_dot(middle_target, middle_target);
    if (goal->softness > 0) {
        wanted = soften(wanted, shape.folded + shape.span, goal->softness);
    }
    float openness = ossa_clamp((wanted - shape.folded) / shape.span, shape.least, shape.most);
    quad bent = bent_limb(&shape, openness), root_bent = at_root(pivots, bent);

    // That holds if the two spaces agree on how the limb's length compares with the target's.
    ossa_quat squares = quad_to_quat(quad_squares(bent, middle_target, root_bent, root_target));
    float miss = sqrtf(squares.x) - sqrtf(squares.y), reach_squared = shape.folded + shape.span;
    if (fabsf(squares.x * squares.w - squares.y * squares.z) > 2e-5f * squares.x * squares.w) {
        openness = search_openness(shape, pivots, squares.w, goal->softness);
        bent = bent_limb(&shape, openness);
        root_bent = at_root(pivots, bent);
        miss = sqrtf(quad_dot(root_bent, root_bent)) - sqrtf(squares.w);
        reach_squared = distance_squared_at(shape, pivots, 1);
    }
    quad knee = at_root(pivots, quad_cross(bent, shape.hinge));
    quad turn = quad_aim(root_bent, knee, root_target, quad_into(root, pole));
    root->turn = quad_part_of_turn(turn, goal->weight);
    middle->turn = bend_toward(&shape, openness, goal->weight);
    return miss * miss <= ossa_square(REACH_TOLERANCE) * reach_squared;
}

bool ossa_ik_two_bone(const ossa_model *model, const ossa_limb *limb, const ossa_limb_goal *goal,
                      ossa_pose *pose, ossa_matrix *joints) {
    ossa_limb_goal completed;
    if (!goal || goal->size != sizeof *goal) {
        completed = ossa_limb_goal_defaults();
        if (ossa_read_options(goal, &completed, sizeof completed, NULL) != OSSA_OK) {
            return false;
        }
        goal = &completed;
    }
    ossa_vec3 target = goal->target;
    ossa_pivot pivots[2];
    if (!(goal->weight > 0) || !ossa_tame_target(&target) ||
        !ossa_joint_is_below(model, limb->end, limb->middle) ||
        !ossa_joint_is_below(model, limb->middle, limb->root) ||
        !ossa_pivot_init(pose, joints, limb->root, &pivots[ROOT]) ||
        !ossa_pivot_init(pose, joints, limb->middle, &pivots[MIDDLE])) {
        return false;
    }

    const ossa_matrix end = joints[limb->end];
    bool reached = solve(limb, goal, target, ossa_origin(&end), pivots);
    if (!isfinite(quad_dot(pivots[ROOT].turn, pivots[MIDDLE].turn))) {
        return false;
    }
    ossa_apply_turns(model, pivots, 2, pose, joints);
    if (goal->keep_end_rotation) {
        ossa_quat undo = ossa_quat_inverse(ossa_rotation_of(&joints[limb->end]));
        ossa_turn_joint(model, limb->end, ossa_quat_mul(ossa_rotation_of(&end), undo), pose,
                        joints);
    }
    return reached && goal->weight >= 1;
}
