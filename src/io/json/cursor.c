#include "io/json/cursor.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_PLACE_STEPS = 16 };

static ossa_json_cursor cursor_at(const ossa_json *value, const ossa_json_cursor *parent,
                                  ossa_json_status *status) {
    return (ossa_json_cursor){.value = ossa_json_type_of(value) == OSSA_JSON_NULL ? NULL : value,
                              .count = (uint32_t)ossa_json_length_of(value),
                              .parent = parent,
                              .status = status};
}

// Writes "place: message".
OSSA_PRINTF(4, 0)
static void describe(char *text, const ossa_json_cursor *at, const char *key, const char *format,
                     va_list arguments) {
    const ossa_json_cursor member = {.key = key, .parent = at};
    const ossa_json_cursor *steps[MAX_PLACE_STEPS];
    size_t step_count = 0, used = 0, room = OSSA_MESSAGE_CAPACITY / 2;
    for (at = key ? &member : at; at->parent && step_count < MAX_PLACE_STEPS; at = at->parent) {
        steps[step_count++] = at;
    }
    text[0] = '\0';
    while (step_count > 0) {
        const ossa_json_cursor *step = steps[--step_count];
        if (step->key) {
            snprintf(text + used, room - used, "%s%s", used ? "." : "", step->key);
        } else {
            snprintf(text + used, room - used, "[%u]", step->index);
        }
        used = strlen(text);
    }
    if (used > 0) {
        text[used++] = ':';
        text[used++] = ' ';
    }
    vsnprintf(text + used, OSSA_MESSAGE_CAPACITY - used, format, arguments);
}

ossa_result ossa_json_fail(const ossa_json_cursor *at, const char *key, ossa_result result,
                           const char *format, ...) {
    if (at->status->result == OSSA_OK) {
        char text[OSSA_MESSAGE_CAPACITY];
        va_list arguments;
        va_start(arguments, format);
        describe(text, at, key, format, arguments);
        va_end(arguments);
        at->status->result = OSSA_FAIL(at->status->report, result, "%s", text);
    }
    return at->status->result;
}

