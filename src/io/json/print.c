// A tree as compact text.
#include "io/common/text.h"
#include "io/json/edit.h"
#include "io/json/tree.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct printer {
    char *text; // NULL while measuring
    size_t size;
} printer;

static void put(printer *out, const char *text, size_t size) {
    if (out->text) {
        memcpy(out->text + out->size, text, size);
    }
    out->size += size;
}

static void put_string(printer *out, const char *text, size_t size) {
    put(out, "\"", 1);
    for (size_t i = 0; i < size; i++) {
        char escape[8];
        if ((unsigned char)text[i] < ' ') {
            put(out, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", text[i]));
        } else {
            put(out, "\\", text[i] == '"' || text[i] == '\\');
            put(out, &text[i], 1);
        }
    }
    put(out, "\"", 1);
}

enum { NUMBER_CAPACITY = 48 };

// The locale's decimal separator, which may be several bytes, becomes a point.
static size_t spell_number(char text[NUMBER_CAPACITY], double number, int digits) {
    snprintf(text, NUMBER_CAPACITY, "%.*g", digits, number);
    char *separator = text + strspn(text, "-0123456789");
    if (*separator && *separator != 'e') {
        const char *fraction = separator + strcspn(separator, "0123456789");
        *separator = '.';
        memmove(separator + 1, fraction, strlen(fraction) + 1);
    }
    return strlen(text);
}

// In the fewest digits that give the float back.
static void put_number(printer *out, double number) {
    char text[NUMBER_CAPACITY];
    bool whole = number == floor(number) && fabs(number) <= UINT32_MAX;
    size_t size = 0;
    double read = NAN;
    for (int digits = whole ? DBL_DIG : FLT_DIG; !size || digits <= FLT_DECIMAL_DIG; digits++) {
        size = spell_number(text, number, digits);
        ossa_text_to_number((ossa_text){text, size}, &read);
        if (ossa_to_float(read) == (float)number) {
            break;
        }
    }
    put(out, text, size);
}

static void put_scalar(printer *out, const ossa_json *value) {
    if (value->type == OSSA_JSON_STRING) {
        put_string(out, value->text, value->count);
    } else if (value->type == OSSA_JSON_NUMBER && value->text) {
        put(out, value->text, value->count);
    } else if (value->type == OSSA_JSON_NUMBER && isfinite(value->number)) {
        put_number(out, value->number);
    } else {
        const char *word = value->type != OSSA_JSON_BOOLEAN ? "null"
                           : value->number != 0             ? "true"
                                                            : "false";
        put(out, word, strlen(word));
    }
}

// NOLINTNEXTLINE(misc-no-recursion): parsing limits the depth
static void put_value(printer *out, const ossa_json *value) {
    if (value->type != OSSA_JSON_ARRAY && value->type != OSSA_JSON_OBJECT) {
        put_scalar(out, value);
        return;
    }
    const char *brackets = value->type == OSSA_JSON_ARRAY ? "[]" : "{}";
    put(out, &brackets[0], 1);
    for (uint32_t e = 0; e < value->count; e++) {
        const ossa_json_entry *entry = &value->entries[e];
        put(out, ",", e > 0);
        if (entry->key) {
            put_string(out, entry->key, strlen(entry->key));
            put(out, ":", 1);
        }
        put_value(out, entry->value);
    }
    put(out, &brackets[1], 1);
}

size_t ossa_json_print(const ossa_json *value, char *text) {
    printer out = {0};
    out.text = text;
    if (value) {
        put_value(&out, value);
    }
    return out.size;
}

const char *ossa_json_to_text(ossa_arena *arena, const ossa_json *value) {
    char *text = value ? ossa_arena_allocate(arena, ossa_json_print(value, NULL) + 1, 1) : NULL;
    if (text) {
        ossa_json_print(value, text);
    }
    return text;
}
