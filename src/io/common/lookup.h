// A hash table from an id, or from a name's hash, to an index.
#ifndef OSSA_IO_COMMON_LOOKUP_H
#define OSSA_IO_COMMON_LOOKUP_H

#include "base/hash.h"
#include "io/common/text.h"

// Start from zeros.
typedef struct ossa_lookup {
    struct ossa_lookup_entry *entries;
    size_t count, capacity;
} ossa_lookup;

static inline uint64_t ossa_key_of_text(ossa_text text) {
    return ossa_hash(0, text.length > 0 ? text.start : "", text.length);
}

// OSSA_NONE for a key that is not there.
uint32_t ossa_lookup_find(const ossa_lookup *table, uint64_t key);

// A key keeps its first index. Check the arena for failure.
void ossa_lookup_add(ossa_lookup *table, ossa_arena *arena, uint64_t key, uint32_t index);

#endif
