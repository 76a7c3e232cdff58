// Buffers with an allocation each, and copies between them.
#include "device.h"

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    MAPPABLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT
};

// The first choice for each ossa_vk_memory_kind, and then one that every device has.
static const VkMemoryPropertyFlags choices[][2] = {
    [OSSA_VK_DEVICE] = {LOCAL, LOCAL},
    [OSSA_VK_STREAMED] = {LOCAL | MAPPABLE, MAPPABLE},
    [OSSA_VK_STAGING] = {MAPPABLE | CACHED, MAPPABLE},
    [OSSA_VK_READBACK] = {MAPPABLE | CACHED, MAPPABLE}};

static VkResult allocate(const ossa_vk_device *device, VkMemoryRequirements needs,
                         VkMemoryPropertyFlags flags, bool addressed, VkDeviceMemory *memory) {
    for (uint32_t index = 0; index < device->memory.memoryTypeCount; index++) {
        VkMemoryType type = device->memory.memoryTypes[index];
        if (!(needs.memoryTypeBits >> index & 1) || (type.propertyFlags & flags) != flags ||
            needs.size > device->memory.memoryHeaps[type.heapIndex].size) {
            continue;
        }
        VkMemoryAllocateFlagsInfo address = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
        VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                     .pNext = addressed ? &address : NULL,
                                     .allocationSize = needs.size,
                                     .memoryTypeIndex = index};
        VkDeviceMemory allocated = VK_NULL_HANDLE;
        VkResult result = device->AllocateMemory(device->handle, &info, NULL, &allocated);
        *memory = result == VK_SUCCESS ? allocated : VK_NULL_HANDLE;
        return result;
    }
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static VkResult give_memory(const ossa_vk_device *device, const ossa_vk_buffer_plan *plan,
                            ossa_vk_buffer *buffer) {
    VkMemoryRequirements needs;
    device->GetBufferMemoryRequirements(device->handle, buffer->handle, &needs);
    bool addressed = plan->usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    const VkMemoryPropertyFlags *flags = choices[plan->kind];
    VkResult result = allocate(device, needs, flags[0], addressed, &buffer->memory);
    if (result != VK_SUCCESS && flags[1] != flags[0]) {
        result = allocate(device, needs, flags[1], addressed, &buffer->memory);
    }
    if (result == VK_SUCCESS) {
        result = device->BindBufferMemory(device->handle, buffer->handle, buffer->memory, 0);
    }
    if (result == VK_SUCCESS && plan->kind != OSSA_VK_DEVICE) {
        void *mapped = NULL;
        result = device->MapMemory(device->handle, buffer->memory, 0, VK_WHOLE_SIZE, 0, &mapped);
        buffer->mapped = mapped;
    }
    if (result == VK_SUCCESS && addressed) {
        buffer->address = ossa_vk_buffer_address(device, buffer->handle);
    }
    return result;
}

static void give_name(const ossa_vk_device *device, VkBuffer buffer, const char *name) {
    if (device->SetDebugUtilsObjectNameEXT) {
        VkDebugUtilsObjectNameInfoEXT info = {
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
            .objectType = VK_OBJECT_TYPE_BUFFER,
            .objectHandle = (uint64_t)buffer,
            .pObjectName = name};
        device->SetDebugUtilsObjectNameEXT(device->handle, &info);
    }
}

ossa_result ossa_vk_buffer_create(const ossa_vk_device *device, const ossa_vk_buffer_plan *plan,
                                  ossa_vk_buffer *buffer, ossa_report *report) {
    *buffer = (ossa_vk_buffer){0};
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = plan->size ? plan->size : 16, // none may be empty
                               .usage = plan->usage};
    VkBuffer handle;
    OSSA_TRY(ossa_vk_check(device->CreateBuffer(device->handle, &info, NULL, &handle), plan->name,
                           report));
    *buffer = (ossa_vk_buffer){.handle = handle, .size = info.size};
    VkResult result = give_memory(device, plan, buffer);
    if (result == VK_SUCCESS) {
        give_name(device, handle, plan->name);
    } else {
        ossa_vk_buffer_destroy(device, buffer);
    }
    return ossa_vk_check(result, plan->name, report);
}

void ossa_vk_buffer_destroy(const ossa_vk_device *device, ossa_vk_buffer *buffer) {
    if (buffer->handle) {
        device->DestroyBuffer(device->handle, buffer->handle, NULL);
        device->FreeMemory(device->handle, buffer->memory, NULL);
    }
    *buffer = (ossa_vk_buffer){0};
}

VkDeviceAddress ossa_vk_buffer_address(const ossa_vk_device *device, VkBuffer buffer) {
    VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                      .buffer = buffer};
    return device->GetBufferDeviceAddress(device->handle, &info);
}

void ossa_vk_copy(ossa_vk_copier *copier, VkBufferCopy region) {
    if (region.size == 0) {
        return;
    }
    if (copier->count > 0) {
        VkBufferCopy *last = &copier->regions[copier->count - 1];
        if (last->srcOffset + last->size == region.srcOffset &&
            last->dstOffset + last->size == region.dstOffset) {
            last->size += region.size;
            return;
        }
    }
    if (copier->count == OSSA_COUNT_OF(copier->regions)) {
        ossa_vk_flush_copies(copier);
    }
    copier->regions[copier->count++] = region;
}

void ossa_vk_flush_copies(ossa_vk_copier *copier) {
    if (copier->count > 0) {
        copier->device->CmdCopyBuffer(copier->commands, copier->from, copier->to, copier->count,
                                      copier->regions);
    }
    copier->count = 0;
}
