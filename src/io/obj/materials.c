// Wavefront's statements, and the common additions for physically based materials.
#include "io/obj/materials.h"

#include "base/names.h"
#include "io/obj/lines.h"
#include <stdio.h>

// Only those that faces use are read, so that the others' images are not looked for.
typedef struct ossa_obj_material {
    ossa_text statements; // from after its `newmtl` to the end of its file
    ossa_text folder;     // of its file, from the OBJ's
    bool from_blender;
    uint32_t index; // in the scene, once it is used
} definition;

static const struct {
    const char *keyword;
    ossa_texture_role role;
} maps[] = {{"map_Kd", OSSA_TEXTURE_BASE_COLOR},
            {"map_Ke", OSSA_TEXTURE_EMISSIVE},
            {"map_emissive", OSSA_TEXTURE_EMISSIVE},
            {"map_d", OSSA_TEXTURE_OPACITY},
            {"norm", OSSA_TEXTURE_NORMAL},
            {"map_Kn", OSSA_TEXTURE_NORMAL},
            {"map_Bump", OSSA_TEXTURE_BUMP},
            {"bump", OSSA_TEXTURE_BUMP},
            {"map_Pr", OSSA_TEXTURE_ROUGHNESS},
            {"map_Pm", OSSA_TEXTURE_METALLIC},
            {"map_Ps", OSSA_TEXTURE_SHEEN_COLOR},
            {"map_Ks", OSSA_TEXTURE_SPECULAR_COLOR},
            {"map_Ns", OSSA_TEXTURE_GLOSSINESS},
            {"map_Ka", OSSA_TEXTURE_AMBIENT},
            {"disp", OSSA_TEXTURE_DISPLACEMENT},
            {"map_disp", OSSA_TEXTURE_DISPLACEMENT},
            {"refl", OSSA_TEXTURE_REFLECTION},
            {"map_refl", OSSA_TEXTURE_REFLECTION},
            {"decal", OSSA_TEXTURE_OTHER}};

static bool is_word(ossa_text word, const char *wanted) {
    return word.length == strlen(wanted) &&
           ossa_compare_names(word.start, wanted, word.length) == 0;
}

static void define(ossa_obj_materials *materials, ossa_text name, definition defined) {
    ossa_lookup_add(&materials->by_name, &materials->import->arena, ossa_key_of_text(name),
                    materials->defined.count);
    OSSA_LIST_ADD(&materials->import->arena, materials->defined, defined);
}

static bool read_file(ossa_obj_materials *materials, ossa_text name, ossa_report *failure) {
    ossa_import *import = materials->import;
    if (ossa_lookup_find(&materials->libraries, ossa_key_of_text(name)) != OSSA_NONE) {
        return true;
    }
    const char *path = ossa_text_copy(&import->arena, name);
    ossa_bytes bytes = {0};
    ossa_result result = ossa_import_spend(import, 4096)
                             ? ossa_input_read_beside(import->input, path, &bytes, failure)
                             : OSSA_ERROR_LIMIT;
    import->arena.failed |= result == OSSA_ERROR_OUT_OF_MEMORY;
    if (result != OSSA_OK) {
        return false;
    }
    ossa_text text = ossa_text_of_file(bytes.data, bytes.size);
    if (ossa_text_is_utf16(text)) {
        OSSA_IMPORT_WARN(import, "materials: \"%s\" is UTF-16 or not text: save it as UTF-8", path);
    }
    ossa_obj_lines lines = {.import = import,
                            .unread = ossa_text_of(ossa_text_copy(&import->arena, text))};
    bool from_blender = ossa_text_starts_with(text, "# Blender");
    ossa_bytes_release(&bytes);
    ossa_lookup_add(&materials->libraries, &import->arena, ossa_key_of_text(name), 0);
    while (ossa_obj_next(&lines)) {
        if (is_word(lines.keyword, "newmtl")) {
            define(materials, lines.rest,
                   (definition){lines.unread, ossa_text_between(path, ossa_file_name(path)),
                                from_blender, OSSA_NONE});
        }
    }
    return true;
}

// The statement may be one name with spaces or several names. After a rename, the library that
// is meant has the OBJ's own name.
void ossa_obj_read_library(ossa_obj_materials *materials, ossa_text names) {
    ossa_report failure = {0};
    if (read_file(materials, names, &failure)) {
        return;
    }
    bool found = false;
    for (ossa_text name, rest = names;
         (name = ossa_text_take_word(&rest)).length > 0 && name.length < names.length;) {
        found |= read_file(materials, name, NULL);
    }
    char stem[OSSA_STEM_CAPACITY], own[OSSA_STEM_CAPACITY + sizeof ".mtl"];
    ossa_input_stem(materials->import->input, stem);
    snprintf(own, sizeof own, "%s.mtl", stem);
    if (!found && !read_file(materials, ossa_text_of(own), NULL)) {
        OSSA_IMPORT_WARN(materials->import, "materials: %s", failure.message);
    }
}

