#include "viewer/watch.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static uint64_t add_to_digest(uint64_t digest, const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        facts = (struct stat){0};
    }
    const uint64_t words[] = {(uint64_t)facts.st_size, (uint64_t)facts.st_ino,
                              (uint64_t)facts.st_mtim.tv_sec, (uint64_t)facts.st_mtim.tv_nsec};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        digest = (digest ^ words[i]) * 0x100000001B3;
    }
    return digest;
}

static void *open_file(void *user, const char *path, uint64_t *size) {
    viewer_watch *watch = user;
    size_t length = strlen(path) + 1;
    if (length <= sizeof watch->paths - watch->length) {
        memcpy(watch->paths + watch->length, path, length);
        watch->length += length;
        watch->loaded = watch->latest = add_to_digest(watch->loaded, path);
    }
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return NULL;
    }
    if (!S_ISREG(facts.st_mode)) {
        errno = S_ISDIR(facts.st_mode) ? EISDIR : EINVAL;
        return NULL;
    }
    *size = (uint64_t)facts.st_size;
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

ossa_file_access viewer_watch_access(viewer_watch *watch) {
    return (ossa_file_access){open_file, read_file, close_file, watch};
}

bool viewer_watch_poll(viewer_watch *watch) {
    uint64_t digest = 0;
    for (size_t at = 0; at < watch->length; at += strlen(watch->paths + at) + 1) {
        digest = add_to_digest(digest, watch->paths + at);
    }
    bool settled = digest == watch->latest;
    watch->latest = digest;
    return settled && digest != watch->loaded;
}
