// <ossa/gpu.h> on WebGPU. Link ossa::webgpu, and your implementation of webgpu.h. The default
// limits are enough, and it needs no feature.
//
// Calls take a WGPUCommandEncoder as `commands`, and write to the device's queue as they record.
// A readback arrives once its mapping is done, so let the instance process its events.
#ifndef OSSA_WEBGPU_H
#define OSSA_WEBGPU_H

#include <ossa/gpu.h>

OSSA_BEGIN_DECLARATIONS

// A WGPUDevice and a WGPUBuffer, so that this header needs no webgpu.h.
struct WGPUDeviceImpl;
struct WGPUBufferImpl;

// Borrows the device, which must outlive the ossa_gpu. As is WebGPU's way, a device that runs out
// of memory says so to its own error callback.
OSSA_API ossa_result ossa_webgpu_create(struct WGPUDeviceImpl *device,
                                        const ossa_gpu_options *options, ossa_gpu **gpu,
                                        ossa_report *report);

OSSA_API struct WGPUBufferImpl *ossa_webgpu_buffer(ossa_gpu_handle handle);
OSSA_API ossa_gpu_handle ossa_webgpu_handle(struct WGPUBufferImpl *buffer);

OSSA_END_DECLARATIONS

#endif
