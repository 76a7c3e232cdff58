// How a body on three legs or more pitches and rolls with the ground.
#include "rig/feet/stance.h"

// The level line along which the hips are spread most, by power iteration.
void ossa_find_body_axes(ossa_stance *stance) {
    quad hips[OSSA_MAX_LEGS];
    for (uint32_t i = 0; i < stance->leg_count; i++) {
        const ossa_posed_leg *leg = &stance->legs[i];
        hips[i] = quad_reject(vf_sub(leg->points[leg->first], stance->center), stance->up);
    }
    quad axis = quad_reject(vf_sub(stance->legs[0].points[stance->legs[0].first], stance->center),
                            stance->up);
    for (int round = 0; round < 2; round++) {
        quad sum = vf_set(0);
        for (uint32_t i = 0; i < stance->leg_count; i++) {
            sum = vf_add(sum, vf_mul(hips[i], vf_quad_dot(hips[i], axis)));
        }
        axis = quad_normalize(sum);
    }
    stance->along = axis;
    stance->across = quad_cross(stance->up, axis);
}

// A plane, by least squares. Feet that are gathered tell little
// of its slope, so that is drawn toward the hits' own.
float ossa_fit_lean(const ossa_stance *stance, const ossa_ground *grounds, quad *lean) {
    const float share = 1 / (float)stance->leg_count;
    quad middle = vf_set(0), normal = vf_set(0);
    for (uint32_t i = 0; i < stance->leg_count; i++) {
        middle = quad_add_scaled(middle, grounds[i].point, share);
        normal = quad_add_scaled(normal, grounds[i].normal, share);
    }

    // The normal equations, with x along the body, z across it and y up.
    const quad along = stance->along, across = stance->across;
    const float prior = ossa_square(0.25f * stance->legs[0].length);
    float xx = prior, xy = -prior * quad_dot(normal, along), xz = 0;
    float zz = prior, zy = -prior * quad_dot(normal, across);
    for (uint32_t i = 0; i < stance->leg_count; i++) {
        quad offset = vf_sub(grounds[i].point, middle);
        float x = quad_dot(offset, along), z = quad_dot(offset, across);
        float y = quad_dot(offset, stance->up);
        xx += x * x;
        xy += x * y;
        xz += x * z;
        zz += z * z;
        zy += z * y;
    }
    float determinant = xx * zz - xz * xz;
    float pitch = (xy * zz - zy * xz) / determinant, roll = (zy * xx - xy * xz) / determinant;

    const ossa_feet_options *options = &stance->options;
    quad followed =
        quad_add_scaled(stance->up, along, -pitch * ossa_clamp(options->body_pitch, 0, 1));
    followed = quad_add_scaled(followed, across, -roll * ossa_clamp(options->body_roll, 0, 1));
    *lean = ossa_tilt_toward(stance->up, followed, options->max_lean);
    quad fitted = quad_add_scaled(quad_add_scaled(stance->up, along, -pitch), across, -roll);
    return quad_dot(vf_sub(middle, quad_reject(stance->center, stance->up)), fitted);
}
