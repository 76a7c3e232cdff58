// Allocation through the caller's ossa_allocator: single blocks, arenas and scratch.
#ifndef OSSA_BASE_MEMORY_H
#define OSSA_BASE_MEMORY_H

#include "base/report.h"

#define OSSA_CACHE_LINE 64U

static inline size_t ossa_round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static inline uint32_t ossa_min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t ossa_max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

// Zeroed and aligned to a cache line. NULL only when memory runs out or the size overflows.
// `allocator` may be NULL.
void *ossa_allocate(const ossa_allocator *allocator, size_t count, size_t element_size);
void ossa_release(const ossa_allocator *allocator, void *memory);

// Many allocations that end together. Start from `ossa_arena arena = {.allocator = ...};`.
typedef struct ossa_arena {
    ossa_allocator allocator;
    struct ossa_arena_block *blocks;
    uint8_t *free_start;
    size_t free_size;
    bool failed; // stays set, so that one check can follow several allocations
} ossa_arena;

// Zeroed and aligned to 16 bytes. NULL only on failure.
void *ossa_arena_allocate(ossa_arena *arena, size_t count, size_t element_size);

// Frees everything. The arena can be used again.
void ossa_arena_release(ossa_arena *arena);

#define OSSA_ARENA_NEW(arena, type, count) ((type *)ossa_arena_allocate(arena, count, sizeof(type)))

// Returns `array`, or a larger copy of it, with room for `count` + 1 elements; NULL on failure.
void *ossa_arena_grow(ossa_arena *arena, void *array, size_t count, size_t *capacity,
                      size_t element_size);

// Divides a caller's scratch into cache-aligned parts. Its size must be the sum of
// ossa_scratch_size over the parts, plus OSSA_CACHE_LINE.
static inline size_t ossa_scratch_size(size_t count, size_t element_size) {
    return ossa_round_up(count * element_size, OSSA_CACHE_LINE);
}

static inline void *ossa_scratch_take(void **scratch, size_t count, size_t element_size) {
    uint8_t *start = *scratch;
    start += (OSSA_CACHE_LINE - (uintptr_t)start % OSSA_CACHE_LINE) % OSSA_CACHE_LINE;
    *scratch = start + ossa_scratch_size(count, element_size);
    return start;
}

#endif
