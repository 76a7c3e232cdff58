#include "play/model_space.h"

#include "pose/pose.h"

static ossa_quat rotation_of(const ossa_pose *pose, size_t joint) {
    const float *quad = pose->quads + 4 * joint;
    return (ossa_quat){quad[0], quad[1], quad[2], quad[3]};
}

static void set_rotation(ossa_pose *pose, size_t joint, ossa_quat q) {
    ossa_write_quad(pose->quads + 4 * joint, q.x, q.y, q.z, q.w);
}

// Parents come first, so one pass takes each rotation to model space.
static void compose_rotations(const ossa_model *model, const ossa_pose *pose, ossa_quat *facings) {
    const uint32_t *parents = ossa_model_parents(model);
    for (uint32_t j = 0; j < pose->layout.joint_count; j++) {
        ossa_quat local = rotation_of(pose, j);
        facings[j] = parents[j] == OSSA_NONE ? local : ossa_quat_mul(facings[parents[j]], local);
    }
}

// Replaces each wanted facing by the one that the mask leads to, and writes into `layer` the local
// rotation that would reach the wanted one from there. Where the mask eases in, the first joints
// take a part of the correction, and the first whole one takes the rest.
static void aim_joints(const ossa_model *model, const ossa_pose *base, const float *mask,
                       ossa_quat *facings, ossa_pose *layer) {
    const uint32_t *parents = ossa_model_parents(model);
    for (uint32_t j = 0; j < base->layout.joint_count; j++) {
        ossa_quat parent = parents[j] == OSSA_NONE ? ossa_quat_identity() : facings[parents[j]];
        ossa_quat local = rotation_of(base, j);
        float share = mask ? mask[j] : 1;
        if (share > 0) {
            ossa_quat wanted = ossa_quat_mul(ossa_quat_inverse(parent), facings[j]);
            set_rotation(layer, j, wanted);
            if (share >= 1) {
                continue;
            }
            local = ossa_quat_nlerp(local, wanted, share);
        }
        facings[j] = ossa_quat_mul(parent, local);
    }
}

void ossa_localize_override(const ossa_model *model, const ossa_pose *base, const float *mask,
                            ossa_pose *layer, ossa_quat *room) {
    compose_rotations(model, layer, room);
    aim_joints(model, base, mask, room, layer);
}

void ossa_localize_addition(const ossa_model *model, const ossa_pose *base, const float *mask,
                            const ossa_pose *reference, ossa_pose *layer, ossa_quat *room) {
    size_t count = base->layout.joint_count;
    ossa_quat *wanted = room, *in_reference = room + count, *in_base = room + 2 * count;
    compose_rotations(model, layer, wanted);
    compose_rotations(model, reference, in_reference);
    compose_rotations(model, base, in_base);
    for (size_t j = 0; j < count; j++) {
        ossa_quat turn = ossa_quat_mul(wanted[j], ossa_quat_inverse(in_reference[j]));
        wanted[j] = ossa_quat_mul(turn, in_base[j]);
    }
    aim_joints(model, base, mask, wanted, layer);
    for (size_t j = 0; j < count; j++) {
        ossa_quat turn =
            ossa_quat_mul(ossa_quat_inverse(rotation_of(base, j)), rotation_of(layer, j));
        set_rotation(layer, j, ossa_quat_mul(rotation_of(reference, j), turn));
    }
}
