// Hands out parts of a buffer, first fit. Each owner holds its own link, so nothing is allocated.
#ifndef OSSA_GPU_SPANS_H
#define OSSA_GPU_SPANS_H

#include <ossa/base.h>

typedef struct ossa_gpu_span {
    uint64_t start, size;
    struct ossa_gpu_span *before, *after; // `before` is NULL while it holds nothing
} ossa_gpu_span;

// Start from zeros and a capacity. It must not move afterwards.
typedef struct ossa_gpu_spans {
    uint64_t capacity;
    ossa_gpu_span head;    // empty, at 0
    ossa_gpu_span *packed; // there is no gap before this one; NULL means `head`
} ossa_gpu_spans;

// Returns false when no gap is large enough.
bool ossa_gpu_span_take(ossa_gpu_spans *spans, uint64_t size, ossa_gpu_span *span);

// Accepts a zeroed span.
void ossa_gpu_span_give_back(ossa_gpu_spans *spans, ossa_gpu_span *span);

#endif
