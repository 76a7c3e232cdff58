// Data on its way to device memory, from when an object is made until a frame has copied it.
#include "state.h"

typedef struct ossa_vk_staging {
    ossa_vk_retiree retiree;
    ossa_vk_buffer buffer;
    ossa_vulkan_place target;
    const void *owner;
    struct ossa_vk_staging *next;
} ossa_vk_staging;

static void release_staging(ossa_vulkan *vulkan, void *object) {
    ossa_vk_staging *staging = object;
    ossa_vk_buffer_destroy(&vulkan->device, &staging->buffer);
    ossa_release(&vulkan->options.allocator, staging);
}

ossa_result ossa_vk_stage(ossa_vulkan *vulkan, const void *owner, ossa_vulkan_place target,
                          VkDeviceSize size, uint32_t **words, ossa_report *report) {
    ossa_vk_staging *staging = ossa_allocate(&vulkan->options.allocator, 1, sizeof *staging);
    if (!staging) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    *staging = (ossa_vk_staging){.target = target, .owner = owner, .next = vulkan->stagings};
    vulkan->stagings = staging;
    ossa_vk_buffer_plan plan = {"ossa staging", size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                                OSSA_VK_STAGING};
    OSSA_TRY(ossa_vk_buffer_create(&vulkan->device, &plan, &staging->buffer, report));
    *words = (uint32_t *)staging->buffer.mapped;
    return OSSA_OK;
}

void ossa_vk_cancel_staging(ossa_vulkan *vulkan, const void *owner) {
    for (ossa_vk_staging **link = &vulkan->stagings; *link; link = &(*link)->next) {
        ossa_vk_staging *staging = *link;
        if (staging->owner == owner) {
            *link = staging->next;
            release_staging(vulkan, staging);
            return;
        }
    }
}

void ossa_vk_record_uploads(ossa_vulkan *vulkan, VkCommandBuffer commands) {
    while (vulkan->stagings) {
        ossa_vk_staging *staging = vulkan->stagings;
        vulkan->stagings = staging->next;
        VkBufferCopy region = {.dstOffset = staging->target.offset, .size = staging->buffer.size};
        vulkan->device.CmdCopyBuffer(commands, staging->buffer.handle, staging->target.buffer, 1,
                                     &region);
        ossa_vk_retire(vulkan, &staging->retiree, release_staging);
    }
}
