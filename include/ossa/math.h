// Vectors, rotations and affine matrices in glTF's space: right-handed, +Y up, metres, radians,
// column vectors. Every function is pure, and the exported ones give the same bits on every
// platform.
#ifndef OSSA_MATH_H
#define OSSA_MATH_H

#include <math.h>
#include <ossa/base.h>

OSSA_BEGIN_DECLARATIONS

// The libraries export a twin of each inline function, for languages that cannot read these bodies.
#ifndef OSSA_INLINE
#define OSSA_INLINE static inline
#endif

#define OSSA_PI 3.14159265358979323846f

typedef struct ossa_vec2 {
    float x, y;
} ossa_vec2;

typedef struct ossa_vec3 {
    float x, y, z;
} ossa_vec3;

typedef struct ossa_vec4 {
    float x, y, z, w;
} ossa_vec4;

typedef struct ossa_quat {
    float x, y, z, w;
} ossa_quat;

// Scales, then rotates, then translates.
typedef struct ossa_transform {
    ossa_vec3 translation;
    ossa_quat rotation;
    ossa_vec3 scale;
} ossa_transform;

// An affine matrix as m[row][column]; the last column is the translation.
typedef struct ossa_matrix {
    float m[3][4];
} ossa_matrix;

// An axis-aligned box. It is empty when min.x > max.x.
typedef struct ossa_bounds {
    ossa_vec3 min, max;
} ossa_bounds;

// Scalars. The C library's versions of these differ in their last bits between platforms.

OSSA_API float ossa_sin(float angle);
OSSA_API float ossa_cos(float angle);
OSSA_API float ossa_atan2(float y, float x);
OSSA_API float ossa_acos(float cosine); // clamps to [-1, 1] first
OSSA_API float ossa_exp(float power);

