#include "viewer/swapchain.h"

// The renderer and the interface both write sRGB values themselves.
static ossa_result choose_format(const gpu_device *gpu, VkSurfaceFormatKHR *format,
                                 ossa_report *report) {
    VkSurfaceFormatKHR formats[64];
    uint32_t count = sizeof formats / sizeof *formats;
    VkResult result =
        vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical_device, gpu->surface, &count, formats);
    for (uint32_t i = 0; result >= VK_SUCCESS && i < count; i++) {
        *format = formats[i];
        if (format->colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (format->format == VK_FORMAT_B8G8R8A8_UNORM ||
             format->format == VK_FORMAT_R8G8B8A8_UNORM)) {
            return OSSA_OK;
        }
    }
    return gpu_fail(report, OSSA_ERROR_UNSUPPORTED, "the display has no 8-bit colour format");
}

ossa_result viewer_swapchain_create(const gpu_device *gpu, viewer_swapchain *chain,
                                    ossa_report *report) {
    GPU_TRY(choose_format(gpu, &chain->format, report));
    VkAttachmentDescription color = {.format = chain->format.format,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                     .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .initialLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                     .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}};
    VkSubpassDependency after_the_picture = {.srcSubpass = VK_SUBPASS_EXTERNAL,
                                             .srcStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
                                             .dstStageMask =
                                                 VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                             .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                             .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
                                                              VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 1,
                                   .pAttachments = &color,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = 1,
                                   .pDependencies = &after_the_picture};
    GPU_TRY_VK(vkCreateRenderPass(gpu->device, &pass, NULL, &chain->pass), report);
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    GPU_TRY_VK(vkCreateFence(gpu->device, &fence, NULL, &chain->acquired), report);
    return OSSA_OK;
}

static void destroy_images(const gpu_device *gpu, viewer_swapchain *chain) {
    vkQueueWaitIdle(gpu->queue);
    for (uint32_t i = 0; i < VIEWER_MAX_IMAGES; i++) {
        vkDestroyFramebuffer(gpu->device, chain->framebuffers[i], NULL);
        vkDestroyImageView(gpu->device, chain->views[i], NULL);
        chain->framebuffers[i] = VK_NULL_HANDLE;
        chain->views[i] = VK_NULL_HANDLE;
    }
    vkDestroySwapchainKHR(gpu->device, chain->handle, NULL);
    chain->handle = VK_NULL_HANDLE;
}

void viewer_swapchain_destroy(const gpu_device *gpu, viewer_swapchain *chain) {
    destroy_images(gpu, chain);
    vkDestroyFence(gpu->device, chain->acquired, NULL);
    vkDestroyRenderPass(gpu->device, chain->pass, NULL);
}

static ossa_result create_framebuffer(VkDevice device, viewer_swapchain *chain, uint32_t image,
                                      ossa_report *report) {
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = chain->images[image],
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = chain->format.format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    GPU_TRY_VK(vkCreateImageView(device, &view, NULL, &chain->views[image]), report);
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = chain->pass,
                                    .attachmentCount = 1,
                                    .pAttachments = &chain->views[image],
                                    .width = chain->extent.width,
                                    .height = chain->extent.height,
                                    .layers = 1};
    GPU_TRY_VK(vkCreateFramebuffer(device, &info, NULL, &chain->framebuffers[image]), report);
    return OSSA_OK;
}

static ossa_result create_images(const gpu_device *gpu, viewer_swapchain *chain, VkExtent2D size,
                                 ossa_report *report) {
    VkSurfaceCapabilitiesKHR can;
    GPU_TRY_VK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical_device, gpu->surface, &can),
               report);
    chain->extent = can.currentExtent.width == UINT32_MAX ? size : can.currentExtent;
    if (chain->extent.width == 0 || chain->extent.height == 0) {
        return OSSA_OK;
    }
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = gpu->surface,
        .minImageCount = can.minImageCount,
        .imageFormat = chain->format.format,
        .imageColorSpace = chain->format.colorSpace,
        .imageExtent = chain->extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        // The lowest of the bits, which is the opaque one where there is a choice.
        .compositeAlpha = can.supportedCompositeAlpha & (0 - can.supportedCompositeAlpha),
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE};
    GPU_TRY_VK(vkCreateSwapchainKHR(gpu->device, &info, NULL, &chain->handle), report);
    uint32_t count = 0;
    GPU_TRY_VK(vkGetSwapchainImagesKHR(gpu->device, chain->handle, &count, NULL), report);
    count = count < VIEWER_MAX_IMAGES ? count : VIEWER_MAX_IMAGES;
    GPU_TRY_VK(vkGetSwapchainImagesKHR(gpu->device, chain->handle, &count, chain->images), report);
    for (uint32_t image = 0; image < count; image++) {
        GPU_TRY(create_framebuffer(gpu->device, chain, image, report));
    }
    return OSSA_OK;
}

// A swapchain that no longer fits its window is no failure: it is replaced for the next frame.
static ossa_result check(viewer_swapchain *chain, VkResult result, const char *call,
                         ossa_report *report) {
    bool outgrown = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    chain->stale |= outgrown;
    return outgrown ? OSSA_OK : gpu_check(result, call, report);
}

ossa_result viewer_swapchain_acquire(const gpu_device *gpu, viewer_swapchain *chain,
                                     VkExtent2D size, uint32_t *image, ossa_report *report) {
    *image = OSSA_NONE;
    if (!chain->handle || chain->stale || size.width != chain->extent.width ||
        size.height != chain->extent.height) {
        destroy_images(gpu, chain);
        chain->stale = false;
        GPU_TRY(create_images(gpu, chain, size, report));
    }
    if (!chain->handle) {
        return OSSA_OK;
    }
    uint32_t next = 0;
    VkResult result = vkAcquireNextImageKHR(gpu->device, chain->handle, UINT64_MAX, VK_NULL_HANDLE,
                                            chain->acquired, &next);
    if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) {
        GPU_TRY_VK(vkWaitForFences(gpu->device, 1, &chain->acquired, VK_TRUE, UINT64_MAX), report);
        GPU_TRY_VK(vkResetFences(gpu->device, 1, &chain->acquired), report);
        *image = next;
    }
    return check(chain, result, "vkAcquireNextImageKHR", report);
}

ossa_result viewer_swapchain_present(const gpu_device *gpu, viewer_swapchain *chain, uint32_t image,
                                     ossa_report *report) {
    VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             .swapchainCount = 1,
                             .pSwapchains = &chain->handle,
                             .pImageIndices = &image};
    return check(chain, vkQueuePresentKHR(gpu->queue, &info), "vkQueuePresentKHR", report);
}
