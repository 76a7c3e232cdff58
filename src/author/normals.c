// Normals for a primitive that has none. Vertices are never split or merged, so triangles that
// share a vertex are shaded smoothly and the rest are flat.
#include "author/validate.h"

#include <string.h>

static const ossa_vec3 zero = {0, 0, 0}, up = {0, 1, 0};

// Weights each triangle by its area.
static void compute_normals(const ossa_scene_primitive *primitive, const ossa_vec3 *positions,
                            ossa_vec3 *normals) {
    memset(normals, 0, primitive->vertex_count * sizeof *normals);
    for (uint32_t t = 0; t < primitive->triangle_count; t++) {
        const uint32_t *corners = primitive->indices + (size_t)t * 3;
        ossa_vec3 origin = positions[corners[0]];
        ossa_vec3 area = ossa_vec3_cross(ossa_vec3_sub(positions[corners[1]], origin),
                                         ossa_vec3_sub(positions[corners[2]], origin));
        for (int i = 0; i < 3; i++) {
            normals[corners[i]] = ossa_vec3_add(normals[corners[i]], area);
        }
    }
    for (uint32_t v = 0; v < primitive->vertex_count; v++) {
        normals[v] = ossa_vec3_normalize(normals[v], up);
    }
}

typedef struct morph_work {
    ossa_vec3 *positions, *normals; // of the fully morphed primitive
    uint32_t *entries;              // each vertex's place in the morph, or OSSA_NONE
} morph_work;

static void apply_morph(const ossa_scene_primitive *primitive, const ossa_scene_morph *morph,
                        const morph_work *work) {
    memcpy(work->positions, primitive->positions, primitive->vertex_count * sizeof(ossa_vec3));
    memset(work->entries, 0xFF, primitive->vertex_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < morph->count; i++) {
        uint32_t v = morph->vertices ? morph->vertices[i] : i;
        work->positions[v] = ossa_vec3_add(work->positions[v], morph->positions[i]);
        work->entries[v] = i;
    }
    compute_normals(primitive, work->positions, work->normals);
}

static bool is_affected(const ossa_scene_primitive *primitive, const morph_work *work, uint32_t v) {
    return work->entries[v] != OSSA_NONE ||
           ossa_vec3_distance(work->normals[v], primitive->normals[v]) > 1e-5f;
}

// A morph also turns the normals of the vertices next to those that it moves, so its list grows.
static void add_normal_deltas(ossa_scene *scene, const ossa_scene_primitive *primitive,
                              const morph_work *work, ossa_scene_morph *morph) {
    uint32_t count = 0;
    for (uint32_t v = 0; v < primitive->vertex_count; v++) {
        count += is_affected(primitive, work, v);
    }
    uint32_t *vertices = ossa_scene_alloc(scene, count, sizeof *vertices);
    ossa_vec3 *deltas = ossa_scene_alloc(scene, count, (morph->tangents ? 3 : 2) * sizeof *deltas);
    if (!vertices || !deltas) {
        return;
    }
    ossa_vec3 *positions = deltas, *normals = positions + count;
    ossa_vec3 *tangents = morph->tangents ? normals + count : NULL;
    for (uint32_t v = 0, i = 0; i < count; v++) {
        if (!is_affected(primitive, work, v)) {
            continue;
        }
        uint32_t entry = work->entries[v];
        vertices[i] = v;
        positions[i] = entry == OSSA_NONE ? zero : morph->positions[entry];
        normals[i] = ossa_vec3_sub(work->normals[v], primitive->normals[v]);
        if (tangents) {
            tangents[i] = entry == OSSA_NONE ? zero : morph->tangents[entry];
        }
        i++;
    }
    *morph = (ossa_scene_morph){count, vertices, positions, normals, tangents};
}

static ossa_result generate_morph_normals(ossa_scene *scene, ossa_scene_primitive *primitive,
                                          ossa_arena *arena, ossa_report *report) {
    morph_work work = {OSSA_ARENA_NEW(arena, ossa_vec3, primitive->vertex_count),
                       OSSA_ARENA_NEW(arena, ossa_vec3, primitive->vertex_count),
                       OSSA_ARENA_NEW(arena, uint32_t, primitive->vertex_count)};
    ossa_scene_morph *morphs =
        ossa_scene_copy(scene, primitive->morphs, primitive->morph_count, sizeof *morphs);
    if (arena->failed || !morphs) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    for (uint32_t m = 0; m < primitive->morph_count; m++) {
        if (morphs[m].count > 0 && morphs[m].positions && !morphs[m].normals) {
            apply_morph(primitive, &morphs[m], &work);
            add_normal_deltas(scene, primitive, &work, &morphs[m]);
        }
    }
    primitive->morphs = morphs;
    return ossa_scene_status(scene, report);
}

ossa_result ossa_generate_normals(ossa_scene *scene, ossa_scene_primitive *primitive,
                                  ossa_report *report) {
    ossa_vec3 *normals = ossa_scene_alloc(scene, primitive->vertex_count, sizeof *normals);
    if (!normals) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    compute_normals(primitive, primitive->positions, normals);
    primitive->normals = normals;
    if (primitive->morph_count == 0) {
        return OSSA_OK;
    }
    ossa_arena arena = {.allocator = ossa_scene_allocator(scene)};
    ossa_result result = generate_morph_normals(scene, primitive, &arena, report);
    ossa_arena_release(&arena);
    return result;
}
