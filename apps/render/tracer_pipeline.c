// The ray-tracing pipeline, its descriptors and its shader binding table.
#include "render/tracer.h"

#include "trace.rahit.h"
#include "trace.rchit.h"
#include "trace.rgen.h"
#include "trace.rmiss.h"

enum { GENERATE, MISS, CLOSEST_HIT, ANY_HIT, SHADER_COUNT };

#define READERS (VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_ANY_HIT_BIT_KHR)

static ossa_result create_set(VkDevice device, render_tracer *tracer, uint32_t texture_count,
                              ossa_report *report) {
    const VkDescriptorPoolSize sizes[TRACER_BINDING_COUNT] = {
        [TRACER_BINDING_SCENE] = {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1},
        [TRACER_BINDING_STAGE] = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
        [TRACER_BINDING_PICTURE] = {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1},
        [TRACER_BINDING_MESHES] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
        [TRACER_BINDING_TEXTURES] = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, texture_count}};
    VkDescriptorSetLayoutBinding bindings[TRACER_BINDING_COUNT];
    for (uint32_t i = 0; i < TRACER_BINDING_COUNT; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){i, sizes[i].type, sizes[i].descriptorCount,
                                                     READERS, NULL};
    }
    VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = TRACER_BINDING_COUNT,
        .pBindings = bindings};
    GPU_TRY_VK(vkCreateDescriptorSetLayout(device, &layout, NULL, &tracer->set_layout), report);
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = TRACER_BINDING_COUNT,
                                       .pPoolSizes = sizes};
    GPU_TRY_VK(vkCreateDescriptorPool(device, &pool, NULL, &tracer->pool), report);
    return render_create_set(device, tracer->pool, tracer->set_layout, &tracer->set, report);
}

static ossa_result link(VkDevice device, render_tracer *tracer,
                        const VkPipelineShaderStageCreateInfo *stages, ossa_report *report) {
    VkPushConstantRange constants = {READERS, 0, sizeof(tracer_constants)};
    GPU_TRY(
        render_create_layout(device, &tracer->set_layout, 1, constants, &tracer->layout, report));

    VkRayTracingShaderGroupCreateInfoKHR groups[TRACER_GROUP_COUNT];
    for (uint32_t i = 0; i < TRACER_GROUP_COUNT; i++) {
        bool hit = i == TRACER_HIT;
        groups[i] = (VkRayTracingShaderGroupCreateInfoKHR){
            .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
            .type = hit ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                        : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
            .generalShader = hit ? VK_SHADER_UNUSED_KHR : i,
            .closestHitShader = hit ? CLOSEST_HIT : VK_SHADER_UNUSED_KHR,
            .anyHitShader = hit ? ANY_HIT : VK_SHADER_UNUSED_KHR,
            .intersectionShader = VK_SHADER_UNUSED_KHR};
    }
    VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .stageCount = SHADER_COUNT,
        .pStages = stages,
        .groupCount = TRACER_GROUP_COUNT,
        .pGroups = groups,
        .maxPipelineRayRecursionDepth = 1,
        .layout = tracer->layout};
    return gpu_check(tracer->vkCreateRayTracingPipelinesKHR(device, VK_NULL_HANDLE, VK_NULL_HANDLE,
                                                            1, &info, NULL, &tracer->pipeline),
                     "vkCreateRayTracingPipelinesKHR", report);
}

static ossa_result create_binding_table(const gpu_device *gpu, render_tracer *tracer,
                                        ossa_report *report) {
    uint32_t handle_size = tracer->pipeline_limits.shaderGroupHandleSize;
    uint32_t alignment = tracer->pipeline_limits.shaderGroupBaseAlignment;
    VkDeviceSize stride = tracer_align(handle_size, alignment);
    gpu_buffer *table = &tracer->binding_table;
    GPU_TRY(gpu_buffer_create(gpu, (TRACER_GROUP_COUNT + 1) * stride,
                              VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR, GPU_MEMORY_UPLOAD,
                              table, report));
    for (uint32_t group = 0; group < TRACER_GROUP_COUNT; group++) {
        VkDeviceAddress address = tracer_align(table->address, alignment) + group * stride;
        uint8_t *handle = (uint8_t *)table->mapped + (address - table->address);
        GPU_TRY(gpu_check(tracer->vkGetRayTracingShaderGroupHandlesKHR(
                              gpu->device, tracer->pipeline, group, 1, handle_size, handle),
                          "vkGetRayTracingShaderGroupHandlesKHR", report));
        tracer->regions[group] = (VkStridedDeviceAddressRegionKHR){address, stride, stride};
    }
    return OSSA_OK;
}

ossa_result tracer_create_pipeline(const render_renderer *renderer, uint32_t texture_count,
                                   ossa_report *report) {
    const gpu_device *gpu = renderer->gpu;
    GPU_TRY(create_set(gpu->device, renderer->tracer, texture_count, report));
    const render_shader shaders[SHADER_COUNT] = {
        [GENERATE] = RENDER_SHADER(RAYGEN_BIT_KHR, trace_rgen),
        [MISS] = RENDER_SHADER(MISS_BIT_KHR, trace_rmiss),
        [CLOSEST_HIT] = RENDER_SHADER(CLOSEST_HIT_BIT_KHR, trace_rchit),
        [ANY_HIT] = RENDER_SHADER(ANY_HIT_BIT_KHR, trace_rahit)};
    VkPipelineShaderStageCreateInfo stages[SHADER_COUNT];
    GPU_TRY(render_stages_create(gpu, shaders, SHADER_COUNT, stages, report));
    ossa_result result = link(gpu->device, renderer->tracer, stages, report);
    render_stages_destroy(gpu, stages, SHADER_COUNT);
    return result == OSSA_OK ? create_binding_table(gpu, renderer->tracer, report) : result;
}
