// Dependency files, as compilers write them.
#include "cli/baking.h"
#include "cli/output.h"

#include <string.h>

static int print_path(FILE *stream, const char *path) {
    if (strpbrk(path, "\n\r\t")) {
        return cli_fail("a depfile cannot name \"%s\", with its tab or line break; rename it",
                        path);
    }
    for (const char *at = path; *at; at++) {
        // Backslashes stand for themselves, except in a run that ends at a space.
        if (strchr(" #:", *at) || (*at == '\\' && at[strspn(at, "\\")] == ' ')) {
            fputc('\\', stream);
        } else if (*at == '$') {
            fputc('$', stream);
        }
        fputc(*at, stream);
    }
    return CLI_DONE;
}

static bool is_repeated(const cli_paths *list, size_t place) {
    size_t first = 0;
    while (strcmp(list->paths[first], list->paths[place]) != 0) {
        first++;
    }
    return first < place;
}

int cli_print_rule(FILE *stream, const char *target, const cli_paths *read) {
    int status = print_path(stream, target);
    fputc(':', stream);
    for (size_t p = 0; status == CLI_DONE && p < read->count; p++) {
        if (!is_repeated(read, p) && strcmp(read->paths[p], target) != 0) {
            fputc(' ', stream);
            status = print_path(stream, read->paths[p]);
        }
    }
    fputc('\n', stream);
    return status;
}
