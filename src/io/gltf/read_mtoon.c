// VRM's toon shading. VRM 0.x keeps Unity's shader properties, which become VRM 1.0's.
#include "io/gltf/materials.h"

#include <string.h>

static ossa_mtoon read_version_1(const ossa_json_cursor *object) {
    ossa_mtoon mtoon = {0};
    for (const struct ossa_gltf_mtoon_factor *row = ossa_gltf_mtoon_factors; row->key; row++) {
        float values[] = {row->usual, row->usual, row->usual};
        if (row->count == 1) {
            values[0] = ossa_json_float(object, row->key, row->usual);
        } else {
            ossa_json_floats(object, row->key, row->count, values);
        }
        memcpy((uint8_t *)&mtoon + row->offset, values, row->count * sizeof *values);
    }
    mtoon.outline_mode =
        (ossa_outline_mode)ossa_json_choice(object, "outlineWidthMode", ossa_gltf_outline_names, 0);
    mtoon.render_queue_offset =
        (int32_t)ossa_clamp(ossa_json_float(object, "renderQueueOffsetNumber", 0), -9, 9);
    mtoon.transparent_with_z_write = ossa_json_bool(object, "transparentWithZWrite", false);
    return mtoon;
}

static float to_linear(float srgb) {
    return srgb <= 0.04045f ? srgb / 12.92f : powf((fminf(srgb, 1e3f) + 0.055f) / 1.055f, 2.4f);
}

static ossa_vec3 read_color(const ossa_json_cursor *vectors, const char *key, ossa_vec4 color) {
    ossa_json_floats(vectors, key, 4, &color);
    return (ossa_vec3){to_linear(color.x), to_linear(color.y), to_linear(color.z)};
}

// Version 0.x ramps from shade to light between `low` and `high` in the cosine of the light's
// angle, and version 1.0 from -1 + toony to 1 - toony in that cosine plus the shift.
static void convert_ramp(const ossa_json_cursor *floats, ossa_mtoon *mtoon) {
    float low = ossa_clamp(ossa_json_float(floats, "_ShadeShift", 0), -1, 1);
    float high = 1 + (low - 1) * ossa_clamp(ossa_json_float(floats, "_ShadeToony", 0.9f), 0, 1);
    mtoon->shading_toony = 1 - (high - low) / 2;
    mtoon->shading_shift = -(high + low) / 2;
}

static ossa_mtoon read_version_0(const ossa_json_cursor *properties) {
    const ossa_vec4 black = {0, 0, 0, 1};
    ossa_json_cursor floats = ossa_json_member(properties, "floatProperties");
    ossa_json_cursor vectors = ossa_json_member(properties, "vectorProperties");
    ossa_mtoon mtoon = {.matcap_color = {1, 1, 1}};
    mtoon.shade_color = read_color(&vectors, "_ShadeColor", (ossa_vec4){0.97f, 0.81f, 0.86f, 1});
    convert_ramp(&floats, &mtoon);
    mtoon.gi_equalization = 1 - ossa_json_float(&floats, "_IndirectLightIntensity", 0.1f);
    mtoon.rim_color = read_color(&vectors, "_RimColor", black);
    mtoon.rim_lighting_mix = ossa_json_float(&floats, "_RimLightingMix", 0);
    mtoon.rim_fresnel_power = ossa_json_float(&floats, "_RimFresnelPower", 1);
    mtoon.rim_lift = ossa_json_float(&floats, "_RimLift", 0);
    mtoon.outline_mode =
        (ossa_outline_mode)ossa_clamp(ossa_json_float(&floats, "_OutlineWidthMode", 0), 0, 2);
    mtoon.outline_width = ossa_json_float(&floats, "_OutlineWidth", 0) / 100;
    mtoon.outline_color = read_color(&vectors, "_OutlineColor", black);
    if (ossa_json_float(&floats, "_OutlineColorMode", 0) == 1) {
        mtoon.outline_lighting_mix = ossa_json_float(&floats, "_OutlineLightingMix", 1);
    }
    // Unity's V points up the image, and its turns are whole ones.
    mtoon.uv_scroll_speed.x = ossa_json_float(&floats, "_UvAnimScrollX", 0);
    mtoon.uv_scroll_speed.y = -ossa_json_float(&floats, "_UvAnimScrollY", 0);
    mtoon.uv_rotation_speed = ossa_json_float(&floats, "_UvAnimRotation", 0) * 2 * OSSA_PI;
    mtoon.transparent_with_z_write = ossa_json_float(&floats, "_BlendMode", 0) == 3;
    return mtoon;
}

// All but the matcap follow the base colour's transform.
static void read_version_0_textures(const ossa_json_cursor *root,
                                    const ossa_json_cursor *properties, ossa_scene *scene,
                                    ossa_material *material) {
    static const struct {
        const char *key;
        ossa_texture_role role;
    } rows[] = {{"_ShadeTexture", OSSA_TEXTURE_SHADE_COLOR},
                {"_SphereAdd", OSSA_TEXTURE_MATCAP},
                {"_RimTexture", OSSA_TEXTURE_RIM_COLOR},
                {"_OutlineWidthTexture", OSSA_TEXTURE_OUTLINE_WIDTH},
                {"_UvAnimMaskTexture", OSSA_TEXTURE_UV_ANIMATION_MASK}};
    ossa_json_cursor indices = ossa_json_member(properties, "textureProperties");
    for (size_t r = 0; r < OSSA_COUNT_OF(rows); r++) {
        ossa_json_cursor index = ossa_json_member(&indices, rows[r].key);
        if (ossa_json_float(&index, NULL, -1) < 0) {
            continue;
        }
        ossa_texture texture = ossa_texture_make(rows[r].role, OSSA_NONE);
        if (texture.role != OSSA_TEXTURE_MATCAP) {
            texture.mapping = material->mapping;
        }
        ossa_gltf_read_image_of(root, &index, scene, &texture);
        ossa_scene_set_texture(scene, material, &texture);
    }
}

void ossa_gltf_read_mtoon(const ossa_json_cursor *root, const ossa_json_cursor *object,
                          ossa_scene *scene, ossa_material *material) {
    ossa_json_cursor own = ossa_json_member(object, "extensions");
    ossa_json_cursor version_1 = ossa_json_member(&own, OSSA_GLTF_MTOON);
    ossa_json_cursor extensions = ossa_json_member(root, "extensions");
    ossa_json_cursor vrm = ossa_json_member(&extensions, "VRM");
    ossa_json_cursor list = ossa_json_array(&vrm, "materialProperties");
    ossa_json_cursor version_0 = ossa_json_item(&list, object->index);
    ossa_mtoon mtoon;
    if (version_1.value) {
        mtoon = read_version_1(&version_1);
    } else if (strcmp(ossa_json_text(&version_0, "shader", ""), "VRM/MToon") == 0) {
        mtoon = read_version_0(&version_0);
        read_version_0_textures(root, &version_0, scene, material);
    } else {
        return;
    }
    material->mtoon = ossa_scene_copy(scene, &mtoon, 1, sizeof mtoon);
}
