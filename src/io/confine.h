// Keeps the files that a model refers to within its own folder, or within the caller's root.
#ifndef OSSA_IO_CONFINE_H
#define OSSA_IO_CONFINE_H

#include "base/report.h"

#define OSSA_PATH_CAPACITY 4096

// Whether `path` lies in `folder` or below it, going by the names alone. "/" holds every path.
bool ossa_path_is_spelled_within(const char *path, const char *folder);

// The same on the disk, with links resolved. `resolved` is then the path to open, or "" for a file
// that does not exist, which is judged by the nearest folder above it that does.
bool ossa_path_leads_within(const char *path, const char *folder,
                            char resolved[OSSA_PATH_CAPACITY]);

#endif
