// The checked build (-DOSSA_CHECKED=ON) stops at a caller's mistake, which other builds survive
// without a word. Never check what a file can cause.
#ifndef OSSA_BASE_CHECK_H
#define OSSA_BASE_CHECK_H

#include "base/report.h"

#ifdef OSSA_CHECKED
_Noreturn void ossa_stop(const char *function, const char *format, ...) OSSA_PRINTF(2, 3);
#define OSSA_CHECK(condition, ...) ((condition) ? (void)0 : ossa_stop(__func__, __VA_ARGS__))
void ossa_check_scratch(const char *function, const void *scratch, size_t needed);
#define OSSA_CHECK_SCRATCH(scratch, needed) ossa_check_scratch(__func__, scratch, needed)
#else
#define OSSA_CHECK(condition, ...) ((void)sizeof(!(condition)))
#define OSSA_CHECK_SCRATCH(scratch, needed) ((void)0)
#endif

// OSSA_NONE passes: it is the index of nothing, not a mistake.
#define OSSA_CHECK_INDEX(what, index, count)                                                       \
    OSSA_CHECK((index) < (count) || (index) == OSSA_NONE, "%s %u is out of range: there are %u",   \
               what, (unsigned)(index), (unsigned)(count))

#endif