// Options come first, each with up to three numbers or one word. The rest is the file's name.
static void read_map(ossa_obj_materials *materials, const definition *defined, ossa_text rest,
                     ossa_texture texture, ossa_material *material) {
    float scale[3] = {1, 1, 1}, offset[3] = {0, 0, 0}, unused[3];
    for (ossa_text after = rest, option; (option = ossa_text_take_word(&after)).length > 1 &&
                                         *option.start == '-' && after.length > 0;
         rest = after) {
        float *numbers = is_word(option, "-s")    ? scale
                         : is_word(option, "-o")  ? offset
                         : is_word(option, "-bm") ? &texture.strength
                                                  : unused;
        if (ossa_obj_take_numbers(&after, numbers, numbers == &texture.strength ? 1 : 3) == 0 &&
            is_word(ossa_text_take_word(&after), "on") && is_word(option, "-clamp")) {
            texture.wrap_u = texture.wrap_v = OSSA_TEXTURE_CLAMP;
        }
    }
    rest = ossa_text_trim(rest);
    if (rest.length > 2 && rest.start[0] == '"' && rest.start[rest.length - 1] == '"') {
        rest = (ossa_text){rest.start + 1, rest.length - 2};
    }
    char path[2048];
    snprintf(path, sizeof path, "%.*s%.*s",
             defined->folder.length < 1000 ? (int)defined->folder.length : 0, defined->folder.start,
             rest.length < 1000 ? (int)rest.length : 1000, rest.start);
    texture.image = rest.length > 0 ? ossa_find_image(materials->import, &materials->images, path,
                                                      (ossa_text){0})
                                    : OSSA_NONE;
    ossa_map_texture(&texture, (ossa_vec2){scale[0], scale[1]}, 0,
                     (ossa_vec2){offset[0], offset[1]});
    ossa_put_texture(materials->import, material, texture);
}

// One number stands for a grey. `Pr` and `d` win over the older `Ns` and `Tr`, in any order.
static void read_factors(ossa_obj_lines lines, ossa_material *material) {
    bool has_roughness = false, has_dissolve = false;
    while (ossa_obj_next(&lines) && !is_word(lines.keyword, "newmtl")) {
        float n[3];
        uint32_t count = ossa_obj_take_numbers(&lines.rest, n, 3);
        if (count == 0) {
            continue;
        }
        ossa_vec3 color =
            count == 3 ? ossa_vec3_make(n[0], n[1], n[2]) : ossa_vec3_make(n[0], n[0], n[0]);
        has_roughness |= is_word(lines.keyword, "Pr");
        has_dissolve |= is_word(lines.keyword, "d");
        if (is_word(lines.keyword, "Kd")) {
            material->base_color = (ossa_vec4){color.x, color.y, color.z, material->base_color.w};
        } else if (is_word(lines.keyword, "Ke")) {
            material->emissive = color;
        } else if (is_word(lines.keyword, "d") || (is_word(lines.keyword, "Tr") && !has_dissolve)) {
            material->base_color.w = has_dissolve ? n[0] : 1 - n[0];
        } else if (is_word(lines.keyword, "Pr") ||
                   (is_word(lines.keyword, "Ns") && !has_roughness)) {
            material->roughness = has_roughness ? n[0] : ossa_roughness_of_exponent(n[0]);
        } else if (is_word(lines.keyword, "Pm")) {
            material->metallic = n[0];
        }
    }
}

// Blender writes its normal map as map_Bump, its roughness as map_Ns and its metalness as map_refl.
static ossa_texture_role blender_role(ossa_texture_role role) {
    return role == OSSA_TEXTURE_BUMP         ? OSSA_TEXTURE_NORMAL
           : role == OSSA_TEXTURE_GLOSSINESS ? OSSA_TEXTURE_ROUGHNESS
           : role == OSSA_TEXTURE_REFLECTION ? OSSA_TEXTURE_METALLIC
                                             : role;
}

static uint32_t add_material(ossa_obj_materials *materials, const definition *defined,
                             ossa_text name) {
    ossa_obj_lines lines = {.import = materials->import, .unread = defined->statements};
    ossa_material material = ossa_material_defaults();
    material.name = ossa_text_copy(&materials->import->arena, name);
    read_factors(lines, &material);
    while (ossa_obj_next(&lines) && !is_word(lines.keyword, "newmtl")) {
        for (size_t m = 0; m < OSSA_COUNT_OF(maps); m++) {
            if (is_word(lines.keyword, maps[m].keyword)) {
                ossa_texture_role role =
                    defined->from_blender ? blender_role(maps[m].role) : maps[m].role;
                read_map(materials, defined, lines.rest, ossa_texture_make(role, OSSA_NONE),
                         &material);
            }
        }
    }
    return ossa_add_material(materials->import, material);
}

uint32_t ossa_obj_use_material(ossa_obj_materials *materials, ossa_text name) {
    uint32_t known = ossa_lookup_find(&materials->by_name, ossa_key_of_text(name));
    if (known == OSSA_NONE) {
        known = materials->defined.count;
        define(materials, name, (definition){.index = OSSA_NONE});
    }
    if (!ossa_import_ok(materials->import)) {
        return OSSA_NONE;
    }
    definition *defined = &materials->defined.items[known];
    if (defined->index == OSSA_NONE) {
        defined->index = add_material(materials, defined, name);
    }
    return defined->index;
}
