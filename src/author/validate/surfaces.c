// Validates materials, their textures, and the attributes that only ride along with vertices.
#include "author/validate/validate.h"

#include "asset/details.h"
#include "asset/materials.h"

static ossa_result validate_texture(const ossa_texture *texture, uint32_t m, ossa_report *report) {
    const ossa_texture_mapping *mapping = &texture->mapping;
    const float numbers[] = {mapping->scale.x,  mapping->scale.y,  mapping->offset.x,
                             mapping->offset.y, mapping->rotation, texture->strength};
    if (!ossa_all_finite(numbers, OSSA_COUNT_OF(numbers))) {
        return OSSA_INVALID(report, "materials[%u]: a texture's transform is not finite", m);
    }
    if (!ossa_texture_is_known(texture)) {
        return OSSA_INVALID(report, "materials[%u]: unknown texture role, filter or wrap mode", m);
    }
    return OSSA_OK;
}

// A program that removes images need only know of the base colour's.
static void drop_textures_without_images(ossa_scene *scene, ossa_material *material) {
    ossa_texture *kept = NULL;
    uint32_t count = 0;
    for (uint32_t t = 0; t < material->texture_count; t++) {
        bool stays = material->textures[t].image < scene->image_count;
        if (!stays && !kept) {
            kept =
                ossa_scene_copy(scene, material->textures, material->texture_count, sizeof *kept);
        }
        if (stays && kept) {
            kept[count] = material->textures[t];
        }
        count += stays;
    }
    material->texture_count = count;
    material->textures = kept ? kept : material->textures;
}

static ossa_result validate_material(ossa_scene *scene, uint32_t m, ossa_report *report) {
    ossa_material *material = &scene->materials[m];
    const float factors[] = {material->metallic, material->roughness, material->alpha_cutoff};
    if (material->image != OSSA_NONE && material->image >= scene->image_count) {
        return OSSA_INVALID(report, "materials[%u]: there is no image %u", m, material->image);
    }
    if (!ossa_all_finite(&material->base_color, 4) || !ossa_all_finite(&material->emissive, 3) ||
        !ossa_all_finite(factors, OSSA_COUNT_OF(factors))) {
        return OSSA_INVALID(report, "materials[%u]: a factor is not finite", m);
    }
    if ((uint32_t)material->alpha_mode > OSSA_ALPHA_BLEND ||
        (material->mtoon && (uint32_t)material->mtoon->outline_mode > OSSA_OUTLINE_SCREEN)) {
        return OSSA_INVALID(report, "materials[%u]: unknown alpha or outline mode", m);
    }
    material->texture_count = material->textures ? material->texture_count : 0;
    drop_textures_without_images(scene, material);
    for (uint32_t t = 0; t < material->texture_count; t++) {
        OSSA_TRY(validate_texture(&material->textures[t], m, report));
    }
    ossa_texture base = ossa_material_texture(material, OSSA_TEXTURE_BASE_COLOR);
    return validate_texture(&base, m, report);
}

static bool is_whole(const ossa_scene_attribute *attribute) {
    return attribute->name && attribute->values &&
           ossa_width_suits(attribute->name, attribute->width) &&
           (attribute->deltas || attribute->morph_count == 0);
}

// Returns the first attribute that cannot be used, or OSSA_NONE.
static uint32_t check_attributes(ossa_scene *scene, ossa_scene_primitive *primitive) {
    const ossa_scene_attribute *list = primitive->attributes;
    ossa_scene_attribute *kept = NULL;
    uint32_t count = 0;
    for (uint32_t a = 0; list && a < primitive->attribute_count; a++) {
        bool stays = list[a].vertex_count == primitive->vertex_count;
        if (stays && !is_whole(&list[a])) {
            return a;
        }
        if (!stays && !kept) {
            kept = ossa_scene_copy(scene, list, primitive->attribute_count, sizeof *kept);
        }
        if (stays && kept) {
            kept[count] = list[a];
        }
        count += stays;
    }
    primitive->attribute_count = count;
    primitive->attributes = kept ? kept : list;
    return OSSA_NONE;
}

ossa_result ossa_validate_surfaces(ossa_scene *scene, ossa_report *report) {
    for (uint32_t m = 0; m < scene->material_count; m++) {
        OSSA_TRY(validate_material(scene, m, report));
    }
    for (uint32_t m = 0; m < scene->mesh_count; m++) {
        ossa_scene_mesh *mesh = &scene->meshes[m];
        for (uint32_t p = 0; mesh->primitives && p < mesh->primitive_count; p++) {
            uint32_t bad = check_attributes(scene, &mesh->primitives[p]);
            if (bad != OSSA_NONE) {
                return OSSA_INVALID(report,
                                    "meshes[%u].primitives[%u].attributes[%u]: it needs a name, "
                                    "values and a width that suits the name",
                                    m, p, bad);
            }
        }
    }
    return ossa_scene_status(scene, report);
}
