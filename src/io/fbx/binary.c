// The binary form. A record is where it ends, how many values it has and their length in bytes,
// its name, the values, and then its children, which a header of zeros closes.
#include "io/fbx/syntax.h"

enum { ENDIAN_AT = 22, VERSION_AT = 23, FIRST_RECORD_AT = 27 };

typedef struct binary_parser {
    ossa_fbx_document *document;
    const char *file;
    size_t size, at;
    size_t field; // the bytes in each number of a header
} binary_parser;

static void fail_cut_short(const binary_parser *parser, ossa_text within) {
    ossa_import_fail(parser->document->import, OSSA_ERROR_MALFORMED,
                     "the file is cut short: it ends after %zu bytes%s%.*s", parser->size,
                     within.length > 0 ? ", within " : "", OSSA_TEXT_SHOWN(within));
}

// Reads a header and steps over its values. Returns where the record ends, or 0 for none.
static size_t read_header(binary_parser *parser, size_t limit, ossa_fbx_record *record) {
    const char *header = parser->file + parser->at;
    uint64_t end = ossa_fbx_load(parser->document, header, parser->field);
    uint64_t length = ossa_fbx_load(parser->document, header + 2 * parser->field, parser->field);
    size_t name_length = (uint8_t)header[3 * parser->field];
    parser->at += 3 * parser->field + 1;
    if (end == 0) {
        return 0;
    }
    ossa_text name = {parser->file + parser->at, name_length};
    if (end > parser->size && limit == parser->size) {
        fail_cut_short(parser, name_length <= limit - parser->at ? name : (ossa_text){0});
        return 0;
    }
    if (end > limit || end < parser->at + name_length || length > end - parser->at - name_length) {
        ossa_fbx_fail(parser->document, header, "a record does not fit where it lies");
        return 0;
    }
    *record = (ossa_fbx_record){.name = name.start,
                                .name_length = (uint32_t)name_length,
                                .values = name.start + name_length,
                                .values_length = (uint32_t)length};
    parser->at += name_length + (size_t)length;
    return (size_t)end;
}

// Returns whether a header of zeros closed them, which some exporters leave out.
// NOLINTNEXTLINE(misc-no-recursion): to OSSA_FBX_MAX_DEPTH
static bool read_children(binary_parser *parser, ossa_fbx_record *parent, size_t limit, int depth) {
    ossa_import *import = parser->document->import;
    ossa_fbx_record **link = &parent->children;
    while (limit - parser->at > 3 * parser->field && ossa_import_ok(import)) {
        ossa_fbx_record read;
        size_t end = read_header(parser, limit, &read);
        ossa_fbx_record *record = end > 0 ? OSSA_IMPORT_NEW(import, ossa_fbx_record, 1) : NULL;
        if (!record) {
            return true;
        }
        *record = read;
        *link = record;
        link = &record->next;
        if (depth == OSSA_FBX_MAX_DEPTH) {
            ossa_fbx_fail(parser->document, record->name, "records are nested too deeply");
        }
        read_children(parser, record, end, depth + 1);
        parser->at = end;
    }
    return false;
}

void ossa_fbx_parse_binary(ossa_fbx_document *document) {
    const ossa_input *input = document->import->input;
    binary_parser parser = {document, (const char *)input->data, input->size, FIRST_RECORD_AT, 4};
    if (input->size < FIRST_RECORD_AT) {
        fail_cut_short(&parser, (ossa_text){0});
        return;
    }
    if (memcmp(input->data + ENDIAN_AT - 2, "\0\x1A", 2) != 0 || input->data[ENDIAN_AT] > 1) {
        ossa_import_fail(document->import, OSSA_ERROR_MALFORMED,
                         "the binary header is damaged, as happens when a file is saved or sent "
                         "as text: get the file again");
        return;
    }
    document->binary = true;
    document->big_endian = input->data[ENDIAN_AT] == 1;
    document->version = (uint32_t)ossa_fbx_load(document, parser.file + VERSION_AT, 4);
    parser.field = document->version >= 7500 ? 8 : 4;
    bool closed = read_children(&parser, &document->root, input->size, 0);
    if (!closed && (document->version < 7000 || !ossa_fbx_child(&document->root, "Connections"))) {
        fail_cut_short(&parser, (ossa_text){0});
    }
}
