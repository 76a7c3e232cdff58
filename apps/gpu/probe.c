#include "gpu/probe.h"

#include "probe.rchit.h"
#include "probe.rgen.h"
#include "probe.rmiss.h"

#include <stdlib.h>

enum { GENERATE, MISS, HIT, SHADER_COUNT };

// Bytes. No device asks more of scratch memory or of a shader binding table.
enum { ALIGNMENT = 256, HANDLE_SIZE = 32 };

// The loader exports no extension's functions.
#define CALL(probe, name) ((PFN_##name)vkGetDeviceProcAddr((probe)->gpu->device, #name))

struct gpu_probe {
    const gpu_device *gpu;
    uint32_t instance_count;
    gpu_buffer instances, storage, scratch, table;
    VkAccelerationStructureGeometryKHR geometry;
    VkAccelerationStructureBuildGeometryInfoKHR build;
    VkShaderModule shaders[SHADER_COUNT];
    gpu_bindings bindings;
    VkPipeline pipeline;
    VkStridedDeviceAddressRegionKHR regions[SHADER_COUNT];
};

static VkDeviceAddress aligned_start(const gpu_buffer *buffer) {
    return (buffer->address + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static ossa_result create_top_level(gpu_probe *probe, ossa_report *report) {
    const gpu_device *gpu = probe->gpu;
    GPU_TRY(gpu_buffer_create(gpu,
                              probe->instance_count * sizeof(VkAccelerationStructureInstanceKHR),
                              VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR,
                              GPU_MEMORY_UPLOAD, &probe->instances, report));
    probe->geometry = (VkAccelerationStructureGeometryKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
        .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
        .geometry.instances.sType =
            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
        .geometry.instances.data.deviceAddress = probe->instances.address};
    probe->build = (VkAccelerationStructureBuildGeometryInfoKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR,
        .geometryCount = 1,
        .pGeometries = &probe->geometry};
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    CALL(probe, vkGetAccelerationStructureBuildSizesKHR)
    (gpu->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &probe->build,
     &probe->instance_count, &sizes);
    GPU_TRY(gpu_buffer_create(gpu, sizes.buildScratchSize + ALIGNMENT,
                              VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, GPU_MEMORY_DEVICE,
                              &probe->scratch, report));
    probe->build.scratchData.deviceAddress = aligned_start(&probe->scratch);
    GPU_TRY(gpu_buffer_create(gpu, sizes.accelerationStructureSize,
                              VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR,
                              GPU_MEMORY_DEVICE, &probe->storage, report));
    VkAccelerationStructureCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = probe->storage.buffer,
        .size = probe->storage.size,
        .type = probe->build.type};
    VkResult result = CALL(probe, vkCreateAccelerationStructureKHR)(
        gpu->device, &info, NULL, &probe->build.dstAccelerationStructure);
    return gpu_check(result, "making the top level", report);
}

static ossa_result create_pipeline(gpu_probe *probe, ossa_report *report) {
    const struct {
        VkShaderStageFlagBits stage;
        const uint32_t *code;
        size_t size;
    } sources[] = {{VK_SHADER_STAGE_RAYGEN_BIT_KHR, probe_rgen, sizeof probe_rgen},
                   {VK_SHADER_STAGE_MISS_BIT_KHR, probe_rmiss, sizeof probe_rmiss},
                   {VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, probe_rchit, sizeof probe_rchit}};
    VkPipelineShaderStageCreateInfo stages[SHADER_COUNT];
    VkRayTracingShaderGroupCreateInfoKHR groups[SHADER_COUNT];
    for (uint32_t i = 0; i < SHADER_COUNT; i++) {
        GPU_TRY(gpu_shader_create(probe->gpu, sources[i].code, sources[i].size, &probe->shaders[i],
                                  report));
        stages[i] = gpu_shader_stage(sources[i].stage, probe->shaders[i]);
        groups[i] = (VkRayTracingShaderGroupCreateInfoKHR){
            .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
            .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
            .generalShader = i,
            .closestHitShader = VK_SHADER_UNUSED_KHR,
            .anyHitShader = VK_SHADER_UNUSED_KHR,
            .intersectionShader = VK_SHADER_UNUSED_KHR};
    }
    groups[HIT].type = VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR;
    groups[HIT].generalShader = VK_SHADER_UNUSED_KHR;
    groups[HIT].closestHitShader = HIT;
    VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .stageCount = SHADER_COUNT,
        .pStages = stages,
        .groupCount = SHADER_COUNT,
        .pGroups = groups,
        .maxPipelineRayRecursionDepth = 1,
        .layout = probe->bindings.layout};
    VkResult result = CALL(probe, vkCreateRayTracingPipelinesKHR)(
        probe->gpu->device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, &probe->pipeline);
    return gpu_check(result, "making the ray-tracing pipeline", report);
}

