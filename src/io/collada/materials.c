// The common profile's materials, with the maps that exporters add to it under <extra>.
#include "io/collada/reader.h"

typedef struct material_reader {
    ossa_collada_reader *reader;
    const ossa_xml *effect;
    const ossa_xml *binding, *faces; // of its first use, which give meaning to its sets of UVs
    ossa_material material;
} material_reader;

// The first element of that name anywhere in the effect, which has that sid if one is asked for.
static const ossa_xml *find_in_effect(const material_reader *made, const char *name,
                                      const char *sid) {
    for (const ossa_xml *element = made->effect;
         element && ossa_import_spend(made->reader->import, 4);
         element = ossa_xml_following(element, made->effect)) {
        if (ossa_xml_is(element, name) &&
            (!sid || strcmp(ossa_xml_attribute(element, "sid"), sid) == 0)) {
            return element;
        }
    }
    return NULL;
}

// A value is in its element, or in the parameter that the element refers to.
static ossa_vec4 read_value(const material_reader *made, const char *name, ossa_vec4 fallback) {
    const ossa_xml *element = find_in_effect(made, name, NULL),
                   *param = ossa_xml_child(element, "param");
    element = param ? find_in_effect(made, "newparam", ossa_xml_attribute(param, "ref")) : element;
    for (const ossa_xml *child = element ? element->children : NULL; child; child = child->next) {
        if (ossa_xml_is(child, "color") ||
            ossa_text_starts_with(ossa_text_of(child->name), "float")) {
            ossa_collada_floats numbers = ossa_collada_read_floats(&made->reader->document, child);
            if (numbers.count > 0) {
                memcpy(&fallback, numbers.items, ossa_min_u32(numbers.count, 4) * sizeof(float));
            }
        }
    }
    return fallback;
}

static ossa_text decode_hex(ossa_import *import, ossa_text text) {
    char *bytes = OSSA_SCRATCH_NEW(import, char, text.length / 2 + 1);
    size_t digits = 0;
    for (size_t at = 0; bytes && at < text.length; at++) {
        char c = text.start[at];
        if (!ossa_is_space(c)) {
            bytes[digits / 2] =
                (char)((uint8_t)bytes[digits / 2] << 4 | (((c & 0xF) + (c > '9' ? 9 : 0)) & 0xF));
            digits++;
        }
    }
    return (ossa_text){bytes, digits / 2};
}

// Version 1.4 has the URL in <init_from> or the bytes in <data>, and 1.5 has them one level down.
static uint32_t read_image(ossa_collada_reader *reader, const ossa_xml *image) {
    const ossa_xml *from = ossa_xml_child(image, "init_from"),
                   *reference = ossa_xml_child(from, "ref");
    const ossa_xml *data = from ? ossa_xml_child(from, "hex") : ossa_xml_child(image, "data");
    const char *path =
        ossa_collada_unescape(&reader->document, ossa_xml_text(reference ? reference : from));
    path += ossa_text_starts_with(ossa_text_of(path), "file://") ? strlen("file://") : 0;
    ossa_text bytes = data && ossa_import_spend(reader->import, data->text.length)
                          ? decode_hex(reader->import, data->text)
                          : (ossa_text){0};
    return ossa_find_image(reader->import, &reader->images, data ? ossa_collada_name(image) : path,
                           bytes);
}

// A texture names a sampler, which names an image, in 1.4 through a surface. Some exporters name
// the image straight away.
static const ossa_xml *image_of(const material_reader *made, const ossa_xml *sampler,
                                const char *name) {
    const ossa_xml *instance = ossa_xml_child(sampler, "instance_image"),
                   *source = ossa_xml_child(sampler, "source");
    const ossa_xml *surface =
        source ? ossa_xml_child(find_in_effect(made, "newparam", ossa_xml_text(source)), "surface")
               : NULL;
    name = instance  ? ossa_xml_attribute(instance, "url")
           : surface ? ossa_xml_text(ossa_xml_child(surface, "init_from"))
           : source  ? ossa_xml_text(source)
                     : name;
    return ossa_collada_find(&made->reader->document, "image", name);
}

static uint32_t uv_set_of(const material_reader *made, const char *texcoord) {
    OSSA_XML_EACH(bound, made->binding, "bind_vertex_input") {
        if (strcmp(ossa_xml_attribute(bound, "semantic"), texcoord) != 0) {
            continue;
        }
        uint32_t place = 0, wanted = ossa_collada_count(bound, "input_set", 0);
        OSSA_XML_EACH(input, made->faces, "input") {
            bool is_uv = strcmp(ossa_xml_attribute(input, "semantic"), "TEXCOORD") == 0;
            if (is_uv && ossa_collada_count(input, "set", 0) == wanted) {
                return place;
            }
            place += is_uv;
        }
        break;
    }
    return 0;
}

static ossa_texture_wrap wrap_of(const ossa_xml *sampler, const char *name) {
    const char *wrap = ossa_xml_text(ossa_xml_child(sampler, name));
    return strcmp(wrap, "MIRROR") == 0                                 ? OSSA_TEXTURE_MIRROR
           : strcmp(wrap, "CLAMP") == 0 || strcmp(wrap, "BORDER") == 0 ? OSSA_TEXTURE_CLAMP
                                                                       : OSSA_TEXTURE_REPEAT;
}

static float number_in(const ossa_xml *technique, const char *name, double fallback) {
    ossa_text_to_number(ossa_text_of(ossa_xml_text(ossa_xml_child(technique, name))), &fallback);
    return ossa_to_float(fallback);
}

