// Finding records, and taking their values one at a time, in either form.
#include "io/fbx/syntax.h"

#include <stdarg.h>
#include <stdio.h>

static size_t line_of(const ossa_input *input, size_t offset) {
    size_t line = 1;
    for (size_t at = 0; at < offset; at++) {
        bool before_line_feed = at + 1 < input->size && input->data[at + 1] == '\n';
        line += input->data[at] == '\n' || (input->data[at] == '\r' && !before_line_feed);
    }
    return line;
}

void ossa_fbx_fail(const ossa_fbx_document *document, const char *place, const char *format, ...) {
    if (!ossa_import_ok(document->import)) {
        return;
    }
    char message[OSSA_MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const ossa_input *input = document->import->input;
    size_t offset = (size_t)(place - (const char *)input->data);
    ossa_import_fail(document->import, OSSA_ERROR_MALFORMED, "%s %zu: %s",
                     document->binary ? "byte" : "line",
                     document->binary ? offset : line_of(input, offset), message);
}

const ossa_fbx_record *ossa_fbx_find(const ossa_fbx_record *record, const char *name) {
    ossa_text wanted = ossa_text_of(name);
    while (record && !ossa_text_equals(ossa_fbx_name(record), wanted)) {
        record = record->next;
    }
    return record;
}

ossa_fbx_values ossa_fbx_values_of(const ossa_fbx_document *document,
                                   const ossa_fbx_record *record) {
    return record
               ? (ossa_fbx_values){document, record->values, record->values + record->values_length}
               : (ossa_fbx_values){document, NULL, NULL};
}

static ossa_number whole_number(int64_t integer) {
    return (ossa_number){(double)integer, integer, true};
}

static ossa_number binary_number(char type, uint64_t bits) {
    union {
        uint64_t wide_bits;
        uint32_t narrow_bits;
        double wide;
        float narrow;
    } real;
    switch (type) {
    case 'D':
        real.wide_bits = bits;
        return (ossa_number){.real = real.wide};
    case 'F':
        real.narrow_bits = (uint32_t)bits;
        return (ossa_number){.real = real.narrow};
    case 'Y':
        return whole_number((int16_t)bits);
    case 'I':
        return whole_number((int32_t)bits);
    default:
        return whole_number((int64_t)bits);
    }
}

// The bytes that follow a type's letter. Those of a string or an array end in the length of more.
static size_t fixed_size(char type, ossa_fbx_value_kind *kind) {
    static const struct {
        uint8_t size, kind;
    } types[128] = {
        ['C'] = {1, OSSA_FBX_LETTER}, ['B'] = {1, OSSA_FBX_NUMBER}, ['Z'] = {1, OSSA_FBX_NUMBER},
        ['Y'] = {2, OSSA_FBX_NUMBER}, ['I'] = {4, OSSA_FBX_NUMBER}, ['F'] = {4, OSSA_FBX_NUMBER},
        ['L'] = {8, OSSA_FBX_NUMBER}, ['D'] = {8, OSSA_FBX_NUMBER}, ['S'] = {4, OSSA_FBX_STRING},
        ['R'] = {4, OSSA_FBX_STRING}, ['b'] = {12, OSSA_FBX_ARRAY}, ['c'] = {12, OSSA_FBX_ARRAY},
        ['i'] = {12, OSSA_FBX_ARRAY}, ['f'] = {12, OSSA_FBX_ARRAY}, ['l'] = {12, OSSA_FBX_ARRAY},
        ['d'] = {12, OSSA_FBX_ARRAY}};
    size_t row = (uint8_t)type < OSSA_COUNT_OF(types) ? (uint8_t)type : 0;
    *kind = (ossa_fbx_value_kind)types[row].kind;
    return types[row].size;
}

static ossa_fbx_value refuse(ossa_fbx_values *values, const char *why) {
    ossa_fbx_fail(values->document, values->at, "%s", why);
    values->at = values->end;
    return (ossa_fbx_value){0};
}

static ossa_fbx_value take_binary(ossa_fbx_values *values) {
    ossa_fbx_value value = {0};
    const char *type = values->at, *bytes = type + 1;
    size_t size = fixed_size(*type, &value.kind), left = (size_t)(values->end - bytes);
    if (size == 0 || size > left) {
        return refuse(values, "a value is of no known type, or runs past its record");
    }
    if (value.kind == OSSA_FBX_NUMBER || value.kind == OSSA_FBX_LETTER) {
        value.number = binary_number(*type, ossa_fbx_load(values->document, bytes, size));
        values->at = bytes + size;
        return value;
    }
    size_t more = (size_t)ossa_fbx_load(values->document, bytes + size - 4, 4);
    if (more > left - size) {
        return refuse(values, "a string or an array runs past its record");
    }
    values->at = bytes + size + more;
    value.text = ossa_text_between(value.kind == OSSA_FBX_ARRAY ? type : bytes + size, values->at);
    return value;
}

static bool separates(char c) {
    return ossa_is_space(c) || c == ',';
}

// Passes commas, comments and the count of an array.
static const char *skip_to_value(const char *at, const char *end) {
    while (at < end && (separates(*at) || *at == ';' || *at == '*')) {
        char first = *at++;
        while (at < end &&
               (first == ';' ? *at != '\n' && *at != '\r' : first == '*' && !separates(*at))) {
            at++;
        }
    }
    return at;
}

static ossa_fbx_value take_text(ossa_fbx_values *values) {
    const char *start = values->at = skip_to_value(values->at, values->end), *end = values->end;
    ossa_fbx_value value = {0};
    if (start == end) {
        return value;
    }
    if (*start == '"') {
        const char *quote = memchr(start + 1, '"', (size_t)(end - start - 1));
        values->at = quote ? quote + 1 : end;
        return (ossa_fbx_value){OSSA_FBX_STRING,
                                .text = ossa_text_between(start + 1, quote ? quote : end)};
    }
    const char *at = ossa_parse_number(start, end, &value.number);
    value.kind = at == start ? OSSA_FBX_LETTER : OSSA_FBX_NUMBER;
    if (at == start) {
        value.number = whole_number((uint8_t)*start);
        while (at < end && !separates(*at)) {
            at++;
        }
    } else if (at < end && !separates(*at) && *at != ';') {
        return refuse(values, "expected a number");
    }
    value.text = ossa_text_between(start, at);
    values->at = at;
    return value;
}

ossa_fbx_value ossa_fbx_take(ossa_fbx_values *values) {
    if (values->at == values->end) {
        return (ossa_fbx_value){0};
    }
    return values->document->binary ? take_binary(values) : take_text(values);
}

double ossa_fbx_take_number(ossa_fbx_values *values, double fallback) {
    ossa_fbx_value value = ossa_fbx_take(values);
    if (value.kind == OSSA_FBX_LETTER) {
        int64_t letter = value.number.integer;
        return letter == 1 || letter == 'Y' || letter == 'T';
    }
    return value.kind == OSSA_FBX_NUMBER ? value.number.real : fallback;
}

double ossa_fbx_number(const ossa_fbx_document *document, const ossa_fbx_record *record,
                       const char *child, double fallback) {
    ossa_fbx_values values = ossa_fbx_values_of(document, ossa_fbx_child(record, child));
    return ossa_fbx_take_number(&values, fallback);
}

ossa_text ossa_fbx_string(const ossa_fbx_document *document, const ossa_fbx_record *record,
                          const char *child) {
    ossa_fbx_values values = ossa_fbx_values_of(document, ossa_fbx_child(record, child));
    ossa_fbx_value value = ossa_fbx_take(&values);
    return value.kind == OSSA_FBX_STRING ? value.text : (ossa_text){0};
}

const char *ossa_fbx_copy_string(const ossa_fbx_document *document, ossa_text text) {
    static const char *const escapes[][2] = {{"&quot;", "\""}, {"&cr;", "\r"}, {"&lf;", "\n"}};
    char *copy = OSSA_IMPORT_NEW(document->import, char, text.length + 1);
    for (size_t at = 0, length = 0; copy && at < text.length; at++, length++) {
        copy[length] = text.start[at];
        for (size_t e = 0; !document->binary && copy[length] == '&' && e < OSSA_COUNT_OF(escapes);
             e++) {
            if (ossa_text_starts_with((ossa_text){text.start + at, text.length - at},
                                      escapes[e][0])) {
                copy[length] = escapes[e][1][0];
                at += strlen(escapes[e][0]) - 1;
            }
        }
    }
    return copy ? copy : "";
}
