// A parsed JSON document: all that ossa's readers ask of a parser. jansson.c implements it, and a
// web page can implement it with JSON.parse. Readers use it through cursor.h.
#ifndef OSSA_IO_JSON_H
#define OSSA_IO_JSON_H

#include "base/report.h"

typedef struct ossa_json ossa_json;

typedef enum ossa_json_type {
    OSSA_JSON_NULL,
    OSSA_JSON_BOOLEAN,
    OSSA_JSON_NUMBER,
    OSSA_JSON_STRING,
    OSSA_JSON_ARRAY,
    OSSA_JSON_OBJECT
} ossa_json_type;

// Parses UTF-8, with or without a byte-order mark. The tree is in the parser's own memory, and
// all its values and strings live until the root is destroyed.
ossa_result ossa_json_parse(const void *text, size_t size, ossa_json **root, ossa_report *report);
void ossa_json_destroy(ossa_json *root);

// Each of these accepts NULL and any type, and gives NULL or 0 for what is not there.
ossa_json_type ossa_json_type_of(const ossa_json *value);
double ossa_json_number_of(const ossa_json *value); // true is 1
const char *ossa_json_string_of(const ossa_json *value);
size_t ossa_json_length_of(const ossa_json *array);
const ossa_json *ossa_json_element_of(const ossa_json *array, size_t index);
const ossa_json *ossa_json_member_of(const ossa_json *object, const char *key);

// The key after `previous`, in the file's order; the first one for NULL.
const char *ossa_json_next_key(const ossa_json *object, const char *previous);

#endif
