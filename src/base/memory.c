#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// Under AddressSanitizer each arena allocation is a block of its own, so that overruns show.
#if defined(__SANITIZE_ADDRESS__) || defined(OSSA_SANITIZED)
enum { SHARED_BLOCK_SIZE = 0 };
#else
enum { SHARED_BLOCK_SIZE = 64 * 1024 };
#endif

enum { ARENA_ALIGNMENT = 16 };

struct ossa_arena_block {
    struct ossa_arena_block *next;
};

// Keeps clear of SIZE_MAX, so that padding cannot overflow either.
static bool too_large(size_t count, size_t element_size) {
    return element_size != 0 && count > SIZE_MAX / 2 / element_size;
}

void *ossa_allocate(const ossa_allocator *allocator, size_t count, size_t element_size) {
    if (too_large(count, element_size)) {
        return NULL;
    }
    size_t size = count * element_size + OSSA_CACHE_LINE;
    bool custom = allocator && allocator->allocate;
    uint8_t *raw = custom ? allocator->allocate(allocator->user, size) : calloc(1, size);
    if (!raw) {
        return NULL;
    }
    if (custom) {
        memset(raw, 0, size);
    }
    // The byte before the aligned block says how far back the raw one starts.
    size_t padding = OSSA_CACHE_LINE - (uintptr_t)raw % OSSA_CACHE_LINE;
    raw[padding - 1] = (uint8_t)padding;
    return raw + padding;
}

void ossa_release(const ossa_allocator *allocator, void *memory) {
    if (!memory) {
        return;
    }
    uint8_t *aligned = memory;
    uint8_t *raw = aligned - aligned[-1];
    if (!allocator || !allocator->allocate) {
        free(raw);
    } else if (allocator->release) {
        allocator->release(allocator->user, raw);
    }
}

void ossa_bytes_release(ossa_bytes *bytes) {
    ossa_release(&bytes->allocator, bytes->data);
    memset(bytes, 0, sizeof *bytes);
}

static uint8_t *add_block(ossa_arena *arena, size_t size) {
    struct ossa_arena_block *block = ossa_allocate(&arena->allocator, 1, ARENA_ALIGNMENT + size);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    return (uint8_t *)block + ARENA_ALIGNMENT;
}

void *ossa_arena_allocate(ossa_arena *arena, size_t count, size_t element_size) {
    if (too_large(count, element_size)) {
        arena->failed = true;
        return NULL;
    }
    size_t size = ossa_round_up(count * element_size, ARENA_ALIGNMENT);
    if (size + 1 > SHARED_BLOCK_SIZE / 4) {
        return add_block(arena, count * element_size);
    }
    if (size >= arena->free_size) {
        uint8_t *block = add_block(arena, SHARED_BLOCK_SIZE);
        if (!block) {
            return NULL;
        }
        arena->free_start = block;
        arena->free_size = SHARED_BLOCK_SIZE;
    }
    void *memory = arena->free_start;
    arena->free_start += size;
    arena->free_size -= size;
    return memory;
}

void ossa_arena_release(ossa_arena *arena) {
    while (arena->blocks) {
        struct ossa_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        ossa_release(&arena->allocator, block);
    }
    *arena = (ossa_arena){.allocator = arena->allocator};
}

void *ossa_arena_grow(ossa_arena *arena, void *array, size_t count, size_t *capacity,
                      size_t element_size) {
    if (count < *capacity) {
        return array;
    }
    size_t wanted = count < 4 ? 8 : count * 2;
    void *grown = ossa_arena_allocate(arena, wanted, element_size);
    if (!grown) {
        return NULL;
    }
    if (count > 0) {
        memcpy(grown, array, count * element_size);
    }
    *capacity = wanted;
    return grown;
}
