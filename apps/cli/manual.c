// ossa manual: the man page and shell completion, written from the table of commands.
#include "cli/command.h"

#include <string.h>

#define EACH_COMMAND(at) for (const cli_command *const *(at) = cli_commands; *(at); (at)++)
#define EACH_OPTION(at, command)                                                                   \
    for (const cli_option *(at) = (command)->options; (at)->name; (at)++)

static bool is_output(const cli_option *option) {
    return strcmp(option->name, "output") == 0;
}

static bool takes_path(const cli_option *option) {
    return option->kind == CLI_PATH || option->kind == CLI_FOLDER || option->kind == CLI_OUTPUT;
}

// `escapes` holds pairs of a character and its replacement, and ends with NULL.
static void print_escaped(const char *text, const char *const *escapes) {
    for (; *text; text++) {
        const char *const *pair = escapes;
        while (*pair && **pair != *text) {
            pair += 2;
        }
        if (*pair) {
            fputs(pair[1], stdout);
        } else {
            putchar(*text);
        }
    }
}

static void print_choices(const cli_option *option) {
    print_escaped(option->value, (const char *const[]){"|", " ", NULL});
}

static void print_roff(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    print_escaped(text, (const char *const[]){"\\", "\\e", "-", "\\-", "'", "\\(aq", NULL});
    fputs(after, stdout);
}

static void print_man_page(void) {
    printf(".TH OSSA 1 \"\" \"ossa %s\"\n", ossa_version());
    puts(".SH NAME\nossa \\- character animation, from the file to deformed vertices\n"
         ".SH SYNOPSIS\n.B ossa\n.I COMMAND\n.RI [ ARGUMENTS ]\n"
         ".SH DESCRIPTION\n"
         "Inspects, poses, renders, converts and bakes rigged models.\n"
         "Times are in seconds and lengths in metres. Messages go to standard error.\n"
         "Output is written under a temporary name and then renamed.\n"
         "Every command takes\n.BR \\-\\-help .\n"
         ".SH COMMANDS");
    EACH_COMMAND(command) {
        const char *operand = (*command)->operand;
        printf(".SS \"ossa %s %s\"\n", (*command)->name, operand ? operand : "");
        print_roff("\\&", (*command)->summary, "\n");
        EACH_OPTION(option, *command) {
            print_roff(is_output(option) ? ".TP\n\\fB\\-o\\fR, \\fB\\-\\-" : ".TP\n\\fB\\-\\-",
                       option->name, "\\fR");
            print_roff(" \\fI", option->value ? option->value : "", "\\fR\n");
            print_roff("\\&", option->help, option->traits & CLI_REPEATABLE ? "; repeatable" : "");
            puts(option->traits & CLI_REQUIRED ? " (required)" : "");
        }
    }
    puts(".SH EXIT STATUS\n.TP\n.B 0\nDone.\n.TP\n.B 1\nBad input, or a failure.\n"
         ".TP\n.B 2\nWrong usage.");
}

static void print_bash(void) {
    puts("_ossa() {\n    local typed=${COMP_WORDS[COMP_CWORD]} words=\n"
         "    case $COMP_CWORD:${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:$typed in");
    printf("    1:*) words='--help --version");
    EACH_COMMAND(command) {
        printf(" %s", (*command)->name);
    }
    puts("' ;;");
    EACH_COMMAND(command) {
        EACH_OPTION(option, *command) {
            if (option->kind == CLI_CHOICE) {
                printf("    *:%s:--%s:*) words='", (*command)->name, option->name);
                print_choices(option);
                puts("' ;;");
            }
        }
        printf("    *:%s:*:-*) words='--help", (*command)->name);
        EACH_OPTION(option, *command) {
            printf("%s --%s", is_output(option) ? " -o" : "", option->name);
        }
        puts("' ;;");
    }
    puts("    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$typed\")\n}\n"
         "complete -o default -F _ossa ossa");
}

static void print_zsh_option(const cli_option *option, const char *dashes, const char *name) {
    printf(" \\\n        '%s%s%s[", option->traits & CLI_REPEATABLE ? "*" : "", dashes, name);
    print_escaped(option->help, (const char *const[]){"'", "'\\''", "]", "\\]", NULL});
    fputs(option->kind == CLI_FLAG ? "]" : "]: :", stdout);
    if (option->kind == CLI_CHOICE) {
        putchar('(');
        print_choices(option);
        putchar(')');
    }
    fputs(takes_path(option) ? "_files'" : "'", stdout);
}

static void print_zsh(void) {
    puts("#compdef ossa\nlocal -a names=(");
    EACH_COMMAND(command) {
        printf("    '%s:", (*command)->name);
        print_escaped((*command)->summary, (const char *const[]){"'", "'\\''", NULL});
        puts("'");
    }
    puts(")\nif ((CURRENT == 2)); then\n    _describe command names\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    EACH_COMMAND(command) {
        printf("%s)\n    _arguments --help%s", (*command)->name,
               cli_takes_many(*command) ? " '*:file:_files'"
               : (*command)->operand    ? " '1:file:_files'"
                                        : "");
        EACH_OPTION(option, *command) {
            print_zsh_option(option, "--", option->name);
            if (is_output(option)) {
                print_zsh_option(option, "-", "o");
            }
        }
        puts(" ;;");
    }
    puts("esac");
}

static void print_fish_description(const char *text) {
    printf(" -d '");
    print_escaped(text, (const char *const[]){"\\", "\\\\", "'", "\\'", NULL});
    puts("'");
}

static void print_fish(void) {
    EACH_COMMAND(command) {
        printf("complete -c ossa -n __fish_use_subcommand -f -a %s", (*command)->name);
        print_fish_description((*command)->summary);
        EACH_OPTION(option, *command) {
            printf("complete -c ossa -n '__fish_seen_subcommand_from %s' -l %s%s", (*command)->name,
                   option->name, is_output(option) ? " -s o" : "");
            if (option->kind != CLI_FLAG) {
                fputs(takes_path(option) ? " -r" : " -x", stdout);
            }
            if (option->kind == CLI_CHOICE) {
                printf(" -a '");
                print_choices(option);
                putchar('\'');
            }
            print_fish_description(option->help);
        }
    }
}

static int run(const cli_call *call) {
    void (*const printers[])(void) = {print_man_page, print_bash, print_zsh, print_fish};
    printers[cli_choice(call, "format")]();
    return CLI_DONE;
}

static const cli_option options[] = {{"format", CLI_CHOICE, "man|bash|zsh|fish",
                                      "the man page, or completion for a shell", CLI_OPTIONAL},
                                     {0}};

const cli_command cli_manual_command = {"manual", NULL, "Print the man page or shell completion",
                                        options, run};
