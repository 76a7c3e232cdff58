// Bakes the mesh section: each geometry once, and a record for each node that shows it.
#include "author/bake/mesh.h"

#include "author/scene.h"

static void write_rest_vertices(ossa_mesh_baker *baker) {
    const ossa_scene_primitive *source = baker->source;
    uint32_t block_count = ossa_block_count(source->vertex_count);
    uint32_t tangent_block_count = source->tangents ? block_count : 0;
    ossa_vec3_block *positions = OSSA_ARENA_NEW(&baker->arena, ossa_vec3_block, block_count);
    ossa_vec3_block *normals = OSSA_ARENA_NEW(&baker->arena, ossa_vec3_block, block_count);
    ossa_vec3_block *tangents = OSSA_ARENA_NEW(&baker->arena, ossa_vec3_block, tangent_block_count);
    ossa_float_block *signs = OSSA_ARENA_NEW(&baker->arena, ossa_float_block, tangent_block_count);
    if (baker->arena.failed) {
        return;
    }
    for (uint32_t place = 0; place < block_count * OSSA_BLOCK_VERTICES; place++) {
        uint32_t vertex = ossa_vertex_at(baker, place)->source;
        ossa_block_set(positions, place, source->positions[vertex]);
        ossa_block_set(normals, place, source->normals[vertex]);
        if (source->tangents) {
            ossa_vec4 tangent = source->tangents[vertex];
            ossa_block_set(tangents, place, (ossa_vec3){tangent.x, tangent.y, tangent.z});
            signs[place / OSSA_BLOCK_VERTICES].of[place % OSSA_BLOCK_VERTICES] =
                tangent.w < 0 ? -1.0f : 1.0f;
        }
    }
    ossa_writer *writer = baker->writer;
    ossa_span *rest = baker->geometry.rest;
    rest[OSSA_POSITIONS] = OSSA_WRITE_BLOCKS(writer, ossa_vec3_block, positions, block_count);
    rest[OSSA_NORMALS] = OSSA_WRITE_BLOCKS(writer, ossa_vec3_block, normals, block_count);
    rest[OSSA_TANGENTS] = OSSA_WRITE_BLOCKS(writer, ossa_vec3_block, tangents, tangent_block_count);
    baker->geometry.handedness =
        OSSA_WRITE_BLOCKS(writer, ossa_float_block, signs, tangent_block_count);
}

static uint8_t to_byte(float value) {
    return (uint8_t)floorf(ossa_clamp(value, 0, 1) * 255 + 0.5f);
}

// What deforming leaves alone.
static void write_static_vertices(ossa_mesh_baker *baker) {
    const ossa_scene_primitive *source = baker->source;
    ossa_baked_geometry *geometry = &baker->geometry;
    ossa_writer *writer = baker->writer;
    size_t count = source->vertex_count;
    geometry->source_vertices = OSSA_WRITE(writer, uint32_t, NULL, count);
    geometry->uvs = OSSA_WRITE(writer, ossa_vec2, NULL, source->uvs ? count : 0);
    geometry->colors = OSSA_WRITE(writer, uint8_t, NULL, source->colors ? count * 4 : 0);
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = baker->vertices[i].source;
        uint32_t origin = baker->origins ? baker->origins[vertex] : vertex;
        ossa_writer_set(writer, geometry->source_vertices, i, &origin, sizeof origin);
        if (source->uvs) {
            ossa_writer_set(writer, geometry->uvs, i, &source->uvs[vertex], sizeof(ossa_vec2));
        }
        if (source->colors) {
            ossa_vec4 color = source->colors[vertex];
            uint8_t rgba[] = {to_byte(color.x), to_byte(color.y), to_byte(color.z),
                              to_byte(color.w)};
            ossa_writer_set(writer, geometry->colors, i, rgba, sizeof rgba);
        }
    }
}

static void write_triangles(ossa_mesh_baker *baker) {
    size_t count = (size_t)baker->source->triangle_count * 3;
    baker->geometry.indices = OSSA_WRITE(baker->writer, uint32_t, NULL, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = baker->baked_of_source[baker->source->indices[i]];
        ossa_writer_set(baker->writer, baker->geometry.indices, i, &index, sizeof index);
    }
}

static ossa_result bake_geometry(const ossa_bake_plan *plan, const ossa_scene_primitive *source,
                                 const uint32_t *origins, bool rigid, ossa_writer *writer,
                                 ossa_baked_geometry *geometry, ossa_report *report) {
    ossa_mesh_baker baker = {.source = source,
                             .origins = origins,
                             .arena.allocator = plan->options.allocator,
                             .writer = writer,
                             .geometry.vertex_count = source->vertex_count};
    ossa_sort_vertices(&baker, rigid);
    if (!baker.arena.failed) {
        write_rest_vertices(&baker);
        ossa_write_weights(&baker);
        ossa_write_boxes(&baker);
        ossa_write_morphs(&baker);
        write_triangles(&baker);
        write_static_vertices(&baker);
    }
    *geometry = baker.geometry;
    bool failed = baker.arena.failed;
    ossa_arena_release(&baker.arena);
    if (failed) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    return ossa_writer_status(writer, report);
}

