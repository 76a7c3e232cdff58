// Memory and buffers, one allocation each.
#include "gpu/gpu.h"

#include <string.h>

static uint32_t find_memory_type(const gpu_device *gpu, uint32_t allowed,
                                 VkMemoryPropertyFlags flags) {
    for (uint32_t type = 0; type < gpu->memory.memoryTypeCount; type++) {
        if ((allowed >> type & 1) &&
            (gpu->memory.memoryTypes[type].propertyFlags & flags) == flags) {
            return type;
        }
    }
    return OSSA_NONE;
}

ossa_result gpu_allocate(const gpu_device *gpu, VkMemoryRequirements requirements,
                         gpu_memory_kind kind, VkDeviceMemory *memory, ossa_report *report) {
    VkMemoryPropertyFlags needed =
        kind == GPU_MEMORY_DEVICE
            ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
            : VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryPropertyFlags wanted =
        kind == GPU_MEMORY_DOWNLOAD ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0;
    uint32_t type = find_memory_type(gpu, requirements.memoryTypeBits, needed | wanted);
    if (type == OSSA_NONE) {
        type = find_memory_type(gpu, requirements.memoryTypeBits, needed);
    }
    if (type == OSSA_NONE) {
        return gpu_fail(report, OSSA_ERROR_UNSUPPORTED, "the GPU has no memory of the kind needed");
    }
    VkMemoryAllocateFlagsInfo addressed = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .pNext = gpu->ray_tracing ? &addressed : NULL,
                                 .allocationSize = requirements.size,
                                 .memoryTypeIndex = type};
    GPU_TRY_VK(vkAllocateMemory(gpu->device, &info, NULL, memory), report);
    return OSSA_OK;
}

static ossa_result make_buffer(const gpu_device *gpu, VkBufferUsageFlags usage,
                               gpu_memory_kind kind, gpu_buffer *buffer, ossa_report *report) {
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = buffer->size ? buffer->size : 4, // Vulkan has no empty buffers
        .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 (gpu->ray_tracing ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0)};
    GPU_TRY_VK(vkCreateBuffer(gpu->device, &info, NULL, &buffer->buffer), report);
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(gpu->device, buffer->buffer, &requirements);
    GPU_TRY(gpu_allocate(gpu, requirements, kind, &buffer->memory, report));
    GPU_TRY_VK(vkBindBufferMemory(gpu->device, buffer->buffer, buffer->memory, 0), report);
    if (kind != GPU_MEMORY_DEVICE) {
        GPU_TRY_VK(vkMapMemory(gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped),
                   report);
    }
    if (gpu->ray_tracing) {
        VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                             .buffer = buffer->buffer};
        buffer->address = vkGetBufferDeviceAddress(gpu->device, &address);
    }
    return OSSA_OK;
}

ossa_result gpu_buffer_create(const gpu_device *gpu, VkDeviceSize size, VkBufferUsageFlags usage,
                              gpu_memory_kind kind, gpu_buffer *buffer, ossa_report *report) {
    *buffer = (gpu_buffer){.size = size};
    ossa_result result = make_buffer(gpu, usage, kind, buffer, report);
    if (result != OSSA_OK) {
        gpu_buffer_destroy(gpu, buffer);
    }
    return result;
}

static ossa_result copy_and_wait(const gpu_device *gpu, const gpu_buffer *from,
                                 const gpu_buffer *to, ossa_report *report) {
    VkCommandBuffer commands;
    GPU_TRY(gpu_begin(gpu, &commands, report));
    vkCmdCopyBuffer(commands, from->buffer, to->buffer, 1, &(VkBufferCopy){.size = from->size});
    return gpu_submit(gpu, commands, report);
}

ossa_result gpu_buffer_upload(const gpu_device *gpu, const void *data, VkDeviceSize size,
                              VkBufferUsageFlags usage, gpu_buffer *buffer, ossa_report *report) {
    GPU_TRY(gpu_buffer_create(gpu, size, usage, GPU_MEMORY_DEVICE, buffer, report));
    if (size == 0) {
        return OSSA_OK;
    }
    gpu_buffer staging;
    ossa_result result = gpu_buffer_create(gpu, size, 0, GPU_MEMORY_UPLOAD, &staging, report);
    if (staging.mapped) {
        memcpy(staging.mapped, data, size);
        result = copy_and_wait(gpu, &staging, buffer, report);
    }
    gpu_buffer_destroy(gpu, &staging);
    if (result != OSSA_OK) {
        gpu_buffer_destroy(gpu, buffer);
    }
    return result;
}

void gpu_buffer_destroy(const gpu_device *gpu, gpu_buffer *buffer) {
    if (buffer->buffer) {
        vkDestroyBuffer(gpu->device, buffer->buffer, NULL);
        vkFreeMemory(gpu->device, buffer->memory, NULL);
    }
    *buffer = (gpu_buffer){0};
}
