// Images, and the parts of materials that a scene holds.
#include "io/gltf/write.h"

#include <string.h>

static const char webp_extension[] = "EXT_texture_webp";

static bool is_webp(const ossa_image *image) {
    return strcmp(ossa_gltf_image_type(image->data, image->size), "image/webp") == 0;
}

static void embed_image(ossa_gltf_writer *writer, json_t *object, const ossa_image *image) {
    uint32_t view = ossa_gltf_get_index(object, "bufferView");
    if (view >= writer->source->view_count || writer->views[view].data != image->data ||
        writer->views[view].size != image->size) {
        view = ossa_gltf_add_view(writer, image->data, image->size, OSSA_GLTF_BYTES);
    }
    json_object_del(object, "uri");
    ossa_gltf_set_index(writer, object, "bufferView", view);
    ossa_gltf_set_text(writer, object, "mimeType", ossa_gltf_image_type(image->data, image->size));
}

// The source's images all stay, since any texture may use them; a missing one keeps its URI.
static void write_images(ossa_gltf_writer *writer) {
    const ossa_scene *scene = writer->scene;
    json_t *list = ossa_gltf_list(writer, writer->json, "images");
    writer->image_places = ossa_gltf_lasting(writer, scene->image_count, sizeof(uint32_t));
    for (uint32_t i = 0; i < scene->image_count && ossa_gltf_writing(writer); i++) {
        const ossa_image *image = &scene->images[i];
        const char *type = ossa_gltf_image_type(image->data, image->size);
        bool from_source = i < writer->source->image_count;
        if (!from_source && !is_webp(image) && strcmp(type, "image/png") != 0 &&
            strcmp(type, "image/jpeg") != 0) {
            if (image->size > 0) {
                ossa_warn(writer->status.report,
                          "images[%u]: \"%.100s\" is not PNG, JPEG or WebP; it is left out", i,
                          image->name);
            }
            writer->image_places[i] = OSSA_NONE;
            continue;
        }
        writer->image_places[i] = from_source ? i : (uint32_t)json_array_size(list);
        json_t *object = ossa_gltf_item(writer, list, writer->image_places[i]);
        ossa_gltf_set_text(writer, object, "name", image->name);
        if (type[0]) {
            embed_image(writer, object, image);
        }
        if (!from_source && is_webp(image)) {
            ossa_gltf_declare(writer, "extensionsUsed", webp_extension, true);
        }
    }
}

static uint32_t add_texture(ossa_gltf_writer *writer, const ossa_material *material) {
    static const int wraps[] = {OSSA_GLTF_REPEAT, OSSA_GLTF_CLAMP, OSSA_GLTF_MIRROR};
    json_t *textures = ossa_gltf_list(writer, writer->json, "textures");
    json_t *texture = ossa_gltf_append(writer, textures, json_object());
    if (material->wrap_u != OSSA_TEXTURE_REPEAT || material->wrap_v != OSSA_TEXTURE_REPEAT) {
        json_t *samplers = ossa_gltf_list(writer, writer->json, "samplers");
        ossa_gltf_set_index(writer, texture, "sampler", (uint32_t)json_array_size(samplers));
        ossa_gltf_append(writer, samplers,
                         json_pack("{sisi}", "wrapS", wraps[material->wrap_u], "wrapT",
                                   wraps[material->wrap_v]));
    }
    if (is_webp(&writer->scene->images[material->image])) {
        texture = ossa_gltf_object(writer, ossa_gltf_object(writer, texture, "extensions"),
                                   webp_extension);
        ossa_gltf_declare(writer, "extensionsUsed", webp_extension, true);
        ossa_gltf_declare(writer, "extensionsRequired", webp_extension, true);
    }
    ossa_gltf_set_index(writer, texture, "source", writer->image_places[material->image]);
    return (uint32_t)json_array_size(textures) - 1;
}

static void write_texture(ossa_gltf_writer *writer, json_t *holder, const char *key,
                          const ossa_material *material, const ossa_material *old) {
    if (material->image == old->image &&
        (material->image == OSSA_NONE ||
         (material->wrap_u == old->wrap_u && material->wrap_v == old->wrap_v))) {
        return;
    }
    if (material->image == OSSA_NONE || writer->image_places[material->image] == OSSA_NONE) {
        json_object_del(holder, key);
    } else {
        ossa_gltf_set_index(writer, ossa_gltf_object(writer, holder, key), "index",
                            add_texture(writer, material));
    }
}

static float to_factor(float value) {
    return ossa_clamp(value, 0, 1);
}

static void write_surface(ossa_gltf_writer *writer, json_t *object, const ossa_material *material,
                          const ossa_material *old) {
    static const float white[] = {1, 1, 1, 1};
    const ossa_vec4 *given = &material->base_color;
    const float color[] = {to_factor(given->x), to_factor(given->y), to_factor(given->z),
                           to_factor(given->w)};
    json_t *specular = json_object_get(json_object_get(object, "extensions"),
                                       "KHR_materials_pbrSpecularGlossiness");
    if (json_is_object(specular)) {
        ossa_gltf_set_floats(writer, specular, "diffuseFactor", 4, color, white);
        if (material->roughness != old->roughness) {
            ossa_gltf_set_float(writer, specular, "glossinessFactor",
                                to_factor(1 - material->roughness), 1);
        }
        write_texture(writer, specular, "diffuseTexture", material, old);
        return;
    }
    static const char key[] = "pbrMetallicRoughness";
    bool was_there = json_is_object(json_object_get(object, key));
    json_t *metal = ossa_gltf_object(writer, object, key);
    ossa_gltf_set_floats(writer, metal, "baseColorFactor", 4, color, white);
    ossa_gltf_set_float(writer, metal, "metallicFactor", to_factor(material->metallic), 1);
    ossa_gltf_set_float(writer, metal, "roughnessFactor", to_factor(material->roughness), 1);
    write_texture(writer, metal, "baseColorTexture", material, old);
    if (!was_there) {
        ossa_gltf_trim(object, key, SIZE_MAX);
    }
}

static void write_material(ossa_gltf_writer *writer, json_t *object,
                           const ossa_material *material) {
    ossa_json_status unheard = {0}; // Loading has given these warnings already.
    ossa_json_cursor root = ossa_gltf_cursor(writer->json, &unheard);
    ossa_json_cursor cursor = ossa_gltf_cursor(object, &unheard);
    ossa_material old = ossa_gltf_read_material(&root, &cursor, writer->scene);
    ossa_gltf_set_text(writer, object, "name", material->name);
    write_surface(writer, object, material, &old);
    if (material->alpha_mode != old.alpha_mode) {
        ossa_gltf_set_text(writer, object, "alphaMode",
                           ossa_gltf_alpha_names[material->alpha_mode]);
    }
    if (material->alpha_mode == OSSA_ALPHA_MASK) {
        ossa_gltf_set_float(writer, object, "alphaCutoff", fmaxf(material->alpha_cutoff, 0), 0.5f);
    }
    if (material->double_sided != old.double_sided) {
        ossa_gltf_set(writer, object, "doubleSided", json_boolean(material->double_sided));
    }
}

void ossa_gltf_write_materials(ossa_gltf_writer *writer) {
    write_images(writer);
    ossa_gltf_trim(writer->json, "materials", writer->scene->material_count);
    json_t *list = ossa_gltf_list(writer, writer->json, "materials");
    for (uint32_t m = 0; m < writer->scene->material_count && ossa_gltf_writing(writer); m++) {
        write_material(writer, ossa_gltf_item(writer, list, m), &writer->scene->materials[m]);
    }
}
