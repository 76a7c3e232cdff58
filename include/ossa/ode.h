// One character's bodies in the caller's Open Dynamics Engine world. Link ossa::ode.
//
// The caller initialises ODE, owns the world and the space, and steps them:
//
//     each frame:  ossa_ode_follow with the animated pose
//     each step:   ossa_ode_prepare_step, find contacts, dWorldQuickStep
//     each frame:  ossa_ode_read_bodies, ossa_ragdoll_write_pose
//
// Calls on one world must come from one thread at a time. A body out of range is ignored. ODE
// allocates its own objects, and aborts when it cannot.
#ifndef OSSA_ODE_H
#define OSSA_ODE_H

#include <ossa/ragdoll.h>

OSSA_BEGIN_DECLARATIONS

// What dWorldID, dSpaceID, dBodyID, dGeomID and dJointGroupID point to.
struct dxWorld;
struct dxSpace;
struct dxBody;
struct dxGeom;
struct dxJointGroup;

typedef struct ossa_ode_character ossa_ode_character;

typedef struct ossa_ode_options {
    uint32_t size;
    ossa_allocator allocator;
    float joint_friction; // a fraction of each body's holding_torque; 0.08
    float damping;        // the rate, per second, at which spin is lost; 1.5
    bool may_sleep;       // a limp character settles, and then is not simulated; on by default
    uint8_t reserved[7];
} ossa_ode_options;

OSSA_DEFAULTS(ossa_ode_options, ossa_ode_defaults, ossa_ode_fill_defaults);

// Adds kinematic bodies, where the joints' world matrices have them. The ragdoll, the world and the
// space must outlive the character. It leaves the user data of its bodies and geoms to the caller.
OSSA_API ossa_result ossa_ode_character_create(const ossa_ragdoll *ragdoll, struct dxWorld *world,
                                               struct dxSpace *space, const ossa_matrix *joints,
                                               const ossa_ode_options *options,
                                               ossa_ode_character **character, ossa_report *report);

// Accepts NULL.
OSSA_API void ossa_ode_character_destroy(ossa_ode_character *character);

// Who moves the bodies. Both calls act on `body` and all below it, or on all for OSSA_NONE.

// Makes them kinematic proxies: they follow the animation, and push what is in their way.
OSSA_API void ossa_ode_animate(ossa_ode_character *character, uint32_t body);

// Hands them over to physics, with the velocities that they have. Motors pull them toward the
// animation with `strength` times their holding_torque: 0 is limp, and 5 follows most clips.
OSSA_API void ossa_ode_release(ossa_ode_character *character, uint32_t body, float strength);

// Gives the animation's world matrices for `seconds` from now: kinematic bodies arrive there after
// steps of that length in all, and motors aim there. Shapes take the bones' scale at once.
// Matrices that are not finite are ignored.
OSSA_API void ossa_ode_follow(ossa_ode_character *character, const ossa_matrix *joints,
                              float seconds);

// Puts all bodies there at once, at rest, without pushing anything on the way.
OSSA_API void ossa_ode_teleport(ossa_ode_character *character, const ossa_matrix *joints);

// For a game that moves its origin: adds `shift` to all its bodies, and disturbs nothing else.
OSSA_API void ossa_ode_shift_origin(ossa_ode_character *character, ossa_vec3 shift);

// Updates limits and motors. Call it before each step of the world, with the step's length.
OSSA_API void ossa_ode_prepare_step(ossa_ode_character *character, float seconds);

OSSA_API void ossa_ode_read_bodies(const ossa_ode_character *character, ossa_body_state *bodies);

// Whether every body has been almost at rest for half a second.
OSSA_API bool ossa_ode_is_still(const ossa_ode_character *character);

// Contacts and hits

// For the caller's near callback: false when both geoms are this character's and must not collide.
OSSA_API bool ossa_ode_allows_contact(const ossa_ode_character *character, struct dxGeom *a,
                                      struct dxGeom *b);

// For a caller that has no near callback: adds to `contacts` those of everything in the space and
// the spaces within it, with one coefficient of friction. Empty the group after the step. A
// quadtree space does not list its members, so spaces in one touch others but not themselves.
OSSA_API void ossa_ode_add_contacts(struct dxWorld *world, struct dxSpace *space,
                                    struct dxJointGroup *contacts,
                                    ossa_ode_character *const *characters, uint32_t character_count,
                                    float friction);

typedef struct ossa_body_hit {
    uint32_t body, joint;
    const char *name; // the joint's
    ossa_vec3 point, normal;
    float distance;
} ossa_body_hit;

// Finds the first of the character's bodies within `length` metres along the ray.
OSSA_API bool ossa_ode_cast_ray(const ossa_ode_character *character, ossa_vec3 origin,
                                ossa_vec3 direction, float length, ossa_body_hit *hit);

// Strikes a released body at a world point, with an impulse in newton seconds.
OSSA_API void ossa_ode_push(ossa_ode_character *character, uint32_t body, ossa_vec3 point,
                            ossa_vec3 impulse);

// Between bodies and ODE's objects: OSSA_NONE for another's geom, and NULL out of range.
OSSA_API uint32_t ossa_ode_body_of_geom(const ossa_ode_character *character, struct dxGeom *geom);
OSSA_API struct dxBody *ossa_ode_body(const ossa_ode_character *character, uint32_t body);

OSSA_END_DECLARATIONS

#endif
