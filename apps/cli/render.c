// ossa render: a picture of a file, or one of its clips as an animation.
#include "cli/input.h"
#include "cli/output.h"
#include "cli/pictures.h"
#include "render/recorder.h"

static uint32_t index_of(const ossa_model *model, const ossa_clip *clip) {
    for (uint32_t index = 0; index < ossa_model_clip_count(model); index++) {
        if (ossa_model_clip(model, index) == clip) {
            return index;
        }
    }
    return OSSA_NONE;
}

static int run(const cli_call *call) {
    const char *path = cli_text(call, "output");
    ossa_model *model = NULL;
    const ossa_clip *clip = NULL;
    int status = cli_check_picture_options(call, path);
    if (status == CLI_DONE) {
        status = cli_load_for_clip(call, &model, &clip);
    }
    if (status != CLI_DONE) {
        return status;
    }
    if (!clip && ossa_model_clip_count(model) > 0 && render_format_of(path) == RENDER_FORMAT_WEBP) {
        cli_note("drawing the rest pose; --clip chooses what to animate");
    }
    status = cli_draw(call, model, index_of(model, clip), 0, path);
    ossa_model_destroy(model);
    return status;
}

static const cli_option options[] = {
    CLI_CLIP_OPTION,
    CLI_TIME_OPTION,
    CLI_PICTURE_OPTIONS,
    CLI_INPUT_OPTIONS,
    {"output", CLI_OUTPUT, "OUT.png|OUT.webp", "a picture, or the whole clip as an animation",
     CLI_REQUIRED},
    {0},
};

const cli_command cli_render_command = {
    "render", "FILE", "Draw a picture, or a whole clip as an animation", options, run};
