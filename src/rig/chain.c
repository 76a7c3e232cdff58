// FABRIK (Aristidou and Lasenby, 2011) and cyclic coordinate descent. Both work on the joints' own
// rotations, so that limits hold after every step and bones keep their lengths and twist.
#include "rig/turn.h"

#include "base/options.h"

// A joint that turns. Its base is the space that its rotation is relative to.
typedef struct chain_link {
    ossa_quat rotation, rest;
    ossa_matrix next_base;  // the next link's base, or the tip, in this link's turned space
    ossa_matrix from_this;  // its inverse
    ossa_joint_limit limit; // with an axis of unit length
} chain_link;

// Points are in the first link's base unless they say otherwise.
typedef struct solver {
    chain_link links[OSSA_MAX_CHAIN_LENGTH];
    uint32_t count;
    ossa_vec3 target;
    float length;
    bool limited;
} solver;

void ossa_chain_goal_fill_defaults(ossa_chain_goal *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_chain_goal, rotation_weight, options, size, .weight = 1,
                      .tolerance = 1e-3f, .max_iterations = 32);
}

static ossa_vec3 out_of_link(const chain_link *joint, ossa_vec3 in_next_base) {
    return ossa_quat_rotate(joint->rotation,
                            ossa_matrix_apply_point(&joint->next_base, in_next_base));
}

static ossa_vec3 into_next_base(const chain_link *joint, ossa_vec3 in_base) {
    return ossa_matrix_apply_point(&joint->from_this, ossa_quat_unrotate(joint->rotation, in_base));
}

static float miss_of(const solver *chain) {
    ossa_vec3 tip = {0, 0, 0};
    for (uint32_t i = chain->count; i-- > 0;) {
        tip = out_of_link(&chain->links[i], tip);
    }
    return ossa_vec3_distance(tip, chain->target);
}

static void set_rotation(chain_link *joint, ossa_quat rotation) {
    joint->rotation = ossa_limit_rotation(&joint->limit, joint->rest, ossa_unit_quat(rotation));
}

// Turns `from` toward `to`, both in the link's base, as far as its limit allows.
static void turn_link(chain_link *joint, ossa_vec3 from, ossa_vec3 to) {
    ossa_quat turn = ossa_quat_identity();
    if (joint->limit.kind == OSSA_LIMIT_HINGE) {
        ossa_vec3 axis = ossa_quat_rotate(joint->rest, joint->limit.axis);
        turn = ossa_twist_toward(turn, axis, ossa_direction(from), ossa_direction(to));
    } else {
        turn = ossa_swing(ossa_direction(from), ossa_direction(to));
    }
    set_rotation(joint, ossa_quat_mul(turn, joint->rotation));
}

// From the tip to the root, each link points the tip at the target.
static void ccd_sweep(solver *chain) {
    ossa_vec3 targets[OSSA_MAX_CHAIN_LENGTH]; // in each link's base
    targets[0] = chain->target;
    for (uint32_t i = 1; i < chain->count; i++) {
        targets[i] = into_next_base(&chain->links[i - 1], targets[i - 1]);
    }
    ossa_vec3 tip = {0, 0, 0};
    for (uint32_t i = chain->count; i-- > 0;) {
        turn_link(&chain->links[i], out_of_link(&chain->links[i], tip), targets[i]);
        tip = out_of_link(&chain->links[i], tip);
    }
}

static ossa_matrix matrix_of(ossa_quat rotation) {
    return ossa_matrix_from_transform((ossa_transform){.rotation = rotation, .scale = {1, 1, 1}});
}

// Where each link's bone ends.
static void find_bone_ends(const solver *chain, ossa_vec3 *ends) {
    ossa_matrix base = ossa_matrix_identity();
    for (uint32_t i = 0; i < chain->count; i++) {
        ossa_matrix turned = matrix_of(chain->links[i].rotation);
        turned = ossa_matrix_mul(&base, &turned);
        base = ossa_matrix_mul(&turned, &chain->links[i].next_base);
        ends[i] = ossa_origin(&base);
    }
}

// Drags the chain by its tip onto the target, and then, from the root, points each bone at the
// place to which its end was dragged.
static void fabrik_sweep(solver *chain) {
    ossa_vec3 ends[OSSA_MAX_CHAIN_LENGTH];
    find_bone_ends(chain, ends);
    ossa_vec3 dragged = chain->target;
    for (uint32_t i = chain->count - 1; i > 0; i--) {
        float length = ossa_vec3_distance(ends[i], ends[i - 1]);
        ends[i] = dragged;
        dragged = ossa_vec3_add_scaled(dragged, ossa_direction(ossa_vec3_sub(ends[i - 1], dragged)),
                                       length);
    }
    ends[0] = dragged;

    ossa_matrix into_base = ossa_matrix_identity();
    for (uint32_t i = 0; i < chain->count; i++) {
        chain_link *joint = &chain->links[i];
        turn_link(joint, out_of_link(joint, (ossa_vec3){0, 0, 0}),
                  ossa_matrix_apply_point(&into_base, ends[i]));
        ossa_matrix unturned = matrix_of(ossa_quat_inverse(joint->rotation));
        unturned = ossa_matrix_mul(&unturned, &into_base);
        into_base = ossa_matrix_mul(&joint->from_this, &unturned);
    }

    // Dragging knows nothing of limits, so what they took away is made up here.
    if (chain->limited) {
        ccd_sweep(chain);
    }
}

