// One update: read the animation, bring the past into this frame's space, swing, write the pose.
#include "base/options.h"
#include "rig/springs/simulation.h"
#include <float.h>

#define MAX_SECONDS 0.25f

void ossa_springs_fill_defaults(ossa_springs_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_springs_options, placement, options, size, .weight = 1,
                      .teleport_distance = 2);
}

// Reading the animation

// A node's matrix in the simulation's space, before any swing.
static quad_matrix animated_node(const ossa_simulation *run, uint32_t node) {
    uint32_t holder = run->springs->nodes[node].holder;
    return holder == OSSA_NONE ? run->nodes[node]
                               : quad_multiply(run->bones[holder].animated, run->nodes[node]);
}

static void read_bone(const ossa_simulation *run, uint32_t index, quad_matrix link, quad scale) {
    const ossa_sprung_joint *sprung = &run->springs->bones[index];
    ossa_live_bone *bone = &run->bones[index];
    bone->link = link;
    bone->animated = sprung->parent == OSSA_NONE
                         ? link
                         : quad_multiply(run->bones[sprung->parent].animated, link);
    bone->tail = vf_mul(quad_of_vec3(sprung->bone.tail), scale);
    bone->size = quad_length(quad_apply(bone->animated, bone->tail)) / sprung->rest_length;
}

static void read_nodes(const ossa_simulation *run, const ossa_pose *pose, quad_matrix placement) {
    const ossa_springs *springs = run->springs;
    for (uint32_t n = 0; n < springs->node_count; n++) {
        const ossa_spring_node *node = &springs->nodes[n];
        quad_matrix pivot =
            quad_multiply(node->parent == OSSA_NONE ? placement : run->nodes[node->parent],
                          ossa_local_pivot(pose, node->joint));
        uint32_t above =
            node->parent == OSSA_NONE ? OSSA_NONE : springs->nodes[node->parent].holder;
        if (above != OSSA_NONE && springs->bones[above].tail_node == n) {
            run->bones[above].tail = quad_origin(pivot);
        }
        quad scale = ossa_local_scale(pose, node->joint);
        if (node->holder != above) {
            read_bone(run, node->holder, pivot, scale);
            pivot = quad_identity_matrix();
        }
        run->nodes[n] = quad_scale_axes(pivot, scale);
    }
}

static void read_colliders(const ossa_simulation *run) {
    for (uint32_t i = 0; i < run->springs->collider_count; i++) {
        const ossa_joint_collider *collider = &run->springs->colliders[i];
        const quad_matrix node = run->nodes[collider->node];
        quad start = quad_of_vec3(collider->shape.start), end = quad_of_vec3(collider->shape.end);
        quad span = collider->kind == OSSA_COLLIDER_PLANE ? quad_apply_normal(node, end)
                                                          : quad_apply(node, vf_sub(end, start));
        run->colliders[i].now =
            (ossa_segment){quad_to_vec3(quad_apply(node, quad_point(start))), quad_to_vec3(span)};
        quad x_axis = quad_apply(animated_node(run, collider->node), QUAD_CONSTANT(1, 0, 0, 0));
        run->colliders[i].radius =
            collider->shape.radius * (quad_length(x_axis) / collider->rest_scale);
    }
}

static void remember_colliders(const ossa_simulation *run) {
    for (uint32_t i = 0; i < run->springs->collider_count; i++) {
        run->last_colliders[i] = run->colliders[i].now;
    }
}

static void remember_animation(const ossa_simulation *run) {
    for (uint32_t i = 0; i < run->springs->bone_count; i++) {
        quad_store_matrix(&run->past[i].link, run->bones[i].link);
    }
    for (uint32_t i = 0; i < run->springs->center_count; i++) {
        quad_store_matrix(&run->last_centers[i], animated_node(run, run->springs->centers[i]));
    }
    remember_colliders(run);
    run->state->remembers = true;
}

// Following the character

