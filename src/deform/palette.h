// What the kernels need to know about the palette entries that one mesh uses.
#ifndef OSSA_DEFORM_PALETTE_H
#define OSSA_DEFORM_PALETTE_H

#include "asset/mesh.h"

typedef struct ossa_dual_quaternion {
    float real[4];
    float dual[4]; // the translation times `real`, without the usual half
} ossa_dual_quaternion;

// Each array is indexed by the skin's slots.
typedef struct ossa_skin_palette {
    const ossa_matrix *matrices;

    // What normals are multiplied by, with -1 for a mirror and otherwise 1 as the first row's
    // translation. NULL when `matrices` do that job: all are a rotation times a uniform scale.
    const ossa_matrix *normal_matrices;

    // For dual quaternions, each matrix is split into a stretch and a rigid motion after it, and
    // `normal_matrices` belong to the stretches. When all stretches are the same uniform `scale`,
    // those two arrays are NULL.
    const ossa_dual_quaternion *motions;
    const ossa_matrix *stretches;
    float scale;
    const ossa_matrix *lone_motions; // what a blend of that motion alone comes to
} ossa_skin_palette;

// Room for the arrays above.
typedef struct ossa_palette_scratch {
    ossa_matrix *normal_matrices;
    ossa_matrix *stretches;
    ossa_matrix *lone_motions;
    ossa_dual_quaternion *motions;
} ossa_palette_scratch;

// How far a stretch may be from the common scale, as a share of it, and still be taken for it.
#define OSSA_STRETCH_TOLERANCE 1e-5f

// The entries of a skin's palette that one mesh follows.
typedef struct ossa_used_slots {
    const ossa_matrix *matrices; // by slot
    const ossa_slot_box *boxes;
    uint32_t count;
} ossa_used_slots;

static inline ossa_vec3 ossa_bounds_center(ossa_bounds box) {
    return ossa_vec3_scale(ossa_vec3_add(box.min, box.max), 0.5f);
}

// A morph's weight as deforming takes it. Without curves it has the weight of the rest pose.
static inline float ossa_morph_weight(const ossa_model *model, const float *curves,
                                      const ossa_baked_mesh *mesh, uint32_t morph) {
    uint32_t curve = mesh->first_curve + morph;
    float weight = curves ? curves[curve] : ossa_model_curve(model, curve).rest;
    return isfinite(weight) ? weight : 0;
}

#endif