// Neither method can bend a straight chain that points at its target, or leave a corner of its
// limits. This bends free joints a little, and draws limited ones toward the middle of their range.
static void shake(solver *chain) {
    for (uint32_t i = 0; i < chain->count; i++) {
        chain_link *joint = &chain->links[i];
        if (joint->limit.kind == OSSA_LIMIT_NONE) {
            ossa_vec3 axis = ossa_vec3_perpendicular(ossa_origin(&joint->next_base));
            ossa_quat bend = ossa_quat_from_axis_angle(axis, 1.5f / (float)chain->count);
            set_rotation(joint, ossa_quat_mul(joint->rotation, bend));
            continue;
        }
        float middle = (joint->limit.min_angle + joint->limit.max_angle) / 2;
        ossa_quat centred =
            ossa_quat_mul(joint->rest, ossa_quat_from_axis_angle(joint->limit.axis, middle + 0.1f));
        set_rotation(joint, ossa_quat_nlerp(joint->rotation, centred, 0.7f));
    }
}

static void read_rotations(const solver *chain, ossa_quat *rotations) {
    for (uint32_t i = 0; i < chain->count; i++) {
        rotations[i] = chain->links[i].rotation;
    }
}

// Near full stretch or a limit, sweeps creep along in one direction. This goes on in the direction
// that led from `earlier`, by ever longer strides while they help. Returns the miss.
static float stride_on(solver *chain, const ossa_quat *earlier) {
    ossa_quat kept[OSSA_MAX_CHAIN_LENGTH];
    float least = miss_of(chain);
    for (int stride = 0; stride < 5; stride++) {
        read_rotations(chain, kept);
        for (uint32_t i = 0; i < chain->count; i++) {
            ossa_quat again = ossa_quat_mul(kept[i], ossa_quat_inverse(earlier[i]));
            set_rotation(&chain->links[i], ossa_quat_mul(again, kept[i]));
        }
        float miss = miss_of(chain);
        if (!(miss < least)) {
            for (uint32_t i = 0; i < chain->count; i++) {
                chain->links[i].rotation = kept[i];
            }
            break;
        }
        least = miss;
    }
    return least;
}

// Leaves the best rotations that it saw in `best`, and returns how far they miss.
static float iterate(solver *chain, void (*sweep)(solver *), const ossa_chain_goal *goal,
                     ossa_quat *best) {
    bool within_reach = ossa_vec3_length(chain->target) < chain->length;
    float enough = goal->tolerance * chain->length;
    float miss = miss_of(chain), least = miss;
    ossa_quat earlier[2][OSSA_MAX_CHAIN_LENGTH]; // before the last two sweeps
    read_rotations(chain, best);
    for (uint32_t round = 0; round < goal->max_iterations && least > enough; round++) {
        float before = miss;
        read_rotations(chain, earlier[round % 2]);
        sweep(chain);
        miss = miss_of(chain);
        if (round > 1 && miss > enough) {
            miss = stride_on(chain, earlier[(round + 1) % 2]);
        }
        if (miss < least) {
            least = miss;
            read_rotations(chain, best);
        }
        if (within_reach && !(miss < before * 0.99f)) {
            shake(chain);
            miss = INFINITY;
        } else if (!(miss < before - enough / 100)) {
            break;
        }
    }
    return least;
}

static bool is_in_order(const ossa_model *model, const ossa_chain *chain) {
    if (chain->joint_count < 2 || chain->joint_count > OSSA_MAX_CHAIN_LENGTH) {
        return false;
    }
    for (uint32_t i = 1; i < chain->joint_count; i++) {
        if (!ossa_joint_is_below(model, chain->joints[i], chain->joints[i - 1])) {
            return false;
        }
    }
    return true;
}

static bool find_pivots(const ossa_chain *chain, const ossa_pose *pose, const ossa_matrix *joints,
                        ossa_pivot *pivots) {
    for (uint32_t i = 0; i < chain->joint_count - 1; i++) {
        if (!ossa_pivot_init(pose, joints, chain->joints[i], &pivots[i])) {
            return false;
        }
    }
    return chain->joint_count > 1;
}

