#include "vulkan/depth.h"

#include "depth.vert.h"

#define VK(call) assert_int_equal(call, VK_SUCCESS)
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name##_CREATE_INFO

static const VkFormat format = VK_FORMAT_D32_SFLOAT;

static void create_image(depth_pass *d) {
    VkImageCreateInfo image = {TYPE(IMAGE),
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {d->side, d->side, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    VK(vkCreateImage(gpu->device, &image, NULL, &d->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, d->image, &needs);
    OK(gpu_allocate(gpu, needs, GPU_MEMORY_DEVICE, &d->memory, &report));
    VK(vkBindImageMemory(gpu->device, d->image, d->memory, 0));
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW), .image = d->image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1}};
    VK(vkCreateImageView(gpu->device, &view, NULL, &d->view));
}

static void create_pass(depth_pass *d) {
    VkAttachmentDescription attachment = {.format = format,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                          .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    VkAttachmentReference depth = {0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkSubpassDependency copy = {.dstSubpass = VK_SUBPASS_EXTERNAL,
                                .srcStageMask = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                                VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
                                .srcAccessMask = VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
                                .dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
                                .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT};
    VkRenderPassCreateInfo pass = {TYPE(RENDER_PASS),
                                   .attachmentCount = 1,
                                   .pAttachments = &attachment,
                                   .subpassCount = 1,
                                   .pSubpasses =
                                       &(VkSubpassDescription){.pDepthStencilAttachment = &depth},
                                   .dependencyCount = 1,
                                   .pDependencies = &copy};
    VK(vkCreateRenderPass(gpu->device, &pass, NULL, &d->pass));
    VkFramebufferCreateInfo target = {
        TYPE(FRAMEBUFFER), .renderPass = d->pass, .attachmentCount = 1, .pAttachments = &d->view,
        .width = d->side,  .height = d->side,     .layers = 1};
    VK(vkCreateFramebuffer(gpu->device, &target, NULL, &d->target));
}

static void create_pipeline(depth_pass *d, ossa_vulkan_attribute positions) {
    VkPushConstantRange grid = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(gpu_probe_grid)};
    VkPipelineLayoutCreateInfo layout = {TYPE(PIPELINE_LAYOUT), .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &grid};
    VK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &d->layout));
    VkShaderModule shader;
    OK(gpu_shader_create(gpu, depth_vert, sizeof depth_vert, &shader, &report));
    VkPipelineShaderStageCreateInfo stage = gpu_shader_stage(VK_SHADER_STAGE_VERTEX_BIT, shader);
    VkPipelineVertexInputStateCreateInfo input = {
        TYPE(PIPELINE_VERTEX_INPUT_STATE), .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions =
            &(VkVertexInputBindingDescription){.stride = positions.stride},
        .vertexAttributeDescriptionCount = 1,
        .pVertexAttributeDescriptions =
            &(VkVertexInputAttributeDescription){.format = positions.format}};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        TYPE(PIPELINE_INPUT_ASSEMBLY_STATE), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {
        TYPE(PIPELINE_VIEWPORT_STATE), .viewportCount = 1,
        .pViewports = &(VkViewport){0, 0, (float)d->side, (float)d->side, 0, 1}, .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = {d->side, d->side}}};
    VkPipelineRasterizationStateCreateInfo raster = {TYPE(PIPELINE_RASTERIZATION_STATE),
                                                     .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {TYPE(PIPELINE_MULTISAMPLE_STATE),
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo test = {
        TYPE(PIPELINE_DEPTH_STENCIL_STATE), .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    VkGraphicsPipelineCreateInfo info = {TYPE(GRAPHICS_PIPELINE),
                                         .stageCount = 1,
                                         .pStages = &stage,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pDepthStencilState = &test,
                                         .layout = d->layout,
                                         .renderPass = d->pass};
    VK(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &d->pipeline));
    vkDestroyShaderModule(gpu->device, shader, NULL);
}

depth_pass depth_create(const troupe *t, uint32_t side) {
    depth_pass d = {.side = side};
    create_image(&d);
    create_pass(&d);
    create_pipeline(&d, ossa_vulkan_describe(t->gpu).positions);
    OK(gpu_buffer_create(gpu, sizeof(float) * side * side, 0, GPU_MEMORY_DOWNLOAD, &d.depths,
                         &report));
    return d;
}

void depth_destroy(depth_pass *d) {
    gpu_buffer_destroy(gpu, &d->depths);
    vkDestroyPipeline(gpu->device, d->pipeline, NULL);
    vkDestroyPipelineLayout(gpu->device, d->layout, NULL);
    vkDestroyFramebuffer(gpu->device, d->target, NULL);
    vkDestroyRenderPass(gpu->device, d->pass, NULL);
    vkDestroyImageView(gpu->device, d->view, NULL);
    vkDestroyImage(gpu->device, d->image, NULL);
    vkFreeMemory(gpu->device, d->memory, NULL);
}

void depth_record(const depth_pass *d, const troupe *t, const gpu_probe_grid *grid) {
    VkCommandBuffer commands = t->commands;
    ossa_vulkan_info info = ossa_vulkan_describe(t->gpu);
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = d->pass,
                                   .framebuffer = d->target,
                                   .renderArea.extent = {d->side, d->side},
                                   .clearValueCount = 1,
                                   .pClearValues = &(VkClearValue){.depthStencil.depth = 1}};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, d->pipeline);
    vkCmdPushConstants(commands, d->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof *grid, grid);
    vkCmdBindVertexBuffers(commands, 0, 1, &info.output_buffer, &info.positions.offset);
    vkCmdBindIndexBuffer(commands, info.static_buffer, 0, VK_INDEX_TYPE_UINT32);
    for (uint32_t index = 0; index < ossa_model_mesh_count(t->model); index++) {
        ossa_vulkan_mesh mesh = ossa_vulkan_group_mesh(t->group, 0, index);
        vkCmdDrawIndexed(commands, mesh.index_count, 1, mesh.first_index,
                         (int32_t)mesh.first_vertex, 0);
    }
    vkCmdEndRenderPass(commands);
    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                                .imageExtent = {d->side, d->side, 1}};
    vkCmdCopyImageToBuffer(commands, d->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           d->depths.buffer, 1, &region);
}
