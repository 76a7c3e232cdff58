#include "io/common/lookup.h"

struct ossa_lookup_entry {
    uint64_t key;
    uint32_t index;
    bool used;
};

// The key's entry, or the free one where it belongs. Ids are often addresses, so they are mixed.
static struct ossa_lookup_entry *entry_for(const ossa_lookup *table, uint64_t key) {
    size_t at = (size_t)((key ^ key >> 32) * 0x9E3779B97F4A7C15U >> 32);
    for (;; at++) {
        struct ossa_lookup_entry *entry = &table->entries[at & (table->capacity - 1)];
        if (!entry->used || entry->key == key) {
            return entry;
        }
    }
}

uint32_t ossa_lookup_find(const ossa_lookup *table, uint64_t key) {
    const struct ossa_lookup_entry *entry = table->count > 0 ? entry_for(table, key) : NULL;
    return entry && entry->used ? entry->index : OSSA_NONE;
}

static bool grow(ossa_lookup *table, ossa_arena *arena) {
    ossa_lookup grown = {.count = table->count,
                         .capacity = table->count ? table->capacity * 4 : 16};
    grown.entries = OSSA_ARENA_NEW(arena, struct ossa_lookup_entry, grown.capacity);
    if (!grown.entries) {
        return false;
    }
    for (size_t e = 0; e < table->capacity; e++) {
        if (table->entries[e].used) {
            *entry_for(&grown, table->entries[e].key) = table->entries[e];
        }
    }
    *table = grown;
    return true;
}

void ossa_lookup_add(ossa_lookup *table, ossa_arena *arena, uint64_t key, uint32_t index) {
    if (table->count >= table->capacity / 4 * 3 && !grow(table, arena)) {
        return;
    }
    struct ossa_lookup_entry *entry = entry_for(table, key);
    if (!entry->used) {
        *entry = (struct ossa_lookup_entry){key, index, true};
        table->count++;
    }
}
