// Linear skinning of one vector's worth of vertices.
#ifndef OSSA_DEFORM_LINEAR_H
#define OSSA_DEFORM_LINEAR_H

#include "deform/output.h"

// The weighted sum of a block's matrices. That of one or two is left for blended_row to work out
// when a row is needed, since a whole matrix would crowd the vertices out of 16 registers.
typedef struct blend {
    const ossa_matrix *first, *second;
    vfloat first_weight, second_weight;
    vmatrix sum;
} blend;

SIMD_INLINE void start_blend(blend *b, const ossa_matrix *matrices, lanes at) {
    b->first = &matrices[at.slots[0]];
    if (at.few == 1) {
        return;
    }
    b->second = &matrices[at.slots[1]];
    b->first_weight = load_weight(at, 0);
    b->second_weight = load_weight(at, 1);
    if (at.few == 2) {
        return;
    }
    SIMD_UNROLL
    for (int row = 0; row < 3; row++) {
        b->sum.rows[row] = vquat_scale(vquat_set(b->first->m[row]), b->first_weight);
    }
    for (size_t index = 1; index < at.slot_count; index++) {
        const ossa_matrix *matrix = &matrices[at.slots[index]];
        vfloat weight = load_weight(at, index);
        SIMD_UNROLL
        for (int row = 0; row < 3; row++) {
            b->sum.rows[row] =
                vquat_add_scaled(b->sum.rows[row], vquat_set(matrix->m[row]), weight);
        }
    }
}

SIMD_INLINE vquat blended_row(const blend *b, int row, lanes at) {
    if (at.few == 0) {
        return b->sum.rows[row];
    }
    vquat first = vquat_set(b->first->m[row]);
    if (at.few == 1) {
        return first;
    }
    return vquat_add_scaled(vquat_scale(first, b->first_weight), vquat_set(b->second->m[row]),
                            b->second_weight);
}

// The blend times each input, with the first row's translation as `mirror`.
SIMD_INLINE skinned apply_blend(const ossa_matrix *matrices, lanes at) {
    blend b = {0};
    start_blend(&b, matrices, at);
    vfloat p[3], n[3], t[3];
    SIMD_UNROLL
    for (int i = 0; i < 3; i++) {
        vquat row = blended_row(&b, i, at);
        p[i] = row_times_point(row, load_input(at, OSSA_POSITIONS));
        n[i] = row_times_vector(row, load_input(at, OSSA_NORMALS));
        t[i] = row_times_vector(row, load_input(at, OSSA_TANGENTS));
    }
    return (skinned){{{p[0], p[1], p[2]}, {n[0], n[1], n[2]}, {t[0], t[1], t[2]}},
                     blended_row(&b, 0, at).w};
}

// `uneven` says that the palette has normal matrices.
SIMD_INLINE skinned skin_linear(const ossa_skin_palette *palette, lanes at, bool uneven) {
    skinned v = apply_blend(palette->matrices, at);
    v.mirror = vf_set(0);
    if (uneven) {
        skinned bent = apply_blend(palette->normal_matrices, at);
        v.of[OSSA_NORMALS] = bent.of[OSSA_NORMALS];
        v.mirror = bent.mirror;
    }
    return v;
}

#endif
