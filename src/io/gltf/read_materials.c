// Materials, as far as the base colour and its image.
#include "io/gltf/read.h"

const char *const ossa_gltf_alpha_names[] = {"OPAQUE", "MASK", "BLEND", NULL};

// The object that holds the base colour, under the names of either of glTF's two workflows.
typedef struct color_source {
    ossa_json_cursor extensions, holder, texture;
    bool is_specular;
} color_source;

static void find_color_source(const ossa_json_cursor *material, color_source *source) {
    source->extensions = ossa_json_member(material, "extensions");
    source->holder = ossa_json_member(&source->extensions, "KHR_materials_pbrSpecularGlossiness");
    source->is_specular = source->holder.value != NULL;
    if (!source->is_specular) {
        source->holder = ossa_json_member(material, "pbrMetallicRoughness");
    }
    source->texture = ossa_json_member(&source->holder,
                                       source->is_specular ? "diffuseTexture" : "baseColorTexture");
}

ossa_gltf_uv_map ossa_gltf_read_uv_map(const ossa_json_cursor *material) {
    color_source source;
    find_color_source(material, &source);
    ossa_json_cursor extensions = ossa_json_member(&source.texture, "extensions");
    ossa_json_cursor transform = ossa_json_member(&extensions, "KHR_texture_transform");
    ossa_vec2 offset = {0, 0}, scale = {1, 1};
    ossa_json_floats(&transform, "offset", 2, &offset);
    ossa_json_floats(&transform, "scale", 2, &scale);
    float angle = ossa_json_float(&transform, "rotation", 0);
    float sine = ossa_sin(angle), cosine = ossa_cos(angle);
    uint32_t set = ossa_json_uint(&source.texture, "texCoord", 0);
    // V points down the image, so counter-clockwise takes +U toward -V.
    return (ossa_gltf_uv_map){.set = ossa_json_uint(&transform, "texCoord", set),
                              .transformed = transform.value != NULL,
                              .m = {{cosine * scale.x, sine * scale.y, offset.x},
                                    {-sine * scale.x, cosine * scale.y, offset.y}}};
}

static ossa_texture_wrap read_wrap(const ossa_json_cursor *sampler, const char *key) {
    uint32_t mode = ossa_json_uint(sampler, key, OSSA_GLTF_REPEAT);
    return mode == OSSA_GLTF_CLAMP    ? OSSA_TEXTURE_CLAMP
           : mode == OSSA_GLTF_MIRROR ? OSSA_TEXTURE_MIRROR
                                      : OSSA_TEXTURE_REPEAT;
}

// Prefers the plain source, which every program can decode, to an extension's.
static uint32_t read_source(const ossa_scene *scene, const ossa_json_cursor *texture) {
    uint32_t image = ossa_json_index(texture, "source", scene->image_count);
    ossa_json_cursor extensions = ossa_json_member(texture, "extensions");
    ossa_json_cursor webp = ossa_json_member(&extensions, "EXT_texture_webp");
    if (webp.value && (image == OSSA_NONE || scene->images[image].size == 0)) {
        return ossa_json_index(&webp, "source", scene->image_count);
    }
    if (image == OSSA_NONE) {
        const char *extension = ossa_json_next_key(extensions.value, NULL);
        ossa_json_fail(texture, NULL, OSSA_ERROR_UNSUPPORTED, "has no PNG, JPEG or WebP image%s%s",
                       extension ? ", only one for " : "", extension ? extension : "");
    }
    return image;
}

static void read_texture(const ossa_json_cursor *document, const ossa_json_cursor *reference,
                         const ossa_scene *scene, ossa_material *material) {
    ossa_json_attempt attempt;
    ossa_json_cursor root = ossa_json_try(&attempt, *document), info = *reference;
    info.status = root.status;
    ossa_json_cursor textures = ossa_json_array(&root, "textures");
    ossa_json_cursor samplers = ossa_json_array(&root, "samplers");
    ossa_json_require(&info, "index");
    ossa_json_cursor texture =
        ossa_json_item(&textures, ossa_json_index(&info, "index", textures.count));
    ossa_json_cursor sampler =
        ossa_json_item(&samplers, ossa_json_index(&texture, "sampler", samplers.count));
    material->image = read_source(scene, &texture);
    material->wrap_u = read_wrap(&sampler, "wrapS");
    material->wrap_v = read_wrap(&sampler, "wrapT");
    ossa_json_forgive(&attempt, "the base colour is drawn without it");
}

ossa_material ossa_gltf_read_material(const ossa_json_cursor *root, const ossa_json_cursor *object,
                                      const ossa_scene *scene) {
    color_source source;
    find_color_source(object, &source);
    ossa_material material = ossa_material_defaults();
    material.name = ossa_gltf_name(object);
    if (source.is_specular) {
        ossa_json_floats(&source.holder, "diffuseFactor", 4, &material.base_color);
        material.metallic = 0;
        material.roughness = 1 - ossa_json_float(&source.holder, "glossinessFactor", 1);
    } else {
        ossa_json_floats(&source.holder, "baseColorFactor", 4, &material.base_color);
        material.metallic = ossa_json_float(&source.holder, "metallicFactor", 1);
        material.roughness = ossa_json_float(&source.holder, "roughnessFactor", 1);
    }
    material.alpha_mode = (ossa_alpha_mode)ossa_json_choice(
        object, "alphaMode", ossa_gltf_alpha_names, OSSA_ALPHA_OPAQUE);
    material.alpha_cutoff = ossa_json_float(object, "alphaCutoff", 0.5f);
    material.double_sided = ossa_json_bool(object, "doubleSided", false);
    if (source.texture.value) {
        read_texture(root, &source.texture, scene, &material);
    }
    return material;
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
    reader->uv_maps =
        ossa_gltf_allocate(&reader->scratch, &list, list.count, sizeof *reader->uv_maps);
    for (uint32_t m = 0; m < list.count && ossa_gltf_ok(&list); m++) {
        ossa_json_cursor object = ossa_json_item(&list, m);
        ossa_material material = ossa_gltf_read_material(&reader->root, &object, reader->scene);
        reader->uv_maps[m] = ossa_gltf_read_uv_map(&object);
        ossa_scene_add_material(reader->scene, &material);
    }
}
