// Spreads weights over a surface. Heat, smoothing, locking and filling in are all this one solve.
#ifndef OSSA_BIND_DIFFUSE_H
#define OSSA_BIND_DIFFUSE_H

#include "bind/field.h"

// The pull of a vertex that keeps its row.
#define OSSA_PINNED INFINITY

// Replaces the rows p by the w that solve -Δw + pull w = pull p, part by part. A pull of 1 / r²
// blurs over about the distance r, and a vertex with no pull takes what its neighbours have. Parts
// with no pull at all keep their rows.
ossa_result ossa_diffuse(ossa_bind_job *job, const ossa_surface *surface, const float *pulls,
                         const ossa_field *field);

#endif
