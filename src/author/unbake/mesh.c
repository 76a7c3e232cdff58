// A baked mesh's vertices, weights and morphs, in the order that its source had them.
#include "author/unbake/unbake.h"

#include <stdlib.h>
#include <string.h>

// NULL gives NULL.
static void *to_source_order(const ossa_mesh_info *info, const void *baked, size_t size,
                             ossa_arena *arena) {
    uint8_t *ordered = baked ? ossa_arena_allocate(arena, info->vertex_count, size) : NULL;
    for (size_t v = 0; ordered && v < info->vertex_count; v++) {
        memcpy(ordered + info->source_vertices[v] * size, (const uint8_t *)baked + v * size, size);
    }
    return ordered;
}

static void read_vertices(const ossa_model *model, uint32_t mesh, ossa_scene_primitive *primitive,
                          ossa_arena *arena) {
    ossa_mesh_info info = ossa_model_mesh(model, mesh);
    ossa_vec3 *positions = OSSA_ARENA_NEW(arena, ossa_vec3, info.vertex_count);
    ossa_vec3 *normals = OSSA_ARENA_NEW(arena, ossa_vec3, info.vertex_count);
    ossa_vec4 *tangents =
        info.has_tangents ? OSSA_ARENA_NEW(arena, ossa_vec4, info.vertex_count) : NULL;
    ossa_vec4 *colors = info.colors ? OSSA_ARENA_NEW(arena, ossa_vec4, info.vertex_count) : NULL;
    ossa_mesh_read_vertices(model, mesh, positions, normals, tangents);
    for (size_t v = 0; colors && v < info.vertex_count; v++) {
        const uint8_t *rgba = info.colors + 4 * v;
        colors[v] = (ossa_vec4){(float)rgba[0] / 255, (float)rgba[1] / 255, (float)rgba[2] / 255,
                                (float)rgba[3] / 255};
    }
    for (uint32_t v = 0; v < info.vertex_count; v++) {
        primitive->vertex_count =
            ossa_max_u32(primitive->vertex_count, info.source_vertices[v] + 1);
    }
    primitive->flat = primitive->vertex_count < info.vertex_count; // only that splits vertices
    primitive->positions = to_source_order(&info, positions, sizeof *positions, arena);
    primitive->normals =
        primitive->flat ? NULL : to_source_order(&info, normals, sizeof *normals, arena);
    primitive->tangents = to_source_order(&info, tangents, sizeof *tangents, arena);
    primitive->colors = to_source_order(&info, colors, sizeof *colors, arena);
    primitive->uvs = to_source_order(&info, info.uvs, sizeof *info.uvs, arena);
}

static void read_influences(const ossa_model *model, uint32_t mesh, ossa_scene_primitive *primitive,
                            ossa_arena *arena) {
    ossa_mesh_info info = ossa_model_mesh(model, mesh);
    size_t width = primitive->influence_count = info.max_influences;
    ossa_influence *influences = OSSA_ARENA_NEW(arena, ossa_influence, width);
    uint16_t *slots = ossa_arena_allocate(arena, info.vertex_count, width * sizeof *slots);
    float *weights = ossa_arena_allocate(arena, info.vertex_count, width * sizeof *weights);
    for (uint32_t v = 0; influences && slots && weights && v < info.vertex_count; v++) {
        ossa_mesh_read_influences(model, mesh, v, influences, info.max_influences);
        for (size_t i = 0; i < width; i++) {
            slots[info.source_vertices[v] * width + i] = (uint16_t)influences[i].slot;
            weights[info.source_vertices[v] * width + i] = influences[i].weight;
        }
    }
    primitive->slots = slots;
    primitive->weights = weights;
}

static int compare_deltas(const void *left, const void *right) {
    const ossa_morph_delta *a = left, *b = right;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static ossa_scene_morph read_morph(const ossa_model *model, uint32_t mesh, uint32_t morph,
                                   ossa_morph_delta *deltas, ossa_arena *arena) {
    ossa_mesh_info info = ossa_model_mesh(model, mesh);
    uint32_t count = ossa_mesh_read_morph(model, mesh, morph, deltas, info.vertex_count);
    count = ossa_min_u32(count, info.vertex_count);
    uint32_t *vertices = OSSA_ARENA_NEW(arena, uint32_t, count);
    ossa_vec3 *positions = OSSA_ARENA_NEW(arena, ossa_vec3, count);
    ossa_vec3 *normals = OSSA_ARENA_NEW(arena, ossa_vec3, count);
    ossa_vec3 *tangents = OSSA_ARENA_NEW(arena, ossa_vec3, count);
    if (arena->failed) {
        return (ossa_scene_morph){0};
    }
    for (uint32_t d = 0; d < count; d++) {
        deltas[d].vertex = info.source_vertices[deltas[d].vertex];
    }
    qsort(deltas, count, sizeof *deltas, compare_deltas);
    uint32_t kept = 0;
    for (uint32_t d = 0; d < count; d++) {
        vertices[kept] = deltas[d].vertex;
        positions[kept] = deltas[d].position;
        normals[kept] = deltas[d].normal;
        tangents[kept] = deltas[d].tangent;
        kept += d + 1 == count || deltas[d + 1].vertex != deltas[d].vertex;
    }
    return (ossa_scene_morph){kept, vertices, positions, normals,
                              info.has_tangents ? tangents : NULL};
}

ossa_scene_primitive ossa_unbake_primitive(const ossa_model *model, uint32_t mesh,
                                           ossa_arena *arena) {
    ossa_mesh_info info = ossa_model_mesh(model, mesh);
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    read_vertices(model, mesh, &primitive, arena);
    if (!info.rigid) {
        read_influences(model, mesh, &primitive, arena);
    }
    uint32_t *indices = OSSA_ARENA_NEW(arena, uint32_t, (size_t)info.triangle_count * 3);
    for (size_t i = 0; indices && i < (size_t)info.triangle_count * 3; i++) {
        indices[i] = info.source_vertices[info.indices[i]];
    }
    ossa_scene_morph *morphs = OSSA_ARENA_NEW(arena, ossa_scene_morph, info.morph_count);
    ossa_morph_delta *deltas =
        OSSA_ARENA_NEW(arena, ossa_morph_delta, info.morph_count ? info.vertex_count : 0);
    for (uint32_t m = 0; morphs && deltas && m < info.morph_count; m++) {
        morphs[m] = read_morph(model, mesh, m, deltas, arena);
        morphs[m].normals = primitive.flat ? NULL : morphs[m].normals;
    }
    primitive.triangle_count = info.triangle_count;
    primitive.indices = indices;
    primitive.material = info.material;
    primitive.morph_count = info.morph_count;
    primitive.morphs = morphs;
    return primitive;
}
