// The parts that every section of a baked file is made of, and their bounds checks.
#ifndef OSSA_ASSET_SECTION_H
#define OSSA_ASSET_SECTION_H

#include "base/report.h"

// An array, `offset` bytes from the start of its section. Text is a span of bytes whose last,
// counted one is zero.
typedef struct ossa_span {
    uint32_t offset;
    uint32_t count;
} ossa_span;

// Bytes aligned to 16 that start with the section's root struct.
typedef struct ossa_section {
    const uint8_t *data;
    uint32_t size;
    uint32_t version;
} ossa_section;

// A reader takes every version up to its own.
static inline bool ossa_reads_version(uint32_t version, uint32_t newest) {
    return version >= 1 && version <= newest;
}

#define OSSA_SPAN_DATA(base, type, span) ((const type *)ossa_span_data(base, span))
#define OSSA_SPAN_FITS(section, type, span)                                                        \
    ossa_span_fits(section, span, sizeof(type), _Alignof(type))

static inline const void *ossa_span_data(const void *base, ossa_span span) {
    return (const uint8_t *)base + span.offset;
}

static inline bool ossa_span_fits(ossa_section section, ossa_span span, size_t element_size,
                                  size_t alignment) {
    return span.offset % alignment == 0 &&
           span.offset + (uint64_t)span.count * element_size <= section.size;
}

static inline bool ossa_text_fits(ossa_section section, ossa_span text) {
    return text.count > 0 && OSSA_SPAN_FITS(section, char, text) &&
           section.data[text.offset + text.count - 1] == 0;
}

#define OSSA_CORRUPT(report, ...)                                                                  \
    OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "corrupt .ossa file: " __VA_ARGS__)

#endif
