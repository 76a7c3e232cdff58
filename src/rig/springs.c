// The spring simulation: Verlet steps of a fixed length, with the animation interpolated to each
// step's moment. What is shown is a part of the next step, which is not kept. So the motion is the
// same at every frame rate, smooth above 60 Hz, and never late.
#include "rig/springs.h"
#include "base/options.h"
#include "rig/turn.h"
#include <string.h>

#define STEP_SECONDS (1.0f / 60)
#define MAX_SECONDS 0.25f

// A segment in world space: a bone from its joint to its tail, or a collider's axis.
typedef struct segment {
    ossa_vec3 start, span;
} segment;

typedef struct bone_state {
    ossa_vec3 tail, previous_tail;
    segment animated; // at the last update
} bone_state;

// It is followed by each bone's state, each collider's last segment and each carrier's last matrix.
struct ossa_springs_state {
    uint32_t started;
    float unspent; // the fraction of a step by which the simulation is behind
};

// A bone as one step leaves it.
typedef struct swung_bone {
    ossa_vec3 animated_start, start;
    ossa_quat rotation; // in world space, from the animated bone, with its parents' included
} swung_bone;

typedef struct placed_collider {
    segment now, at_step;
    float radius;
} placed_collider;

typedef struct simulation {
    const ossa_springs *springs;
    ossa_vec3 wind;
    bone_state *bones; // these three are the state's
    segment *last_colliders;
    ossa_matrix *last_carriers;
    segment *animated; // the rest are scratch
    swung_bone *swung;
    placed_collider *colliders;
    ossa_matrix *carrier_motions;
} simulation;

void ossa_springs_fill_defaults(ossa_springs_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_springs_options, teleport_distance, options, size, .weight = 1,
                      .teleport_distance = 2);
}

size_t ossa_springs_state_size(const ossa_springs *springs) {
    return ossa_round_up(sizeof(ossa_springs_state) + springs->bone_count * sizeof(bone_state) +
                             springs->collider_count * sizeof(segment) +
                             springs->carrier_count * sizeof(ossa_matrix),
                         16);
}

ossa_springs_state *ossa_springs_state_init(const ossa_springs *springs, void *memory) {
    return memory ? memset(memory, 0, ossa_springs_state_size(springs)) : NULL;
}

size_t ossa_springs_scratch_size(const ossa_springs *springs) {
    return OSSA_CACHE_LINE + ossa_scratch_size(springs->bone_count, sizeof(segment)) +
           ossa_scratch_size(springs->bone_count, sizeof(swung_bone)) +
           ossa_scratch_size(springs->collider_count, sizeof(placed_collider)) +
           ossa_scratch_size(springs->carrier_count, sizeof(ossa_matrix));
}

static simulation lay_out(const ossa_springs *springs, ossa_springs_state *state, void *scratch) {
    simulation run = {.springs = springs, .bones = (bone_state *)(state + 1)};
    run.last_colliders = (segment *)(run.bones + springs->bone_count);
    run.last_carriers = (ossa_matrix *)(run.last_colliders + springs->collider_count);
    run.animated = ossa_scratch_take(&scratch, springs->bone_count, sizeof(segment));
    run.swung = ossa_scratch_take(&scratch, springs->bone_count, sizeof(swung_bone));
    run.colliders = ossa_scratch_take(&scratch, springs->collider_count, sizeof(placed_collider));
    run.carrier_motions = ossa_scratch_take(&scratch, springs->carrier_count, sizeof(ossa_matrix));
    return run;
}

static segment move_segment(const ossa_matrix *m, segment line) {
    return (segment){ossa_matrix_apply_point(m, line.start),
                     ossa_matrix_apply_vector(m, line.span)};
}

static segment segment_between(segment a, segment b, float amount) {
    return (segment){ossa_vec3_lerp(a.start, b.start, amount),
                     ossa_vec3_lerp(a.span, b.span, amount)};
}

static void read_animation(const simulation *run, const ossa_matrix *joints) {
    const ossa_springs *springs = run->springs;
    for (uint32_t i = 0; i < springs->bone_count; i++) {
        const ossa_matrix *matrix = &joints[springs->bones[i].joint];
        run->animated[i] = (segment){ossa_origin(matrix),
                                     ossa_matrix_apply_vector(matrix, springs->bones[i].bone.tail)};
    }
    for (uint32_t i = 0; i < springs->collider_count; i++) {
        const ossa_joint_collider *collider = &springs->colliders[i];
        const ossa_matrix *matrix = &joints[collider->joint];
        segment axis = {collider->shape.start,
                        ossa_vec3_sub(collider->shape.end, collider->shape.start)};
        run->colliders[i].now = move_segment(matrix, axis);
        run->colliders[i].radius =
            collider->shape.radius * ossa_scale_of(matrix) / collider->rest_scale;
    }
}

static void remember_colliders(const simulation *run) {
    for (uint32_t i = 0; i < run->springs->collider_count; i++) {
        run->last_colliders[i] = run->colliders[i].now;
    }
}

