// An XML document as a tree of elements. The scanning is all that ossa asks of a parser:
// xml_expat.c has it from expat, and in WebAssembly xml_host.c leaves it to the page.
#ifndef OSSA_IO_COMMON_XML_H
#define OSSA_IO_COMMON_XML_H

#include "io/common/import.h"

typedef struct ossa_xml {
    const char *name;              // without a namespace's prefix
    const char *const *attributes; // names and values in turn, and then NULL
    ossa_text text;                // of an element without children; trimmed, and terminated too
    uint32_t line;                 // 0 when the parser does not say
    struct ossa_xml *parent, *children, *next;
} ossa_xml;

// The root, in the import's memory; NULL after a failure.
const ossa_xml *ossa_xml_parse(ossa_import *import);

// All of these accept NULL. The first element of that name from `element` on, or among its
// children.
const ossa_xml *ossa_xml_find(const ossa_xml *element, const char *name);
const ossa_xml *ossa_xml_child(const ossa_xml *element, const char *name);

// The next element in the file's order that lies within `top`.
const ossa_xml *ossa_xml_following(const ossa_xml *element, const ossa_xml *top);

// "" when there is none.
const char *ossa_xml_attribute(const ossa_xml *element, const char *name);
const char *ossa_xml_text(const ossa_xml *element);

static inline bool ossa_xml_is(const ossa_xml *element, const char *name) {
    return element && strcmp(element->name, name) == 0;
}

#define OSSA_XML_EACH(child, parent, name)                                                         \
    for (const ossa_xml *(child) = ossa_xml_child(parent, name); (child);                          \
         (child) = ossa_xml_find((child)->next, name))

// For parsers

typedef struct ossa_xml_builder {
    ossa_import *import;
    ossa_xml *root, *open, **link;
    char *text; // of the open element so far
    size_t text_length, text_capacity;
} ossa_xml_builder;

// Calls the three below for what is in the import's file, or fails the import.
void ossa_xml_scan(ossa_xml_builder *builder);

// Strings are UTF-8, and are copied.
void ossa_xml_open(ossa_xml_builder *builder, const char *name, const char *const *attributes,
                   uint32_t line);
void ossa_xml_add_text(ossa_xml_builder *builder, const char *text, size_t length);
void ossa_xml_close(ossa_xml_builder *builder);

#endif
