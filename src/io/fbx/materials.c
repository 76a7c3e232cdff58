// Materials: FBX's own Lambert and Phong, and what Maya, 3ds Max and Blender add to them.
#include "base/names.h"
#include "io/common/base64.h"
#include "io/fbx/reader.h"

enum { MAX_TEXTURE_DEPTH = 4 };

// The last part of the name of the property that a texture is connected to, in any case.
static const struct {
    ossa_texture_role role;
    const char *names[6];
} roles[] = {
    {OSSA_TEXTURE_BASE_COLOR,
     {"DiffuseColor", "Diffuse", "baseColor", "base_color_map", "TEX_color_map"}},
    {OSSA_TEXTURE_NORMAL, {"NormalMap", "normalCamera", "norm_map", "TEX_normal_map"}},
    {OSSA_TEXTURE_BUMP, {"Bump", "bump_map"}},
    {OSSA_TEXTURE_EMISSIVE,
     {"EmissiveColor", "EmissiveFactor", "emissionColor", "emit_color_map", "TEX_emissive_map"}},
    {OSSA_TEXTURE_OPACITY,
     {"TransparentColor", "TransparencyFactor", "opacity", "opacity_map", "cutout_map"}},
    {OSSA_TEXTURE_METALLIC, {"metalness", "metalness_map", "TEX_metallic_map"}},
    {OSSA_TEXTURE_ROUGHNESS, {"specularRoughness", "roughness_map", "TEX_roughness_map"}},
    {OSSA_TEXTURE_GLOSSINESS, {"ShininessExponent", "Shininess", "glossiness_map"}},
    {OSSA_TEXTURE_OCCLUSION, {"ao_map", "TEX_ao_map"}},
    {OSSA_TEXTURE_SPECULAR_COLOR, {"SpecularColor", "specular_map"}},
    {OSSA_TEXTURE_SPECULAR_LEVEL, {"SpecularFactor"}},
    {OSSA_TEXTURE_DISPLACEMENT,
     {"DisplacementColor", "VectorDisplacementColor", "displacement_map"}},
    {OSSA_TEXTURE_AMBIENT, {"AmbientColor"}},
    {OSSA_TEXTURE_REFLECTION, {"ReflectionColor", "ReflectionFactor"}},
};

typedef struct material_reader {
    ossa_fbx_reader *reader;
    const ossa_fbx_file *file;
    ossa_fbx_properties *properties;
    const ossa_fbx_record *geometry;
    ossa_material material;
} material_reader;

// Blender keeps metalness in ReflectionFactor, and roughness in the shininess.
static ossa_texture_role role_of(const material_reader *made, ossa_text property) {
    const char *name =
        ossa_without_namespace(ossa_text_copy(&made->reader->import->scratch, property));
    if (made->reader->from_blender && strcmp(name, "ReflectionFactor") == 0) {
        return OSSA_TEXTURE_METALLIC;
    }
    if (made->reader->from_blender && strcmp(name, "ShininessExponent") == 0) {
        return OSSA_TEXTURE_ROUGHNESS;
    }
    for (size_t r = 0; r < OSSA_COUNT_OF(roles); r++) {
        for (const char *const *known = roles[r].names; *known; known++) {
            if (ossa_compare_names(name, *known, SIZE_MAX) == 0) {
                return roles[r].role;
            }
        }
    }
    return OSSA_TEXTURE_OTHER;
}

static const char *path_of(const ossa_fbx_file *file, const ossa_fbx_object *object) {
    static const char *const fields[] = {"RelativeFilename", "FileName", "Filename"};
    ossa_text path = {0};
    for (size_t f = 0; object && f < OSSA_COUNT_OF(fields) && path.length == 0; f++) {
        path = ossa_fbx_string(&file->document, object->record, fields[f]);
    }
    return ossa_fbx_copy_string(&file->document, path);
}

static const ossa_fbx_record *content_of(const ossa_fbx_file *file, const ossa_fbx_object *video) {
    bool has = video && ossa_fbx_string(&file->document, video->record, "Content").length > 0;
    return has ? ossa_fbx_child(video->record, "Content") : NULL;
}

