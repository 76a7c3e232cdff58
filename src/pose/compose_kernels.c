// The hierarchy and the palette. Local matrices are built with one lane a joint; products then take
// one quad a row, so that a whole matrix fits the widest registers.
#include "base/memory.h"
#include "pose/kernels.h"
#include "pose/local_matrix.h"

enum { AFFINE_VECTORS = (3 + SIMD_QUADS - 1) / SIMD_QUADS, CHUNK_JOINTS = 64 };

typedef struct affine {
    vfloat rows[AFFINE_VECTORS];
} affine;

// AVX-512 moves a matrix in two pieces, since a load cannot take its bytes from a masked store.
SIMD_INLINE affine load_affine(const ossa_matrix *m) {
#if SIMD_QUADS == 4
    vfloat upper = _mm512_zextps256_ps512(_mm256_loadu_ps((const float *)m));
    return (affine){{_mm512_insertf32x4(upper, _mm_loadu_ps(m->m[2]), 2)}};
#elif SIMD_QUADS == 2
    return (affine){{vf_load((const float *)m), vf_load_quad(m->m[2])}};
#else
    return (affine){{vf_load(m->m[0]), vf_load(m->m[1]), vf_load(m->m[2])}};
#endif
}

SIMD_INLINE void store_affine(ossa_matrix *m, affine a) {
#if SIMD_QUADS == 4
    _mm256_storeu_ps((float *)m, _mm512_castps512_ps256(a.rows[0]));
    vf_store_quad(m->m[2], a.rows[0], 2);
#elif SIMD_QUADS == 2
    vf_store((float *)m, a.rows[0]);
    vf_store_quad(m->m[2], a.rows[1], 0);
#else
    vf_store(m->m[0], a.rows[0]);
    vf_store(m->m[1], a.rows[1]);
    vf_store(m->m[2], a.rows[2]);
#endif
}

// A matrix made ready to be the left side of products: each element fills its row's quad, except
// that the translation keeps to its own lane.
typedef struct factor {
    vfloat columns[AFFINE_VECTORS][4];
} factor;

SIMD_INLINE factor spread(affine a) {
    static const uint32_t last_lane[16] = {[3] = ~0U, [7] = ~0U, [11] = ~0U, [15] = ~0U};
    factor result;
    SIMD_UNROLL
    for (int i = 0; i < AFFINE_VECTORS; i++) {
        result.columns[i][0] = VF_SWIZZLE(a.rows[i], 0, 0, 0, 0);
        result.columns[i][1] = VF_SWIZZLE(a.rows[i], 1, 1, 1, 1);
        result.columns[i][2] = VF_SWIZZLE(a.rows[i], 2, 2, 2, 2);
        result.columns[i][3] = vi_as_float(vi_and(vi_load(last_lane), vf_as_int(a.rows[i])));
    }
    return result;
}

// `left` times the matrix with these three rows.
SIMD_INLINE affine multiply(const factor *left, const float *row0, const float *row1,
                            const float *row2) {
    vfloat right0 = vf_load_quad(row0), right1 = vf_load_quad(row1), right2 = vf_load_quad(row2);
    affine product;
    SIMD_UNROLL
    for (int i = 0; i < AFFINE_VECTORS; i++) {
        const vfloat *columns = left->columns[i];
        vfloat sum = vf_mul_add(columns[0], right0, columns[3]);
        sum = vf_mul_add(columns[1], right1, sum);
        product.rows[i] = vf_mul_add(columns[2], right2, sum);
    }
    return product;
}

// Reads SIMD_LANES quads as four vectors of one component each. Storing undoes the order of lanes.
SIMD_INLINE void load_components(const float *quads, vfloat components[4]) {
    SIMD_UNROLL
    for (size_t i = 0; i < 4; i++) {
        components[i] = vf_load(quads + i * SIMD_LANES);
    }
    vf_transpose_quads(components);
}

SIMD_INLINE void store_components(float *quads, vfloat components[4]) {
    vf_transpose_quads(components);
    SIMD_UNROLL
    for (size_t i = 0; i < 4; i++) {
        vf_store(quads + i * SIMD_LANES, components[i]);
    }
}

// Of SIMD_LANES joints, from `joint` on.
SIMD_INLINE void load_plane(const ossa_baked_skeleton *skeleton, const ossa_composition *character,
                            ossa_pose_plane plane, uint32_t joint, vfloat components[4]) {
    size_t quad = ossa_quad_index(&skeleton->layout, plane, joint);
    const float *quads =
        quad < character->moved_quads ? character->quads : ossa_rest_quads(skeleton);
    load_components(quads + 4 * quad, components);
}

