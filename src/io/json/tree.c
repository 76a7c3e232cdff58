// Looking things up in the tree.
#include "io/json/tree.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_UNSORTED = 16 };

ossa_json_type ossa_json_type_of(const ossa_json *value) {
    return value ? value->type : OSSA_JSON_NULL;
}

double ossa_json_number_of(const ossa_json *value) {
    ossa_json_type type = ossa_json_type_of(value);
    return type == OSSA_JSON_NUMBER || type == OSSA_JSON_BOOLEAN ? value->number : 0;
}

const char *ossa_json_string_of(const ossa_json *value) {
    return value && value->type == OSSA_JSON_STRING ? value->text : NULL;
}

size_t ossa_json_length_of(const ossa_json *array) {
    return array && array->type == OSSA_JSON_ARRAY ? array->count : 0;
}

ossa_json *ossa_json_element_of(const ossa_json *array, size_t index) {
    return index < ossa_json_length_of(array) ? array->entries[index].value : NULL;
}

size_t ossa_json_key_count(const ossa_json *object) {
    return object && object->type == OSSA_JSON_OBJECT ? object->count : 0;
}

ossa_json_entry *ossa_json_find(const ossa_json *object, const char *key) {
    size_t low = 0, high = ossa_json_key_count(object);
    while (low < high) {
        size_t probe = object->by_key ? (low + high) / 2 : low;
        ossa_json_entry *entry = &object->entries[object->by_key ? object->by_key[probe] : probe];
        int order = strcmp(key, entry->key);
        if (order == 0) {
            return entry;
        }
        if (order < 0 && object->by_key) {
            high = probe;
        } else {
            low = probe + 1;
        }
    }
    return NULL;
}

ossa_json *ossa_json_member_of(const ossa_json *object, const char *key) {
    const ossa_json_entry *entry = ossa_json_find(object, key);
    return entry ? entry->value : NULL;
}

const char *ossa_json_next_key(const ossa_json *object, const char *previous) {
    const ossa_json_entry *entry = previous ? ossa_json_find(object, previous) : NULL;
    size_t next = entry ? (size_t)(entry - object->entries) + 1 : previous ? SIZE_MAX : 0;
    return next < ossa_json_key_count(object) ? object->entries[next].key : NULL;
}

bool ossa_json_is_repeated(const ossa_json *object, const char *key) {
    const ossa_json_entry *entry = ossa_json_find(object, key);
    return entry && entry->repeated;
}

// The first keeps its place and takes the later value. The later is left without one.
static bool merge_if_same(ossa_json_entry *first, ossa_json_entry *later) {
    bool same = strcmp(first->key, later->key) == 0;
    if (same) {
        *first = (ossa_json_entry){first->key, later->value, true};
        later->value = NULL;
    }
    return same;
}

static void drop_merged(ossa_json *object) {
    uint32_t count = 0;
    for (uint32_t e = 0; e < object->count; e++) {
        if (object->entries[e].value) {
            object->entries[count++] = object->entries[e];
        }
    }
    object->count = count;
}

static int compare_entries(const void *left, const void *right) {
    const ossa_json_entry *a = *(ossa_json_entry *const *)left;
    const ossa_json_entry *b = *(ossa_json_entry *const *)right;
    int order = strcmp(a->key, b->key);
    return order ? order : (a > b) - (a < b);
}

static void sort_entries(const ossa_json *object, ossa_json_entry **sorted) {
    for (uint32_t e = 0; e < object->count; e++) {
        sorted[e] = &object->entries[e];
    }
    qsort((void *)sorted, object->count, sizeof(void *), compare_entries);
}

static bool settle_large(ossa_json *object, ossa_arena *arena) {
    ossa_json_entry **sorted = OSSA_ARENA_NEW(arena, ossa_json_entry *, object->count);
    uint32_t *by_key = OSSA_ARENA_NEW(arena, uint32_t, object->count);
    if (!sorted || !by_key) {
        return false;
    }
    sort_entries(object, sorted);
    for (uint32_t first = 0, e = 1; e < object->count; e++) {
        first = merge_if_same(sorted[first], sorted[e]) ? first : e;
    }
    drop_merged(object);
    sort_entries(object, sorted);
    for (uint32_t e = 0; e < object->count; e++) {
        by_key[e] = (uint32_t)(sorted[e] - object->entries);
    }
    object->by_key = by_key;
    return true;
}

bool ossa_json_settle_keys(ossa_json *object, ossa_arena *arena) {
    if (object->count > LARGEST_UNSORTED) {
        return settle_large(object, arena);
    }
    for (uint32_t later = 1; later < object->count; later++) {
        uint32_t first = 0;
        while (first < later && !merge_if_same(&object->entries[first], &object->entries[later])) {
            first++;
        }
    }
    drop_merged(object);
    return true;
}
