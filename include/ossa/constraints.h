// Joints that follow others, as VRM's node constraints have them: twist bones, sleeves, armour.
// Apply them after IK and before springs.
#ifndef OSSA_CONSTRAINTS_H
#define OSSA_CONSTRAINTS_H

#include <ossa/pose.h>

OSSA_BEGIN_DECLARATIONS

// The set-up: plain data that names joints by node, so that it holds for a scene and its model.

typedef enum ossa_constraint_kind {
    OSSA_CONSTRAINT_ROLL,    // takes the source's turn from rest, but only about the axis
    OSSA_CONSTRAINT_AIM,     // points the axis at the source, by the shortest turn from rest
    OSSA_CONSTRAINT_ROTATION // takes the source's turn from rest, about its own axes
} ossa_constraint_kind;

typedef struct ossa_constraint {
    uint32_t node, source;
    uint32_t kind;  // an ossa_constraint_kind
    ossa_vec3 axis; // the node's own; a rotation constraint needs none
    float weight;   // from 0 (the rest rotation) to 1
} ossa_constraint;

typedef struct ossa_constraint_setup {
    uint32_t count;
    const ossa_constraint *constraints; // in any order, each node at most once
} ossa_constraint_setup;

#define OSSA_CONSTRAINTS_TAG OSSA_TAG('C', 'N', 'S', 'T')

// For ossa_scene_set_attachment, which carries the set-up into a model. The result points to the
// set-up's array.
OSSA_API ossa_attachment ossa_constraint_setup_pack(const ossa_constraint_setup *setup);

// The reverse. It checks all but the nodes, which only a model can tell.
OSSA_API ossa_result ossa_constraint_setup_unpack(const ossa_attachment *attachment,
                                                  ossa_constraint_setup *setup,
                                                  ossa_report *report);

// A checked set-up. It is immutable, and serves any number of characters and threads.
typedef struct ossa_constraints ossa_constraints;

// Copies the set-up; NULL takes the model's own, such as a VRM file's, or else none. The model must
// outlive the result. Refuses indices out of range, numbers that are not finite, and a node with
// two constraints. One that closes a circle is left out, with a warning. `allocator` may be NULL.
OSSA_API ossa_result ossa_constraints_create(const ossa_model *model,
                                             const ossa_constraint_setup *setup,
                                             const ossa_allocator *allocator,
                                             ossa_constraints **constraints, ossa_report *report);

// Accepts NULL.
OSSA_API void ossa_constraints_destroy(ossa_constraints *constraints);

// Replaces the constrained joints' rotations in the pose. `joints` is NULL before the pose is
// composed, or else its matrices, which are kept current. It has no state and does not allocate.
OSSA_API void ossa_constraints_apply(const ossa_constraints *constraints, ossa_pose *pose,
                                     ossa_matrix *joints);

OSSA_END_DECLARATIONS

#endif
