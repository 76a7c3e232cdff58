// Materials, as glTF defines them, and their textures. Images stay encoded.
#ifndef OSSA_MATERIAL_H
#define OSSA_MATERIAL_H

#include <ossa/math.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_image {
    const char *name;
    const char *mime_type; // "image/png", say; "" when unknown
    const uint8_t *data;
    size_t size; // 0 when the image was missing
} ossa_image;

// What a texture is for. Colours are sRGB, and all else is linear.
typedef enum ossa_texture_role {
    OSSA_TEXTURE_BASE_COLOR,
    OSSA_TEXTURE_METALLIC_ROUGHNESS, // roughness in green, metalness in blue
    OSSA_TEXTURE_NORMAL,             // in tangent space, with green up the image
    OSSA_TEXTURE_OCCLUSION,          // in red
    OSSA_TEXTURE_EMISSIVE,

    // Those of glTF's KHR_materials extensions
    OSSA_TEXTURE_SPECULAR, // in alpha
    OSSA_TEXTURE_SPECULAR_COLOR,
    OSSA_TEXTURE_SPECULAR_GLOSSINESS,
    OSSA_TEXTURE_CLEARCOAT,
    OSSA_TEXTURE_CLEARCOAT_ROUGHNESS,
    OSSA_TEXTURE_CLEARCOAT_NORMAL,
    OSSA_TEXTURE_SHEEN_COLOR,
    OSSA_TEXTURE_SHEEN_ROUGHNESS,
    OSSA_TEXTURE_TRANSMISSION,
    OSSA_TEXTURE_THICKNESS,
    OSSA_TEXTURE_IRIDESCENCE,
    OSSA_TEXTURE_IRIDESCENCE_THICKNESS,
    OSSA_TEXTURE_ANISOTROPY,
    OSSA_TEXTURE_DIFFUSE_TRANSMISSION,
    OSSA_TEXTURE_DIFFUSE_TRANSMISSION_COLOR,

    // MToon's
    OSSA_TEXTURE_SHADE_COLOR,
    OSSA_TEXTURE_SHADING_SHIFT,
    OSSA_TEXTURE_MATCAP,
    OSSA_TEXTURE_RIM_COLOR,
    OSSA_TEXTURE_OUTLINE_WIDTH,
    OSSA_TEXTURE_UV_ANIMATION_MASK,

    // Those of FBX, COLLADA and OBJ. Writing glTF packs the first four into its own textures.
    OSSA_TEXTURE_OPACITY,        // in alpha when the image has any, and otherwise grey
    OSSA_TEXTURE_METALLIC,       // grey
    OSSA_TEXTURE_ROUGHNESS,      // grey
    OSSA_TEXTURE_GLOSSINESS,     // grey; one minus the roughness
    OSSA_TEXTURE_SPECULAR_LEVEL, // grey
    OSSA_TEXTURE_BUMP,           // grey heights
    OSSA_TEXTURE_DISPLACEMENT,
    OSSA_TEXTURE_AMBIENT,
    OSSA_TEXTURE_REFLECTION,
    OSSA_TEXTURE_OTHER // a material may have several of these
} ossa_texture_role;

typedef enum ossa_texture_wrap {
    OSSA_TEXTURE_REPEAT,
    OSSA_TEXTURE_CLAMP,
    OSSA_TEXTURE_MIRROR
} ossa_texture_wrap;

typedef enum ossa_texture_filter {
    OSSA_FILTER_ANY, // the file leaves it to the engine
    OSSA_FILTER_NEAREST,
    OSSA_FILTER_LINEAR,
    OSSA_FILTER_NONE // for `mipmap` alone: only the full image is sampled
} ossa_texture_filter;

// How an image lies on a surface. All zeros means the first UV set as it is.
typedef struct ossa_texture_mapping {
    uint32_t uv_set;
    uint32_t transformed;    // 1 when the next three apply, as in KHR_texture_transform
    ossa_vec2 scale, offset; // V points down the image
    float rotation;          // radians, after the scale and before the offset
    ossa_texture_filter magnify, minify, mipmap;
} ossa_texture_mapping;

typedef struct ossa_texture {
    ossa_texture_role role;
    uint32_t image;
    ossa_texture_wrap wrap_u, wrap_v;
    ossa_texture_mapping mapping;
    float strength; // of a normal map, a bump map, occlusion or a shading shift
} ossa_texture;

typedef enum ossa_alpha_mode {
    OSSA_ALPHA_OPAQUE,
    OSSA_ALPHA_MASK,
    OSSA_ALPHA_BLEND
} ossa_alpha_mode;

typedef enum ossa_outline_mode {
    OSSA_OUTLINE_NONE,
    OSSA_OUTLINE_WORLD, // the width is in metres
    OSSA_OUTLINE_SCREEN // the width is a fraction of the screen's height
} ossa_outline_mode;

// VRM's toon shading, as VRMC_materials_mtoon defines it. Colours are linear.
typedef struct ossa_mtoon {
    ossa_vec3 shade_color;
    float shading_shift, shading_toony, gi_equalization;
    ossa_vec3 matcap_color, rim_color;
    float rim_lighting_mix, rim_fresnel_power, rim_lift;
    ossa_outline_mode outline_mode;
    float outline_width;
    ossa_vec3 outline_color;
    float outline_lighting_mix;
    ossa_vec2 uv_scroll_speed; // a second
    float uv_rotation_speed;   // radians a second
    int32_t render_queue_offset;
    uint32_t transparent_with_z_write; // 0 or 1
} ossa_mtoon;

// Each texture multiplies its factor.
typedef struct ossa_material {
    const char *name;
    ossa_vec4 base_color; // linear RGBA
    uint32_t image;       // of the base colour; OSSA_NONE for none
    ossa_texture_wrap wrap_u, wrap_v;
    float metallic, roughness;
    ossa_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    bool unlit;
    ossa_vec3 emissive;           // linear RGB, which may exceed 1
    ossa_texture_mapping mapping; // of the base colour. A mesh's `uvs` have been through it.
    uint32_t texture_count;
    const ossa_texture *textures; // all but the base colour's
    const ossa_mtoon *mtoon;      // or NULL

    // JSON text or NULL: glTF's extras, and an object of the extensions that have no fields here.
    const char *extras, *extensions;
} ossa_material;

// White, rough, opaque and without an image.
OSSA_DEFAULTS(ossa_material, ossa_material_defaults, ossa_material_fill_defaults);

// A texture that repeats over the first UV set, at a strength of 1.
OSSA_API ossa_texture ossa_texture_make(ossa_texture_role role, uint32_t image);

// The material's first texture of any role, the base colour too. With none, its image is OSSA_NONE.
OSSA_API ossa_texture ossa_material_texture(const ossa_material *material, ossa_texture_role role);

// Where in the image a coordinate of the mapping's UV set lies.
OSSA_API ossa_vec2 ossa_texture_map_uv(const ossa_texture_mapping *mapping, ossa_vec2 uv);

OSSA_END_DECLARATIONS

#endif