static void remember_animation(const simulation *run, const ossa_matrix *joints) {
    for (uint32_t i = 0; i < run->springs->bone_count; i++) {
        run->bones[i].animated = run->animated[i];
    }
    for (uint32_t i = 0; i < run->springs->carrier_count; i++) {
        run->last_carriers[i] = joints[run->springs->carriers[i].joint];
    }
    remember_colliders(run);
}

static void start_at_rest(const simulation *run, const ossa_matrix *joints) {
    for (uint32_t i = 0; i < run->springs->bone_count; i++) {
        run->bones[i].tail = ossa_vec3_add(run->animated[i].start, run->animated[i].span);
        run->bones[i].previous_tail = run->bones[i].tail;
    }
    remember_animation(run, joints);
}

// How far the top of any chain has moved since the last update; NaN if one was or is nowhere.
static float longest_jump(const simulation *run, const ossa_matrix *joints) {
    float longest = 0;
    for (uint32_t i = 0; i < run->springs->carrier_count && !isnan(longest); i++) {
        const ossa_carrier *carrier = &run->springs->carriers[i];
        if (carrier->is_anchor) {
            longest = ossa_max(longest, ossa_vec3_distance(ossa_origin(&run->last_carriers[i]),
                                                           ossa_origin(&joints[carrier->joint])));
        }
    }
    return longest;
}

// Moves each bone's past along with its centre, or after a teleport with its anchor.
static void carry(const simulation *run, const ossa_matrix *joints, bool teleported) {
    const ossa_springs *springs = run->springs;
    for (uint32_t i = 0; i < springs->carrier_count; i++) {
        if (teleported || springs->carriers[i].is_center) {
            ossa_matrix back;
            ossa_matrix_invert(&run->last_carriers[i], &back);
            run->carrier_motions[i] = ossa_matrix_mul(&joints[springs->carriers[i].joint], &back);
        }
    }
    for (uint32_t i = 0; i < springs->bone_count; i++) {
        uint32_t carrier = teleported ? springs->bones[i].anchor : springs->bones[i].center;
        if (carrier != OSSA_NONE) {
            const ossa_matrix *motion = &run->carrier_motions[carrier];
            bone_state *bone = &run->bones[i];
            bone->tail = ossa_matrix_apply_point(motion, bone->tail);
            bone->previous_tail = ossa_matrix_apply_point(motion, bone->previous_tail);
            bone->animated = move_segment(motion, bone->animated);
        }
    }
    if (teleported) {
        remember_colliders(run);
    }
}

static ossa_vec3 nearest_on(segment line, ossa_vec3 point) {
    float along = ossa_vec3_dot(ossa_vec3_sub(point, line.start), line.span);
    float square = ossa_vec3_dot(line.span, line.span);
    return along > 0 ? ossa_vec3_add_scaled(line.start, line.span, ossa_min(along / square, 1))
                     : line.start;
}

// Turns a bone's direction just far enough that its tail leaves a ball. Pushing the tail out and
// then restoring the length would put it back inside.
static ossa_vec3 turn_out_of_ball(ossa_vec3 direction, float length, ossa_vec3 to_center,
                                  float radius) {
    float distance = ossa_vec3_length(to_center);
    ossa_vec3 toward = ossa_direction(to_center);
    float cosine =
        (length * length + distance * distance - radius * radius) / (2 * length * distance);
    if (!(cosine > -1)) {
        return direction; // the ball holds every place that the tail can reach
    }
    ossa_vec3 aside = ossa_direction(ossa_vec3_reject(direction, toward));
    aside = ossa_is_zero(aside) ? ossa_vec3_perpendicular(toward) : aside;
    cosine = ossa_min(cosine, 1);
    return ossa_vec3_add_scaled(ossa_vec3_scale(toward, cosine), aside, sqrtf(1 - cosine * cosine));
}

static ossa_vec3 avoid_obstacles(const simulation *run, const ossa_sprung_joint *sprung,
                                 ossa_vec3 start, ossa_vec3 direction, float length) {
    const uint32_t *obstacles = run->springs->obstacles + sprung->bone.first_obstacle;
    float own_radius = sprung->bone.radius * length / sprung->rest_length;
    for (uint32_t i = 0; i < sprung->bone.obstacle_count; i++) {
        const placed_collider *collider = &run->colliders[obstacles[i]];

        // A bone with a centre has been carried to the present already.
        segment axis = sprung->center == OSSA_NONE ? collider->at_step : collider->now;
        float radius = collider->radius + own_radius;

        // The nearest point of a capsule's axis shifts as the tail turns.
        for (int round = 0; round < 4; round++) {
            ossa_vec3 tail = ossa_vec3_add_scaled(start, direction, length);
            ossa_vec3 center = nearest_on(axis, tail), apart = ossa_vec3_sub(tail, center);
            if (!(ossa_vec3_dot(apart, apart) < 0.9999f * radius * radius)) {
                break;
            }
            direction = turn_out_of_ball(direction, length, ossa_vec3_sub(center, start), radius);
        }
    }
    return direction;
}

