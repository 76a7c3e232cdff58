// The Verlet steps of VRMC_springBone's reference algorithm, at a fixed length, with the animation
// interpolated to each step's moment. What is shown is a part of the next step, which is not kept.
// So the motion is the same at every frame rate, smooth above 60 Hz, and never late.
#include "rig/springs/simulation.h"

#define STEP_SECONDS (1.0f / 60)

// Under uneven scale a bone's length changes as colliders turn it, so they are asked again.
enum { MAX_LENGTHS = 4 };

// The bone's space at that moment, with the turns above it but not its own.
SIMD_INLINE quad_matrix unturned_space(const ossa_simulation *run, uint32_t index, float moment) {
    quad_matrix link = run->bones[index].link;
    if (moment < 1) {
        link = quad_lerp_matrix(quad_load_matrix(&run->past[index].link), link, moment);
    }
    uint32_t parent = run->springs->bones[index].parent;
    return parent == OSSA_NONE ? link : quad_multiply(run->bones[parent].turned, link);
}

static ossa_segment swing_collider(ossa_collider_kind kind, ossa_segment axis, quad_matrix holder) {
    quad span = quad_of_vec3(axis.span);
    return (ossa_segment){quad_to_vec3(quad_apply(holder, quad_point(quad_of_vec3(axis.start)))),
                          quad_to_vec3(kind == OSSA_COLLIDER_PLANE ? quad_apply_normal(holder, span)
                                                                   : quad_apply(holder, span))};
}

static void avoid_obstacles(const ossa_simulation *run, const ossa_sprung_joint *sprung,
                            ossa_swinging_bone *bone) {
    const uint32_t *obstacles = run->springs->obstacles + sprung->bone.first_obstacle;
    for (uint32_t i = 0; i < sprung->bone.obstacle_count; i++) {
        const ossa_joint_collider *collider = &run->springs->colliders[obstacles[i]];
        const ossa_live_collider *live = &run->colliders[obstacles[i]];

        // A bone with a centre has been carried to the present already.
        ossa_segment axis = sprung->center == OSSA_NONE ? live->at_step : live->now;
        if (collider->holder != OSSA_NONE) {
            if (ossa_carries_collider(sprung, collider)) {
                continue;
            }
            axis = swing_collider(collider->kind, axis, run->bones[collider->holder].turned);
        }
        ossa_avoid_collider(collider->kind, axis, live->radius, bone);
    }
}

// Where the tail would go in that fraction of a step, if nothing held it.
static ossa_vec3 free_tail(const ossa_simulation *run, uint32_t index, ossa_vec3 posed,
                           float fraction) {
    const ossa_spring_bone *bone = &run->springs->bones[index].bone;
    const ossa_bone_state *past = &run->past[index];
    ossa_vec3 pull =
        ossa_vec3_add_scaled(ossa_vec3_add(bone->gravity, run->wind), posed, bone->stiffness);
    ossa_vec3 move =
        ossa_vec3_scale(ossa_vec3_sub(past->tail, past->previous_tail), 1 - bone->drag);
    move = ossa_vec3_add_scaled(move, pull, STEP_SECONDS * run->bones[index].size);
    return ossa_vec3_add_scaled(past->tail, move, fraction);
}

// Sets a bone's turn after a fraction of one step, and returns where its tail ends.
static ossa_vec3 swing_bone(const ossa_simulation *run, uint32_t index, float moment,
                            float fraction) {
    const ossa_sprung_joint *sprung = &run->springs->bones[index];
    ossa_live_bone *live = &run->bones[index];
    const quad_matrix space = unturned_space(run, index, moment);
    ossa_vec3 posed = ossa_direction(quad_to_vec3(quad_apply(space, live->tail)));
    ossa_swinging_bone bone = {.start = quad_to_vec3(quad_origin(space)),
                               .radius = sprung->bone.radius * live->size};
    bone.direction =
        ossa_direction(ossa_vec3_sub(free_tail(run, index, posed, fraction), bone.start));
    bone.direction = ossa_is_zero(bone.direction) ? posed : bone.direction;

    quad inverse_axes[3], own_direction;
    quad_invert_axes(space, inverse_axes);
    for (int round = 0;; round++) {
        own_direction = quad_combine(inverse_axes, quad_of_vec3(bone.direction));
        float length =
            sqrtf(quad_dot(live->tail, live->tail) / quad_dot(own_direction, own_direction));
        bool settled = !(fabsf(length - bone.length) > 1e-5f * length);
        bone.length = length < 1e15f ? length : 0;
        if (settled || round == MAX_LENGTHS || sprung->bone.obstacle_count == 0) {
            break;
        }
        avoid_obstacles(run, sprung, &bone);
    }
    live->turn = quad_swing(live->tail, own_direction);
    live->turned = quad_multiply(space, quad_matrix_of_turn(live->turn));
    return ossa_vec3_add_scaled(bone.start, bone.direction, bone.length);
}

// `moment` runs from 0 at the last update to 1 at this one. Only a whole step is kept.
static void step(const ossa_simulation *run, float moment, float fraction) {
    const ossa_springs *springs = run->springs;
    for (uint32_t i = 0; i < springs->collider_count; i++) {
        ossa_segment last = run->last_colliders[i], now = run->colliders[i].now;
        run->colliders[i].at_step = (ossa_segment){ossa_vec3_lerp(last.start, now.start, moment),
                                                   ossa_vec3_lerp(last.span, now.span, moment)};
    }

    // A holder that has yet to swing stands as the step before turned it.
    for (uint32_t i = 0; i < springs->bone_count && springs->tangled; i++) {
        run->bones[i].turned = quad_multiply(unturned_space(run, i, moment),
                                             quad_matrix_of_turn(quad_of_quat(run->past[i].turn)));
    }
    for (uint32_t i = 0; i < springs->bone_count; i++) {
        uint32_t index = springs->order[i];
        ossa_vec3 tail = swing_bone(run, index, moment, fraction);
        if (fraction == 1) {
            ossa_bone_state *past = &run->past[index];
            past->previous_tail = past->tail;
            past->tail = tail;
            past->turn = quad_to_quat(run->bones[index].turn);
        }
    }
}

void ossa_swing_bones(const ossa_simulation *run, float seconds) {
    // Frames of 1/60 s land on the steps, although their sum drifts by rounding.
    const float slack = 1e-3f;
    float before = ossa_clamp(run->state->unspent, 0, 1), added = seconds / STEP_SECONDS;
    uint32_t steps = (uint32_t)(before + added + slack);
    for (uint32_t s = 1; s <= steps; s++) {
        step(run, ossa_clamp(((float)s - before) / added, 0, 1), 1);
    }
    run->state->unspent = before + added - (float)steps;
    if (steps == 0 || run->state->unspent > slack) {
        step(run, 1, run->state->unspent);
    }
}
