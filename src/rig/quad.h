// Vectors, rotations and matrix rows in one register each, for the solvers' inner loops. They use
// the SIMD that every CPU of the platform has, unfused, so the bits are the same everywhere.
#ifndef OSSA_RIG_QUAD_H
#define OSSA_RIG_QUAD_H

#if defined(__x86_64__) || defined(_M_X64)
#define OSSA_SIMD_SSE2
#elif defined(__aarch64__) || defined(_M_ARM64)
#define OSSA_SIMD_NEON
#elif defined(__wasm_simd128__)
#define OSSA_SIMD_WASM
#endif

#include "base/simd.h"
#include "rig/geometry.h"

// A vector's fourth lane is 0.
typedef vfloat quad;

#define QUAD_LANE(q, i) VF_SWIZZLE(q, i, i, i, i)
#define QUAD_CONSTANT(x, y, z, w) vf_load((const float[4]){x, y, z, w})

// In registers: loading what was stored in pieces would stall.
SIMD_INLINE quad quad_make(float x, float y, float z, float w) {
    quad lanes[4] = {vf_set(x), vf_set(y), vf_set(z), vf_set(w)};
    vf_transpose_quads(lanes);
    return lanes[0];
}

SIMD_INLINE quad quad_of_vec3(ossa_vec3 v) {
    return quad_make(v.x, v.y, v.z, 0);
}

SIMD_INLINE quad quad_of_quat(ossa_quat q) {
    return quad_make(q.x, q.y, q.z, q.w);
}

SIMD_INLINE ossa_quat quad_to_quat(quad q) {
    float lanes[4];
    vf_store(lanes, q);
    return (ossa_quat){lanes[0], lanes[1], lanes[2], lanes[3]};
}

SIMD_INLINE ossa_vec3 quad_to_vec3(quad q) {
    return ossa_quat_axis_part(quad_to_quat(q));
}

SIMD_INLINE float quad_first(quad q) {
    return quad_to_quat(q).x;
}

SIMD_INLINE quad quad_only_xyz(quad q) {
    return vi_as_float(vi_and(vf_as_int(q), vi_load((const uint32_t[4]){~0U, ~0U, ~0U, 0})));
}

SIMD_INLINE quad quad_only_w(quad q) {
    return vi_as_float(vi_and(vf_as_int(q), vi_load((const uint32_t[4]){0, 0, 0, ~0U})));
}

SIMD_INLINE quad quad_scale(quad q, float factor) {
    return vf_mul(q, vf_set(factor));
}

SIMD_INLINE float quad_dot(quad a, quad b) {
    return quad_first(vf_quad_dot(a, b));
}

// The sum of each argument's first three lanes: four dot products at the price of two.
SIMD_INLINE quad quad_sums(quad a, quad b, quad c, quad d) {
    quad lanes[4] = {a, b, c, d};
    vf_transpose_quads(lanes);
    return vf_add(vf_add(lanes[0], lanes[1]), lanes[2]);
}

SIMD_INLINE quad quad_squares(quad a, quad b, quad c, quad d) {
    return quad_sums(vf_mul(a, a), vf_mul(b, b), vf_mul(c, c), vf_mul(d, d));
}

// A vector, whatever is in the fourth lanes.
SIMD_INLINE quad quad_cross(quad a, quad b) {
    quad turned =
        vf_sub(vf_mul(a, VF_SWIZZLE(b, 1, 2, 0, 3)), vf_mul(VF_SWIZZLE(a, 1, 2, 0, 3), b));
    return VF_SWIZZLE(turned, 1, 2, 0, 3);
}

// The sum of three quads, weighted by x, y and z.
SIMD_INLINE quad quad_combine(const quad three[3], quad weights) {
    return vf_add(
        vf_add(vf_mul(three[0], QUAD_LANE(weights, 0)), vf_mul(three[1], QUAD_LANE(weights, 1))),
        vf_mul(three[2], QUAD_LANE(weights, 2)));
}

// Zero stays zero.
SIMD_INLINE quad quad_normalize(quad q) {
    return vf_div(q, vf_sqrt(vf_max(vf_quad_dot(q, q), vf_set(1e-37f))));
}

// Rotations

SIMD_INLINE quad quad_identity(void) {
    return QUAD_CONSTANT(0, 0, 0, 1);
}

// Rotates by `b` and then by `a`.
SIMD_INLINE quad quad_compose(quad a, quad b) {
    quad scaled = vf_add(vf_mul(QUAD_LANE(a, 3), b), vf_mul(QUAD_LANE(b, 3), quad_only_xyz(a)));
    quad dot = quad_only_w(vf_quad_dot(quad_only_xyz(a), b));
    return vf_add(vf_sub(scaled, dot), quad_cross(a, b));
}

SIMD_INLINE quad quad_unrotate(quad unit, quad v) {
    quad twice = quad_cross(vf_add(v, v), unit);
    return vf_add(vf_add(v, vf_mul(twice, QUAD_LANE(unit, 3))), quad_cross(twice, unit));
}

