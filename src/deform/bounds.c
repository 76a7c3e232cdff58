// Bounds from the palette. Linear skinning puts a vertex among the places where its slots take it,
// so the union of each slot's moved box holds it. Dual quaternions can swing it out of there, by no
// more than the baked seams say.
#include "base/check.h"
#include "deform/palette.h"
#include <float.h>
#include <ossa/deform.h>

// A box in the form that is cheapest to transform.
typedef struct centered_box {
    ossa_vec3 center, extent;
} centered_box;

static inline ossa_vec3 absolute(ossa_vec3 v) {
    return ossa_vec3_make(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

// The furthest that the matrix can take a vector whose components are at most `extent`.
static inline ossa_vec3 reach_of(const ossa_matrix *matrix, ossa_vec3 extent) {
    ossa_vec3 reach = ossa_vec3_scale(absolute(ossa_matrix_column(matrix, 0)), extent.x);
    reach = ossa_vec3_add_scaled(reach, absolute(ossa_matrix_column(matrix, 1)), extent.y);
    return ossa_vec3_add_scaled(reach, absolute(ossa_matrix_column(matrix, 2)), extent.z);
}

static inline centered_box morphed_box(ossa_bounds box, ossa_bounds morph_reach) {
    ossa_bounds grown = {ossa_vec3_add(box.min, morph_reach.min),
                         ossa_vec3_add(box.max, morph_reach.max)};
    return (centered_box){ossa_bounds_center(grown),
                          ossa_vec3_scale(ossa_vec3_sub(grown.max, grown.min), 0.5f)};
}

static inline ossa_bounds moved_box(centered_box box, const ossa_matrix *matrix, float margin) {
    ossa_vec3 center = ossa_matrix_apply_point(matrix, box.center);
    ossa_vec3 extent =
        ossa_vec3_add(reach_of(matrix, box.extent), ossa_vec3_make(margin, margin, margin));
    return (ossa_bounds){ossa_vec3_sub(center, extent), ossa_vec3_add(center, extent)};
}

// The box around every offset that the morphs can give one vertex.
static ossa_bounds find_morph_reach(const ossa_model *model, const ossa_baked_mesh *mesh,
                                    const float *curves) {
    ossa_span span = ossa_geometry_of(model, mesh)->morphs;
    const ossa_baked_morph *morphs = OSSA_MESH_DATA(model, ossa_baked_morph, span);
    ossa_bounds sum = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t i = 0; i < span.count; i++) {
        float weight = ossa_morph_weight(model, curves, mesh, i);
        if (weight != 0) {
            ossa_bounds reach = morphs[i].reach;
            sum.min = ossa_vec3_add_scaled(sum.min, weight < 0 ? reach.max : reach.min, weight);
            sum.max = ossa_vec3_add_scaled(sum.max, weight < 0 ? reach.min : reach.max, weight);
        }
    }
    return sum;
}

// The furthest apart that two matrices take any point of the box.
static float largest_gap(centered_box box, const ossa_matrix *a, const ossa_matrix *b) {
    ossa_matrix difference;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            difference.m[row][column] = a->m[row][column] - b->m[row][column];
        }
    }
    ossa_vec3 at_center = absolute(ossa_matrix_apply_point(&difference, box.center));
    return ossa_vec3_length(ossa_vec3_add(at_center, reach_of(&difference, box.extent)));
}

static ossa_bounds seam_bounds(const ossa_model *model, const ossa_baked_geometry *geometry,
                               const ossa_matrix *matrices, ossa_bounds morph_reach) {
    const ossa_seam_box *seams = OSSA_MESH_DATA(model, ossa_seam_box, geometry->seam_boxes);
    ossa_bounds bounds = ossa_bounds_empty();
    for (uint32_t i = 0; i < geometry->seam_boxes.count; i++) {
        centered_box box = morphed_box(seams[i].box, morph_reach);
        const ossa_matrix *heaviest = &matrices[seams[i].heaviest];
        float swing = seams[i].spread * largest_gap(box, heaviest, &matrices[seams[i].other]);
        bounds = ossa_bounds_union(bounds, moved_box(box, heaviest, swing));
    }
    return bounds;
}

static float sum_of(ossa_vec3 v) {
    return v.x + v.y + v.z;
}

static ossa_bounds mesh_bounds(const ossa_model *model, const ossa_baked_mesh *mesh,
                               const ossa_matrix *palette, const float *curves,
                               ossa_skinning skinning) {
    const ossa_baked_geometry *geometry = ossa_geometry_of(model, mesh);
    const ossa_slot_box *boxes = OSSA_MESH_DATA(model, ossa_slot_box, geometry->slot_boxes);
    const ossa_matrix *matrices = palette + ossa_model_skin(model, mesh->skin).first_slot;
    bool dual = skinning == OSSA_SKINNING_DUAL_QUATERNION;
    ossa_bounds morph_reach = find_morph_reach(model, mesh, curves);
    ossa_bounds bounds =
        dual ? seam_bounds(model, geometry, matrices, morph_reach) : ossa_bounds_empty();

    // Rounding grows with the terms that skinning adds up, which may be far larger than their sum.
    float largest_terms = 0;
    for (uint32_t i = 0; i < geometry->slot_boxes.count; i++) {
        centered_box box = morphed_box(boxes[i].box, morph_reach);
        const ossa_matrix *matrix = &matrices[boxes[i].slot];
        bounds = ossa_bounds_union(bounds, moved_box(box, matrix, 0));
        float terms = sum_of(reach_of(matrix, ossa_vec3_add(absolute(box.center), box.extent))) +
                      sum_of(absolute(ossa_matrix_column(matrix, 3)));
        largest_terms = terms > largest_terms ? terms : largest_terms;
    }
    float margin = largest_terms * FLT_EPSILON * (float)(4 + geometry->max_influences) +
                   (dual ? 4 * OSSA_STRETCH_TOLERANCE * ossa_bounds_diagonal(bounds) : 0);
    ossa_vec3 padding = {margin, margin, margin};
    return (ossa_bounds){ossa_vec3_sub(bounds.min, padding), ossa_vec3_add(bounds.max, padding)};
}

ossa_bounds ossa_deformed_bounds(const ossa_model *model, uint32_t mesh, const ossa_matrix *palette,
                                 const float *curves, ossa_skinning skinning) {
    OSSA_CHECK_INDEX("mesh", mesh, ossa_model_mesh_count(model));
    ossa_bounds bounds = ossa_bounds_empty();
    ossa_mesh_range range = ossa_choose_meshes(model, mesh);
    for (uint32_t i = range.first; i < range.end; i++) {
        ossa_bounds own = mesh_bounds(model, ossa_find_mesh(model, i), palette, curves, skinning);
        bounds = ossa_bounds_union(bounds, own);
    }
    return bounds;
}