SIMD_INLINE void write_slot(factor joint, const ossa_matrix *bind, ossa_matrix *slot) {
    store_affine(slot, multiply(&joint, bind->m[0], bind->m[1], bind->m[2]));
}

typedef float local_rows[3][CHUNK_JOINTS * 4];

// The rotations' divisions get a loop of their own, where they overlap.
SIMD_APART void build_chunk(const ossa_baked_skeleton *skeleton, const ossa_composition *character,
                            uint32_t first, uint32_t end, local_rows locals) {
    rotations turns[CHUNK_JOINTS / SIMD_LANES];
    uint32_t count = (end - first - 1) / SIMD_LANES + 1;
    SIMD_ROLLED
    for (uint32_t i = 0; i < count; i++) {
        vfloat q[4];
        load_plane(skeleton, character, OSSA_PLANE_ROTATIONS, first + i * SIMD_LANES, q);
        turns[i] = prepare_rotations(q);
    }
    SIMD_ROLLED
    for (uint32_t i = 0; i < count; i++) {
        vfloat t[4], s[4], m[3][4];
        load_plane(skeleton, character, OSSA_PLANE_TRANSLATIONS, first + i * SIMD_LANES, t);
        load_plane(skeleton, character, OSSA_PLANE_SCALES, first + i * SIMD_LANES, s);
        build_local_matrix(&turns[i], t, s, m);
        SIMD_UNROLL
        for (int row = 0; row < 3; row++) {
            store_components(locals[row] + (size_t)i * SIMD_LANES * 4, m[row]);
        }
    }
}

static void write_other_slots(const ossa_baked_skins *skins, const ossa_composition *character) {
    const uint32_t *slot = OSSA_SPAN_DATA(skins, uint32_t, skins->other_slots);
    const uint32_t *joint_of_slot = OSSA_SPAN_DATA(skins, uint32_t, skins->joints);
    const ossa_matrix *binds = OSSA_SPAN_DATA(skins, ossa_matrix, skins->inverse_binds);
    for (const uint32_t *end = slot + skins->other_slots.count; slot < end; slot++) {
        write_slot(spread(load_affine(&character->joints[joint_of_slot[*slot]])), &binds[*slot],
                   &character->palette[*slot]);
    }
}

static void compose(const ossa_model *model, const ossa_composition *character) {
    static const ossa_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const ossa_pose_layout layout = model->skeleton->layout;
    const uint32_t *parents = OSSA_SPAN_DATA(model->skeleton, uint32_t, model->skeleton->parents);
    const ossa_matrix *placement = character->placement ? character->placement : &identity;
    ossa_matrix *joints = character->joints, *palette = character->palette;
    const ossa_baked_skins *skins = palette ? model->skins : NULL;
    const uint32_t *slots = skins ? OSSA_SPAN_DATA(skins, uint32_t, skins->first_slots) : NULL;
    const ossa_matrix *binds =
        skins ? OSSA_SPAN_DATA(skins, ossa_matrix, skins->inverse_binds) : NULL;
    _Alignas(64) local_rows locals;
    // The matrix just made stays in registers, for its slot and for its first child.
    factor latest = spread(load_affine(placement));
    for (uint32_t first = 0; first < layout.joint_count; first += CHUNK_JOINTS) {
        uint32_t end = first + ossa_min_u32(layout.joint_count - first, CHUNK_JOINTS);
        build_chunk(model->skeleton, character, first, end, locals);
        for (size_t joint = first, at = 0; joint < end; joint++, at += 4) {
            uint32_t parent = parents[joint];
            if (parent != (uint32_t)joint - 1) {
                latest = spread(load_affine(parent == OSSA_NONE ? placement : &joints[parent]));
            }
            affine world = multiply(&latest, locals[0] + at, locals[1] + at, locals[2] + at);
            store_affine(&joints[joint], world);
            latest = spread(world);
            uint32_t slot = skins ? slots[joint] : OSSA_NONE;
            if (slot != OSSA_NONE) {
                write_slot(latest, &binds[slot], &palette[slot]);
            }
        }
    }
    if (skins) {
        write_other_slots(skins, character);
    }
}

static void write_palette(const ossa_baked_skins *skins, const ossa_matrix *joints,
                          ossa_matrix *palette) {
    const uint32_t *joint_of_slot = OSSA_SPAN_DATA(skins, uint32_t, skins->joints);
    const ossa_matrix *bind = OSSA_SPAN_DATA(skins, ossa_matrix, skins->inverse_binds);
    for (size_t slot = 0, count = skins->joints.count; slot < count; slot++, bind++) {
        write_slot(spread(load_affine(&joints[joint_of_slot[slot]])), bind, &palette[slot]);
    }
}

const ossa_compose_kernels OSSA_KERNEL(ossa_compose_kernels) = {compose, write_palette};
