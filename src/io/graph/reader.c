#include "io/graph/reader.h"

#include <stdio.h>
#include <string.h>

// More than the compiler's limits add up to, so that only those are ever met by a real graph.
enum { MAX_ITEMS = 1 << 16 };

struct ossa_graph_task {
    ossa_json_cursor at;
    ossa_graph_read_item *read;
    void *source;
    ossa_graph_task *next;
};

void *ossa_graph_queue(ossa_graph_reader *reader, const ossa_json_cursor *at, const char *key,
                       ossa_graph_read_item *read, size_t item_size, uint32_t *count) {
    ossa_json_cursor found = ossa_json_array(at, key);
    if (found.count == 0) {
        return NULL;
    }
    if (found.count > MAX_ITEMS - reader->task_count) {
        ossa_json_fail(at, key, OSSA_ERROR_LIMIT, "a graph's lists hold at most %d items in all",
                       MAX_ITEMS);
        return NULL;
    }
    ossa_json_cursor *array = OSSA_ARENA_NEW(&reader->arena, ossa_json_cursor, 1);
    ossa_graph_task *tasks = OSSA_ARENA_NEW(&reader->arena, ossa_graph_task, found.count);
    uint8_t *items = ossa_arena_allocate(&reader->arena, found.count, item_size);
    if (!array || !tasks || !items) {
        return NULL;
    }
    *array = found;
    for (uint32_t i = 0; i < found.count; i++) {
        tasks[i] = (ossa_graph_task){ossa_json_item(array, i), read, items + i * item_size, NULL};
        *(reader->last ? &reader->last->next : &reader->first) = &tasks[i];
        reader->last = &tasks[i];
    }
    reader->task_count += found.count;
    *count = found.count;
    return items;
}

void ossa_graph_read_queued(ossa_graph_reader *reader) {
    for (ossa_graph_task *task = reader->first; task && task->at.status->result == OSSA_OK;
         task = task->next) {
        task->read(reader, &task->at, task->source);
    }
}

ossa_json_cursor ossa_graph_check_keys(const ossa_graph_reader *reader, const ossa_json_cursor *at,
                                       const char *first_keys, const char *added_keys) {
    char keys[256];
    if (reader->version >= 2) {
        snprintf(keys, sizeof keys, "%s %s", first_keys, added_keys);
        ossa_json_check_keys(at, keys);
        return *at;
    }
    ossa_json_check_keys(at, first_keys);
    while (*added_keys) {
        size_t length = strcspn(added_keys, " ");
        snprintf(keys, sizeof keys, "%.*s", (int)length, added_keys);
        if (ossa_json_has(at, keys)) {
            ossa_json_warn(at, keys, "has a meaning only with \"version\": 2");
        }
        added_keys += length + (added_keys[length] == ' ');
    }
    return (ossa_json_cursor){.status = at->status};
}

const char *ossa_graph_required_text(const ossa_json_cursor *at, const char *key) {
    ossa_json_require(at, key);
    return ossa_json_text(at, key, "");
}

float ossa_graph_value(const ossa_json_cursor *at, const char *key) {
    ossa_json_cursor value = ossa_json_member(at, key);
    return ossa_json_type_of(value.value) == OSSA_JSON_BOOLEAN
               ? (float)ossa_json_bool(&value, NULL, false)
               : ossa_json_float(&value, NULL, 0);
}
