// Dual-quaternion skinning of one vector's worth of vertices, after Kavan, Collins, Zara and
// O'Sullivan, "Geometric Skinning with Approximate Dual Quaternion Blending" (2008).
#ifndef OSSA_DEFORM_DUAL_QUATERNION_H
#define OSSA_DEFORM_DUAL_QUATERNION_H

#include "deform/linear.h"

SIMD_INLINE vquat rotation_at(const ossa_skin_palette *palette, lanes at, size_t index) {
    return vquat_set(palette->motions[at.slots[index]].real);
}

// Of equal weights, the lowest slot's.
SIMD_INLINE vquat heaviest_rotation(const ossa_skin_palette *palette, lanes at) {
    vquat rotation = rotation_at(palette, at, 0);
    vfloat most = load_weight(at, 0);
    for (size_t index = 1; index < at.slot_count; index++) {
        vfloat weight = load_weight(at, index);
        rotation = vquat_select(vf_less(most, weight), rotation_at(palette, at, index), rotation);
        most = vf_max(most, weight);
    }
    return rotation;
}

// With stretches, a slot's motion also carries the vertex to where that slot takes it. So the
// blend's translation is the deformed position, which does not depend on the mesh's origin.
SIMD_INLINE void add_motion(const ossa_skin_palette *palette, bool stretched, lanes at,
                            size_t index, vfloat weight, vmotion *sum) {
    vquat real = rotation_at(palette, at, index);
    vquat dual = vquat_set(palette->motions[at.slots[index]].dual);
    if (stretched) {
        vmatrix stretch = vmatrix_set(&palette->stretches[at.slots[index]]);
        dual = vquat_add_product(dual, real,
                                 vmatrix_apply_vector(&stretch, load_input(at, OSSA_POSITIONS)));
    }
    sum->real = vquat_add_scaled(sum->real, real, weight);
    sum->dual = vquat_add_scaled(sum->dual, dual, weight);
}

// Each rotation is blended the short way round from the heaviest. Between two, that is the same
// way from either.
SIMD_INLINE vmatrix blend_motions(const ossa_skin_palette *palette, bool stretched, lanes at) {
    vmotion sum = {vquat_zero(), vquat_zero()};
    vquat heaviest = at.few ? rotation_at(palette, at, 0) : heaviest_rotation(palette, at);
    if (at.few) {
        add_motion(palette, stretched, at, 0, at.few == 1 ? vf_set(1) : load_weight(at, 0), &sum);
    }
    for (size_t index = at.few != 0; index < at.slot_count; index++) {
        vfloat side = vquat_dot(rotation_at(palette, at, index), heaviest);
        add_motion(palette, stretched, at, index, vf_flip_sign(load_weight(at, index), side), &sum);
    }
    return vmatrix_from_motion(sum, vf_set(stretched ? 1 : palette->scale));
}

SIMD_INLINE skinned skin_rigid(const ossa_skin_palette *palette, lanes at) {
    vmatrix motion = at.few == 1 ? vmatrix_set(&palette->lone_motions[at.slots[0]])
                                 : blend_motions(palette, false, at);
    return (skinned){{vmatrix_apply_point(&motion, load_input(at, OSSA_POSITIONS)),
                      vmatrix_apply_vector(&motion, load_input(at, OSSA_NORMALS)),
                      vmatrix_apply_vector(&motion, load_input(at, OSSA_TANGENTS))},
                     vf_set(0)};
}

SIMD_INLINE skinned skin_stretched(const ossa_skin_palette *palette, lanes at) {
    vmatrix motion = blend_motions(palette, true, at);
    vvec3 position = {motion.rows[0].w, motion.rows[1].w, motion.rows[2].w};
    if (at.few == 1) {
        motion = vmatrix_set(&palette->lone_motions[at.slots[0]]);
    }
    skinned bent = apply_blend(palette->normal_matrices, at);
    vvec3 normal = vmatrix_apply_vector(&motion, bent.of[OSSA_NORMALS]);
    vvec3 tangent = apply_blend(palette->stretches, at).of[OSSA_TANGENTS];
    return (skinned){{position, normal, vmatrix_apply_vector(&motion, tangent)}, bent.mirror};
}

#endif
