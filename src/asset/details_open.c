// Validates the details section.
#include "asset/details.h"
#include "asset/materials.h"
#include "asset/mesh.h"

// As in the mesh section, arrays that are walked may not claim more bytes than the section has.
typedef struct checker {
    const ossa_model *model;
    ossa_section section;
    uint64_t claimed;
} checker;

#define CLAIM(check, type, span)                                                                   \
    (((check)->claimed += (uint64_t)(span).count * sizeof(type)) <= (check)->section.size &&       \
     OSSA_SPAN_FITS((check)->section, type, span))
#define DATA(check, type, span) OSSA_SPAN_DATA((check)->section.data, type, span)

static bool is_text_or_absent(const checker *check, ossa_span text) {
    return text.count == 0 || ossa_text_fits(check->section, text);
}

static bool check_material(checker *check, const ossa_material_details *material) {
    ossa_texture base = {.mapping = material->mapping};
    if (!ossa_texture_is_known(&base) || !CLAIM(check, ossa_texture, material->textures) ||
        !CLAIM(check, ossa_mtoon, material->mtoon) || !is_text_or_absent(check, material->extras) ||
        !is_text_or_absent(check, material->extensions)) {
        return false;
    }
    const ossa_texture *textures = DATA(check, ossa_texture, material->textures);
    for (uint32_t t = 0; t < material->textures.count; t++) {
        if (!ossa_texture_is_known(&textures[t]) ||
            textures[t].image >= ossa_model_image_count(check->model)) {
            return false;
        }
    }
    return material->mtoon.count == 0 ||
           (uint32_t)DATA(check, ossa_mtoon, material->mtoon)->outline_mode <= OSSA_OUTLINE_SCREEN;
}

static bool check_morph(checker *check, const ossa_attribute_morph *morph, uint32_t width,
                        uint32_t vertex_count) {
    if (!CLAIM(check, uint32_t, morph->vertices) || !CLAIM(check, float, morph->deltas) ||
        morph->deltas.count != (uint64_t)morph->vertices.count * width) {
        return false;
    }
    const uint32_t *vertices = DATA(check, uint32_t, morph->vertices);
    for (uint32_t i = 0; i < morph->vertices.count; i++) {
        if (vertices[i] >= vertex_count) {
            return false;
        }
    }
    return true;
}

static bool check_attribute(checker *check, const ossa_baked_attribute *attribute,
                            uint32_t vertex_count) {
    bool sound = ossa_text_fits(check->section, attribute->name) &&
                 ossa_width_suits(DATA(check, char, attribute->name), attribute->width) &&
                 CLAIM(check, float, attribute->values) &&
                 attribute->values.count == (uint64_t)vertex_count * attribute->width &&
                 CLAIM(check, ossa_attribute_morph, attribute->morphs);
    for (uint32_t m = 0; sound && m < attribute->morphs.count; m++) {
        sound = check_morph(check, DATA(check, ossa_attribute_morph, attribute->morphs) + m,
                            attribute->width, vertex_count);
    }
    return sound;
}

static bool check_geometry(checker *check, const ossa_geometry_details *details, uint32_t index) {
    const ossa_baked_geometry *geometry =
        OSSA_MESH_DATA(check->model, ossa_baked_geometry, check->model->meshes->geometries) + index;
    bool sound = CLAIM(check, ossa_baked_attribute, details->attributes);
    for (uint32_t a = 0; sound && a < details->attributes.count; a++) {
        sound = check_attribute(check, DATA(check, ossa_baked_attribute, details->attributes) + a,
                                geometry->vertex_count);
    }
    return sound;
}

ossa_result ossa_open_details(ossa_model *model, ossa_section section, ossa_report *report) {
    const ossa_baked_details *root = (const ossa_baked_details *)section.data;
    checker check = {model, section, 0};
    if (section.size < sizeof *root || !CLAIM(&check, ossa_material_details, root->materials) ||
        !CLAIM(&check, ossa_geometry_details, root->geometries) ||
        !CLAIM(&check, ossa_baked_extras, root->extras) ||
        root->materials.count != ossa_model_material_count(model) ||
        root->geometries.count != model->meshes->geometries.count) {
        return OSSA_CORRUPT(report, "the details' arrays do not fit their section or the model");
    }
    for (uint32_t m = 0; m < root->materials.count; m++) {
        if (!check_material(&check, DATA(&check, ossa_material_details, root->materials) + m)) {
            return OSSA_CORRUPT(report, "material %u has a bad texture or text", m);
        }
    }
    for (uint32_t g = 0; g < root->geometries.count; g++) {
        if (!check_geometry(&check, DATA(&check, ossa_geometry_details, root->geometries) + g, g)) {
            return OSSA_CORRUPT(report, "geometry %u has a bad attribute", g);
        }
    }
    for (uint32_t e = 0; e < root->extras.count; e++) {
        if (!ossa_text_fits(section, DATA(&check, ossa_baked_extras, root->extras)[e].text)) {
            return OSSA_CORRUPT(report, "extras %u do not fit their section", e);
        }
    }
    model->details = root;
    return OSSA_OK;
}
