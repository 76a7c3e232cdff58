#include "io/common/inflate.h"

#define ZLIB_CONST
#include <zlib.h>

static void *allocate(void *allocator, unsigned count, unsigned size) {
    return ossa_allocate(allocator, count, size);
}

static void release(void *allocator, void *memory) {
    ossa_release(allocator, memory);
}

ossa_result ossa_inflate(ossa_text stream, bool raw, void *out, size_t out_size,
                         ossa_allocator allocator) {
    z_stream state = {.next_in = (const Bytef *)stream.start,
                      .avail_in = (uInt)stream.length,
                      .next_out = out,
                      .avail_out = (uInt)out_size,
                      .zalloc = allocate,
                      .zfree = release,
                      .opaque = &allocator};
    int status = inflateInit2(&state, raw ? -MAX_WBITS : MAX_WBITS);
    if (status == Z_OK) {
        status = inflate(&state, Z_FINISH);
        inflateEnd(&state);
    }
    if (status == Z_STREAM_END && state.total_out == out_size) {
        return OSSA_OK;
    }
    return status == Z_MEM_ERROR ? OSSA_ERROR_OUT_OF_MEMORY : OSSA_ERROR_MALFORMED;
}
