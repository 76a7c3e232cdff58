#include "io/common/lookup.h"
#include "io/common/polygon.h"
#include "io/common/weld.h"

#include <stdio.h>

#define SCENE_NEW(import, type, count)                                                             \
    ((type *)ossa_scene_alloc((import)->scene, count, sizeof(type)))

// The faces of one part that have one material.
typedef struct patch {
    const ossa_faces *faces;
    uint32_t material;
    OSSA_LIST(uint32_t) chosen;
    ossa_welding welding;
} patch;

typedef struct mesh_builder {
    ossa_import *import;
    const ossa_surface *surface;
    ossa_matrix normal_placement;
    bool mirrored;
    OSSA_LIST(patch) patches;
} mesh_builder;

static const ossa_vec3 zero = {0, 0, 0};

// Normals go through the cofactors, which exist even when the placement flattens space.
static ossa_matrix normal_matrix(const ossa_matrix *placement, bool mirrored) {
    ossa_vec3 axes[3], columns[3];
    float size = 0;
    for (int c = 0; c < 3; c++) {
        axes[c] = ossa_matrix_column(placement, c);
        size = fmaxf(size, ossa_vec3_length(axes[c]));
    }
    float factor = size > 0 ? 1 / size : 0;
    for (int c = 0; c < 3; c++) {
        columns[c] =
            ossa_vec3_cross(ossa_vec3_scale(axes[(c + 1) % 3], mirrored ? -factor : factor),
                            ossa_vec3_scale(axes[(c + 2) % 3], factor));
    }
    return (ossa_matrix){{{columns[0].x, columns[1].x, columns[2].x, 0},
                          {columns[0].y, columns[1].y, columns[2].y, 0},
                          {columns[0].z, columns[1].z, columns[2].z, 0}}};
}

static void split_by_material(mesh_builder *builder, const ossa_faces *faces) {
    ossa_arena *scratch = &builder->import->scratch;
    ossa_lookup patch_of_material = {0};
    for (uint32_t f = 0; f < faces->count && !scratch->failed; f++) {
        uint32_t material = faces->materials ? faces->materials[f] : faces->material;
        uint32_t index = ossa_lookup_find(&patch_of_material, material);
        if (faces->starts[f] == faces->starts[f + 1]) {
            continue;
        }
        if (index == OSSA_NONE) {
            index = builder->patches.count;
            ossa_lookup_add(&patch_of_material, scratch, material, index);
            OSSA_LIST_ADD(scratch, builder->patches, (patch){.faces = faces, .material = material});
        }
        if (!scratch->failed) {
            OSSA_LIST_ADD(scratch, builder->patches.items[index].chosen, f);
        }
    }
}

static void write_positions(const mesh_builder *builder, const patch *part,
                            ossa_scene_primitive *primitive) {
    const ossa_surface *surface = builder->surface;
    ossa_vec3 *positions = SCENE_NEW(builder->import, ossa_vec3, primitive->vertex_count);
    for (uint32_t v = 0; positions && v < primitive->vertex_count; v++) {
        uint32_t point = part->welding.vertices[v].point;
        ossa_vec3 at = ossa_matrix_apply_point(&surface->placement, surface->points[point]);
        if (!isfinite(at.x + at.y + at.z)) {
            ossa_import_fail(builder->import, OSSA_ERROR_MALFORMED,
                             "mesh \"%s\": vertex %u is not finite", surface->name, point);
            return;
        }
        positions[v] = at;
    }
    primitive->positions = positions;
}

static void write_triangles(const mesh_builder *builder, const patch *part,
                            ossa_scene_primitive *primitive) {
    const uint32_t *starts = part->faces->starts, *chosen = part->chosen.items;
    for (uint32_t f = 0; f < part->chosen.count; f++) {
        primitive->triangle_count += ossa_max_u32(starts[chosen[f] + 1] - starts[chosen[f]], 2) - 2;
    }
    uint32_t *indices = SCENE_NEW(builder->import, uint32_t, (size_t)primitive->triangle_count * 3);
    ossa_polygon polygon = {primitive->positions, part->welding.vertex_of_corner, 0};
    uint32_t *next = indices;
    for (uint32_t f = 0; f < part->chosen.count && ossa_import_ok(builder->import); f++) {
        polygon.corners += polygon.count;
        polygon.count = starts[chosen[f] + 1] - starts[chosen[f]];
        ossa_triangulate(builder->import, polygon, next);
        next += (size_t)3 * (ossa_max_u32(polygon.count, 2) - 2);
    }
    for (uint32_t *triangle = indices; builder->mirrored && triangle != next; triangle += 3) {
        uint32_t second = triangle[1];
        triangle[1] = triangle[2];
        triangle[2] = second;
    }
    primitive->indices = indices;
}

