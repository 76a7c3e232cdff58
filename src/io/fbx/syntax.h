// The first stage: either form of FBX as a tree of records. A record's values stay in the file
// until they are asked for, so that what ossa does not use is never inflated or parsed.
#ifndef OSSA_IO_FBX_SYNTAX_H
#define OSSA_IO_FBX_SYNTAX_H

#include "io/common/import.h"

enum { OSSA_FBX_MAX_DEPTH = 64 };

typedef struct ossa_fbx_record {
    const char *name, *values;
    uint32_t name_length, values_length;
    struct ossa_fbx_record *children, *next;
} ossa_fbx_record;

typedef struct ossa_fbx_document {
    ossa_import *import;
    bool binary, big_endian;
    uint32_t version; // such as 7400
    ossa_fbx_record root;
} ossa_fbx_document;

// Each fills in a document that has only its import.
void ossa_fbx_parse_binary(ossa_fbx_document *document);
void ossa_fbx_parse_text(ossa_fbx_document *document);

// Fails with the line or the byte at which `place` lies in the file.
void ossa_fbx_fail(const ossa_fbx_document *document, const char *place, const char *format, ...)
    OSSA_PRINTF(3, 4);

static inline ossa_text ossa_fbx_name(const ossa_fbx_record *record) {
    return (ossa_text){record->name, record->name_length};
}

// The first of that name from `record` on, or among its children. Both accept NULL.
const ossa_fbx_record *ossa_fbx_find(const ossa_fbx_record *record, const char *name);
static inline const ossa_fbx_record *ossa_fbx_child(const ossa_fbx_record *record,
                                                    const char *name) {
    return record ? ossa_fbx_find(record->children, name) : NULL;
}

#define OSSA_FBX_EACH(child, parent, name)                                                         \
    for (const ossa_fbx_record *(child) = ossa_fbx_child(parent, name); (child);                   \
         (child) = ossa_fbx_find((child)->next, name))

// An unsigned number of 1, 2, 4 or 8 bytes, in the file's byte order.
static inline uint64_t ossa_fbx_load(const ossa_fbx_document *document, const char *bytes,
                                     size_t size) {
    uint64_t number = 0;
    if (!document->big_endian && size >= 4) {
        uint32_t halves[2] = {0, 0};
        memcpy(&halves[0], bytes, 4);
        memcpy(&halves[size / 8], bytes + size - 4, 4);
        return (uint64_t)halves[1] << 32 | halves[0];
    }
    for (size_t b = 0; b < size; b++) {
        number = number << 8 | (uint8_t)bytes[document->big_endian ? b : size - 1 - b];
    }
    return number;
}

typedef enum ossa_fbx_value_kind {
    OSSA_FBX_END,
    OSSA_FBX_NUMBER,
    OSSA_FBX_LETTER, // a flag such as Y or N, or a key's interpolation; its number is its code
    OSSA_FBX_STRING,
    OSSA_FBX_ARRAY // in a binary file; its text starts at the letter of its type
} ossa_fbx_value_kind;

typedef struct ossa_fbx_value {
    ossa_fbx_value_kind kind;
    ossa_number number;
    ossa_text text;
} ossa_fbx_value;

// The values of a record that have not been taken yet.
typedef struct ossa_fbx_values {
    const ossa_fbx_document *document;
    const char *at, *end;
} ossa_fbx_values;

// A record of NULL has none.
ossa_fbx_values ossa_fbx_values_of(const ossa_fbx_document *document,
                                   const ossa_fbx_record *record);
ossa_fbx_value ossa_fbx_take(ossa_fbx_values *values);

// The next value, or else `fallback`. A flag is 0 or 1.
double ossa_fbx_take_number(ossa_fbx_values *values, double fallback);

// The first value of the record's child.
double ossa_fbx_number(const ossa_fbx_document *document, const ossa_fbx_record *record,
                       const char *child, double fallback);
ossa_text ossa_fbx_string(const ossa_fbx_document *document, const ossa_fbx_record *record,
                          const char *child);

// A terminated copy, without the text form's escapes.
const char *ossa_fbx_copy_string(const ossa_fbx_document *document, ossa_text text);

typedef enum ossa_fbx_element {
    OSSA_FBX_FLOATS,
    OSSA_FBX_INTEGERS, // uint32_t; a negative one wraps round
    OSSA_FBX_TICKS,    // int64_t
    OSSA_FBX_KEY_DATA  // floats, which the text form writes as the integers that have their bits
} ossa_fbx_element;

typedef struct ossa_fbx_array {
    void *items;
    uint32_t count;
} ossa_fbx_array;

// All the numbers of a record, in the import's scratch, whether it has an array or, as in version
// 6, a list. It is empty for NULL, and after a failure; an empty one has no `items`.
ossa_fbx_array ossa_fbx_read_array(const ossa_fbx_document *document, const ossa_fbx_record *record,
                                   ossa_fbx_element element);

#endif
