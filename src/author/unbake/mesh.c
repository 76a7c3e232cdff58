// A baked mesh's vertices, weights and morphs, in the order that its source had them.
#include "author/unbake/unbake.h"

#include "asset/details.h"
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
    // What baking split vertices for is made again, by the next bake or by any reader of glTF.
    const ossa_geometry_details *details = ossa_mesh_details(model, mesh);
    bool split = primitive->vertex_count < info.vertex_count;
    primitive->flat = details ? details->splits & OSSA_SPLIT_FOR_FLAT_SHADING : split;
    primitive->positions = to_source_order(&info, positions, sizeof *positions, arena);
    primitive->normals =
        primitive->flat ? NULL : to_source_order(&info, normals, sizeof *normals, arena);
    primitive->tangents = split ? NULL : to_source_order(&info, tangents, sizeof *tangents, arena);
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

static const float *read_deltas(const ossa_model *model, const ossa_mesh_info *info,
                                const ossa_attribute_morph *morph, size_t width,
                                ossa_arena *arena) {
    const uint32_t *vertices = OSSA_DETAIL_DATA(model, uint32_t, morph->vertices);
    float *deltas = ossa_arena_allocate(arena, info->vertex_count, width * sizeof *deltas);
    for (size_t i = 0; deltas && i < morph->vertices.count; i++) {
        memcpy(deltas + info->source_vertices[vertices[i]] * width,
               OSSA_DETAIL_DATA(model, float, morph->deltas) + i * width, width * sizeof *deltas);
    }
    return deltas;
}

static ossa_scene_attribute read_attribute(const ossa_model *model, uint32_t mesh, uint32_t index,
                                           uint32_t vertex_count, ossa_arena *arena) {
    ossa_mesh_info info = ossa_model_mesh(model, mesh);
    ossa_attribute_info baked = ossa_mesh_attribute(model, mesh, index);
    ossa_span list = ossa_find_attribute(model, mesh, index)->morphs;
    const ossa_attribute_morph *morphs = OSSA_DETAIL_DATA(model, ossa_attribute_morph, list);
    uint32_t morph_count = baked.morphs ? info.morph_count : 0;
    const float **deltas = OSSA_ARENA_NEW(arena, const float *, morph_count);
    for (uint32_t m = 0; deltas && m < list.count; m++) {
        if (morphs[m].morph < morph_count && !deltas[morphs[m].morph]) {
            deltas[morphs[m].morph] = read_deltas(model, &info, &morphs[m], baked.width, arena);
        }
    }
    return (ossa_scene_attribute){
        baked.name,   baked.width,
        vertex_count, to_source_order(&info, baked.values, baked.width * sizeof(float), arena),
        morph_count,  deltas};
}

static void read_attributes(const ossa_model *model, uint32_t mesh, ossa_scene_primitive *primitive,
                            ossa_arena *arena) {
    primitive->attribute_count = ossa_mesh_attribute_count(model, mesh);
    ossa_scene_attribute *list =
        OSSA_ARENA_NEW(arena, ossa_scene_attribute, primitive->attribute_count);
    for (uint32_t a = 0; list && a < primitive->attribute_count; a++) {
        list[a] = read_attribute(model, mesh, a, primitive->vertex_count, arena);
    }
    primitive->attributes = list;
}

ossa_scene_primitive ossa_unbake_primitive(const ossa_model *model, uint32_t mesh,
                                           ossa_arena *arena) {
    ossa_mesh_info info = ossa_model_mesh(model, mesh);
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    read_vertices(model, mesh, &primitive, arena);
    read_attributes(model, mesh, &primitive, arena);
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
        morphs[m].tangents = primitive.tangents ? morphs[m].tangents : NULL;
    }
    primitive.triangle_count = info.triangle_count;
    primitive.indices = indices;
    primitive.material = info.material;
    primitive.morph_count = info.morph_count;
    primitive.morphs = morphs;
    return primitive;
}
