#include "base/options.h"
#include "device.h"

static void label(void *user, void *commands, const char *name) {
    (void)user;
    if (name) {
        wgpuCommandEncoderPushDebugGroup(commands, ossa_webgpu_text(name));
    } else {
        wgpuCommandEncoderPopDebugGroup(commands);
    }
}

static void close_device(void *user) {
    ossa_webgpu_device *device = user;
    ossa_allocator allocator = device->allocator;
    wgpuQueueRelease(device->queue);
    ossa_release(&allocator, device);
}

ossa_result ossa_webgpu_create(WGPUDevice device, const ossa_gpu_options *options, ossa_gpu **gpu,
                               ossa_report *report) {
    *gpu = NULL;
    ossa_gpu_options chosen = ossa_gpu_defaults();
    OSSA_TRY(ossa_read_options(options, &chosen, sizeof chosen, report));
    WGPULimits limits = {0};
    if (!device || wgpuDeviceGetLimits(device, &limits) != WGPUStatus_Success) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "the WebGPU device is NULL or has no limits");
    }
    ossa_webgpu_device *own = ossa_allocate(&chosen.allocator, 1, sizeof *own);
    if (!own) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    *own = (ossa_webgpu_device){.handle = device,
                                .queue = wgpuDeviceGetQueue(device),
                                .allocator = chosen.allocator,
                                .max_buffer_size = limits.maxBufferSize};
    ossa_gpu_driver driver = ossa_gpu_driver_defaults();
    driver.user = own;
    driver.max_binding_size = limits.maxStorageBufferBindingSize < UINT32_MAX
                                  ? (uint32_t)limits.maxStorageBufferBindingSize
                                  : UINT32_MAX;
    driver.max_workgroups = limits.maxComputeWorkgroupsPerDimension;
    driver.max_threads =
        ossa_min_u32(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX);
    driver.label = label;
    driver.close = close_device;
    ossa_webgpu_drive_buffers(&driver);
    ossa_webgpu_drive_kernels(&driver);
    return ossa_gpu_create(&driver, &chosen, gpu, report);
}