static void read_texture(material_reader *made, const char *name, ossa_texture_role role) {
    const ossa_xml *slot = find_in_effect(made, name, NULL),
                   *element = ossa_xml_child(slot, "texture");
    if (!element) {
        return;
    }
    const char *sid = ossa_xml_attribute(element, "texture");
    const ossa_xml *sampler = ossa_xml_child(find_in_effect(made, "newparam", sid), "sampler2D");
    const ossa_xml *image = image_of(made, sampler, sid);
    if (!image) {
        OSSA_IMPORT_WARN(made->reader->import,
                         "material \"%s\": texture \"%s\" has no image, and is left out",
                         made->material.name, sid);
        return;
    }
    role =
        strcmp(ossa_xml_attribute(slot, "bumptype"), "HEIGHTFIELD") == 0 ? OSSA_TEXTURE_BUMP : role;
    ossa_texture texture = ossa_texture_make(role, read_image(made->reader, image));
    const ossa_xml *maya = ossa_xml_child(ossa_xml_child(element, "extra"), "technique");
    ossa_map_texture(&texture,
                     (ossa_vec2){number_in(maya, "repeatU", 1), number_in(maya, "repeatV", 1)},
                     number_in(maya, "rotateUV", 0) * (OSSA_PI / 180),
                     (ossa_vec2){number_in(maya, "offsetU", 0), number_in(maya, "offsetV", 0)});
    texture.mapping.uv_set = uv_set_of(made, ossa_xml_attribute(element, "texcoord"));
    texture.wrap_u = wrap_of(sampler, "wrap_s");
    texture.wrap_v = wrap_of(sampler, "wrap_t");
    ossa_put_texture(made->reader->import, &made->material, texture);
}

// The mode says whether alpha or brightness counts, and whether one or zero is solid.
static float read_opacity(const material_reader *made) {
    const ossa_vec4 white = {1, 1, 1, 1};
    ossa_text mode =
        ossa_text_of(ossa_xml_attribute(find_in_effect(made, "transparent", NULL), "opaque"));
    ossa_vec4 color = read_value(made, "transparent", white);
    float amount = read_value(made, "transparency", white).x *
                   (ossa_text_starts_with(mode, "RGB")
                        ? 0.2126f * color.x + 0.7152f * color.y + 0.0722f * color.z
                        : color.w);
    return ossa_text_contains(mode, "ZERO") ? 1 - amount : amount;
}

static uint32_t add_material(material_reader *made) {
    static const struct {
        const char *name;
        ossa_texture_role role;
    } slots[] = {
        {"diffuse", OSSA_TEXTURE_BASE_COLOR},      {"emission", OSSA_TEXTURE_EMISSIVE},
        {"transparent", OSSA_TEXTURE_OPACITY},     {"bump", OSSA_TEXTURE_NORMAL},
        {"specular", OSSA_TEXTURE_SPECULAR_COLOR}, {"specularLevel", OSSA_TEXTURE_SPECULAR_LEVEL},
        {"shininess", OSSA_TEXTURE_GLOSSINESS},    {"ambient", OSSA_TEXTURE_AMBIENT},
        {"reflective", OSSA_TEXTURE_REFLECTION},   {"displacement", OSSA_TEXTURE_DISPLACEMENT}};
    ossa_material *material = &made->material;
    const ossa_vec4 black = {0, 0, 0, 1};
    ossa_vec4 glow = read_value(made, "emission", black);
    material->base_color = read_value(
        made, "diffuse", find_in_effect(made, "constant", NULL) ? black : material->base_color);
    material->base_color.w = read_opacity(made);
    material->emissive = ossa_vec3_make(glow.x, glow.y, glow.z);
    material->roughness = ossa_roughness_of_exponent(read_value(made, "shininess", black).x);
    material->double_sided =
        strcmp(ossa_xml_text(find_in_effect(made, "double_sided", NULL)), "1") == 0;
    for (size_t s = 0; s < OSSA_COUNT_OF(slots); s++) {
        read_texture(made, slots[s].name, slots[s].role);
    }
    return ossa_add_material(made->reader->import, *material);
}

// Faces name a symbol that the instance binds. Without a binding it is tried as an id.
uint32_t ossa_collada_material(ossa_collada_reader *reader, const ossa_xml *instance,
                               const ossa_xml *faces) {
    const char *symbol = ossa_xml_attribute(faces, "material");
    material_reader made = {.reader = reader, .faces = faces, .material = ossa_material_defaults()};
    OSSA_XML_EACH(binding,
                  ossa_xml_child(ossa_xml_child(instance, "bind_material"), "technique_common"),
                  "instance_material") {
        if (!ossa_import_spend(reader->import, 4) || !symbol[0] ||
            strcmp(ossa_xml_attribute(binding, "symbol"), symbol) == 0) {
            made.binding = binding;
            break;
        }
    }
    const ossa_xml *element =
        ossa_collada_find(&reader->document, "material",
                          made.binding ? ossa_xml_attribute(made.binding, "target") : symbol);
    uint32_t index = ossa_lookup_find(&reader->by_element, ossa_collada_key(element));
    if (element && index == OSSA_NONE) {
        made.material.name = ossa_collada_name(element);
        made.effect = ossa_collada_follow(
            &reader->document, ossa_xml_child(element, "instance_effect"), "url", "effect");
        index = add_material(&made);
        ossa_lookup_add(&reader->by_element, &reader->import->arena, ossa_collada_key(element),
                        index);
    }
    return index;
}
