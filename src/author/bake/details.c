// Bakes the details section, once the mesh section is there to give the vertices' order.
#include "asset/details.h"
#include "asset/mesh.h"
#include "author/bake_plan.h"

#include <string.h>

typedef struct details_baker {
    ossa_bake_plan *plan;
    ossa_writer *writer;
    bool needed; // whether anything differs from what a file without the section gives
} details_baker;

static ossa_span write_text(details_baker *baker, const char *text) {
    baker->needed |= text != NULL;
    return text ? ossa_writer_text(baker->writer, text) : (ossa_span){0};
}

static ossa_span write_materials(details_baker *baker) {
    const ossa_scene *scene = baker->plan->scene;
    ossa_writer *writer = baker->writer;
    ossa_span list = OSSA_WRITE(writer, ossa_material_details, NULL,
                                baker->plan->stripped ? 0 : scene->material_count);
    for (uint32_t m = 0; m < list.count; m++) {
        const ossa_material *material = &scene->materials[m];
        ossa_material_details details = {
            .unlit = material->unlit, .emissive = material->emissive, .mapping = material->mapping};
        baker->needed |= memcmp(&details, &(ossa_material_details){0}, sizeof details) != 0 ||
                         material->texture_count > 0 || material->mtoon;
        details.textures =
            OSSA_WRITE(writer, ossa_texture, material->textures, material->texture_count);
        details.mtoon = OSSA_WRITE(writer, ossa_mtoon, material->mtoon, material->mtoon != NULL);
        details.extras = write_text(baker, material->extras);
        details.extensions = write_text(baker, material->extensions);
        ossa_writer_set(writer, list, m, &details, sizeof details);
    }
    return list;
}

// The source of each of one geometry's vertices.
typedef struct vertex_order {
    const uint32_t *sources;
    uint32_t count;
} vertex_order;

static bool is_zero(const float *numbers, size_t count) {
    while (count > 0 && numbers[count - 1] == 0) {
        count--;
    }
    return count == 0;
}

static ossa_attribute_morph write_morph(ossa_writer *writer, const ossa_scene_attribute *attribute,
                                        uint32_t morph, vertex_order order) {
    const float *deltas = attribute->deltas[morph];
    size_t width = attribute->width, count = 0;
    for (uint32_t v = 0; v < order.count; v++) {
        count += !is_zero(deltas + order.sources[v] * width, width);
    }
    ossa_attribute_morph baked = {.morph = morph};
    baked.vertices = OSSA_WRITE(writer, uint32_t, NULL, count);
    baked.deltas = OSSA_WRITE(writer, float, NULL, count *width);
    for (uint32_t v = 0, entry = 0; v < order.count; v++) {
        const float *delta = deltas + order.sources[v] * width;
        if (!is_zero(delta, width)) {
            ossa_writer_set(writer, baked.vertices, entry, &v, sizeof v);
            ossa_writer_set(writer, baked.deltas, entry++, delta, width * sizeof *delta);
        }
    }
    return baked;
}

static ossa_baked_attribute
write_attribute(ossa_writer *writer, const ossa_scene_attribute *attribute, vertex_order order) {
    size_t width = attribute->width, morph_count = 0;
    ossa_baked_attribute baked = {.name = ossa_writer_text(writer, attribute->name),
                                  .width = attribute->width};
    baked.values = OSSA_WRITE(writer, float, NULL, order.count *width);
    for (uint32_t v = 0; v < order.count; v++) {
        ossa_writer_set(writer, baked.values, v, attribute->values + order.sources[v] * width,
                        width * sizeof(float));
    }
    for (uint32_t m = 0; m < attribute->morph_count; m++) {
        morph_count += attribute->deltas[m] != NULL;
    }
    baked.morphs = OSSA_WRITE(writer, ossa_attribute_morph, NULL, morph_count);
    for (uint32_t m = 0, entry = 0; m < attribute->morph_count; m++) {
        if (attribute->deltas[m]) {
            ossa_attribute_morph morph = write_morph(writer, attribute, m, order);
            ossa_writer_set(writer, baked.morphs, entry++, &morph, sizeof morph);
        }
    }
    return baked;
}

