// Vectors, quaternions and matrices with one vertex or one slot in each lane, for the kernels.
#ifndef OSSA_DEFORM_LANES_H
#define OSSA_DEFORM_LANES_H

#include "asset/mesh.h"
#include "base/simd.h"

typedef struct vvec3 {
    vfloat x, y, z;
} vvec3;

typedef struct vquat {
    vfloat x, y, z, w;
} vquat;

// A dual quaternion of any length.
typedef struct vmotion {
    vquat real, dual;
} vmotion;

// Each row ends in its translation.
typedef struct vmatrix {
    vquat rows[3];
} vmatrix;

// Vectors

SIMD_INLINE vvec3 vvec3_load(const ossa_vec3_block *block, size_t lane) {
    return (vvec3){vf_load(block->x.of + lane), vf_load(block->y.of + lane),
                   vf_load(block->z.of + lane)};
}

SIMD_INLINE vvec3 vvec3_scale(vvec3 v, vfloat factor) {
    return (vvec3){vf_mul(v.x, factor), vf_mul(v.y, factor), vf_mul(v.z, factor)};
}

// sum + v * factor
SIMD_INLINE vvec3 vvec3_add_scaled(vvec3 sum, vvec3 v, vfloat factor) {
    return (vvec3){vf_mul_add(v.x, factor, sum.x), vf_mul_add(v.y, factor, sum.y),
                   vf_mul_add(v.z, factor, sum.z)};
}

SIMD_INLINE vvec3 vvec3_select(vmask mask, vvec3 if_true, vvec3 if_false) {
    return (vvec3){vf_select(mask, if_true.x, if_false.x), vf_select(mask, if_true.y, if_false.y),
                   vf_select(mask, if_true.z, if_false.z)};
}

SIMD_INLINE vfloat vvec3_dot(vvec3 a, vvec3 b) {
    return vf_mul_add(a.z, b.z, vf_mul_add(a.y, b.y, vf_mul(a.x, b.x)));
}

// a * b - c * d
SIMD_INLINE vfloat vf_cross(vfloat a, vfloat b, vfloat c, vfloat d) {
    return vf_neg_mul_add(c, d, vf_mul(a, b));
}

SIMD_INLINE vvec3 vvec3_cross(vvec3 a, vvec3 b) {
    return (vvec3){vf_cross(a.y, b.z, a.z, b.y), vf_cross(a.z, b.x, a.x, b.z),
                   vf_cross(a.x, b.y, a.y, b.x)};
}

SIMD_INLINE vfloat vvec3_length_squared(vvec3 v) {
    return vvec3_dot(v, v);
}

SIMD_INLINE vmask vvec3_has_direction(vvec3 v) {
    return vf_less(vf_set(1e-30f), vvec3_length_squared(v));
}

SIMD_INLINE vvec3 vvec3_or_else(vvec3 v, vvec3 fallback) {
    return vvec3_select(vvec3_has_direction(v), v, fallback);
}

// Quaternions

SIMD_INLINE vquat vquat_set(const float quad[4]) {
    return (vquat){VF_LOAD_LANE(quad, 0), VF_LOAD_LANE(quad, 1), VF_LOAD_LANE(quad, 2),
                   VF_LOAD_LANE(quad, 3)};
}

SIMD_INLINE vquat vquat_zero(void) {
    return (vquat){vf_set(0), vf_set(0), vf_set(0), vf_set(0)};
}

SIMD_INLINE vquat vquat_scale(vquat q, vfloat factor) {
    return (vquat){vf_mul(q.x, factor), vf_mul(q.y, factor), vf_mul(q.z, factor),
                   vf_mul(q.w, factor)};
}

SIMD_INLINE vquat vquat_select(vmask mask, vquat if_true, vquat if_false) {
    return (vquat){vf_select(mask, if_true.x, if_false.x), vf_select(mask, if_true.y, if_false.y),
                   vf_select(mask, if_true.z, if_false.z), vf_select(mask, if_true.w, if_false.w)};
}

SIMD_INLINE vfloat vquat_dot(vquat a, vquat b) {
    return vf_mul_add(a.w, b.w, vf_mul_add(a.z, b.z, vf_mul_add(a.y, b.y, vf_mul(a.x, b.x))));
}

