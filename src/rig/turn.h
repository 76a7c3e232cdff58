// Turning joints in a pose while keeping its composed matrices current.
#ifndef OSSA_RIG_TURN_H
#define OSSA_RIG_TURN_H

#include "base/memory.h"
#include "rig/geometry.h"
#include <ossa/ik.h>

// The space in which a joint turns: its matrix without its own scale. Solving there is exact
// whatever scale, shear or mirror lies above the joint.
typedef struct ossa_pivot {
    uint32_t joint;
    ossa_transform local;
    ossa_vec3 origin;
    ossa_vec3 axes[3];
    ossa_vec3 inverse_rows[3];
    float handedness; // -1 in a mirrored space, else 1
    ossa_quat turn;   // what a solver adds to the joint's rotation, in this space
} ossa_pivot;

// Returns false when the space is flat or not finite. The joint must be in range.
bool ossa_pivot_init(const ossa_pose *pose, const ossa_matrix *joints, uint32_t joint,
                     ossa_pivot *pivot);

static inline ossa_vec3 ossa_vector_into(const ossa_pivot *pivot, ossa_vec3 v) {
    const ossa_vec3 *rows = pivot->inverse_rows;
    return (ossa_vec3){ossa_vec3_dot(rows[0], v), ossa_vec3_dot(rows[1], v),
                       ossa_vec3_dot(rows[2], v)};
}

static inline ossa_vec3 ossa_point_into(const ossa_pivot *pivot, ossa_vec3 point) {
    return ossa_vector_into(pivot, ossa_vec3_sub(point, pivot->origin));
}

static inline ossa_vec3 ossa_vector_out_of(const ossa_pivot *pivot, ossa_vec3 v) {
    ossa_vec3 sum = ossa_vec3_scale(pivot->axes[0], v.x);
    sum = ossa_vec3_add_scaled(sum, pivot->axes[1], v.y);
    return ossa_vec3_add_scaled(sum, pivot->axes[2], v.z);
}

static inline ossa_vec3 ossa_point_out_of(const ossa_pivot *pivot, ossa_vec3 point) {
    return ossa_vec3_add(pivot->origin, ossa_vector_out_of(pivot, point));
}

// Whether `joint` is in range and somewhere below `ancestor`.
bool ossa_joint_is_below(const ossa_model *model, uint32_t joint, uint32_t ancestor);

// One past the last joint of the subtree.
uint32_t ossa_subtree_end(const ossa_model *model, uint32_t joint);

// Applies the turns of up to OSSA_MAX_CHAIN_LENGTH pivots, each below the one before.
void ossa_apply_turns(const ossa_model *model, const ossa_pivot *pivots, uint32_t count,
                      ossa_pose *pose, ossa_matrix *joints);

// Like ossa_turn_joint, but it leaves the matrices below the joint for the caller to compose.
void ossa_turn_joint_alone(uint32_t joint, ossa_quat rotation, ossa_pose *pose,
                           ossa_matrix *joints);

// Every joint's matrix in the rest pose, in model space; NULL when memory runs out.
ossa_matrix *ossa_rest_matrices(const ossa_model *model, ossa_arena *arena);

// A joint's matrix in the rest pose, in model space. It takes time in proportion to the depth.
ossa_matrix ossa_rest_matrix(const ossa_model *model, uint32_t joint);

// The rotation in a matrix that may be scaled or mirrored.
static inline ossa_quat ossa_rotation_of(const ossa_matrix *m) {
    return ossa_matrix_to_transform(m).rotation;
}

#endif
