// The borrowed device, and the driver that runs on it.
#ifndef OSSA_WEBGPU_DEVICE_H
#define OSSA_WEBGPU_DEVICE_H

#include "base/memory.h"
#include <ossa/gpu_driver.h>
#include <ossa/webgpu.h>
#include <webgpu.h>

typedef struct ossa_webgpu_device {
    WGPUDevice handle;
    WGPUQueue queue;
    ossa_allocator allocator;
    uint64_t max_buffer_size;
    struct ossa_webgpu_readback *readbacks;
} ossa_webgpu_device;

static inline WGPUStringView ossa_webgpu_text(const char *text) {
    return (WGPUStringView){text, WGPU_STRLEN};
}

// Each fills in its own calls of the driver, whose `user` is the ossa_webgpu_device.
void ossa_webgpu_drive_buffers(ossa_gpu_driver *driver);
void ossa_webgpu_drive_kernels(ossa_gpu_driver *driver);

#endif
