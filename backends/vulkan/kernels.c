// Compute pipelines, their descriptor sets, and the barriers between them.
#include "device.h"

#include "animate.comp.h"
#include "change.comp.h"
#include "cull.comp.h"
#include "deform_compact.comp.h"
#include "deform_full.comp.h"
#include "deform_interleaved.comp.h"
#include "settle.comp.h"

static ossa_result create_kernel(void *user, ossa_gpu_kernel *kernel, ossa_report *report) {
#define CODE(name, inputs, outputs)                                                                \
    {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,                                         \
     .codeSize = sizeof name##_comp,                                                               \
     .pCode = name##_comp},
    static const VkShaderModuleCreateInfo sources[] = {OSSA_GPU_KERNELS(CODE)};
    const ossa_vk_device *device = user;
    VkShaderModule shader;
    VkResult result =
        device->CreateShaderModule(device->handle, &sources[kernel->index], NULL, &shader);
    OSSA_TRY(ossa_vk_check(result, "loading a shader", report));
    VkSpecializationMapEntry entries[OSSA_GPU_OPTION_COUNT];
    for (uint32_t i = 0; i < OSSA_GPU_OPTION_COUNT; i++) {
        entries[i] = (VkSpecializationMapEntry){i, 4 * i, 4};
    }
    VkSpecializationInfo values = {OSSA_GPU_OPTION_COUNT, entries, sizeof kernel->options,
                                   kernel->options};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = shader,
                  .pName = "main",
                  .pSpecializationInfo = &values},
        .layout = device->pipeline_layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    result =
        device->CreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    device->DestroyShaderModule(device->handle, shader, NULL);
    kernel->handle = (uint64_t)pipeline;
    return ossa_vk_check(result, "making a compute pipeline", report);
}

static void destroy_kernel(void *user, const ossa_gpu_kernel *kernel) {
    const ossa_vk_device *device = user;
    device->DestroyPipeline(device->handle, OSSA_VK_HANDLE(VkPipeline, kernel->handle), NULL);
}

// Descriptor sets

enum { SETS_PER_POOL = 256 };

typedef struct ossa_vk_pool {
    VkDescriptorPool handle;
    uint32_t used;
    struct ossa_vk_pool *next;
} ossa_vk_pool;

static ossa_result create_pool(const ossa_vk_device *device, ossa_vk_pool **pool,
                               ossa_report *report) {
    ossa_vk_pool *made = ossa_allocate(&device->options.allocator, 1, sizeof *made);
    if (!made) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                 SETS_PER_POOL * OSSA_VK_BINDING_COUNT};
    VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = SETS_PER_POOL,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &size};
    VkResult result = device->CreateDescriptorPool(device->handle, &info, NULL, &made->handle);
    if (result != VK_SUCCESS) {
        ossa_release(&device->options.allocator, made);
        return OSSA_FAIL(report, OSSA_ERROR_OUT_OF_MEMORY, "no memory for a descriptor pool");
    }
    *pool = made;
    return OSSA_OK;
}

ossa_result ossa_vk_pools_open(ossa_vk_device *device, ossa_report *report) {
    for (uint32_t slot = 0;
         slot < ossa_min_u32(device->options.frames_in_flight, OSSA_GPU_MAX_FRAMES); slot++) {
        OSSA_TRY(create_pool(device, &device->pools[slot], report));
    }
    return OSSA_OK;
}

void ossa_vk_pools_close(ossa_vk_device *device) {
    for (uint32_t slot = 0; slot < OSSA_GPU_MAX_FRAMES; slot++) {
        while (device->pools[slot]) {
            ossa_vk_pool *pool = device->pools[slot];
            device->pools[slot] = pool->next;
            device->DestroyDescriptorPool(device->handle, pool->handle, NULL);
            ossa_release(&device->options.allocator, pool);
        }
    }
}

static void begin_frame(void *user, uint64_t frame) {
    ossa_vk_device *device = user;
    device->pool = device->pools[frame % device->options.frames_in_flight];
    for (ossa_vk_pool *pool = device->pool; pool && pool->used > 0; pool = pool->next) {
        device->ResetDescriptorPool(device->handle, pool->handle, 0);
        pool->used = 0;
    }
}

static ossa_result take_set(ossa_vk_device *device, VkDescriptorSet *set, ossa_report *report) {
    ossa_vk_pool *pool = device->pool;
    if (pool->used == SETS_PER_POOL) {
        if (!pool->next) {
            OSSA_TRY(create_pool(device, &pool->next, report));
        }
        pool = device->pool = pool->next;
    }
    pool->used++;
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool->handle,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &device->set_layout};
    return ossa_vk_check(device->AllocateDescriptorSets(device->handle, &info, set),
                         "making a descriptor set", report);
}

// Inputs count up from the first binding, and outputs down from the last.
static void fill_set(const ossa_vk_device *device, VkDescriptorSet set,
                     const ossa_gpu_dispatch *call) {
    VkDescriptorBufferInfo buffers[OSSA_VK_BINDING_COUNT];
    VkWriteDescriptorSet writes[OSSA_VK_BINDING_COUNT];
    uint32_t inputs = call->kernel->input_count, count = inputs + call->kernel->output_count;
    for (uint32_t i = 0; i < count; i++) {
        ossa_gpu_binding own = i < inputs ? call->inputs[i] : call->outputs[i - inputs];
        buffers[i] =
            (VkDescriptorBufferInfo){OSSA_VK_HANDLE(VkBuffer, own.buffer), own.offset, own.size};
        writes[i] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = i < inputs ? i : OSSA_VK_BINDING_COUNT - 1 - (i - inputs),
            .descriptorCount = 1,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .pBufferInfo = &buffers[i]};
    }
    device->UpdateDescriptorSets(device->handle, count, writes, 0, NULL);
}

// Commands

static ossa_result dispatch(void *user, void *commands, const ossa_gpu_dispatch *call,
                            ossa_report *report) {
    ossa_vk_device *device = user;
    VkDescriptorSet set;
    OSSA_TRY(take_set(device, &set, report));
    fill_set(device, set, call);
    device->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                            OSSA_VK_HANDLE(VkPipeline, call->kernel->handle));
    device->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, device->pipeline_layout,
                                  0, 1, &set, 0, NULL);
    device->CmdPushConstants(commands, device->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                             call->constants_size, call->constants);
    device->CmdDispatch(commands, call->columns, call->rows, 1);
    return OSSA_OK;
}

static ossa_vk_scope scope_of(const ossa_vk_device *device, uint32_t stages) {
    const ossa_vk_scope each[] = {OSSA_VK_COMPUTE,
                                  OSSA_VK_TRANSFER,
                                  ossa_vk_readers(device),
                                  {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT}};
    ossa_vk_scope scope = {0};
    for (size_t i = 0; i < OSSA_COUNT_OF(each); i++) {
        scope = stages >> i & 1 ? ossa_vk_both(scope, each[i]) : scope;
    }
    return scope;
}

static void barrier(void *user, void *commands, uint32_t before, uint32_t after) {
    ossa_vk_barrier(user, commands, scope_of(user, before), scope_of(user, after));
}

void ossa_vk_drive_kernels(ossa_gpu_driver *driver) {
    driver->create_kernel = create_kernel;
    driver->destroy_kernel = destroy_kernel;
    driver->begin_frame = begin_frame;
    driver->dispatch = dispatch;
    driver->barrier = barrier;
}
