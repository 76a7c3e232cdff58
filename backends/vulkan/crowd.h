// The object behind <ossa/vulkan_animation.h>.
#ifndef OSSA_VULKAN_CROWD_H
#define OSSA_VULKAN_CROWD_H

#include "shaders/crowd_records.h"
#include "state.h"
#include <ossa/vulkan_animation.h>

struct ossa_vulkan_crowd {
    ossa_vk_retiree retiree;
    ossa_vulkan *vulkan;
    uint32_t character_count;
    uint32_t dispatch_limit; // the characters whose arrays can be bound at once
    struct ossa_vk_crowd_constants constants;
    VkPipeline animate, cull;

    // By binding. The views and the characters are in the ring, and have no buffer here.
    ossa_vk_buffer buffers[OSSA_VK_BINDING_COUNT];
    VkDeviceSize strides[OSSA_VK_BINDING_COUNT]; // bytes for each character
};

// Fills in the constants' counts and addresses, and returns the size in bytes. Call it once with
// NULL for `words` to learn that. The options' clip_count must be set, also for the model's clips.
uint64_t ossa_vk_pack_crowd(const ossa_model *model, const ossa_vulkan_crowd_options *options,
                            uint32_t *words, struct ossa_vk_crowd_constants *constants);

#endif
