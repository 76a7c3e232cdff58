// The rasterizer's passes, attachments and descriptors.
#include "render/raster.h"

#include <stdlib.h>

#define SHADOW_FORMAT VK_FORMAT_D16_UNORM
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT
#define DEPTH_LAYOUT VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
#define COLOR_LAYOUT VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL

// What is kept is left in `final_layout`; what is cleared only is dropped afterwards.
static VkAttachmentDescription attachment(VkFormat format, VkSampleCountFlagBits samples,
                                          VkAttachmentLoadOp load, VkImageLayout final_layout) {
    bool kept = samples == VK_SAMPLE_COUNT_1_BIT;
    return (VkAttachmentDescription){.format = format,
                                     .samples = samples,
                                     .loadOp = load,
                                     .storeOp = kept ? VK_ATTACHMENT_STORE_OP_STORE
                                                     : VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .finalLayout = final_layout};
}

// A pass waits for the last frame's use of its images, and is finished before they are read.
static ossa_result create_pass(const gpu_device *gpu, const VkAttachmentDescription *attachments,
                               uint32_t count, const VkSubpassDescription *subpass,
                               VkRenderPass *pass, ossa_report *report) {
    const VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                         VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                         VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkPipelineStageFlags reading =
        VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkAccessFlags writes =
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    const VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, drawing | reading, drawing, writes, writes, 0},
        {0, VK_SUBPASS_EXTERNAL, drawing, reading, writes,
         VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT, 0}};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = count,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = subpass,
                                   .dependencyCount = 2,
                                   .pDependencies = dependencies};
    return gpu_check(vkCreateRenderPass(gpu->device, &info, NULL, pass), "vkCreateRenderPass",
                     report);
}

static ossa_result create_passes(const gpu_device *gpu, render_raster *raster,
                                 ossa_report *report) {
    const VkAttachmentLoadOp clear = VK_ATTACHMENT_LOAD_OP_CLEAR;
    VkSubpassDescription subpass = {.pDepthStencilAttachment =
                                        &(VkAttachmentReference){0, DEPTH_LAYOUT}};
    VkAttachmentDescription shadow = attachment(SHADOW_FORMAT, VK_SAMPLE_COUNT_1_BIT, clear,
                                                VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    GPU_TRY(create_pass(gpu, &shadow, 1, &subpass, &raster->shadow_pass, report));

    const VkAttachmentDescription attachments[] = {
        attachment(DEPTH_FORMAT, RASTER_SAMPLES, clear, DEPTH_LAYOUT),
        attachment(RENDER_COLOR_FORMAT, RASTER_SAMPLES, clear, COLOR_LAYOUT),
        attachment(RENDER_COLOR_FORMAT, VK_SAMPLE_COUNT_1_BIT, VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                   VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL)};
    subpass.colorAttachmentCount = 1;
    subpass.pColorAttachments = &(VkAttachmentReference){1, COLOR_LAYOUT};
    subpass.pResolveAttachments = &(VkAttachmentReference){2, COLOR_LAYOUT};
    return create_pass(gpu, attachments, 3, &subpass, &raster->main_pass, report);
}

static ossa_result create_framebuffer(const gpu_device *gpu, VkRenderPass pass,
                                      const VkImageView *views, uint32_t count,
                                      const render_picture_layout *layout,
                                      VkFramebuffer *framebuffer, ossa_report *report) {
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = pass,
                                    .attachmentCount = count,
                                    .pAttachments = views,
                                    .width = layout->width,
                                    .height = layout->height,
                                    .layers = 1};
    GPU_TRY_VK(vkCreateFramebuffer(gpu->device, &info, NULL, framebuffer), report);
    return OSSA_OK;
}

static ossa_result create_shadow_map(const gpu_device *gpu, render_raster *raster,
                                     ossa_report *report) {
    render_picture_layout layout = {.width = raster->shadow_size,
                                    .height = raster->shadow_size,
                                    .format = SHADOW_FORMAT,
                                    .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                             VK_IMAGE_USAGE_SAMPLED_BIT};
    GPU_TRY(render_picture_create(gpu, &layout, &raster->shadow_map, report));
    VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR,
                                   .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                                   .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                                   .compareEnable = VK_TRUE,
                                   .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                                   .borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
    GPU_TRY_VK(vkCreateSampler(gpu->device, &sampler, NULL, &raster->shadow_sampler), report);
    return create_framebuffer(gpu, raster->shadow_pass, &raster->shadow_map.view, 1, &layout,
                              &raster->shadow_framebuffer, report);
}

// Both sets have textures at binding 0, and the stage's also has its uniforms.
static ossa_result create_layouts(const gpu_device *gpu, render_raster *raster,
                                  ossa_report *report) {
    const VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, stages, NULL}};
    VkDescriptorSetLayoutCreateInfo set = {.sType =
                                               VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = 2,
                                           .pBindings = bindings};
    GPU_TRY_VK(vkCreateDescriptorSetLayout(gpu->device, &set, NULL, &raster->stage_layout), report);
    set.bindingCount = 1;
    bindings[0].descriptorCount = RENDER_MAP_COUNT;
    GPU_TRY_VK(vkCreateDescriptorSetLayout(gpu->device, &set, NULL, &raster->texture_layout),
               report);
    const VkDescriptorSetLayout sets[] = {raster->stage_layout, raster->texture_layout};
    VkPushConstantRange paint = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(raster_paint)};
    return render_create_layout(gpu->device, sets, 2, paint, &raster->layout, report);
}

static void set_texture(const gpu_device *gpu, VkDescriptorSet set, uint32_t element,
                        VkDescriptorImageInfo texture) {
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .dstArrayElement = element,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                  .pImageInfo = &texture};
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

