// How readily heat flows along each edge of a surface.
#ifndef OSSA_BIND_LAPLACIAN_H
#define OSSA_BIND_LAPLACIAN_H

#include "bind/surface.h"

// Vertex v's edges are those from starts[v] up to starts[v + 1].
typedef struct ossa_laplacian {
    uint32_t *starts;
    uint32_t *neighbors;
    float *conductances; // always positive, so that no weight overshoots
} ossa_laplacian;

ossa_result ossa_laplacian_build(ossa_bind_job *job, const ossa_surface *surface,
                                 ossa_laplacian *laplacian);

#endif
