// Decodes TIFF with libtiff, from memory and without its printing.
#include "io/image/image.h"

#include <stdio.h>
#include <string.h>
#include <tiffio.h>

typedef struct stream {
    const ossa_image *image;
    toff_t position;
} stream;

static tmsize_t read_bytes(thandle_t handle, void *data, tmsize_t size) {
    stream *from = handle;
    size_t start = from->position < from->image->size ? (size_t)from->position : from->image->size;
    size_t left = from->image->size - start, count = (size_t)size < left ? (size_t)size : left;
    memcpy(data, from->image->data + start, count);
    from->position += count;
    return (tmsize_t)count;
}

static toff_t size_of(thandle_t handle) {
    return ((stream *)handle)->image->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int origin) {
    stream *from = handle;
    offset += origin == SEEK_CUR ? from->position : origin == SEEK_END ? size_of(handle) : 0;
    return from->position = offset;
}

static int close_stream(thandle_t handle) {
    (void)handle;
    return 0;
}

static int stay_quiet(TIFF *file, void *user, const char *module, const char *format,
                      va_list arguments) {
    (void)file, (void)user, (void)module, (void)format, (void)arguments;
    return 1;
}

// libtiff gives each pixel as a word, with its colour multiplied by its alpha.
static void straighten(const ossa_bitmap *bitmap) {
    for (size_t p = 0; p < (size_t)bitmap->width * bitmap->height; p++) {
        uint8_t *pixel = bitmap->pixels + p * 4;
        uint32_t word;
        memcpy(&word, pixel, sizeof word);
        uint32_t alpha = TIFFGetA(word);
        for (uint32_t c = 0; c < 3; c++) {
            uint32_t color = (word >> c * 8 & 0xFF) * 255 / ossa_max_u32(alpha, 1);
            pixel[c] = (uint8_t)ossa_min_u32(color, 255);
        }
        pixel[3] = (uint8_t)alpha;
    }
}

static const char *read_pixels(TIFF *file, ossa_arena *arena, ossa_bitmap *bitmap) {
    uint32_t width = 0, height = 0;
    TIFFGetField(file, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(file, TIFFTAG_IMAGELENGTH, &height);
    const char *problem = ossa_bitmap_allocate(bitmap, width, height, arena);
    if (problem) {
        return problem;
    }
    if (!TIFFReadRGBAImageOriented(file, width, height, (void *)bitmap->pixels, ORIENTATION_TOPLEFT,
                                   1)) {
        return "is damaged, or of a kind that libtiff does not decode";
    }
    straighten(bitmap);
    return NULL;
}

const char *ossa_decode_tiff(const ossa_image *image, ossa_arena *arena, ossa_bitmap *bitmap) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) {
        arena->failed = true;
        return "needs more memory";
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options, stay_quiet, NULL);
    TIFFOpenOptionsSetWarningHandlerExtR(options, stay_quiet, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)OSSA_MAX_PIXELS * 8);
    stream source = {image, 0};
    TIFF *file = TIFFClientOpenExt("", "rm", &source, read_bytes, read_bytes, seek, close_stream,
                                   size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!file) {
        return "is damaged";
    }
    const char *problem = read_pixels(file, arena, bitmap);
    TIFFClose(file);
    return problem;
}