static ossa_vec3 place_normal(const mesh_builder *builder, ossa_vec3 normal, ossa_vec3 fallback) {
    normal = ossa_matrix_apply_vector(&builder->normal_placement, normal);
    return isfinite(normal.x + normal.y + normal.z) ? ossa_vec3_normalize(normal, fallback)
                                                    : fallback;
}

// A corner without a direction takes its face's. If none has one, validation makes smooth ones.
static const ossa_vec3 *write_normals(const mesh_builder *builder, const patch *part,
                                      const ossa_layer *layer) {
    ossa_vec3 *normals = SCENE_NEW(builder->import, ossa_vec3, part->welding.vertex_count);
    bool any = false;
    for (uint32_t v = 0; normals && v < part->welding.vertex_count; v++) {
        ossa_welded_vertex vertex = part->welding.vertices[v];
        const float *value = ossa_layer_value(layer, vertex.corner);
        if (value) {
            normals[v] = place_normal(builder, ossa_vec3_make(value[0], value[1], value[2]), zero);
        }
        if (ossa_vec3_dot(normals[v], normals[v]) > 0) {
            any = true;
            continue;
        }
        const uint32_t *start = &part->faces->starts[vertex.face];
        ossa_polygon face = {builder->surface->points, part->faces->points + start[0],
                             ossa_min_u32(start[1] - start[0], 64)};
        normals[v] = place_normal(builder, ossa_polygon_normal(face), ossa_vec3_make(0, 1, 0));
    }
    return any ? normals : NULL;
}

// Exporters leave NaN in UVs that were never laid out. It counts as no value.
static const void *write_set(const mesh_builder *builder, const patch *part,
                             const ossa_layer *layer) {
    size_t width = layer->kind;
    float *set = SCENE_NEW(builder->import, float, part->welding.vertex_count *width);
    float absent = layer->kind == OSSA_LAYER_COLOR ? 1 : 0;
    for (size_t v = 0; set && v < part->welding.vertex_count; v++) {
        const float *value = ossa_layer_value(layer, part->welding.vertices[v].corner);
        for (size_t i = 0; i < width; i++) {
            set[v * width + i] = value && fabsf(value[i]) < 1e18f ? value[i] : absent;
        }
        if (layer->kind == OSSA_LAYER_UV) {
            set[v * 2 + 1] = 1 - set[v * 2 + 1]; // glTF counts from the image's top
        }
    }
    return set;
}

static bool uses_layer(const patch *part, const ossa_layer *layer) {
    for (uint32_t v = 0; v < part->welding.vertex_count; v++) {
        if (ossa_layer_value(layer, part->welding.vertices[v].corner)) {
            return true;
        }
    }
    return false;
}

static void write_layers(const mesh_builder *builder, const patch *part,
                         ossa_scene_primitive *primitive) {
    ossa_import *import = builder->import;
    const ossa_vec2 **uvs = OSSA_SCRATCH_NEW(import, const ossa_vec2 *, part->faces->layer_count);
    const ossa_vec4 **colors =
        OSSA_SCRATCH_NEW(import, const ossa_vec4 *, part->faces->layer_count);
    uint32_t uv_count = 0, color_count = 0;
    for (uint32_t l = 0; l < part->faces->layer_count && ossa_import_ok(import); l++) {
        const ossa_layer *layer = &part->faces->layers[l];
        if (!uses_layer(part, layer)) {
            continue;
        }
        if (layer->kind == OSSA_LAYER_NORMAL && !primitive->normals) {
            primitive->normals = write_normals(builder, part, layer);
        } else if (layer->kind == OSSA_LAYER_UV) {
            uvs[uv_count++] = write_set(builder, part, layer);
        } else if (layer->kind == OSSA_LAYER_COLOR) {
            colors[color_count++] = write_set(builder, part, layer);
        }
    }
    if (ossa_import_ok(import)) {
        ossa_scene_set_uv_sets(import->scene, primitive, uvs, uv_count);
        ossa_scene_set_color_sets(import->scene, primitive, colors, color_count);
    }
}

