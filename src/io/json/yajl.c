// scan.h on yajl, which passes numbers on as text and takes its memory from the caller.
#include "io/json/scan.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

// yajl never looks for NULL, so a failed allocation jumps out of it. All that it holds is in the
// arena.
typedef struct yajl_memory {
    ossa_arena *arena;
    jmp_buf exhausted;
} yajl_memory;

enum { HEADER_SIZE = 16 }; // holds the block's size, and keeps its alignment

static void *reallocate(void *user, void *old, size_t size) {
    yajl_memory *memory = user;
    uint8_t *block = ossa_arena_allocate(memory->arena, size / HEADER_SIZE + 2, HEADER_SIZE);
    if (!block) {
        longjmp(memory->exhausted, 1);
    }
    memcpy(block, &size, sizeof size);
    if (old) {
        size_t old_size;
        memcpy(&old_size, (uint8_t *)old - HEADER_SIZE, sizeof old_size);
        memcpy(block + HEADER_SIZE, old, old_size < size ? old_size : size);
    }
    return block + HEADER_SIZE;
}

static void *allocate(void *user, size_t size) {
    return reallocate(user, NULL, size);
}

static void release(void *user, void *block) {
    (void)user, (void)block;
}

static int on_null(void *builder) {
    return ossa_json_take(builder, OSSA_JSON_NULL, "null", 4);
}

static int on_boolean(void *builder, int value) {
    return ossa_json_take(builder, OSSA_JSON_BOOLEAN, value ? "true" : "false", value ? 4 : 5);
}

static int on_number(void *builder, const char *text, size_t size) {
    return ossa_json_take(builder, OSSA_JSON_NUMBER, text, size);
}

static int on_string(void *builder, const unsigned char *text, size_t size) {
    return ossa_json_take(builder, OSSA_JSON_STRING, (const char *)text, size);
}

static int on_object(void *builder) {
    return ossa_json_take(builder, OSSA_JSON_OBJECT, "{", 1);
}

static int on_array(void *builder) {
    return ossa_json_take(builder, OSSA_JSON_ARRAY, "[", 1);
}

static int on_end(void *builder) {
    return ossa_json_take_end(builder);
}

enum { ESCAPE_SIZE = 6 }; // of \uXXXX

// Whether an escape starts at `at` whose first digit is D and whose second is among `seconds`.
static bool is_surrogate(const char *text, size_t size, size_t at, const char *seconds) {
    return at + ESCAPE_SIZE <= size && text[at] == '\\' && text[at + 1] == 'u' &&
           (text[at + 2] == 'd' || text[at + 2] == 'D') && text[at + 3] &&
           strchr(seconds, text[at + 3]);
}

// A name that was cut inside an emoji ends in half a surrogate pair, at which yajl swallows the
// next character. Returns a copy in which each half starts \uFFFD, or the text if it has none.
static const char *mend_surrogates(const char *text, size_t size, yajl_memory *memory) {
    static const char high[] = "89abAB", low[] = "cdefCDEF";
    char *copy = NULL;
    for (size_t at = 0; at < size; at += 2) { // past a backslash and what it escapes
        const char *escape = memchr(text + at, '\\', size - at);
        at = escape ? (size_t)(escape - text) : size;
        bool is_high = is_surrogate(text, size, at, high);
        if (is_high && is_surrogate(text, size, at + ESCAPE_SIZE, low)) {
            at += ESCAPE_SIZE;
        } else if (is_high || is_surrogate(text, size, at, low)) {
            copy = copy ? copy : memcpy(allocate(memory, size), text, size);
            memset(copy + at + 2, 'F', 3);
            copy[at + ESCAPE_SIZE - 1] = 'D';
        }
    }
    return copy ? copy : text;
}

static ossa_result refuse(const char *text, size_t offset, const char *reason,
                          ossa_report *report) {
    size_t line = 1, column = 0;
    for (size_t at = 0; at < offset; at++) {
        line += text[at] == '\n';
        column = text[at] == '\n' ? 0 : column + ((text[at] & 0xC0) != 0x80);
    }
    const char *kind_end = strstr(reason, "error: ");
    reason = kind_end ? kind_end + strlen("error: ") : reason;
    return OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "JSON line %zu, column %zu: %.*s", line, column,
                     (int)strcspn(reason, "\n"), reason);
}

static ossa_result scan(const char *text, size_t size, yajl_memory *memory,
                        ossa_json_builder *builder, ossa_report *report) {
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_string,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_end};
    yajl_alloc_funcs functions = {allocate, reallocate, release, memory};
    text = mend_surrogates(text, size, memory);
    yajl_handle parser = yajl_alloc(&callbacks, &functions, builder);
    yajl_status status = yajl_parse(parser, (const unsigned char *)text, size);
    if (status == yajl_status_error) {
        size_t offset = yajl_get_bytes_consumed(parser);
        return refuse(text, offset < size ? offset : size,
                      (const char *)yajl_get_error(parser, 0, NULL, 0), report);
    }
    if (status == yajl_status_ok && yajl_complete_parse(parser) == yajl_status_error) {
        return refuse(text, size, "the text is cut short", report);
    }
    return OSSA_OK;
}

ossa_result ossa_json_scan(const char *text, size_t size, ossa_arena *scratch,
                           ossa_json_builder *builder, ossa_report *report) {
    yajl_memory memory = {.arena = scratch};
    if (setjmp(memory.exhausted)) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    return scan(text, size, &memory, builder, report);
}
