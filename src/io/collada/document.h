// What lies between XML and a scene: references, lists of numbers, and the sources that hold them.
#ifndef OSSA_IO_COLLADA_DOCUMENT_H
#define OSSA_IO_COLLADA_DOCUMENT_H

#include "io/common/lookup.h"
#include "io/common/xml.h"

typedef struct ossa_collada_document {
    ossa_import *import;
    const ossa_xml *root;
    ossa_lookup by_id;
    OSSA_LIST(const ossa_xml *) identified;
} ossa_collada_document;

// Parses the import's file. Check the import for failure.
ossa_collada_document ossa_collada_open(ossa_import *import);

// Fails with the element's line and name.
void ossa_collada_fail(const ossa_collada_document *document, const ossa_xml *element,
                       const char *format, ...) OSSA_PRINTF(3, 4);

// The element of that name that "#id" or "id" stands for, or NULL. Exporters give one id to things
// of different kinds, so the name is part of the question.
const ossa_xml *ossa_collada_find(const ossa_collada_document *document, const char *name,
                                  const char *url);

// The same for an attribute of `element`. It warns when that refers to nothing.
const ossa_xml *ossa_collada_follow(const ossa_collada_document *document, const ossa_xml *element,
                                    const char *attribute, const char *name);

// A URL with its %XX escapes undone, in the import's scratch.
const char *ossa_collada_unescape(const ossa_collada_document *document, const char *url);

// Its name, or else its id.
const char *ossa_collada_name(const ossa_xml *element);

double ossa_collada_number(const ossa_xml *element, const char *attribute, double fallback);

// An attribute that is a count or a place, or else `fallback`.
uint32_t ossa_collada_count(const ossa_xml *element, const char *attribute, uint32_t fallback);

// These lists are in the import's scratch. They are empty for NULL, and after a failure.

typedef OSSA_LIST(float) ossa_collada_floats;
typedef OSSA_LIST(uint32_t) ossa_collada_indices; // a negative one is OSSA_NONE
typedef OSSA_LIST(ossa_text) ossa_collada_names;

ossa_collada_floats ossa_collada_read_floats(const ossa_collada_document *document,
                                             const ossa_xml *element);

// Appends to the list.
void ossa_collada_read_indices(const ossa_collada_document *document, const ossa_xml *element,
                               ossa_collada_indices *indices);

// The <input> of that semantic among the element's children, or NULL.
const ossa_xml *ossa_collada_input(const ossa_xml *element, const char *semantic);

// The <source> of an input, which may be NULL. It fails when the input refers to nothing.
const ossa_xml *ossa_collada_source_of(const ossa_collada_document *document,
                                       const ossa_xml *input);

typedef struct ossa_collada_values {
    float *numbers;
    uint32_t count, width;
} ossa_collada_values;

// A source's values as its accessor picks them, each cut to `width` numbers or filled up with
// `filler`. A width of 0 keeps their own.
ossa_collada_values ossa_collada_read_source(const ossa_collada_document *document,
                                             const ossa_xml *source, uint32_t width, float filler);
ossa_collada_names ossa_collada_read_names(const ossa_collada_document *document,
                                           const ossa_xml *source);

#endif
