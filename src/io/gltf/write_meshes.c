// Meshes: vertex attributes and triangles.
#include "author/validate/validate.h"
#include "io/gltf/write.h"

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

// A program may have given a flat primitive normals of its own.
static bool is_still_flat(ossa_gltf_writer *writer, const ossa_scene_primitive *primitive) {
    ossa_scene_primitive bare = *primitive;
    bare.morph_count = 0;
    return primitive->flat && !primitive->tangents &&
           ossa_generate_normals(writer->scene, &bare, NULL) == OSSA_OK &&
           memcmp(bare.normals, primitive->normals, bare.vertex_count * sizeof(ossa_vec3)) == 0;
}

static void write_directions(ossa_gltf_writer *writer, ossa_json *attributes,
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

static void write_triangles(ossa_gltf_writer *writer, ossa_json *object,
                            const ossa_scene_primitive *primitive, bool same_vertices) {
    uint32_t mode = ossa_gltf_get_index(object, "mode"), count = primitive->triangle_count * 3;
    if (count == 0 && mode < OSSA_GLTF_TRIANGLES && same_vertices) {
        return; // lines or points, which the scene does not list
    }
    bool in_order = !ossa_json_member_of(object, "indices") && count == primitive->vertex_count;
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

static void write_primitive(ossa_gltf_writer *writer, ossa_json *object,
                            const ossa_scene_primitive *primitive, uint32_t morph_count) {
    ossa_json *attributes = ossa_gltf_object(writer, object, "attributes");
    uint32_t old = ossa_gltf_get_index(attributes, "POSITION");
    bool same_vertices = old < writer->source->accessor_count &&
                         writer->source->accessors[old].count == primitive->vertex_count;
    if (!same_vertices) {
        ossa_json_truncate(attributes, 0);
        ossa_json_remove(object, "targets");
    }
    ossa_gltf_put(writer, attributes, "POSITION",
                  (ossa_gltf_array){OSSA_GLTF_POSITIONS, OSSA_GLTF_VEC3, primitive->vertex_count,
                                    primitive->positions});
    if (is_still_flat(writer, primitive)) { // which is what glTF makes of no normals
        ossa_json_remove(attributes, "NORMAL");
        ossa_json_remove(attributes, "TANGENT");
    } else {
        write_directions(writer, attributes, primitive);
    }
    ossa_gltf_write_attributes(writer, attributes, primitive);
    ossa_gltf_write_influences(writer, attributes, primitive);
    write_triangles(writer, object, primitive, same_vertices);
    ossa_gltf_set_index(writer, object, "material", primitive->material);
    ossa_gltf_write_morphs(writer, object, primitive, morph_count);
}

static void write_morph_names(ossa_gltf_writer *writer, ossa_json *object,
                              const ossa_scene_mesh *mesh) {
    if (!mesh->morph_names || mesh->morph_count == 0) {
        return;
    }
    ossa_json *extras = ossa_gltf_object(writer, object, "extras");
    ossa_json *names =
        ossa_gltf_set(writer, extras, "targetNames", ossa_gltf_make(writer, OSSA_JSON_ARRAY));
    for (uint32_t m = 0; m < mesh->morph_count; m++) {
        ossa_gltf_append(writer, names, ossa_gltf_text(writer, mesh->morph_names[m]));
    }
}

// Returns false when nothing is left of it: glTF has no empty primitive or mesh.
static bool write_mesh(ossa_gltf_writer *writer, ossa_json *object, const ossa_scene_mesh *mesh) {
    ossa_json *list = ossa_gltf_list(writer, object, "primitives");
    size_t count = 0;
    for (uint32_t p = 0; p < mesh->primitive_count && ossa_gltf_writing(writer); p++) {
        ossa_json *item = ossa_gltf_item(writer, list, p);
        ossa_json *attributes = ossa_json_member_of(item, "attributes");
        if (mesh->primitives[p].vertex_count > 0) {
            write_primitive(writer, item, &mesh->primitives[p], mesh->morph_count);
            ossa_arena_release(&writer->scratch);
        } else if (ossa_json_key_count(attributes) == 0 ||
                   ossa_json_member_of(attributes, "POSITION")) {
            continue;
        }
        ossa_json_replace(list, count++, item);
    }
    ossa_gltf_trim(object, "primitives", count);
    ossa_gltf_set_text(writer, object, "name", mesh->name);
    ossa_gltf_set_floats(writer, object, "weights", mesh->morph_count, mesh->morph_weights, NULL);
    ossa_gltf_write_extras(writer, object, mesh->extras);
    write_morph_names(writer, object, mesh);
    return count > 0;
}

// Extensions such as VRM's name meshes by number, so an empty one of the source's keeps its place,
// as one point that no node shows.
static void write_placeholder(ossa_gltf_writer *writer, ossa_json *object) {
    ossa_json *primitive = ossa_gltf_item(writer, ossa_gltf_list(writer, object, "primitives"), 0);
    ossa_gltf_put(writer, ossa_gltf_object(writer, primitive, "attributes"), "POSITION",
                  (ossa_gltf_array){OSSA_GLTF_POSITIONS, OSSA_GLTF_VEC3, 1, &(ossa_vec3){0, 0, 0}});
    ossa_gltf_set_index(writer, primitive, "mode", OSSA_GLTF_POINTS);
    ossa_json_remove(object, "weights");
}

void ossa_gltf_write_meshes(ossa_gltf_writer *writer) {
    const ossa_scene *scene = writer->scene;
    ossa_json *list = ossa_gltf_list(writer, writer->json, "meshes");
    size_t source_count = ossa_json_length_of(list);
    writer->mesh_places = ossa_gltf_lasting(writer, scene->mesh_count, sizeof(uint32_t));
    uint32_t count = 0;
    for (uint32_t m = 0; m < scene->mesh_count && ossa_gltf_writing(writer); m++) {
        ossa_json *object = ossa_gltf_item(writer, list, m);
        bool filled = write_mesh(writer, object, &scene->meshes[m]);
        writer->mesh_places[m] = filled ? count : OSSA_NONE;
        if (!filled && m < source_count) {
            write_placeholder(writer, object);
        }
        if (filled || m < source_count) {
            ossa_json_replace(list, count++, object);
        }
    }
    ossa_gltf_trim(writer->json, "meshes", count);
}
