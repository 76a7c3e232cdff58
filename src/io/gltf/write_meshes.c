// Meshes: vertex attributes and triangles.
#include "author/validate/validate.h"
#include "io/gltf/write.h"

#include <stdio.h>
#include <string.h>

// How far from one a direction's length may be; 8-bit components are off by this much.
static const float unit_margin = 0.0067f;

static ossa_gltf_array attribute(const ossa_scene_primitive *primitive, ossa_gltf_type type,
                                 const void *numbers) {
    return (ossa_gltf_array){OSSA_GLTF_ATTRIBUTE, type, primitive->vertex_count, numbers};
}

static ossa_vec3 to_unit(ossa_vec3 v, ossa_vec3 fallback) {
    return fabsf(ossa_vec3_length(v) - 1) <= unit_margin ? v : ossa_vec3_normalize(v, fallback);
}

static bool has_generated_normals(ossa_gltf_writer *writer, const ossa_scene_primitive *primitive) {
    ossa_scene_primitive bare = *primitive;
    bare.morph_count = 0;
    return ossa_generate_normals(writer->scene, &bare, NULL) == OSSA_OK &&
           memcmp(bare.normals, primitive->normals, bare.vertex_count * sizeof(ossa_vec3)) == 0;
}

static void write_directions(ossa_gltf_writer *writer, json_t *attributes,
                             const ossa_scene_primitive *primitive) {
    uint32_t count = primitive->vertex_count;
    ossa_vec3 *normals = ossa_gltf_scratch(writer, count, sizeof *normals);
    ossa_vec4 *tangents =
        primitive->tangents ? ossa_gltf_scratch(writer, count, sizeof *tangents) : NULL;
    for (uint32_t v = 0; normals && v < count; v++) {
        normals[v] = to_unit(primitive->normals[v], (ossa_vec3){0, 1, 0});
        if (tangents) {
            ossa_vec4 given = primitive->tangents[v];
            ossa_vec3 unit = to_unit((ossa_vec3){given.x, given.y, given.z},
                                     ossa_vec3_perpendicular(normals[v]));
            tangents[v] = (ossa_vec4){unit.x, unit.y, unit.z, given.w < 0 ? -1.0f : 1.0f};
        }
    }
    ossa_gltf_put(writer, attributes, "NORMAL", attribute(primitive, OSSA_GLTF_VEC3, normals));
    ossa_gltf_put(writer, attributes, "TANGENT", attribute(primitive, OSSA_GLTF_VEC4, tangents));
}

// The scene's coordinates have been through the material's transform, and the file's have not.
static const ossa_vec2 *unmap_uvs(ossa_gltf_writer *writer, const ossa_scene_primitive *primitive,
                                  const ossa_gltf_uv_map *map, const ossa_vec2 *old) {
    const float(*m)[3] = map->m;
    float determinant = m[0][0] * m[1][1] - m[0][1] * m[1][0];
    ossa_vec2 *uvs = ossa_gltf_scratch(writer, primitive->vertex_count, sizeof *uvs);
    for (uint32_t v = 0; uvs && v < primitive->vertex_count; v++) {
        ossa_vec2 uv = primitive->uvs[v], was = old ? ossa_gltf_map_uv(map, old[v]) : uv;
        float x = uv.x - m[0][2], y = uv.y - m[1][2];
        uvs[v] = (ossa_vec2){(m[1][1] * x - m[0][1] * y) / determinant,
                             (m[0][0] * y - m[1][0] * x) / determinant};
        if (old && was.x == uv.x && was.y == uv.y) {
            uvs[v] = old[v];
        } else if (!ossa_all_finite(&uvs[v], 2)) {
            uvs[v] = uv;
        }
    }
    return uvs;
}

static void write_uvs(ossa_gltf_writer *writer, json_t *attributes,
                      const ossa_scene_primitive *primitive) {
    json_t *material =
        json_array_get(json_object_get(writer->json, "materials"), primitive->material);
    ossa_json_cursor cursor = ossa_gltf_cursor(material, &writer->status);
    ossa_gltf_uv_map map = ossa_gltf_read_uv_map(&cursor);
    char key[OSSA_GLTF_KEY_CAPACITY];
    snprintf(key, sizeof key, "TEXCOORD_%u", map.set);
    ossa_gltf_array uvs = attribute(primitive, OSSA_GLTF_VEC2, primitive->uvs);
    uint32_t image = material ? writer->scene->materials[primitive->material].image : OSSA_NONE;
    if (uvs.numbers && map.transformed) {
        uvs.numbers =
            unmap_uvs(writer, primitive, &map, ossa_gltf_old_numbers(writer, attributes, key, uvs));
    } else if (!uvs.numbers && image != OSSA_NONE && writer->image_places[image] != OSSA_NONE) {
        uvs.numbers =
            ossa_gltf_scratch(writer, uvs.count, sizeof(ossa_vec2)); // A texture needs some.
    }
    ossa_gltf_put(writer, attributes, key, uvs);
}

// Colours that had no alpha, and need none, stay so.
static void write_colors(ossa_gltf_writer *writer, json_t *attributes,
                         const ossa_scene_primitive *primitive) {
    ossa_gltf_array colors = attribute(primitive, OSSA_GLTF_VEC3, NULL);
    bool has_alpha = !ossa_gltf_old_accessor(writer, attributes, "COLOR_0", colors);
    for (uint32_t v = 0; primitive->colors && v < colors.count; v++) {
        has_alpha = has_alpha || primitive->colors[v].w < 1;
    }
    colors.type = has_alpha ? OSSA_GLTF_VEC4 : OSSA_GLTF_VEC3;
    size_t width = ossa_gltf_type_width(colors.type);
    const float *given = (const float *)primitive->colors;
    float *clamped = given ? ossa_gltf_scratch(writer, colors.count, width * sizeof(float)) : NULL;
    for (size_t i = 0; clamped && i < colors.count * width; i++) {
        clamped[i] = ossa_clamp(given[i / width * 4 + i % width], 0, 1);
    }
    colors.numbers = clamped;
    ossa_gltf_put(writer, attributes, "COLOR_0", colors);
}

