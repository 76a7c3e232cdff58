#include "base/options.h"

#include <string.h>

void ossa_fill_defaults(void *given, size_t given_size, const void *defaults, size_t size) {
    if (given_size > size) {
        memset((uint8_t *)given + size, 0, given_size - size);
    }
    memcpy(given, defaults, given_size < size ? given_size : size);
}

ossa_result ossa_read_options(const void *given, void *options, size_t size, ossa_report *report) {
    if (!given) {
        return OSSA_OK;
    }
    uint32_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size || given_size > size) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "options.size is %u: start from the ossa_*_defaults() of this library",
                         given_size);
    }
    memcpy(options, given, given_size);
    return OSSA_OK;
}