// Moves a bone's tail by a fraction of one step, and returns where it ends.
static ossa_vec3 swing_bone(const simulation *run, uint32_t index, float moment, float fraction) {
    const ossa_sprung_joint *sprung = &run->springs->bones[index];
    const bone_state *state = &run->bones[index];
    segment animated = segment_between(state->animated, run->animated[index], moment);
    swung_bone *swung = &run->swung[index];
    *swung = (swung_bone){animated.start, animated.start, ossa_quat_identity()};
    if (sprung->parent != OSSA_NONE) {
        const swung_bone *parent = &run->swung[sprung->parent];
        ossa_vec3 offset = ossa_vec3_sub(animated.start, parent->animated_start);
        swung->start = ossa_vec3_add(parent->start, ossa_quat_rotate(parent->rotation, offset));
        swung->rotation = parent->rotation;
    }

    float length = ossa_vec3_length(run->animated[index].span);
    ossa_vec3 posed = ossa_quat_rotate(swung->rotation, ossa_direction(animated.span));
    ossa_vec3 pull = ossa_vec3_add_scaled(ossa_vec3_add(sprung->bone.gravity, run->wind), posed,
                                          sprung->bone.stiffness);
    ossa_vec3 move =
        ossa_vec3_scale(ossa_vec3_sub(state->tail, state->previous_tail), 1 - sprung->bone.drag);
    move = ossa_vec3_add_scaled(move, pull, STEP_SECONDS * length / sprung->rest_length);

    ossa_vec3 direction = ossa_direction(
        ossa_vec3_add_scaled(ossa_vec3_sub(state->tail, swung->start), move, fraction));
    direction = ossa_is_zero(direction) ? posed : direction;
    direction = avoid_obstacles(run, sprung, swung->start, direction, length);
    swung->rotation = ossa_quat_mul(ossa_swing(posed, direction), swung->rotation);
    return ossa_vec3_add_scaled(swung->start, direction, length);
}

// `moment` runs from 0 at the last update to 1 at this one. Only a whole step is kept.
static void step(const simulation *run, float moment, float fraction) {
    for (uint32_t i = 0; i < run->springs->collider_count; i++) {
        run->colliders[i].at_step =
            segment_between(run->last_colliders[i], run->colliders[i].now, moment);
    }
    for (uint32_t i = 0; i < run->springs->bone_count; i++) {
        ossa_vec3 tail = swing_bone(run, i, moment, fraction);
        if (fraction == 1) {
            run->bones[i].previous_tail = run->bones[i].tail;
            run->bones[i].tail = tail;
        }
    }
}

static void advance(const simulation *run, float seconds, ossa_springs_state *state) {
    // Frames of 1/60 s land on the steps, although their sum drifts by rounding.
    const float slack = 1e-3f;
    float before = ossa_clamp(state->unspent, 0, 1), added = seconds / STEP_SECONDS;
    uint32_t steps = (uint32_t)(before + added + slack);
    for (uint32_t s = 1; s <= steps; s++) {
        step(run, ossa_clamp(((float)s - before) / added, 0, 1), 1);
    }
    state->unspent = before + added - (float)steps;
    if (steps == 0 || state->unspent > slack) {
        step(run, 1, state->unspent);
    }
}

static void write_pose(const simulation *run, float weight, ossa_pose *pose, ossa_matrix *joints) {
    const ossa_springs *springs = run->springs;
    for (uint32_t i = 0; i < springs->bone_count; i++) {
        const ossa_sprung_joint *sprung = &springs->bones[i];
        ossa_quat own = run->swung[i].rotation;
        if (sprung->parent != OSSA_NONE) {
            own = ossa_quat_mul(ossa_quat_inverse(run->swung[sprung->parent].rotation), own);
        }
        ossa_turn_joint_alone(sprung->joint, ossa_part_of_turn(own, weight), pose, joints);
    }

    const uint32_t *parents = ossa_model_parents(springs->model);
    for (uint32_t i = 0; i < springs->bone_count; i++) {
        const ossa_sprung_joint *top = &springs->bones[i];
        for (uint32_t joint = top->joint + 1; joint < top->subtree_end; joint++) {
            ossa_matrix local = ossa_matrix_from_transform(ossa_pose_joint(pose, joint));
            joints[joint] = ossa_matrix_mul(&joints[parents[joint]], &local);
        }
    }
}

void ossa_springs_update(const ossa_springs *springs, const ossa_springs_options *options,
                         float seconds, ossa_springs_state *state, ossa_pose *pose,
                         ossa_matrix *joints, void *scratch) {
    ossa_springs_options wanted = ossa_springs_defaults();
    if (ossa_read_options(options, &wanted, sizeof wanted, NULL) != OSSA_OK) {
        return;
    }
    simulation run = lay_out(springs, state, scratch);
    run.wind = wanted.wind;
    read_animation(&run, joints);

    float jump = longest_jump(&run, joints);
    if (state->started && isfinite(jump)) {
        carry(&run, joints, jump >= wanted.teleport_distance);
    } else {
        start_at_rest(&run, joints);
        state->started = true;
    }
    advance(&run, ossa_clamp(seconds, 0, MAX_SECONDS), state);
    remember_animation(&run, joints);
    if (wanted.weight > 0) {
        write_pose(&run, wanted.weight, pose, joints);
    }
}
