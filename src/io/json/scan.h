// All that ossa asks of a JSON parser: the tokens of a text, in order. yajl.c implements it, and
// host.c leaves it to a web page.
#ifndef OSSA_IO_JSON_SCAN_H
#define OSSA_IO_JSON_SCAN_H

#include "io/json/json.h"

typedef struct ossa_json_builder ossa_json_builder;

// Refuses what is not JSON. It stops, and returns OSSA_OK, when the builder returns false.
ossa_result ossa_json_scan(const char *text, size_t size, ossa_arena *scratch,
                           ossa_json_builder *builder, ossa_report *report);

// Takes a value or a key, or opens an array or an object. The text is a string without its
// escapes, or any other value as it is spelled.
bool ossa_json_take(ossa_json_builder *builder, ossa_json_type type, const char *text, size_t size);
bool ossa_json_take_end(ossa_json_builder *builder);

#endif
