// A JSON document as a tree in an arena. Readers use it through cursor.h, and writers through
// edit.h. Nothing here depends on the locale.
#ifndef OSSA_IO_JSON_H
#define OSSA_IO_JSON_H

#include "base/memory.h"

typedef struct ossa_json ossa_json;

typedef enum ossa_json_type {
    OSSA_JSON_NULL,
    OSSA_JSON_BOOLEAN,
    OSSA_JSON_NUMBER,
    OSSA_JSON_STRING,
    OSSA_JSON_ARRAY,
    OSSA_JSON_OBJECT
} ossa_json_type;

// Parses UTF-8, with or without a byte-order mark. Half a surrogate pair becomes U+FFFD, and of a
// repeated key the last value counts.
ossa_result ossa_json_parse(const void *text, size_t size, ossa_arena *arena, ossa_json **root,
                            ossa_report *report);

// Each of these accepts NULL and any type, and gives NULL or 0 for what is not there.
ossa_json_type ossa_json_type_of(const ossa_json *value);
double ossa_json_number_of(const ossa_json *value); // true is 1
const char *ossa_json_string_of(const ossa_json *value);
size_t ossa_json_length_of(const ossa_json *array);
ossa_json *ossa_json_element_of(const ossa_json *array, size_t index);
size_t ossa_json_key_count(const ossa_json *object);
ossa_json *ossa_json_member_of(const ossa_json *object, const char *key);

// The key after `previous`, in the file's order; the first one for NULL.
const char *ossa_json_next_key(const ossa_json *object, const char *previous);

// Whether the file gave that key more than once.
bool ossa_json_is_repeated(const ossa_json *object, const char *key);

#endif
