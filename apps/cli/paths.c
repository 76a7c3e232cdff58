// Names of files.
#include "cli/files.h"
#include "cli/output.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; // as many as Linux follows

bool cli_has_extension(const char *path, const char *extension) {
    const char *own = strrchr(path, '.');
    return own && strcasecmp(own, extension) == 0;
}

static char *join(const char *folder, size_t folder_length, const char *name) {
    size_t size = folder_length + strlen(name) + 1;
    char *path = cli_allocate(size, 1);
    snprintf(path, size, "%.*s%s", (int)folder_length, folder, name);
    return path;
}

char *cli_path_beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    return join(path, slash && *name != '/' ? (size_t)(slash - path) + 1 : 0, name);
}

char *cli_follow_links(const char *path) {
    char *followed = join("", 0, path), target[PATH_MAX];
    for (int link = 0; link < MAX_LINKS; link++) {
        ssize_t length = readlink(followed, target, sizeof target - 1);
        if (length < 0) {
            break;
        }
        target[length] = '\0';
        char *next = cli_path_beside(followed, target);
        free(followed);
        followed = next;
    }
    return followed;
}

char *cli_place_of(const char *path) {
    char *target = cli_follow_links(path), *folder = cli_path_beside(target, ".");
    char real[PATH_MAX + 1];
    if (realpath(folder, real)) {
        size_t length = strlen(real);
        real[length] = '/';
        char *place = join(real, length + 1, basename(target));
        free(target);
        target = place;
    }
    free(folder);
    return target;
}

// The array doubles whenever its count reaches a power of two.
void cli_paths_add(cli_paths *list, const char *path) {
    if ((list->count & (list->count - 1)) == 0) {
        char **paths = cli_allocate(2 * list->count, sizeof *paths);
        for (size_t p = 0; p < list->count; p++) {
            paths[p] = list->paths[p];
        }
        free(list->paths);
        list->paths = paths;
    }
    list->paths[list->count++] = join("", 0, path);
}

void cli_paths_release(cli_paths *list) {
    for (size_t p = 0; p < list->count; p++) {
        free(list->paths[p]);
    }
    free(list->paths);
    *list = (cli_paths){0};
}
