// Posed characters with room for their vertices, for the rows that deform.
#ifndef BENCH_SKIN_H
#define BENCH_SKIN_H

#include "bench.h"
#include <ossa/deform.h>

OSSA_BEGIN_DECLARATIONS

typedef struct bench_skinner {
    const ossa_context *context;
    const ossa_model *model;
    uint32_t character_count;
    ossa_matrix *palettes;
    ossa_deform_job job; // its streams hold all meshes of all characters, each from a cache line
    void *scratch;
} bench_skinner;

// `model` has the same slots as the benchmark's own, whose clips pose it.
bench_skinner bench_skinner_create(const bench *b, const ossa_model *model,
                                   uint32_t character_count);
void bench_skinner_destroy(bench_skinner *skinner);

// The elements that a mesh takes up in each stream.
static inline size_t bench_padded_count(uint32_t vertex_count) {
    return ((size_t)vertex_count + 15) / 16 * 16;
}

// The model of a scene that was changed for one row, without its clips. Destroys the scene.
ossa_model *bench_bake_meshes(ossa_scene *scene);

OSSA_END_DECLARATIONS

#endif
