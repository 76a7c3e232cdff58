#include "gpu/kernels/crowd_records.h"
#include "gpu/state.h"

ossa_result ossa_gpu_create_buffer(const ossa_gpu *gpu, ossa_gpu_buffer *buffer,
                                   ossa_report *report) {
    *buffer = (ossa_gpu_buffer){.name = buffer->name,
                                .use = buffer->use,
                                .size = ossa_gpu_round_up(buffer->size + (buffer->size == 0), 16)};
    ossa_result result = gpu->driver.create_buffer(gpu->driver.user, buffer, report);
    if (result != OSSA_OK) {
        *buffer = (ossa_gpu_buffer){0};
    }
    return result;
}

// One without a name is the caller's.
void ossa_gpu_destroy_buffer(const ossa_gpu *gpu, ossa_gpu_buffer *buffer) {
    if (buffer->handle && buffer->name) {
        gpu->driver.destroy_buffer(gpu->driver.user, buffer);
    }
    *buffer = (ossa_gpu_buffer){0};
}

ossa_result ossa_gpu_create_kernel(const ossa_gpu *gpu, ossa_gpu_kernel *kernel,
                                   ossa_report *report) {
#define DESCRIBE(own_name, inputs, outputs) {#own_name, inputs, outputs},
    static const struct {
        const char *name;
        uint32_t input_count, output_count;
    } kernels[] = {OSSA_GPU_KERNELS(DESCRIBE)};
    kernel->name = kernels[kernel->index].name;
    kernel->input_count = kernels[kernel->index].input_count;
    kernel->output_count = kernels[kernel->index].output_count;
    kernel->threads = kernel->index == OSSA_GPU_KERNEL_animate  ? OSSA_GPU_MOST_THREADS
                      : kernel->index <= OSSA_GPU_KERNEL_settle ? OSSA_GPU_CHUNK_SIZE
                                                                : OSSA_GPU_CROWD_THREADS;
    ossa_result result = gpu->driver.create_kernel(gpu->driver.user, kernel, report);
    if (result != OSSA_OK) {
        *kernel = (ossa_gpu_kernel){0};
    }
    return result;
}

void ossa_gpu_destroy_kernel(const ossa_gpu *gpu, ossa_gpu_kernel *kernel) {
    if (kernel->handle) {
        gpu->driver.destroy_kernel(gpu->driver.user, kernel);
    }
    *kernel = (ossa_gpu_kernel){0};
}

// Some APIs want room for one element of a kernel's array, which no buffer is too small for.
ossa_gpu_binding ossa_gpu_bind(const ossa_gpu *gpu, ossa_gpu_place place, uint64_t size) {
    uint64_t lead =
        gpu->driver.binds_whole_buffers ? place.offset : place.offset % OSSA_GPU_ALIGNMENT;
    return (ossa_gpu_binding){place.buffer, place.offset - lead,
                              lead + size > 0 ? lead + size : 16};
}

ossa_result ossa_gpu_run_kernel(ossa_gpu *gpu, void *commands, ossa_gpu_dispatch *dispatch,
                                uint32_t *constants, size_t constants_size, uint32_t count,
                                ossa_report *report) {
    if (count == 0) {
        return OSSA_OK;
    }
    dispatch->rows = (count - 1) / gpu->driver.max_workgroups + 1;
    dispatch->columns = *constants = (count - 1) / dispatch->rows + 1;
    dispatch->constants = constants;
    dispatch->constants_size = (uint32_t)constants_size;
    ossa_gpu_flush_ring(gpu, commands);
    return gpu->driver.dispatch(gpu->driver.user, commands, dispatch, report);
}

void ossa_gpu_barrier(const ossa_gpu *gpu, void *commands, uint32_t before, uint32_t after) {
    if (gpu->driver.barrier) {
        gpu->driver.barrier(gpu->driver.user, commands, before, after);
    }
}

void ossa_gpu_label(const ossa_gpu *gpu, void *commands, const char *name) {
    if (gpu->driver.label) {
        gpu->driver.label(gpu->driver.user, commands, name);
    }
}

void ossa_gpu_copy(ossa_gpu_copier *copier, ossa_gpu_region region) {
    if (region.size == 0) {
        return;
    }
    if (copier->count > 0) {
        ossa_gpu_region *last = &copier->regions[copier->count - 1];
        if (last->from + last->size == region.from && last->to + last->size == region.to) {
            last->size += region.size;
            return;
        }
    }
    if (copier->count == OSSA_COUNT_OF(copier->regions)) {
        ossa_gpu_flush_copies(copier);
    }
    copier->regions[copier->count++] = region;
}

void ossa_gpu_flush_copies(ossa_gpu_copier *copier) {
    const ossa_gpu_driver *driver = &copier->gpu->driver;
    if (copier->count > 0) {
        driver->copy(driver->user, copier->commands, copier->from, copier->to, copier->regions,
                     copier->count);
    }
    copier->count = 0;
}
