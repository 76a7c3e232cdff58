#include "io/input.h"
#include "io/confine.h"

#include "base/options.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#ifndef S_ISREG
#define S_ISREG(mode) (((mode)&S_IFMT) == S_IFREG)
#define S_ISDIR(mode) (((mode)&S_IFMT) == S_IFDIR)
#endif

// Looks before it opens, since opening a pipe or a device can wait for ever.
static void *open_file(void *user, const char *path, uint64_t *size) {
    (void)user;
    struct stat status;
    if (stat(path, &status) != 0) {
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
        return NULL;
    }
    *size = (uint64_t)status.st_size;
    return fopen(path, "rb");
}

static bool read_file(void *user, void *file, void *data, size_t size) {
    (void)user;
    return fread(data, 1, size, file) == size;
}

static void close_file(void *user, void *file) {
    (void)user;
    fclose(file);
}

static ossa_result check_size(const char *path, uint64_t size, ossa_report *report) {
    if (size > OSSA_MAX_FILE_SIZE) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "\"%s\" is larger than the limit of 2 GiB",
                         path);
    }
    return OSSA_OK;
}

static ossa_result read_open_file(const ossa_file_access *files, void *file, const char *path,
                                  uint64_t size, ossa_bytes *bytes, ossa_report *report) {
    OSSA_TRY(check_size(path, size, report));
    bytes->size = (size_t)size;
    bytes->data = ossa_allocate(&bytes->allocator, bytes->size, 1);
    if (!bytes->data) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    if (!files->read(files->user, file, bytes->data, bytes->size)) {
        return OSSA_FAIL(report, OSSA_ERROR_FILE, "cannot read all of \"%s\"", path);
    }
    return OSSA_OK;
}

// Opens `resolved`, and calls it `path`.
static ossa_result read_whole(const ossa_load_options *options, const char *path,
                              const char *resolved, ossa_bytes *bytes, ossa_report *report) {
    static const ossa_file_access standard = {open_file, read_file, close_file, NULL};
    const ossa_file_access *files = options->files.open ? &options->files : &standard;
    uint64_t size = 0;
    errno = ENOENT;
    void *file = files->open(files->user, resolved, &size);
    if (!file) {
        return OSSA_FAIL(report, OSSA_ERROR_FILE, "cannot read \"%s\": %s", path,
                         errno == ESPIPE ? "Not a regular file" : strerror(errno));
    }
    *bytes = (ossa_bytes){.allocator = options->allocator};
    ossa_result result = read_open_file(files, file, path, size, bytes, report);
    files->close(files->user, file);
    if (result != OSSA_OK) {
        ossa_bytes_release(bytes);
    } else if (options->on_read) {
        options->on_read(options->user, path);
    }
    return result;
}

void ossa_load_fill_defaults(ossa_load_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_load_options, expansion_budget, options, size, .scale = 1,
                      .expansion_budget = OSSA_EXPANSION_BUDGET);
}

ossa_result ossa_input_open(const char *path, const ossa_load_options *options, ossa_input *input,
                            ossa_report *report) {
    *input = (ossa_input){.path = path ? path : "", .options = ossa_load_defaults()};
    OSSA_TRY(ossa_read_options(options, &input->options, sizeof input->options, report));
    const ossa_file_access *files = &input->options.files;
    if (files->open && (!files->read || !files->close)) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "options.files needs open, read and close");
    }
    if (!(input->options.scale > 0) || isinf(input->options.scale)) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "options.scale must be a positive number");
    }
    if (input->options.data) {
        input->data = input->options.data;
        input->size = input->options.data_size;
        return check_size(input->path, input->size, report);
    }
    if (!path) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "there is neither a path nor options.data");
    }
    OSSA_TRY(read_whole(&input->options, path, path, &input->owned, report));
    input->data = input->owned.data;
    input->size = input->owned.size;
    return OSSA_OK;
}

