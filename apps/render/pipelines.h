// The steps that making every kind of pipeline takes.
#ifndef RENDER_PIPELINES_H
#define RENDER_PIPELINES_H

#include "gpu/gpu.h"

typedef struct render_shader {
    VkShaderStageFlagBits stage;
    const uint32_t *words;
    size_t size;
} render_shader;

#define RENDER_SHADER(stage, array) ((render_shader){VK_SHADER_STAGE_##stage, array, sizeof(array)})

// A failure leaves nothing to destroy. Destroy the stages once the pipeline is made.
ossa_result render_stages_create(const gpu_device *gpu, const render_shader *shaders,
                                 uint32_t count, VkPipelineShaderStageCreateInfo *stages,
                                 ossa_report *report);
void render_stages_destroy(const gpu_device *gpu, const VkPipelineShaderStageCreateInfo *stages,
                           uint32_t count);

ossa_result render_create_layout(VkDevice device, const VkDescriptorSetLayout *sets, uint32_t count,
                                 VkPushConstantRange constants, VkPipelineLayout *layout,
                                 ossa_report *report);

ossa_result render_create_set(VkDevice device, VkDescriptorPool pool, VkDescriptorSetLayout layout,
                              VkDescriptorSet *set, ossa_report *report);

#endif
