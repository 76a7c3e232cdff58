// Works out each palette entry's normal matrix, rotation and stretch. The shader includes do the
// same, and docs/deforming.md gives the formulas.
#include "deform/palette.h"

#include "base/matrix.h"

// The columns of a 3x3 matrix.
typedef struct axes {
    ossa_vec3 x, y, z;
} axes;

static inline axes axes_of(const ossa_matrix *matrix) {
    return (axes){ossa_matrix_column(matrix, 0), ossa_matrix_column(matrix, 1),
                  ossa_matrix_column(matrix, 2)};
}

static inline ossa_matrix matrix_of(axes a, float corner) {
    return (ossa_matrix){
        {{a.x.x, a.y.x, a.z.x, corner}, {a.x.y, a.y.y, a.z.y, 0}, {a.x.z, a.y.z, a.z.z, 0}}};
}

static inline float length_squared(ossa_vec3 v) {
    return ossa_vec3_dot(v, v);
}

// The square of the scale, when that is uniform.
static inline float mean_square(axes a) {
    return (length_squared(a.x) + length_squared(a.y) + length_squared(a.z)) * (1.0f / 3);
}

static inline axes scaled(axes a, float factor) {
    return (axes){ossa_vec3_scale(a.x, factor), ossa_vec3_scale(a.y, factor),
                  ossa_vec3_scale(a.z, factor)};
}

static inline axes add_scaled(axes a, axes b, float factor) {
    return (axes){ossa_vec3_add_scaled(a.x, b.x, factor), ossa_vec3_add_scaled(a.y, b.y, factor),
                  ossa_vec3_add_scaled(a.z, b.z, factor)};
}

// The inverse transpose times the determinant.
static inline axes cofactors(axes a) {
    return (axes){ossa_vec3_cross(a.y, a.z), ossa_vec3_cross(a.z, a.x), ossa_vec3_cross(a.x, a.y)};
}

// A matrix with its size and its mirroring taken out.
typedef struct shape {
    axes unit;
    float scale;
    float sign; // -1 for a mirror
    axes normal_matrix;
} shape;

static shape shape_of(const ossa_matrix *matrix) {
    axes given = axes_of(matrix);
    float scale = sqrtf(mean_square(given));
    axes unit = scaled(given, scale > 1e-15f ? 1 / scale : 0);
    axes normal = cofactors(unit);
    float volume = ossa_vec3_dot(unit.x, normal.x);
    float upright = length_squared(unit.x) * length_squared(unit.y) * length_squared(unit.z);
    if (!(volume * volume > 1e-12f * upright)) {
        // It flattens space, so it has no inverse, and the sign of its volume is only rounding.
        return (shape){unit, scale, 1, given};
    }
    float sign = volume < 0 ? -1.0f : 1.0f;
    return (shape){scaled(unit, sign), scale, sign, scaled(normal, sign * scale)};
}

ossa_skin_palette ossa_prepare_normal_matrices(const ossa_matrix *matrices,
                                               const ossa_slot_box *used, uint32_t used_count,
                                               ossa_palette_scratch scratch) {
    for (uint32_t i = 0; i < used_count; i++) {
        shape form = shape_of(&matrices[used[i].slot]);
        scratch.normal_matrices[used[i].slot] = matrix_of(form.normal_matrix, form.sign);
    }
    return (ossa_skin_palette){.matrices = matrices, .normal_matrices = scratch.normal_matrices};
}

// Newton's iteration for the polar decomposition: the mean of a matrix and its inverse transpose,
// both brought to the size of a rotation. It stops early once the two agree.
static axes nearest_rotation(axes a) {
    for (int step = 0; step < 6; step++) {
        axes dual = cofactors(a);
        float size = mean_square(dual);
        if (!(size > 1e-12f / 3) || mean_square(add_scaled(a, dual, -1)) < 1e-11f) {
            break;
        }
        a = add_scaled(scaled(a, 0.5f / sqrtf(mean_square(a))), dual, 0.5f / sqrtf(size));
    }
    return a;
}

