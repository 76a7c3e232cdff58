// Frames into a PNG or an animated WebP, on a device of the recorder's own:
//
//     render_recorder_create("fall.webp", model, NULL, &recorder, &report);
//     render_frame frame = render_frame_around(ossa_model_rest_bounds(model), 1);
//     frame.poses.palettes = palette;
//     render_recorder_add(recorder, &frame, 1.0 / 30, &report);  // for each frame
//     render_recorder_save(recorder, &report);
//     render_recorder_destroy(recorder);
#ifndef RENDER_RECORDER_H
#define RENDER_RECORDER_H

#include "render/render.h"

typedef struct render_recorder render_recorder;

typedef enum render_format {
    RENDER_FORMAT_UNKNOWN,
    RENDER_FORMAT_PNG,
    RENDER_FORMAT_WEBP
} render_format;

// By the name's ending, in either case.
render_format render_format_of(const char *path);

// The path and the model must outlive the recorder. `options` may be NULL.
ossa_result render_recorder_create(const char *path, const ossa_model *model,
                                   const render_options *options, render_recorder **recorder,
                                   ossa_report *report);

// Accepts NULL.
void render_recorder_destroy(render_recorder *recorder);

render_renderer *render_recorder_renderer(const render_recorder *recorder);

// For a WebP's later frames, from 0 to 100; 85 at first.
void render_recorder_set_quality(render_recorder *recorder, float quality);

// Has a PNG keep its frames side by side, row by row. Cells that get none are transparent.
ossa_result render_recorder_make_sheet(render_recorder *recorder, uint32_t columns, uint32_t rows,
                                       ossa_report *report);

// Draws a frame that stays for `seconds`. A WebP loops through them all; a PNG keeps the last.
ossa_result render_recorder_add(render_recorder *recorder, const render_frame *frame,
                                double seconds, ossa_report *report);

// Call one of these, once, after at least one frame. The file's bytes belong to the recorder.
ossa_result render_recorder_save(render_recorder *recorder, ossa_report *report);
ossa_result render_recorder_encode(render_recorder *recorder, const void **data, size_t *size,
                                   ossa_report *report);

#endif
