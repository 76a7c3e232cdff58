#include "webgpu/device.h"

#include <stdio.h>

static ossa_result unsupported(ossa_report *report, const char *message) {
    if (report) {
        report->result = OSSA_ERROR_UNSUPPORTED;
        snprintf(report->message, sizeof report->message, "%s", message);
    }
    return OSSA_ERROR_UNSUPPORTED;
}

// wgpu-native calls these two before the request returns.
static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message,
                       void *user, void *unused) {
    (void)message;
    (void)unused;
    ((webgpu_device *)user)->adapter = status == WGPURequestAdapterStatus_Success ? adapter : NULL;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                      void *user, void *unused) {
    (void)message;
    (void)unused;
    ((webgpu_device *)user)->device = status == WGPURequestDeviceStatus_Success ? device : NULL;
}

static void on_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message,
                     void *user, void *unused) {
    (void)device;
    (void)type;
    (void)unused;
    ((webgpu_device *)user)->error_count++;
    fprintf(stderr, "%.*s\n", (int)message.length, message.data);
}

ossa_result webgpu_open(webgpu_device *own, bool default_limits, ossa_report *report) {
    *own = (webgpu_device){0};
    if (!webgpu_load_library()) {
        return unsupported(report, "libwgpu_native.so was not found: install wgpu-native, and name "
                                   "its folder in LD_LIBRARY_PATH");
    }
    // OpenGL is left out, since looking for it prints complaints where there is no display.
    WGPUInstanceExtras primary = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                  .backends = WGPUInstanceBackend_Primary};
    own->instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &primary.chain});
    WGPURequestAdapterOptions fastest = {.powerPreference = WGPUPowerPreference_HighPerformance};
    wgpuInstanceRequestAdapter(
        own->instance, &fastest,
        (WGPURequestAdapterCallbackInfo){
            .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_adapter, .userdata1 = own});
    if (own->adapter) {
        WGPULimits limits = {0};
        wgpuAdapterGetLimits(own->adapter, &limits);
        WGPUDeviceDescriptor info = {
            .requiredLimits = default_limits ? NULL : &limits,
            .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = own}};
        wgpuAdapterRequestDevice(
            own->adapter, &info,
            (WGPURequestDeviceCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                            .callback = on_device,
                                            .userdata1 = own});
    }
    if (!own->device) {
        return unsupported(report, "no WebGPU adapter was found: install the GPU's driver, or "
                                   "Mesa's lavapipe (mesa-vulkan-drivers), which needs no GPU");
    }
    own->queue = wgpuDeviceGetQueue(own->device);
    return OSSA_OK;
}

void webgpu_close(webgpu_device *own) {
    if (own->device) {
        webgpu_wait(own);
        wgpuQueueRelease(own->queue);
        wgpuDeviceRelease(own->device);
    }
    if (own->adapter) {
        wgpuAdapterRelease(own->adapter);
    }
    if (own->instance) {
        wgpuInstanceRelease(own->instance);
    }
}

WGPUCommandEncoder webgpu_begin(const webgpu_device *own) {
    return wgpuDeviceCreateCommandEncoder(own->device, NULL);
}

void webgpu_submit(const webgpu_device *own, WGPUCommandEncoder commands) {
    WGPUCommandBuffer finished = wgpuCommandEncoderFinish(commands, NULL);
    wgpuQueueSubmit(own->queue, 1, &finished);
    wgpuCommandBufferRelease(finished);
    wgpuCommandEncoderRelease(commands);
}

void webgpu_wait(const webgpu_device *own) {
    wgpuDevicePoll(own->device, true, NULL);
}
