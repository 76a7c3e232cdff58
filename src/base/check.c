#include "base/check.h"

#include <string.h>

// It names its block, so one that lies in some other block's scratch means nothing there.
typedef struct guard {
    uint64_t signature, block;
} guard;

_Static_assert(sizeof(guard) == OSSA_GUARD_SIZE, "the header gives a guard's size");

static guard guard_of(const void *block) {
    return (guard){0x6472617567617373, (uintptr_t)block};
}

void *ossa_guard_scratch(void *block, size_t size) {
    if (block && size >= sizeof(guard)) {
        guard end = guard_of(block);
        memset(block, 0, size); // The memory may hold the guard of a smaller block that was freed.
        memcpy((uint8_t *)block + size - sizeof end, &end, sizeof end);
    }
    return block;
}

#ifdef OSSA_CHECKED
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void ossa_stop(const char *function, const char *format, ...) {
    char message[OSSA_MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ossa_make_printable(message);
    fprintf(stderr, "%s: %s\n", function, message);
    abort();
}

// Reads all that the call may touch, so that AddressSanitizer catches a block with no guard here.
void ossa_check_scratch(const char *function, const void *scratch, size_t needed) {
    if (!scratch) {
        ossa_stop(function, "the scratch is NULL, and this call needs %zu bytes", needed);
    }
    const guard end = guard_of(scratch);
    const uint8_t *bytes = scratch, *first = (const uint8_t *)&end;
    for (const uint8_t *at = bytes; (at = memchr(at, *first, needed - (size_t)(at - bytes)));
         at++) {
        size_t size = (size_t)(at - bytes);
        if (memcmp(at, &end, needed - size < sizeof end ? needed - size : sizeof end) == 0 &&
            needed - size >= sizeof end.signature) {
            ossa_stop(function, "the scratch has %zu bytes, and this call needs %zu", size, needed);
        }
    }
}
#endif
