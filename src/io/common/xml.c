#include "io/common/xml.h"

void ossa_xml_open(ossa_xml_builder *builder, const char *name, const char *const *attributes,
                   uint32_t line) {
    ossa_import *import = builder->import;
    size_t count = 0;
    while (attributes[count]) {
        count++;
    }
    ossa_xml *element = OSSA_IMPORT_NEW(import, ossa_xml, 1);
    const char **copies = OSSA_IMPORT_NEW(import, const char *, count + 1);
    if (!ossa_import_ok(import)) {
        return;
    }
    for (size_t a = 0; a < count; a++) {
        copies[a] = ossa_text_copy(&import->arena, ossa_text_of(attributes[a]));
    }
    const char *colon = strrchr(name, ':');
    *element =
        (ossa_xml){.name = ossa_text_copy(&import->arena, ossa_text_of(colon ? colon + 1 : name)),
                   .attributes = copies,
                   .text = {"", 0},
                   .line = line,
                   .parent = builder->open};
    *(builder->root ? builder->link : &builder->root) = element;
    builder->open = element;
    builder->link = &element->children;
    builder->text_length = 0;
}

void ossa_xml_add_text(ossa_xml_builder *builder, const char *text, size_t length) {
    if (!builder->open || builder->open->children || length == 0) {
        return;
    }
    if (length > builder->text_capacity - builder->text_length) {
        size_t capacity = builder->text_length * 2 + length + 256;
        char *grown = OSSA_SCRATCH_NEW(builder->import, char, capacity);
        if (!grown) {
            return;
        }
        builder->text = builder->text ? memcpy(grown, builder->text, builder->text_length) : grown;
        builder->text_capacity = capacity;
    }
    memcpy(builder->text + builder->text_length, text, length);
    builder->text_length += length;
}

void ossa_xml_close(ossa_xml_builder *builder) {
    ossa_xml *element = builder->open;
    if (!element || !ossa_import_ok(builder->import)) {
        return;
    }
    ossa_text text = ossa_text_trim((ossa_text){builder->text, builder->text_length});
    element->text = ossa_text_of(ossa_text_copy(&builder->import->arena, text));
    builder->open = element->parent;
    builder->link = &element->next;
    builder->text_length = 0;
}

const ossa_xml *ossa_xml_parse(ossa_import *import) {
    ossa_xml_builder builder = {.import = import};
    ossa_xml_scan(&builder);
    ossa_import_clear_scratch(import);
    return ossa_import_ok(import) ? builder.root : NULL;
}

const ossa_xml *ossa_xml_find(const ossa_xml *element, const char *name) {
    while (element && !ossa_xml_is(element, name)) {
        element = element->next;
    }
    return element;
}

const ossa_xml *ossa_xml_child(const ossa_xml *element, const char *name) {
    return element ? ossa_xml_find(element->children, name) : NULL;
}

const ossa_xml *ossa_xml_following(const ossa_xml *element, const ossa_xml *top) {
    if (element && element->children) {
        return element->children;
    }
    while (element != top && element && !element->next) {
        element = element->parent;
    }
    return element != top && element ? element->next : NULL;
}

const char *ossa_xml_attribute(const ossa_xml *element, const char *name) {
    for (size_t a = 0; element && element->attributes[a]; a += 2) {
        if (strcmp(element->attributes[a], name) == 0) {
            return element->attributes[a + 1];
        }
    }
    return "";
}

const char *ossa_xml_text(const ossa_xml *element) {
    return element ? element->text.start : "";
}
