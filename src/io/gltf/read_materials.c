// Images and materials.
#include "author/scene.h"
#include "io/gltf/extensions.h"
#include "io/gltf/materials.h"
#include "io/gltf/read.h"
#include "io/json/edit.h"

#include <string.h>

enum { MAX_TEXTURES = 64 }; // in one material

typedef struct material_reader {
    const ossa_json_cursor *root, *object;
    ossa_json_cursor extensions;
    ossa_scene *scene;
    ossa_material material;
} material_reader;

static void add_texture(material_reader *reader, const ossa_json_cursor *reference,
                        ossa_texture_role role) {
    if (!reference->value) {
        return;
    }
    if (reader->material.texture_count == MAX_TEXTURES) {
        ossa_json_fail(reference, NULL, OSSA_ERROR_LIMIT, "is past the limit of %d textures",
                       MAX_TEXTURES);
        return;
    }
    ossa_texture texture = ossa_gltf_read_texture(reader->root, reference, reader->scene, role);
    if (texture.image != OSSA_NONE || role == OSSA_TEXTURE_BASE_COLOR) {
        ossa_scene_set_texture(reader->scene, &reader->material, &texture);
    }
}

// The base colour goes under the names of either of glTF's two workflows.
static void read_surface(material_reader *reader) {
    ossa_material *material = &reader->material;
    ossa_json_cursor specular =
        ossa_json_member(&reader->extensions, OSSA_GLTF_SPECULAR_GLOSSINESS);
    ossa_json_cursor metal = ossa_json_member(reader->object, OSSA_GLTF_METALLIC_ROUGHNESS);
    ossa_json_cursor texture;
    if (specular.value) {
        ossa_json_floats(&specular, "diffuseFactor", 4, &material->base_color);
        material->roughness = 1 - ossa_json_float(&specular, "glossinessFactor", 1);
        texture = ossa_json_member(&specular, "diffuseTexture");
    } else {
        ossa_json_floats(&metal, "baseColorFactor", 4, &material->base_color);
        material->metallic = ossa_json_float(&metal, "metallicFactor", 1);
        material->roughness = ossa_json_float(&metal, "roughnessFactor", 1);
        texture = ossa_json_member(&metal, "baseColorTexture");
    }
    add_texture(reader, &texture, OSSA_TEXTURE_BASE_COLOR);
    material->alpha_mode = (ossa_alpha_mode)ossa_json_choice(
        reader->object, "alphaMode", ossa_gltf_alpha_names, OSSA_ALPHA_OPAQUE);
    material->alpha_cutoff = ossa_json_float(reader->object, "alphaCutoff", 0.5f);
    material->double_sided = ossa_json_bool(reader->object, "doubleSided", false);
}

static void read_emission(material_reader *reader) {
    ossa_json_cursor extension = ossa_json_member(&reader->extensions, OSSA_GLTF_EMISSIVE_STRENGTH);
    float strength = ossa_clamp(ossa_json_float(&extension, "emissiveStrength", 1), 0, 1e9f);
    ossa_vec3 color = {0, 0, 0};
    ossa_json_floats(reader->object, "emissiveFactor", 3, &color);
    color = (ossa_vec3){ossa_clamp(color.x, 0, 1e9f), ossa_clamp(color.y, 0, 1e9f),
                        ossa_clamp(color.z, 0, 1e9f)};
    reader->material.emissive = ossa_vec3_scale(color, strength);
}

static void read_further_textures(material_reader *reader) {
    for (int role = OSSA_TEXTURE_BASE_COLOR + 1; role < OSSA_GLTF_FIRST_OWN_ROLE; role++) {
        const ossa_gltf_slot *slot = &ossa_gltf_slots[role];
        ossa_json_cursor holder = ossa_json_member(
            ossa_gltf_is_extension(slot) ? &reader->extensions : reader->object, slot->holder);
        ossa_json_cursor reference = ossa_json_member(&holder, slot->key);
        add_texture(reader, &reference, (ossa_texture_role)role);
    }
    ossa_json_cursor own = ossa_gltf_own_extras(reader->object);
    ossa_json_cursor list = ossa_json_array(&own, "textures");
    for (uint32_t t = 0; t < list.count; t++) {
        ossa_json_cursor reference = ossa_json_item(&list, t);
        uint32_t role = ossa_json_choice(&reference, "role", ossa_gltf_own_role_names,
                                         OSSA_TEXTURE_OTHER - OSSA_GLTF_FIRST_OWN_ROLE);
        add_texture(reader, &reference, (ossa_texture_role)(OSSA_GLTF_FIRST_OWN_ROLE + role));
    }
}

