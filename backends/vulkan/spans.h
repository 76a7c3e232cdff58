// Hands out parts of a buffer, first fit. Each owner holds its own link, so nothing is allocated.
#ifndef OSSA_VULKAN_SPANS_H
#define OSSA_VULKAN_SPANS_H

#include <ossa/base.h>

typedef struct ossa_vk_span {
    uint64_t start, size;
    struct ossa_vk_span *before, *after; // `before` is NULL while it holds nothing
} ossa_vk_span;

// Start from zeros and a capacity. It must not move afterwards.
typedef struct ossa_vk_spans {
    uint64_t capacity;
    ossa_vk_span head;    // empty, at 0
    ossa_vk_span *packed; // there is no gap before this one; NULL means `head`
} ossa_vk_spans;

// Returns false when no gap is large enough.
bool ossa_vk_span_take(ossa_vk_spans *spans, uint64_t size, ossa_vk_span *span);

// Accepts a zeroed span.
void ossa_vk_span_give_back(ossa_vk_spans *spans, ossa_vk_span *span);

#endif
