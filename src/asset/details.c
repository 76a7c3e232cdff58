// Reading a model's further textures, vertex attributes and extras.
#include "asset/details.h"
#include "asset/mesh.h"

#include <stdio.h>
#include <string.h>

static const char *text_or_null(const ossa_model *model, ossa_span text) {
    return text.count ? OSSA_DETAIL_DATA(model, char, text) : NULL;
}

void ossa_add_material_details(const ossa_model *model, uint32_t index, ossa_material *material) {
    if (!model->details) {
        return;
    }
    const ossa_material_details *details =
        OSSA_DETAIL_DATA(model, ossa_material_details, model->details->materials) + index;
    material->unlit = details->unlit != 0;
    material->emissive = details->emissive;
    material->mapping = details->mapping;
    material->texture_count = details->textures.count;
    material->textures = OSSA_DETAIL_DATA(model, ossa_texture, details->textures);
    material->mtoon =
        details->mtoon.count ? OSSA_DETAIL_DATA(model, ossa_mtoon, details->mtoon) : NULL;
    material->extras = text_or_null(model, details->extras);
    material->extensions = text_or_null(model, details->extensions);
}

const char *ossa_model_extras(const ossa_model *model, ossa_extras_owner owner, uint32_t index) {
    uint32_t low = 0, high = model->details ? model->details->extras.count : 0;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const ossa_baked_extras *extras =
            OSSA_DETAIL_DATA(model, ossa_baked_extras, model->details->extras) + middle;
        if (extras->owner == (uint32_t)owner && extras->index == index) {
            return text_or_null(model, extras->text);
        }
        if (extras->owner == (uint32_t)owner ? extras->index < index
                                             : extras->owner < (uint32_t)owner) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

const ossa_geometry_details *ossa_mesh_details(const ossa_model *model, uint32_t mesh) {
    const ossa_baked_mesh *baked = model->details ? ossa_find_mesh(model, mesh) : NULL;
    return baked ? OSSA_DETAIL_DATA(model, ossa_geometry_details, model->details->geometries) +
                       baked->geometry
                 : NULL;
}

uint32_t ossa_mesh_attribute_count(const ossa_model *model, uint32_t mesh) {
    const ossa_geometry_details *details = ossa_mesh_details(model, mesh);
    return details ? details->attributes.count : 0;
}

const ossa_baked_attribute *ossa_find_attribute(const ossa_model *model, uint32_t mesh,
                                                uint32_t attribute) {
    const ossa_geometry_details *details = ossa_mesh_details(model, mesh);
    return details && attribute < details->attributes.count
               ? OSSA_DETAIL_DATA(model, ossa_baked_attribute, details->attributes) + attribute
               : NULL;
}

ossa_attribute_info ossa_mesh_attribute(const ossa_model *model, uint32_t mesh,
                                        uint32_t attribute) {
    const ossa_baked_attribute *baked = ossa_find_attribute(model, mesh, attribute);
    if (!baked) {
        return (ossa_attribute_info){0};
    }
    return (ossa_attribute_info){.name = OSSA_DETAIL_DATA(model, char, baked->name),
                                 .values = OSSA_DETAIL_DATA(model, float, baked->values),
                                 .width = baked->width,
                                 .morphs = baked->morphs.count > 0};
}

uint32_t ossa_mesh_find_attribute(const ossa_model *model, uint32_t mesh, const char *name) {
    const ossa_baked_attribute *baked;
    for (uint32_t a = 0; (baked = ossa_find_attribute(model, mesh, a)) != NULL; a++) {
        if (strcmp(OSSA_DETAIL_DATA(model, char, baked->name), name) == 0) {
            return a;
        }
    }
    return OSSA_NONE;
}

const ossa_vec2 *ossa_mesh_uv_set(const ossa_model *model, uint32_t mesh, uint32_t set) {
    ossa_mesh_info info = ossa_model_mesh(model, mesh);
    ossa_texture_mapping base = ossa_model_material(model, info.material).mapping;
    if (set == base.uv_set && !base.transformed) {
        return info.uvs;
    }
    char name[24];
    snprintf(name, sizeof name, "TEXCOORD_%u", set);
    uint32_t attribute = ossa_mesh_find_attribute(model, mesh, name);
    return (const ossa_vec2 *)ossa_mesh_attribute(model, mesh, attribute).values;
}

void ossa_mesh_morph_attribute(const ossa_model *model, uint32_t mesh, uint32_t attribute,
                               const float *curves, float *values) {
    const ossa_baked_attribute *baked = ossa_find_attribute(model, mesh, attribute);
    if (!baked || baked->values.count == 0) {
        return;
    }
    const ossa_baked_mesh *owner = ossa_find_mesh(model, mesh);
    memcpy(values, OSSA_DETAIL_DATA(model, float, baked->values),
           baked->values.count * sizeof *values);
    const ossa_attribute_morph *morphs =
        OSSA_DETAIL_DATA(model, ossa_attribute_morph, baked->morphs);
    for (const ossa_attribute_morph *at = morphs; at < morphs + baked->morphs.count; at++) {
        uint32_t curve = owner->first_curve + at->morph;
        float weight = at->morph >= owner->morph_count ? 0
                       : curves                        ? curves[curve]
                                                       : ossa_model_curve(model, curve).rest;
        const uint32_t *vertices = OSSA_DETAIL_DATA(model, uint32_t, at->vertices);
        const float *deltas = OSSA_DETAIL_DATA(model, float, at->deltas);
        for (size_t i = 0; weight != 0 && isfinite(weight) && i < at->deltas.count; i++) {
            values[(size_t)vertices[i / baked->width] * baked->width + i % baked->width] +=
                weight * deltas[i];
        }
    }
}
