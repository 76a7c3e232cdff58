// The materials section.
#ifndef OSSA_ASSET_MATERIALS_H
#define OSSA_ASSET_MATERIALS_H

#include "asset/model.h"

// Whether each of its enums has one of its values.
static inline bool ossa_texture_is_known(const ossa_texture *texture) {
    return (uint32_t)texture->role <= OSSA_TEXTURE_OTHER &&
           (uint32_t)texture->wrap_u <= OSSA_TEXTURE_MIRROR &&
           (uint32_t)texture->wrap_v <= OSSA_TEXTURE_MIRROR &&
           (uint32_t)texture->mapping.magnify <= OSSA_FILTER_LINEAR &&
           (uint32_t)texture->mapping.minify <= OSSA_FILTER_LINEAR &&
           (uint32_t)texture->mapping.mipmap <= OSSA_FILTER_NONE;
}

typedef struct ossa_baked_material {
    ossa_span name;
    ossa_vec4 base_color;
    float metallic, roughness, alpha_cutoff;
    uint32_t image;
    uint8_t wrap_u, wrap_v, alpha_mode, double_sided;
} ossa_baked_material;

typedef struct ossa_baked_image {
    ossa_span name, mime_type, data;
} ossa_baked_image;

typedef struct ossa_baked_materials {
    ossa_span materials; // ossa_baked_material
    ossa_span images;    // ossa_baked_image
} ossa_baked_materials;

#endif
