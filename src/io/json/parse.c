// Builds the tree from a parser's tokens, within the limits.
#include "io/common/text.h"
#include "io/json/edit.h"
#include "io/json/scan.h"
#include "io/json/tree.h"

#include <string.h>

enum { MAX_VALUES = 1 << 24, MAX_DEPTH = 2048 };

// An open array's or object's entries wait on a stack, so that it gets just the room that it needs.
struct ossa_json_builder {
    ossa_arena *arena, scratch;
    ossa_json_entry *stack;
    size_t height, capacity;
    size_t *starts; // for each open value, the height at which its entries begin
    uint32_t depth;
    const char *key; // of the member whose value comes next
    bool too_deep;
};

static const char *copy_text(ossa_arena *arena, const char *text, size_t size) {
    char *copy = ossa_arena_allocate(arena, size + 1, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

static ossa_json *open_value(const ossa_json_builder *builder) {
    return builder->depth ? builder->stack[builder->starts[builder->depth - 1] - 1].value : NULL;
}

static bool fill_scalar(ossa_arena *arena, ossa_json *value, const char *text, size_t size) {
    if (value->type == OSSA_JSON_BOOLEAN) {
        value->number = text[0] == 't';
    } else if (value->type != OSSA_JSON_NULL) {
        value->text = copy_text(arena, text, size);
        value->count = (uint32_t)size;
    }
    if (value->type == OSSA_JSON_NUMBER) {
        ossa_text_to_number((ossa_text){text, size}, &value->number);
    }
    return !arena->failed;
}

bool ossa_json_take(ossa_json_builder *builder, ossa_json_type type, const char *text,
                    size_t size) {
    if (ossa_json_type_of(open_value(builder)) == OSSA_JSON_OBJECT && !builder->key) {
        builder->key = copy_text(builder->arena, text, size);
        return builder->key != NULL;
    }
    ossa_json *value = ossa_json_new(builder->arena, type);
    builder->stack = ossa_arena_grow(&builder->scratch, builder->stack, builder->height,
                                     &builder->capacity, sizeof *builder->stack);
    if (!value || !builder->stack) {
        return false;
    }
    builder->stack[builder->height++] = (ossa_json_entry){.key = builder->key, .value = value};
    builder->key = NULL;
    if (type != OSSA_JSON_ARRAY && type != OSSA_JSON_OBJECT) {
        return fill_scalar(builder->arena, value, text, size);
    }
    builder->too_deep = builder->depth == MAX_DEPTH;
    if (!builder->too_deep) {
        builder->starts[builder->depth++] = builder->height;
    }
    return !builder->too_deep;
}

bool ossa_json_take_end(ossa_json_builder *builder) {
    ossa_json *value = open_value(builder);
    size_t start = builder->starts[--builder->depth];
    value->capacity = builder->height - start;
    value->entries = OSSA_ARENA_NEW(builder->arena, ossa_json_entry, value->capacity);
    if (!value->entries) {
        return false;
    }
    value->count = (uint32_t)value->capacity;
    memcpy(value->entries, builder->stack + start, value->count * sizeof *value->entries);
    builder->height = start;
    return value->type == OSSA_JSON_ARRAY || ossa_json_settle_keys(value, builder->arena);
}

// Counts the commas and opening brackets outside strings. The tree costs up to 50 times the text.
static bool has_too_many_values(const char *text, size_t size) {
    size_t count = 0;
    bool in_string = false;
    for (size_t i = 0; i < size && count <= MAX_VALUES; i++) {
        if (in_string) {
            in_string = text[i] != '"';
            i += text[i] == '\\';
        } else {
            in_string = text[i] == '"';
            count += text[i] == ',' || text[i] == '[' || text[i] == '{';
        }
    }
    return count > MAX_VALUES;
}

static ossa_result build(ossa_json_builder *builder, const char *text, size_t size,
                         ossa_report *report) {
    builder->starts = OSSA_ARENA_NEW(&builder->scratch, size_t, MAX_DEPTH);
    if (builder->starts) {
        OSSA_TRY(ossa_json_scan(text, size, &builder->scratch, builder, report));
    }
    if (builder->too_deep) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "the JSON is nested past the limit of %d levels",
                         MAX_DEPTH);
    }
    return builder->arena->failed || builder->scratch.failed ? OSSA_OUT_OF_MEMORY(report) : OSSA_OK;
}

ossa_result ossa_json_parse(const void *text, size_t size, ossa_arena *arena, ossa_json **root,
                            ossa_report *report) {
    const char *start = size ? text : "";
    size_t mark = size >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *root = NULL;
    if (size >= 2 && (memchr(start, 0, 2) || memchr(start, 0xFF, 2))) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "the JSON is not UTF-8: is it UTF-16?");
    }
    if (size > MAX_VALUES && has_too_many_values(start, size)) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "the JSON is past the limit of %d values",
                         MAX_VALUES);
    }
    ossa_json_builder builder = {.arena = arena, .scratch.allocator = arena->allocator};
    ossa_result result = build(&builder, start + mark, size - mark, report);
    *root = result == OSSA_OK && builder.stack ? builder.stack[0].value : NULL;
    ossa_arena_release(&builder.scratch);
    return result;
}
