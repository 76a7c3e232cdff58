// What a character holds in ODE, and conversions to and from ODE's numbers.
#ifndef OSSA_ODE_CHARACTER_H
#define OSSA_ODE_CHARACTER_H

#include "rig/ragdoll/ragdoll.h"
#include <ode/ode.h>
#include <ossa/ode.h>

typedef struct ossa_ode_limb {
    ossa_body_info info; // at this scale
    ossa_vec3 scale;
    dBodyID body;
    dGeomID geom;

    // ODE has no cone limit, and its stops misbehave on an axis that also has a motor. So a
    // constraint is a ball joint and two angular motors, whose axes are set at each step.
    dJointID pin, stops, muscle;
    bool released;
    float strength;
    ossa_vec2 slack[3]; // radians by which each stop is widened, to start from any pose
    uint64_t tangled;   // the bodies that it overlapped when released, and still does
} ossa_ode_limb;

struct ossa_ode_character {
    ossa_ode_options options;
    const ossa_ragdoll *ragdoll;
    uint32_t count;
    float size;          // metres: the cube root of its volume
    float still_seconds; // for which no body has strayed
    float calm_seconds;  // for which it has been limp, and slow as a whole
    bool sleeping;
    dGeomID ray;
    ossa_ode_limb limbs[OSSA_MAX_BODIES];
    ossa_body_state animated[OSSA_MAX_BODIES];
    ossa_body_state anchor[OSSA_MAX_BODIES]; // where the bodies were when they last moved much
};

static inline ossa_vec3 ossa_from_ode(const dReal *v) {
    return (ossa_vec3){(float)v[0], (float)v[1], (float)v[2]};
}

static inline bool ossa_ode_is_limp(const ossa_ode_limb *limb) {
    return limb->released && limb->strength == 0;
}

// Passes a vector to ODE as three arguments.
#define OSSA_XYZ(v) (v).x, (v).y, (v).z

void ossa_ode_wake(ossa_ode_character *character);

// Creates the joints between a body and its parent.
void ossa_ode_add_constraint(ossa_ode_character *character, dWorldID world, uint32_t body);

// Turns each constraint on or off, as its bodies need, and loosens the limits around the pose.
void ossa_ode_reset_constraints(ossa_ode_character *character);

// Pins each body where the animation has its joint, which joints without a body may have moved.
void ossa_ode_move_pins(ossa_ode_character *character);

// Notes the bodies that overlap now, or forgets those that have parted.
void ossa_ode_find_tangles(ossa_ode_character *character);
void ossa_ode_clear_tangles(ossa_ode_character *character);

#endif