void ossa_json_warn(const ossa_json_cursor *at, const char *key, const char *format, ...) {
    char text[OSSA_MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    describe(text, at, key, format, arguments);
    va_end(arguments);
    ossa_warn(at->status->report, "%s", text);
}

// Whether the value is there and of that type. One of another type is a failure.
static bool holds(const ossa_json_cursor *at, ossa_json_type type) {
    static const char *const names[] = {"null", "true or false", "a number",
                                        "text", "an array",      "an object"};
    ossa_json_type found = ossa_json_type_of(at->value);
    if (at->value && found != type) {
        ossa_json_fail(at, NULL, OSSA_ERROR_MALFORMED, "expected %s but found %s", names[type],
                       names[found]);
    }
    return found == type;
}

ossa_json_cursor ossa_json_root(const ossa_json *value, ossa_json_status *status) {
    return cursor_at(value, NULL, status);
}

ossa_json_cursor ossa_json_item(const ossa_json_cursor *array, uint32_t index) {
    ossa_json_cursor item =
        cursor_at(ossa_json_element_of(array->value, index), array, array->status);
    item.index = index;
    return item;
}

ossa_json_cursor ossa_json_member(const ossa_json_cursor *at, const char *key) {
    if (!key) {
        return *at;
    }
    bool is_object = holds(at, OSSA_JSON_OBJECT);
    ossa_json_cursor member =
        cursor_at(is_object ? ossa_json_member_of(at->value, key) : NULL, at, at->status);
    member.key = key;
    return member;
}

ossa_json_cursor ossa_json_array(const ossa_json_cursor *at, const char *key) {
    ossa_json_cursor member = ossa_json_member(at, key);
    member.value = holds(&member, OSSA_JSON_ARRAY) ? member.value : NULL;
    return member;
}

bool ossa_json_has(const ossa_json_cursor *at, const char *key) {
    return ossa_json_member(at, key).value != NULL;
}

bool ossa_json_require(const ossa_json_cursor *at, const char *key) {
    bool present = ossa_json_has(at, key);
    if (!present) {
        ossa_json_fail(at, key, OSSA_ERROR_MALFORMED, "is missing");
    }
    return present;
}

bool ossa_json_bool(const ossa_json_cursor *at, const char *key, bool fallback) {
    ossa_json_cursor member = ossa_json_member(at, key);
    return holds(&member, OSSA_JSON_BOOLEAN) ? ossa_json_number_of(member.value) != 0 : fallback;
}

float ossa_json_float(const ossa_json_cursor *at, const char *key, float fallback) {
    ossa_json_cursor member = ossa_json_member(at, key);
    if (!holds(&member, OSSA_JSON_NUMBER)) {
        return fallback;
    }
    double number = ossa_json_number_of(member.value);
    if (!(fabs(number) <= FLT_MAX)) {
        ossa_json_fail(at, key, OSSA_ERROR_MALFORMED, "%g is too large for a float", number);
        return fallback;
    }
    return (float)number;
}

uint32_t ossa_json_uint(const ossa_json_cursor *at, const char *key, uint32_t fallback) {
    ossa_json_cursor member = ossa_json_member(at, key);
    if (!holds(&member, OSSA_JSON_NUMBER)) {
        return fallback;
    }
    double number = ossa_json_number_of(member.value);
    if (!(number >= 0 && number < OSSA_NONE) || number != floor(number)) {
        ossa_json_fail(at, key, OSSA_ERROR_MALFORMED, "%.15g is not a whole number from 0 to %u",
                       number, OSSA_NONE - 1);
        return fallback;
    }
    return (uint32_t)number;
}

const char *ossa_json_text(const ossa_json_cursor *at, const char *key, const char *fallback) {
    ossa_json_cursor member = ossa_json_member(at, key);
    return holds(&member, OSSA_JSON_STRING) ? ossa_json_string_of(member.value) : fallback;
}

uint32_t ossa_json_index(const ossa_json_cursor *at, const char *key, uint32_t count) {
    uint32_t index = ossa_json_uint(at, key, OSSA_NONE);
    if (index != OSSA_NONE && index >= count) {
        ossa_json_fail(at, key, OSSA_ERROR_MALFORMED, "index %u is out of range: there are %u",
                       index, count);
        return OSSA_NONE;
    }
    return index;
}

uint32_t ossa_json_choice(const ossa_json_cursor *at, const char *key, const char *const *choices,
                          uint32_t fallback) {
    const char *text = ossa_json_text(at, key, NULL);
    if (!text) {
        return fallback;
    }
    for (uint32_t c = 0; choices[c]; c++) {
        if (strcmp(text, choices[c]) == 0) {
            return c;
        }
    }
    char list[OSSA_MESSAGE_CAPACITY / 2] = "";
    for (uint32_t c = 0; choices[c]; c++) {
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", c ? ", " : "", choices[c]);
    }
    ossa_json_fail(at, key, OSSA_ERROR_MALFORMED, "\"%.64s\" is not one of %s", text, list);
    return fallback;
}

bool ossa_json_floats(const ossa_json_cursor *at, const char *key, uint32_t count, void *floats) {
    ossa_json_cursor array = ossa_json_array(at, key);
    if (!array.value) {
        return false;
    }
    if (array.count != count) {
        ossa_json_fail(at, key, OSSA_ERROR_MALFORMED, "expected %u numbers but found %u", count,
                       array.count);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        ossa_json_cursor item = ossa_json_item(&array, i);
        if (!item.value) { // what JavaScript writes for NaN and infinity
            ossa_json_fail(&item, NULL, OSSA_ERROR_MALFORMED, "expected a number but found null");
        }
        float number = ossa_json_float(&item, NULL, 0);
        memcpy((uint8_t *)floats + i * sizeof number, &number, sizeof number);
    }
    return true;
}

static void pass_warning_on(void *report, const char *message) {
    ossa_warn(report, "%s", message);
}

ossa_json_cursor ossa_json_try(ossa_json_attempt *attempt, ossa_json_cursor at) {
    attempt->outer = at.status;
    attempt->report = (ossa_report){.on_warning = pass_warning_on, .user = at.status->report};
    attempt->status = (ossa_json_status){.report = &attempt->report};
    at.status = &attempt->status;
    return at;
}

bool ossa_json_forgive(ossa_json_attempt *attempt, const char *outcome) {
    ossa_json_status *outer = attempt->outer;
    ossa_result result = attempt->status.result;
    if (outer->result == OSSA_OK && result == OSSA_ERROR_OUT_OF_MEMORY) {
        outer->result = OSSA_OUT_OF_MEMORY(outer->report);
    } else if (outer->result == OSSA_OK && result != OSSA_OK) {
        ossa_warn(outer->report, "%s; %s", attempt->report.message, outcome);
    }
    return result == OSSA_OK;
}
