// Notices when any file that a load opened, or failed to open, has changed since.
#ifndef VIEWER_WATCH_H
#define VIEWER_WATCH_H

#include <ossa/io.h>

// Start from zeros. Files past its capacity are not watched.
typedef struct viewer_watch {
    char paths[32768]; // one after another, each with its terminator
    size_t length;
    uint64_t loaded, latest; // digests of the files' sizes and times
} viewer_watch;

// Reads files as usual, and adds them to the watch.
ossa_file_access viewer_watch_access(viewer_watch *watch);

// True once the files have changed and then stayed the same from one call to the next, so that a
// file is not read while it is being written.
bool viewer_watch_poll(viewer_watch *watch);

#endif
