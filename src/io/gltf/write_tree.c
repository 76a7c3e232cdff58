// Editing the JSON tree, with one failure for any allocation that does not succeed.
#include "io/gltf/write.h"

#include <string.h>

void *ossa_gltf_lasting(ossa_gltf_writer *writer, size_t count, size_t element_size) {
    void *memory =
        ossa_gltf_writing(writer) ? ossa_scene_alloc(writer->scene, count, element_size) : NULL;
    if (!memory) {
        ossa_gltf_out_of_memory(&writer->root);
    }
    return memory;
}

void *ossa_gltf_scratch(ossa_gltf_writer *writer, size_t count, size_t element_size) {
    return ossa_gltf_allocate(&writer->scratch, &writer->root, count, element_size);
}

static json_t *checked(ossa_gltf_writer *writer, int failed, json_t *value) {
    if (failed) {
        ossa_gltf_out_of_memory(&writer->root);
    }
    return failed ? NULL : value;
}

json_t *ossa_gltf_set(ossa_gltf_writer *writer, json_t *object, const char *key, json_t *value) {
    return checked(writer, json_object_set_new(object, key, value), value);
}

json_t *ossa_gltf_append(ossa_gltf_writer *writer, json_t *list, json_t *value) {
    return checked(writer, json_array_append_new(list, value), value);
}

json_t *ossa_gltf_object(ossa_gltf_writer *writer, json_t *object, const char *key) {
    json_t *member = json_object_get(object, key);
    return json_is_object(member) ? member : ossa_gltf_set(writer, object, key, json_object());
}

json_t *ossa_gltf_list(ossa_gltf_writer *writer, json_t *object, const char *key) {
    json_t *member = json_object_get(object, key);
    return json_is_array(member) ? member : ossa_gltf_set(writer, object, key, json_array());
}

json_t *ossa_gltf_item(ossa_gltf_writer *writer, json_t *list, size_t index) {
    json_t *item = json_array_get(list, index);
    if (json_is_object(item)) {
        return item;
    }
    json_t *added = json_object();
    return item ? checked(writer, json_array_set_new(list, index, added), added)
                : ossa_gltf_append(writer, list, added);
}

void ossa_gltf_trim(json_t *object, const char *key, size_t count) {
    json_t *member = json_object_get(object, key);
    for (size_t size = json_array_size(member); size > count; size--) {
        json_array_remove(member, size - 1);
    }
    if (json_array_size(member) == 0 && json_object_size(member) == 0) {
        json_object_del(object, key);
    }
}

uint32_t ossa_gltf_index_of(const json_t *value) {
    double number = json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number < OSSA_NONE ? (uint32_t)number : OSSA_NONE;
}

uint32_t ossa_gltf_get_index(const json_t *object, const char *key) {
    return ossa_gltf_index_of(json_object_get(object, key));
}

// Names from other formats, or from code, need not be UTF-8.
json_t *ossa_gltf_text(ossa_gltf_writer *writer, const char *text) {
    json_t *string = json_string(text ? text : "");
    char *copy = string || !text ? NULL : ossa_gltf_scratch(writer, strlen(text) + 1, 1);
    if (copy) {
        ossa_make_printable(memcpy(copy, text, strlen(text) + 1));
        string = json_string(copy);
    }
    return string;
}

void ossa_gltf_set_index(ossa_gltf_writer *writer, json_t *object, const char *key,
                         uint32_t index) {
    if (index == OSSA_NONE) {
        json_object_del(object, key);
    } else {
        ossa_gltf_set(writer, object, key, json_integer(index));
    }
}

void ossa_gltf_set_text(ossa_gltf_writer *writer, json_t *object, const char *key,
                        const char *text) {
    const char *old = json_string_value(json_object_get(object, key));
    if (old && text && strcmp(old, text) == 0) {
        return;
    }
    if (text && text[0]) {
        ossa_gltf_set(writer, object, key, ossa_gltf_text(writer, text));
    } else {
        json_object_del(object, key);
    }
}

static bool holds(const json_t *number, float value) {
    return json_is_number(number) && (float)json_number_value(number) == value;
}

void ossa_gltf_set_float(ossa_gltf_writer *writer, json_t *object, const char *key, float value,
                         float usual) {
    json_t *old = json_object_get(object, key);
    if (old ? !holds(old, value) : value != usual) {
        ossa_gltf_set(writer, object, key, json_real(value));
    }
}

void ossa_gltf_set_floats(ossa_gltf_writer *writer, json_t *object, const char *key, uint32_t count,
                          const void *floats, const void *usual) {
    const float *values = floats, *usual_values = usual;
    json_t *old = json_object_get(object, key);
    bool same = values && json_array_size(old) == count, is_usual = usual != NULL;
    for (uint32_t i = 0; values && i < count; i++) {
        same = same && holds(json_array_get(old, i), values[i]);
        is_usual = is_usual && values[i] == usual_values[i];
    }
    if (!values || count == 0 || (is_usual && !same)) {
        json_object_del(object, key);
    } else if (!same) {
        json_t *list = ossa_gltf_set(writer, object, key, json_array());
        for (uint32_t i = 0; i < count; i++) {
            ossa_gltf_append(writer, list, json_real(values[i]));
        }
    }
}

void ossa_gltf_declare(ossa_gltf_writer *writer, const char *list, const char *extension,
                       bool declared) {
    json_t *names = ossa_gltf_list(writer, writer->json, list);
    for (size_t n = json_array_size(names); n-- > 0;) {
        const char *name = json_string_value(json_array_get(names, n));
        if (name && strcmp(name, extension) == 0) {
            json_array_remove(names, n);
        }
    }
    if (declared) {
        ossa_gltf_append(writer, names, json_string(extension));
    }
}