static void write_triangles(ossa_gltf_writer *writer, json_t *object,
                            const ossa_scene_primitive *primitive, bool same_vertices) {
    uint32_t mode = ossa_gltf_get_index(object, "mode"), count = primitive->triangle_count * 3;
    if (count == 0 && mode < OSSA_GLTF_TRIANGLES && same_vertices) {
        return; // lines or points, which the scene does not list
    }
    bool in_order = !json_object_get(object, "indices") && count == primitive->vertex_count;
    for (uint32_t i = 0; in_order && i < count; i++) {
        in_order = primitive->indices[i] == i;
    }
    ossa_gltf_put(writer, object, "indices",
                  (ossa_gltf_array){OSSA_GLTF_INDICES, OSSA_GLTF_SCALAR, count,
                                    in_order ? NULL : primitive->indices});
    if (count == 0 || mode != OSSA_GLTF_TRIANGLES) {
        ossa_gltf_set_index(writer, object, "mode", count == 0 ? OSSA_GLTF_POINTS : OSSA_NONE);
    }
}

static void write_primitive(ossa_gltf_writer *writer, json_t *object,
                            const ossa_scene_primitive *primitive, uint32_t morph_count) {
    json_t *attributes = ossa_gltf_object(writer, object, "attributes");
    uint32_t old = ossa_gltf_get_index(attributes, "POSITION");
    bool same_vertices = old < writer->source->accessor_count &&
                         writer->source->accessors[old].count == primitive->vertex_count;
    if (!same_vertices) {
        json_object_clear(attributes);
        json_object_del(object, "targets");
    }
    ossa_gltf_put(writer, attributes, "POSITION",
                  (ossa_gltf_array){OSSA_GLTF_POSITIONS, OSSA_GLTF_VEC3, primitive->vertex_count,
                                    primitive->positions});
    // A source without normals asks for flat shading, which the generated ones would spoil.
    if (!same_vertices || json_object_get(attributes, "NORMAL") || primitive->tangents ||
        !has_generated_normals(writer, primitive)) {
        write_directions(writer, attributes, primitive);
    }
    write_uvs(writer, attributes, primitive);
    write_colors(writer, attributes, primitive);
    ossa_gltf_write_influences(writer, attributes, primitive);
    write_triangles(writer, object, primitive, same_vertices);
    ossa_gltf_set_index(writer, object, "material", primitive->material);
    ossa_gltf_write_morphs(writer, object, primitive, morph_count);
}

static void write_morph_names(ossa_gltf_writer *writer, json_t *object,
                              const ossa_scene_mesh *mesh) {
    if (!mesh->morph_names || mesh->morph_count == 0) {
        return;
    }
    json_t *extras = ossa_gltf_object(writer, object, "extras");
    json_t *names = ossa_gltf_set(writer, extras, "targetNames", json_array());
    for (uint32_t m = 0; m < mesh->morph_count; m++) {
        ossa_gltf_append(writer, names, ossa_gltf_text(writer, mesh->morph_names[m]));
    }
}

// Returns false when nothing is left of it: glTF has no empty primitive or mesh.
static bool write_mesh(ossa_gltf_writer *writer, json_t *object, const ossa_scene_mesh *mesh) {
    json_t *list = ossa_gltf_list(writer, object, "primitives");
    size_t count = 0;
    for (uint32_t p = 0; p < mesh->primitive_count && ossa_gltf_writing(writer); p++) {
        json_t *item = ossa_gltf_item(writer, list, p);
        json_t *attributes = json_object_get(item, "attributes");
        if (mesh->primitives[p].vertex_count > 0) {
            write_primitive(writer, item, &mesh->primitives[p], mesh->morph_count);
            ossa_arena_release(&writer->scratch);
        } else if (json_object_size(attributes) == 0 || json_object_get(attributes, "POSITION")) {
            continue;
        }
        json_array_set(list, count++, item);
    }
    ossa_gltf_trim(object, "primitives", count);
    ossa_gltf_set_text(writer, object, "name", mesh->name);
    ossa_gltf_set_floats(writer, object, "weights", mesh->morph_count, mesh->morph_weights, NULL);
    write_morph_names(writer, object, mesh);
    return count > 0;
}

void ossa_gltf_write_meshes(ossa_gltf_writer *writer) {
    const ossa_scene *scene = writer->scene;
    json_t *list = ossa_gltf_list(writer, writer->json, "meshes");
    writer->mesh_places = ossa_gltf_lasting(writer, scene->mesh_count, sizeof(uint32_t));
    uint32_t count = 0;
    for (uint32_t m = 0; m < scene->mesh_count && ossa_gltf_writing(writer); m++) {
        json_t *object = ossa_gltf_item(writer, list, m);
        writer->mesh_places[m] = OSSA_NONE;
        if (write_mesh(writer, object, &scene->meshes[m])) {
            writer->mesh_places[m] = count;
            json_array_set(list, count++, object);
        }
    }
    ossa_gltf_trim(writer->json, "meshes", count);
}