static inline ossa_vec3 unrotate(const axes *rotation, ossa_vec3 v) {
    return ossa_vec3_make(ossa_vec3_dot(rotation->x, v), ossa_vec3_dot(rotation->y, v),
                          ossa_vec3_dot(rotation->z, v));
}

// What is left of `a` after the rotation.
static axes stretch_of(axes a, ossa_quat rotation) {
    ossa_matrix matrix = ossa_matrix_from_transform((ossa_transform){{0}, rotation, {1, 1, 1}});
    axes turn = axes_of(&matrix);
    return (axes){unrotate(&turn, a.x), unrotate(&turn, a.y), unrotate(&turn, a.z)};
}

static ossa_quat dual_part(ossa_vec3 translation, ossa_quat rotation) {
    return ossa_quat_mul((ossa_quat){translation.x, translation.y, translation.z, 0}, rotation);
}

// Succeeds when every matrix is a rotation times the same scale, as in most poses.
static bool split_uniformly(const ossa_matrix *matrices, const ossa_slot_box *used,
                            uint32_t used_count, float scale, ossa_dual_quaternion *motions) {
    for (uint32_t i = 0; i < used_count; i++) {
        const ossa_matrix *matrix = &matrices[used[i].slot];
        axes unit = scaled(axes_of(matrix), 1 / scale);
        ossa_quat rotation = ossa_rotation_of_axes(unit.x, unit.y, unit.z);
        ossa_matrix turn = ossa_matrix_from_transform((ossa_transform){{0}, rotation, {1, 1, 1}});
        ossa_matrix error = matrix_of(add_scaled(unit, axes_of(&turn), -1), 0);
        if (!(mean_square(axes_of(&error)) < OSSA_STRETCH_TOLERANCE * OSSA_STRETCH_TOLERANCE)) {
            return false;
        }
        // The error is made to vanish amid the slot's vertices, which may be far from the origin.
        ossa_vec3 miss = ossa_matrix_apply_vector(&error, ossa_bounds_center(used[i].box));
        ossa_vec3 translation = ossa_vec3_add_scaled(ossa_matrix_column(matrix, 3), miss, scale);
        motions[used[i].slot] = (ossa_dual_quaternion){rotation, dual_part(translation, rotation)};
    }
    return true;
}

ossa_skin_palette ossa_prepare_dual_quaternions(const ossa_matrix *matrices,
                                                const ossa_slot_box *used, uint32_t used_count,
                                                ossa_palette_scratch scratch) {
    float scale = used_count > 0 ? sqrtf(mean_square(axes_of(&matrices[used[0].slot]))) : 1;
    if (scale > 1e-15f && split_uniformly(matrices, used, used_count, scale, scratch.motions)) {
        return (ossa_skin_palette){
            .matrices = matrices, .motions = scratch.motions, .scale = scale};
    }
    for (uint32_t i = 0; i < used_count; i++) {
        uint32_t slot = used[i].slot;
        shape form = shape_of(&matrices[slot]);
        axes turn = nearest_rotation(form.unit);
        ossa_quat rotation = ossa_rotation_of_axes(turn.x, turn.y, turn.z);
        ossa_quat dual = dual_part(ossa_matrix_column(&matrices[slot], 3), rotation);
        scratch.motions[slot] = (ossa_dual_quaternion){rotation, dual};
        scratch.stretches[slot] = matrix_of(stretch_of(axes_of(&matrices[slot]), rotation), 0);
        scratch.normal_matrices[slot] =
            matrix_of(stretch_of(form.normal_matrix, rotation), form.sign);
    }
    return (ossa_skin_palette){.matrices = matrices,
                               .normal_matrices = scratch.normal_matrices,
                               .motions = scratch.motions,
                               .stretches = scratch.stretches};
}