static ossa_span write_geometries(details_baker *baker) {
    const ossa_baked_meshes *meshes = baker->plan->baked_meshes;
    ossa_writer *writer = baker->writer;
    ossa_span list = OSSA_WRITE(writer, ossa_geometry_details, NULL, meshes->geometries.count);
    for (uint32_t g = 0; g < list.count; g++) {
        const ossa_planned_geometry *planned = &baker->plan->geometries[g];
        const ossa_scene_primitive *primitive = planned->primitive;
        ossa_span sources =
            OSSA_SPAN_DATA(meshes, ossa_baked_geometry, meshes->geometries)[g].source_vertices;
        vertex_order order = {OSSA_SPAN_DATA(meshes, uint32_t, sources), sources.count};
        ossa_geometry_details details = {
            planned->splits,
            OSSA_WRITE(writer, ossa_baked_attribute, NULL, primitive->attribute_count)};
        for (uint32_t a = 0; a < details.attributes.count; a++) {
            ossa_baked_attribute attribute =
                write_attribute(writer, &primitive->attributes[a], order);
            ossa_writer_set(writer, details.attributes, a, &attribute, sizeof attribute);
        }
        baker->needed |= details.attributes.count > 0 || details.splits & OSSA_SPLIT_FOR_TANGENTS;
        ossa_writer_set(writer, list, g, &details, sizeof details);
    }
    return list;
}

// The model's meshes that show one of the scene's share its text.
static ossa_span write_extras(details_baker *baker) {
    ossa_bake_plan *plan = baker->plan;
    const ossa_scene *scene = plan->scene;
    size_t room = (size_t)1 + scene->node_count + plan->mesh_count + scene->clip_count, count = 0;
    ossa_baked_extras *list = OSSA_ARENA_NEW(&plan->arena, ossa_baked_extras, room);
    ossa_span *mesh_texts = OSSA_ARENA_NEW(&plan->arena, ossa_span, scene->mesh_count);
    if (!list || !mesh_texts) {
        return (ossa_span){0};
    }
    list[count++] = (ossa_baked_extras){OSSA_EXTRAS_OF_MODEL, 0, write_text(baker, scene->extras)};
    for (uint32_t j = 0; j < scene->node_count; j++) {
        ossa_span text = write_text(baker, scene->nodes[plan->node_of_joint[j]].extras);
        list[count++] = (ossa_baked_extras){OSSA_EXTRAS_OF_JOINT, j, text};
    }
    for (uint32_t m = 0; m < plan->mesh_count; m++) {
        uint32_t source = scene->nodes[plan->meshes[m].node].mesh;
        ossa_span *text = &mesh_texts[source];
        *text = text->count ? *text : write_text(baker, scene->meshes[source].extras);
        list[count++] = (ossa_baked_extras){OSSA_EXTRAS_OF_MESH, m, *text};
    }
    for (uint32_t c = 0; c < scene->clip_count; c++) {
        ossa_span text = write_text(baker, scene->clips[c].extras);
        list[count++] = (ossa_baked_extras){OSSA_EXTRAS_OF_CLIP, c, text};
    }
    count = 0;
    for (size_t e = 0; e < room; e++) {
        list[count] = list[e];
        count += list[e].text.count > 0;
    }
    return OSSA_WRITE(baker->writer, ossa_baked_extras, list, count);
}

ossa_result ossa_bake_details(ossa_bake_plan *plan, ossa_writer *writer, ossa_report *report) {
    details_baker baker = {.plan = plan, .writer = writer};
    ossa_span place = OSSA_WRITE(writer, ossa_baked_details, NULL, 1);
    ossa_baked_details root;
    root.materials = write_materials(&baker);
    root.geometries = write_geometries(&baker);
    root.extras = write_extras(&baker);
    ossa_writer_set(writer, place, 0, &root, sizeof root);
    OSSA_TRY(ossa_writer_status(writer, report));
    if (!baker.needed) {
        ossa_writer_clear(writer);
    }
    return plan->arena.failed ? OSSA_OUT_OF_MEMORY(report) : OSSA_OK;
}
