// Editing the JSON tree, with one failure for any allocation that does not succeed.
#include "io/common/text.h"
#include "io/gltf/write.h"

#include <string.h>

void *ossa_gltf_lasting(ossa_gltf_writer *writer, size_t count, size_t element_size) {
    return ossa_gltf_allocate(ossa_gltf_arena(writer), &writer->root, count, element_size);
}

void *ossa_gltf_scratch(ossa_gltf_writer *writer, size_t count, size_t element_size) {
    return ossa_gltf_allocate(&writer->scratch, &writer->root, count, element_size);
}

static ossa_json *checked(ossa_gltf_writer *writer, ossa_json *value) {
    if (!value) {
        ossa_gltf_out_of_memory(&writer->root);
    }
    return value;
}

ossa_json *ossa_gltf_make(ossa_gltf_writer *writer, ossa_json_type type) {
    return checked(writer, ossa_json_new(ossa_gltf_arena(writer), type));
}

ossa_json *ossa_gltf_number(ossa_gltf_writer *writer, double number) {
    return checked(writer, ossa_json_new_number(ossa_gltf_arena(writer), number));
}

ossa_json *ossa_gltf_text(ossa_gltf_writer *writer, const char *text) {
    return checked(writer, ossa_json_new_string(ossa_gltf_arena(writer), text));
}

ossa_json *ossa_gltf_copy(ossa_gltf_writer *writer, const ossa_json *object) {
    return ossa_json_type_of(object) == OSSA_JSON_OBJECT
               ? checked(writer, ossa_json_copy(ossa_gltf_arena(writer), object))
               : ossa_gltf_make(writer, OSSA_JSON_OBJECT);
}

ossa_json *ossa_gltf_parse(ossa_gltf_writer *writer, const char *text, const char *what) {
    ossa_report failure = {0};
    ossa_json *value;
    ossa_result result =
        ossa_json_parse(text, strlen(text), ossa_gltf_arena(writer), &value, &failure);
    if (result != OSSA_OK) {
        ossa_json_fail(&writer->root, NULL, result, "%s: %s", what, failure.message);
    }
    return value;
}

ossa_json *ossa_gltf_set(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                         ossa_json *value) {
    return checked(writer, ossa_json_set(ossa_gltf_arena(writer), object, key, value));
}

ossa_json *ossa_gltf_append(ossa_gltf_writer *writer, ossa_json *list, ossa_json *value) {
    return checked(writer, ossa_json_append(ossa_gltf_arena(writer), list, value));
}

static ossa_json *member_of_type(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                                 ossa_json_type type) {
    ossa_json *member = ossa_json_member_of(object, key);
    return ossa_json_type_of(member) == type
               ? member
               : ossa_gltf_set(writer, object, key, ossa_gltf_make(writer, type));
}

ossa_json *ossa_gltf_object(ossa_gltf_writer *writer, ossa_json *object, const char *key) {
    return member_of_type(writer, object, key, OSSA_JSON_OBJECT);
}

ossa_json *ossa_gltf_list(ossa_gltf_writer *writer, ossa_json *object, const char *key) {
    return member_of_type(writer, object, key, OSSA_JSON_ARRAY);
}

ossa_json *ossa_gltf_item(ossa_gltf_writer *writer, ossa_json *list, size_t index) {
    ossa_json *item = ossa_json_element_of(list, index);
    if (ossa_json_type_of(item) == OSSA_JSON_OBJECT) {
        return item;
    }
    ossa_json *added = ossa_gltf_make(writer, OSSA_JSON_OBJECT);
    ossa_json_replace(list, index, added);
    return item ? added : ossa_gltf_append(writer, list, added);
}

uint32_t ossa_gltf_find_or_add(ossa_gltf_writer *writer, ossa_json *list, ossa_json *item) {
    enum { SEARCHED_ITEMS = 256 };
    uint32_t count = (uint32_t)ossa_json_length_of(list);
    for (uint32_t i = count - ossa_min_u32(count, SEARCHED_ITEMS); i < count; i++) {
        if (ossa_json_equal(ossa_json_element_of(list, i), item)) {
            return i;
        }
    }
    ossa_gltf_append(writer, list, item);
    return count;
}

ossa_json *ossa_gltf_own(ossa_gltf_writer *writer, ossa_json *object) {
    return ossa_gltf_object(writer, ossa_gltf_object(writer, object, "extras"), "ossa");
}

