// The hierarchy and the palette. Local matrices are built with one lane a joint; products then take
// one quad a row, so that a whole matrix fits the widest registers.
#include "base/simd.h"
#include "pose/kernels.h"

enum { AFFINE_VECTORS = (3 + SIMD_QUADS - 1) / SIMD_QUADS, CHUNK_JOINTS = 64 };

typedef struct affine {
    vfloat rows[AFFINE_VECTORS];
} affine;

SIMD_INLINE affine load_affine(const ossa_matrix *m) {
#if SIMD_QUADS == 4
    return (affine){{_mm512_maskz_loadu_ps(0x0FFF, m)}};
#elif SIMD_QUADS == 2
    return (affine){{vf_load((const float *)m), vf_load_quad(m->m[2])}};
#else
    return (affine){{vf_load(m->m[0]), vf_load(m->m[1]), vf_load(m->m[2])}};
#endif
}

SIMD_INLINE void store_affine(ossa_matrix *m, affine a) {
#if SIMD_QUADS == 4
    _mm512_mask_storeu_ps(m, 0x0FFF, a.rows[0]);
#elif SIMD_QUADS == 2
    vf_store((float *)m, a.rows[0]);
    vf_store_quad(m->m[2], a.rows[1], 0);
#else
    vf_store(m->m[0], a.rows[0]);
    vf_store(m->m[1], a.rows[1]);
    vf_store(m->m[2], a.rows[2]);
#endif
}

// `left` times the matrix with these three rows.
SIMD_INLINE affine multiply(affine left, const float *row0, const float *row1, const float *row2) {
    static const float last_lane[4] = {0, 0, 0, 1};
    vmask translation = vf_less(vf_set(0), vf_load_quad(last_lane));
    vfloat right0 = vf_load_quad(row0), right1 = vf_load_quad(row1), right2 = vf_load_quad(row2);
    SIMD_UNROLL
    for (int i = 0; i < AFFINE_VECTORS; i++) {
        vfloat rows = left.rows[i];
        vfloat sum = vf_mul_add(VF_SWIZZLE(rows, 0, 0, 0, 0), right0, vf_keep(translation, rows));
        sum = vf_mul_add(VF_SWIZZLE(rows, 1, 1, 1, 1), right1, sum);
        left.rows[i] = vf_mul_add(VF_SWIZZLE(rows, 2, 2, 2, 2), right2, sum);
    }
    return left;
}

// Reads SIMD_LANES quads as four vectors of one component each. Storing undoes the order of lanes.
SIMD_INLINE void load_components(const float *quads, vfloat components[4]) {
    SIMD_UNROLL
    for (size_t i = 0; i < 4; i++) {
        components[i] = vf_load(quads + i * SIMD_LANES);
    }
    vf_transpose_quads(components);
}

SIMD_INLINE void store_components(float *quads, vfloat x, vfloat y, vfloat z, vfloat w) {
    vfloat components[4] = {x, y, z, w};
    vf_transpose_quads(components);
    SIMD_UNROLL
    for (size_t i = 0; i < 4; i++) {
        vf_store(quads + i * SIMD_LANES, components[i]);
    }
}

// Writes the three rows of SIMD_LANES joints' local matrices, from `joint` on.
SIMD_INLINE void build_locals(const ossa_pose_layout *layout, const float *quads, uint32_t joint,
                              float *row0, float *row1, float *row2) {
    vfloat q[4], t[4], s[4];
    load_components(quads + ossa_quad_start(layout, OSSA_PLANE_ROTATIONS, joint), q);
    load_components(quads + ossa_quad_start(layout, OSSA_PLANE_TRANSLATIONS, joint), t);
    load_components(quads + ossa_quad_start(layout, OSSA_PLANE_SCALES, joint), s);
    vfloat norm = vf_add(vf_mul_add(q[1], q[1], vf_mul(q[0], q[0])),
                         vf_mul_add(q[3], q[3], vf_mul(q[2], q[2])));
    vfloat twice = vf_div(vf_set(2), vf_max(norm, vf_set(1e-30f)));
    vfloat x = vf_mul(q[0], twice), y = vf_mul(q[1], twice), z = vf_mul(q[2], twice);
    vfloat xy = vf_mul(q[0], y), xz = vf_mul(q[0], z), yz = vf_mul(q[1], z), w = q[3];
    vfloat less_xx = vf_neg_mul_add(q[0], x, vf_set(1));
    vfloat less_yy = vf_neg_mul_add(q[1], y, vf_set(1));
    store_components(row0, vf_mul(vf_neg_mul_add(q[2], z, less_yy), s[0]),
                     vf_mul(vf_neg_mul_add(w, z, xy), s[1]), vf_mul(vf_mul_add(w, y, xz), s[2]),
                     t[0]);
    store_components(row1, vf_mul(vf_mul_add(w, z, xy), s[0]),
                     vf_mul(vf_neg_mul_add(q[2], z, less_xx), s[1]),
                     vf_mul(vf_neg_mul_add(w, x, yz), s[2]), t[1]);
    store_components(row2, vf_mul(vf_neg_mul_add(w, y, xz), s[0]),
                     vf_mul(vf_mul_add(w, x, yz), s[1]),
                     vf_mul(vf_neg_mul_add(q[1], y, less_xx), s[2]), t[2]);
}

