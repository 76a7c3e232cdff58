// Pieces of a file's text, and the numbers in them.
#ifndef OSSA_IO_COMMON_TEXT_H
#define OSSA_IO_COMMON_TEXT_H

#include "base/memory.h"
#include <float.h>
#include <math.h>
#include <string.h>

// Borrowed, and without a terminator.
typedef struct ossa_text {
    const char *start;
    size_t length;
} ossa_text;

// The arguments of "%.*s", cut to a length that suits a message.
#define OSSA_TEXT_SHOWN(text)                                                                      \
    (int)((text).length < 80 ? (text).length : 80), (text).start ? (text).start : ""

static inline ossa_text ossa_text_between(const char *start, const char *end) {
    return (ossa_text){start, (size_t)(end - start)};
}

static inline ossa_text ossa_text_of(const char *string) {
    return (ossa_text){string, strlen(string)};
}

static inline bool ossa_text_equals(ossa_text a, ossa_text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.start, b.start, a.length) == 0);
}

static inline bool ossa_text_is(ossa_text text, const char *string) {
    return ossa_text_equals(text, ossa_text_of(string));
}

// Control characters count too.
static inline bool ossa_is_space(char c) {
    return (uint8_t)c <= ' ';
}

// A file's bytes, without the byte-order mark of UTF-8.
ossa_text ossa_text_of_file(const void *data, size_t size);
bool ossa_text_is_utf16(ossa_text text);

bool ossa_text_starts_with(ossa_text text, const char *prefix);
bool ossa_text_contains(ossa_text text, const char *part);
ossa_text ossa_text_trim(ossa_text text);

// Takes the first word off `rest`. It is empty when there is none.
ossa_text ossa_text_take_word(ossa_text *rest);

// A terminated copy; "" when memory runs out.
const char *ossa_text_copy(ossa_arena *arena, ossa_text text);

typedef struct ossa_number {
    double real;
    int64_t integer; // exact when `is_integer`, and otherwise 0
    bool is_integer; // written without a point or an exponent
} ossa_number;

// Reads a decimal number, in any locale, and returns where it ends: `start` if there is none.
// "inf", "nan" and Microsoft's "1.#INF" and "-1.#IND" are numbers, so check that it is finite.
const char *ossa_parse_number(const char *start, const char *end, ossa_number *number);

// Whether all of the text is one number. Exporters that follow their locale write "0,5", so a
// comma between digits is a point.
bool ossa_text_to_number(ossa_text text, double *number);

// Numbers that a float cannot hold become infinite.
static inline float ossa_to_float(double number) {
    return number > FLT_MAX ? INFINITY : number < -FLT_MAX ? -INFINITY : (float)number;
}

#endif
