// The least that traces rays against ossa's characters, for tests and benchmarks: a top level, and
// a ray-tracing pipeline that casts a grid of parallel rays.
#ifndef GPU_PROBE_H
#define GPU_PROBE_H

#include "gpu/gpu.h"

typedef struct gpu_probe gpu_probe;

// Ray (x, y) starts at corner + (x + 0.5) / side * across + (y + 0.5) / side * up.
typedef struct gpu_probe_grid {
    _Alignas(16) ossa_vec3 corner;
    _Alignas(16) ossa_vec3 across;
    _Alignas(16) ossa_vec3 up;
    _Alignas(16) ossa_vec3 direction; // rays end after one length of it
} gpu_probe_grid;

typedef struct gpu_probe_hit {
    float distance; // in lengths of the direction; 1 for a miss, whose other fields are OSSA_NONE
    uint32_t custom_index, geometry, triangle;
} gpu_probe_hit;

// `hits` is a storage buffer for side * side of them, row by row, and must outlive the probe.
ossa_result gpu_probe_create(const gpu_device *gpu, uint32_t instance_count, VkBuffer hits,
                             gpu_probe **probe, ossa_report *report);

// Accepts NULL.
void gpu_probe_destroy(gpu_probe *probe);

// Fill them all before building.
VkAccelerationStructureInstanceKHR *gpu_probe_instances(const gpu_probe *probe);

// Builds the top level, with the barrier before tracing.
void gpu_probe_build(const gpu_probe *probe, VkCommandBuffer commands);
void gpu_probe_trace(const gpu_probe *probe, VkCommandBuffer commands, const gpu_probe_grid *grid,
                     uint32_t side);

#endif
