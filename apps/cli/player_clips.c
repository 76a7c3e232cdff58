// The clips that `ossa play` can choose from: the model's, and those of each --library.
#include "cli/files.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/player.h"

#include <stdlib.h>

static int bind_library(const cli_call *call, const char *path, const ossa_model *model,
                        cli_clips *clips) {
    uint32_t place = clips->library_count++;
    ossa_load_options options = cli_load_options(call);
    int status = cli_check(call, path,
                           ossa_load_model(path, &options, &clips->sources[place], call->report));
    status = status == CLI_DONE ? cli_check_parts(call) : status;
    if (status != CLI_DONE) {
        return status;
    }
    return cli_check(call, path,
                     ossa_library_bind(model, clips->sources[place], NULL, &clips->libraries[place],
                                       call->report));
}

int cli_bind_libraries(const cli_call *call, const ossa_model *model, cli_clips *clips) {
    clips->sources = cli_allocate(call->argument_count, sizeof(ossa_model *));
    clips->libraries = cli_allocate(call->argument_count, sizeof(ossa_library *));
    size_t cursor = 0, count = ossa_model_clip_count(model);
    for (const char *path; (path = cli_next(call, "library", &cursor));) {
        int status = bind_library(call, path, model, clips);
        if (status != CLI_DONE) {
            return status;
        }
        count += ossa_library_clip_count(clips->libraries[clips->library_count - 1]);
    }
    clips->items = cli_allocate(count, sizeof(const ossa_clip *));
    for (uint32_t c = 0; c < ossa_model_clip_count(model); c++) {
        clips->items[clips->count++] = ossa_model_clip(model, c);
    }
    for (uint32_t l = 0; l < clips->library_count; l++) {
        for (uint32_t c = 0; c < ossa_library_clip_count(clips->libraries[l]); c++) {
            clips->items[clips->count++] = ossa_library_clip(clips->libraries[l], c);
        }
    }
    return CLI_DONE;
}

void cli_free_clips(cli_clips *clips) {
    for (uint32_t l = 0; l < clips->library_count; l++) {
        ossa_library_destroy(clips->libraries[l]);
        ossa_model_destroy(clips->sources[l]);
    }
    free(clips->items);
    free(clips->libraries);
    free(clips->sources);
}
