// Rigid bodies that stand for a character's bones, described for any physics engine: as proxies
// that follow the animation, or as a ragdoll that the pose follows. ode.h is one adapter.
//
// Bodies are in metres, whatever scale the skeleton has inside it at rest. Where a clip or the
// placement scales or mirrors a bone from there, its body's state says so.
#ifndef OSSA_RAGDOLL_H
#define OSSA_RAGDOLL_H

#include <ossa/pose.h>

OSSA_BEGIN_DECLARATIONS

#define OSSA_MAX_BODIES 64

typedef struct ossa_frame {
    ossa_vec3 position;
    ossa_quat rotation;
} ossa_frame;

typedef enum ossa_shape_kind {
    OSSA_SHAPE_SPHERE,
    OSSA_SHAPE_CAPSULE,
    OSSA_SHAPE_BOX
} ossa_shape_kind;

// Centred on its body's origin, which is also the centre of mass.
typedef struct ossa_shape {
    ossa_shape_kind kind;
    float radius;           // of a sphere or a capsule
    float half_height;      // of a capsule's cylinder, which lies along Y
    ossa_vec3 half_extents; // of a box
} ossa_shape;

// How far a body's constraint frame may turn from its parent's, in radians: it twists about X, and
// X swings inside an elliptical cone. With no swing at all it is a hinge.
typedef struct ossa_body_limits {
    float min_twist, max_twist;     // from -pi to pi
    float max_swing_y, max_swing_z; // about those axes, to either side; from 0 to pi
} ossa_body_limits;

// The set-up: plain data to edit. It names joints by node, and places everything in the model
// space of the rest pose.

typedef struct ossa_ragdoll_part {
    uint64_t ignored; // bit n: it does not collide with part n. One of the two saying so is enough.
    uint32_t node;
    uint32_t parent; // an earlier part, to which it is pinned at its node's origin; or OSSA_NONE
    ossa_shape shape;
    ossa_frame frame; // of the shape
    float mass;       // kilograms
    ossa_quat axes;   // of its constraint frame
    ossa_quat center; // of the parent's constraint frame: where `axes` is when all angles are 0
    ossa_body_limits limits;
} ossa_ragdoll_part;

typedef struct ossa_ragdoll_setup {
    uint32_t part_count;
    ossa_ragdoll_part parts[OSSA_MAX_BODIES];
} ossa_ragdoll_setup;

typedef struct ossa_ragdoll_fit_options {
    uint32_t size;
    ossa_allocator allocator; // for working memory
    float mass;               // kilograms in all; 0 gives the shapes the density of water
    float min_share;          // a bone with less of the skin joins its parent; 0.008
} ossa_ragdoll_fit_options;

OSSA_DEFAULTS(ossa_ragdoll_fit_options, ossa_ragdoll_fit_defaults, ossa_ragdoll_fit_fill_defaults);

// Fits shapes to the skin that each bone moves most, or around the bones of a model with no mesh.
// Knees and elbows become hinges, and the model's clips show which way they bend and widen the
// other limits. Fails with OSSA_ERROR_ARGUMENT when the model has no extent at all.
OSSA_API ossa_result ossa_ragdoll_fit(const ossa_model *model,
                                      const ossa_ragdoll_fit_options *options,
                                      ossa_ragdoll_setup *setup, ossa_report *report);

#define OSSA_RAGDOLL_TAG OSSA_TAG('R', 'A', 'G', 'D')

// For ossa_scene_set_attachment, which carries the set-up into baked files and glTF extras. The
// result points into `setup`.
OSSA_API ossa_attachment ossa_ragdoll_setup_pack(const ossa_ragdoll_setup *setup);

// The reverse. It checks all but the nodes, which only a model can tell.
OSSA_API ossa_result ossa_ragdoll_setup_unpack(const ossa_attachment *attachment,
                                               ossa_ragdoll_setup *setup, ossa_report *report);

// The ragdoll: a checked set-up, in the terms of a physics engine. It is immutable, and serves any
// number of characters and threads.
typedef struct ossa_ragdoll ossa_ragdoll;

