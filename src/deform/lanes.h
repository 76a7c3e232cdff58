// Vectors, quaternions and matrices with one vertex in each lane, for the kernels.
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

typedef struct vmatrix {
    vfloat m[3][4];
} vmatrix;

// Vectors

SIMD_INLINE vvec3 vvec3_load(const ossa_vec3_block *block, size_t lane) {
    return (vvec3){vf_load(block->x.of + lane), vf_load(block->y.of + lane),
                   vf_load(block->z.of + lane)};
}

SIMD_INLINE vvec3 vvec3_scale(vvec3 v, vfloat factor) {
    return (vvec3){vf_mul(v.x, factor), vf_mul(v.y, factor), vf_mul(v.z, factor)};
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
    vmask keep = vvec3_has_direction(v);
    return (vvec3){vf_select(keep, v.x, fallback.x), vf_select(keep, v.y, fallback.y),
                   vf_select(keep, v.z, fallback.z)};
}

// A vector that has no direction takes the fallback's, or failing that, z.
SIMD_INLINE vvec3 vvec3_normalize(vvec3 v, vvec3 fallback) {
    vfloat length_squared = vvec3_length_squared(v);
    if (!vm_all(vvec3_has_direction(v))) {
        v = vvec3_or_else(v, vvec3_or_else(fallback, (vvec3){vf_set(0), vf_set(0), vf_set(1)}));
        length_squared = vvec3_length_squared(v);
    }
    return vvec3_scale(v, vf_inverse_sqrt(length_squared));
}

// Quaternions

SIMD_INLINE vquat vquat_set(const ossa_quat *q) {
    return (vquat){vf_set(q->x), vf_set(q->y), vf_set(q->z), vf_set(q->w)};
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

// A uniform scale, and then the rigid motion of a dual quaternion of any length.
SIMD_INLINE vmatrix vmatrix_from_dual_quaternion(vquat real, vquat dual, vfloat scale) {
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
    vmatrix result;
    SIMD_UNROLL
    for (int i = 0; i < 12; i++) {
        result.m[i / 4][i % 4] = vf_set(matrix->m[i / 4][i % 4]);
    }
    return result;
}

SIMD_INLINE vfloat row_times_vector(const vfloat row[4], vvec3 v) {
    return vf_mul_add(row[2], v.z, vf_mul_add(row[1], v.y, vf_mul(row[0], v.x)));
}

SIMD_INLINE vfloat row_times_point(const vfloat row[4], vvec3 p) {
    return vf_mul_add(row[2], p.z, vf_mul_add(row[1], p.y, vf_mul_add(row[0], p.x, row[3])));
}

SIMD_INLINE vvec3 vmatrix_apply_vector(const vmatrix *matrix, vvec3 v) {
    return (vvec3){row_times_vector(matrix->m[0], v), row_times_vector(matrix->m[1], v),
                   row_times_vector(matrix->m[2], v)};
}

SIMD_INLINE vvec3 vmatrix_apply_point(const vmatrix *matrix, vvec3 point) {
    return (vvec3){row_times_point(matrix->m[0], point), row_times_point(matrix->m[1], point),
                   row_times_point(matrix->m[2], point)};
}

#endif
