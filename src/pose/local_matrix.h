// Local matrices from quads, one to a lane.
#ifndef OSSA_POSE_LOCAL_MATRIX_H
#define OSSA_POSE_LOCAL_MATRIX_H

#include "base/simd.h"

// Rotations and the other arguments have one vector for each component.
typedef struct rotations {
    vfloat q[4];  // of any length
    vfloat twice; // 2 over the square of that
} rotations;

SIMD_INLINE rotations prepare_rotations(const vfloat q[4]) {
    vfloat norm = vf_add(vf_mul_add(q[1], q[1], vf_mul(q[0], q[0])),
                         vf_mul_add(q[3], q[3], vf_mul(q[2], q[2])));
    return (rotations){{q[0], q[1], q[2], q[3]}, vf_div(vf_set(2), vf_max(norm, vf_set(1e-30f)))};
}

SIMD_INLINE void build_local_matrix(const rotations *turn, const vfloat t[4], const vfloat s[4],
                                    vfloat m[3][4]) {
    const vfloat *q = turn->q, twice = turn->twice;
    vfloat x = vf_mul(q[0], twice), y = vf_mul(q[1], twice), z = vf_mul(q[2], twice);
    vfloat xy = vf_mul(q[0], y), xz = vf_mul(q[0], z), yz = vf_mul(q[1], z), w = q[3];
    vfloat less_xx = vf_neg_mul_add(q[0], x, vf_set(1));
    vfloat less_yy = vf_neg_mul_add(q[1], y, vf_set(1));
    m[0][0] = vf_mul(vf_neg_mul_add(q[2], z, less_yy), s[0]);
    m[0][1] = vf_mul(vf_neg_mul_add(w, z, xy), s[1]);
    m[0][2] = vf_mul(vf_mul_add(w, y, xz), s[2]);
    m[1][0] = vf_mul(vf_mul_add(w, z, xy), s[0]);
    m[1][1] = vf_mul(vf_neg_mul_add(q[2], z, less_xx), s[1]);
    m[1][2] = vf_mul(vf_neg_mul_add(w, x, yz), s[2]);
    m[2][0] = vf_mul(vf_neg_mul_add(w, y, xz), s[0]);
    m[2][1] = vf_mul(vf_mul_add(w, x, yz), s[1]);
    m[2][2] = vf_mul(vf_neg_mul_add(q[1], y, less_xx), s[2]);
    m[0][3] = t[0];
    m[1][3] = t[1];
    m[2][3] = t[2];
}

#endif
