// Making and destroying the ossa_gpu.
#include "base/options.h"
#include "gpu/state.h"

void ossa_gpu_driver_fill_defaults(ossa_gpu_driver *driver, size_t size) {
    OSSA_FILL_OPTIONS(ossa_gpu_driver, close, driver, size, .max_binding_size = 128U << 20,
                      .max_workgroups = 65535, .max_threads = 256);
}

static uint32_t in_words(uint32_t offset) {
    return offset == OSSA_NONE ? OSSA_NONE : offset / 4;
}

ossa_result ossa_gpu_create_kernels(ossa_gpu *gpu, bool general, ossa_report *report) {
    ossa_gpu_interleaving own = gpu->options.interleaving;
    for (uint32_t skinning = 0; skinning < OSSA_COUNT_OF(gpu->deform[general]); skinning++) {
        ossa_gpu_kernel *kernel = &gpu->deform[general][skinning];
        if (!kernel->handle) {
            *kernel = (ossa_gpu_kernel){
                .index = OSSA_GPU_KERNEL_deform_full + (uint32_t)gpu->options.layout,
                .options = {skinning, general, in_words(own.stride), in_words(own.position),
                            in_words(own.normal), in_words(own.tangent)}};
            OSSA_TRY(ossa_gpu_create_kernel(gpu, kernel, report));
        }
    }
    return OSSA_OK;
}

static ossa_result check_driver(const ossa_gpu_driver *driver, ossa_report *report) {
    if (!driver->create_buffer || !driver->destroy_buffer || !driver->create_kernel ||
        !driver->destroy_kernel || !driver->copy || !driver->dispatch) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "the driver must make and destroy buffers and kernels, copy and dispatch");
    }
    if (driver->max_threads < OSSA_GPU_CHUNK_SIZE || driver->max_workgroups == 0 ||
        driver->max_binding_size <= OSSA_GPU_ALIGNMENT) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED,
                         "the driver's limits are too low: a workgroup needs %u threads",
                         OSSA_GPU_CHUNK_SIZE);
    }
    return OSSA_OK;
}

static ossa_result start(ossa_gpu *gpu, ossa_report *report) {
    uint32_t frames = gpu->options.frames_in_flight;
    if (frames < 1 || frames > OSSA_GPU_MAX_FRAMES) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "frames_in_flight is %u, not from 1 to %d",
                         frames, OSSA_GPU_MAX_FRAMES);
    }
    OSSA_TRY(check_driver(&gpu->driver, report));
    OSSA_TRY(
        ossa_gpu_resize(gpu, gpu->options.capacity, gpu->extension.given_output, NULL, report));
    if (gpu->options.previous_positions) {
        gpu->settle.index = OSSA_GPU_KERNEL_settle;
        OSSA_TRY(ossa_gpu_create_kernel(gpu, &gpu->settle, report));
    }
    return ossa_gpu_create_kernels(gpu, false, report);
}

ossa_result ossa_gpu_open(const ossa_gpu_driver *driver, const ossa_gpu_options *options,
                          ossa_gpu_extension extension, ossa_gpu **gpu, ossa_report *report) {
    *gpu = NULL;
    ossa_gpu_driver own = ossa_gpu_driver_defaults();
    ossa_gpu_options chosen = ossa_gpu_defaults();
    OSSA_TRY(ossa_read_options(driver, &own, sizeof own, report));
    ossa_result result = ossa_read_options(options, &chosen, sizeof chosen, report);
    ossa_gpu *made = result == OSSA_OK ? ossa_allocate(&chosen.allocator, 1, sizeof *made) : NULL;
    if (!made) {
        if (own.close) {
            own.close(own.user);
        }
        return result == OSSA_OK ? (ossa_result)OSSA_OUT_OF_MEMORY(report) : result;
    }
    *made = (ossa_gpu){.options = chosen, .driver = own, .extension = extension};
    result = start(made, report);
    if (result != OSSA_OK) {
        ossa_gpu_destroy(made);
        return result;
    }
    *gpu = made;
    return OSSA_OK;
}

ossa_result ossa_gpu_create(const ossa_gpu_driver *driver, const ossa_gpu_options *options,
                            ossa_gpu **gpu, ossa_report *report) {
    return ossa_gpu_open(driver, options, (ossa_gpu_extension){0}, gpu, report);
}

void ossa_gpu_destroy(ossa_gpu *gpu) {
    if (!gpu) {
        return;
    }
    ossa_gpu_release_retirees(gpu, UINT64_MAX);
    for (int i = 0; i < 4; i++) {
        ossa_gpu_destroy_kernel(gpu, &gpu->deform[i / 2][i % 2]);
    }
    ossa_gpu_destroy_kernel(gpu, &gpu->settle);
    for (int i = 0; i < OSSA_GPU_BUFFER_COUNT; i++) {
        ossa_gpu_destroy_buffer(gpu, &gpu->buffers[i]);
    }
    if (gpu->driver.close) {
        gpu->driver.close(gpu->driver.user);
    }
    ossa_allocator allocator = gpu->options.allocator;
    ossa_release(&allocator, gpu->runs);
    ossa_release(&allocator, gpu->moved);
    ossa_release(&allocator, gpu);
}
