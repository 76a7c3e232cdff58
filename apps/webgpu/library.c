// Defines the functions of webgpu.h that ossa calls, by passing each on to wgpu-native.
#include "webgpu/device.h"

#include <dlfcn.h>
#include <string.h>

static void *library;

bool webgpu_load_library(void) {
    library = library ? library : dlopen("libwgpu_native.so", RTLD_NOW);
    library = library ? library : dlopen(WGPU_FOUND_AT, RTLD_NOW);
    return library;
}

// `give` is `return`, or nothing.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define FORWARD(give, type, name, parameters, arguments)                                           \
    type name parameters {                                                                         \
        void *found = dlsym(library, #name);                                                       \
        type(*function) parameters;                                                                \
        memcpy(&function, &found, sizeof function);                                                \
        give function arguments;                                                                   \
    }
#define FORWARD_1(give, type, name, A) FORWARD(give, type, name, (A a), (a))
#define FORWARD_2(give, type, name, A, B) FORWARD(give, type, name, (A a, B b), (a, b))
#define FORWARD_3(give, type, name, A, B, C) FORWARD(give, type, name, (A a, B b, C c), (a, b, c))
#define FORWARD_4(give, type, name, A, B, C, D)                                                    \
    FORWARD(give, type, name, (A a, B b, C c, D d), (a, b, c, d))
#define FORWARD_5(give, type, name, A, B, C, D, E)                                                 \
    FORWARD(give, type, name, (A a, B b, C c, D d, E e), (a, b, c, d, e))
#define FORWARD_6(give, type, name, A, B, C, D, E, F)                                              \
    FORWARD(give, type, name, (A a, B b, C c, D d, E e, F f), (a, b, c, d, e, f))

FORWARD_2(return, WGPUStatus, wgpuAdapterGetLimits, WGPUAdapter, WGPULimits *)
FORWARD_1(, void, wgpuAdapterRelease, WGPUAdapter)
FORWARD_3(return, WGPUFuture, wgpuAdapterRequestDevice, WGPUAdapter, const WGPUDeviceDescriptor *,
                WGPURequestDeviceCallbackInfo)
FORWARD_1(, void, wgpuBindGroupLayoutRelease, WGPUBindGroupLayout)
FORWARD_1(, void, wgpuBindGroupRelease, WGPUBindGroup)
FORWARD_3(return, const void *, wgpuBufferGetConstMappedRange, WGPUBuffer, size_t, size_t)
FORWARD_5(return, WGPUFuture, wgpuBufferMapAsync, WGPUBuffer, WGPUMapMode, size_t, size_t,
                WGPUBufferMapCallbackInfo)
FORWARD_1(, void, wgpuBufferRelease, WGPUBuffer)
FORWARD_1(, void, wgpuBufferUnmap, WGPUBuffer)
FORWARD_1(, void, wgpuCommandBufferRelease, WGPUCommandBuffer)
FORWARD_2(return, WGPUComputePassEncoder, wgpuCommandEncoderBeginComputePass, WGPUCommandEncoder,
                const WGPUComputePassDescriptor *)
FORWARD_6(, void, wgpuCommandEncoderCopyBufferToBuffer, WGPUCommandEncoder, WGPUBuffer, uint64_t,
          WGPUBuffer, uint64_t, uint64_t)
FORWARD_2(return, WGPUCommandBuffer, wgpuCommandEncoderFinish, WGPUCommandEncoder,
                const WGPUCommandBufferDescriptor *)
FORWARD_1(, void, wgpuCommandEncoderPopDebugGroup, WGPUCommandEncoder)
FORWARD_2(, void, wgpuCommandEncoderPushDebugGroup, WGPUCommandEncoder, WGPUStringView)
FORWARD_1(, void, wgpuCommandEncoderRelease, WGPUCommandEncoder)
FORWARD_4(, void, wgpuComputePassEncoderDispatchWorkgroups, WGPUComputePassEncoder, uint32_t,
          uint32_t, uint32_t)
FORWARD_1(, void, wgpuComputePassEncoderEnd, WGPUComputePassEncoder)
FORWARD_1(, void, wgpuComputePassEncoderRelease, WGPUComputePassEncoder)
FORWARD_5(, void, wgpuComputePassEncoderSetBindGroup, WGPUComputePassEncoder, uint32_t,
          WGPUBindGroup, size_t, const uint32_t *)
FORWARD_2(, void, wgpuComputePassEncoderSetPipeline, WGPUComputePassEncoder, WGPUComputePipeline)
FORWARD_1(, void, wgpuComputePipelineRelease, WGPUComputePipeline)
FORWARD_1(return, WGPUInstance, wgpuCreateInstance, const WGPUInstanceDescriptor *)
FORWARD_2(return, WGPUBindGroup, wgpuDeviceCreateBindGroup, WGPUDevice,
                const WGPUBindGroupDescriptor *)
FORWARD_2(return, WGPUBindGroupLayout, wgpuDeviceCreateBindGroupLayout, WGPUDevice,
                const WGPUBindGroupLayoutDescriptor *)
FORWARD_2(return, WGPUBuffer, wgpuDeviceCreateBuffer, WGPUDevice, const WGPUBufferDescriptor *)
FORWARD_2(return, WGPUCommandEncoder, wgpuDeviceCreateCommandEncoder, WGPUDevice,
                const WGPUCommandEncoderDescriptor *)
FORWARD_2(return, WGPUComputePipeline, wgpuDeviceCreateComputePipeline, WGPUDevice,
                const WGPUComputePipelineDescriptor *)
FORWARD_2(return, WGPUPipelineLayout, wgpuDeviceCreatePipelineLayout, WGPUDevice,
                const WGPUPipelineLayoutDescriptor *)
FORWARD_2(return, WGPUShaderModule, wgpuDeviceCreateShaderModule, WGPUDevice,
                const WGPUShaderModuleDescriptor *)
FORWARD_2(return, WGPUStatus, wgpuDeviceGetLimits, WGPUDevice, WGPULimits *)
FORWARD_1(return, WGPUQueue, wgpuDeviceGetQueue, WGPUDevice)
FORWARD_3(return, WGPUBool, wgpuDevicePoll, WGPUDevice, WGPUBool, const WGPUSubmissionIndex *)
FORWARD_1(, void, wgpuDeviceRelease, WGPUDevice)
FORWARD_1(, void, wgpuInstanceRelease, WGPUInstance)
FORWARD_3(return, WGPUFuture, wgpuInstanceRequestAdapter, WGPUInstance,
                const WGPURequestAdapterOptions *, WGPURequestAdapterCallbackInfo)
FORWARD_1(, void, wgpuPipelineLayoutRelease, WGPUPipelineLayout)
FORWARD_1(, void, wgpuQueueRelease, WGPUQueue)
FORWARD_3(, void, wgpuQueueSubmit, WGPUQueue, size_t, const WGPUCommandBuffer *)
FORWARD_5(, void, wgpuQueueWriteBuffer, WGPUQueue, WGPUBuffer, uint64_t, const void *, size_t)
FORWARD_1(, void, wgpuShaderModuleRelease, WGPUShaderModule)
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
