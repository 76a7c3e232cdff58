// The command that mends a finding.
#ifndef CLI_REMEDY_H
#define CLI_REMEDY_H

#include "cli/command.h"
#include <ossa/review.h>

// A line for a shell, for free(); NULL when no command mends it. It writes a new file.
char *cli_remedy(const cli_call *call, const ossa_scene *scene, const ossa_finding *finding);

#endif
