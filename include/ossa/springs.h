// Spring bones: hair, tails and capes that trail behind the animation.
//
// Parameters mean what they do in VRM at 60 frames a second, whatever the real frame rate. Lengths
// and speeds are for the model at its rest size, and grow with a placement that scales it.
#ifndef OSSA_SPRINGS_H
#define OSSA_SPRINGS_H

#include <ossa/pose.h>

OSSA_BEGIN_DECLARATIONS

// The set-up: plain data that names joints by node, so that it holds for a scene and its model.

// A capsule that follows a node, or a sphere when its ends are the same.
typedef struct ossa_spring_collider {
    uint32_t node;
    ossa_vec3 start, end; // in the node's own space
    float radius;         // metres
} ossa_spring_collider;

// A node that swings after a weight at its tail.
typedef struct ossa_spring_bone {
    uint32_t node;
    uint32_t center;   // a node whose movement causes no swing; OSSA_NONE for the world
    ossa_vec3 tail;    // in the node's own space
    float radius;      // metres, of the ball at the tail that colliders push
    float stiffness;   // the pull back to the pose, in metres a second gained in each 1/60 s
    float drag;        // the fraction of its speed that the tail loses in each 1/60 s
    ossa_vec3 gravity; // in world space, in the units of the stiffness
    uint32_t first_obstacle, obstacle_count; // its part of the set-up's obstacles
} ossa_spring_bone;

// A stiffness of 1 and a drag of 0.5, with no tail, gravity or obstacles.
OSSA_DEFAULTS(ossa_spring_bone, ossa_spring_bone_defaults, ossa_spring_bone_fill_defaults);

#define OSSA_MAX_SPRING_OBSTACLES 1024 // for one bone

typedef struct ossa_spring_setup {
    uint32_t bone_count, collider_count, obstacle_count;
    const ossa_spring_bone *bones; // in any order, each node at most once
    const ossa_spring_collider *colliders;
    const uint32_t *obstacles; // indices of colliders; bones may share a run of them
} ossa_spring_setup;

#define OSSA_SPRINGS_TAG OSSA_TAG('S', 'P', 'R', 'G')

// Makes the attachment that carries a set-up into a model: pass it to ossa_scene_set_attachment,
// and then release `storage`. `allocator` may be NULL.
OSSA_API ossa_result ossa_spring_setup_pack(const ossa_spring_setup *setup,
                                            const ossa_allocator *allocator, ossa_bytes *storage,
                                            ossa_attachment *attachment, ossa_report *report);

// The reverse; the arrays point into the attachment. It checks all but the nodes, which only a
// model can tell.
OSSA_API ossa_result ossa_spring_setup_unpack(const ossa_attachment *attachment,
                                              ossa_spring_setup *setup, ossa_report *report);

// The simulation

// A checked set-up. It is immutable, and serves any number of characters and threads.
typedef struct ossa_springs ossa_springs;

// Copies the set-up; NULL takes the model's own, such as a VRM file's, or else none. The model must
// outlive the result. Refuses indices out of range, numbers that are not finite, and a node with
// two bones. `allocator` may be NULL.
OSSA_API ossa_result ossa_springs_create(const ossa_model *model, const ossa_spring_setup *setup,
                                         const ossa_allocator *allocator, ossa_springs **springs,
                                         ossa_report *report);

// Accepts NULL.
OSSA_API void ossa_springs_destroy(ossa_springs *springs);

// One character's swing: plain bytes in the caller's memory, aligned like malloc's.
typedef struct ossa_springs_state ossa_springs_state;

OSSA_API size_t ossa_springs_state_size(const ossa_springs *springs);

// Makes `memory` a state that starts, at rest, from the next pose, and returns it.
OSSA_API ossa_springs_state *ossa_springs_state_init(const ossa_springs *springs, void *memory);

typedef struct ossa_springs_options {
    uint32_t size;
    float weight;   // from 0 (the pose as it is) to 1; the simulation runs either way
    ossa_vec3 wind; // added to every bone's gravity

    // A character that moves more metres than this in one update was put there, and takes its
    // swing along undisturbed. The default is 2; 0 makes this update such a one.
    float teleport_distance;
} ossa_springs_options;

OSSA_DEFAULTS(ossa_springs_options, ossa_springs_defaults, ossa_springs_fill_defaults);
OSSA_API size_t ossa_springs_scratch_size(const ossa_springs *springs);

// Advances by `seconds`, and turns the bones in a freshly animated pose and in its world matrices.
// Negative or NaN seconds count as 0, and more than 0.25 as 0.25.
OSSA_API void ossa_springs_update(const ossa_springs *springs, const ossa_springs_options *options,
                                  float seconds, ossa_springs_state *state, ossa_pose *pose,
                                  ossa_matrix *joints, void *scratch);

OSSA_END_DECLARATIONS

#endif