// sum + q * factor
SIMD_INLINE vquat vquat_add_scaled(vquat sum, vquat q, vfloat factor) {
    return (vquat){vf_mul_add(q.x, factor, sum.x), vf_mul_add(q.y, factor, sum.y),
                   vf_mul_add(q.z, factor, sum.z), vf_mul_add(q.w, factor, sum.w)};
}

// sum + q * (v, 0)
SIMD_INLINE vquat vquat_add_product(vquat sum, vquat q, vvec3 v) {
    return (vquat){
        vf_neg_mul_add(q.z, v.y, vf_mul_add(q.y, v.z, vf_mul_add(q.w, v.x, sum.x))),
        vf_neg_mul_add(q.x, v.z, vf_mul_add(q.z, v.x, vf_mul_add(q.w, v.y, sum.y))),
        vf_neg_mul_add(q.y, v.x, vf_mul_add(q.x, v.y, vf_mul_add(q.w, v.z, sum.z))),
        vf_neg_mul_add(q.z, v.z, vf_neg_mul_add(q.y, v.y, vf_neg_mul_add(q.x, v.x, sum.w)))};
}

// The vector part of `a` times the conjugate of `b`.
SIMD_INLINE vvec3 vquat_mul_conjugate(vquat a, vquat b) {
    return (vvec3){vf_neg_mul_add(a.y, b.z, vf_mul_add(a.z, b.y, vf_cross(a.x, b.w, a.w, b.x))),
                   vf_neg_mul_add(a.z, b.x, vf_mul_add(a.x, b.z, vf_cross(a.y, b.w, a.w, b.y))),
                   vf_neg_mul_add(a.x, b.y, vf_mul_add(a.y, b.x, vf_cross(a.z, b.w, a.w, b.z)))};
}

// Matrices

// A uniform scale, and then the motion.
SIMD_INLINE vmatrix vmatrix_from_motion(vmotion motion, vfloat scale) {
    vquat real = motion.real, dual = motion.dual;
    vfloat inverse = vf_div(vf_set(1), vquat_dot(real, real));
    vvec3 t = vvec3_scale(vquat_mul_conjugate(dual, real), inverse);
    vvec3 twice =
        vvec3_scale((vvec3){real.x, real.y, real.z}, vf_mul(inverse, vf_add(scale, scale)));
    vfloat xy = vf_mul(real.x, twice.y), xz = vf_mul(real.x, twice.z), yz = vf_mul(real.y, twice.z);
    vfloat not_x = vf_neg_mul_add(real.x, twice.x, scale);
    vfloat not_y = vf_neg_mul_add(real.y, twice.y, scale);
    return (vmatrix){{{vf_neg_mul_add(real.z, twice.z, not_y), vf_neg_mul_add(real.w, twice.z, xy),
                       vf_mul_add(real.w, twice.y, xz), t.x},
                      {vf_mul_add(real.w, twice.z, xy), vf_neg_mul_add(real.z, twice.z, not_x),
                       vf_neg_mul_add(real.w, twice.x, yz), t.y},
                      {vf_neg_mul_add(real.w, twice.y, xz), vf_mul_add(real.w, twice.x, yz),
                       vf_neg_mul_add(real.y, twice.y, not_x), t.z}}};
}

SIMD_INLINE vmatrix vmatrix_set(const ossa_matrix *matrix) {
    return (vmatrix){{vquat_set(matrix->m[0]), vquat_set(matrix->m[1]), vquat_set(matrix->m[2])}};
}

SIMD_INLINE vfloat row_times_vector(vquat row, vvec3 v) {
    return vf_mul_add(row.z, v.z, vf_mul_add(row.y, v.y, vf_mul(row.x, v.x)));
}

SIMD_INLINE vfloat row_times_point(vquat row, vvec3 p) {
    return vf_mul_add(row.z, p.z, vf_mul_add(row.y, p.y, vf_mul_add(row.x, p.x, row.w)));
}

SIMD_INLINE vvec3 vmatrix_apply_vector(const vmatrix *matrix, vvec3 v) {
    return (vvec3){row_times_vector(matrix->rows[0], v), row_times_vector(matrix->rows[1], v),
                   row_times_vector(matrix->rows[2], v)};
}

SIMD_INLINE vvec3 vmatrix_apply_point(const vmatrix *matrix, vvec3 point) {
    return (vvec3){row_times_point(matrix->rows[0], point), row_times_point(matrix->rows[1], point),
                   row_times_point(matrix->rows[2], point)};
}

#endif
