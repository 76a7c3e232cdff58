#include "author/writer.h"

#include "base/memory.h"
#include <string.h>

// Offsets in the file are 32 bits wide, and sizes must also fit a 32-bit platform's ptrdiff_t.
static const uint64_t max_size = INT32_MAX;

static bool reserve(ossa_writer *writer, size_t size) {
    if (writer->bytes.data && size <= writer->capacity) {
        return true;
    }
    size_t capacity = size + size / 2 + 1024;
    uint8_t *data = ossa_allocate(&writer->bytes.allocator, capacity, 1);
    if (!data) {
        return false;
    }
    if (writer->bytes.data) {
        memcpy(data, writer->bytes.data, writer->bytes.size);
        ossa_release(&writer->bytes.allocator, writer->bytes.data);
    }
    writer->bytes.data = data;
    writer->capacity = capacity;
    return true;
}

ossa_span ossa_writer_append(ossa_writer *writer, const void *data, size_t count,
                             size_t element_size, size_t alignment) {
    size_t offset = ossa_round_up(writer->bytes.size, alignment);
    uint64_t end = offset + (uint64_t)count * element_size;
    if (writer->status == OSSA_OK && (count > max_size || end > max_size)) {
        writer->status = OSSA_ERROR_LIMIT;
    }
    if (writer->status == OSSA_OK && !reserve(writer, (size_t)end)) {
        writer->status = OSSA_ERROR_OUT_OF_MEMORY;
    }
    if (writer->status != OSSA_OK) {
        return (ossa_span){0, 0};
    }
    if (data) {
        memcpy(writer->bytes.data + offset, data, count * element_size);
    }
    writer->bytes.size = (size_t)end;
    return (ossa_span){(uint32_t)offset, (uint32_t)count};
}

ossa_span ossa_writer_text(ossa_writer *writer, const char *text) {
    return OSSA_WRITE(writer, char, text, text ? strlen(text) + 1 : 1);
}

void ossa_writer_set(ossa_writer *writer, ossa_span span, size_t index, const void *element,
                     size_t element_size) {
    if (writer->status == OSSA_OK) {
        memcpy(writer->bytes.data + span.offset + index * element_size, element, element_size);
    }
}

void ossa_writer_clear(ossa_writer *writer) {
    if (writer->bytes.data) {
        memset(writer->bytes.data, 0, writer->bytes.size);
    }
    writer->bytes.size = 0;
}

ossa_result ossa_writer_status(const ossa_writer *writer, ossa_report *report) {
    if (writer->status == OSSA_ERROR_LIMIT) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "the output would be larger than 2 GiB");
    }
    return writer->status == OSSA_OK ? OSSA_OK : OSSA_OUT_OF_MEMORY(report);
}
