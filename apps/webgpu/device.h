// A WebGPU device for the tool, the tests and the benchmark: the part that an engine already has.
// It runs on wgpu-native, which is loaded on demand so that programs start without it.
#ifndef WEBGPU_DEVICE_H
#define WEBGPU_DEVICE_H

#include <ossa/webgpu.h>
#include <wgpu.h>

// Read only. It must not move while it is open.
typedef struct webgpu_device {
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
    uint32_t error_count; // they are printed too
} webgpu_device;

// Takes the fastest adapter, with its own limits or with WebGPU's defaults. Fails with
// OSSA_ERROR_UNSUPPORTED, and a message that says what is missing. Close it in either case.
ossa_result webgpu_open(webgpu_device *own, bool default_limits, ossa_report *report);
void webgpu_close(webgpu_device *own);

WGPUCommandEncoder webgpu_begin(const webgpu_device *own);

// Releases the encoder.
void webgpu_submit(const webgpu_device *own, WGPUCommandEncoder commands);

// Until what was submitted has run, and what is being mapped is mapped.
void webgpu_wait(const webgpu_device *own);

// False when wgpu-native is not installed.
bool webgpu_load_library(void);

#endif
