// What KHR_meshopt_compression added to its EXT forerunner, written from its specification, since
// systems still ship a meshoptimizer from before it.
#ifndef OSSA_IO_GLTF_MESHOPT_STREAMS_H
#define OSSA_IO_GLTF_MESHOPT_STREAMS_H

#include <ossa/base.h>

enum { OSSA_MESHOPT_VERSION_1 = 0xA1 }; // the first byte of such attributes

// `stride` is a multiple of 4, up to 256. False when the stream is damaged.
bool ossa_meshopt_decode_version_1(uint8_t *elements, size_t count, size_t stride,
                                   const uint8_t *stream, size_t size);

// From YCoCg to RGBA in place. `stride` is 4 or 8.
void ossa_meshopt_unfilter_colors(void *elements, size_t count, size_t stride);

#endif
