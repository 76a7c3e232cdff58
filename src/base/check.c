#include "base/check.h"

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
#endif
