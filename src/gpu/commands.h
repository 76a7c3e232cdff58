// Calls on the driver.
#ifndef OSSA_GPU_COMMANDS_H
#define OSSA_GPU_COMMANDS_H

#include "base/memory.h"
#include <ossa/gpu_driver.h>

// Bytes. No device asks more of a storage buffer's offset or an acceleration structure's.
enum { OSSA_GPU_ALIGNMENT = 256 };

// With fewer workgroups than this a large GPU idles, so small batches are spread more thinly.
enum { OSSA_GPU_ENOUGH_WORKGROUPS = 4096 };

enum { OSSA_GPU_WRITERS = OSSA_GPU_STAGE_KERNELS | OSSA_GPU_STAGE_COPIES };

static inline uint64_t ossa_gpu_round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

// `buffer` has its name, use and size. A failure leaves it zeroed, and destroying a zeroed one does
// nothing; the same goes for kernels.
ossa_result ossa_gpu_create_buffer(const ossa_gpu *gpu, ossa_gpu_buffer *buffer,
                                   ossa_report *report);
void ossa_gpu_destroy_buffer(const ossa_gpu *gpu, ossa_gpu_buffer *buffer);

#define OSSA_GPU_KERNEL_INDEX(name, inputs, outputs) OSSA_GPU_KERNEL_##name,
enum { OSSA_GPU_KERNELS(OSSA_GPU_KERNEL_INDEX) };

// `kernel` has its index and options.
ossa_result ossa_gpu_create_kernel(const ossa_gpu *gpu, ossa_gpu_kernel *kernel,
                                   ossa_report *report);
void ossa_gpu_destroy_kernel(const ossa_gpu *gpu, ossa_gpu_kernel *kernel);

// A binding that holds those bytes. It may start before them: see ossa_gpu_address.
ossa_gpu_binding ossa_gpu_bind(const ossa_gpu *gpu, ossa_gpu_place place, uint64_t size);

// In words.
static inline uint32_t ossa_gpu_address(ossa_gpu_binding binding, ossa_gpu_place place) {
    return (uint32_t)((place.offset - binding.offset) / 4);
}

// Runs at least `count` workgroups, in rows that keep to the device's limits. The first word of
// the constants receives the length of a row.
ossa_result ossa_gpu_run_kernel(ossa_gpu *gpu, void *commands, ossa_gpu_dispatch *dispatch,
                                uint32_t *constants, size_t constants_size, uint32_t count,
                                ossa_report *report);

// Of ossa_gpu_stage bits.
void ossa_gpu_barrier(const ossa_gpu *gpu, void *commands, uint32_t before, uint32_t after);

// The barrier before writing what earlier commands, the caller's too, have read or written.
static inline void ossa_gpu_wait_for_readers(const ossa_gpu *gpu, void *commands) {
    ossa_gpu_barrier(gpu, commands, OSSA_GPU_STAGE_READERS | OSSA_GPU_WRITERS, OSSA_GPU_WRITERS);
}

// NULL ends the label.
void ossa_gpu_label(const ossa_gpu *gpu, void *commands, const char *name);

// Gathers regions into few copy commands. Start with the first four fields, and flush at the end.
typedef struct ossa_gpu_copier {
    const ossa_gpu *gpu;
    void *commands;
    const ossa_gpu_buffer *from, *to;
    uint32_t count;
    ossa_gpu_region regions[64];
} ossa_gpu_copier;

void ossa_gpu_copy(ossa_gpu_copier *copier, ossa_gpu_region region);
void ossa_gpu_flush_copies(ossa_gpu_copier *copier);

#endif