// Ten kilometres out a placement moves in steps of a millimetre, which would shake a short bone by
// degrees. So an alpha-beta filter smooths the path, but never by more than the placement's last
// bit. Returns how far the character moved along one axis.
static float smooth_travel(float from, float to, float seconds, float *rounding, float *velocity) {
    float last_bit = fabsf(to) * FLT_EPSILON, before = *rounding;
    float predicted = before + *velocity * seconds - (to - from);
    *rounding = ossa_clamp(0.85f * predicted, -last_bit, last_bit);
    float gain = fabsf(*rounding) < last_bit ? 0.08f : 0.5f;
    *velocity += seconds > 1e-6f ? gain * (*rounding - predicted) / seconds : 0;
    return (to - from) + (*rounding - before);
}

static ossa_vec3 follow_placement(ossa_springs_state *state, ossa_vec3 to, float seconds) {
    ossa_vec3 from = state->origin, *rounding = &state->rounding, *velocity = &state->velocity;
    state->origin = to;
    return (ossa_vec3){smooth_travel(from.x, to.x, seconds, &rounding->x, &velocity->x),
                       smooth_travel(from.y, to.y, seconds, &rounding->y, &velocity->y),
                       smooth_travel(from.z, to.z, seconds, &rounding->z, &velocity->z)};
}

static bool has_started(const ossa_bone_state *bone) {
    return ossa_quat_dot(bone->turn, bone->turn) > 0;
}

// How far the top of any chain has moved since the last update; NaN if one was or is nowhere.
static float longest_jump(const ossa_simulation *run, ossa_vec3 travel) {
    float longest = 0;
    for (uint32_t i = 0; i < run->springs->bone_count && !isnan(longest); i++) {
        if (run->springs->bones[i].top == i) {
            ossa_vec3 now = ossa_vec3_add(quad_to_vec3(quad_origin(run->bones[i].link)), travel);
            longest = ossa_max(longest, ossa_vec3_distance(ossa_origin(&run->past[i].link), now));
        }
    }
    return longest;
}

static quad_matrix motion_between(const ossa_matrix *last, quad_matrix now) {
    ossa_matrix back;
    ossa_matrix_invert(last, &back);
    return quad_multiply(now, quad_load_matrix(&back));
}

static void move_point(quad_matrix motion, ossa_vec3 *point) {
    *point = quad_to_vec3(quad_apply(motion, quad_point(quad_of_vec3(*point))));
}

static void move_past(const ossa_simulation *run, uint32_t index, quad_matrix motion) {
    ossa_bone_state *past = &run->past[index];
    move_point(motion, &past->tail);
    move_point(motion, &past->previous_tail);
    if (run->springs->bones[index].top == index) {
        quad_store_matrix(&past->link, quad_multiply(motion, quad_load_matrix(&past->link)));
    }
}

// Each bone's past stays where it was in the world, or moves along with its centre.
static void leave_behind(const ossa_simulation *run, ossa_vec3 travel) {
    const ossa_springs *springs = run->springs;
    const quad_matrix back =
        quad_translate(quad_identity_matrix(), quad_of_vec3(ossa_vec3_scale(travel, -1)));
    for (uint32_t i = 0; i < springs->center_count; i++) {
        run->center_motions[i] =
            motion_between(&run->last_centers[i], animated_node(run, springs->centers[i]));
    }
    for (uint32_t i = 0; i < springs->bone_count; i++) {
        uint32_t center = springs->bones[i].center;
        move_past(run, i, center == OSSA_NONE ? back : run->center_motions[center]);
    }
    for (uint32_t i = 0; i < springs->collider_count; i++) {
        if (springs->colliders[i].holder == OSSA_NONE) {
            run->last_colliders[i].start = ossa_vec3_sub(run->last_colliders[i].start, travel);
        }
    }
}

