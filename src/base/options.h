// Structs that grow: the caller's may be shorter than the library's, or, if its headers are newer,
// longer. An options struct starts with its own size.
#ifndef OSSA_BASE_OPTIONS_H
#define OSSA_BASE_OPTIONS_H

#include "base/report.h"

// Writes exactly `given_size` bytes: the defaults, and then zeros.
void ossa_fill_defaults(void *given, size_t given_size, const void *defaults, size_t size);

// The body of an ossa_*_fill_defaults; the initialisers of the defaults come last. The struct must
// end with `last_field`. If it ended in padding, a new field could leave its size as it was, and
// an older caller's padding would overwrite that field's default. Fill the gap with `reserved`.
// NOLINTBEGIN(bugprone-sizeof-expression): the last field may be a pointer
#define OSSA_FILL_OPTIONS(type, last_field, given, given_size, ...)                                \
    do {                                                                                           \
        _Static_assert(offsetof(type, last_field) + sizeof((type){0}).last_field == sizeof(type),  \
                       #type " must end with " #last_field ", and with no padding");               \
        type defaults_ = {__VA_ARGS__};                                                            \
        defaults_.size = (uint32_t)(given_size);                                                   \
        ossa_fill_defaults(given, given_size, &defaults_, sizeof defaults_);                       \
    } while (0)
// NOLINTEND(bugprone-sizeof-expression)

// Copies the caller's options, when there are any, over `options`, which holds the defaults.
// Fields that the caller's older headers lack keep their defaults.
ossa_result ossa_read_options(const void *given, void *options, size_t size, ossa_report *report);

#endif