SIMD_INLINE void write_slot(affine joint, const ossa_matrix *bind, ossa_matrix *slot) {
    store_affine(slot, multiply(joint, bind->m[0], bind->m[1], bind->m[2]));
}

// One character, part of the way down its hierarchy.
typedef struct walker {
    ossa_composition at;
    affine world; // of the latest joint
} walker;

typedef float local_rows[3][CHUNK_JOINTS * 4];

// Down a chain the parent is the matrix just made, and stays in registers.
SIMD_INLINE void step(walker *w, uint32_t joint, uint32_t parent, local_rows locals) {
    if (parent != joint - 1) {
        w->world = load_affine(parent == OSSA_NONE ? w->at.placement : &w->at.joints[parent]);
    }
    size_t at = (size_t)(joint % CHUNK_JOINTS) * 4;
    w->world = multiply(w->world, locals[0] + at, locals[1] + at, locals[2] + at);
    store_affine(&w->at.joints[joint], w->world);
}

static void build_chunk(const ossa_pose_layout *layout, const float *quads, uint32_t first,
                        uint32_t end, local_rows locals) {
    for (uint32_t joint = first; joint < end; joint += SIMD_LANES) {
        size_t at = (size_t)(joint - first) * 4;
        build_locals(layout, quads, joint, locals[0] + at, locals[1] + at, locals[2] + at);
    }
}

static void write_other_slots(const ossa_baked_skins *skins, const ossa_composition *character) {
    const uint32_t *slot = OSSA_SPAN_DATA(skins, uint32_t, skins->other_slots);
    const uint32_t *joint_of_slot = OSSA_SPAN_DATA(skins, uint32_t, skins->joints);
    const ossa_matrix *binds = OSSA_SPAN_DATA(skins, ossa_matrix, skins->inverse_binds);
    for (const uint32_t *end = slot + skins->other_slots.count; slot < end; slot++) {
        write_slot(load_affine(&character->joints[joint_of_slot[*slot]]), &binds[*slot],
                   &character->palette[*slot]);
    }
}

SIMD_INLINE void walk(const ossa_model *model, const ossa_composition *characters, int count) {
    static const ossa_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const ossa_pose_layout layout = model->skeleton->layout;
    const uint32_t *parents = OSSA_SPAN_DATA(model->skeleton, uint32_t, model->skeleton->parents);
    const ossa_baked_skins *skins = characters[0].palette ? model->skins : NULL;
    const uint32_t *slots = skins ? OSSA_SPAN_DATA(skins, uint32_t, skins->first_slots) : NULL;
    const ossa_matrix *binds =
        skins ? OSSA_SPAN_DATA(skins, ossa_matrix, skins->inverse_binds) : NULL;
    _Alignas(64) local_rows locals[2];
    walker walkers[2];
    SIMD_UNROLL
    for (int c = 0; c < count; c++) {
        walkers[c].at = characters[c];
        walkers[c].at.placement = characters[c].placement ? characters[c].placement : &identity;
        walkers[c].world = load_affine(walkers[c].at.placement);
    }
    for (uint32_t first = 0; first < layout.joint_count; first += CHUNK_JOINTS) {
        uint32_t left = layout.joint_count - first;
        uint32_t end = first + (left < CHUNK_JOINTS ? left : CHUNK_JOINTS);
        for (int c = 0; c < count; c++) {
            build_chunk(&layout, characters[c].quads, first, end, locals[c]);
        }
        for (uint32_t joint = first; joint < end; joint++) {
            uint32_t parent = parents[joint], slot = skins ? slots[joint] : OSSA_NONE;
            SIMD_UNROLL
            for (int c = 0; c < count; c++) {
                step(&walkers[c], joint, parent, locals[c]);
            }
            SIMD_UNROLL
            for (int c = 0; c < count; c++) {
                if (slot != OSSA_NONE) {
                    write_slot(walkers[c].world, &binds[slot], &walkers[c].at.palette[slot]);
                }
            }
        }
    }
    for (int c = 0; skins && c < count; c++) {
        write_other_slots(skins, &characters[c]);
    }
}

static void compose(const ossa_model *model, const ossa_composition *character) {
    walk(model, character, 1);
}

static void compose_pair(const ossa_model *model, const ossa_composition characters[2]) {
    walk(model, characters, 2);
}

static void write_palette(const ossa_baked_skins *skins, const ossa_matrix *joints,
                          ossa_matrix *palette) {
    const uint32_t *joint_of_slot = OSSA_SPAN_DATA(skins, uint32_t, skins->joints);
    const ossa_matrix *bind = OSSA_SPAN_DATA(skins, ossa_matrix, skins->inverse_binds);
    for (size_t slot = 0, count = skins->joints.count; slot < count; slot++, bind++) {
        write_slot(load_affine(&joints[joint_of_slot[slot]]), bind, &palette[slot]);
    }
}

const ossa_compose_kernels OSSA_KERNEL(ossa_compose_kernels) = {compose, compose_pair,
                                                                write_palette};
