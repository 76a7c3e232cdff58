#include "render/recorder.h"
#include "render/renderer.h"

#include <ctype.h>
#include <errno.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>
#include <webp/mux.h>

// The longest that WebP can show one frame.
enum { MAX_MILLISECONDS = (1 << 24) - 1 };

struct render_recorder {
    const char *path;
    gpu_device *gpu;
    render_renderer *renderer;
    const uint8_t *pixels; // of the last frame
    uint8_t *sheet;        // of all frames side by side, or NULL
    uint32_t columns, rows, frame_count;
    double seconds; // so far
    float quality;
    WebPMux *animation; // NULL for a PNG
    WebPData file;
};

static bool ends_with(const char *path, const char *ending) {
    size_t length = strlen(path);
    size_t count = strlen(ending);
    for (size_t i = 1; i <= count; i++) {
        if (i > length || tolower((unsigned char)path[length - i]) != ending[count - i]) {
            return false;
        }
    }
    return true;
}

render_format render_format_of(const char *path) {
    return ends_with(path, ".png")    ? RENDER_FORMAT_PNG
           : ends_with(path, ".webp") ? RENDER_FORMAT_WEBP
                                      : RENDER_FORMAT_UNKNOWN;
}

static ossa_result start(render_recorder *recorder, const ossa_model *model,
                         const render_options *options, ossa_report *report) {
    render_format format = render_format_of(recorder->path);
    if (format == RENDER_FORMAT_UNKNOWN) {
        return gpu_fail(report, OSSA_ERROR_ARGUMENT, "a picture's name must end in .png or .webp");
    }
    if (format == RENDER_FORMAT_WEBP) {
        recorder->animation = WebPMuxNew();
        WebPMuxAnimParams endless = {.bgcolor = 0xFFFFFFFF, .loop_count = 0};
        if (WebPMuxSetAnimationParams(recorder->animation, &endless) != WEBP_MUX_OK) {
            return RENDER_OUT_OF_MEMORY(report);
        }
    }
    gpu_options device = {.ray_tracing = options && options->ray_traced};
    GPU_TRY(gpu_create(&device, &recorder->gpu, report));
    return render_create(recorder->gpu, model, options, &recorder->renderer, report);
}

ossa_result render_recorder_create(const char *path, const ossa_model *model,
                                   const render_options *options, render_recorder **recorder,
                                   ossa_report *report) {
    *recorder = calloc(1, sizeof **recorder);
    if (!*recorder) {
        return RENDER_OUT_OF_MEMORY(report);
    }
    (*recorder)->path = path;
    (*recorder)->quality = 85;
    (*recorder)->columns = (*recorder)->rows = 1;
    ossa_result result = start(*recorder, model, options, report);
    if (result != OSSA_OK) {
        render_recorder_destroy(*recorder);
        *recorder = NULL;
    }
    return result;
}

void render_recorder_destroy(render_recorder *recorder) {
    if (recorder) {
        free(recorder->sheet);
        WebPDataClear(&recorder->file);
        WebPMuxDelete(recorder->animation);
        render_destroy(recorder->renderer);
        gpu_destroy(recorder->gpu);
        free(recorder);
    }
}

render_renderer *render_recorder_renderer(const render_recorder *recorder) {
    return recorder->renderer;
}

void render_recorder_set_quality(render_recorder *recorder, float quality) {
    recorder->quality = quality;
}

ossa_result render_recorder_make_sheet(render_recorder *recorder, uint32_t columns, uint32_t rows,
                                       ossa_report *report) {
    const render_options *options = &recorder->renderer->options;
    recorder->columns = columns;
    recorder->rows = rows;
    recorder->sheet = calloc((size_t)columns * rows, (size_t)options->width * options->height * 4);
    return recorder->sheet ? OSSA_OK : RENDER_OUT_OF_MEMORY(report);
}

static void paste_into_sheet(render_recorder *recorder) {
    const render_options *options = &recorder->renderer->options;
    size_t cell = recorder->frame_count++ % (recorder->columns * recorder->rows),
           line = (size_t)options->width * 4;
    size_t top = cell / recorder->columns * options->height, column = cell % recorder->columns;
    for (size_t y = 0; y < options->height; y++) {
        memcpy(recorder->sheet + ((top + y) * recorder->columns + column) * line,
               recorder->pixels + y * line, line);
    }
}

// Every frame is whole. Encoding only what changed leaves streaks on the smooth floor.
static ossa_result append_webp(render_recorder *recorder, double seconds, ossa_report *report) {
    const render_options *options = &recorder->renderer->options;
    uint8_t *bytes = NULL;
    size_t size = WebPEncodeRGBA(recorder->pixels, (int)options->width, (int)options->height,
                                 (int)options->width * 4, recorder->quality, &bytes);

    // Rounding the running time, and not each frame's, keeps the whole length right.
    double milliseconds =
        round(1000 * (recorder->seconds + seconds)) - round(1000 * recorder->seconds);
    recorder->seconds += seconds;
    WebPMuxFrameInfo frame = {.bitstream = {bytes, size},
                              .duration = (int)fmin(fmax(milliseconds, 1), MAX_MILLISECONDS),
                              .id = WEBP_CHUNK_ANMF,
                              .blend_method = WEBP_MUX_NO_BLEND};
    bool added = size > 0 && WebPMuxPushFrame(recorder->animation, &frame, true) == WEBP_MUX_OK;
    WebPFree(bytes);
    return added ? OSSA_OK : gpu_fail(report, OSSA_ERROR_LIMIT, "the frame is too large for WebP");
}

ossa_result render_recorder_add(render_recorder *recorder, const render_frame *frame,
                                double seconds, ossa_report *report) {
    GPU_TRY(render_capture(recorder->renderer, frame, &recorder->pixels, report));
    if (recorder->sheet) {
        paste_into_sheet(recorder);
    }
    return recorder->animation ? append_webp(recorder, seconds, report) : OSSA_OK;
}

// stb hands over the whole PNG in one call.
static void keep_png(void *user, void *data, int size) {
    WebPDataCopy(&(WebPData){data, (size_t)size}, user);
}

ossa_result render_recorder_encode(render_recorder *recorder, const void **data, size_t *size,
                                   ossa_report *report) {
    if (!recorder->pixels) {
        return gpu_fail(report, OSSA_ERROR_ARGUMENT, "there is no frame to write");
    }
    const render_options *options = &recorder->renderer->options;
    if (recorder->animation) {
        WebPMuxAssemble(recorder->animation, &recorder->file);
    } else {
        stbi_write_png_to_func(keep_png, &recorder->file, (int)(options->width * recorder->columns),
                               (int)(options->height * recorder->rows), 4,
                               recorder->sheet ? recorder->sheet : recorder->pixels, 0);
    }
    *data = recorder->file.bytes;
    *size = recorder->file.size;
    return *data ? OSSA_OK : RENDER_OUT_OF_MEMORY(report);
}

ossa_result render_recorder_save(render_recorder *recorder, ossa_report *report) {
    const void *data = NULL;
    size_t size = 0;
    GPU_TRY(render_recorder_encode(recorder, &data, &size, report));
    FILE *file = fopen(recorder->path, "wb");
    bool written = file && fwrite(data, 1, size, file) == size;
    if ((file && fclose(file) != 0) || !written) {
        return gpu_fail(report, OSSA_ERROR_FILE, "%s: %s", recorder->path, strerror(errno));
    }
    return OSSA_OK;
}
