#include "gpu/spans.h"

static uint64_t gap_after(const ossa_gpu_spans *spans, const ossa_gpu_span *span) {
    return (span->after ? span->after->start : spans->capacity) - span->start - span->size;
}

bool ossa_gpu_span_take(ossa_gpu_spans *spans, uint64_t size, ossa_gpu_span *span) {
    *span = (ossa_gpu_span){0};
    if (size == 0) {
        return true;
    }
    ossa_gpu_span *before = spans->packed ? spans->packed : &spans->head;
    while (before->after && gap_after(spans, before) == 0) {
        before = before->after;
    }
    spans->packed = before;
    while (before && gap_after(spans, before) < size) {
        before = before->after;
    }
    if (!before) {
        return false;
    }
    *span = (ossa_gpu_span){before->start + before->size, size, before, before->after};
    if (span->after) {
        span->after->before = span;
    }
    before->after = span;
    return true;
}

void ossa_gpu_span_give_back(ossa_gpu_spans *spans, ossa_gpu_span *span) {
    if (!span->before) {
        return;
    }
    span->before->after = span->after;
    if (span->after) {
        span->after->before = span->before;
    }
    if (spans->packed != &spans->head && span->start <= spans->packed->start) {
        spans->packed = span->before;
    }
    *span = (ossa_gpu_span){0};
}
