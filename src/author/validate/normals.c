// Normals for a primitive that has none. Vertices are never split or merged, so triangles that
// share a vertex are shaded smoothly and the rest are flat.
#include "author/validate/validate.h"

#include <stdlib.h>
#include <string.h>

static const ossa_vec3 zero = {0, 0, 0}, up = {0, 1, 0};

// As long as twice the triangle's area, which is its weight in a vertex's normal.
static ossa_vec3 area_vector(const ossa_vec3 *positions, const uint32_t *corners) {
    ossa_vec3 origin = positions[corners[0]];
    return ossa_vec3_cross(ossa_vec3_sub(positions[corners[1]], origin),
                           ossa_vec3_sub(positions[corners[2]], origin));
}

// Adds to `normals`, which holds zeros.
static void compute_normals(const ossa_scene_primitive *primitive, ossa_vec3 *normals) {
    for (uint32_t t = 0; t < primitive->triangle_count; t++) {
        const uint32_t *corners = primitive->indices + (size_t)t * 3;
        ossa_vec3 area = area_vector(primitive->positions, corners);
        for (int i = 0; i < 3; i++) {
            normals[corners[i]] = ossa_vec3_add(normals[corners[i]], area);
        }
    }
    for (uint32_t v = 0; v < primitive->vertex_count; v++) {
        normals[v] = ossa_vec3_normalize(normals[v], up);
    }
}

// A morph costs time only around the vertices that it moves, and leaves all of this as it was.
typedef struct morph_work {
    const ossa_scene_primitive *primitive;
    size_t *starts;       // of each vertex's run in `triangles`
    uint32_t *triangles;  // those around each vertex in turn
    ossa_vec3 *positions; // with the morph applied
    uint32_t *entries;    // 0, NEIGHBOUR, or the vertex's place in the morph counted from 1
    uint32_t *touched, touched_count;
} morph_work;

#define NEIGHBOUR OSSA_NONE

static void list_triangles(morph_work *work) {
    const ossa_scene_primitive *primitive = work->primitive;
    size_t corner_count = (size_t)primitive->triangle_count * 3;
    for (size_t i = 0; i < corner_count; i++) {
        work->starts[primitive->indices[i]]++;
    }
    for (uint32_t v = 0; v < primitive->vertex_count; v++) {
        work->starts[v + 1] += work->starts[v];
    }
    for (size_t i = corner_count; i-- > 0;) {
        work->triangles[--work->starts[primitive->indices[i]]] = (uint32_t)(i / 3);
    }
}

static const uint32_t *corners_at(const morph_work *work, size_t place) {
    return work->primitive->indices + (size_t)work->triangles[place] * 3;
}

static int compare_vertices(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

// A morph also turns the normals of the vertices next to those that it moves.
static void apply_morph(morph_work *work, const ossa_scene_morph *morph) {
    for (uint32_t i = 0; i < morph->count; i++) {
        uint32_t v = work->touched[i] = morph->vertices ? morph->vertices[i] : i;
        work->positions[v] = ossa_vec3_add(work->positions[v], morph->positions[i]);
        work->entries[v] = i + 1;
    }
    work->touched_count = morph->count;
    for (uint32_t i = 0; i < morph->count; i++) {
        uint32_t v = work->touched[i];
        for (size_t c = work->starts[v] * 3; c < work->starts[v + 1] * 3; c++) {
            uint32_t neighbour = corners_at(work, c / 3)[c % 3];
            if (work->entries[neighbour] == 0) {
                work->entries[neighbour] = NEIGHBOUR;
                work->touched[work->touched_count++] = neighbour;
            }
        }
    }
    qsort(work->touched, work->touched_count, sizeof *work->touched, compare_vertices);
}

static void undo_morph(morph_work *work) {
    for (uint32_t i = 0; i < work->touched_count; i++) {
        uint32_t v = work->touched[i];
        work->positions[v] = work->primitive->positions[v];
        work->entries[v] = 0;
    }
}

static ossa_vec3 normal_delta(const morph_work *work, uint32_t v) {
    ossa_vec3 sum = zero;
    for (size_t place = work->starts[v]; place < work->starts[v + 1]; place++) {
        sum = ossa_vec3_add(sum, area_vector(work->positions, corners_at(work, place)));
    }
    return ossa_vec3_sub(ossa_vec3_normalize(sum, up), work->primitive->normals[v]);
}

static void add_normal_deltas(ossa_scene *scene, const morph_work *work, ossa_scene_morph *morph) {
    uint32_t room = work->touched_count, count = 0;
    uint32_t *vertices = ossa_scene_alloc(scene, room, sizeof *vertices);
    ossa_vec3 *deltas = ossa_scene_alloc(scene, room, (morph->tangents ? 3 : 2) * sizeof *deltas);
    if (!vertices || !deltas) {
        return;
    }
    ossa_vec3 *positions = deltas, *normals = positions + room;
    ossa_vec3 *tangents = morph->tangents ? normals + room : NULL;
    for (uint32_t i = 0; i < room; i++) {
        uint32_t v = work->touched[i], entry = work->entries[v];
        ossa_vec3 turn = normal_delta(work, v);
        if (entry == NEIGHBOUR && ossa_vec3_length(turn) <= 1e-5f) {
            continue;
        }
        vertices[count] = v;
        positions[count] = entry == NEIGHBOUR ? zero : morph->positions[entry - 1];
        normals[count] = turn;
        if (tangents) {
            tangents[count] = entry == NEIGHBOUR ? zero : morph->tangents[entry - 1];
        }
        count++;
    }
    *morph = (ossa_scene_morph){count, vertices, positions, normals, tangents};
}

static ossa_result generate_morph_normals(ossa_scene *scene, ossa_scene_primitive *primitive,
                                          ossa_arena *arena, ossa_report *report) {
    size_t vertex_count = primitive->vertex_count;
    morph_work work = {.primitive = primitive};
    work.starts = OSSA_ARENA_NEW(arena, size_t, vertex_count + 1);
    work.triangles = ossa_arena_allocate(arena, primitive->triangle_count, sizeof(uint32_t[3]));
    work.positions = OSSA_ARENA_NEW(arena, ossa_vec3, vertex_count);
    work.entries = OSSA_ARENA_NEW(arena, uint32_t, vertex_count);
    work.touched = OSSA_ARENA_NEW(arena, uint32_t, vertex_count);
    ossa_scene_morph *morphs =
        ossa_scene_copy(scene, primitive->morphs, primitive->morph_count, sizeof *morphs);
    if (arena->failed || !morphs) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    memcpy(work.positions, primitive->positions, vertex_count * sizeof *work.positions);
    list_triangles(&work);
    for (uint32_t m = 0; m < primitive->morph_count; m++) {
        if (morphs[m].count > 0 && morphs[m].positions && !morphs[m].normals) {
            apply_morph(&work, &morphs[m]);
            add_normal_deltas(scene, &work, &morphs[m]);
            undo_morph(&work);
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
    compute_normals(primitive, normals);
    primitive->normals = normals;
    if (primitive->morph_count == 0 || primitive->vertex_count == 0) {
        return OSSA_OK;
    }
    ossa_arena arena = {.allocator = ossa_scene_allocator(scene)};
    ossa_result result = generate_morph_normals(scene, primitive, &arena, report);
    ossa_arena_release(&arena);
    return result;
}