// Each bone's past moves along with the top of its chain.
static void take_along(const ossa_simulation *run) {
    quad_matrix motion = quad_identity_matrix();
    for (uint32_t i = 0; i < run->springs->bone_count; i++) {
        if (run->springs->bones[i].top == i) {
            motion = motion_between(&run->past[i].link, run->bones[i].link);
        }
        move_past(run, i, motion);
    }
    remember_colliders(run);
}

static void start_at_rest(const ossa_simulation *run, uint32_t index) {
    const ossa_live_bone *bone = &run->bones[index];
    ossa_bone_state *past = &run->past[index];
    past->tail = quad_to_vec3(quad_apply(bone->animated, quad_point(bone->tail)));
    past->previous_tail = past->tail;
    past->turn = ossa_quat_identity();
    quad_store_matrix(&past->link, bone->link);
}

static void catch_up(const ossa_simulation *run, ossa_vec3 origin, float teleport_distance,
                     float seconds) {
    ossa_springs_state *state = run->state;
    const bool remembered = state->remembers;
    if (!remembered) {
        remember_animation(run);
    }
    ossa_vec3 travel = follow_placement(state, origin, seconds);
    float jump = longest_jump(run, travel);
    if (jump < teleport_distance && !state->teleports) {
        leave_behind(run, travel);
    } else {
        take_along(run);
        state->rounding = state->velocity = (ossa_vec3){0, 0, 0};
        state->teleports = false;
    }
    for (uint32_t i = 0; i < run->springs->bone_count; i++) {
        if (!has_started(&run->past[i]) || !isfinite(jump)) {
            start_at_rest(run, i);
        }
    }
    if (!remembered) {
        remember_colliders(run);
    }
}

// `space` is what the matrices were composed with.
static void write_pose(const ossa_simulation *run, float weight, const ossa_matrix *space,
                       ossa_pose *pose, ossa_matrix *joints) {
    const ossa_springs *springs = run->springs;
    for (uint32_t i = 0; i < springs->bone_count; i++) {
        ossa_turn_local(pose, springs->bones[i].joint,
                        quad_part_of_turn(run->bones[i].turn, weight));
    }
    for (uint32_t i = 0; joints && i < springs->bone_count; i++) {
        if (springs->bones[i].top == i) {
            uint32_t top = springs->bones[i].joint, parent = ossa_parents_of(springs->model)[top];
            ossa_compose_subtree(springs->model, pose, top,
                                 parent == OSSA_NONE ? space : &joints[parent], joints);
        }
    }
}

void ossa_springs_update(const ossa_springs *springs, const ossa_springs_options *options,
                         float seconds, ossa_springs_state *state, ossa_pose *pose,
                         ossa_matrix *joints, void *scratch) {
    OSSA_CHECK_POSE(pose, springs->model->skeleton->layout);
    OSSA_CHECK_SCRATCH(scratch, ossa_springs_scratch_size(springs));
    ossa_springs_options wanted = ossa_springs_defaults();
    if (ossa_read_options(options, &wanted, sizeof wanted, NULL) != OSSA_OK ||
        springs->bone_count == 0) {
        return;
    }
    const ossa_matrix space =
        joints && !wanted.placement
            ? ossa_placement_of(springs->model, pose, joints, springs->bones[0].joint)
            : ossa_matrix_identity();
    const ossa_matrix *placement = wanted.placement ? wanted.placement : &space;
    seconds = ossa_clamp(seconds, 0, MAX_SECONDS);

    ossa_simulation run = ossa_lay_out_simulation(springs, state, scratch);
    run.wind = wanted.wind;
    read_nodes(&run, pose, quad_without_origin(quad_load_matrix(placement)));
    read_colliders(&run);
    catch_up(&run, ossa_origin(placement), wanted.teleport_distance, seconds);
    ossa_swing_bones(&run, seconds);
    remember_animation(&run);
    if (wanted.weight > 0) {
        write_pose(&run, wanted.weight, &space, pose, joints);
    }
}
