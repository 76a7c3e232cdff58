// ossa view: the interactive viewer.
#include "cli/input.h"
#include "cli/output.h"
#include "cli/pictures.h"
#include "viewer/viewer.h"
#include <stdlib.h>

static int run(const cli_call *call) {
    viewer_options options = {.path = call->file,
                              .graph_path = cli_text(call, "graph"),
                              .scale = (float)cli_number(call, "scale", 0),
                              .root = cli_text(call, "root"),
                              .matches = cli_has(call, "match"),
                              .width = 1280,
                              .height = 800,
                              .validation = cli_has(call, "validate")};
    int status = cli_read_size(call, &options.width, &options.height);
    if (status != CLI_DONE) {
        return status;
    }
    const char **clip_paths = cli_allocate(call->argument_count, sizeof *clip_paths);
    size_t cursor = 0;
    for (const char *path; (path = cli_next(call, "clips", &cursor));) {
        clip_paths[options.clip_path_count++] = path;
    }
    options.clip_paths = clip_paths;
    status = cli_check(call, NULL, viewer_run(&options, call->report));
    free(clip_paths);
    return status;
}

static const cli_option options[] = {
    {"graph", CLI_PATH, "G.json", "a state machine to drive the model with", CLI_OPTIONAL},
    {"match", CLI_FLAG, NULL, "steers it with the arrow keys or a gamepad, by motion matching",
     CLI_OPTIONAL},
    {"size", CLI_TEXT, "WxH", "of the window; 1280x800 by default", CLI_OPTIONAL},
    {"validate", CLI_FLAG, NULL, "runs Vulkan's validation layer, and fails on any message",
     CLI_OPTIONAL},
    CLI_INPUT_OPTIONS,
    {0},
};

const cli_command cli_view_command = {
    "view", "[FILE]", "Play and inspect a file, or the built-in character, in a window", options,
    run};
