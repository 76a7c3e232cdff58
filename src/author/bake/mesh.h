// The steps that bake one primitive's geometry. A step that runs out of memory leaves the arena
// failed and returns early.
#ifndef OSSA_AUTHOR_BAKE_MESH_H
#define OSSA_AUTHOR_BAKE_MESH_H

#include "asset/mesh.h"
#include "author/bake_plan.h"

typedef struct ossa_sorted_vertex {
    const ossa_influence *influences; // by ascending slot, none without weight
    uint32_t influence_count;
    uint32_t source;
    uint64_t morphs; // a summary of which morphs move it
} ossa_sorted_vertex;

typedef struct ossa_mesh_baker {
    const ossa_scene_primitive *source;
    const uint32_t *origins; // of its vertices in the scene, where they have been split; or NULL
    ossa_arena arena;        // working memory, until the primitive is written
    ossa_writer *writer;
    ossa_sorted_vertex *vertices; // in baked order
    uint32_t *baked_of_source;
    ossa_baked_geometry geometry;
} ossa_mesh_baker;

// Whether a primitive that is marked flat still has the normals that validation gave it, and not
// a program's own. `store` is for working memory, and remembers running out.
bool ossa_is_shaded_flat(const ossa_scene_primitive *primitive, ossa_scene *store);

// A primitive whose vertices may have been split. Each step below keeps its new arrays in `store`,
// a scene of no other use.
typedef struct ossa_split_primitive {
    ossa_scene_primitive primitive;
    const uint32_t *origins; // of its vertices in the scene; NULL until it is split
    uint32_t splits;         // why, as in details.h
} ossa_split_primitive;

ossa_result ossa_split_flat_vertices(ossa_split_primitive *mesh, ossa_scene *store,
                                     ossa_report *report);

// `uvs` are for the scene's vertices. Without any, the tangents only fit the normals.
ossa_result ossa_generate_tangents(ossa_split_primitive *mesh, const ossa_vec2 *uvs,
                                   ossa_scene *store, ossa_report *report);

// Gives room for new indices, and for the origins of a vertex at each corner after the old ones.
ossa_result ossa_begin_split(const ossa_split_primitive *mesh, ossa_scene *store,
                             uint32_t **origins, uint32_t **indices, ossa_report *report);
void ossa_split_vertices(ossa_split_primitive *mesh, const uint32_t *origins, uint32_t count,
                         const uint32_t *indices, ossa_scene *store);

// Fills in `vertices` and `baked_of_source`, which the other steps read.
void ossa_sort_vertices(ossa_mesh_baker *baker, bool rigid);

// Each writes its arrays, and notes them in `geometry`.
void ossa_write_weights(ossa_mesh_baker *baker);
void ossa_write_boxes(ossa_mesh_baker *baker);
void ossa_write_morphs(ossa_mesh_baker *baker);

// Blocks start on a cache line, so that no vector load straddles two.
#define OSSA_WRITE_BLOCKS(writer, type, data, count)                                               \
    ossa_writer_append(writer, data, count, sizeof(type), OSSA_CACHE_LINE)

// For qsort, whose order must be total here for the bytes not to depend on the C library.
#define OSSA_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// The vertex that fills a place in the blocks, which may lie past the last one.
static inline const ossa_sorted_vertex *ossa_vertex_at(const ossa_mesh_baker *baker,
                                                       uint32_t place) {
    return &baker->vertices[ossa_min_u32(place, baker->source->vertex_count - 1)];
}

// The source vertex that a morph's entry moves.
static inline uint32_t ossa_morph_vertex(const ossa_scene_morph *morph, uint32_t entry) {
    return morph->vertices ? morph->vertices[entry] : entry;
}

static inline bool ossa_morph_entry_moves(const ossa_scene_morph *morph, uint32_t entry) {
    return (morph->positions && !ossa_vec3_is_zero(morph->positions[entry])) ||
           (morph->normals && !ossa_vec3_is_zero(morph->normals[entry])) ||
           (morph->tangents && !ossa_vec3_is_zero(morph->tangents[entry]));
}

#endif
