// A material's reference to a texture, and the texture and sampler behind it.
#include "io/gltf/materials.h"
#include "io/gltf/write.h"
#include "io/image/image.h"

#include <string.h>

static uint32_t find_or_add(ossa_gltf_writer *writer, const char *key, ossa_json *item) {
    return ossa_gltf_find_or_add(writer, ossa_gltf_list(writer, writer->json, key), item);
}

static uint32_t write_sampler(ossa_gltf_writer *writer, const ossa_texture *texture) {
    const ossa_texture_mapping *mapping = &texture->mapping;
    const char *const keys[] = {"magFilter", "minFilter", "wrapS", "wrapT"};
    const uint32_t values[] = {ossa_gltf_filters[OSSA_FILTER_NONE][mapping->magnify],
                               ossa_gltf_filters[mapping->mipmap][mapping->minify],
                               texture->wrap_u ? ossa_gltf_wraps[texture->wrap_u] : 0,
                               texture->wrap_v ? ossa_gltf_wraps[texture->wrap_v] : 0};
    ossa_json *sampler = ossa_gltf_make(writer, OSSA_JSON_OBJECT);
    for (size_t k = 0; k < OSSA_COUNT_OF(keys); k++) {
        ossa_gltf_set_index(writer, sampler, keys[k], values[k] ? values[k] : OSSA_NONE);
    }
    return ossa_json_key_count(sampler) ? find_or_add(writer, "samplers", sampler) : OSSA_NONE;
}

// An image of one pixel that changes nothing, or OSSA_NONE where there is no encoder.
static uint32_t add_blank_image(ossa_gltf_writer *writer, ossa_texture_role role) {
    uint8_t level = role == OSSA_TEXTURE_NORMAL ? 128 : 255, pixel[] = {level, level, 255, 255};
    ossa_image png = ossa_encode_png(&(ossa_bitmap){1, 1, pixel}, ossa_gltf_arena(writer));
    if (png.size == 0) {
        return OSSA_NONE;
    }
    ossa_json *image = ossa_gltf_make(writer, OSSA_JSON_OBJECT);
    ossa_gltf_set_index(
        writer, image, "bufferView",
        ossa_gltf_store(writer, png.data, png.size, OSSA_GLTF_BYTES, OSSA_GLTF_MAT4));
    ossa_gltf_set_text(writer, image, "mimeType", png.mime_type);
    return find_or_add(writer, "images", image);
}

// Few programs read DDS, so a file that required it would hardly open anywhere.
static uint32_t write_texture(ossa_gltf_writer *writer, const ossa_texture *texture) {
    const ossa_image *image = &writer->scene->images[texture->image];
    const char *extension = ossa_gltf_image_extension(image);
    ossa_json *object = ossa_gltf_make(writer, OSSA_JSON_OBJECT);
    ossa_gltf_set_index(writer, object, "sampler", write_sampler(writer, texture));
    ossa_gltf_set_index(writer, extension ? ossa_gltf_extension(writer, object, extension) : object,
                        "source", writer->image_places[texture->image]);
    if (ossa_image_is(image, "image/vnd-ms.dds")) {
        ossa_gltf_set_index(writer, object, "source", add_blank_image(writer, texture->role));
        ossa_warn(
            writer->status.report,
            "images[%u]: \"%.100s\" stays DDS, which most programs draw blank; save it as PNG",
            texture->image, image->name);
    } else if (extension) {
        ossa_gltf_declare(writer, "extensionsRequired", extension, true);
    }
    return find_or_add(writer, "textures", object);
}

static void write_mapping(ossa_gltf_writer *writer, ossa_json *reference,
                          const ossa_texture_mapping *mapping) {
    static const float zeros[] = {0, 0}, ones[] = {1, 1};
    ossa_gltf_set_index(writer, reference, "texCoord",
                        mapping->uv_set ? mapping->uv_set : OSSA_NONE);
    ossa_gltf_remove_extension(reference, OSSA_GLTF_TEXTURE_TRANSFORM);
    if (mapping->transformed) {
        ossa_json *transform = ossa_gltf_extension(writer, reference, OSSA_GLTF_TEXTURE_TRANSFORM);
        ossa_gltf_set_floats(writer, transform, "offset", 2, &mapping->offset, zeros);
        ossa_gltf_set_float(writer, transform, "rotation", mapping->rotation, 0);
        ossa_gltf_set_floats(writer, transform, "scale", 2, &mapping->scale, ones);
    }
}

static bool sample_alike(const ossa_texture *a, const ossa_texture *b) {
    return a->image == b->image && a->wrap_u == b->wrap_u && a->wrap_v == b->wrap_v &&
           a->mapping.magnify == b->mapping.magnify && a->mapping.minify == b->mapping.minify &&
           a->mapping.mipmap == b->mapping.mipmap;
}

void ossa_gltf_write_texture(ossa_gltf_writer *writer, ossa_json *reference,
                             const ossa_texture *texture, const ossa_texture *old) {
    bool is_new = ossa_json_key_count(reference) == 0 || !old;
    if (is_new || !sample_alike(texture, old)) {
        ossa_gltf_set_index(writer, reference, "index", write_texture(writer, texture));
    }
    if (is_new || memcmp(&texture->mapping, &old->mapping, sizeof old->mapping) != 0) {
        write_mapping(writer, reference, &texture->mapping);
    }
    const char *key = texture->role < OSSA_GLTF_FIRST_OWN_ROLE
                          ? ossa_gltf_slots[texture->role].strength_key
                          : "strength";
    if (key) {
        bool is_fraction = texture->role == OSSA_TEXTURE_OCCLUSION;
        ossa_gltf_set_float(writer, reference, key,
                            is_fraction ? ossa_clamp(texture->strength, 0, 1) : texture->strength,
                            1);
    }
}