static void write_influences(const mesh_builder *builder, const patch *part,
                             ossa_scene_primitive *primitive) {
    const ossa_weights *skin = builder->surface->weights;
    uint32_t width = 0;
    for (uint32_t v = 0; v < primitive->vertex_count; v++) {
        const uint32_t *start = &skin->starts[part->welding.vertices[v].point];
        width = ossa_max_u32(width, start[1] - start[0]);
    }
    if (!ossa_import_spend(builder->import, (uint64_t)primitive->vertex_count * width * 4)) {
        return;
    }
    ossa_scene *scene = builder->import->scene;
    uint16_t *slots = ossa_scene_alloc(scene, primitive->vertex_count, width * sizeof *slots);
    float *weights = ossa_scene_alloc(scene, primitive->vertex_count, width * sizeof *weights);
    for (size_t v = 0; slots && weights && v < primitive->vertex_count; v++) {
        const uint32_t *start = &skin->starts[part->welding.vertices[v].point];
        for (uint32_t i = 0; i < start[1] - start[0]; i++) {
            slots[v * width + i] = (uint16_t)skin->influences.items[start[0] + i].slot;
            weights[v * width + i] = skin->influences.items[start[0] + i].weight;
        }
    }
    primitive->influence_count = width;
    primitive->slots = slots;
    primitive->weights = weights;
}

static ossa_scene_primitive build_primitive(const mesh_builder *builder, patch *part) {
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    part->welding = ossa_weld(builder->import, builder->surface, part->faces, part->chosen.items,
                              part->chosen.count);
    primitive.vertex_count = part->welding.vertex_count;
    primitive.material = part->material;
    write_positions(builder, part, &primitive);
    write_triangles(builder, part, &primitive);
    write_layers(builder, part, &primitive);
    if (builder->surface->weights) {
        write_influences(builder, part, &primitive);
    }
    return primitive;
}

// One shape's offsets for every point.
typedef struct dense_shape {
    ossa_vec3 *positions, *normals;
    bool has_normals;
} dense_shape;

