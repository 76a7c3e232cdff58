// Validates and reads the materials section.
#include "asset/materials.h"
#include "asset/details.h"

#include "base/check.h"
#include "base/options.h"

ossa_result ossa_open_materials(ossa_model *model, ossa_section section, ossa_report *report) {
    const ossa_baked_materials *root = (const ossa_baked_materials *)section.data;
    if (section.size < sizeof *root ||
        !OSSA_SPAN_FITS(section, ossa_baked_material, root->materials) ||
        !OSSA_SPAN_FITS(section, ossa_baked_image, root->images)) {
        return OSSA_CORRUPT(report, "the materials' arrays do not fit their section");
    }
    const ossa_baked_material *material =
        OSSA_SPAN_DATA(root, ossa_baked_material, root->materials);
    for (uint32_t m = 0; m < root->materials.count; m++, material++) {
        if (!ossa_text_fits(section, material->name) ||
            (material->image != OSSA_NONE && material->image >= root->images.count) ||
            material->wrap_u > OSSA_TEXTURE_MIRROR || material->wrap_v > OSSA_TEXTURE_MIRROR ||
            material->alpha_mode > OSSA_ALPHA_BLEND) {
            return OSSA_CORRUPT(report, "material %u has a bad name, image or mode", m);
        }
    }
    const ossa_baked_image *image = OSSA_SPAN_DATA(root, ossa_baked_image, root->images);
    for (uint32_t i = 0; i < root->images.count; i++, image++) {
        if (!ossa_text_fits(section, image->name) || !ossa_text_fits(section, image->mime_type) ||
            !OSSA_SPAN_FITS(section, uint8_t, image->data)) {
            return OSSA_CORRUPT(report, "image %u does not fit its section", i);
        }
    }
    model->materials = root;
    return OSSA_OK;
}

void ossa_material_fill_defaults(ossa_material *material, size_t size) {
    const ossa_material defaults = {.name = "",
                                    .base_color = {1, 1, 1, 1},
                                    .image = OSSA_NONE,
                                    .roughness = 1,
                                    .alpha_cutoff = 0.5f};
    ossa_fill_defaults(material, size, &defaults, sizeof defaults);
}

ossa_texture ossa_texture_make(ossa_texture_role role, uint32_t image) {
    return (ossa_texture){.role = role, .image = image, .strength = 1};
}

ossa_texture ossa_material_texture(const ossa_material *material, ossa_texture_role role) {
    if (role == OSSA_TEXTURE_BASE_COLOR) {
        return (ossa_texture){
            role, material->image, material->wrap_u, material->wrap_v, material->mapping, 1};
    }
    for (uint32_t t = 0; t < material->texture_count; t++) {
        if (material->textures[t].role == role) {
            return material->textures[t];
        }
    }
    return ossa_texture_make(role, OSSA_NONE);
}

// V points down the image, so a counter-clockwise turn takes +U toward -V.
ossa_vec2 ossa_texture_map_uv(const ossa_texture_mapping *mapping, ossa_vec2 uv) {
    if (!mapping->transformed) {
        return uv;
    }
    float sine = ossa_sin(mapping->rotation), cosine = ossa_cos(mapping->rotation);
    ossa_vec2 scale = mapping->scale, offset = mapping->offset;
    return (ossa_vec2){cosine * scale.x * uv.x + sine * scale.y * uv.y + offset.x,
                       -sine * scale.x * uv.x + cosine * scale.y * uv.y + offset.y};
}

uint32_t ossa_model_material_count(const ossa_model *model) {
    return model->materials->materials.count;
}

ossa_material ossa_model_material(const ossa_model *model, uint32_t material) {
    const ossa_baked_materials *root = model->materials;
    OSSA_CHECK_INDEX("material", material, root->materials.count);
    if (material >= root->materials.count) {
        return ossa_material_defaults();
    }
    const ossa_baked_material *baked =
        OSSA_SPAN_DATA(root, ossa_baked_material, root->materials) + material;
    ossa_material whole = {.name = OSSA_SPAN_DATA(root, char, baked->name),
                           .base_color = baked->base_color,
                           .image = baked->image,
                           .wrap_u = (ossa_texture_wrap)baked->wrap_u,
                           .wrap_v = (ossa_texture_wrap)baked->wrap_v,
                           .metallic = baked->metallic,
                           .roughness = baked->roughness,
                           .alpha_mode = (ossa_alpha_mode)baked->alpha_mode,
                           .alpha_cutoff = baked->alpha_cutoff,
                           .double_sided = baked->double_sided != 0};
    ossa_add_material_details(model, material, &whole);
    return whole;
}

uint32_t ossa_model_image_count(const ossa_model *model) {
    return model->materials->images.count;
}

ossa_image ossa_model_image(const ossa_model *model, uint32_t image) {
    const ossa_baked_materials *root = model->materials;
    OSSA_CHECK_INDEX("image", image, root->images.count);
    if (image >= root->images.count) {
        return (ossa_image){0};
    }
    const ossa_baked_image *baked = OSSA_SPAN_DATA(root, ossa_baked_image, root->images) + image;
    return (ossa_image){.name = OSSA_SPAN_DATA(root, char, baked->name),
                        .mime_type = OSSA_SPAN_DATA(root, char, baked->mime_type),
                        .data = OSSA_SPAN_DATA(root, uint8_t, baked->data),
                        .size = baked->data.count};
}
