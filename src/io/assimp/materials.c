// Base colours and their images.
#include "io/assimp/import.h"

#include <assimp/material.h>
#include <stdlib.h>
#include <string.h>

// A texture inside the file is named "*3", or by the path that it once had.
static const struct aiTexture *find_embedded(const struct aiScene *source, const char *path) {
    for (unsigned t = 0; t < source->mNumTextures; t++) {
        const struct aiTexture *texture = source->mTextures[t];
        bool named = path[0] == '*' ? strtoul(path + 1, NULL, 10) == t
                                    : strcmp(ossa_file_name(texture->mFilename.data),
                                             ossa_file_name(path)) == 0;
        if (named && texture->mHeight == 0) { // with a height it would be raw pixels
            return texture;
        }
    }
    return NULL;
}

static const char *mime_type_of(const ossa_image *image) {
    if (image->size >= 4 && memcmp(image->data, "\x89PNG", 4) == 0) {
        return "image/png";
    }
    return image->size >= 3 && memcmp(image->data, "\xFF\xD8\xFF", 3) == 0 ? "image/jpeg" : NULL;
}

// The path is often the artist's own, so the bare name is tried beside the file too.
static ossa_result read_texture_file(const ossa_assimp_import *import, const char *path,
                                     ossa_bytes *bytes) {
    ossa_result result = ossa_input_read_beside(import->input, path, bytes, NULL);
    if (result == OSSA_ERROR_FILE) {
        result = ossa_input_read_beside(import->input, ossa_file_name(path), bytes, NULL);
    }
    return result;
}

// Leaves `index` alone, with a warning, when the image cannot be used.
static ossa_result add_image(ossa_assimp_import *import, const char *path, uint32_t *index) {
    const struct aiTexture *embedded = find_embedded(import->source, path);
    ossa_bytes file = {0};
    ossa_result result = embedded ? OSSA_OK : read_texture_file(import, path, &file);
    if (result == OSSA_ERROR_OUT_OF_MEMORY) {
        return OSSA_OUT_OF_MEMORY(import->report);
    }
    ossa_image image = {.name = ossa_file_name(embedded ? embedded->mFilename.data : path),
                        .data = embedded ? (const uint8_t *)embedded->pcData : file.data,
                        .size = embedded ? embedded->mWidth : file.size};
    image.mime_type = image.data ? mime_type_of(&image) : NULL;
    if (image.mime_type) {
        *index = ossa_scene_add_image(import->scene, &image);
    } else {
        ossa_warn(import->report, "texture \"%s\" is %s, and is left out", path,
                  result == OSSA_OK ? "neither PNG nor JPEG" : "missing");
    }
    ossa_bytes_release(&file);
    return OSSA_OK;
}

static ossa_texture_wrap wrap_of(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Clamp    ? OSSA_TEXTURE_CLAMP
           : mode == aiTextureMapMode_Mirror ? OSSA_TEXTURE_MIRROR
                                             : OSSA_TEXTURE_REPEAT;
}

// Sets the wrapping, and gives the image's path, or "" when there is none.
static const char *read_texture(ossa_assimp_import *import, const struct aiMaterial *source,
                                ossa_material *material) {
    enum aiTextureType type = aiGetMaterialTextureCount(source, aiTextureType_BASE_COLOR) > 0
                                  ? aiTextureType_BASE_COLOR
                                  : aiTextureType_DIFFUSE;
    struct aiString *path = OSSA_ARENA_NEW(&import->arena, struct aiString, 1);
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (!path || aiGetMaterialTexture(source, type, 0, path, NULL, NULL, NULL, NULL, modes, NULL)) {
        return "";
    }
    material->wrap_u = wrap_of(modes[0]);
    material->wrap_v = wrap_of(modes[1]);
    return path->data;
}

static float read_fraction(const struct aiMaterial *source, const char *key, unsigned type,
                           unsigned index, float fallback) {
    ai_real value = fallback;
    aiGetMaterialFloatArray(source, key, type, index, &value, NULL);
    return ossa_clamp(value, 0, 1);
}

// In these formats an image replaces the colour instead of multiplying it.
static void read_surface(const struct aiMaterial *source, ossa_material *material) {
    struct aiColor4D color = {1, 1, 1, 1};
    if (material->image == OSSA_NONE) {
        aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color);
        aiGetMaterialColor(source, AI_MATKEY_BASE_COLOR, &color);
    }
    // Exporters disagree on whether 0 is clear or solid, and nobody means an invisible material.
    float opacity = read_fraction(source, AI_MATKEY_OPACITY, 1);
    material->base_color = (ossa_vec4){ossa_clamp(color.r, 0, 1), ossa_clamp(color.g, 0, 1),
                                       ossa_clamp(color.b, 0, 1), opacity > 0 ? opacity : 1};
    material->alpha_mode = material->base_color.w < 1 ? OSSA_ALPHA_BLEND : OSSA_ALPHA_OPAQUE;
    material->metallic = read_fraction(source, AI_MATKEY_METALLIC_FACTOR, 0);
    material->roughness = read_fraction(source, AI_MATKEY_ROUGHNESS_FACTOR, material->roughness);
    material->double_sided = read_fraction(source, AI_MATKEY_TWOSIDED, 0) > 0;
}

ossa_result ossa_assimp_read_materials(ossa_assimp_import *import) {
    uint32_t count = import->source->mNumMaterials;
    ossa_material *materials = OSSA_ARENA_NEW(&import->arena, ossa_material, count);
    ossa_named *paths = OSSA_ARENA_NEW(&import->arena, ossa_named, count);
    for (uint32_t m = 0; m < count && !import->arena.failed; m++) {
        materials[m] = ossa_material_defaults();
        paths[m] =
            (ossa_named){read_texture(import, import->source->mMaterials[m], &materials[m]), m};
    }
    if (import->arena.failed) {
        return OSSA_OUT_OF_MEMORY(import->report);
    }
    ossa_sort_names(paths, count); // so that materials with one image share it
    for (uint32_t p = 0; p < count; p++) {
        uint32_t *image = &materials[paths[p].index].image;
        if (p > 0 && strcmp(paths[p].name, paths[p - 1].name) == 0) {
            *image = materials[paths[p - 1].index].image;
        } else if (paths[p].name[0]) {
            OSSA_TRY(add_image(import, paths[p].name, image));
        }
    }
    for (uint32_t m = 0; m < count; m++) {
        struct aiString name = {0};
        aiGetMaterialString(import->source->mMaterials[m], AI_MATKEY_NAME, &name);
        materials[m].name = name.data;
        read_surface(import->source->mMaterials[m], &materials[m]);
        ossa_scene_add_material(import->scene, &materials[m]);
    }
    return ossa_scene_status(import->scene, import->report);
}