static ossa_result create_sets(const render_renderer *renderer, uint32_t texture_count,
                               ossa_report *report) {
    const gpu_device *gpu = renderer->gpu;
    render_raster *raster = renderer->raster;
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, (texture_count + 1) * RENDER_MAP_COUNT + 1},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = texture_count + 2,
                                       .poolSizeCount = 2,
                                       .pPoolSizes = sizes};
    GPU_TRY_VK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &raster->pool), report);
    for (uint32_t i = 0; i < texture_count; i++) {
        GPU_TRY(render_create_set(gpu->device, raster->pool, raster->texture_layout,
                                  &raster->texture_sets[i], report));
        for (uint32_t map = 0; map < RENDER_MAP_COUNT; map++) {
            set_texture(
                gpu, raster->texture_sets[i], map,
                render_texture_of(&renderer->textures, renderer->model, i, (render_map)map));
        }
    }
    VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    GPU_TRY_VK(vkCreateSampler(gpu->device, &nearest, NULL, &raster->traced_sampler), report);
    GPU_TRY(render_create_set(gpu->device, raster->pool, raster->texture_layout,
                              &raster->traced_set, report));

    GPU_TRY(render_create_set(gpu->device, raster->pool, raster->stage_layout, &raster->stage_set,
                              report));
    set_texture(gpu, raster->stage_set, 0,
                (VkDescriptorImageInfo){raster->shadow_sampler, raster->shadow_map.view,
                                        VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
    VkDescriptorBufferInfo stage = {renderer->stage_buffer.buffer, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = raster->stage_set,
                                  .dstBinding = 1,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                  .pBufferInfo = &stage};
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    return OSSA_OK;
}

// The ray tracer needs none, but the shaders of the overlays still declare it.
static uint32_t shadow_size(const render_options *options) {
    return options->ray_traced               ? 1
           : options->character_count <= 4   ? 1024
           : options->character_count <= 200 ? 2048
                                             : 4096;
}

ossa_result render_raster_create(render_renderer *renderer, ossa_report *report) {
    render_raster *raster = renderer->raster = calloc(1, sizeof *raster);
    if (!raster) {
        return RENDER_OUT_OF_MEMORY(report);
    }
    uint32_t texture_count = ossa_model_material_count(renderer->model) + 1;
    raster->texture_sets = calloc(texture_count, sizeof(VkDescriptorSet));
    raster->mirrored_skins = calloc(ossa_model_skin_count(renderer->model) + 1, sizeof(bool));
    if (!raster->texture_sets || !raster->mirrored_skins) {
        return RENDER_OUT_OF_MEMORY(report);
    }
    raster->shadow_size = shadow_size(&renderer->options);
    GPU_TRY(create_passes(renderer->gpu, raster, report));
    GPU_TRY(create_shadow_map(renderer->gpu, raster, report));
    GPU_TRY(create_layouts(renderer->gpu, raster, report));
    return create_sets(renderer, texture_count, report);
}

static void detach(const gpu_device *gpu, render_raster *raster) {
    vkDestroyFramebuffer(gpu->device, raster->main_framebuffer, NULL);
    raster->main_framebuffer = VK_NULL_HANDLE;
    render_picture_destroy(gpu, &raster->color);
    render_picture_destroy(gpu, &raster->depth);
}

ossa_result render_raster_attach(render_renderer *renderer, ossa_report *report) {
    const gpu_device *gpu = renderer->gpu;
    render_raster *raster = renderer->raster;
    detach(gpu, raster);
    for (uint32_t map = 0; renderer->tracer && map < RENDER_MAP_COUNT; map++) {
        set_texture(gpu, raster->traced_set, map,
                    (VkDescriptorImageInfo){raster->traced_sampler, renderer->traced.view,
                                            VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
    }
    render_picture_layout layout = {.width = renderer->options.width,
                                    .height = renderer->options.height,
                                    .format = RENDER_COLOR_FORMAT,
                                    .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                    .samples = RASTER_SAMPLES};
    GPU_TRY(render_picture_create(gpu, &layout, &raster->color, report));
    layout.format = DEPTH_FORMAT;
    layout.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    GPU_TRY(render_picture_create(gpu, &layout, &raster->depth, report));
    const VkImageView views[] = {raster->depth.view, raster->color.view, renderer->target.view};
    return create_framebuffer(gpu, raster->main_pass, views, 3, &layout, &raster->main_framebuffer,
                              report);
}

void render_raster_destroy(render_renderer *renderer) {
    const gpu_device *gpu = renderer->gpu;
    render_raster *raster = renderer->raster;
    if (!raster) {
        return;
    }
    gpu_buffer_destroy(gpu, &raster->shape_vertices);
    gpu_buffer_destroy(gpu, &raster->cpu_vertices);
    for (int style = 0; style < STYLE_COUNT; style++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            for (int variant = 0; variant < RASTER_VARIANT_COUNT; variant++) {
                vkDestroyPipeline(gpu->device, raster->pipelines[style][source][variant], NULL);
            }
        }
    }
    vkDestroyPipelineLayout(gpu->device, raster->layout, NULL);
    vkDestroyDescriptorPool(gpu->device, raster->pool, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, raster->texture_layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, raster->stage_layout, NULL);
    detach(gpu, raster);
    vkDestroySampler(gpu->device, raster->traced_sampler, NULL);
    vkDestroySampler(gpu->device, raster->shadow_sampler, NULL);
    vkDestroyFramebuffer(gpu->device, raster->shadow_framebuffer, NULL);
    render_picture_destroy(gpu, &raster->shadow_map);
    vkDestroyRenderPass(gpu->device, raster->main_pass, NULL);
    vkDestroyRenderPass(gpu->device, raster->shadow_pass, NULL);
    free(raster->mirrored_skins);
    free(raster->texture_sets);
    free(raster);
}
