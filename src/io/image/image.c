#include "io/image/image.h"

#include <ossa/io.h>
#include <string.h>

// TGA has no signature, so its header has to make sense.
static bool is_tga(const uint8_t *data, size_t size) {
    if (size <= 18) {
        return false;
    }
    unsigned kind = data[2] & ~8U; // without the bit for run-length coding
    bool has_area = (data[12] || data[13]) && (data[14] || data[15]);
    return data[1] <= 1 && kind >= 1 && kind <= 3 && has_area && data[16] &&
           strchr("\x08\x0F\x10\x18\x20", data[16]);
}

const char *ossa_image_type(const uint8_t *data, size_t size) {
    static const struct {
        size_t offset, length;
        const char *signature, *type;
    } types[] = {{0, 4, "\x89PNG", "image/png"},
                 {0, 3, "\xFF\xD8\xFF", "image/jpeg"},
                 {8, 4, "WEBP", "image/webp"},
                 {0, 7, "\xABKTX 20", "image/ktx2"},
                 {0, 4, "DDS ", "image/vnd-ms.dds"},
                 {4, 8, "ftypavif", "image/avif"},
                 {0, 4, "GIF8", "image/gif"},
                 {0, 4, "8BPS", "image/vnd.adobe.photoshop"},
                 {0, 4, "II*\0", "image/tiff"},
                 {0, 4, "MM\0*", "image/tiff"},
                 {0, 10, "#?RADIANCE", "image/vnd.radiance"},
                 {0, 3, "P5\n", "image/x-portable-graymap"},
                 {0, 3, "P6\n", "image/x-portable-pixmap"},
                 {0, 4, "v/1\x01", "image/x-exr"}};
    for (size_t t = 0; t < OSSA_COUNT_OF(types); t++) {
        if (size >= types[t].offset + types[t].length &&
            memcmp(data + types[t].offset, types[t].signature, types[t].length) == 0) {
            return types[t].type;
        }
    }
    bool is_bmp = size > 18 && memcmp(data, "BM", 2) == 0 && memcmp(data + 15, "\0\0", 3) == 0;
    return is_bmp ? "image/bmp" : is_tga(data, size) ? "image/x-tga" : "";
}

bool ossa_image_is(const ossa_image *image, const char *type) {
    return strcmp(ossa_image_type(image->data, image->size), type) == 0;
}

const char *ossa_bitmap_allocate(ossa_bitmap *bitmap, int64_t width, int64_t height,
                                 ossa_arena *arena) {
    if (width <= 0 || height <= 0) {
        return "is damaged";
    }
    if (width > OSSA_MAX_PIXELS / height) {
        return "is past the limit of 8,192 by 8,192 pixels";
    }
    *bitmap = (ossa_bitmap){(uint32_t)width, (uint32_t)height,
                            ossa_arena_allocate(arena, (size_t)(width * height), 4)};
    return bitmap->pixels ? NULL : "needs more memory";
}

ossa_result ossa_model_check_images(const ossa_model *model, const ossa_allocator *allocator,
                                    ossa_report *report) {
    for (uint32_t i = 0; i < ossa_model_image_count(model); i++) {
        ossa_image image = ossa_model_image(model, i);
        ossa_arena arena = {.allocator = allocator ? *allocator : (ossa_allocator){0}};
        ossa_bitmap bitmap;
        const char *problem = image.size ? ossa_decode_image(&image, &arena, &bitmap) : NULL;
        bool exhausted = arena.failed;
        ossa_arena_release(&arena);
        if (exhausted) {
            return OSSA_OUT_OF_MEMORY(report);
        }
        if (problem) {
            ossa_warn(report, "images[%u]: \"%.100s\" (%s) %s; save it again as PNG or JPEG", i,
                      image.name, image.mime_type, problem);
        }
    }
    return OSSA_OK;
}
