// Replacing a file in one step.
#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Returns 0 or an errno, and closes the file either way.
static int write_and_close(int file, const uint8_t *data, size_t size, bool to_disk) {
    int error = 0;
    while (size > 0 && !error) {
        ssize_t written = write(file, data, size);
        if (written >= 0) {
            data += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            error = errno;
        }
    }
    if (!error && to_disk && fsync(file) != 0) {
        error = errno;
    }
    return close(file) != 0 && !error ? errno : error;
}

static mode_t default_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static int replace(const char *path, mode_t mode, const void *data, size_t size) {
    const char *slash = strrchr(path, '/');
    char *temporary;
    if (asprintf(&temporary, "%.*s.ossa-XXXXXX", slash ? (int)(slash - path) + 1 : 0, path) < 0) {
        return ENOMEM;
    }
    // Signals wait until the temporary file has been renamed or removed.
    sigset_t all, previous;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &previous);
    int file = mkstemp(temporary);
    int error = file < 0 ? errno : 0;
    if (!error) {
        fchmod(file, mode); // some file systems have no modes
        error = write_and_close(file, data, size, true);
        if (!error && rename(temporary, path) != 0) {
            error = errno;
        }
        if (error) {
            unlink(temporary);
        }
    }
    sigprocmask(SIG_SETMASK, &previous, NULL);
    free(temporary);
    return error;
}

int cli_save(const char *path, const void *data, size_t size) {
    signal(SIGXFSZ, SIG_IGN); // a file-size limit is then an error like a full disk
    struct stat existing;
    int error;
    if (stat(path, &existing) != 0) {
        error = replace(path, default_mode(), data, size);
    } else if (S_ISREG(existing.st_mode)) {
        char *target = realpath(path, NULL); // a link stays a link
        error = target ? replace(target, existing.st_mode & 0777, data, size) : errno;
        free(target);
    } else {
        int file = open(path, O_WRONLY); // a pipe or a device cannot be renamed over
        error = file < 0 ? errno : write_and_close(file, data, size, false);
    }
    return error ? cli_fail("cannot write %s: %s", path, strerror(error)) : CLI_DONE;
}

int cli_save_glb(const cli_call *call, ossa_scene *scene) {
    const char *path = cli_text(call, "output");
    ossa_bytes glb;
    int status = cli_check(call, path, ossa_write_glb(scene, &glb, call->report));
    if (status == CLI_DONE) {
        status = cli_save(path, glb.data, glb.size);
    }
    ossa_bytes_release(&glb);
    return status;
}
