// Builds one section of a baked file, or the file itself, in growing memory.
#ifndef OSSA_AUTHOR_WRITER_H
#define OSSA_AUTHOR_WRITER_H

#include "asset/section.h"

// Start from `ossa_writer writer = {.bytes.allocator = ...};`, and end with ossa_bytes_release.
// After a failure writing does nothing, so one ossa_writer_status can follow many writes.
typedef struct ossa_writer {
    ossa_bytes bytes;
    size_t capacity;
    ossa_result status;
} ossa_writer;

// Appends `count` elements after zero padding; NULL for `data` appends zeros. Structs that are
// written must have no padding of their own, or the bytes would vary between runs.
ossa_span ossa_writer_append(ossa_writer *writer, const void *data, size_t count,
                             size_t element_size, size_t alignment);

#define OSSA_WRITE(writer, type, data, count)                                                      \
    ossa_writer_append(writer, data, count, sizeof(type), _Alignof(type))

// NULL is written as "".
ossa_span ossa_writer_text(ossa_writer *writer, const char *text);

// Overwrites one element of an earlier span.
void ossa_writer_set(ossa_writer *writer, ossa_span span, size_t index, const void *element,
                     size_t element_size);

// Empties the writer, and keeps its memory.
void ossa_writer_clear(ossa_writer *writer);

ossa_result ossa_writer_status(const ossa_writer *writer, ossa_report *report);

#endif
