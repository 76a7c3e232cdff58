// Typed reading of JSON, with errors that name the place: "nodes[2].scale: expected 3 numbers".
//
// A read that fails gives its fallback and records the first failure in the shared status, so
// that a reader checks once after many reads. An absent member, or null, is no failure.
//
//     ossa_json_status status = {.report = report};
//     ossa_json_cursor root = ossa_json_root(document, &status);
//     ossa_json_cursor states = ossa_json_array(&root, "states");
//     for (uint32_t s = 0; s < states.count; s++) {
//         ossa_json_cursor state = ossa_json_item(&states, s);
//         speeds[s] = ossa_json_float(&state, "speed", 1);
//     }
//     return status.result;
#ifndef OSSA_IO_JSON_CURSOR_H
#define OSSA_IO_JSON_CURSOR_H

#include "io/json/json.h"

typedef struct ossa_json_status {
    ossa_report *report;
    ossa_result result;
} ossa_json_status;

// A value and the way to it. It points to the cursor that it came from, which must outlive it.
typedef struct ossa_json_cursor {
    const ossa_json *value; // NULL when absent
    uint32_t count;         // of an array's items; otherwise 0
    uint32_t index;         // in the parent, when `key` is NULL
    const char *key;
    const struct ossa_json_cursor *parent;
    ossa_json_status *status;
} ossa_json_cursor;

ossa_json_cursor ossa_json_root(const ossa_json *value, ossa_json_status *status);
ossa_json_cursor ossa_json_item(const ossa_json_cursor *array, uint32_t index);

// The rest read the member `key` of the object at `at`, or the value at `at` when `key` is NULL.

ossa_json_cursor ossa_json_member(const ossa_json_cursor *at, const char *key); // of any type
ossa_json_cursor ossa_json_array(const ossa_json_cursor *at, const char *key);
bool ossa_json_has(const ossa_json_cursor *at, const char *key);

// Fails, and returns false, when the member is absent.
bool ossa_json_require(const ossa_json_cursor *at, const char *key);

bool ossa_json_bool(const ossa_json_cursor *at, const char *key, bool fallback);
float ossa_json_float(const ossa_json_cursor *at, const char *key, float fallback); // finite
uint32_t ossa_json_uint(const ossa_json_cursor *at, const char *key, uint32_t fallback);
const char *ossa_json_text(const ossa_json_cursor *at, const char *key, const char *fallback);

// An index into `count` things, or OSSA_NONE.
uint32_t ossa_json_index(const ossa_json_cursor *at, const char *key, uint32_t count);

// The place of the text among `choices`, which end with NULL.
uint32_t ossa_json_choice(const ossa_json_cursor *at, const char *key, const char *const *choices,
                          uint32_t fallback);

// Reads an array of exactly `count` numbers into as many floats, such as an ossa_vec3. Returns
// false, and leaves them alone, when there is none.
bool ossa_json_floats(const ossa_json_cursor *at, const char *key, uint32_t count, void *floats);

// Both put the place before the message. Failing returns the status's first failure.
ossa_result ossa_json_fail(const ossa_json_cursor *at, const char *key, ossa_result result,
                           const char *format, ...) OSSA_PRINTF(4, 5);
void ossa_json_warn(const ossa_json_cursor *at, const char *key, const char *format, ...)
    OSSA_PRINTF(3, 4);

// For the parts that a reader can do without. Reads from the cursor that ossa_json_try returns
// fail apart from the rest, and ossa_json_forgive then makes their failure a warning that ends
// with `outcome`. Running out of memory stays a failure.
typedef struct ossa_json_attempt {
    ossa_json_status *outer, status;
    ossa_report report;
} ossa_json_attempt;

ossa_json_cursor ossa_json_try(ossa_json_attempt *attempt, ossa_json_cursor at);
bool ossa_json_forgive(ossa_json_attempt *attempt, const char *outcome); // true when all went well

#endif
