// The text form: `Name: value, value { children }`, with comments from a semicolon on. Values run
// over any number of lines, until the next name or brace.
#include "io/fbx/syntax.h"

typedef struct text_parser {
    ossa_fbx_document *document;
    const char *end;
    const char *floor;     // no name starts before this
    ossa_fbx_record *open; // whose values are being passed, or NULL
    int depth;
    struct level {
        ossa_fbx_record *record, **link;
    } levels[OSSA_FBX_MAX_DEPTH];
} text_parser;

static const char *next_mark(const char *at, const char *end) {
    static const bool marks[256] = {
        [':'] = true, ['{'] = true, ['}'] = true, ['"'] = true, [';'] = true};
    while (at < end && !marks[(uint8_t)*at]) {
        at++;
    }
    return at;
}

static void close_values(text_parser *parser, const char *at) {
    if (parser->open) {
        parser->open->values_length = (uint32_t)(at - parser->open->values);
    }
    parser->open = NULL;
}

// An array is written `Name: *count { a: numbers }`, and its numbers become the record's own.
static void begin_record(text_parser *parser, const char *colon) {
    const char *name = colon;
    while (name > parser->floor && !ossa_is_space(name[-1]) && name[-1] != ',') {
        name--;
    }
    close_values(parser, name);
    struct level *level = &parser->levels[parser->depth];
    if (parser->depth > 0 && colon - name == 1 && *name == 'a') {
        parser->open = level->record;
    } else if ((parser->open = OSSA_IMPORT_NEW(parser->document->import, ossa_fbx_record, 1))) {
        *parser->open = (ossa_fbx_record){.name = name, .name_length = (uint32_t)(colon - name)};
        *level->link = parser->open;
        level->link = &parser->open->next;
    }
    if (parser->open) {
        parser->open->values = colon + 1;
    }
}

static void open_brace(text_parser *parser, const char *brace) {
    ossa_fbx_record *record = parser->open;
    close_values(parser, brace);
    if (!record) {
        ossa_fbx_fail(parser->document, brace, "expected a name and a colon before this {");
    } else if (parser->depth + 1 == OSSA_FBX_MAX_DEPTH) {
        ossa_fbx_fail(parser->document, brace, "records are nested too deeply");
    } else {
        parser->levels[++parser->depth] = (struct level){record, &record->children};
    }
}

static void close_brace(text_parser *parser, const char *brace) {
    close_values(parser, brace);
    if (parser->depth == 0) {
        ossa_fbx_fail(parser->document, brace, "this } closes nothing");
    } else {
        parser->depth--;
    }
}

// Returns the last character of what starts at the mark.
static const char *read_mark(text_parser *parser, const char *mark) {
    const char *last = mark;
    switch (*mark) {
    case ':':
        begin_record(parser, mark);
        break;
    case '{':
        open_brace(parser, mark);
        break;
    case '}':
        close_brace(parser, mark);
        break;
    case '"':
        last = memchr(mark + 1, '"', (size_t)(parser->end - mark - 1));
        if (!last) {
            ossa_fbx_fail(parser->document, mark, "the file is cut short, within a string");
        }
        break;
    default:
        while (last + 1 < parser->end && *last != '\n' && *last != '\r') {
            last++;
        }
    }
    return last ? last : mark;
}

void ossa_fbx_parse_text(ossa_fbx_document *document) {
    ossa_import *import = document->import;
    ossa_text text = ossa_text_of_file(import->input->data, import->input->size);
    if (ossa_text_is_utf16(text)) {
        ossa_import_fail(import, OSSA_ERROR_UNSUPPORTED,
                         "the file is UTF-16 or not FBX: save it as UTF-8");
        return;
    }
    text_parser parser = {
        .document = document, .end = text.start + text.length, .floor = text.start};
    parser.levels[0] = (struct level){&document->root, &document->root.children};
    const char *mark;
    while ((mark = next_mark(parser.floor, parser.end)) < parser.end && ossa_import_ok(import)) {
        parser.floor = read_mark(&parser, mark) + 1;
    }
    const ossa_fbx_record *unfinished = parser.levels[parser.depth].record, *last = parser.open;
    close_values(&parser, parser.end);
    if (parser.depth == 0) {
        bool bare =
            last && ossa_text_trim((ossa_text){last->values, last->values_length}).length == 0;
        unfinished = bare ? last : NULL;
    }
    if (unfinished) {
        ossa_fbx_fail(document, parser.end, "the file is cut short, within %.*s",
                      OSSA_TEXT_SHOWN(ossa_fbx_name(unfinished)));
    }
    const ossa_fbx_record *header = ossa_fbx_child(&document->root, "FBXHeaderExtension");
    double version = ossa_fbx_number(document, header, "FBXVersion", 7400);
    document->version = version > 0 && version < 1e6 ? (uint32_t)version : 0;
}
