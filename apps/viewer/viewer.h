// The desktop viewer.
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include <ossa/base.h>

typedef struct viewer_options {
    const char *path;       // NULL for the built-in character
    const char *graph_path; // or NULL
    const char *const *clip_paths;
    uint32_t clip_path_count;
    float scale;            // as in ossa_load_options; 0 for its default
    const char *root;       // likewise; or NULL
    uint32_t width, height; // of the window
    bool matches;           // steers the model by motion matching over its clips
    bool validation;        // runs Vulkan's validation layer, and fails if that had any message
} viewer_options;

// Returns when the window is closed. A file that does not open is no failure: its message is shown
// in the window, and is passed to the report as a warning.
ossa_result viewer_run(const viewer_options *options, ossa_report *report);

#endif
