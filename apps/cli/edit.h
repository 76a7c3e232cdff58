// The steps of `ossa edit`. Each call returns an exit status.
#ifndef CLI_EDIT_H
#define CLI_EDIT_H

#include "cli/command.h"
#include <ossa/edit.h>

typedef struct cli_editor {
    const cli_call *call;
    ossa_scene *scene;
    uint32_t *clips, count; // those that the steps apply to
    bool stands;            // +Y is known to be up
} cli_editor;

// Checks the steps' values, before any file is read. Changing the format needs no step.
int cli_check_steps(const cli_call *call, bool to_bvh);

// Does nothing for an argument that is no step.
int cli_apply_step(cli_editor *editor, const cli_argument *argument);

#endif
