// ossa convert: writes any input as binary glTF.
#include "cli/input.h"
#include "cli/output.h"

static int run(const cli_call *call) {
    ossa_scene *scene;
    int status = cli_load_scene(call, &scene);
    if (status == CLI_DONE) {
        status = cli_save_glb(call, scene);
    }
    ossa_scene_destroy(scene);
    return status;
}

static const cli_option options[] = {
    CLI_NAMING_OPTION,
    CLI_INPUT_OPTIONS,
    {"output", CLI_OUTPUT, "OUT.glb", "the file to write", CLI_REQUIRED | CLI_HOLDS_OPERAND},
    {0},
};

const cli_command cli_convert_command = {"convert", "FILE", "Write any input as binary glTF",
                                         options, run};
