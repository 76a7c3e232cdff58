// Expat has memory of its own, which stays small since it is fed a piece at a time.
#include "io/common/xml.h"

#include <expat.h>

enum { PIECE_SIZE = 64 * 1024 };

static void on_start(void *parser, const char *name, const char **attributes) {
    ossa_xml_open(XML_GetUserData(parser), name, attributes,
                  (uint32_t)XML_GetCurrentLineNumber(parser));
}

static void on_end(void *parser, const char *name) {
    (void)name;
    ossa_xml_close(XML_GetUserData(parser));
}

static void on_text(void *parser, const char *text, int length) {
    ossa_xml_add_text(XML_GetUserData(parser), text, (size_t)length);
}

// Entities could name other files, or expand without end, and no exporter writes any.
static void on_doctype(void *parser, const char *name, const char *system, const char *public,
                       int has_declarations) {
    (void)name, (void)system, (void)public;
    if (has_declarations) {
        ossa_xml_builder *builder = XML_GetUserData(parser);
        ossa_import_fail(builder->import, OSSA_ERROR_UNSUPPORTED,
                         "line %u: a DOCTYPE with declarations is not read: remove it",
                         (uint32_t)XML_GetCurrentLineNumber(parser));
        XML_StopParser(parser, XML_FALSE);
    }
}

// What follows the root, such as padding, is no error.
static enum XML_Error scan_as(ossa_xml_builder *builder, const char *encoding, uint32_t *line) {
    XML_Parser parser = XML_ParserCreate(encoding);
    if (!parser) {
        return XML_ERROR_NO_MEMORY;
    }
    XML_SetUserData(parser, builder);
    XML_UseParserAsHandlerArg(parser);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);
    ossa_text rest = ossa_text_of_file(builder->import->input->data, builder->import->input->size);
    for (*line = 0; !ossa_text_is_utf16(rest) && rest.length > 0 && ossa_is_space(*rest.start);
         rest.length--) {
        *line += *rest.start++ == '\n';
    }
    bool going = true;
    while (going && ossa_import_ok(builder->import)) {
        size_t size = rest.length < PIECE_SIZE ? rest.length : PIECE_SIZE;
        going = XML_Parse(parser, rest.start, (int)size, size == 0) == XML_STATUS_OK && size > 0;
        rest = (ossa_text){rest.start + size, rest.length - size};
    }
    enum XML_Error error =
        builder->root && !builder->open ? XML_ERROR_NONE : XML_GetErrorCode(parser);
    *line += (uint32_t)XML_GetCurrentLineNumber(parser);
    XML_ParserFree(parser);
    return error;
}

void ossa_xml_scan(ossa_xml_builder *builder) {
    uint32_t line = 0;
    enum XML_Error error = scan_as(builder, NULL, &line);
    if (error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INVALID_TOKEN) {
        // Exporters on Windows write names and paths in its code page, whatever they declare.
        *builder = (ossa_xml_builder){.import = builder->import};
        error = scan_as(builder, "ISO-8859-1", &line);
    }
    builder->import->arena.failed |= error == XML_ERROR_NO_MEMORY;
    if (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
        error == XML_ERROR_PARTIAL_CHAR || error == XML_ERROR_UNCLOSED_CDATA_SECTION) {
        ossa_import_fail(
            builder->import, OSSA_ERROR_MALFORMED, "line %u: the file is cut short%s%s", line,
            builder->open ? ", within " : "", builder->open ? builder->open->name : "");
    } else if (error != XML_ERROR_NONE) {
        ossa_import_fail(builder->import, OSSA_ERROR_MALFORMED, "line %u: XML: %s", line,
                         XML_ErrorString(error));
    }
}
