// What `ossa info` says of a model's attachments. One that cannot be read gets a warning.
#ifndef CLI_INFO_H
#define CLI_INFO_H

#include "cli/output.h"

// Adds "graph", "bodies" and "bodies_saved" to the object.
void cli_describe_attachments(const ossa_model *model, json_t *object);

void cli_print_attachments(const ossa_model *model);

#endif
