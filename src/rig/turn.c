#include "rig/turn.h"

bool ossa_pivot_init(const ossa_pose *pose, const ossa_matrix *joints, uint32_t joint,
                     ossa_pivot *pivot) {
    const ossa_matrix *matrix = &joints[joint];
    pivot->joint = joint;
    pivot->local = ossa_pose_joint(pose, joint);
    pivot->turn = ossa_quat_identity();
    pivot->origin = ossa_origin(matrix);

    ossa_vec3 scale = pivot->local.scale;
    ossa_vec3 x = ossa_vec3_scale(ossa_matrix_column(matrix, 0), 1 / scale.x);
    ossa_vec3 y = ossa_vec3_scale(ossa_matrix_column(matrix, 1), 1 / scale.y);
    ossa_vec3 z = ossa_vec3_scale(ossa_matrix_column(matrix, 2), 1 / scale.z);
    ossa_vec3 across_x = ossa_vec3_cross(y, z);
    float volume = ossa_vec3_dot(x, across_x);
    float inverse = 1 / volume;
    pivot->axes[0] = x;
    pivot->axes[1] = y;
    pivot->axes[2] = z;
    pivot->inverse_rows[0] = ossa_vec3_scale(across_x, inverse);
    pivot->inverse_rows[1] = ossa_vec3_scale(ossa_vec3_cross(z, x), inverse);
    pivot->inverse_rows[2] = ossa_vec3_scale(ossa_vec3_cross(x, y), inverse);
    pivot->handedness = volume < 0 ? -1.0f : 1.0f;
    return fabsf(volume) > 1e-30f && fabsf(volume) < 1e30f && ossa_vec3_is_finite(pivot->origin);
}

bool ossa_joint_is_below(const ossa_model *model, uint32_t joint, uint32_t ancestor) {
    if (joint >= ossa_model_joint_count(model) || ancestor >= joint) {
        return false;
    }
    const uint32_t *parents = ossa_model_parents(model);
    while (joint != OSSA_NONE && joint > ancestor) {
        joint = parents[joint];
    }
    return joint == ancestor;
}

// In depth-first order, a subtree ends at the first joint whose parent comes before its root.
static bool leaves_subtree(uint32_t parent, uint32_t root) {
    return parent == OSSA_NONE || parent < root;
}

uint32_t ossa_subtree_end(const ossa_model *model, uint32_t joint) {
    const uint32_t *parents = ossa_model_parents(model);
    uint32_t count = ossa_model_joint_count(model);
    uint32_t end = joint + 1;
    while (end < count && !leaves_subtree(parents[end], joint)) {
        end++;
    }
    return end;
}

ossa_matrix ossa_rest_matrix(const ossa_model *model, uint32_t joint) {
    ossa_matrix matrix = ossa_matrix_identity();
    while (joint < ossa_model_joint_count(model)) {
        ossa_joint_info info = ossa_model_joint(model, joint);
        ossa_matrix local = ossa_matrix_from_transform(info.rest);
        matrix = ossa_matrix_mul(&local, &matrix);
        joint = info.parent;
    }
    return matrix;
}

ossa_matrix *ossa_rest_matrices(const ossa_model *model, ossa_arena *arena) {
    ossa_matrix *matrices = OSSA_ARENA_NEW(arena, ossa_matrix, ossa_model_joint_count(model));
    for (uint32_t joint = 0; matrices && joint < ossa_model_joint_count(model); joint++) {
        ossa_joint_info info = ossa_model_joint(model, joint);
        matrices[joint] = ossa_matrix_from_transform(info.rest);
        if (info.parent != OSSA_NONE) {
            matrices[joint] = ossa_matrix_mul(&matrices[info.parent], &matrices[joint]);
        }
    }
    return matrices;
}

// Replaces `matrix` by motion * matrix, in whole rows, which compilers turn into vector code.
static inline void premultiply(const ossa_matrix *motion, ossa_matrix *matrix) {
    static const float last_row[4] = {0, 0, 0, 1};
    const ossa_matrix before = *matrix;
    ossa_matrix after;
    for (int row = 0; row < 3; row++) {
        const float *left = motion->m[row];
        for (int column = 0; column < 4; column++) {
            after.m[row][column] = left[0] * before.m[0][column] + left[1] * before.m[1][column] +
                                   left[2] * before.m[2][column] + left[3] * last_row[column];
        }
    }
    *matrix = after;
}

