// A material's textures, and a primitive's sets of UVs and colours.
#include "author/scene.h"

#include <stdio.h>
#include <string.h>

enum { NAME_CAPACITY = 24 };

void ossa_scene_set_texture(ossa_scene *scene, ossa_material *material,
                            const ossa_texture *texture) {
    if (texture->role == OSSA_TEXTURE_BASE_COLOR) {
        material->image = texture->image;
        material->wrap_u = texture->wrap_u;
        material->wrap_v = texture->wrap_v;
        material->mapping = texture->mapping;
        return;
    }
    ossa_texture *list = ossa_scene_alloc(scene, material->texture_count + (size_t)1, sizeof *list);
    if (!list) {
        return;
    }
    bool joins_others = texture->role == OSSA_TEXTURE_OTHER && texture->image != OSSA_NONE;
    uint32_t count = 0;
    for (uint32_t t = 0; t < material->texture_count; t++) {
        if (material->textures[t].role != texture->role || joins_others) {
            list[count++] = material->textures[t];
        }
    }
    list[count] = *texture;
    material->texture_count = count + (texture->image != OSSA_NONE);
    material->textures = list;
}

// Returns a new list of the primitive's attributes, without those that start with `prefix`, and
// with room for `more`.
static ossa_scene_attribute *make_room(ossa_scene *scene, ossa_scene_primitive *primitive,
                                       const char *prefix, size_t more) {
    ossa_scene_attribute *list =
        ossa_scene_alloc(scene, primitive->attribute_count + more, sizeof *list);
    uint32_t count = 0;
    for (uint32_t a = 0; list && a < primitive->attribute_count; a++) {
        if (strncmp(primitive->attributes[a].name, prefix, strlen(prefix)) != 0) {
            list[count++] = primitive->attributes[a];
        }
    }
    primitive->attribute_count = count;
    primitive->attributes = list;
    return list;
}

static const char *name_set(ossa_scene *scene, const char *prefix, uint32_t set) {
    char name[NAME_CAPACITY];
    snprintf(name, sizeof name, "%s%u", prefix, set);
    return ossa_scene_copy_text(scene, name);
}

static const ossa_vec2 *map_uvs(ossa_scene *scene, const ossa_texture_mapping *mapping,
                                const ossa_vec2 *uvs, uint32_t count) {
    if (!uvs || !mapping->transformed) {
        return uvs;
    }
    ossa_vec2 *mapped = ossa_scene_alloc(scene, count, sizeof *mapped);
    for (uint32_t v = 0; mapped && v < count; v++) {
        mapped[v] = ossa_texture_map_uv(mapping, uvs[v]);
    }
    return mapped;
}

void ossa_scene_set_uv_sets(ossa_scene *scene, ossa_scene_primitive *primitive,
                            const ossa_vec2 *const *sets, uint32_t count) {
    ossa_texture_mapping base = ossa_base_mapping(scene, primitive);
    primitive->uvs = map_uvs(scene, &base, base.uv_set < count ? sets[base.uv_set] : NULL,
                             primitive->vertex_count);
    ossa_scene_attribute *list = make_room(scene, primitive, "TEXCOORD_", count);
    for (uint32_t s = 0; list && s < count; s++) {
        if (sets[s] && (s != base.uv_set || base.transformed)) {
            list[primitive->attribute_count++] =
                (ossa_scene_attribute){name_set(scene, "TEXCOORD_", s), 2, primitive->vertex_count,
                                       .values = (const float *)sets[s]};
        }
    }
}

void ossa_scene_set_color_sets(ossa_scene *scene, ossa_scene_primitive *primitive,
                               const ossa_vec4 *const *sets, uint32_t count) {
    primitive->colors = count > 0 ? sets[0] : NULL;
    ossa_scene_attribute *list = make_room(scene, primitive, "COLOR_", count);
    for (uint32_t s = 1; list && s < count; s++) {
        if (sets[s]) {
            list[primitive->attribute_count++] =
                (ossa_scene_attribute){name_set(scene, "COLOR_", s), 4, primitive->vertex_count,
                                       .values = (const float *)sets[s]};
        }
    }
}

static const void *find_set(const ossa_scene_primitive *primitive, const char *prefix, uint32_t set,
                            uint32_t width) {
    char name[NAME_CAPACITY];
    snprintf(name, sizeof name, "%s%u", prefix, set);
    for (uint32_t a = 0; a < primitive->attribute_count; a++) {
        const ossa_scene_attribute *attribute = &primitive->attributes[a];
        if (strcmp(attribute->name, name) == 0 && attribute->width == width &&
            attribute->vertex_count == primitive->vertex_count) {
            return attribute->values;
        }
    }
    return NULL;
}

const ossa_vec2 *ossa_scene_uv_set(const ossa_scene *scene, const ossa_scene_primitive *primitive,
                                   uint32_t set) {
    ossa_texture_mapping base = ossa_base_mapping(scene, primitive);
    return set == base.uv_set && !base.transformed && primitive->uvs
               ? primitive->uvs
               : find_set(primitive, "TEXCOORD_", set, 2);
}

const ossa_vec4 *ossa_scene_color_set(const ossa_scene_primitive *primitive, uint32_t set) {
    return set == 0 ? primitive->colors : find_set(primitive, "COLOR_", set, 4);
}