ossa_json *ossa_gltf_extension(ossa_gltf_writer *writer, ossa_json *object, const char *name) {
    ossa_json *extensions = ossa_gltf_object(writer, object, "extensions");
    if (!ossa_json_member_of(extensions, name)) {
        ossa_gltf_declare(writer, "extensionsUsed", name, true);
    }
    return ossa_gltf_object(writer, extensions, name);
}

void ossa_gltf_remove_extension(ossa_json *object, const char *name) {
    ossa_json *extensions = ossa_json_member_of(object, "extensions");
    if (ossa_json_member_of(extensions, name)) {
        ossa_json_remove(extensions, name);
        ossa_gltf_trim(object, "extensions", SIZE_MAX);
    }
}

void ossa_gltf_trim(ossa_json *object, const char *key, size_t count) {
    ossa_json *member = ossa_json_member_of(object, key);
    ossa_json_truncate(member, count);
    if (ossa_json_length_of(member) == 0 && ossa_json_key_count(member) == 0) {
        ossa_json_remove(object, key);
    }
}

void ossa_gltf_set_index(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                         uint32_t index) {
    if (index == OSSA_NONE) {
        ossa_json_remove(object, key);
    } else {
        ossa_gltf_set(writer, object, key, ossa_gltf_number(writer, index));
    }
}

void ossa_gltf_set_text(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                        const char *text) {
    const char *old = ossa_json_string_of(ossa_json_member_of(object, key));
    if (old && text && strcmp(old, text) == 0) {
        return;
    }
    if (text && text[0]) {
        ossa_gltf_set(writer, object, key, ossa_gltf_text(writer, text));
    } else {
        ossa_json_remove(object, key);
    }
}

void ossa_gltf_set_bool(ossa_gltf_writer *writer, ossa_json *object, const char *key, bool value,
                        bool usual) {
    if (value != usual || ossa_json_member_of(object, key)) {
        ossa_gltf_set(writer, object, key, ossa_json_new_bool(ossa_gltf_arena(writer), value));
    }
}

static bool holds(const ossa_json *number, float value) {
    return ossa_json_type_of(number) == OSSA_JSON_NUMBER &&
           ossa_to_float(ossa_json_number_of(number)) == value;
}

void ossa_gltf_set_float(ossa_gltf_writer *writer, ossa_json *object, const char *key, float value,
                         float usual) {
    const ossa_json *old = ossa_json_member_of(object, key);
    if (old ? !holds(old, value) : value != usual) {
        ossa_gltf_set(writer, object, key, ossa_gltf_number(writer, value));
    }
}

void ossa_gltf_set_floats(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                          uint32_t count, const void *floats, const void *usual) {
    const float *values = floats, *usual_values = usual;
    const ossa_json *old = ossa_json_member_of(object, key);
    bool same = values && ossa_json_length_of(old) == count, is_usual = usual != NULL;
    for (uint32_t i = 0; values && i < count; i++) {
        same = same && holds(ossa_json_element_of(old, i), values[i]);
        is_usual = is_usual && values[i] == usual_values[i];
    }
    if (!values || count == 0 || (is_usual && !same)) {
        ossa_json_remove(object, key);
    } else if (!same) {
        ossa_json *list =
            ossa_gltf_set(writer, object, key, ossa_gltf_make(writer, OSSA_JSON_ARRAY));
        for (uint32_t i = 0; i < count; i++) {
            ossa_gltf_append(writer, list, ossa_gltf_number(writer, values[i]));
        }
    }
}

void ossa_gltf_declare(ossa_gltf_writer *writer, const char *list, const char *extension,
                       bool declared) {
    ossa_json *names = ossa_gltf_list(writer, writer->json, list);
    size_t count = 0;
    for (size_t n = 0; n < ossa_json_length_of(names); n++) {
        ossa_json *item = ossa_json_element_of(names, n);
        const char *name = ossa_json_string_of(item);
        bool same = name && strcmp(name, extension) == 0;
        if (!same || declared) {
            ossa_json_replace(names, count++, item);
        }
        declared = declared && !same;
    }
    ossa_json_truncate(names, count);
    if (declared) {
        ossa_gltf_append(writer, names, ossa_gltf_text(writer, extension));
    }
}
