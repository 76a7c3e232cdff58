// Inflating: all that ossa's readers ask of zlib. inflate_zlib.c implements it, and in WebAssembly
// inflate_host.c leaves it to the page.
#ifndef OSSA_IO_COMMON_INFLATE_H
#define OSSA_IO_COMMON_INFLATE_H

#include "io/common/text.h"

// No stream expands further than this.
enum { OSSA_MAX_INFLATION = 1032 };

// Fills `out` from a stream that has zlib's header and checksum or, when `raw`, has neither. A
// stream of any other length is OSSA_ERROR_MALFORMED.
ossa_result ossa_inflate(ossa_text stream, bool raw, void *out, size_t out_size,
                         ossa_allocator allocator);

#endif
