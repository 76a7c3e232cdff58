// The joints between a character's bodies: pins, limits, friction and motors; and sleep.
#include "character.h"
#include <float.h>

#define SLACK_RATE 2.0f   // radians a second at which widened limits close again
#define MUSCLE_RATE 25.0f // the fraction of its error that a motor mends in a second

// Radians past a stop that are left uncorrected. A joint that was pushed all the way back would
// leave the stop, fall onto it again, and rattle.
#define GIVE 0.01f

// A character is still when no body has strayed further than this for STILL_SECONDS.
#define STILL_SECONDS 0.5f
#define STILL_DISTANCE 0.015f // of its size
#define STILL_ANGLE 0.05f

// An iterative solver lets a heap of limbs creep and rock for long. So the longer a limp character
// as a whole moves slowly, the stiffer its joints become, and the more movement counts as still.
#define CALM_SPEED 1.5f // of its size, in a second
#define MAX_CALM_SECONDS 3.0f

static float stiffening_of(const ossa_ode_character *character) {
    return 1 + 3 * ossa_min(character->calm_seconds, 1);
}

static const ossa_vec3 basis[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static dJointID create_motor(dWorldID world, dBodyID body, dBodyID parent) {
    dJointID motor = dJointCreateAMotor(world, NULL);
    dJointAttach(motor, body, parent);
    dJointSetAMotorMode(motor, dAMotorUser);
    dJointSetAMotorNumAxes(motor, 3);
    for (int axis = 0; axis < 3; axis++) {
        dJointSetAMotorAxis(motor, axis, 0, OSSA_XYZ(basis[axis]));
    }
    return motor;
}

void ossa_ode_add_constraint(ossa_ode_character *character, dWorldID world, uint32_t body) {
    ossa_ode_limb *limb = &character->limbs[body];
    dBodyID parent = character->limbs[limb->info.parent].body;
    limb->pin = dJointCreateBall(world, NULL);
    dJointAttach(limb->pin, limb->body, parent);
    limb->stops = create_motor(world, limb->body, parent);
    limb->muscle = create_motor(world, limb->body, parent);
}

// Far from the origin the animation's positions are mostly rounding, which would shake the pins. So
// a pin stays where the rest pose has it, unless the animation clearly has it elsewhere.
static ossa_vec3 pin_in_parent(const ossa_ode_character *character, uint32_t body) {
    const ossa_body_info *info = &character->limbs[body].info;
    ossa_frame own = character->animated[body].frame,
               above = character->animated[info->parent].frame;
    ossa_vec3 animated = ossa_frame_apply(ossa_frame_within(above, own), info->in_body.position);
    float rounding = 4 * FLT_EPSILON * ossa_vec3_length(own.position);
    return ossa_vec3_distance(animated, info->in_parent.position) > rounding
               ? animated
               : info->in_parent.position;
}

void ossa_ode_move_pins(ossa_ode_character *character) {
    for (uint32_t b = 0; b < character->count; b++) {
        const ossa_ode_limb *limb = &character->limbs[b];
        if (limb->pin) {
            // ODE takes the first anchor in world space, and the second in its body's.
            dVector3 first;
            dBodyGetRelPointPos(limb->body, OSSA_XYZ(limb->info.in_body.position), first);
            dJointSetBallAnchor(limb->pin, first[0], first[1], first[2]);
            ossa_vec3 second = pin_in_parent(character, b);
            dJointSetBallAnchor2(limb->pin, OSSA_XYZ(second));
        }
    }
}

// One limit, as a motor's axis sees it. The axis is in the parent's constraint frame.
typedef struct stop {
    ossa_vec3 axis;
    float angle, low, high;
} stop;

static void find_stops(const ossa_body_limits *limits, ossa_vec3 angles, stop stops[3]) {
    // Twist is measured about the line halfway between the two frames' X axes.
    ossa_vec3 swing = {0, angles.y, angles.z};
    ossa_quat halfway = ossa_quat_from_rotation_vector(ossa_vec3_scale(swing, 0.5f));
    float middle = (limits->min_twist + limits->max_twist) / 2;
    float twist = middle + remainderf(angles.x - middle, 2 * OSSA_PI);
    stops[0] =
        (stop){ossa_quat_rotate(halfway, basis[0]), twist, limits->min_twist, limits->max_twist};

    float y = limits->max_swing_y, z = limits->max_swing_z;
    stops[1] = (stop){basis[1], angles.y, -y, y};
    stops[2] = (stop){basis[2], angles.z, -z, z};
    if (y < 0.01f || z < 0.01f) {
        return; // a hinge, or a cone flattened to a fan
    }
    float ratio = sqrtf(ossa_square(angles.y / y) + ossa_square(angles.z / z));
    if (ratio > 0.1f) {
        ossa_vec3 normal = ossa_direction((ossa_vec3){0, angles.y / (y * y), angles.z / (z * z)});
        float outward = ossa_vec3_dot(swing, normal);
        stops[1] = (stop){ossa_quat_rotate(halfway, normal), outward, -OSSA_PI, outward / ratio};
        stops[2] = (stop){basis[2], 0, -OSSA_PI, OSSA_PI};
    }
}

// Radians below the range (x) and above it (y).
static ossa_vec2 excess_of(stop limit) {
    return (ossa_vec2){ossa_max(limit.low - limit.angle, 0), ossa_max(limit.angle - limit.high, 0)};
}

static bool is_simulated(const ossa_ode_character *character, const ossa_ode_limb *limb) {
    return limb->pin && (limb->released || character->limbs[limb->info.parent].released);
}

void ossa_ode_reset_constraints(ossa_ode_character *character) {
    for (uint32_t b = 0; b < character->count; b++) {
        ossa_ode_limb *limb = &character->limbs[b];
        if (limb->pin) {
            void (*set)(dJointID) = is_simulated(character, limb) ? dJointEnable : dJointDisable;
            set(limb->pin);
            set(limb->stops);
            set(limb->muscle);
            for (int i = 0; i < 3; i++) {
                // The next step takes in what the pose does not need.
                limb->slack[i] = (ossa_vec2){2 * OSSA_PI, 2 * OSSA_PI};
            }
        }
    }
}

// ODE heeds a stop only once the angle is there, so one that this step will reach counts as
// reached.
static float reported_angle(float angle, float change, float low, float high) {
    float allowed = ossa_clamp(angle, low, high), past = angle - allowed;
    return past == 0 ? ossa_clamp(angle + change, low, high)
                     : allowed + (past - ossa_clamp(past, -GIVE, GIVE));
}

static void update_stops(ossa_ode_character *character, const ossa_body_state *now, uint32_t body,
                         float seconds) {
    ossa_ode_limb *limb = &character->limbs[body];
    stop stops[3], goals[3] = {0}; // a motor may go wherever the animation does
    find_stops(&limb->info.limits, ossa_ragdoll_angles(character->ragdoll, now, body), stops);
    if (limb->strength > 0) {
        find_stops(&limb->info.limits,
                   ossa_ragdoll_angles(character->ragdoll, character->animated, body), goals);
    }
    ossa_quat frame =
        ossa_quat_mul(now[limb->info.parent].frame.rotation, limb->info.in_parent.rotation);
    ossa_vec3 turning = ossa_vec3_scale(
        ossa_vec3_sub(now[body].angular_velocity, now[limb->info.parent].angular_velocity),
        seconds);
    for (int i = 0; i < 3; i++) {
        ossa_vec2 *slack = &limb->slack[i], used = excess_of(stops[i]),
                  needed = excess_of(goals[i]);
        slack->x = ossa_max(ossa_min(slack->x, used.x) - SLACK_RATE * seconds, needed.x);
        slack->y = ossa_max(ossa_min(slack->y, used.y) - SLACK_RATE * seconds, needed.y);

        ossa_vec3 axis = ossa_quat_rotate(frame, stops[i].axis);
        dJointSetAMotorAxis(limb->stops, i, 0, OSSA_XYZ(axis));
        float low = stops[i].low - slack->x, high = stops[i].high + slack->y;
        dJointSetAMotorAngle(
            limb->stops, i,
            reported_angle(stops[i].angle, ossa_vec3_dot(turning, axis), low, high));
        dJointSetAMotorParam(limb->stops, dParamLoStop + i * dParamGroup, low);
        dJointSetAMotorParam(limb->stops, dParamHiStop + i * dParamGroup, high);
    }
}

// The spin, relative to the parent, that keeps up with the animation and mends what is off.
static ossa_vec3 wanted_spin(const ossa_ode_character *character, const ossa_body_state *now,
                             uint32_t body, float seconds) {
    uint32_t parent = character->limbs[body].info.parent;
    const ossa_body_state *animated = character->animated;
    ossa_quat to_now = ossa_quat_mul(now[parent].frame.rotation,
                                     ossa_quat_inverse(animated[parent].frame.rotation));
    ossa_quat goal = ossa_quat_mul(to_now, animated[body].frame.rotation);
    ossa_vec3 error = ossa_quat_to_rotation_vector(
        ossa_quat_mul(goal, ossa_quat_inverse(now[body].frame.rotation)));
    ossa_vec3 spin =
        ossa_vec3_sub(animated[body].angular_velocity, animated[parent].angular_velocity);
    return ossa_vec3_add_scaled(ossa_quat_rotate(to_now, spin), error,
                                ossa_min(MUSCLE_RATE, 0.5f / seconds));
}

// Friction is a motor that wants no spin.
static void update_muscle(const ossa_ode_character *character, const ossa_body_state *now,
                          uint32_t body, float seconds) {
    const ossa_ode_limb *limb = &character->limbs[body];
    float share = limb->strength + character->options.joint_friction * stiffening_of(character);
    ossa_vec3 spin = {0, 0, 0};
    if (limb->strength > 0) {
        float ramp = ossa_min(limb->strength / character->options.joint_friction, 1);
        spin = ossa_vec3_scale(wanted_spin(character, now, body, seconds), ramp);
    }
    for (int i = 0; i < 3; i++) {
        dJointSetAMotorParam(limb->muscle, dParamVel + i * dParamGroup,
                             ossa_vec3_dot(spin, basis[i]));
        dJointSetAMotorParam(limb->muscle, dParamFMax + i * dParamGroup,
                             share * limb->info.holding_torque);
    }
}

// Measured by place, not speed: an iterative solver leaves a resting body with a trembling one.
static void watch_stillness(ossa_ode_character *character, const ossa_body_state *now,
                            float seconds) {
    float leeway = 1 + ossa_square(character->calm_seconds);
    bool moved = character->still_seconds == 0;
    for (uint32_t b = 0; b < character->count && !moved; b++) {
        ossa_frame change = ossa_frame_within(character->anchor[b].frame, now[b].frame);
        moved = ossa_vec3_length(change.position) > leeway * STILL_DISTANCE * character->size ||
                ossa_vec3_length(ossa_quat_axis_part(change.rotation)) > leeway * STILL_ANGLE / 2;
    }
    for (uint32_t b = 0; b < character->count && moved; b++) {
        character->anchor[b] = now[b];
    }
    character->still_seconds = moved ? seconds : character->still_seconds + seconds;
}

static bool is_limp(const ossa_ode_character *character) {
    for (uint32_t b = 0; b < character->count; b++) {
        if (!ossa_ode_is_limp(&character->limbs[b])) {
            return false;
        }
    }
    return true;
}

static void calm_down(ossa_ode_character *character, const ossa_body_state *now, float seconds) {
    float excess_energy = 0;
    for (uint32_t b = 0; b < character->count; b++) {
        float speed_squared = ossa_vec3_dot(now[b].linear_velocity, now[b].linear_velocity);
        excess_energy += character->limbs[b].info.mass *
                         (speed_squared - ossa_square(CALM_SPEED * character->size));
    }
    float calm = character->calm_seconds + (excess_energy < 0 ? seconds : -4 * seconds);
    bool settles = character->options.may_sleep && is_limp(character);
    character->calm_seconds = settles ? ossa_clamp(calm, 0, MAX_CALM_SECONDS) : 0;
}

bool ossa_ode_is_still(const ossa_ode_character *character) {
    return character->still_seconds >= STILL_SECONDS;
}

// Returns whether the character sleeps. ODE wakes it when something that moves touches it.
static bool try_to_sleep(ossa_ode_character *character) {
    bool awake = false;
    for (uint32_t b = 0; b < character->count; b++) {
        awake = awake || dBodyIsEnabled(character->limbs[b].body);
    }
    if (!awake) {
        return true;
    }
    if (character->sleeping) {
        character->sleeping = false;
        ossa_ode_wake(character);
    }
    if (!character->options.may_sleep || !is_limp(character) || !ossa_ode_is_still(character)) {
        return false;
    }
    for (uint32_t b = 0; b < character->count; b++) {
        dBodySetLinearVel(character->limbs[b].body, 0, 0, 0);
        dBodySetAngularVel(character->limbs[b].body, 0, 0, 0);
        dBodyDisable(character->limbs[b].body);
    }
    character->sleeping = true;
    return true;
}

void ossa_ode_prepare_step(ossa_ode_character *character, float seconds) {
    if (!(seconds > 0 && isfinite(seconds)) || try_to_sleep(character)) {
        return;
    }
    ossa_body_state now[OSSA_MAX_BODIES];
    ossa_ode_read_bodies(character, now);
    watch_stillness(character, now, seconds);
    calm_down(character, now, seconds);
    ossa_ode_clear_tangles(character);
    float damping = 1 - ossa_exp(-character->options.damping * stiffening_of(character) * seconds);
    for (uint32_t b = 0; b < character->count; b++) {
        const ossa_ode_limb *limb = &character->limbs[b];
        if (limb->released) {
            dBodySetAngularDamping(limb->body, damping);
        }
        if (is_simulated(character, limb)) {
            update_stops(character, now, b, seconds);
            update_muscle(character, now, b, seconds);
        }
    }
}
