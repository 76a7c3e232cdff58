// Compute pipelines from the WGSL kernels, and their dispatches.
#include "device.h"

#include "animate.wgsl.h"
#include "change.wgsl.h"
#include "cull.wgsl.h"
#include "deform_compact.wgsl.h"
#include "deform_full.wgsl.h"
#include "deform_interleaved.wgsl.h"
#include "settle.wgsl.h"

#include <stdio.h>
#include <string.h>

enum { INPUTS, OUTPUTS, CONSTANTS, GROUP_COUNT };
enum { CONSTANTS_SIZE = 128, OPTION_LENGTH = 40 };

typedef struct pipeline {
    WGPUComputePipeline handle;
    WGPUBindGroupLayout layouts[GROUP_COUNT];
} pipeline;

static pipeline *pipeline_of(const ossa_gpu_kernel *kernel) {
    return (pipeline *)(uintptr_t)kernel->handle; // NOLINT(*-int-to-ptr)
}

// NULL when memory runs out.
static WGPUShaderModule create_module(const ossa_webgpu_device *device,
                                      const ossa_gpu_kernel *kernel) {
#define SOURCE(name, inputs, outputs) name##_wgsl,
    static const char *const sources[] = {OSSA_GPU_KERNELS(SOURCE)};
    size_t length = strlen(sources[kernel->index]), used = 0;
    char *text =
        ossa_allocate(&device->allocator, length + OSSA_GPU_OPTION_COUNT * OPTION_LENGTH, 1);
    if (!text) {
        return NULL;
    }
    for (int i = 0; i < OSSA_GPU_OPTION_COUNT; i++) {
        used += (size_t)snprintf(text + used, OPTION_LENGTH, "const OPTION_%d = %uu;\n", i,
                                 kernel->options[i]);
    }
    memcpy(text + used, sources[kernel->index], length);
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL,
                                   .code = {text, used + length}};
    WGPUShaderModuleDescriptor info = {.nextInChain = &source.chain,
                                       .label = ossa_webgpu_text(kernel->name)};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(device->handle, &info);
    ossa_release(&device->allocator, text);
    return module;
}

static WGPUBindGroupLayout create_layout(WGPUDevice device, WGPUBufferBindingType type,
                                         uint32_t count) {
    WGPUBindGroupLayoutEntry entries[OSSA_GPU_MAX_INPUTS];
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = (WGPUBindGroupLayoutEntry){
            .binding = i, .visibility = WGPUShaderStage_Compute, .buffer.type = type};
    }
    return wgpuDeviceCreateBindGroupLayout(
        device, &(WGPUBindGroupLayoutDescriptor){.entryCount = count, .entries = entries});
}

static ossa_result create_kernel(void *user, ossa_gpu_kernel *kernel, ossa_report *report) {
    const ossa_webgpu_device *device = user;
    pipeline *made = ossa_allocate(&device->allocator, 1, sizeof *made);
    WGPUShaderModule module = made ? create_module(device, kernel) : NULL;
    if (!module) {
        ossa_release(&device->allocator, made);
        return OSSA_OUT_OF_MEMORY(report);
    }
    made->layouts[INPUTS] =
        create_layout(device->handle, WGPUBufferBindingType_ReadOnlyStorage, kernel->input_count);
    made->layouts[OUTPUTS] =
        create_layout(device->handle, WGPUBufferBindingType_Storage, kernel->output_count);
    made->layouts[CONSTANTS] = create_layout(device->handle, WGPUBufferBindingType_Uniform, 1);
    WGPUPipelineLayoutDescriptor groups = {.bindGroupLayoutCount = GROUP_COUNT,
                                           .bindGroupLayouts = made->layouts};
    WGPUComputePipelineDescriptor info = {
        .label = ossa_webgpu_text(kernel->name),
        .layout = wgpuDeviceCreatePipelineLayout(device->handle, &groups),
        .compute = {.module = module, .entryPoint = ossa_webgpu_text("main")}};
    made->handle = wgpuDeviceCreateComputePipeline(device->handle, &info);
    wgpuPipelineLayoutRelease(info.layout);
    wgpuShaderModuleRelease(module);
    kernel->handle = (uintptr_t)made;
    return OSSA_OK;
}

static void destroy_kernel(void *user, const ossa_gpu_kernel *kernel) {
    const ossa_webgpu_device *device = user;
    pipeline *own = pipeline_of(kernel);
    wgpuComputePipelineRelease(own->handle);
    for (int group = 0; group < GROUP_COUNT; group++) {
        wgpuBindGroupLayoutRelease(own->layouts[group]);
    }
    ossa_release(&device->allocator, own);
}

static WGPUBindGroup create_group(WGPUDevice device, WGPUBindGroupLayout layout,
                                  const ossa_gpu_binding *bindings, uint32_t count) {
    WGPUBindGroupEntry entries[OSSA_GPU_MAX_INPUTS];
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = (WGPUBindGroupEntry){.binding = i,
                                          .buffer = ossa_webgpu_buffer(bindings[i].buffer),
                                          .offset = bindings[i].offset,
                                          .size = bindings[i].size};
    }
    return wgpuDeviceCreateBindGroup(
        device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = count, .entries = entries});
}

// A frame has few dispatches, so each gets a small buffer for its constants.
static ossa_result dispatch(void *user, void *commands, const ossa_gpu_dispatch *call,
                            ossa_report *report) {
    const ossa_webgpu_device *device = user;
    const pipeline *own = pipeline_of(call->kernel);
    WGPUBufferDescriptor info = {.usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                 .size = CONSTANTS_SIZE};
    WGPUBuffer constants = wgpuDeviceCreateBuffer(device->handle, &info);
    if (!constants) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    wgpuQueueWriteBuffer(device->queue, constants, 0, call->constants, call->constants_size);
    const WGPUBindGroup groups[GROUP_COUNT] = {
        create_group(device->handle, own->layouts[INPUTS], call->inputs, call->kernel->input_count),
        create_group(device->handle, own->layouts[OUTPUTS], call->outputs,
                     call->kernel->output_count),
        create_group(device->handle, own->layouts[CONSTANTS],
                     &(ossa_gpu_binding){ossa_webgpu_handle(constants), 0, CONSTANTS_SIZE}, 1)};
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(commands, NULL);
    wgpuComputePassEncoderSetPipeline(pass, own->handle);
    for (uint32_t group = 0; group < GROUP_COUNT; group++) {
        wgpuComputePassEncoderSetBindGroup(pass, group, groups[group], 0, NULL);
    }
    wgpuComputePassEncoderDispatchWorkgroups(pass, call->columns, call->rows, 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    for (uint32_t group = 0; group < GROUP_COUNT; group++) {
        wgpuBindGroupRelease(groups[group]);
    }
    wgpuBufferRelease(constants);
    return OSSA_OK;
}

void ossa_webgpu_drive_kernels(ossa_gpu_driver *driver) {
    driver->create_kernel = create_kernel;
    driver->destroy_kernel = destroy_kernel;
    driver->dispatch = dispatch;
}
