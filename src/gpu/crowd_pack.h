// Lays a skeleton, its clips and its meshes' boxes out as kernels/crowd_records.h describes.
#ifndef OSSA_GPU_CROWD_PACK_H
#define OSSA_GPU_CROWD_PACK_H

#include "gpu/crowd.h"
#include <string.h>

enum { OSSA_QUAD_SIZE = 16 };

typedef struct ossa_crowd_packer {
    const ossa_model *model;
    const ossa_gpu_crowd_options *options; // with clip_count set, also for the model's own clips
    uint32_t threads;                      // of a workgroup that animates
    uint32_t budget;                       // bytes, for expanding
    uint8_t *bytes;                        // NULL to measure

    // What packing finds out.
    uint64_t quad_count;
    bool compressed; // some source is
    struct ossa_gpu_crowd_constants constants;
} ossa_crowd_packer;

void ossa_gpu_pack_crowd(ossa_crowd_packer *packer);

// Returns the address of the clips' records.
uint32_t ossa_gpu_pack_clips(ossa_crowd_packer *packer);

static inline void ossa_crowd_write(ossa_crowd_packer *packer, uint32_t address, size_t offset,
                                    const void *data, size_t size) {
    if (packer->bytes && size > 0) {
        memcpy(packer->bytes + (size_t)address * OSSA_QUAD_SIZE + offset, data, size);
    }
}

static inline uint32_t ossa_crowd_reserve(ossa_crowd_packer *packer, uint64_t size) {
    uint32_t address = (uint32_t)packer->quad_count;
    packer->quad_count += (size + OSSA_QUAD_SIZE - 1) / OSSA_QUAD_SIZE;
    return address;
}

static inline uint32_t ossa_crowd_append(ossa_crowd_packer *packer, const void *data, size_t size) {
    uint32_t address = ossa_crowd_reserve(packer, size);
    ossa_crowd_write(packer, address, 0, data, size);
    return address;
}

#endif
