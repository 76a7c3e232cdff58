// Images on the device, each with its memory and a view.
#ifndef RENDER_PICTURE_H
#define RENDER_PICTURE_H

#include "gpu/gpu.h"

typedef struct render_picture {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
} render_picture;

typedef struct render_picture_layout {
    uint32_t width, height;
    VkFormat format;
    VkImageUsageFlags usage;
    uint32_t level_count;          // 0 means 1
    VkSampleCountFlagBits samples; // 0 means 1
} render_picture_layout;

// Destroy the picture even after a failure.
ossa_result render_picture_create(const gpu_device *gpu, const render_picture_layout *layout,
                                  render_picture *picture, ossa_report *report);

// Zeroes the struct.
void render_picture_destroy(const gpu_device *gpu, render_picture *picture);

// Changes the layout of a colour image's levels, after all earlier work and before all later.
void render_transition(VkCommandBuffer commands, VkImage image, uint32_t first_level,
                       uint32_t level_count, VkImageLayout from, VkImageLayout to);

#endif