// Part of a rotation whose w is not negative.
SIMD_INLINE quad quad_part_of_turn(quad turn, float amount) {
    if (amount >= 1) {
        return turn;
    }
    return quad_normalize(vf_add(quad_scale(turn, amount), quad_only_w(vf_set(1 - amount))));
}

// The rotation that takes `from` along `to`, and then `side` as near as it can to `pole`. Where
// either has no part across the line, it is the shortest. Its w is not negative.
SIMD_INLINE quad quad_aim(quad from, quad side, quad to, quad pole) {
    quad from_normal = quad_cross(from, side), to_normal = quad_cross(to, pole);
    quad squares = quad_squares(from, to, from_normal, to_normal);
    quad inverse = vf_div(vf_set(1), vf_sqrt(vf_max(squares, vf_set(1e-37f))));
    quad a = vf_mul(from, QUAD_LANE(inverse, 0)), b = vf_mul(to, QUAD_LANE(inverse, 1));
    quad axis = quad_cross(a, b), products = vf_mul(a, b);

    // Three axes at right angles, summed over, give the rotation between two frames. Rounding
    // tilts the normal of a narrow pair, so those take the careful way, as half turns do.
    quad none = vf_set(0);
    quad least = vf_mul(quad_scale(quad_squares(none, none, side, pole), 1e-3f),
                        VF_SWIZZLE(squares, 0, 1, 0, 1));
    bool framed = vm_all(vf_less(least, squares));
    if (framed) {
        quad c = vf_mul(from_normal, QUAD_LANE(inverse, 2));
        quad d = vf_mul(to_normal, QUAD_LANE(inverse, 3));
        quad e = quad_cross(a, c), f = quad_cross(b, d);
        axis = vf_add(vf_add(axis, quad_cross(c, d)), quad_cross(e, f));
        products = vf_add(vf_add(products, vf_mul(c, d)), vf_mul(e, f));
    }
    quad w = vf_quad_dot(vf_add(products, quad_identity()), vf_set(1));
    if (quad_first(w) > 0.1f && (framed || quad_dot(pole, pole) == 0)) {
        return quad_normalize(vf_add(axis, quad_only_w(w)));
    }
    return quad_of_quat(ossa_aim_carefully(quad_to_vec3(a), quad_to_vec3(side), quad_to_vec3(b),
                                           quad_to_vec3(pole)));
}

// Affine matrices

typedef struct quad_matrix {
    quad rows[3];
} quad_matrix;

SIMD_INLINE quad_matrix quad_load_matrix(const ossa_matrix *m) {
    return (quad_matrix){{vf_load(m->m[0]), vf_load(m->m[1]), vf_load(m->m[2])}};
}

SIMD_INLINE void quad_store_matrix(ossa_matrix *m, quad_matrix value) {
    vf_store(m->m[0], value.rows[0]);
    vf_store(m->m[1], value.rows[1]);
    vf_store(m->m[2], value.rows[2]);
}

// Applies `b` and then `a`.
SIMD_INLINE quad_matrix quad_multiply(quad_matrix a, quad_matrix b) {
    SIMD_UNROLL
    for (int i = 0; i < 3; i++) {
        a.rows[i] = vf_add(quad_combine(b.rows, a.rows[i]), quad_only_w(a.rows[i]));
    }
    return a;
}

// The three axes, and the origin.
SIMD_INLINE void quad_columns(quad_matrix m, quad columns[4]) {
    columns[0] = m.rows[0];
    columns[1] = m.rows[1];
    columns[2] = m.rows[2];
    columns[3] = vf_set(0);
    vf_transpose_quads(columns);
}

SIMD_INLINE quad_matrix quad_matrix_of_turn(quad unit) {
    quad twice = vf_add(unit, unit);
    quad axis = quad_only_xyz(unit), skew = vf_mul(axis, QUAD_LANE(twice, 3));
    quad diagonal = vf_sub(QUAD_LANE(vf_mul(unit, twice), 3), vf_set(1));
    quad mixed = vf_add(skew, quad_only_w(diagonal));
    return (quad_matrix){{
        vf_add(vf_mul(axis, QUAD_LANE(twice, 0)),
               vf_mul(VF_SWIZZLE(mixed, 3, 2, 1, 0), QUAD_CONSTANT(1, -1, 1, 0))),
        vf_add(vf_mul(axis, QUAD_LANE(twice, 1)),
               vf_mul(VF_SWIZZLE(mixed, 2, 3, 0, 1), QUAD_CONSTANT(1, 1, -1, 0))),
        vf_add(vf_mul(axis, QUAD_LANE(twice, 2)),
               vf_mul(VF_SWIZZLE(mixed, 1, 0, 3, 2), QUAD_CONSTANT(-1, 1, 1, 0))),
    }};
}

#endif
