// A material's reference to a texture, with the texture's image and sampler.
#include "io/gltf/materials.h"

static void read_mapping(const ossa_json_cursor *reference, ossa_texture_mapping *mapping) {
    ossa_json_cursor extensions = ossa_json_member(reference, "extensions");
    ossa_json_cursor transform = ossa_json_member(&extensions, OSSA_GLTF_TEXTURE_TRANSFORM);
    mapping->uv_set =
        ossa_json_uint(&transform, "texCoord", ossa_json_uint(reference, "texCoord", 0));
    if (transform.value) {
        mapping->transformed = 1;
        mapping->scale = (ossa_vec2){1, 1};
        ossa_json_floats(&transform, "scale", 2, &mapping->scale);
        ossa_json_floats(&transform, "offset", 2, &mapping->offset);
        mapping->rotation = ossa_json_float(&transform, "rotation", 0);
    }
}

static ossa_texture_wrap read_wrap(const ossa_json_cursor *sampler, const char *key) {
    uint32_t mode = ossa_json_uint(sampler, key, 0);
    return mode == ossa_gltf_wraps[OSSA_TEXTURE_CLAMP]    ? OSSA_TEXTURE_CLAMP
           : mode == ossa_gltf_wraps[OSSA_TEXTURE_MIRROR] ? OSSA_TEXTURE_MIRROR
                                                          : OSSA_TEXTURE_REPEAT;
}

// Exporters write -1 and other numbers for no filter, so no value is a fault.
static void read_sampler(const ossa_json_cursor *sampler, ossa_texture *texture) {
    texture->wrap_u = read_wrap(sampler, "wrapS");
    texture->wrap_v = read_wrap(sampler, "wrapT");
    double magnify = ossa_json_number_of(ossa_json_member_of(sampler->value, "magFilter"));
    double minify = ossa_json_number_of(ossa_json_member_of(sampler->value, "minFilter"));
    for (int filter = OSSA_FILTER_NEAREST; filter <= OSSA_FILTER_LINEAR; filter++) {
        if (magnify == ossa_gltf_filters[OSSA_FILTER_NONE][filter]) {
            texture->mapping.magnify = (ossa_texture_filter)filter;
        }
        for (int mipmap = OSSA_FILTER_NEAREST; mipmap <= OSSA_FILTER_NONE; mipmap++) {
            if (minify == ossa_gltf_filters[mipmap][filter]) {
                texture->mapping.minify = (ossa_texture_filter)filter;
                texture->mapping.mipmap = (ossa_texture_filter)mipmap;
            }
        }
    }
}

// Prefers the plain source, which every program can decode, to an extension's.
static uint32_t read_source(const ossa_scene *scene, const ossa_json_cursor *texture) {
    uint32_t image = ossa_json_index(texture, "source", scene->image_count);
    ossa_json_cursor extensions = ossa_json_member(texture, "extensions");
    for (const struct ossa_gltf_image_extension *row = ossa_gltf_image_extensions;
         row->name && (image == OSSA_NONE || scene->images[image].size == 0); row++) {
        ossa_json_cursor extension = ossa_json_member(&extensions, row->name);
        image = extension.value ? ossa_json_index(&extension, "source", scene->image_count) : image;
    }
    if (image == OSSA_NONE) {
        const char *extension = ossa_json_next_key(extensions.value, NULL);
        ossa_json_fail(texture, NULL, OSSA_ERROR_UNSUPPORTED, "has no image%s%s",
                       extension ? " but one for " : "", extension ? extension : "");
    }
    return image;
}

void ossa_gltf_read_image_of(const ossa_json_cursor *root, const ossa_json_cursor *index,
                             const ossa_scene *scene, ossa_texture *read) {
    ossa_json_cursor textures = ossa_json_array(root, "textures");
    ossa_json_cursor samplers = ossa_json_array(root, "samplers");
    ossa_json_require(index, NULL);
    ossa_json_cursor texture =
        ossa_json_item(&textures, ossa_json_index(index, NULL, textures.count));
    ossa_json_cursor sampler =
        ossa_json_item(&samplers, ossa_json_index(&texture, "sampler", samplers.count));
    read->image = read_source(scene, &texture);
    read_sampler(&sampler, read);
}

ossa_texture ossa_gltf_read_texture(const ossa_json_cursor *root, const ossa_json_cursor *reference,
                                    const ossa_scene *scene, ossa_texture_role role) {
    ossa_texture read = ossa_texture_make(role, OSSA_NONE);
    if (!reference->value) {
        return read;
    }
    ossa_json_attempt attempt;
    ossa_json_cursor document = ossa_json_try(&attempt, *root), info = *reference;
    info.status = document.status;
    read_mapping(&info, &read.mapping);
    const char *strength_key =
        role < OSSA_GLTF_FIRST_OWN_ROLE ? ossa_gltf_slots[role].strength_key : "strength";
    read.strength = strength_key ? ossa_json_float(&info, strength_key, 1) : 1;
    ossa_json_cursor index = ossa_json_member(&info, "index");
    ossa_gltf_read_image_of(&document, &index, scene, &read);
    ossa_json_forgive(&attempt, role == OSSA_TEXTURE_BASE_COLOR
                                    ? "the base colour is drawn without it"
                                    : "the material is drawn without it");
    return read;
}
