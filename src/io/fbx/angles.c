// Euler angles, in degrees, in any of the six orders.
#include "io/fbx/takes.h"

// The first axis turns first. All three stay as they were in the parent.
static const int axes_of[OSSA_FBX_ORDER_COUNT][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0},
                                                     {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};

// 1 when the axes go round in the sense of X, Y, Z, and otherwise -1.
static float parity_of(const int *axes) {
    return axes[1] - axes[0] == 1 || axes[1] - axes[0] == -2 ? 1.0f : -1.0f;
}

// Sampling spends most of its time here. Whole quarter turns come off exactly in degrees, and short
// Taylor series do for the rest, so this is quicker than ossa_sin and right angles stay exact.
static inline void half_angle(float degrees, float *sine, float *cosine) {
    float half = fabsf(degrees) < 1e6f ? degrees / 2
                 : isfinite(degrees)   ? fmodf(degrees, 720) / 2
                                       : 0;
    int quarters = (int)(half * (1.0f / 90) + copysignf(0.5f, half));
    float x = (half - 90 * (float)quarters) * (OSSA_PI / 180), xx = x * x;
    float s =
        x + x * xx * (-1.0f / 6 + xx * (1.0f / 120 + xx * (-1.0f / 5040 + xx * (1.0f / 362880))));
    float c = 1 + xx * (-0.5f + xx * (1.0f / 24 + xx * (-1.0f / 720 + xx * (1.0f / 40320))));
    const float turns[5] = {s, c, -s, -c, s};
    *sine = turns[(unsigned)quarters % 4];
    *cosine = turns[(unsigned)quarters % 4 + 1];
}

ossa_quat ossa_fbx_rotation_of_angles(ossa_vec3 degrees, ossa_fbx_order order) {
    const int *axes = axes_of[order];
    const float angles[3] = {degrees.x, degrees.y, degrees.z};
    float s[3], c[3], parity = parity_of(axes), vector[3] = {0};
    for (int i = 0; i < 3; i++) {
        half_angle(angles[axes[i]], &s[i], &c[i]);
    }
    vector[axes[0]] = s[0] * c[1] * c[2] - parity * c[0] * s[1] * s[2];
    vector[axes[1]] = c[0] * s[1] * c[2] + parity * s[0] * c[1] * s[2];
    vector[axes[2]] = c[0] * c[1] * s[2] - parity * s[0] * s[1] * c[2];
    return ossa_quat_make(vector[0], vector[1], vector[2],
                          c[0] * c[1] * c[2] + parity * s[0] * s[1] * s[2]);
}

// The last angle is found first and taken out of the matrix, so that the first angle makes up for
// its error near gimbal lock.
ossa_vec3 ossa_fbx_angles_of_rotation(ossa_quat rotation, ossa_fbx_order order) {
    int i = axes_of[order][0], j = axes_of[order][1], k = axes_of[order][2];
    float parity = parity_of(axes_of[order]), radians[3];
    ossa_transform turn = ossa_transform_identity();
    turn.rotation = ossa_quat_normalize(rotation);
    ossa_matrix r = ossa_matrix_from_transform(turn);
    float level = sqrtf(r.m[i][i] * r.m[i][i] + r.m[j][i] * r.m[j][i]);
    radians[k] = level > 1e-6f ? ossa_atan2(parity * r.m[j][i], r.m[i][i]) : 0;
    radians[j] = ossa_atan2(-parity * r.m[k][i], level);
    float sine = parity * ossa_sin(radians[k]), cosine = ossa_cos(radians[k]);
    radians[i] = ossa_atan2(parity * (sine * r.m[i][k] - cosine * r.m[j][k]),
                            cosine * r.m[j][j] - sine * r.m[i][j]);
    return ossa_vec3_scale(ossa_vec3_make(radians[0], radians[1], radians[2]), 180 / OSSA_PI);
}
