#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for realpath
#include "io/confine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#endif

static const char slashes[] = "/\\";

// Makes the path absolute, and resolves its links. False when it leads to nothing.
static bool resolve(const char *path, char resolved[OSSA_PATH_CAPACITY]) {
    path = path[0] ? path : ".";
#if defined(_WIN32)
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    DWORD length = GetFinalPathNameByHandleA(file, resolved, OSSA_PATH_CAPACITY, 0);
    CloseHandle(file);
    return length > 0 && length < OSSA_PATH_CAPACITY;
#elif defined(__wasi__) // Its host confines it.
    return snprintf(resolved, OSSA_PATH_CAPACITY, "%s", path) < OSSA_PATH_CAPACITY;
#else
    return realpath(path, resolved) != NULL;
#endif
}

// Rewrites the path as steps that each end in a slash. It keeps no "." and no ".." but leading
// ones.
static bool simplify(const char *path, char steps[OSSA_PATH_CAPACITY]) {
    size_t length = strspn(path, slashes) > 0, fixed = length; // what ".." cannot remove
    steps[0] = '/';
    for (size_t step; *(path += strspn(path, slashes)); path += step) {
        step = strcspn(path, slashes);
        bool climbs = step == 2 && strncmp(path, "..", 2) == 0;
        if (length + step + 2 > OSSA_PATH_CAPACITY) {
            return false;
        }
        if (climbs && length > fixed) {
            do {
                length--;
            } while (length > fixed && steps[length - 1] != '/');
        } else if (step > 1 || path[0] != '.') {
            memcpy(steps + length, path, step);
            length += step;
            steps[length++] = '/';
            fixed = climbs ? length : fixed;
        }
    }
    steps[length] = '\0';
    return true;
}

bool ossa_path_is_spelled_within(const char *path, const char *folder) {
    char inner[OSSA_PATH_CAPACITY], outer[OSSA_PATH_CAPACITY];
    if (!simplify(path, inner) || !simplify(folder, outer)) {
        return false;
    }
    size_t length = strlen(outer);
    bool strays = strncmp(inner, outer, length) != 0 || strncmp(inner + length, "../", 3) == 0 ||
                  inner[length] == '/';
    return !strays || strcmp(outer, "/") == 0;
}

// Both are resolved, so a backslash in them is a separator only on Windows.
static bool starts_with_folder(const char *path, const char *folder) {
#ifdef _WIN32
    const char separator = '\\';
#else
    const char separator = '/';
#endif
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (folder[length - 1] == separator || path[length] == separator || !path[length]);
}

bool ossa_path_leads_within(const char *path, const char *folder,
                            char resolved[OSSA_PATH_CAPACITY]) {
    char outer[OSSA_PATH_CAPACITY], above[OSSA_PATH_CAPACITY];
    if (!resolve(folder, outer)) {
        return false;
    }
    if (resolve(path, resolved)) {
        return starts_with_folder(resolved, outer);
    }
    size_t length = strlen(path);
    bool found = false;
    while (length > 0 && !found) {
        do {
            length--;
        } while (length > 0 && !strchr(slashes, path[length - 1]));
        snprintf(above, sizeof above, "%.*s", (int)length, path);
        found = resolve(above, resolved);
    }
    bool within = found && starts_with_folder(resolved, outer);
    resolved[0] = '\0';
    return within;
}
