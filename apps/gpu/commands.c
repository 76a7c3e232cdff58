// One-shot command buffers, barriers and shader modules.
#include "gpu/gpu.h"

ossa_result gpu_begin(const gpu_device *gpu, VkCommandBuffer *commands, ossa_report *report) {
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = gpu->command_pool,
                                        .commandBufferCount = 1};
    GPU_TRY_VK(vkAllocateCommandBuffers(gpu->device, &info, commands), report);
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    GPU_TRY_VK(vkBeginCommandBuffer(*commands, &begin), report);
    return OSSA_OK;
}

static ossa_result run(const gpu_device *gpu, VkCommandBuffer commands, ossa_report *report) {
    gpu_barrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
                VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
    GPU_TRY_VK(vkEndCommandBuffer(commands), report);
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    GPU_TRY_VK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE), report);
    GPU_TRY_VK(vkQueueWaitIdle(gpu->queue), report);
    return OSSA_OK;
}

ossa_result gpu_submit(const gpu_device *gpu, VkCommandBuffer commands, ossa_report *report) {
    ossa_result result = run(gpu, commands, report);
    vkFreeCommandBuffers(gpu->device, gpu->command_pool, 1, &commands);
    return result;
}

void gpu_barrier(VkCommandBuffer commands, VkPipelineStageFlags from_stages,
                 VkAccessFlags from_access, VkPipelineStageFlags to_stages,
                 VkAccessFlags to_access) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = from_access,
                               .dstAccessMask = to_access};
    vkCmdPipelineBarrier(commands, from_stages, to_stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

ossa_result gpu_shader_create(const gpu_device *gpu, const uint32_t *code, size_t size,
                              VkShaderModule *shader, ossa_report *report) {
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    GPU_TRY_VK(vkCreateShaderModule(gpu->device, &info, NULL, shader), report);
    return OSSA_OK;
}

VkPipelineShaderStageCreateInfo gpu_shader_stage(VkShaderStageFlagBits stage,
                                                 VkShaderModule shader) {
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .module = shader,
        .pName = "main"};
}
