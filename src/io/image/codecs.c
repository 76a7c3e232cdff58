// image.h on stb_image and libwebp, which work in memory from the C heap.
#include "io/image/image.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>
#include <webp/decode.h>

static size_t byte_count(const ossa_bitmap *bitmap) {
    return (size_t)bitmap->width * bitmap->height * 4;
}

static const char *decode_webp(const ossa_image *image, ossa_arena *arena, ossa_bitmap *bitmap) {
    int width = 0, height = 0;
    WebPGetInfo(image->data, image->size, &width, &height);
    const char *problem = ossa_bitmap_allocate(bitmap, width, height, arena);
    if (!problem && !WebPDecodeRGBAInto(image->data, image->size, bitmap->pixels,
                                        byte_count(bitmap), width * 4)) {
        problem = "is damaged";
    }
    return problem;
}

static const char *decode_others(const ossa_image *image, ossa_arena *arena, ossa_bitmap *bitmap) {
    int size = image->size <= INT32_MAX ? (int)image->size : 0, width, height, channels;
    if (!stbi_info_from_memory(image->data, size, &width, &height, &channels)) {
        return "is damaged";
    }
    // A BMP that runs from the top down has a negative height.
    const char *problem =
        ossa_bitmap_allocate(bitmap, width, height < 0 ? -(int64_t)height : height, arena);
    if (problem) {
        return problem;
    }
    uint8_t *pixels = stbi_load_from_memory(image->data, size, &width, &height, &channels, 4);
    bool whole = pixels && (uint32_t)width == bitmap->width && (uint32_t)height == bitmap->height;
    if (whole) {
        memcpy(bitmap->pixels, pixels, byte_count(bitmap));
    }
    stbi_image_free(pixels);
    return whole ? NULL : "is damaged";
}

const char *ossa_decode_image(const ossa_image *image, ossa_arena *arena, ossa_bitmap *bitmap) {
    static const char *const undecoded[] = {"",           "image/ktx2",  "image/vnd-ms.dds",
                                            "image/avif", "image/x-exr", "image/tiff"};
#ifdef OSSA_HAS_TIFF
    if (ossa_image_is(image, "image/tiff")) {
        return ossa_decode_tiff(image, arena, bitmap);
    }
#endif
    for (size_t t = 0; t < OSSA_COUNT_OF(undecoded); t++) {
        if (ossa_image_is(image, undecoded[t])) {
            return "is in a format that ossa does not decode";
        }
    }
    return ossa_image_is(image, "image/webp") ? decode_webp(image, arena, bitmap)
                                              : decode_others(image, arena, bitmap);
}

typedef struct png_sink {
    ossa_arena *arena;
    ossa_image image;
} png_sink;

// stb hands a PNG over in one piece.
static void keep_png(void *user, void *data, int size) {
    png_sink *sink = user;
    uint8_t *copy = ossa_arena_allocate(sink->arena, (size_t)size, 1);
    if (copy) {
        sink->image = (ossa_image){"", "image/png", memcpy(copy, data, (size_t)size), (size_t)size};
    }
}

ossa_image ossa_encode_png(const ossa_bitmap *bitmap, ossa_arena *arena) {
    png_sink sink = {.arena = arena};
    arena->failed |= !stbi_write_png_to_func(keep_png, &sink, (int)bitmap->width,
                                             (int)bitmap->height, 4, bitmap->pixels, 0);
    return sink.image;
}
