// How a command of the tool is declared, and what it is given. One table drives the parsing, the
// checks of values, --help, the man page and shell completion.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <ossa/base.h>
#include <stdio.h>

enum { CLI_DONE = 0, CLI_FAILED = 1, CLI_WRONG_USAGE = 2 };

typedef enum cli_kind {
    CLI_FLAG,
    CLI_TEXT,
    CLI_PATH,
    CLI_NUMBER,   // finite
    CLI_POSITIVE, // a finite number above zero
    CLI_COUNT,    // a whole number from 0 to 2^31 - 1
    CLI_CHOICE    // one of the words in `value`, which are separated by '|'; the first by default
} cli_kind;

typedef struct cli_option {
    const char *name; // without the dashes; "output" is also -o
    cli_kind kind;
    const char *value; // how help shows the value; NULL for a flag
    const char *help;
    bool required;
} cli_option;

typedef struct cli_argument {
    const cli_option *option;
    const char *value;
} cli_argument;

typedef struct cli_call {
    const struct cli_command *command;
    const char *file; // the operand, or NULL
    const cli_argument *arguments;
    size_t argument_count;
    ossa_report *report; // prints its warnings
} cli_call;

typedef struct cli_command {
    const char *name;
    const char *operand; // "FILE", "[FILE]" when optional, or NULL
    const char *summary;
    const cli_option *options; // ends with {0}
    int (*run)(const cli_call *call);
} cli_command;

// Ends with NULL.
extern const cli_command *const cli_commands[];

// Parses the words after the command's name, and runs it. Returns the exit status.
int cli_run(const cli_command *command, int count, char **words);

// The values were checked before the command ran. When an option is repeated, the last counts.
bool cli_has(const cli_call *call, const char *name);
const char *cli_text(const cli_call *call, const char *name); // NULL when not given
double cli_number(const cli_call *call, const char *name, double fallback);
uint32_t cli_choice(const cli_call *call, const char *name); // its place among the words

// Each value of a repeated option in turn, and then NULL. Start from `size_t cursor = 0;`.
const char *cli_next(const cli_call *call, const char *name, size_t *cursor);

// Reads a finite number that fills the whole text.
bool cli_parse_number(const char *text, double *number);

void cli_print_overview(FILE *stream);
void cli_print_usage(FILE *stream, const cli_command *command);
void cli_print_help(const cli_command *command);

#endif