// glTF has a normal map without tangents drawn with MikkTSpace's, from that map's own UVs.
static ossa_result add_directions(const ossa_bake_plan *plan, const ossa_scene_primitive *source,
                                  ossa_split_primitive *mesh, ossa_scene *store,
                                  ossa_report *report) {
    if (source->flat && ossa_is_shaded_flat(source, store)) {
        OSSA_TRY(ossa_split_flat_vertices(mesh, store, report));
    }
    const ossa_scene *scene = plan->scene;
    ossa_texture map =
        source->material == OSSA_NONE
            ? ossa_texture_make(OSSA_TEXTURE_NORMAL, OSSA_NONE)
            : ossa_material_texture(&scene->materials[source->material], OSSA_TEXTURE_NORMAL);
    bool mapped = map.image != OSSA_NONE && source->triangle_count > 0;
    if (source->tangents || !(mapped || plan->options.generate_tangents)) {
        return ossa_scene_status(store, report);
    }
    const ossa_vec2 *uvs = mapped ? ossa_scene_uv_set(scene, source, map.mapping.uv_set) : NULL;
    return ossa_generate_tangents(mesh, uvs ? uvs : source->uvs, store, report);
}

static ossa_result bake_primitive(const ossa_bake_plan *plan, ossa_planned_geometry *planned,
                                  bool rigid, ossa_writer *writer, ossa_baked_geometry *geometry,
                                  ossa_report *report) {
    ossa_scene *store;
    OSSA_TRY(ossa_scene_create(&plan->options.allocator, &store, report));
    ossa_split_primitive mesh = {.primitive = *planned->primitive};
    ossa_result result = add_directions(plan, planned->primitive, &mesh, store, report);
    if (result == OSSA_OK) {
        result =
            bake_geometry(plan, &mesh.primitive, mesh.origins, rigid, writer, geometry, report);
    }
    planned->splits = mesh.splits;
    ossa_scene_destroy(store);
    return result;
}

// What has been written of one of the scene's meshes.
typedef struct written_mesh {
    ossa_span name;
    uint32_t (*geometries)[2]; // for each primitive, skinned and rigid: an index plus one, or zero
} written_mesh;

typedef struct section_baker {
    ossa_bake_plan *plan;
    ossa_writer *writer;
    written_mesh *written;
    ossa_baked_geometry *geometries;
    uint32_t geometry_count;
} section_baker;

static ossa_result bake_mesh(section_baker *section, const ossa_planned_mesh *planned,
                             ossa_baked_mesh *mesh, ossa_report *report) {
    ossa_bake_plan *plan = section->plan;
    uint32_t source_index = plan->scene->nodes[planned->node].mesh;
    const ossa_scene_mesh *source = &plan->scene->meshes[source_index];
    const ossa_scene_primitive *primitive = &source->primitives[planned->primitive];
    written_mesh *written = &section->written[source_index];
    if (!written->geometries) {
        written->name = ossa_writer_text(section->writer, source->name);
        written->geometries =
            ossa_arena_allocate(&plan->arena, source->primitive_count, sizeof *written->geometries);
    }
    if (!written->geometries) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    uint32_t *geometry = &written->geometries[planned->primitive][planned->rigid];
    if (*geometry == 0) {
        plan->geometries[section->geometry_count].primitive = primitive;
        OSSA_TRY(bake_primitive(plan, &plan->geometries[section->geometry_count], planned->rigid,
                                section->writer, &section->geometries[section->geometry_count],
                                report));
        *geometry = ++section->geometry_count;
    }
    *mesh = (ossa_baked_mesh){
        .name = written->name,
        .geometry = *geometry - 1,
        .joint = plan->joint_of_node[planned->node],
        .primitive = planned->primitive,
        .skin = planned->skin,
        .material = primitive->material,
        .first_curve = source->morph_count > 0 ? plan->first_curve_of_node[planned->node] : 0,
        .morph_count = source->morph_count,
        .rigid = planned->rigid,
    };
    return OSSA_OK;
}

ossa_result ossa_bake_meshes(ossa_bake_plan *plan, ossa_writer *writer, ossa_report *report) {
    section_baker section = {.plan = plan, .writer = writer};
    section.written = OSSA_ARENA_NEW(&plan->arena, written_mesh, plan->scene->mesh_count);
    section.geometries = OSSA_ARENA_NEW(&plan->arena, ossa_baked_geometry, plan->mesh_count);
    plan->geometries = OSSA_ARENA_NEW(&plan->arena, ossa_planned_geometry, plan->mesh_count);
    if (plan->arena.failed) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_span root_span = OSSA_WRITE(writer, ossa_baked_meshes, NULL, 1);
    ossa_baked_meshes root = {.meshes =
                                  OSSA_WRITE(writer, ossa_baked_mesh, NULL, plan->mesh_count)};
    uint64_t vertex_count = 0;
    for (uint32_t i = 0; i < plan->mesh_count; i++) {
        ossa_baked_mesh mesh;
        OSSA_TRY(bake_mesh(&section, &plan->meshes[i], &mesh, report));
        mesh.vertex_offset = (uint32_t)vertex_count;
        vertex_count += section.geometries[mesh.geometry].vertex_count;
        if (vertex_count > INT32_MAX) {
            return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                             "nodes: together they show more than the limit of %d vertices",
                             INT32_MAX);
        }
        ossa_writer_set(writer, root.meshes, i, &mesh, sizeof mesh);
    }
    root.geometries =
        OSSA_WRITE(writer, ossa_baked_geometry, section.geometries, section.geometry_count);
    ossa_writer_set(writer, root_span, 0, &root, sizeof root);
    plan->baked_meshes = (const ossa_baked_meshes *)writer->bytes.data;
    return OSSA_OK;
}
