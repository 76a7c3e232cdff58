// What an ossa_json is made of, for this folder alone.
#ifndef OSSA_IO_JSON_TREE_H
#define OSSA_IO_JSON_TREE_H

#include "io/json/json.h"

typedef struct ossa_json_entry {
    const char *key; // NULL in an array
    ossa_json *value;
    bool repeated;
} ossa_json_entry;

struct ossa_json {
    ossa_json_type type;
    uint32_t count; // of entries, or of the text's bytes
    union {
        struct {
            const char *text; // a string, or a number as its file spelled it, or NULL
            double number;
        };
        struct {
            ossa_json_entry *entries;
            size_t capacity;
            const uint32_t *by_key; // the places of a large object's entries, sorted; or NULL
        };
    };
};

ossa_json_entry *ossa_json_find(const ossa_json *object, const char *key);

// Merges a parsed object's repeated keys, and indexes a large one. False when memory runs out.
bool ossa_json_settle_keys(ossa_json *object, ossa_arena *arena);

#endif
