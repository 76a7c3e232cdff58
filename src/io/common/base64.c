#include "io/common/base64.h"

static int digit_of(char c) {
    return c >= 'A' && c <= 'Z'   ? c - 'A'
           : c >= 'a' && c <= 'z' ? c - 'a' + 26
           : c >= '0' && c <= '9' ? c - '0' + 52
           : c == '+' || c == '-' ? 62
           : c == '/' || c == '_' ? 63
                                  : -1;
}

size_t ossa_decode_base64(ossa_text text, uint8_t *out) {
    size_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t at = 0; at < text.length; at++) {
        int digit = digit_of(text.start[at]);
        if (digit >= 0) {
            bits = (bits & 0xFFU) << 6 | (uint32_t)digit;
            bit_count += 6;
        } else if (text.start[at] == '=') {
            bit_count = 0;
        } else if (!ossa_is_space(text.start[at])) {
            return SIZE_MAX;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            out[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    return size;
}