static ossa_result create_table(gpu_probe *probe, ossa_report *report) {
    gpu_buffer *table = &probe->table;
    GPU_TRY(gpu_buffer_create(probe->gpu, (SHADER_COUNT + 1) * ALIGNMENT,
                              VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR, GPU_MEMORY_UPLOAD,
                              table, report));
    for (uint32_t i = 0; i < SHADER_COUNT; i++) {
        VkDeviceAddress address = aligned_start(table) + i * ALIGNMENT;
        probe->regions[i] = (VkStridedDeviceAddressRegionKHR){address, ALIGNMENT, ALIGNMENT};
        void *handle = (uint8_t *)table->mapped + (address - table->address);
        VkResult result = CALL(probe, vkGetRayTracingShaderGroupHandlesKHR)(
            probe->gpu->device, probe->pipeline, i, 1, HANDLE_SIZE, handle);
        GPU_TRY(gpu_check(result, "reading a shader group's handle", report));
    }
    return OSSA_OK;
}

static ossa_result fill(gpu_probe *probe, VkBuffer hits, ossa_report *report) {
    GPU_TRY(create_top_level(probe, report));
    const gpu_binding list[] = {{.scene = probe->build.dstAccelerationStructure}, {.buffer = hits}};
    GPU_TRY(gpu_bindings_create(probe->gpu, VK_SHADER_STAGE_RAYGEN_BIT_KHR, list, 2,
                                &probe->bindings, report));
    GPU_TRY(create_pipeline(probe, report));
    return create_table(probe, report);
}

ossa_result gpu_probe_create(const gpu_device *gpu, uint32_t instance_count, VkBuffer hits,
                             gpu_probe **probe, ossa_report *report) {
    *probe = calloc(1, sizeof **probe);
    if (!*probe) {
        return gpu_fail(report, OSSA_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    **probe = (gpu_probe){.gpu = gpu, .instance_count = instance_count};
    ossa_result result = fill(*probe, hits, report);
    if (result != OSSA_OK) {
        gpu_probe_destroy(*probe);
        *probe = NULL;
    }
    return result;
}

void gpu_probe_destroy(gpu_probe *probe) {
    if (!probe) {
        return;
    }
    const gpu_device *gpu = probe->gpu;
    vkDestroyPipeline(gpu->device, probe->pipeline, NULL);
    gpu_bindings_destroy(gpu, &probe->bindings);
    for (uint32_t i = 0; i < SHADER_COUNT; i++) {
        vkDestroyShaderModule(gpu->device, probe->shaders[i], NULL);
    }
    CALL(probe, vkDestroyAccelerationStructureKHR)
    (gpu->device, probe->build.dstAccelerationStructure, NULL);
    gpu_buffer_destroy(gpu, &probe->instances);
    gpu_buffer_destroy(gpu, &probe->storage);
    gpu_buffer_destroy(gpu, &probe->scratch);
    gpu_buffer_destroy(gpu, &probe->table);
    free(probe);
}

VkAccelerationStructureInstanceKHR *gpu_probe_instances(const gpu_probe *probe) {
    return probe->instances.mapped;
}

void gpu_probe_build(const gpu_probe *probe, VkCommandBuffer commands) {
    const VkAccelerationStructureBuildRangeInfoKHR *range =
        &(VkAccelerationStructureBuildRangeInfoKHR){.primitiveCount = probe->instance_count};
    CALL(probe, vkCmdBuildAccelerationStructuresKHR)(commands, 1, &probe->build, &range);
    gpu_barrier(commands, VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR,
                VK_ACCESS_ACCELERATION_STRUCTURE_WRITE_BIT_KHR,
                VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR,
                VK_ACCESS_ACCELERATION_STRUCTURE_READ_BIT_KHR);
}

void gpu_probe_trace(const gpu_probe *probe, VkCommandBuffer commands, const gpu_probe_grid *grid,
                     uint32_t side) {
    gpu_bind(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, probe->pipeline, &probe->bindings);
    vkCmdPushConstants(commands, probe->bindings.layout, VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0,
                       sizeof *grid, grid);
    const VkStridedDeviceAddressRegionKHR *regions = probe->regions, none = {0};
    CALL(probe, vkCmdTraceRaysKHR)
    (commands, &regions[GENERATE], &regions[MISS], &regions[HIT], &none, side, side, 1);
}