// The base of `next`, or else the point `tip`, in the space of `pivot`.
static ossa_matrix base_within(const ossa_pivot *pivot, const ossa_pivot *next, ossa_vec3 tip) {
    ossa_matrix base = ossa_matrix_identity();
    for (int column = 0; column < 4; column++) {
        ossa_vec3 v = ossa_matrix_column(&base, column);
        if (column == 3) {
            v = ossa_point_into(pivot, next ? quad_to_vec3(next->origin) : tip);
        } else if (next) {
            v = ossa_vector_out_of(next, ossa_quat_unrotate(quad_to_quat(next->rotation), v));
            v = ossa_vector_into(pivot, v);
        }
        base.m[0][column] = v.x;
        base.m[1][column] = v.y;
        base.m[2][column] = v.z;
    }
    return base;
}

static void set_up(const ossa_model *model, const ossa_chain *given, const ossa_pivot *pivots,
                   ossa_vec3 tip, solver *chain) {
    chain->count = given->joint_count - 1;
    chain->length = 0;
    chain->limited = false;
    for (uint32_t i = 0; i < chain->count; i++) {
        const ossa_pivot *next = i + 1 < chain->count ? &pivots[i + 1] : NULL;
        chain_link *joint = &chain->links[i];
        joint->rest = ossa_model_joint(model, pivots[i].joint).rest.rotation;
        joint->limit = given->limits ? given->limits[i] : (ossa_joint_limit){0};
        joint->limit.axis = ossa_direction(joint->limit.axis);
        joint->next_base = base_within(&pivots[i], next, tip);
        ossa_matrix_invert(&joint->next_base, &joint->from_this);
        set_rotation(joint, quad_to_quat(pivots[i].rotation));

        ossa_vec3 bone =
            ossa_vec3_sub(next ? quad_to_vec3(next->origin) : tip, quad_to_vec3(pivots[i].origin));
        chain->length += ossa_vec3_length(ossa_vector_into(&pivots[0], bone));
        chain->limited = chain->limited || joint->limit.kind != OSSA_LIMIT_NONE;
    }
}

static bool pose_chain(const ossa_model *model, const ossa_chain *given,
                       const ossa_chain_goal *goal, void (*sweep)(solver *), ossa_pose *pose,
                       ossa_matrix *joints) {
    const uint32_t tip = given->joints[given->joint_count - 1];
    const float weight = ossa_min(goal->weight, 1);
    ossa_pivot pivots[OSSA_MAX_CHAIN_LENGTH];
    if (!find_pivots(given, pose, joints, pivots)) {
        return false;
    }
    solver chain;
    set_up(model, given, pivots, ossa_origin(&joints[tip]), &chain);
    chain.target = ossa_quat_rotate(quad_to_quat(pivots[0].rotation),
                                    ossa_point_into(&pivots[0], goal->target));
    ossa_quat best[OSSA_MAX_CHAIN_LENGTH];
    float miss = iterate(&chain, sweep, goal, best);

    for (uint32_t i = 0; i < chain.count; i++) {
        ossa_quat posed = quad_to_quat(pivots[i].rotation);
        set_rotation(&chain.links[i], ossa_quat_nlerp(posed, best[i], weight));
        pivots[i].turn = quad_of_quat(
            ossa_unit_quat(ossa_quat_mul(ossa_quat_inverse(posed), chain.links[i].rotation)));
    }
    ossa_apply_turns(model, pivots, chain.count, pose, joints);
    ossa_orient_joint(model, tip, goal->rotation, weight * ossa_clamp(goal->rotation_weight, 0, 1),
                      pose, joints);
    return miss <= goal->tolerance * chain.length && weight >= 1;
}

static bool reach(const ossa_model *model, const ossa_chain *chain, const ossa_chain_goal *goal,
                  void (*sweep)(solver *), ossa_pose *pose, ossa_matrix *joints) {
    OSSA_CHECK_POSE(pose, model->skeleton->layout);
    ossa_chain_goal wanted = ossa_chain_goal_defaults();
    if (ossa_read_options(goal, &wanted, sizeof wanted, NULL) != OSSA_OK || !(wanted.weight > 0) ||
        !ossa_tame_target(&wanted.target) || !is_in_order(model, chain)) {
        return false;
    }
    const uint32_t top = chain->joints[0], tip = chain->joints[chain->joint_count - 1];
    ossa_vec3 shift = ossa_bring_near(model, pose, top, tip, joints);
    wanted.target = ossa_vec3_sub(wanted.target, shift);
    bool reached = pose_chain(model, chain, &wanted, sweep, pose, joints);
    ossa_put_back(model, top, shift, joints);
    return reached;
}

bool ossa_ik_fabrik(const ossa_model *model, const ossa_chain *chain, const ossa_chain_goal *goal,
                    ossa_pose *pose, ossa_matrix *joints) {
    return reach(model, chain, goal, fabrik_sweep, pose, joints);
}

bool ossa_ik_ccd(const ossa_model *model, const ossa_chain *chain, const ossa_chain_goal *goal,
                 ossa_pose *pose, ossa_matrix *joints) {
    return reach(model, chain, goal, ccd_sweep, pose, joints);
}
