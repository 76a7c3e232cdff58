// json.h on jansson: an ossa_json is a json_t.
#include "io/json/json.h"

#include <jansson.h>
#include <string.h>

enum { MAX_VALUES = 1 << 24 };

static json_t *unwrap(const ossa_json *value) {
    return (json_t *)value;
}

// Counts the commas and opening brackets outside strings. The tree costs up to 80 times the text.
static bool has_too_many_values(const char *text, size_t size) {
    size_t count = 0;
    bool in_string = false;
    for (size_t i = 0; i < size && count <= MAX_VALUES; i++) {
        if (in_string) {
            in_string = text[i] != '"';
            i += text[i] == '\\';
        } else {
            in_string = text[i] == '"';
            count += text[i] == ',' || text[i] == '[' || text[i] == '{';
        }
    }
    return count > MAX_VALUES;
}

static json_t *parse(const char *text, size_t size, json_error_t *error) {
    json_t *root = json_loadb(text, size, JSON_ALLOW_NUL, error);
    if (!root && json_error_code(error) == json_error_numeric_overflow) { // a 64-bit id, say
        root = json_loadb(text, size, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, error);
    }
    return root;
}

ossa_result ossa_json_parse(const void *text, size_t size, ossa_json **root, ossa_report *report) {
    const char *start = size ? text : "";
    size_t mark = size >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *root = NULL;
    if (size > MAX_VALUES && has_too_many_values(start, size)) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "the JSON is past the limit of %d values",
                         MAX_VALUES);
    }
    json_error_t error = {0};
    *root = (ossa_json *)parse(start + mark, size - mark, &error);
    if (*root) {
        return OSSA_OK;
    }
    if (size >= 2 && (memchr(start, 0, 2) || memchr(start, 0xFF, 2))) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "the JSON is not UTF-8: is it UTF-16?");
    }
    if (error.text[0] == '\0' || json_error_code(&error) == json_error_out_of_memory) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    bool too_deep = json_error_code(&error) == json_error_stack_overflow;
    return OSSA_FAIL(report, too_deep ? OSSA_ERROR_LIMIT : OSSA_ERROR_MALFORMED,
                     "JSON line %d, column %d: %s", error.line, error.column, error.text);
}

void ossa_json_destroy(ossa_json *root) {
    json_decref(unwrap(root));
}

ossa_json_type ossa_json_type_of(const ossa_json *value) {
    switch (value ? json_typeof(unwrap(value)) : JSON_NULL) {
    case JSON_OBJECT:
        return OSSA_JSON_OBJECT;
    case JSON_ARRAY:
        return OSSA_JSON_ARRAY;
    case JSON_STRING:
        return OSSA_JSON_STRING;
    case JSON_INTEGER:
    case JSON_REAL:
        return OSSA_JSON_NUMBER;
    case JSON_TRUE:
    case JSON_FALSE:
        return OSSA_JSON_BOOLEAN;
    default:
        return OSSA_JSON_NULL;
    }
}

double ossa_json_number_of(const ossa_json *value) {
    return json_is_true(unwrap(value)) ? 1 : json_number_value(unwrap(value));
}

const char *ossa_json_string_of(const ossa_json *value) {
    return json_string_value(unwrap(value));
}

size_t ossa_json_length_of(const ossa_json *array) {
    return json_array_size(unwrap(array));
}

const ossa_json *ossa_json_element_of(const ossa_json *array, size_t index) {
    return (const ossa_json *)json_array_get(unwrap(array), index);
}

const ossa_json *ossa_json_member_of(const ossa_json *object, const char *key) {
    return (const ossa_json *)json_object_get(unwrap(object), key);
}

const char *ossa_json_next_key(const ossa_json *object, const char *previous) {
    json_t *members = unwrap(object);
    return json_object_iter_key(
        previous ? json_object_iter_next(members, json_object_iter_at(members, previous))
                 : json_object_iter(members));
}
