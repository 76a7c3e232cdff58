#include "io/collada/document.h"

#include "base/names.h"
#include <stdarg.h>
#include <stdio.h>

static uint64_t key_of(const char *name, const char *id) {
    return ossa_hash(ossa_key_of_text(ossa_text_of(name)), id, strlen(id));
}

ossa_collada_document ossa_collada_open(ossa_import *import) {
    ossa_collada_document document = {.import = import, .root = ossa_xml_parse(import)};
    if (!ossa_xml_is(document.root, "COLLADA")) {
        ossa_import_fail(import, OSSA_ERROR_MALFORMED, "the file is XML, but not COLLADA");
    }
    for (const ossa_xml *element = document.root; element && ossa_import_ok(import);
         element = ossa_xml_following(element, document.root)) {
        const char *id = ossa_xml_attribute(element, "id");
        if (id[0]) {
            ossa_lookup_add(&document.by_id, &import->arena, key_of(element->name, id),
                            document.identified.count);
            OSSA_LIST_ADD(&import->arena, document.identified, element);
        }
    }
    return document;
}

void ossa_collada_fail(const ossa_collada_document *document, const ossa_xml *element,
                       const char *format, ...) {
    char message[OSSA_MESSAGE_CAPACITY], line[32] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (element->line > 0) {
        snprintf(line, sizeof line, "line %u: ", element->line);
    }
    ossa_import_fail(document->import, OSSA_ERROR_MALFORMED, "%s<%s>: %s", line, element->name,
                     message);
}

static int hex_digit(char c) {
    c = ossa_lower_case(c);
    return c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

const char *ossa_collada_unescape(const ossa_collada_document *document, const char *url) {
    char *plain = OSSA_SCRATCH_NEW(document->import, char, strlen(url) + 1);
    for (size_t length = 0; plain && *url; length++) {
        int high = url[0] == '%' ? hex_digit(url[1]) : -1, low = high >= 0 ? hex_digit(url[2]) : -1;
        plain[length] = (char)(low < 0 ? *url : high * 16 + low);
        url += low < 0 ? 1 : 3;
    }
    return plain ? plain : "";
}

const ossa_xml *ossa_collada_find(const ossa_collada_document *document, const char *name,
                                  const char *url) {
    const char *id = url[0] == '#' ? url + 1 : url;
    uint32_t index = ossa_lookup_find(&document->by_id, key_of(name, id));
    if (index == OSSA_NONE && strchr(id, '%')) {
        index =
            ossa_lookup_find(&document->by_id, key_of(name, ossa_collada_unescape(document, id)));
    }
    return index < document->identified.count ? document->identified.items[index] : NULL;
}

const ossa_xml *ossa_collada_follow(const ossa_collada_document *document, const ossa_xml *element,
                                    const char *attribute, const char *name) {
    const char *url = ossa_xml_attribute(element, attribute);
    const ossa_xml *found = ossa_collada_find(document, name, url);
    if (element && !found && ossa_import_spend(document->import, 4096)) {
        OSSA_IMPORT_WARN(document->import, "<%s>: the file has no %s \"%s\", so it is left out",
                         element->name, name, url);
    }
    return found;
}

const char *ossa_collada_name(const ossa_xml *element) {
    const char *name = ossa_xml_attribute(element, "name");
    return name[0] ? name : ossa_xml_attribute(element, "id");
}

double ossa_collada_number(const ossa_xml *element, const char *attribute, double fallback) {
    ossa_text_to_number(ossa_text_trim(ossa_text_of(ossa_xml_attribute(element, attribute))),
                        &fallback);
    return fallback;
}

uint32_t ossa_collada_count(const ossa_xml *element, const char *attribute, uint32_t fallback) {
    double number = ossa_collada_number(element, attribute, -1);
    return number >= 0 && number <= INT32_MAX ? (uint32_t)number : fallback;
}
