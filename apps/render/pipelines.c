#include "render/pipelines.h"

ossa_result render_stages_create(const gpu_device *gpu, const render_shader *shaders,
                                 uint32_t count, VkPipelineShaderStageCreateInfo *stages,
                                 ossa_report *report) {
    for (uint32_t i = 0; i < count; i++) {
        stages[i] = gpu_shader_stage(shaders[i].stage, VK_NULL_HANDLE);
        ossa_result result =
            gpu_shader_create(gpu, shaders[i].words, shaders[i].size, &stages[i].module, report);
        if (result != OSSA_OK) {
            render_stages_destroy(gpu, stages, i);
            return result;
        }
    }
    return OSSA_OK;
}

void render_stages_destroy(const gpu_device *gpu, const VkPipelineShaderStageCreateInfo *stages,
                           uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
    }
}

ossa_result render_create_layout(VkDevice device, const VkDescriptorSetLayout *sets, uint32_t count,
                                 VkPushConstantRange constants, VkPipelineLayout *layout,
                                 ossa_report *report) {
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = count,
                                       .pSetLayouts = sets,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &constants};
    GPU_TRY_VK(vkCreatePipelineLayout(device, &info, NULL, layout), report);
    return OSSA_OK;
}

ossa_result render_create_set(VkDevice device, VkDescriptorPool pool, VkDescriptorSetLayout layout,
                              VkDescriptorSet *set, ossa_report *report) {
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &layout};
    GPU_TRY_VK(vkAllocateDescriptorSets(device, &info, set), report);
    return OSSA_OK;
}
