// Encoded images: telling their formats apart, and turning them into pixels and back.
#ifndef OSSA_IO_IMAGE_H
#define OSSA_IO_IMAGE_H

#include "base/memory.h"
#include <ossa/material.h>

// The media type, from the first bytes; "" for what is no image that ossa knows.
const char *ossa_image_type(const uint8_t *data, size_t size);

bool ossa_image_is(const ossa_image *image, const char *type);

#define OSSA_MAX_PIXELS (8192 * 8192)

typedef struct ossa_bitmap {
    uint32_t width, height;
    uint8_t *pixels; // RGBA, from the top row down
} ossa_bitmap;

// codecs.c has these two, or absent.c where the codecs are missing. Their results are in the
// arena, which remembers running out of memory.

// Returns NULL, or why it failed, as in "is damaged".
const char *ossa_decode_image(const ossa_image *image, ossa_arena *arena, ossa_bitmap *bitmap);

// Its size is 0 after a failure.
ossa_image ossa_encode_png(const ossa_bitmap *bitmap, ossa_arena *arena);

// For codecs.c. Without libtiff, TIFF is among the formats that are not decoded.
const char *ossa_decode_tiff(const ossa_image *image, ossa_arena *arena, ossa_bitmap *bitmap);

// Gives the bitmap its pixels, or returns why not.
const char *ossa_bitmap_allocate(ossa_bitmap *bitmap, int64_t width, int64_t height,
                                 ossa_arena *arena);

#endif
