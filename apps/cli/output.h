// Everything that the tool puts out: messages, names from files, JSON and files.
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/command.h"
#include <jansson.h>
#include <ossa/io.h>

#define CLI_PRINTF(place) __attribute__((format(printf, place, (place) + 1)))

// Each prints one line to standard error, with control characters made harmless. Those that
// return a value return the exit status that goes with the message.
void cli_note(const char *format, ...) CLI_PRINTF(1);
int cli_fail(const char *format, ...) CLI_PRINTF(1);
int cli_wrong_usage(const cli_call *call, const char *format, ...) CLI_PRINTF(2);
void cli_print_warning(void *unused, const char *message);

// What cli_fail or cli_wrong_usage printed last, without the tool's name.
const char *cli_latest_failure(void);

// On a terminal, one line that says what is going on, with a bar unless `done` is negative. Any
// message replaces it.
void cli_show_progress(const char *what, float done);
void cli_end_progress(void);

// CLI_DONE for OSSA_OK; otherwise prints the report's message after `file`, which may be NULL.
int cli_check(const cli_call *call, const char *file, ossa_result result);

// Prints one line and its newline to `stream`, with control characters made harmless.
void cli_print_line(FILE *stream, const char *format, ...) CLI_PRINTF(2);

// Zeroed memory for free(). The tool exits when there is none.
void *cli_allocate(size_t count, size_t element_size) __attribute__((returns_nonnull));

// A JSON string, even when the name is not valid UTF-8.
json_t *cli_json_text(const char *name);

// Null stands for a float that is not finite, and for OSSA_NONE.
json_t *cli_json_float(float value);
json_t *cli_json_vec3(ossa_vec3 v);
json_t *cli_json_index(uint32_t index);

json_t *cli_describe_event(ossa_event event);
json_t *cli_describe_clip(const ossa_model *model, uint32_t index);

// Prints the document to standard output and frees it.
int cli_print_json(json_t *document);

// Writes under a temporary name and renames, so that a failure or an interrupt never damages an
// existing file.
int cli_save(const char *path, const void *data, size_t size);

// Saves the scene as binary glTF, under the name that -o gives.
int cli_save_glb(const cli_call *call, ossa_scene *scene);

#endif