// An index means nothing outside its file, so the text holds no texture.
static void remove_textures(ossa_json *extension) {
    static const char suffix[] = "Texture";
    const char *key = ossa_json_next_key(extension, NULL);
    for (uint32_t removed = 0; key && removed < MAX_TEXTURES;) {
        const char *next = ossa_json_next_key(extension, key);
        size_t length = strlen(key);
        if (length >= strlen(suffix) && strcmp(key + length - strlen(suffix), suffix) == 0) {
            ossa_json_remove(extension, key);
            removed++;
        }
        key = next;
    }
}

static const char *read_other_extensions(ossa_scene *scene, const ossa_json *extensions) {
    ossa_arena *lasting = &ossa_scene_storage_of(scene)->arena;
    ossa_arena brief = {.allocator = lasting->allocator};
    ossa_json *copy = ossa_json_copy(&brief, extensions);
    for (const char *name = NULL; (name = ossa_json_next_key(extensions, name));) {
        remove_textures(ossa_json_member_of(copy, name));
    }
    ossa_json_remove(copy, OSSA_GLTF_MTOON);
    ossa_json_remove(copy, OSSA_GLTF_UNLIT);
    ossa_json_remove(copy, OSSA_GLTF_EMISSIVE_STRENGTH);
    const char *text = ossa_json_key_count(copy) ? ossa_json_to_text(lasting, copy) : NULL;
    lasting->failed |= brief.failed;
    ossa_arena_release(&brief);
    return text;
}

ossa_material ossa_gltf_read_material(const ossa_json_cursor *root, const ossa_json_cursor *object,
                                      ossa_scene *scene) {
    material_reader reader = {root, object, ossa_json_member(object, "extensions"), scene,
                              ossa_material_defaults()};
    reader.material.name = ossa_gltf_name(object);
    read_surface(&reader);

    // A fault in the rest does not stop the model playing.
    ossa_json_attempt attempt;
    ossa_json_cursor document = ossa_json_try(&attempt, *root), forgiving = *object;
    forgiving.status = reader.extensions.status = document.status;
    reader.root = &document;
    reader.object = &forgiving;
    reader.material.unlit = ossa_json_has(&reader.extensions, OSSA_GLTF_UNLIT);
    read_emission(&reader);
    read_further_textures(&reader);
    ossa_gltf_read_mtoon(&document, &forgiving, scene, &reader.material);
    ossa_json_forgive(&attempt, "the material is drawn without it");
    reader.material.extras = ossa_gltf_read_extras(scene, object->value);
    reader.material.extensions = read_other_extensions(scene, reader.extensions.value);
    return reader.material;
}

static void read_images(ossa_gltf_reader *reader) {
    ossa_json_cursor list = ossa_json_array(&reader->root, "images");
    for (uint32_t i = 0; i < list.count; i++) {
        ossa_json_cursor object = ossa_json_item(&list, i);
        const ossa_image *image = &reader->document->images[i];
        if (!ossa_gltf_use(reader, &object, image->size) ||
            ossa_scene_add_image(reader->scene, &(ossa_image){0}) == OSSA_NONE) {
            return;
        }
        reader->scene->images[i] = *image;
    }
}

void ossa_gltf_read_materials(ossa_gltf_reader *reader) {
    read_images(reader);
    ossa_json_cursor list = ossa_json_array(&reader->root, "materials");
    for (uint32_t m = 0; m < list.count && ossa_gltf_ok(&list); m++) {
        ossa_json_cursor object = ossa_json_item(&list, m);
        ossa_material material = ossa_gltf_read_material(&reader->root, &object, reader->scene);
        ossa_scene_add_material(reader->scene, &material);
    }
}
