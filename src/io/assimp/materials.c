// Colours and their images.
#include "io/assimp/import.h"
#include "io/common/textures.h"

#include <assimp/material.h>
#include <stdlib.h>

// A texture inside the file is named "*3", or by the path that it once had.
static uint32_t find_image(const ossa_assimp_reader *reader, ossa_images *images,
                           const char *path) {
    for (unsigned t = 0; t < reader->source->mNumTextures; t++) {
        const struct aiTexture *texture = reader->source->mTextures[t];
        bool named = path[0] == '*' ? strtoul(path + 1, NULL, 10) == t
                                    : strcmp(ossa_file_name(texture->mFilename.data),
                                             ossa_file_name(path)) == 0;
        if (named && texture->mHeight == 0) { // with a height it would be raw pixels
            return ossa_find_image(reader->import, images, texture->mFilename.data,
                                   (ossa_text){(const char *)texture->pcData, texture->mWidth});
        }
    }
    return ossa_find_image(reader->import, images, path, (ossa_text){0});
}

static ossa_texture_wrap wrap_of(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Clamp    ? OSSA_TEXTURE_CLAMP
           : mode == aiTextureMapMode_Mirror ? OSSA_TEXTURE_MIRROR
                                             : OSSA_TEXTURE_REPEAT;
}

static void read_textures(const ossa_assimp_reader *reader, ossa_images *images,
                          const struct aiMaterial *source, ossa_material *material) {
    static const struct {
        enum aiTextureType type;
        ossa_texture_role role;
    } kinds[] = {{aiTextureType_DIFFUSE, OSSA_TEXTURE_BASE_COLOR},
                 {aiTextureType_NORMALS, OSSA_TEXTURE_NORMAL},
                 {aiTextureType_EMISSIVE, OSSA_TEXTURE_EMISSIVE},
                 {aiTextureType_OPACITY, OSSA_TEXTURE_OPACITY},
                 {aiTextureType_HEIGHT, OSSA_TEXTURE_BUMP},
                 {aiTextureType_SPECULAR, OSSA_TEXTURE_SPECULAR_COLOR}};
    for (size_t k = 0; k < OSSA_COUNT_OF(kinds); k++) {
        struct aiString path;
        enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
        if (aiGetMaterialTexture(source, kinds[k].type, 0, &path, NULL, NULL, NULL, NULL, modes,
                                 NULL) == aiReturn_SUCCESS) {
            ossa_texture texture =
                ossa_texture_make(kinds[k].role, find_image(reader, images, path.data));
            texture.wrap_u = wrap_of(modes[0]);
            texture.wrap_v = wrap_of(modes[1]);
            ossa_put_texture(reader->import, material, texture);
        }
    }
}

static float read_number(const struct aiMaterial *source, const char *key, unsigned type,
                         unsigned index, float fallback) {
    ai_real value = fallback;
    aiGetMaterialFloatArray(source, key, type, index, &value, NULL);
    return value;
}

void ossa_assimp_add_materials(ossa_assimp_reader *reader) {
    ossa_images images = {0};
    for (unsigned m = 0; m < reader->source->mNumMaterials; m++) {
        const struct aiMaterial *source = reader->source->mMaterials[m];
        struct aiString name = {0};
        struct aiColor4D color = {1, 1, 1, 1};
        aiGetMaterialString(source, AI_MATKEY_NAME, &name);
        aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color);
        ossa_material material = ossa_material_defaults();
        material.name = name.data;
        material.base_color =
            (ossa_vec4){color.r, color.g, color.b, read_number(source, AI_MATKEY_OPACITY, 1)};
        material.double_sided = read_number(source, AI_MATKEY_TWOSIDED, 0) > 0;
        read_textures(reader, &images, source, &material);
        ossa_add_material(reader->import, material);
    }
}
