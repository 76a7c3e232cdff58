#include "io/obj/lines.h"

// A comment starts a word, so that a name may hold a #.
static ossa_text take_line(ossa_obj_lines *lines) {
    const char *start = lines->unread.start, *end = start + lines->unread.length;
    const char *at = start, *comment = NULL;
    for (; at < end && *at != '\n' && *at != '\r'; at++) {
        comment = !comment && *at == '#' && (at == start || ossa_is_space(at[-1])) ? at : comment;
    }
    ossa_text line = ossa_text_trim(ossa_text_between(start, comment ? comment : at));
    at += end - at >= 2 && at[0] == '\r' && at[1] == '\n' ? 2 : at < end;
    lines->unread = ossa_text_between(at, end);
    lines->line++;
    return line;
}

static bool continues(ossa_text line) {
    return line.length > 0 && line.start[line.length - 1] == '\\';
}

// A backslash at the end of a line joins it to the next.
static ossa_text take_statement(ossa_obj_lines *lines) {
    ossa_text line = take_line(lines);
    if (!continues(line)) {
        return line;
    }
    OSSA_LIST(char) joined = {0};
    for (bool more = true; more; line = more ? take_line(lines) : line) {
        more = continues(line);
        for (size_t at = 0; at < line.length; at++) {
            OSSA_LIST_ADD(&lines->import->arena, joined,
                          (char)(more && at + 1 == line.length ? ' ' : line.start[at]));
        }
    }
    return (ossa_text){joined.items, joined.count};
}

bool ossa_obj_next(ossa_obj_lines *lines) {
    lines->keyword.length = 0;
    while (lines->keyword.length == 0 && lines->unread.length > 0) {
        lines->rest = take_statement(lines);
        lines->keyword = ossa_text_take_word(&lines->rest);
        lines->rest = ossa_text_trim(lines->rest);
    }
    return lines->keyword.length > 0 && ossa_import_ok(lines->import);
}

uint32_t ossa_obj_take_numbers(ossa_text *rest, float *numbers, uint32_t most) {
    uint32_t count = 0;
    for (double number = 0; count < most; count++) {
        ossa_text after = *rest;
        if (!ossa_text_to_number(ossa_text_take_word(&after), &number)) {
            break;
        }
        numbers[count] = ossa_to_float(number);
        *rest = after;
    }
    return count;
}
