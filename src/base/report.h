// Filling in an ossa_report.
#ifndef OSSA_BASE_REPORT_H
#define OSSA_BASE_REPORT_H

#include <ossa/base.h>

#if defined(__MINGW32__)
#define OSSA_PRINTF(place, first) __attribute__((format(gnu_printf, place, first)))
#elif defined(__GNUC__)
#define OSSA_PRINTF(place, first) __attribute__((format(printf, place, first)))
#else
#define OSSA_PRINTF(place, first)
#endif

#define OSSA_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Returns from the calling function when `call` fails.
#define OSSA_TRY(call)                                                                             \
    do {                                                                                           \
        ossa_result tried_ = (call);                                                               \
        if (tried_ != OSSA_OK) {                                                                   \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

// Control characters and broken UTF-8 in the message become '?', so names from a file are safe.
void ossa_record_failure(ossa_report *report, ossa_result result, const char *format, ...)
    OSSA_PRINTF(3, 4);
void ossa_warn(ossa_report *report, const char *format, ...) OSSA_PRINTF(2, 3);

// Records a failure and evaluates to `result`. A macro, so that static analysis sees the value.
#define OSSA_FAIL(report, result, ...) (ossa_record_failure(report, result, __VA_ARGS__), (result))
#define OSSA_OUT_OF_MEMORY(report) OSSA_FAIL(report, OSSA_ERROR_OUT_OF_MEMORY, "out of memory")

#endif
