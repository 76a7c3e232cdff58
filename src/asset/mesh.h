// The mesh section of a baked file.
//
// Vertices are sorted by the set of slots that they follow, and cut into blocks. A block lists the
// few slots that its vertices use, with one weight for each vertex and slot, so a kernel skins it
// without gathering. The last block is filled up with copies of the last vertex.
#ifndef OSSA_ASSET_MESH_H
#define OSSA_ASSET_MESH_H

#include "asset/model.h"
#include <ossa/mesh.h>

enum { OSSA_BLOCK_VERTICES = 16 };

// Weights are multiples of 1 / OSSA_WEIGHT_STEPS, so they sum to exactly one in any order.
enum { OSSA_WEIGHT_STEPS = 1 << 24 };

typedef struct ossa_float_block {
    float of[OSSA_BLOCK_VERTICES];
} ossa_float_block;

typedef struct ossa_vec3_block {
    ossa_float_block x, y, z;
} ossa_vec3_block;

enum { OSSA_POSITIONS, OSSA_NORMALS, OSSA_TANGENTS, OSSA_ATTRIBUTE_COUNT };

// Only the blocks that the morph moves are stored.
typedef struct ossa_baked_morph {
    ossa_span blocks;                       // uint32_t, ascending
    ossa_span deltas[OSSA_ATTRIBUTE_COUNT]; // ossa_vec3_block for each of those blocks, or empty
    ossa_bounds reach;                      // around the position deltas and zero
} ossa_baked_morph;

typedef struct ossa_slot_box {
    uint32_t slot;
    ossa_bounds box; // around the rest vertices that the slot has weight on
} ossa_slot_box;

// The vertices that share a heaviest slot and one other. Dual quaternions keep a vertex near to
// where its heaviest slot takes it: for one of its seams, within `spread` times the distance to
// where the other slot takes it.
typedef struct ossa_seam_box {
    uint16_t heaviest, other;
    float spread;
    ossa_bounds box;
} ossa_seam_box;

// One primitive's data, shared by the nodes that show it.
typedef struct ossa_baked_geometry {
    uint32_t vertex_count;
    uint32_t max_influences;
    ossa_span rest[OSSA_ATTRIBUTE_COUNT]; // ossa_vec3_block for each block; tangents may be empty
    ossa_span handedness;                 // ossa_float_block for each block of tangents
    ossa_span block_starts;    // uint32_t: block b has `slots` from entry b up to entry b + 1
    ossa_span slots;           // uint16_t, ascending within a block
    ossa_span weights;         // ossa_float_block for each of `slots`
    ossa_span slot_boxes;      // ossa_slot_box for each slot in use, ascending
    ossa_span seam_boxes;      // ossa_seam_box
    ossa_span morphs;          // ossa_baked_morph
    ossa_span indices;         // uint32_t
    ossa_span source_vertices; // uint32_t
    ossa_span uvs;             // ossa_vec2, or empty
    ossa_span colors;          // uint8_t, four for each vertex; or empty
} ossa_baked_geometry;

typedef struct ossa_baked_mesh {
    ossa_span name;
    uint32_t geometry;
    uint32_t joint;
    uint32_t primitive;
    uint32_t skin;
    uint32_t material;
    uint32_t first_curve;
    uint32_t morph_count; // at least the geometry's; the rest move nothing
    uint32_t rigid;
    uint32_t vertex_offset;
} ossa_baked_mesh;

typedef struct ossa_baked_meshes {
    ossa_span meshes;     // ossa_baked_mesh
    ossa_span geometries; // ossa_baked_geometry
} ossa_baked_meshes;

#define OSSA_MESH_DATA(model, type, span) OSSA_SPAN_DATA((model)->meshes, type, span)

// NULL when `mesh` is out of range.
static inline const ossa_baked_mesh *ossa_find_mesh(const ossa_model *model, uint32_t mesh) {
    ossa_span meshes = model->meshes->meshes;
    return mesh < meshes.count ? OSSA_MESH_DATA(model, ossa_baked_mesh, meshes) + mesh : NULL;
}

static inline const ossa_baked_geometry *ossa_geometry_of(const ossa_model *model,
                                                          const ossa_baked_mesh *mesh) {
    return OSSA_MESH_DATA(model, ossa_baked_geometry, model->meshes->geometries) + mesh->geometry;
}

typedef struct ossa_mesh_range {
    uint32_t first, end;
} ossa_mesh_range;

// All meshes for OSSA_NONE, and none for an index that is out of range.
static inline ossa_mesh_range ossa_choose_meshes(const ossa_model *model, uint32_t mesh) {
    uint32_t count = model->meshes->meshes.count;
    if (mesh == OSSA_NONE) {
        return (ossa_mesh_range){0, count};
    }
    return (ossa_mesh_range){mesh, mesh < count ? mesh + 1 : mesh};
}

static inline uint32_t ossa_block_count(uint32_t vertex_count) {
    return vertex_count / OSSA_BLOCK_VERTICES + (vertex_count % OSSA_BLOCK_VERTICES != 0);
}

static inline ossa_vec3 ossa_block_get(const ossa_vec3_block *blocks, size_t vertex) {
    const ossa_vec3_block *block = &blocks[vertex / OSSA_BLOCK_VERTICES];
    size_t lane = vertex % OSSA_BLOCK_VERTICES;
    return ossa_vec3_make(block->x.of[lane], block->y.of[lane], block->z.of[lane]);
}

static inline void ossa_block_set(ossa_vec3_block *blocks, size_t vertex, ossa_vec3 value) {
    ossa_vec3_block *block = &blocks[vertex / OSSA_BLOCK_VERTICES];
    size_t lane = vertex % OSSA_BLOCK_VERTICES;
    block->x.of[lane] = value.x;
    block->y.of[lane] = value.y;
    block->z.of[lane] = value.z;
}

static inline bool ossa_vec3_is_zero(ossa_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

#endif
