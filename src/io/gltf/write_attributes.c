// A primitive's sets of UVs and colours, and its custom attributes.
#include "author/validate/validate.h"
#include "io/gltf/write.h"

#include <stdio.h>
#include <string.h>

enum { MAX_FILLED_SETS = 32 };

typedef struct attribute_writer {
    ossa_gltf_writer *writer;
    ossa_json *object; // the primitive's "attributes"
    const ossa_scene_primitive *primitive;
    ossa_json *written; // an object with the keys that the scene has values for
} attribute_writer;

static ossa_gltf_array array_of(const attribute_writer *job, uint32_t width, const void *numbers) {
    return (ossa_gltf_array){OSSA_GLTF_ATTRIBUTE, (ossa_gltf_type)(OSSA_GLTF_SCALAR + width - 1),
                             job->primitive->vertex_count, numbers};
}

static void put(const attribute_writer *job, const char *key, uint32_t width, const void *numbers) {
    ossa_gltf_put(job->writer, job->object, key, array_of(job, width, numbers));
    ossa_gltf_set(job->writer, job->written, key, job->object);
}

// Colours that had no alpha, and need none, stay so.
static void write_colors(const attribute_writer *job, const char *key, const float *rgba) {
    size_t count = job->primitive->vertex_count;
    bool has_alpha = !ossa_gltf_old_accessor(job->writer, job->object, key, array_of(job, 3, NULL));
    for (size_t v = 0; rgba && v < count; v++) {
        has_alpha = has_alpha || rgba[v * 4 + 3] < 1;
    }
    uint32_t width = has_alpha ? 4 : 3;
    float *clamped = rgba ? ossa_gltf_scratch(job->writer, count, width * sizeof(float)) : NULL;
    for (size_t i = 0; clamped && i < count * width; i++) {
        clamped[i] = ossa_clamp(rgba[i / width * 4 + i % width], 0, 1);
    }
    put(job, key, width, clamped);
}

// The scene's `uvs` have been through the material's transform, and the file's have not. Those that
// were not edited come back exactly.
static const ossa_vec2 *unmap_uvs(const attribute_writer *job, const ossa_texture_mapping *map) {
    const ossa_scene_primitive *primitive = job->primitive;
    const ossa_vec2 *old = ossa_scene_uv_set(job->writer->given, primitive, map->uv_set);
    float sine = ossa_sin(map->rotation), cosine = ossa_cos(map->rotation);
    ossa_vec2 *uvs = ossa_gltf_scratch(job->writer, primitive->vertex_count, sizeof *uvs);
    for (uint32_t v = 0; uvs && v < primitive->vertex_count; v++) {
        ossa_vec2 uv = primitive->uvs[v], was = old ? ossa_texture_map_uv(map, old[v]) : uv;
        float x = uv.x - map->offset.x, y = uv.y - map->offset.y;
        uvs[v] = (ossa_vec2){(cosine * x - sine * y) / map->scale.x,
                             (sine * x + cosine * y) / map->scale.y};
        if (old && was.x == uv.x && was.y == uv.y) {
            uvs[v] = old[v];
        } else if (!ossa_all_finite(&uvs[v], 2)) {
            uvs[v] = uv;
        }
    }
    return uvs;
}

// glTF has only these kinds, so any other name is made a custom one. NULL after a failure.
static const char *key_of(ossa_gltf_writer *writer, const ossa_scene_attribute *attribute) {
    static const char *const kinds[] = {"_", "TEXCOORD_", "COLOR_", NULL};
    size_t size = strlen(attribute->name) + 2;
    char *key = ossa_gltf_scratch(writer, size, 1);
    if (key) {
        snprintf(key, size, "%s%s", ossa_gltf_has_prefix(attribute->name, kinds) ? "" : "_",
                 attribute->name);
    }
    return key;
}

static void write_further(const attribute_writer *job, const ossa_scene_attribute *attribute) {
    const char *key = key_of(job->writer, attribute);
    if (key && strncmp(key, "COLOR_", strlen("COLOR_")) == 0) {
        write_colors(job, key, attribute->values);
    } else if (key) {
        put(job, key, attribute->width, attribute->values);
    }
}

// Removes what the scene was given and no longer has. Without a list it was given nothing.
static void remove_dropped(const attribute_writer *job) {
    const ossa_gltf_document *source = job->writer->source;
    const char *key = job->primitive->attributes ? ossa_json_next_key(job->object, NULL) : NULL;
    while (key) {
        const char *next = ossa_json_next_key(job->object, key);
        uint32_t index = ossa_gltf_get_index(job->object, key);
        if (index < source->accessor_count && !ossa_json_member_of(job->written, key) &&
            ossa_gltf_attribute_width(key, &source->accessors[index]) > 0) {
            ossa_json_remove(job->object, key);
        }
        key = next;
    }
}

