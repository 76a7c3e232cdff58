// Lays a model's meshes out as kernels/records.h describes, with their indices, UVs and colours.
#ifndef OSSA_GPU_PACK_H
#define OSSA_GPU_PACK_H

#include "base/memory.h"
#include <ossa/gpu.h>

typedef struct ossa_gpu_model_size {
    uint64_t vertex_count;
    uint64_t vertex_stride; // with the padding that keeps each character aligned
    uint64_t bytes;         // enough for the packed model
} ossa_gpu_model_size;

ossa_gpu_model_size ossa_gpu_measure(const ossa_model *model);

typedef struct ossa_gpu_packing {
    uint32_t *words;       // ossa_gpu_measure's bytes, to fill; the chunk table comes first
    uint32_t address;      // where they will stand in the static buffer, in words
    ossa_gpu_mesh *meshes; // one for each mesh, to fill, as if the character began at vertex 0
    bool *wide;            // set when a chunk is
} ossa_gpu_packing;

ossa_result ossa_gpu_pack(const ossa_model *model, const ossa_allocator *allocator,
                          const ossa_gpu_packing *packing, ossa_report *report);

#endif
