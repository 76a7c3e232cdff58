// Flat shading needs a vertex for each way that its triangles face.
#include "author/bake/mesh.h"

#include "asset/details.h"
#include "author/validate/validate.h"
#include <string.h>

#define SAME_NORMAL 1e-4f  // the distance between unit normals that can share a vertex
enum { TRIED_COPIES = 8 }; // which keeps the hub of a large fan linear

typedef struct facet_vertex {
    ossa_vec3 normal;
    uint32_t next; // another vertex of the same origin, or OSSA_NONE
    bool used;
    bool shared; // no morph turns its triangles
} facet_vertex;

typedef struct splitter {
    const ossa_scene_primitive *source;
    facet_vertex *vertices;
    uint32_t *origins;
    uint32_t count;
} splitter;

static uint32_t vertex_for(splitter *split, uint32_t origin, ossa_vec3 normal, bool shared) {
    facet_vertex *vertices = split->vertices;
    uint32_t vertex = origin;
    for (int tried = 0; shared && vertex != OSSA_NONE && tried < TRIED_COPIES; tried++) {
        if (vertices[vertex].shared &&
            ossa_vec3_distance(vertices[vertex].normal, normal) < SAME_NORMAL) {
            return vertex;
        }
        vertex = vertices[vertex].next;
    }
    vertex = vertices[origin].used ? split->count++ : origin;
    vertices[vertex] = (facet_vertex){normal, vertices[origin].next, true, shared};
    vertices[origin].next = vertex == origin ? OSSA_NONE : vertex;
    split->origins[vertex] = origin;
    return vertex;
}

static void mark_morphed(const ossa_scene_primitive *source, bool *morphed) {
    for (uint32_t m = 0; m < source->morph_count; m++) {
        const ossa_scene_morph *morph = &source->morphs[m];
        for (uint32_t i = 0; morph->positions && i < morph->count; i++) {
            morphed[ossa_morph_vertex(morph, i)] |= !ossa_vec3_is_zero(morph->positions[i]);
        }
    }
}

static void split_triangles(splitter *split, const bool *morphed, uint32_t *indices) {
    const ossa_scene_primitive *source = split->source;
    for (uint32_t v = 0; v < source->vertex_count; v++) {
        split->vertices[v].next = OSSA_NONE;
    }
    for (size_t first = 0; first < (size_t)source->triangle_count * 3; first += 3) {
        const uint32_t *corners = source->indices + first;
        ossa_vec3 a = source->positions[corners[0]];
        ossa_vec3 area = ossa_vec3_cross(ossa_vec3_sub(source->positions[corners[1]], a),
                                         ossa_vec3_sub(source->positions[corners[2]], a));
        ossa_vec3 normal = ossa_vec3_normalize(area, (ossa_vec3){0, 1, 0});
        bool shared = !morphed[corners[0]] && !morphed[corners[1]] && !morphed[corners[2]];
        for (size_t c = 0; c < 3; c++) {
            indices[first + c] = vertex_for(split, corners[c], normal, shared);
        }
    }
}

// Their normals are made anew.
static const ossa_scene_morph *without_normals(const ossa_scene_primitive *source,
                                               ossa_scene *store) {
    ossa_scene_morph *morphs =
        ossa_scene_copy(store, source->morphs, source->morph_count, sizeof *morphs);
    for (uint32_t m = 0; morphs && m < source->morph_count; m++) {
        morphs[m].normals = NULL;
        morphs[m].count = morphs[m].positions ? morphs[m].count : 0;
    }
    return morphs;
}

bool ossa_is_shaded_flat(const ossa_scene_primitive *primitive, ossa_scene *store) {
    ossa_scene_primitive bare = *primitive;
    bare.morph_count = 0;
    return primitive->triangle_count > 0 && ossa_generate_normals(store, &bare, NULL) == OSSA_OK &&
           memcmp(bare.normals, primitive->normals, bare.vertex_count * sizeof(ossa_vec3)) == 0;
}

ossa_result ossa_split_flat_vertices(ossa_split_primitive *mesh, ossa_scene *store,
                                     ossa_report *report) {
    ossa_scene_primitive *source = &mesh->primitive;
    splitter split = {.source = source, .count = source->vertex_count};
    uint32_t *indices;
    OSSA_TRY(ossa_begin_split(mesh, store, &split.origins, &indices, report));
    split.vertices = ossa_scene_alloc(store, (size_t)source->triangle_count * 3 + split.count,
                                      sizeof(facet_vertex));
    bool *morphed = ossa_scene_alloc(store, source->vertex_count, sizeof *morphed);
    source->morphs = without_normals(source, store);
    OSSA_TRY(ossa_scene_status(store, report));
    mark_morphed(source, morphed);
    split_triangles(&split, morphed, indices);
    mesh->splits |= split.count > source->vertex_count ? OSSA_SPLIT_FOR_FLAT_SHADING : 0;
    source->normals = NULL;
    ossa_split_vertices(mesh, split.origins, split.count, indices, store);
    OSSA_TRY(ossa_scene_status(store, report));
    return ossa_generate_normals(store, source, report);
}
