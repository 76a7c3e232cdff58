// Reading a model's meshes.
#include "asset/mesh.h"

#include "base/check.h"
#include "base/memory.h"

uint32_t ossa_model_mesh_count(const ossa_model *model) {
    return model->meshes->meshes.count;
}

ossa_mesh_info ossa_model_mesh(const ossa_model *model, uint32_t mesh) {
    OSSA_CHECK_INDEX("mesh", mesh, ossa_model_mesh_count(model));
    const ossa_baked_mesh *baked = ossa_find_mesh(model, mesh);
    if (!baked) {
        return (ossa_mesh_info){0};
    }
    const ossa_baked_geometry *geometry = ossa_geometry_of(model, baked);
    return (ossa_mesh_info){
        .name = OSSA_MESH_DATA(model, char, baked->name),
        .joint = baked->joint,
        .primitive = baked->primitive,
        .skin = baked->skin,
        .material = baked->material,
        .vertex_count = geometry->vertex_count,
        .vertex_offset = baked->vertex_offset,
        .triangle_count = geometry->indices.count / 3,
        .max_influences = geometry->max_influences,
        .morph_count = baked->morph_count,
        .first_curve = baked->first_curve,
        .rigid = baked->rigid != 0,
        .has_tangents = geometry->rest[OSSA_TANGENTS].count > 0,
        .indices = OSSA_MESH_DATA(model, uint32_t, geometry->indices),
        .source_vertices = OSSA_MESH_DATA(model, uint32_t, geometry->source_vertices),
        .uvs = geometry->uvs.count ? OSSA_MESH_DATA(model, ossa_vec2, geometry->uvs) : NULL,
        .colors = geometry->colors.count ? OSSA_MESH_DATA(model, uint8_t, geometry->colors) : NULL,
    };
}

uint32_t ossa_model_vertex_count(const ossa_model *model) {
    ossa_mesh_info last = ossa_model_mesh(model, ossa_model_mesh_count(model) - 1);
    return last.vertex_offset + last.vertex_count;
}

static ossa_vec3 read_vector(const ossa_model *model, ossa_span blocks, size_t vertex) {
    if (blocks.count == 0) {
        return (ossa_vec3){0, 0, 0};
    }
    return ossa_block_get(OSSA_MESH_DATA(model, ossa_vec3_block, blocks), vertex);
}

static ossa_vec4 read_tangent(const ossa_model *model, const ossa_baked_geometry *geometry,
                              uint32_t vertex) {
    if (geometry->handedness.count == 0) {
        return (ossa_vec4){1, 0, 0, 1};
    }
    const ossa_float_block *signs = OSSA_MESH_DATA(model, ossa_float_block, geometry->handedness);
    float sign = signs[vertex / OSSA_BLOCK_VERTICES].of[vertex % OSSA_BLOCK_VERTICES];
    ossa_vec3 tangent = read_vector(model, geometry->rest[OSSA_TANGENTS], vertex);
    return (ossa_vec4){tangent.x, tangent.y, tangent.z, sign};
}

void ossa_mesh_read_vertices(const ossa_model *model, uint32_t mesh, ossa_vec3 *positions,
                             ossa_vec3 *normals, ossa_vec4 *tangents) {
    OSSA_CHECK_INDEX("mesh", mesh, ossa_model_mesh_count(model));
    const ossa_baked_mesh *baked = ossa_find_mesh(model, mesh);
    if (!baked) {
        return;
    }
    const ossa_baked_geometry *geometry = ossa_geometry_of(model, baked);
    for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        if (positions) {
            positions[vertex] = read_vector(model, geometry->rest[OSSA_POSITIONS], vertex);
        }
        if (normals) {
            normals[vertex] = read_vector(model, geometry->rest[OSSA_NORMALS], vertex);
        }
        if (tangents) {
            tangents[vertex] = read_tangent(model, geometry, vertex);
        }
    }
}

// Inserts behind those that are at least as heavy, and drops what falls off the end.
static void insert_by_weight(ossa_influence *influences, uint32_t count, uint32_t capacity,
                             ossa_influence added) {
    uint32_t place = ossa_min_u32(count, capacity);
    for (; place > 0 && influences[place - 1].weight < added.weight; place--) {
        if (place < capacity) {
            influences[place] = influences[place - 1];
        }
    }
    if (place < capacity) {
        influences[place] = added;
    }
}

uint32_t ossa_mesh_read_influences(const ossa_model *model, uint32_t mesh, uint32_t vertex,
                                   ossa_influence *influences, uint32_t capacity) {
    for (uint32_t i = 0; i < capacity; i++) {
        influences[i] = (ossa_influence){0};
    }
    OSSA_CHECK_INDEX("mesh", mesh, ossa_model_mesh_count(model));
    const ossa_baked_mesh *baked = ossa_find_mesh(model, mesh);
    if (!baked || vertex >= ossa_geometry_of(model, baked)->vertex_count) {
        return 0;
    }
    const ossa_baked_geometry *geometry = ossa_geometry_of(model, baked);
    const uint32_t *starts = OSSA_MESH_DATA(model, uint32_t, geometry->block_starts);
    const uint16_t *slots = OSSA_MESH_DATA(model, uint16_t, geometry->slots);
    const ossa_float_block *weights = OSSA_MESH_DATA(model, ossa_float_block, geometry->weights);
    uint32_t block = vertex / OSSA_BLOCK_VERTICES, count = 0;
    for (uint32_t i = starts[block]; i < starts[block + 1]; i++) {
        ossa_influence influence = {slots[i], weights[i].of[vertex % OSSA_BLOCK_VERTICES]};
        if (influence.weight > 0) {
            insert_by_weight(influences, count++, capacity, influence);
        }
    }
    return count;
}

uint32_t ossa_mesh_read_morph(const ossa_model *model, uint32_t mesh, uint32_t morph,
                              ossa_morph_delta *deltas, uint32_t capacity) {
    OSSA_CHECK_INDEX("mesh", mesh, ossa_model_mesh_count(model));
    const ossa_baked_mesh *baked = ossa_find_mesh(model, mesh);
    if (!baked || morph >= ossa_geometry_of(model, baked)->morphs.count) {
        return 0;
    }
    const ossa_baked_geometry *geometry = ossa_geometry_of(model, baked);
    ossa_baked_morph stored = OSSA_MESH_DATA(model, ossa_baked_morph, geometry->morphs)[morph];
    const uint32_t *blocks = OSSA_MESH_DATA(model, uint32_t, stored.blocks);
    uint32_t count = 0;
    for (uint32_t i = 0; i < stored.blocks.count * OSSA_BLOCK_VERTICES; i++) {
        uint32_t first_vertex = blocks[i / OSSA_BLOCK_VERTICES] * OSSA_BLOCK_VERTICES;
        ossa_morph_delta delta = {
            .vertex = first_vertex + i % OSSA_BLOCK_VERTICES,
            .position = read_vector(model, stored.deltas[OSSA_POSITIONS], i),
            .normal = read_vector(model, stored.deltas[OSSA_NORMALS], i),
            .tangent = read_vector(model, stored.deltas[OSSA_TANGENTS], i),
        };
        bool still = ossa_vec3_is_zero(delta.position) && ossa_vec3_is_zero(delta.normal) &&
                     ossa_vec3_is_zero(delta.tangent);
        if (still || delta.vertex >= geometry->vertex_count) {
            continue;
        }
        if (count < capacity) {
            deltas[count] = delta;
        }
        count++;
    }
    return count;
}
