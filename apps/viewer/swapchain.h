// The window's images, each with a framebuffer for the interface to draw over the picture.
#ifndef VIEWER_SWAPCHAIN_H
#define VIEWER_SWAPCHAIN_H

#include "gpu/gpu.h"

enum { VIEWER_MAX_IMAGES = 16 };

typedef struct viewer_swapchain {
    VkSurfaceFormatKHR format;
    VkRenderPass pass; // from TRANSFER_DST_OPTIMAL to PRESENT_SRC
    VkFence acquired;

    VkSwapchainKHR handle;
    VkExtent2D extent;
    bool stale;
    VkImage images[VIEWER_MAX_IMAGES];
    VkImageView views[VIEWER_MAX_IMAGES];
    VkFramebuffer framebuffers[VIEWER_MAX_IMAGES];
} viewer_swapchain;

// Start from zeros, and destroy it even after a failure.
ossa_result viewer_swapchain_create(const gpu_device *gpu, viewer_swapchain *chain,
                                    ossa_report *report);
void viewer_swapchain_destroy(const gpu_device *gpu, viewer_swapchain *chain);

// Follows the window's size, and waits until the next image is free. Gives OSSA_NONE when there is
// none just now: the window is minimised, or is being resized.
ossa_result viewer_swapchain_acquire(const gpu_device *gpu, viewer_swapchain *chain,
                                     VkExtent2D size, uint32_t *image, ossa_report *report);

// The GPU must have finished drawing it.
ossa_result viewer_swapchain_present(const gpu_device *gpu, viewer_swapchain *chain, uint32_t image,
                                     ossa_report *report);

#endif
