// The GPU tests' back end on WebGPU, with its default limits. Any error fails the test.
#include "gpu/troupe.h"
#include "webgpu/device.h"

#include <stdio.h>
#include <string.h>

static webgpu_device own;

bool fixture_open(bool ray_tracing) {
    (void)ray_tracing;
    if (webgpu_open(&own, true, &report) != OSSA_OK) {
        printf("skipped: %s\n", report.message);
        webgpu_close(&own);
        return false;
    }
    return true;
}

int fixture_close(int failure_count) {
    webgpu_close(&own);
    return own.error_count > 0 || failure_count > 0;
}

int fixture_end_test(void **state) {
    (void)state;
    fixture_free_all();
    bool failed = own.error_count > 0;
    own.error_count = 0;
    return failed;
}

ossa_gpu *backend_create(const ossa_gpu_options *options) {
    ossa_gpu *gpu = NULL;
    OK(ossa_webgpu_create(own.device, options, &gpu, &report));
    return gpu;
}

bool backend_traces_rays(void) {
    return false;
}

void *backend_begin(void) {
    return webgpu_begin(&own);
}

void backend_submit(void *commands) {
    webgpu_submit(&own, commands);
    webgpu_wait(&own);
}

void backend_wait(void) {
    webgpu_wait(&own);
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *user, void *unused) {
    (void)message;
    (void)unused;
    *(bool *)user = status == WGPUMapAsyncStatus_Success;
}

const void *backend_download(ossa_gpu_handle buffer, uint64_t offset, uint64_t size) {
    WGPUBufferDescriptor info = {.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                 .size = size};
    WGPUBuffer copy = wgpuDeviceCreateBuffer(own.device, &info);
    WGPUCommandEncoder commands = webgpu_begin(&own);
    wgpuCommandEncoderCopyBufferToBuffer(commands, ossa_webgpu_buffer(buffer), offset, copy, 0,
                                         size);
    webgpu_submit(&own, commands);
    bool mapped = false;
    wgpuBufferMapAsync(copy, WGPUMapMode_Read, 0, size,
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowProcessEvents,
                                                   .callback = on_mapped,
                                                   .userdata1 = &mapped});
    webgpu_wait(&own);
    assert_true(mapped);
    const void *bytes =
        memcpy(fixture_allocate(size, 1), wgpuBufferGetConstMappedRange(copy, 0, size), size);
    wgpuBufferRelease(copy);
    return bytes;
}
