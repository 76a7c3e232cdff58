// Base64, in either alphabet.
#ifndef OSSA_IO_COMMON_BASE64_H
#define OSSA_IO_COMMON_BASE64_H

#include "io/common/text.h"

// Decodes into `out`, which has room for three quarters of the text, and returns the bytes written.
// Padding and white space are passed over. Another character gives SIZE_MAX.
size_t ossa_decode_base64(ossa_text text, uint8_t *out);

#endif