// What the pivot's turn does to the matrices of its subtree: into its space, turn, and out again.
static ossa_matrix motion_of(const ossa_pivot *pivot) {
    const ossa_vec3 *rows = pivot->inverse_rows, *axes = pivot->axes, origin = pivot->origin;
    ossa_matrix motion = {{{rows[0].x, rows[0].y, rows[0].z, -ossa_vec3_dot(rows[0], origin)},
                           {rows[1].x, rows[1].y, rows[1].z, -ossa_vec3_dot(rows[1], origin)},
                           {rows[2].x, rows[2].y, rows[2].z, -ossa_vec3_dot(rows[2], origin)}}};
    ossa_matrix turn =
        ossa_matrix_from_transform((ossa_transform){.rotation = pivot->turn, .scale = {1, 1, 1}});
    ossa_matrix out = {{{axes[0].x, axes[1].x, axes[2].x, origin.x},
                        {axes[0].y, axes[1].y, axes[2].y, origin.y},
                        {axes[0].z, axes[1].z, axes[2].z, origin.z}}};
    premultiply(&turn, &motion);
    premultiply(&out, &motion);
    return motion;
}

static void turn_in_pose(const ossa_pivot *pivot, ossa_pose *pose) {
    ossa_transform local = pivot->local;
    local.rotation = ossa_unit_quat(ossa_quat_mul(local.rotation, pivot->turn));
    ossa_pose_set_joint(pose, pivot->joint, local);
}

void ossa_apply_turns(const ossa_model *model, const ossa_pivot *pivots, uint32_t count,
                      ossa_pose *pose, ossa_matrix *joints) {
    ossa_matrix motions[OSSA_MAX_CHAIN_LENGTH];
    if (count == 0) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        turn_in_pose(&pivots[i], pose);
        motions[i] = motion_of(&pivots[i]);
        if (i > 0) {
            premultiply(&motions[i - 1], &motions[i]);
        }
    }

    // Each joint moves once, with the deepest pivot above it.
    const uint32_t *parents = ossa_model_parents(model);
    uint32_t joint_count = ossa_model_joint_count(model);
    uint32_t deepest = 0;
    premultiply(&motions[0], &joints[pivots[0].joint]);
    for (uint32_t joint = pivots[0].joint + 1; joint < joint_count; joint++) {
        while (leaves_subtree(parents[joint], pivots[deepest].joint)) {
            if (deepest-- == 0) {
                return;
            }
        }
        deepest += deepest + 1 < count && joint == pivots[deepest + 1].joint;
        premultiply(&motions[deepest], &joints[joint]);
    }
}

// Sets the pivot's turn from a rotation in the space of the matrices.
static void turn_by(ossa_pivot *pivot, ossa_quat rotation) {
    ossa_vec3 axis_part = ossa_quat_axis_part(rotation);
    ossa_vec3 axis = ossa_direction(ossa_vector_into(pivot, axis_part));
    float sine = ossa_vec3_length(axis_part) * pivot->handedness;
    pivot->turn = ossa_unit_quat(ossa_quat_of_parts(ossa_vec3_scale(axis, sine), rotation.w));
}

void ossa_turn_joint(const ossa_model *model, uint32_t joint, ossa_quat rotation, ossa_pose *pose,
                     ossa_matrix *joints) {
    ossa_pivot pivot;
    if (joint < ossa_model_joint_count(model) && ossa_pivot_init(pose, joints, joint, &pivot)) {
        turn_by(&pivot, rotation);
        ossa_apply_turns(model, &pivot, 1, pose, joints);
    }
}

void ossa_turn_joint_alone(uint32_t joint, ossa_quat rotation, ossa_pose *pose,
                           ossa_matrix *joints) {
    ossa_pivot pivot;
    if (ossa_pivot_init(pose, joints, joint, &pivot)) {
        turn_by(&pivot, rotation);
        turn_in_pose(&pivot, pose);
        ossa_matrix motion = motion_of(&pivot);
        premultiply(&motion, &joints[joint]);
    }
}

void ossa_move_joint(const ossa_model *model, uint32_t joint, ossa_vec3 offset, ossa_pose *pose,
                     ossa_matrix *joints) {
    ossa_pivot pivot;
    if (joint >= ossa_model_joint_count(model) || !ossa_vec3_is_finite(offset) ||
        !ossa_pivot_init(pose, joints, joint, &pivot)) {
        return;
    }
    ossa_vec3 in_parent = ossa_quat_rotate(pivot.local.rotation, ossa_vector_into(&pivot, offset));
    pivot.local.translation = ossa_vec3_add(pivot.local.translation, in_parent);
    ossa_pose_set_joint(pose, joint, pivot.local);
    for (uint32_t end = ossa_subtree_end(model, joint); joint < end; joint++) {
        joints[joint].m[0][3] += offset.x;
        joints[joint].m[1][3] += offset.y;
        joints[joint].m[2][3] += offset.z;
    }
}
