// Making, changing and printing a tree. Values are in an arena, so they may be shared or dropped
// freely. Every call accepts NULL, which follows a failure that the arena remembers.
#ifndef OSSA_IO_JSON_EDIT_H
#define OSSA_IO_JSON_EDIT_H

#include "io/json/json.h"

ossa_json *ossa_json_new(ossa_arena *arena, ossa_json_type type); // empty, false or 0
ossa_json *ossa_json_new_bool(ossa_arena *arena, bool value);

// A whole number prints exactly, and any other with a float's precision.
ossa_json *ossa_json_new_number(ossa_arena *arena, double number);

// Bytes that are not UTF-8 count as Latin-1, so that names which differed still do.
ossa_json *ossa_json_new_string(ossa_arena *arena, const char *text);

// Copies the arrays and objects. Their keys, strings and numbers stay the original's.
ossa_json *ossa_json_copy(ossa_arena *arena, const ossa_json *value);

// Both return the value, or NULL.
ossa_json *ossa_json_set(ossa_arena *arena, ossa_json *object, const char *key, ossa_json *value);
ossa_json *ossa_json_append(ossa_arena *arena, ossa_json *array, ossa_json *value);

// These leave alone what is not there.
void ossa_json_replace(ossa_json *array, size_t index, ossa_json *value);
void ossa_json_remove(ossa_json *object, const char *key);
void ossa_json_truncate(ossa_json *value, size_t count); // an array's items or an object's members

bool ossa_json_equal(const ossa_json *a, const ossa_json *b);

// Returns the size of the compact text, and writes it, with no terminator, unless `text` is NULL.
// A number that was parsed keeps its spelling.
size_t ossa_json_print(const ossa_json *value, char *text);

// The same with a terminator, in the arena.
const char *ossa_json_to_text(ossa_arena *arena, const ossa_json *value);

#endif
