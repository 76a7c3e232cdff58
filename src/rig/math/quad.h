// Vectors, rotations and matrix rows in one register each, for the solvers' inner loops. They use
// the SIMD that every CPU of the platform has, unfused, so the bits are the same everywhere.
#ifndef OSSA_RIG_MATH_QUAD_H
#define OSSA_RIG_MATH_QUAD_H

#if defined(__x86_64__) || defined(_M_X64)
#define OSSA_SIMD_SSE2
#elif defined(__aarch64__) || defined(_M_ARM64)
#define OSSA_SIMD_NEON
#elif defined(__wasm_simd128__)
#define OSSA_SIMD_WASM
#endif

#include "base/simd.h"
#include "rig/math/geometry.h"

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

SIMD_INLINE quad quad_load_vec3(const ossa_vec3 *v) {
    return quad_make(v->x, v->y, v->z, 0);
}

SIMD_INLINE quad quad_of_quat(ossa_quat q) {
    return quad_make(q.x, q.y, q.z, q.w);
}

SIMD_INLINE ossa_quat quad_to_quat(quad q) {
    float lanes[4];
    vf_store(lanes, q);
    return (ossa_quat){lanes[0], lanes[1], lanes[2], lanes[3]};
}

// Gives the four results of quad_sums or quad_squares a name each.
SIMD_INLINE void quad_unpack(quad q, float *a, float *b, float *c, float *d) {
    ossa_quat lanes = quad_to_quat(q);
    *a = lanes.x;
    *b = lanes.y;
    *c = lanes.z;
    *d = lanes.w;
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

// A point's fourth lane is 1.
SIMD_INLINE quad quad_point(quad v) {
    return vf_add(quad_only_xyz(v), QUAD_CONSTANT(0, 0, 0, 1));
}

SIMD_INLINE quad quad_scale(quad q, float factor) {
    return vf_mul(q, vf_set(factor));
}

SIMD_INLINE float quad_dot(quad a, quad b) {
    return quad_first(vf_quad_dot(a, b));
}

SIMD_INLINE float quad_length(quad v) {
    return sqrtf(quad_dot(v, v));
}

// a + b * factor
SIMD_INLINE quad quad_add_scaled(quad a, quad b, float factor) {
    return vf_add(a, quad_scale(b, factor));
}

SIMD_INLINE quad quad_lerp(quad a, quad b, float amount) {
    return quad_add_scaled(a, vf_sub(b, a), amount);
}

// The part of `v` at right angles to a unit axis.
SIMD_INLINE quad quad_reject(quad v, quad unit_axis) {
    return vf_sub(v, vf_mul(unit_axis, vf_quad_dot(v, unit_axis)));
}

SIMD_INLINE quad quad_shorten(quad v, float max_length) {
    float square = quad_dot(v, v);
    return square > max_length * max_length ? quad_scale(v, max_length / sqrtf(square)) : v;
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

SIMD_INLINE quad quad_rotate(quad unit, quad v) {
    quad twice = quad_cross(unit, vf_add(v, v));
    return vf_add(vf_add(v, vf_mul(twice, QUAD_LANE(unit, 3))), quad_cross(unit, twice));
}

SIMD_INLINE quad quad_inverse(quad unit) {
    return vf_mul(unit, QUAD_CONSTANT(-1, -1, -1, 1));
}

// The shortest rotation between two vectors of any length; the identity when either is zero or not
// finite. Its w is not negative.
SIMD_INLINE quad quad_swing(quad from, quad to) {
    quad lengths = vf_sqrt(vf_mul(vf_quad_dot(from, from), vf_quad_dot(to, to)));
    quad w = vf_add(lengths, vf_quad_dot(from, to));
    float product = quad_first(lengths);
    if (product > 1e-15f && product < 1e15f && quad_first(w) > 0.01f * product) {
        return quad_normalize(vf_add(quad_cross(from, to), quad_only_w(w)));
    }
    return quad_of_quat(ossa_quat_between(quad_to_vec3(from), quad_to_vec3(to)));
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

SIMD_INLINE quad quad_origin(quad_matrix m) {
    quad columns[4];
    quad_columns(m, columns);
    return columns[3];
}

// To a vector or to a point. The result's fourth lane is 0.
SIMD_INLINE quad quad_apply(quad_matrix m, quad v) {
    quad terms[4];
    quad_columns((quad_matrix){{vf_mul(m.rows[0], v), vf_mul(m.rows[1], v), vf_mul(m.rows[2], v)}},
                 terms);
    return vf_add(vf_add(terms[0], terms[1]), vf_add(terms[2], terms[3]));
}

// Writes the axes of the inverse, and returns the determinant in every lane: NaN when the origin is
// not finite.
SIMD_INLINE quad quad_invert_axes(quad_matrix m, quad inverse_axes[3]) {
    quad across_x = quad_cross(m.rows[1], m.rows[2]);
    quad volume = vf_quad_dot(m.rows[0], across_x), inverse = vf_div(vf_set(1), volume);
    inverse_axes[0] = vf_mul(across_x, inverse);
    inverse_axes[1] = vf_mul(quad_cross(m.rows[2], m.rows[0]), inverse);
    inverse_axes[2] = vf_mul(quad_cross(m.rows[0], m.rows[1]), inverse);
    return volume;
}

// A plane's normal goes by the inverse's transpose.
SIMD_INLINE quad quad_apply_normal(quad_matrix m, quad normal) {
    quad_matrix transposed_inverse;
    quad_invert_axes(m, transposed_inverse.rows);
    return quad_apply(transposed_inverse, normal);
}

SIMD_INLINE quad_matrix quad_identity_matrix(void) {
    return (quad_matrix){
        {QUAD_CONSTANT(1, 0, 0, 0), QUAD_CONSTANT(0, 1, 0, 0), QUAD_CONSTANT(0, 0, 1, 0)}};
}

SIMD_INLINE quad_matrix quad_without_origin(quad_matrix m) {
    return (quad_matrix){
        {quad_only_xyz(m.rows[0]), quad_only_xyz(m.rows[1]), quad_only_xyz(m.rows[2])}};
}

// Adds `offset` to the origin.
SIMD_INLINE quad_matrix quad_translate(quad_matrix m, quad offset) {
    return (quad_matrix){{vf_add(m.rows[0], quad_only_w(QUAD_LANE(offset, 0))),
                          vf_add(m.rows[1], quad_only_w(QUAD_LANE(offset, 1))),
                          vf_add(m.rows[2], quad_only_w(QUAD_LANE(offset, 2)))}};
}

// The fourth factor scales the origin.
SIMD_INLINE quad_matrix quad_scale_axes(quad_matrix m, quad factors) {
    return (quad_matrix){
        {vf_mul(m.rows[0], factors), vf_mul(m.rows[1], factors), vf_mul(m.rows[2], factors)}};
}

SIMD_INLINE quad_matrix quad_lerp_matrix(quad_matrix a, quad_matrix b, float amount) {
    return (quad_matrix){{quad_lerp(a.rows[0], b.rows[0], amount),
                          quad_lerp(a.rows[1], b.rows[1], amount),
                          quad_lerp(a.rows[2], b.rows[2], amount)}};
}

// `twice` is 2 q / |q|^2. The matrix is v twice.v^T + (w twice.w - 1) I + twice.w [v]x.
SIMD_INLINE quad_matrix quad_expand_rotation(quad q, quad twice) {
    quad axis = quad_only_xyz(q), skew = vf_mul(axis, QUAD_LANE(twice, 3));
    quad diagonal = vf_sub(QUAD_LANE(vf_mul(q, twice), 3), vf_set(1));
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

SIMD_INLINE quad_matrix quad_matrix_of_turn(quad unit) {
    return quad_expand_rotation(unit, vf_add(unit, unit));
}

// The same for a quaternion of any length.
SIMD_INLINE quad_matrix quad_matrix_of_rotation(quad q) {
    return quad_expand_rotation(q, vf_div(vf_add(q, q), vf_max(vf_quad_dot(q, q), vf_set(1e-30f))));
}

#endif
