// The text of --help.
#include "cli/command.h"

#include <string.h>

enum { HELP_COLUMN = 30 };

// Returns the number of characters printed.
static int print_option(FILE *stream, const cli_option *option) {
    int length = strcmp(option->name, "output") == 0 ? fprintf(stream, "-o")
                                                     : fprintf(stream, "--%s", option->name);
    return length + (option->value ? fprintf(stream, " %s", option->value) : 0);
}

void cli_print_overview(FILE *stream) {
    fputs("ossa: character animation, from the file to deformed vertices\n\n"
          "usage: ossa COMMAND [ARGUMENTS]\n\n",
          stream);
    for (const cli_command *const *command = cli_commands; *command; command++) {
        fprintf(stream, "  %-10s%s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n`ossa COMMAND --help` lists a command's options, and `ossa --version` the version.\n",
          stream);
}

void cli_print_usage(FILE *stream, const cli_command *command) {
    fprintf(stream, "usage: ossa %s", command->name);
    if (command->operand) {
        fprintf(stream, " %s", command->operand);
    }
    fputs(" [OPTIONS]", stream);
    for (const cli_option *option = command->options; option->name; option++) {
        if (option->traits & CLI_REQUIRED) {
            fputc(' ', stream);
            print_option(stream, option);
        }
    }
    fputc('\n', stream);
}

void cli_print_help(const cli_command *command) {
    cli_print_usage(stdout, command);
    printf("\n%s\n\n", command->summary);
    for (const cli_option *option = command->options; option->name; option++) {
        int length = printf("  ");
        length += print_option(stdout, option);
        if (length + 2 > HELP_COLUMN) {
            putchar('\n');
            length = 0;
        }
        printf("%*s%s%s\n", HELP_COLUMN - length, "", option->help,
               option->traits & CLI_REPEATABLE ? "; repeatable" : "");
    }
}
