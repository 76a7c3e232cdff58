// The object behind <ossa/gpu_animation.h>.
#ifndef OSSA_GPU_CROWD_H
#define OSSA_GPU_CROWD_H

#include "gpu/kernels/crowd_records.h"
#include "gpu/state.h"
#include <ossa/gpu_animation.h>

// The buffers that have an element for each character.
enum {
    OSSA_CROWD_CHARACTERS,
    OSSA_CROWD_PALETTES,
    OSSA_CROWD_CURVES,
    OSSA_CROWD_JOINTS,
    OSSA_CROWD_BOUNDS,
    OSSA_CROWD_VISIBILITY,
    OSSA_CROWD_ARRAY_COUNT
};

struct ossa_gpu_crowd {
    ossa_gpu_retiree retiree;
    ossa_gpu *gpu;
    uint32_t character_count;
    uint32_t dispatch_limit; // the characters whose arrays can be bound at once
    uint32_t members;        // the characters that share a workgroup
    struct ossa_gpu_crowd_constants constants;
    ossa_gpu_kernel change, animate, cull;
    ossa_gpu_buffer data, arrays[OSSA_CROWD_ARRAY_COUNT];
    uint64_t strides[OSSA_CROWD_ARRAY_COUNT]; // bytes
    uint8_t
        *changed; // while a job is checked: each character's bit for each layer and its placement
};

#endif
