// Reads a graph from JSON. Link ossa::io. docs/graphs.md gives the format.
#ifndef OSSA_GRAPH_FILE_H
#define OSSA_GRAPH_FILE_H

#include <ossa/graph_source.h>
#include <ossa/io.h>

OSSA_BEGIN_DECLARATIONS

// The "version" of the graph files that are read, and the size of the largest, in bytes.
#define OSSA_GRAPH_FILE_VERSION 1
#define OSSA_MAX_GRAPH_FILE_SIZE (16U << 20)

// Compiles the file like ossa_compile_graph; the caller releases the program. Of the options it
// uses the allocator, the file access and the data. A key that it does not know is a warning.
OSSA_API ossa_result ossa_load_graph(const char *path, const ossa_load_options *options,
                                     ossa_bytes *program, ossa_report *report);

OSSA_END_DECLARATIONS

#endif