static bool is_zero(ossa_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// Blender writes normals that are all zero, which are none.
static void spread_shape(const mesh_builder *builder, const ossa_shape *shape, dense_shape *dense) {
    const ossa_surface *surface = builder->surface;
    memset(dense->positions, 0, surface->point_count * sizeof *dense->positions);
    if (dense->has_normals) {
        memset(dense->normals, 0, surface->point_count * sizeof *dense->normals);
    }
    dense->has_normals = false;
    for (uint32_t i = 0; i < shape->count; i++) {
        uint32_t p = shape->points ? shape->points[i] : i;
        if (p >= surface->point_count) {
            continue;
        }
        ossa_vec3 offset = ossa_matrix_apply_vector(&surface->placement, shape->positions[i]);
        dense->positions[p] = ossa_vec3_add(dense->positions[p], offset);
        if (shape->normals && !is_zero(shape->normals[i])) {
            ossa_vec3 turn =
                ossa_matrix_apply_vector(&builder->normal_placement, shape->normals[i]);
            dense->normals[p] = ossa_vec3_length(turn) < 1e9f ? turn : zero;
            dense->has_normals = true;
        }
    }
}

static ossa_scene_morph build_morph(ossa_import *import, const ossa_welding *welding,
                                    const dense_shape *dense, uint32_t *moved) {
    ossa_scene_morph morph = {0};
    for (uint32_t v = 0; v < welding->vertex_count; v++) {
        uint32_t p = welding->vertices[v].point;
        moved[morph.count] = v;
        morph.count +=
            !is_zero(dense->positions[p]) || (dense->has_normals && !is_zero(dense->normals[p]));
    }
    if (!ossa_import_spend(import, (uint64_t)morph.count * 8)) {
        return morph;
    }
    ossa_vec3 *positions = SCENE_NEW(import, ossa_vec3, morph.count);
    ossa_vec3 *normals = dense->has_normals ? SCENE_NEW(import, ossa_vec3, morph.count) : NULL;
    for (uint32_t i = 0; positions && i < morph.count; i++) {
        positions[i] = dense->positions[welding->vertices[moved[i]].point];
        if (normals) {
            normals[i] = dense->normals[welding->vertices[moved[i]].point];
        }
    }
    morph.vertices = ossa_scene_copy(import->scene, moved, morph.count, sizeof *moved);
    morph.positions = positions;
    morph.normals = normals;
    return morph;
}

static void add_morphs(const mesh_builder *builder, ossa_scene_mesh *mesh) {
    ossa_import *import = builder->import;
    const ossa_surface *surface = builder->surface;
    uint32_t count = surface->shape_count, most_vertices = 0;
    uint64_t steps = surface->point_count;
    for (uint32_t p = 0; p < mesh->primitive_count; p++) {
        most_vertices = ossa_max_u32(most_vertices, mesh->primitives[p].vertex_count);
        steps += mesh->primitives[p].vertex_count + 32;
    }
    if (!ossa_import_spend(import, steps * count / 2)) {
        return;
    }
    dense_shape dense = {OSSA_SCRATCH_NEW(import, ossa_vec3, surface->point_count),
                         OSSA_SCRATCH_NEW(import, ossa_vec3, surface->point_count), false};
    uint32_t *moved = OSSA_SCRATCH_NEW(import, uint32_t, most_vertices);
    ossa_scene_morph *morphs =
        ossa_scene_alloc(import->scene, mesh->primitive_count, count * sizeof *morphs);
    const char **names = SCENE_NEW(import, const char *, count);
    float *weights = SCENE_NEW(import, float, count);
    for (uint32_t s = 0; s < count && ossa_import_ok(import); s++) {
        names[s] = ossa_scene_copy_text(import->scene, surface->shapes[s].name);
        weights[s] = surface->shapes[s].weight;
        spread_shape(builder, &surface->shapes[s], &dense);
        for (size_t p = 0; p < mesh->primitive_count; p++) {
            morphs[p * count + s] =
                build_morph(import, &builder->patches.items[p].welding, &dense, moved);
            mesh->primitives[p].morphs = &morphs[p * count];
            mesh->primitives[p].morph_count = count;
        }
    }
    mesh->morph_count = count;
    mesh->morph_names = names;
    mesh->morph_weights = weights;
}

// The arrays are made in the scene's own memory, so the mesh is added empty and then filled.
uint32_t ossa_add_surface(ossa_import *import, const ossa_surface *surface) {
    mesh_builder builder = {.import = import, .surface = surface};
    builder.mirrored = ossa_matrix_determinant(&surface->placement) < 0;
    builder.normal_placement = normal_matrix(&surface->placement, builder.mirrored);
    for (uint32_t p = 0; p < surface->part_count && ossa_import_ok(import); p++) {
        split_by_material(&builder, &surface->parts[p]);
    }
    if (builder.patches.count == 0 || !ossa_import_spend(import, builder.patches.count * 256ULL)) {
        return OSSA_NONE;
    }
    uint32_t index = ossa_scene_add_mesh(import->scene, &(ossa_scene_mesh){.name = surface->name});
    ossa_scene_primitive *primitives =
        SCENE_NEW(import, ossa_scene_primitive, builder.patches.count);
    if (!ossa_import_ok(import)) {
        return OSSA_NONE;
    }
    ossa_scene_mesh *mesh = &import->scene->meshes[index];
    mesh->primitives = primitives;
    for (uint32_t p = 0; p < builder.patches.count && ossa_import_ok(import); p++) {
        primitives[mesh->primitive_count++] = build_primitive(&builder, &builder.patches.items[p]);
    }
    if (surface->shape_count > 0) {
        add_morphs(&builder, mesh);
    }
    return ossa_import_ok(import) ? index : OSSA_NONE;
}

ossa_faces ossa_faces_of_points(ossa_import *import, uint32_t point_count) {
    uint32_t *counting = OSSA_SCRATCH_NEW(import, uint32_t, (size_t)point_count + 1);
    for (uint32_t p = 0; counting && p <= point_count; p++) {
        counting[p] = p;
    }
    return (ossa_faces){.count = counting ? point_count : 0,
                        .starts = counting,
                        .points = counting,
                        .material = OSSA_NONE};
}

uint32_t ossa_place_mesh(ossa_import *import, uint32_t node, uint32_t mesh, uint32_t skin) {
    ossa_scene *scene = import->scene;
    if (mesh != OSSA_NONE && scene->nodes[node].mesh != OSSA_NONE) {
        char name[256];
        snprintf(name, sizeof name, "%.240s_geometry", scene->nodes[node].name);
        node = ossa_scene_add_joint(scene, name, node, zero);
    }
    if (mesh == OSSA_NONE || !ossa_import_spend(import, 256)) {
        return OSSA_NONE;
    }
    scene->nodes[node].mesh = mesh;
    scene->nodes[node].skin = skin;
    return node;
}

void ossa_add_root(ossa_import *import, const ossa_matrix *axes) {
    ossa_scene_node root = ossa_scene_node_defaults();
    root.name = "RootNode";
    root.rest = ossa_matrix_to_transform(axes);
    ossa_scene_add_node(import->scene, &root);
}
