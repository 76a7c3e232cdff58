#include "rig/locals.h"

void ossa_displace_joint(uint32_t joint, const quad_matrix *space, quad offset, quad rotation,
                         ossa_pose *pose) {
    quad inverse_axes[3];
    float volume = quad_first(quad_invert_axes(*space, inverse_axes));
    quad own = quad_normalize(ossa_load_local(pose, OSSA_PLANE_ROTATIONS, joint));
    quad in_parent = quad_rotate(own, quad_combine(inverse_axes, offset));
    if (!(quad_dot(in_parent, in_parent) < INFINITY)) {
        return;
    }
    ossa_store_local(pose, OSSA_PLANE_TRANSLATIONS, joint,
                     vf_add(ossa_load_local(pose, OSSA_PLANE_TRANSLATIONS, joint), in_parent));
    float sine_squared = quad_dot(quad_only_xyz(rotation), rotation);
    if (sine_squared > 0) { // a mirror reverses the axis
        quad axis = quad_normalize(quad_combine(inverse_axes, rotation));
        ossa_turn_local(
            pose, joint,
            quad_add_scaled(quad_only_w(rotation), axis, copysignf(sqrtf(sine_squared), volume)));
    }
}

ossa_matrix ossa_placement_of(const ossa_model *model, const ossa_pose *pose,
                              const ossa_matrix *joints, uint32_t joint) {
    uint32_t root = ossa_root_above(model, joint);
    ossa_matrix local = ossa_matrix_from_transform(ossa_pose_joint(pose, root)), into_root;
    ossa_matrix_invert(&local, &into_root);
    return ossa_matrix_mul(&joints[root], &into_root);
}

void ossa_compose_subtree(const ossa_model *model, const ossa_pose *pose, uint32_t top,
                          const ossa_matrix *above, ossa_matrix *joints) {
    const uint32_t *parents = ossa_parents_of(model);
    const quad_matrix outer = quad_load_matrix(above);
    quad_store_matrix(&joints[top],
                      quad_multiply(quad_without_origin(outer), ossa_local_matrix(pose, top)));
    uint32_t end = top + 1;
    for (; end < pose->layout.joint_count && !ossa_leaves_subtree(parents[end], top); end++) {
        quad_store_matrix(&joints[end], quad_multiply(quad_load_matrix(&joints[parents[end]]),
                                                      ossa_local_matrix(pose, end)));
    }

    // The origin is added last, so that it is rounded once.
    const quad origin = quad_origin(outer);
    for (uint32_t joint = top; joint < end; joint++) {
        quad_store_matrix(&joints[joint], quad_translate(quad_load_matrix(&joints[joint]), origin));
    }
}

void ossa_shift_subtree(const ossa_model *model, uint32_t top, ossa_vec3 shift,
                        ossa_matrix *joints) {
    const quad offset = quad_of_vec3(shift);
    for (uint32_t joint = top, end = ossa_subtree_end(model, top); joint < end; joint++) {
        quad_store_matrix(&joints[joint], quad_translate(quad_load_matrix(&joints[joint]), offset));
    }
}

// From a joint's parent to the joint. A matrix's axes are exact wherever it is.
static quad bone_above(const ossa_model *model, const ossa_pose *pose, const ossa_matrix *joints,
                       uint32_t joint) {
    return quad_apply(quad_load_matrix(&joints[ossa_parents_of(model)[joint]]),
                      quad_only_xyz(ossa_load_local(pose, OSSA_PLANE_TRANSLATIONS, joint)));
}

static void set_origin(ossa_matrix *matrix, quad origin) {
    quad_store_matrix(matrix,
                      quad_translate(quad_without_origin(quad_load_matrix(matrix)), origin));
}

ossa_vec3 ossa_center_subtree(const ossa_model *model, const ossa_pose *pose, uint32_t top,
                              ossa_matrix *joints) {
    const uint32_t *parents = ossa_parents_of(model);
    quad from_root = vf_set(0);
    uint32_t root = top;
    for (; parents[root] != OSSA_NONE; root = parents[root]) {
        from_root = vf_add(from_root, bone_above(model, pose, joints, root));
    }
    ossa_vec3 shift = ossa_origin(&joints[root]);
    set_origin(&joints[top], from_root);
    for (uint32_t joint = top + 1, end = ossa_subtree_end(model, top); joint < end; joint++) {
        quad parent = quad_origin(quad_load_matrix(&joints[parents[joint]]));
        set_origin(&joints[joint], vf_add(parent, bone_above(model, pose, joints, joint)));
    }
    return shift;
}
