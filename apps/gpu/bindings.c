// A descriptor set that never changes, and its layouts.
#include "gpu/gpu.h"

static VkDescriptorType type_of(const gpu_binding *binding) {
    return binding->scene ? VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR
                          : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static void write_binding(VkDevice device, VkDescriptorSet set, uint32_t index,
                          const gpu_binding *binding) {
    VkWriteDescriptorSetAccelerationStructureKHR scene = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR,
        .accelerationStructureCount = 1,
        .pAccelerationStructures = &binding->scene};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .pNext = binding->scene ? &scene : NULL,
                                  .dstSet = set,
                                  .dstBinding = index,
                                  .descriptorCount = 1,
                                  .descriptorType = type_of(binding),
                                  .pBufferInfo =
                                      &(VkDescriptorBufferInfo){binding->buffer, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

ossa_result gpu_bindings_create(const gpu_device *gpu, VkShaderStageFlags stages,
                                const gpu_binding *list, uint32_t count, gpu_bindings *bindings,
                                ossa_report *report) {
    *bindings = (gpu_bindings){0};
    if (count > GPU_MAX_BINDINGS) {
        return gpu_fail(report, OSSA_ERROR_LIMIT, "more than %d bindings", GPU_MAX_BINDINGS);
    }
    VkDescriptorSetLayoutBinding entries[GPU_MAX_BINDINGS];
    VkDescriptorPoolSize sizes[GPU_MAX_BINDINGS];
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = (VkDescriptorSetLayoutBinding){i, type_of(&list[i]), 1, stages, NULL};
        sizes[i] = (VkDescriptorPoolSize){type_of(&list[i]), 1};
    }
    VkDescriptorSetLayoutCreateInfo set_layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = entries};
    GPU_TRY_VK(vkCreateDescriptorSetLayout(gpu->device, &set_layout, NULL, &bindings->set_layout),
               report);
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &bindings->set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges =
                                             &(VkPushConstantRange){stages, 0, 128}};
    GPU_TRY_VK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &bindings->layout), report);
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = count,
                                       .pPoolSizes = sizes};
    GPU_TRY_VK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &bindings->pool), report);
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = bindings->pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &bindings->set_layout};
    GPU_TRY_VK(vkAllocateDescriptorSets(gpu->device, &set, &bindings->set), report);
    for (uint32_t i = 0; i < count; i++) {
        write_binding(gpu->device, bindings->set, i, &list[i]);
    }
    return OSSA_OK;
}

void gpu_bindings_destroy(const gpu_device *gpu, gpu_bindings *bindings) {
    vkDestroyDescriptorPool(gpu->device, bindings->pool, NULL);
    vkDestroyPipelineLayout(gpu->device, bindings->layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, bindings->set_layout, NULL);
    *bindings = (gpu_bindings){0};
}

void gpu_bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline,
              const gpu_bindings *bindings) {
    vkCmdBindPipeline(commands, point, pipeline);
    vkCmdBindDescriptorSets(commands, point, bindings->layout, 0, 1, &bindings->set, 0, NULL);
}
