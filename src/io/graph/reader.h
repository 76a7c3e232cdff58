// A graph file on its way into an ossa_graph_source. Failures gather in the cursors' status.
#ifndef OSSA_IO_GRAPH_READER_H
#define OSSA_IO_GRAPH_READER_H

#include "base/memory.h"
#include "io/json/keys.h"
#include <ossa/graph_source.h>

// An object that waits to be read into its source struct.
typedef struct ossa_graph_task ossa_graph_task;

// Objects are read from a queue, so that a deep file needs no deep stack.
typedef struct ossa_graph_reader {
    ossa_arena arena; // for the source, the tasks and their cursors
    ossa_graph_task *first, *last;
    uint32_t task_count;
    uint32_t version; // of the file
} ossa_graph_reader;

typedef void ossa_graph_read_item(ossa_graph_reader *reader, const ossa_json_cursor *at,
                                  void *source);

// Returns room for the items of the array `key`, which `read` will fill in its turn.
void *ossa_graph_queue(ossa_graph_reader *reader, const ossa_json_cursor *at, const char *key,
                       ossa_graph_read_item *read, size_t item_size, uint32_t *count);

#define OSSA_GRAPH_QUEUE(reader, at, key, read, items, count)                                      \
    ((items) = ossa_graph_queue(reader, at, key, read, sizeof *(items), &(count)))

// Reads all that is queued, and all that this queues, until something fails.
void ossa_graph_read_queued(ossa_graph_reader *reader);

// ossa_json_check_keys for an object that version 2 added keys to. In a file of version 1 those may
// be the user's own, so read them from the cursor that this returns, which is then empty.
ossa_json_cursor ossa_graph_check_keys(const ossa_graph_reader *reader, const ossa_json_cursor *at,
                                       const char *first_keys, const char *added_keys);

// Text that must be there.
const char *ossa_graph_required_text(const ossa_json_cursor *at, const char *key);

// A number, or true or false as 1 or 0.
float ossa_graph_value(const ossa_json_cursor *at, const char *key);

// Reads an ossa_layer_source.
ossa_graph_read_item ossa_graph_read_layer;

#endif
