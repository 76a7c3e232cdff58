// Flat shading needs a vertex for each way that its triangles face. The source's vertices keep
// their indices, and the copies come after them.
#include "author/bake/mesh.h"

#include "author/validate/validate.h"
#include <stdlib.h>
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
        split->origins[v] = v;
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

// The elements at `places`, in that order. NULL gives NULL.
static void *gather(ossa_scene *store, const void *elements, size_t size, const uint32_t *places,
                    uint32_t count) {
    uint8_t *gathered = elements ? ossa_scene_alloc(store, count, size) : NULL;
    for (size_t i = 0; gathered && i < count; i++) {
        memcpy(gathered + i * size, (const uint8_t *)elements + places[i] * size, size);
    }
    return gathered;
}

static int compare_vertices(const void *a, const void *b) {
    return OSSA_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

// Without its normals, which are made anew. `places` is scratch, with two for each vertex.
static ossa_scene_morph split_morph(const splitter *split, const ossa_scene_morph *morph,
                                    uint32_t *places, ossa_scene *store) {
    uint32_t *entries = places + split->count, count = 0;
    for (uint32_t i = 0; morph->positions && i < morph->count; i++) {
        for (uint32_t v = ossa_morph_vertex(morph, i); v != OSSA_NONE;
             v = split->vertices[v].next) {
            places[count++] = v;
            entries[v] = i;
        }
    }
    qsort(places, count, sizeof *places, compare_vertices);
    const uint32_t *vertices = ossa_scene_copy(store, places, count, sizeof *places);
    for (uint32_t i = 0; i < count; i++) {
        places[i] = entries[places[i]];
    }
    return (ossa_scene_morph){
        count, vertices, gather(store, morph->positions, sizeof(ossa_vec3), places, count), NULL,
        gather(store, morph->tangents, sizeof(ossa_vec3), places, count)};
}

static void copy_vertices(const splitter *split, ossa_scene *store, ossa_scene_primitive *flat) {
    const ossa_scene_primitive *source = split->source;
    const uint32_t *origins = split->origins;
    uint32_t count = flat->vertex_count = split->count;
    flat->positions = gather(store, source->positions, sizeof(ossa_vec3), origins, count);
    flat->tangents = gather(store, source->tangents, sizeof(ossa_vec4), origins, count);
    flat->uvs = gather(store, source->uvs, sizeof(ossa_vec2), origins, count);
    flat->colors = gather(store, source->colors, sizeof(ossa_vec4), origins, count);
    size_t width = source->influence_count;
    flat->slots = gather(store, source->slots, width * sizeof(uint16_t), origins, count);
    flat->weights = gather(store, source->weights, width * sizeof(float), origins, count);
    ossa_scene_morph *morphs = ossa_scene_alloc(store, source->morph_count, sizeof *morphs);
    uint32_t *places = ossa_scene_alloc(store, count, sizeof(uint32_t[2]));
    for (uint32_t m = 0; morphs && places && m < source->morph_count; m++) {
        morphs[m] = split_morph(split, &source->morphs[m], places, store);
    }
    flat->morphs = morphs;
}

bool ossa_is_shaded_flat(const ossa_scene_primitive *primitive, ossa_scene *store) {
    ossa_scene_primitive bare = *primitive;
    bare.morph_count = 0;
    return primitive->triangle_count > 0 && ossa_generate_normals(store, &bare, NULL) == OSSA_OK &&
           memcmp(bare.normals, primitive->normals, bare.vertex_count * sizeof(ossa_vec3)) == 0;
}

ossa_result ossa_split_flat_vertices(const ossa_scene_primitive *source, ossa_scene *store,
                                     ossa_scene_primitive *flat, const uint32_t **origins,
                                     ossa_report *report) {
    uint64_t corner_count = (uint64_t)source->triangle_count * 3;
    if (corner_count + source->vertex_count > INT32_MAX) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "a primitive without normals has more than the limit of %d corners",
                         INT32_MAX);
    }
    size_t most = (size_t)corner_count + source->vertex_count;
    splitter split = {source, ossa_scene_alloc(store, most, sizeof(facet_vertex)),
                      ossa_scene_alloc(store, most, sizeof(uint32_t)), source->vertex_count};
    bool *morphed = ossa_scene_alloc(store, source->vertex_count, sizeof *morphed);
    uint32_t *indices = ossa_scene_alloc(store, (size_t)corner_count, sizeof *indices);
    if (!split.vertices || !split.origins || !morphed || !indices) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    mark_morphed(source, morphed);
    split_triangles(&split, morphed, indices);
    *flat = *source;
    flat->indices = indices;
    *origins = split.origins;
    copy_vertices(&split, store, flat);
    OSSA_TRY(ossa_scene_status(store, report));
    return ossa_generate_normals(store, flat, report);
}
