#include "io/common/textures.h"

#include "io/image/image.h"
#include <stdio.h>

// FBX's own tools unpack a file's textures into a folder that is named for it.
static ossa_result read_image_file(const ossa_input *input, const char *path, ossa_bytes *bytes,
                                   ossa_report *first_failure) {
    char stem[OSSA_STEM_CAPACITY], unpacked[2 * OSSA_STEM_CAPACITY + 8];
    ossa_input_stem(input, stem);
    snprintf(unpacked, sizeof unpacked, "%s.fbm/%.255s", stem, ossa_file_name(path));
    ossa_result result = ossa_input_read_beside(input, path, bytes, first_failure);
    if (result == OSSA_ERROR_FILE && ossa_file_name(path) != path) {
        result = ossa_input_read_beside(input, ossa_file_name(path), bytes, NULL);
    }
    if (result == OSSA_ERROR_FILE && ossa_input_has_extension(input, ".fbx")) {
        result = ossa_input_read_beside(input, unpacked, bytes, NULL);
    }
    return result;
}

static uint32_t add_image(ossa_import *import, const char *path, const void *data, size_t size) {
    ossa_image image = {.name = ossa_file_name(path),
                        .mime_type = ossa_image_type(data, size),
                        .data = data,
                        .size = size};
    if (!image.mime_type[0]) {
        OSSA_IMPORT_WARN(import, "texture \"%s\" is no image that ossa knows, and is left out",
                         path);
        return OSSA_NONE;
    }
    return ossa_scene_add_image(import->scene, &image);
}

static uint32_t add_image_file(ossa_import *import, const char *path) {
    ossa_bytes file = {0};
    ossa_report failure = {0};
    ossa_result result = read_image_file(import->input, path, &file, &failure);
    import->arena.failed |= result == OSSA_ERROR_OUT_OF_MEMORY;
    if (result != OSSA_OK) {
        OSSA_IMPORT_WARN(import, "texture \"%.150s\" is missing, and is left out: %s",
                         ossa_file_name(path), failure.message);
        return OSSA_NONE;
    }
    uint32_t image = add_image(import, path, file.data, file.size);
    ossa_bytes_release(&file);
    return image;
}

uint32_t ossa_find_image(ossa_import *import, ossa_images *images, const char *path,
                         ossa_text embedded) {
    uint64_t key = ossa_key_of_text(ossa_text_of(path)) + ossa_key_of_text(embedded) * 3;
    if ((!path[0] && embedded.length == 0) || !ossa_import_spend(import, embedded.length / 8)) {
        return OSSA_NONE;
    }
    uint32_t known = ossa_lookup_find(&images->by_path, key);
    if (known != OSSA_NONE) {
        return images->found.items[known];
    }
    uint32_t image = embedded.length > 0 ? add_image(import, path, embedded.start, embedded.length)
                                         : add_image_file(import, path);
    ossa_lookup_add(&images->by_path, &import->arena, key, images->found.count);
    OSSA_LIST_ADD(&import->arena, images->found, image);
    return image;
}

// The same map with V flipped on both sides. Its offset is where it takes the top left corner.
void ossa_map_texture(ossa_texture *texture, ossa_vec2 scale, float radians, ossa_vec2 offset) {
    bool usable =
        fabsf(scale.x) + fabsf(scale.y) + fabsf(radians) + fabsf(offset.x) + fabsf(offset.y) < 1e6f;
    if (!usable ||
        (scale.x == 1 && scale.y == 1 && radians == 0 && offset.x == 0 && offset.y == 0)) {
        return;
    }
    texture->mapping.transformed = 1;
    texture->mapping.scale = scale;
    texture->mapping.rotation = radians;
    texture->mapping.offset = (ossa_vec2){offset.x - ossa_sin(radians) * scale.y,
                                          1 - offset.y - ossa_cos(radians) * scale.y};
}

static void replace_factor(ossa_material *material, ossa_texture_role role) {
    switch (role) {
    case OSSA_TEXTURE_BASE_COLOR:
        material->base_color = (ossa_vec4){1, 1, 1, material->base_color.w};
        break;
    case OSSA_TEXTURE_EMISSIVE:
        material->emissive = ossa_vec3_make(1, 1, 1);
        break;
    case OSSA_TEXTURE_METALLIC:
        material->metallic = 1;
        break;
    case OSSA_TEXTURE_ROUGHNESS:
    case OSSA_TEXTURE_GLOSSINESS:
        material->roughness = 1;
        break;
    case OSSA_TEXTURE_OPACITY:
        material->base_color.w = 1;
        material->alpha_mode = OSSA_ALPHA_BLEND;
        break;
    default:
        break;
    }
}

void ossa_put_texture(ossa_import *import, ossa_material *material, ossa_texture texture) {
    uint32_t held = ossa_material_texture(material, texture.role).image;
    if (texture.image == OSSA_NONE || texture.image == held ||
        !ossa_import_spend(import, (material->texture_count + 1ULL) * sizeof texture)) {
        return;
    }
    texture.role = held == OSSA_NONE ? texture.role : OSSA_TEXTURE_OTHER;
    texture.strength = fabsf(texture.strength) < 1e6f ? texture.strength : 1;
    replace_factor(material, texture.role);
    ossa_scene_set_texture(import->scene, material, &texture);
}

uint32_t ossa_add_material(ossa_import *import, ossa_material material) {
    ossa_vec4 color = material.base_color;
    ossa_vec3 glow = material.emissive;
    material.base_color =
        (ossa_vec4){ossa_clamp(color.x, 0, 1), ossa_clamp(color.y, 0, 1), ossa_clamp(color.z, 0, 1),
                    color.w > 0 ? fminf(color.w, 1) : 1};
    material.emissive = ossa_vec3_make(ossa_clamp(glow.x, 0, 1e6f), ossa_clamp(glow.y, 0, 1e6f),
                                       ossa_clamp(glow.z, 0, 1e6f));
    material.metallic = ossa_clamp(material.metallic, 0, 1);
    material.roughness = ossa_clamp(material.roughness, 0, 1);
    material.alpha_mode = material.base_color.w < 1 ? OSSA_ALPHA_BLEND : material.alpha_mode;

    // The base colour's image, given again for opacity, stands for its own alpha.
    ossa_texture opacity = ossa_material_texture(&material, OSSA_TEXTURE_OPACITY);
    if (opacity.image != OSSA_NONE && opacity.image == material.image) {
        opacity.image = OSSA_NONE;
        ossa_scene_set_texture(import->scene, &material, &opacity);
    }
    return ossa_scene_add_material(import->scene, &material);
}

// Walter et al. (2007) match an exponent to a slope of sqrt(2 / (exponent + 2)), which is the
// square of glTF's roughness.
float ossa_roughness_of_exponent(float exponent) {
    return sqrtf(sqrtf(2 / (ossa_clamp(exponent, 0, 1e6f) + 2)));
}
