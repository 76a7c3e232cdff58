// The parts of `ossa bake`. Each call returns an exit status, and has printed the reason unless
// that is CLI_DONE.
#ifndef CLI_BAKING_H
#define CLI_BAKING_H

#include "cli/command.h"
#include <ossa/model.h>

// Bakes the call's FILE as its options say. Destroy the model whatever the status.
int cli_bake_file(const cli_call *call, ossa_model **model);

// Bakes and writes each of the call's files.
int cli_bake_all(const cli_call *call);

// Writes a rule that Make and Ninja both read: `target` depends on each of `read`.
int cli_print_rule(FILE *stream, const char *target, const cli_paths *read);

#endif
