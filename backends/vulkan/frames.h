// What lives for one frame, or must outlive the frames in flight: the upload ring, descriptor sets,
// and objects whose destruction waits.
#ifndef OSSA_VULKAN_FRAMES_H
#define OSSA_VULKAN_FRAMES_H

#include "device.h"

enum { OSSA_VK_MAX_FRAMES = 8 };

// The first member of an object that the GPU may still be using when the caller destroys it.
typedef struct ossa_vk_retiree {
    void (*release)(ossa_vulkan *vulkan, void *object);
    uint64_t frame; // the last that can use it
    struct ossa_vk_retiree *next;
} ossa_vk_retiree;

typedef struct ossa_vk_frames {
    uint64_t current;  // 0 before the first
    uint64_t finished; // the latest that the GPU is known to have finished
    ossa_vk_buffer ring;
    VkDeviceSize ring_share; // bytes of the ring for each frame
    VkDeviceSize ring_used;  // of the current frame's share
    struct ossa_vk_pool *pools[OSSA_VK_MAX_FRAMES];
    struct ossa_vk_pool *pool; // the one of the current frame's that is being filled
    ossa_vk_retiree *oldest_retiree, *newest_retiree;
} ossa_vk_frames;

ossa_result ossa_vk_frames_open(ossa_vulkan *vulkan, ossa_report *report);
void ossa_vk_frames_close(ossa_vulkan *vulkan);

// Calls `release` once the current frame has finished, in the order of retiring.
void ossa_vk_retire(ossa_vulkan *vulkan, ossa_vk_retiree *retiree,
                    void (*release)(ossa_vulkan *vulkan, void *object));

// Part of the ring, aligned to 16 bytes, which shaders and transfers may read in this frame. The
// CPU should only write it: reading is very slow.
typedef struct ossa_vk_upload {
    uint8_t *data;
    ossa_vulkan_place place;
} ossa_vk_upload;

ossa_result ossa_vk_upload_take(ossa_vulkan *vulkan, VkDeviceSize size, ossa_vk_upload *upload,
                                ossa_report *report);

// Binds the kernel, with a descriptor set for this frame. A binding without a buffer is skipped, so
// the kernel must not mention it.
ossa_result ossa_vk_bind(ossa_vulkan *vulkan, VkCommandBuffer commands, VkPipeline kernel,
                         const VkDescriptorBufferInfo buffers[OSSA_VK_BINDING_COUNT],
                         ossa_report *report);

#endif