// Copies the set-up. NULL takes the model's own, or else fits one. The model must outlive the
// result. Refuses sizes and masses that are not positive, limits out of range, and a node with two
// parts. `allocator` may be NULL.
OSSA_API ossa_result ossa_ragdoll_create(const ossa_model *model, const ossa_ragdoll_setup *setup,
                                         const ossa_allocator *allocator, ossa_ragdoll **ragdoll,
                                         ossa_report *report);

// Accepts NULL.
OSSA_API void ossa_ragdoll_destroy(ossa_ragdoll *ragdoll);

// Body n is made from part n.
typedef struct ossa_body_info {
    const char *name; // its joint's
    uint32_t joint;
    uint32_t parent; // an earlier body, or OSSA_NONE
    ossa_shape shape;
    float mass;
    ossa_vec3 inertia;             // kg m^2, about the body's own axes
    ossa_frame in_body, in_parent; // the constraint frames, each in its body's space
    ossa_body_limits limits;
    float holding_torque; // N m that hold it and the bodies below it level: a scale for motors
} ossa_body_info;

OSSA_API uint32_t ossa_ragdoll_body_count(const ossa_ragdoll *ragdoll);

// A body out of range gives a zeroed struct.
OSSA_API ossa_body_info ossa_ragdoll_body(const ossa_ragdoll *ragdoll, uint32_t body);

// The body that moves a joint: its own, or the nearest above it, or OSSA_NONE.
OSSA_API uint32_t ossa_ragdoll_body_of_joint(const ossa_ragdoll *ragdoll, uint32_t joint);

// Whether two bodies of one character collide. A body and its parent never do.
OSSA_API bool ossa_ragdoll_collides(const ossa_ragdoll *ragdoll, uint32_t a, uint32_t b);

// Between poses and bodies. Arrays of states have one for each body. Nothing here allocates.

typedef struct ossa_body_state {
    ossa_frame frame;
    ossa_vec3 linear_velocity;  // metres a second
    ossa_vec3 angular_velocity; // radians a second, about world axes

    // Of the shape along its own axes, from its size at rest. A negative x is a mirror, and all
    // zeros count as all ones.
    ossa_vec3 scale;
} ossa_body_state;

// Puts the bodies where the joints' world matrices have them. Their velocities are those that lead
// there from `previous` in `seconds`, or zero when it is NULL or no time passed. `previous` may be
// `bodies` itself.
OSSA_API void ossa_ragdoll_place_bodies(const ossa_ragdoll *ragdoll, const ossa_matrix *joints,
                                        const ossa_body_state *previous, float seconds,
                                        ossa_body_state *bodies);

// As ossa_ragdoll_body, with the shape, inertia, constraint frames and torque that the states'
// scales give it. Its mass stays.
OSSA_API ossa_body_info ossa_ragdoll_scaled_body(const ossa_ragdoll *ragdoll,
                                                 const ossa_body_state *bodies, uint32_t body);

// Turns the pose's joints to match the bodies, and writes all its world matrices. Bones keep their
// lengths, and joints with no body keep what the pose gives them. `placement` may be NULL.
OSSA_API void ossa_ragdoll_write_pose(const ossa_ragdoll *ragdoll, const ossa_body_state *bodies,
                                      const ossa_matrix *placement, ossa_pose *pose,
                                      ossa_matrix *joints);

// A body's twist (x) and swing (y, z), as its limits measure them. Zero without a parent.
OSSA_API ossa_vec3 ossa_ragdoll_angles(const ossa_ragdoll *ragdoll, const ossa_body_state *bodies,
                                       uint32_t body);

// For getting up: finds the turn about +Y and the level shift that bring a pose's model-space
// `joints` nearest to the bodies, with the floor at `floor_height`. Returns the metres by which the
// bodies still differ on average, so that the best of several clips can be chosen.
OSSA_API float ossa_ragdoll_match_placement(const ossa_ragdoll *ragdoll,
                                            const ossa_body_state *bodies,
                                            const ossa_matrix *joints, float floor_height,
                                            ossa_matrix *placement);

OSSA_END_DECLARATIONS

#endif
