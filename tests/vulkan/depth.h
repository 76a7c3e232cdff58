// Rasterizes a character's depth, with a pixel for each ray of a probe's grid.
#ifndef TESTS_VULKAN_DEPTH_H
#define TESTS_VULKAN_DEPTH_H

#include "gpu/probe.h"
#include "vulkan/fixture.h"

typedef struct depth_pass {
    uint32_t side;
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkRenderPass pass;
    VkFramebuffer target;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    gpu_buffer depths; // a float for each pixel; 1 where nothing is drawn
} depth_pass;

depth_pass depth_create(const troupe *t, uint32_t side);
void depth_destroy(depth_pass *d);

// Draws the troupe's first character from the output buffer, and copies the picture to `depths`.
void depth_record(const depth_pass *d, const troupe *t, const gpu_probe_grid *grid);

#endif