// NaN gives `low`.
OSSA_INLINE float ossa_clamp(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

OSSA_INLINE float ossa_lerp(float a, float b, float amount) {
    return a + (b - a) * amount;
}

// Vectors

OSSA_INLINE ossa_vec3 ossa_vec3_make(float x, float y, float z) {
    ossa_vec3 v = {x, y, z};
    return v;
}

OSSA_INLINE ossa_vec3 ossa_vec3_add(ossa_vec3 a, ossa_vec3 b) {
    return ossa_vec3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

OSSA_INLINE ossa_vec3 ossa_vec3_sub(ossa_vec3 a, ossa_vec3 b) {
    return ossa_vec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

OSSA_INLINE ossa_vec3 ossa_vec3_mul(ossa_vec3 a, ossa_vec3 b) {
    return ossa_vec3_make(a.x * b.x, a.y * b.y, a.z * b.z);
}

OSSA_INLINE ossa_vec3 ossa_vec3_scale(ossa_vec3 v, float factor) {
    return ossa_vec3_make(v.x * factor, v.y * factor, v.z * factor);
}

// a + b * factor
OSSA_INLINE ossa_vec3 ossa_vec3_add_scaled(ossa_vec3 a, ossa_vec3 b, float factor) {
    return ossa_vec3_add(a, ossa_vec3_scale(b, factor));
}

OSSA_INLINE ossa_vec3 ossa_vec3_lerp(ossa_vec3 a, ossa_vec3 b, float amount) {
    return ossa_vec3_add_scaled(a, ossa_vec3_sub(b, a), amount);
}

OSSA_INLINE ossa_vec3 ossa_vec3_min(ossa_vec3 a, ossa_vec3 b) {
    return ossa_vec3_make(b.x < a.x ? b.x : a.x, b.y < a.y ? b.y : a.y, b.z < a.z ? b.z : a.z);
}

OSSA_INLINE ossa_vec3 ossa_vec3_max(ossa_vec3 a, ossa_vec3 b) {
    return ossa_vec3_make(b.x > a.x ? b.x : a.x, b.y > a.y ? b.y : a.y, b.z > a.z ? b.z : a.z);
}

OSSA_INLINE float ossa_vec3_dot(ossa_vec3 a, ossa_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

OSSA_INLINE ossa_vec3 ossa_vec3_cross(ossa_vec3 a, ossa_vec3 b) {
    return ossa_vec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

OSSA_INLINE float ossa_vec3_length(ossa_vec3 v) {
    return sqrtf(ossa_vec3_dot(v, v));
}

OSSA_INLINE float ossa_vec3_distance(ossa_vec3 a, ossa_vec3 b) {
    return ossa_vec3_length(ossa_vec3_sub(a, b));
}

// The unit vector along `v`, or `fallback` when `v` has no direction.
OSSA_API ossa_vec3 ossa_vec3_normalize(ossa_vec3 v, ossa_vec3 fallback);

// Some unit vector at right angles to `v`.
OSSA_API ossa_vec3 ossa_vec3_perpendicular(ossa_vec3 v);

// Rotations

OSSA_INLINE ossa_quat ossa_quat_make(float x, float y, float z, float w) {
    ossa_quat q = {x, y, z, w};
    return q;
}

OSSA_INLINE ossa_quat ossa_quat_identity(void) {
    return ossa_quat_make(0, 0, 0, 1);
}

OSSA_INLINE ossa_quat ossa_quat_inverse(ossa_quat unit) {
    return ossa_quat_make(-unit.x, -unit.y, -unit.z, unit.w);
}

OSSA_INLINE float ossa_quat_dot(ossa_quat a, ossa_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// Rotates by `b` and then by `a`.
OSSA_INLINE ossa_quat ossa_quat_mul(ossa_quat a, ossa_quat b) {
    return ossa_quat_make(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                          a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                          a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

OSSA_INLINE ossa_vec3 ossa_quat_rotate(ossa_quat unit, ossa_vec3 v) {
    ossa_vec3 axis = ossa_vec3_make(unit.x, unit.y, unit.z);
    ossa_vec3 twice = ossa_vec3_scale(ossa_vec3_cross(axis, v), 2);
    return ossa_vec3_add(ossa_vec3_add_scaled(v, twice, unit.w), ossa_vec3_cross(axis, twice));
}

// The identity when `q` has no length.
OSSA_API ossa_quat ossa_quat_normalize(ossa_quat q);
OSSA_API ossa_quat ossa_quat_from_axis_angle(ossa_vec3 unit_axis, float angle);

// A rotation vector is the axis times the angle. The one returned is at most pi long.
OSSA_API ossa_quat ossa_quat_from_rotation_vector(ossa_vec3 v);
OSSA_API ossa_vec3 ossa_quat_to_rotation_vector(ossa_quat q);

// The shortest rotation that turns one direction into the other; neither need be of unit length.
OSSA_API ossa_quat ossa_quat_between(ossa_vec3 from, ossa_vec3 to);

// Both take the shorter way round. Slerp turns at a constant rate; nlerp is cheaper.
OSSA_API ossa_quat ossa_quat_nlerp(ossa_quat a, ossa_quat b, float amount);
OSSA_API ossa_quat ossa_quat_slerp(ossa_quat a, ossa_quat b, float amount);

// Transforms and matrices

OSSA_INLINE ossa_transform ossa_transform_identity(void) {
    ossa_transform t = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    return t;
}

OSSA_INLINE ossa_matrix ossa_matrix_identity(void) {
    ossa_matrix m = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    return m;
}

// Columns 0 to 2 are the axes, and column 3 is the translation.
OSSA_INLINE ossa_vec3 ossa_matrix_column(const ossa_matrix *m, int column) {
    return ossa_vec3_make(m->m[0][column], m->m[1][column], m->m[2][column]);
}

OSSA_INLINE ossa_vec3 ossa_matrix_apply_vector(const ossa_matrix *m, ossa_vec3 v) {
    return ossa_vec3_make(m->m[0][0] * v.x + m->m[0][1] * v.y + m->m[0][2] * v.z,
                          m->m[1][0] * v.x + m->m[1][1] * v.y + m->m[1][2] * v.z,
                          m->m[2][0] * v.x + m->m[2][1] * v.y + m->m[2][2] * v.z);
}

OSSA_INLINE ossa_vec3 ossa_matrix_apply_point(const ossa_matrix *m, ossa_vec3 point) {
    return ossa_vec3_add(ossa_matrix_apply_vector(m, point), ossa_matrix_column(m, 3));
}

// Applies `b` and then `a`.
OSSA_API ossa_matrix ossa_matrix_mul(const ossa_matrix *a, const ossa_matrix *b);
OSSA_API float ossa_matrix_determinant(const ossa_matrix *m);

// Returns false, and gives the identity, when `m` flattens space.
OSSA_API bool ossa_matrix_invert(const ossa_matrix *m, ossa_matrix *inverse);
OSSA_API ossa_matrix ossa_matrix_from_transform(ossa_transform t);

// Drops any shear. A mirror becomes a negative x scale. The result is finite under zero scale.
OSSA_API ossa_transform ossa_matrix_to_transform(const ossa_matrix *m);

// Bounds

OSSA_INLINE ossa_bounds ossa_bounds_empty(void) {
    ossa_bounds b = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    return b;
}

OSSA_INLINE bool ossa_bounds_is_empty(ossa_bounds b) {
    return b.min.x > b.max.x;
}

OSSA_INLINE ossa_bounds ossa_bounds_add_point(ossa_bounds b, ossa_vec3 point) {
    ossa_bounds grown = {ossa_vec3_min(b.min, point), ossa_vec3_max(b.max, point)};
    return grown;
}

OSSA_INLINE ossa_bounds ossa_bounds_union(ossa_bounds a, ossa_bounds b) {
    ossa_bounds both = {ossa_vec3_min(a.min, b.min), ossa_vec3_max(a.max, b.max)};
    return both;
}

// Zero for an empty box.
OSSA_INLINE float ossa_bounds_diagonal(ossa_bounds b) {
    return ossa_bounds_is_empty(b) ? 0 : ossa_vec3_distance(b.min, b.max);
}

// The smallest box that holds the transformed box.
OSSA_API ossa_bounds ossa_bounds_transform(ossa_bounds b, const ossa_matrix *m);

OSSA_END_DECLARATIONS

#endif
