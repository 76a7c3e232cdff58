#include "io/json/edit.h"
#include "io/json/tree.h"

#include <string.h>

static bool is_container(const ossa_json *value) {
    return value && (value->type == OSSA_JSON_ARRAY || value->type == OSSA_JSON_OBJECT);
}

ossa_json *ossa_json_new(ossa_arena *arena, ossa_json_type type) {
    ossa_json *value = OSSA_ARENA_NEW(arena, ossa_json, 1);
    if (value) {
        value->type = type;
    }
    return value;
}

ossa_json *ossa_json_new_number(ossa_arena *arena, double number) {
    ossa_json *value = ossa_json_new(arena, OSSA_JSON_NUMBER);
    if (value) {
        value->number = number;
    }
    return value;
}

ossa_json *ossa_json_new_bool(ossa_arena *arena, bool value) {
    ossa_json *made = ossa_json_new(arena, OSSA_JSON_BOOLEAN);
    if (made) {
        made->number = value;
    }
    return made;
}

ossa_json *ossa_json_new_string(ossa_arena *arena, const char *text) {
    text = text ? text : "";
    size_t size = strlen(text);
    ossa_json *value = ossa_json_new(arena, OSSA_JSON_STRING);
    char *copy = ossa_arena_allocate(arena, size + 1, 2), *end = copy;
    if (!value || !copy) {
        return NULL;
    }
    ossa_make_printable(memcpy(copy + size + 1, text, size + 1)); // marks each stray byte with '?'
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        bool stray = byte >= 0x80 && copy[size + 1 + i] == '?';
        if (stray) {
            *end++ = (char)(0xC0 | byte >> 6);
        }
        *end++ = (char)(stray ? byte & 0xBF : byte);
    }
    *end = '\0';
    value->text = copy;
    value->count = (uint32_t)(end - copy);
    return value;
}

// NOLINTNEXTLINE(misc-no-recursion): parsing limits the depth
ossa_json *ossa_json_copy(ossa_arena *arena, const ossa_json *value) {
    if (!is_container(value)) {
        return (ossa_json *)value;
    }
    ossa_json *copy = ossa_json_new(arena, value->type);
    ossa_json_entry *entries = OSSA_ARENA_NEW(arena, ossa_json_entry, value->count);
    for (uint32_t e = 0; e < value->count && !arena->failed; e++) {
        entries[e].key = value->entries[e].key;
        entries[e].value = ossa_json_copy(arena, value->entries[e].value);
    }
    if (arena->failed) {
        return NULL;
    }
    *copy = *value;
    copy->entries = entries;
    copy->capacity = value->count;
    return copy;
}

static ossa_json *add_entry(ossa_arena *arena, ossa_json *owner, const char *key,
                            ossa_json *value) {
    ossa_json_entry *entries =
        ossa_arena_grow(arena, owner->entries, owner->count, &owner->capacity, sizeof *entries);
    if (!entries) {
        return NULL;
    }
    entries[owner->count++] = (ossa_json_entry){.key = key, .value = value};
    owner->entries = entries;
    owner->by_key = NULL;
    return value;
}

ossa_json *ossa_json_set(ossa_arena *arena, ossa_json *object, const char *key, ossa_json *value) {
    if (ossa_json_type_of(object) != OSSA_JSON_OBJECT || !value) {
        return NULL;
    }
    ossa_json_entry *entry = ossa_json_find(object, key);
    if (entry) {
        return entry->value = value;
    }
    key = ossa_json_string_of(ossa_json_new_string(arena, key));
    return key ? add_entry(arena, object, key, value) : NULL;
}

ossa_json *ossa_json_append(ossa_arena *arena, ossa_json *array, ossa_json *value) {
    bool possible = ossa_json_type_of(array) == OSSA_JSON_ARRAY && value;
    return possible ? add_entry(arena, array, NULL, value) : NULL;
}

void ossa_json_replace(ossa_json *array, size_t index, ossa_json *value) {
    if (value && index < ossa_json_length_of(array)) {
        array->entries[index].value = value;
    }
}

void ossa_json_remove(ossa_json *object, const char *key) {
    ossa_json_entry *entry = ossa_json_find(object, key);
    if (entry) {
        size_t later = --object->count - (size_t)(entry - object->entries);
        memmove(entry, entry + 1, later * sizeof *entry);
        object->by_key = NULL;
    }
}

void ossa_json_truncate(ossa_json *value, size_t count) {
    if (is_container(value) && count < value->count) {
        value->count = (uint32_t)count;
        value->by_key = NULL;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): parsing limits the depth
bool ossa_json_equal(const ossa_json *a, const ossa_json *b) {
    if (!a || !b || a->type != b->type) {
        return a == b;
    }
    if (a->type == OSSA_JSON_STRING) {
        return a->count == b->count && memcmp(a->text, b->text, a->count) == 0;
    }
    if (!is_container(a)) {
        return a->number == b->number;
    }
    bool same = a->count == b->count;
    for (uint32_t e = 0; same && e < a->count; e++) {
        const ossa_json_entry *entry = &a->entries[e];
        same = ossa_json_equal(entry->value, entry->key ? ossa_json_member_of(b, entry->key)
                                                        : b->entries[e].value);
    }
    return same;
}
