#include "render/picture.h"

ossa_result render_picture_create(const gpu_device *gpu, const render_picture_layout *layout,
                                  render_picture *picture, ossa_report *report) {
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = layout->format,
                              .extent = {layout->width, layout->height, 1},
                              .mipLevels = layout->level_count ? layout->level_count : 1,
                              .arrayLayers = 1,
                              .samples = layout->samples ? layout->samples : VK_SAMPLE_COUNT_1_BIT,
                              .usage = layout->usage};
    GPU_TRY_VK(vkCreateImage(gpu->device, &info, NULL, &picture->image), report);
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(gpu->device, picture->image, &requirements);
    GPU_TRY(gpu_allocate(gpu, requirements, GPU_MEMORY_DEVICE, &picture->memory, report));
    GPU_TRY_VK(vkBindImageMemory(gpu->device, picture->image, picture->memory, 0), report);

    bool depth = layout->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = picture->image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = layout->format,
        .subresourceRange = {.aspectMask =
                                 depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
                             .levelCount = info.mipLevels,
                             .layerCount = 1}};
    GPU_TRY_VK(vkCreateImageView(gpu->device, &view, NULL, &picture->view), report);
    return OSSA_OK;
}

void render_picture_destroy(const gpu_device *gpu, render_picture *picture) {
    vkDestroyImageView(gpu->device, picture->view, NULL);
    vkDestroyImage(gpu->device, picture->image, NULL);
    vkFreeMemory(gpu->device, picture->memory, NULL);
    *picture = (render_picture){0};
}

static VkAccessFlags access_in(VkImageLayout layout) {
    switch (layout) {
    case VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL:
        return VK_ACCESS_TRANSFER_WRITE_BIT;
    case VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL:
        return VK_ACCESS_TRANSFER_READ_BIT;
    case VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL:
        return VK_ACCESS_SHADER_READ_BIT;
    case VK_IMAGE_LAYOUT_GENERAL:
        return VK_ACCESS_SHADER_WRITE_BIT;
    default:
        return 0;
    }
}

void render_transition(VkCommandBuffer commands, VkImage image, uint32_t first_level,
                       uint32_t level_count, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = access_in(from),
        .dstAccessMask = access_in(to),
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, first_level, level_count, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}