// Of several videos of one image, the SDK fills only the first.
void ossa_fbx_index_videos(ossa_fbx_reader *reader) {
    const ossa_fbx_file *file = &reader->file;
    for (uint32_t o = 0; o < file->object_count; o++) {
        const ossa_fbx_object *video = &file->objects[o];
        if (video->kind == OSSA_FBX_VIDEO && content_of(file, video)) {
            uint64_t key = ossa_key_of_text(ossa_text_of(path_of(file, video)));
            ossa_lookup_add(&reader->videos, &reader->import->arena, key, o);
        }
    }
}

// The text form has base64, in one string or several.
static ossa_text read_content(const ossa_fbx_file *file, const ossa_fbx_record *content) {
    ossa_import *import = file->document.import;
    ossa_fbx_values values = ossa_fbx_values_of(&file->document, content);
    if (!content || file->document.binary || !ossa_import_spend(import, content->values_length)) {
        return ossa_fbx_take(&values).text;
    }
    uint8_t *bytes = OSSA_SCRATCH_NEW(import, uint8_t, content->values_length);
    size_t size = 0;
    for (ossa_fbx_value piece; bytes && (piece = ossa_fbx_take(&values)).kind == OSSA_FBX_STRING;) {
        size_t more = ossa_decode_base64(piece.text, bytes + size);
        if (more == SIZE_MAX) {
            ossa_fbx_fail(&file->document, piece.text.start, "an embedded image is not base64");
            break;
        }
        size += more;
    }
    return (ossa_text){(const char *)bytes, size};
}

static uint32_t find_image(ossa_fbx_reader *reader, const ossa_fbx_object *texture) {
    const ossa_fbx_file *file = &reader->file;
    const ossa_fbx_object *video = ossa_fbx_first_source(file, texture, OSSA_FBX_VIDEO);
    const char *path = path_of(file, texture);
    path = path[0] ? path : path_of(file, video);
    uint32_t filled = ossa_lookup_find(&reader->videos, ossa_key_of_text(ossa_text_of(path)));
    if (!content_of(file, video) && filled != OSSA_NONE) {
        video = &file->objects[filled];
    }
    return ossa_find_image(reader->import, &reader->images, path,
                           read_content(file, content_of(file, video)));
}

static uint32_t uv_set_of(const material_reader *made, ossa_fbx_object *texture) {
    ossa_fbx_values values = ossa_fbx_property_values(made->file, &texture->properties, "UVSet");
    ossa_text name = ossa_fbx_take(&values).text;
    uint32_t set = 0;
    OSSA_FBX_EACH(element, made->geometry, "LayerElementUV") {
        if (ossa_text_equals(ossa_fbx_string(&made->file->document, element, "Name"), name)) {
            return set;
        }
        set += ossa_fbx_child(element, "UV") != NULL;
    }
    return 0;
}

static ossa_texture_wrap wrap_of(const ossa_fbx_file *file, ossa_fbx_object *texture,
                                 const char *name) {
    return ossa_fbx_property_number(file, &texture->properties, name, 0) == 1 ? OSSA_TEXTURE_CLAMP
                                                                              : OSSA_TEXTURE_REPEAT;
}

// A layered texture, or one of 3ds Max's shader nodes, has its images in other textures.
// NOLINTNEXTLINE(misc-no-recursion): to MAX_TEXTURE_DEPTH
static void add_texture(material_reader *made, ossa_fbx_object *source, ossa_texture_role role,
                        int depth) {
    const ossa_fbx_file *file = made->file;
    ossa_texture texture = ossa_texture_make(role, find_image(made->reader, source));
    ossa_vec3 scale = ossa_fbx_property_vector(file, &source->properties, "Scaling", 1);
    ossa_vec3 offset = ossa_fbx_property_vector(file, &source->properties, "Translation", 0);
    float degrees = ossa_fbx_property_vector(file, &source->properties, "Rotation", 0).z;
    ossa_map_texture(&texture, (ossa_vec2){scale.x, scale.y}, degrees * (OSSA_PI / 180),
                     (ossa_vec2){offset.x, offset.y});
    texture.mapping.uv_set = uv_set_of(made, source);
    texture.wrap_u = wrap_of(file, source, "WrapModeU");
    texture.wrap_v = wrap_of(file, source, "WrapModeV");
    ossa_put_texture(made->reader->import, &made->material, texture);
    OSSA_FBX_EACH_SOURCE(link, file, source, OSSA_FBX_TEXTURE) {
        if (depth < MAX_TEXTURE_DEPTH && ossa_import_spend(made->reader->import, 1024)) {
            add_texture(made, link->object,
                        ossa_text_contains(link->property, "normal_map") ? OSSA_TEXTURE_NORMAL
                                                                         : role,
                        depth + 1);
        }
    }
}