static uint32_t count_sampled_sets(const attribute_writer *job) {
    if (job->primitive->material == OSSA_NONE) {
        return 0;
    }
    const ossa_material *material = &job->writer->scene->materials[job->primitive->material];
    uint32_t count = 0;
    for (uint32_t t = 0; t <= material->texture_count; t++) {
        ossa_texture texture = t < material->texture_count
                                   ? material->textures[t]
                                   : ossa_material_texture(material, OSSA_TEXTURE_BASE_COLOR);
        if (ossa_gltf_place_of_image(job->writer, texture.image) != OSSA_NONE) {
            count = ossa_max_u32(count, ossa_min_u32(texture.mapping.uv_set, MAX_FILLED_SETS) + 1);
        }
    }
    return count;
}

// glTF numbers sets without a gap, and a texture needs the one that it samples.
static void fill_gaps(const attribute_writer *job, const char *prefix, uint32_t width, float filler,
                      uint32_t needed) {
    size_t count = (size_t)job->primitive->vertex_count * width;
    for (uint32_t set = MAX_FILLED_SETS; set-- > 0;) {
        char key[OSSA_GLTF_KEY_CAPACITY];
        snprintf(key, sizeof key, "%s%u", prefix, set);
        if (ossa_json_member_of(job->object, key)) {
            needed = ossa_max_u32(needed, set);
        } else if (set < needed) {
            float *numbers = ossa_gltf_scratch(job->writer, count, sizeof *numbers);
            for (size_t i = 0; numbers && i < count; i++) {
                numbers[i] = filler;
            }
            put(job, key, width, numbers);
        }
    }
}

void ossa_gltf_write_attributes(ossa_gltf_writer *writer, ossa_json *attributes,
                                const ossa_scene_primitive *primitive) {
    attribute_writer job = {writer, attributes, primitive,
                            ossa_gltf_make(writer, OSSA_JSON_OBJECT)};
    ossa_texture_mapping mapping = ossa_base_mapping(writer->given, primitive);
    char base[OSSA_GLTF_KEY_CAPACITY];
    snprintf(base, sizeof base, "TEXCOORD_%u", mapping.uv_set);
    put(&job, base, 2,
        primitive->uvs && mapping.transformed ? unmap_uvs(&job, &mapping) : primitive->uvs);
    write_colors(&job, "COLOR_0", (const float *)primitive->colors);
    for (uint32_t a = 0; a < primitive->attribute_count; a++) {
        if (!ossa_json_member_of(job.written, primitive->attributes[a].name)) {
            write_further(&job, &primitive->attributes[a]);
        }
    }
    remove_dropped(&job);
    fill_gaps(&job, "TEXCOORD_", 2, 0, count_sampled_sets(&job));
    fill_gaps(&job, "COLOR_", 4, 1, 0);
}

// Deltas have the type of their attribute, which for colours may lack alpha.
void ossa_gltf_write_attribute_deltas(ossa_gltf_writer *writer, ossa_json *target,
                                      const ossa_json *attributes,
                                      const ossa_scene_primitive *primitive, uint32_t morph) {
    const attribute_writer job = {writer, (ossa_json *)attributes, primitive, NULL};
    for (const char *key = ossa_json_next_key(target, NULL), *next; key; key = next) {
        next = ossa_json_next_key(target, key);
        if (!ossa_json_member_of(attributes, key)) {
            ossa_json_remove(target, key);
        }
    }
    for (uint32_t a = 0; a < primitive->attribute_count; a++) {
        const ossa_scene_attribute *attribute = &primitive->attributes[a];
        const float *deltas = morph < attribute->morph_count ? attribute->deltas[morph] : NULL;
        const char *key = deltas ? key_of(writer, attribute) : NULL;
        if (!key || !ossa_json_member_of(attributes, key)) {
            continue;
        }
        bool narrow = attribute->width == 4 &&
                      ossa_gltf_old_accessor(writer, attributes, key, array_of(&job, 3, NULL));
        float *rgb =
            narrow ? ossa_gltf_scratch(writer, primitive->vertex_count, sizeof(float[3])) : NULL;
        for (size_t v = 0; rgb && v < primitive->vertex_count; v++) {
            memcpy(rgb + v * 3, deltas + v * 4, sizeof(float[3]));
        }
        ossa_gltf_put(writer, target, key,
                      narrow ? array_of(&job, 3, rgb) : array_of(&job, attribute->width, deltas));
    }
}