void ossa_input_close(ossa_input *input) {
    ossa_bytes_release(&input->owned);
}

// A leading slash starts an absolute path or a host's name; a colon ends a scheme or a drive.
static bool is_relative(const char *name) {
    const char *colon = strchr(name, ':');
    bool has_scheme = colon && (colon == name + 1 || colon[1] == '/' || colon[1] == '\\');
    return name[0] != '/' && name[0] != '\\' && !has_scheme;
}

static size_t folder_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\') {
        length--;
    }
    return length;
}

// The caller's own file access decides what a link is.
static bool is_within(const ossa_input *input, const char *path, const char *folder,
                      char resolved[OSSA_PATH_CAPACITY]) {
    if (!input->options.files.open) {
        return ossa_path_leads_within(path, folder, resolved);
    }
    snprintf(resolved, OSSA_PATH_CAPACITY, "%s", path);
    return ossa_path_is_spelled_within(path, folder);
}

static ossa_result read_confined(const ossa_input *input, const char *name, const char *path,
                                 ossa_bytes *bytes, ossa_report *report) {
    char folder[OSSA_PATH_CAPACITY], resolved[OSSA_PATH_CAPACITY];
    snprintf(folder, sizeof folder, "%.*s", (int)folder_length(input->path), input->path);
    const char *root = input->options.root;
    if (!is_within(input, path, folder, resolved) &&
        !(root && is_within(input, path, root, resolved))) {
        return OSSA_FAIL(report, OSSA_ERROR_FILE,
                         "\"%.200s\" leads outside the model's folder%s; if you trust the file, "
                         "name a folder that holds it with --root DIR (options.root)",
                         name, root ? " and the root" : "");
    }
    return read_whole(&input->options, path, resolved, bytes, report);
}

ossa_result ossa_input_read_beside(const ossa_input *input, const char *name, ossa_bytes *bytes,
                                   ossa_report *report) {
    *bytes = (ossa_bytes){0};
    if (!is_relative(name)) {
        return OSSA_FAIL(report, OSSA_ERROR_FILE,
                         "\"%.200s\" is not a relative path, and nothing else is followed", name);
    }
    if (!input->path[0] && !input->options.files.open) {
        return OSSA_FAIL(report, OSSA_ERROR_FILE,
                         "cannot find \"%.200s\": the data was given without a path", name);
    }
    char path[OSSA_PATH_CAPACITY];
    size_t folder = folder_length(input->path), length = strlen(name);
    if (folder + length >= sizeof path) {
        return OSSA_FAIL(report, OSSA_ERROR_FILE, "the path to \"%.64s...\" is too long", name);
    }
    memcpy(path, input->path, folder);
    for (size_t i = 0; i <= length; i++) {
        path[folder + i] = (char)(name[i] == '\\' ? '/' : name[i]);
    }
    return read_confined(input, name, path, bytes, report);
}

const char *ossa_file_name(const char *path) {
    return path + folder_length(path);
}

void ossa_input_stem(const ossa_input *input, char stem[OSSA_STEM_CAPACITY]) {
    const char *name = ossa_file_name(input->path), *dot = strrchr(name, '.');
    snprintf(stem, OSSA_STEM_CAPACITY, "%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)),
             name);
}

bool ossa_input_has_extension(const ossa_input *input, const char *extension) {
    const char *own = strrchr(input->path, '.');
    for (; own && *own; own++, extension++) {
        if ((*own >= 'A' && *own <= 'Z' ? *own - 'A' + 'a' : *own) != *extension) {
            return false;
        }
    }
    return own && !*extension;
}

bool ossa_input_starts_with(const ossa_input *input, const char *word) {
    size_t at = input->size >= 3 && memcmp(input->data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    while (at < input->size && input->data[at] && strchr(" \t\r\n", input->data[at])) {
        at++;
    }
    return input->size - at >= strlen(word) && memcmp(input->data + at, word, strlen(word)) == 0;
}