// The first of these properties that the material has itself.
static const char *first_of(const material_reader *made, const char *const *names) {
    ossa_fbx_properties own = *ossa_fbx_list(made->file, made->properties);
    own.defaults = NULL;
    while (names[1] && !ossa_fbx_find_property(made->file, &own, ossa_text_of(*names))) {
        names++;
    }
    return *names;
}
#define FIRST_OF(made, ...) first_of(made, (const char *const[]){__VA_ARGS__, NULL})

static float number_of(const material_reader *made, const char *name, float fallback) {
    return ossa_to_float(ossa_fbx_property_number(made->file, made->properties, name, fallback));
}

static ossa_vec3 color_of(const material_reader *made, const char *color, const char *factor,
                          float fallback) {
    return ossa_vec3_scale(ossa_fbx_property_vector(made->file, made->properties, color, fallback),
                           number_of(made, factor, 1));
}

static void read_factors(material_reader *made) {
    ossa_material *material = &made->material;
    ossa_vec3 base =
        color_of(made, FIRST_OF(made, "Maya|baseColor", "Maya|base_color", "DiffuseColor"),
                 "DiffuseFactor", 0.8f);
    ossa_vec3 clear = color_of(made, "TransparentColor", "TransparencyFactor", 0);
    material->base_color = (ossa_vec4){
        base.x, base.y, base.z, number_of(made, "Opacity", 1 - (clear.x + clear.y + clear.z) / 3)};
    material->emissive = color_of(made, "EmissiveColor", "EmissiveFactor", 0);
    float shininess = number_of(made, FIRST_OF(made, "Shininess", "ShininessExponent"), 0);
    material->roughness =
        number_of(made,
                  FIRST_OF(made, "Maya|specularRoughness", "Maya|roughness",
                           "3dsMax|Parameters|roughness", "3dsMax|main|roughness"),
                  made->reader->from_blender ? 1 - sqrtf(fmaxf(shininess, 0)) / 10
                                             : ossa_roughness_of_exponent(shininess));
    material->metallic =
        number_of(made,
                  FIRST_OF(made, "Maya|metalness", "Maya|metallic", "3dsMax|Parameters|metalness",
                           "3dsMax|main|metalness"),
                  made->reader->from_blender ? number_of(made, "ReflectionFactor", 0) : 0);
}

uint32_t ossa_fbx_material(ossa_fbx_reader *reader, ossa_fbx_object *material,
                           const ossa_fbx_record *geometry, ossa_fbx_object *texture) {
    if (material->index != OSSA_NONE) {
        return material->index;
    }
    material_reader made = {.reader = reader,
                            .file = &reader->file,
                            .properties = &material->properties,
                            .geometry = geometry,
                            .material = ossa_material_defaults()};
    made.material.name = material->name;
    read_factors(&made);
    OSSA_FBX_EACH_SOURCE(link, made.file, material, OSSA_FBX_TEXTURE) {
        add_texture(&made, link->object,
                    link->property.length > 0 ? role_of(&made, link->property)
                                              : OSSA_TEXTURE_BASE_COLOR,
                    0);
    }
    if (texture) {
        add_texture(&made, texture, OSSA_TEXTURE_BASE_COLOR, 0);
    }
    return material->index = ossa_add_material(reader->import, made.material);
}
