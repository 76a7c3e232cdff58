// image.h for a build without codecs.
#include "io/image/image.h"

const char *ossa_decode_image(const ossa_image *image, ossa_arena *arena, ossa_bitmap *bitmap) {
    (void)image, (void)arena, (void)bitmap;
    return "cannot be decoded by this build of ossa";
}

ossa_image ossa_encode_png(const ossa_bitmap *bitmap, ossa_arena *arena) {
    (void)bitmap, (void)arena;
    return (ossa_image){0};
}
