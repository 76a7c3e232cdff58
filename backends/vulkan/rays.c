// The memory and the acceleration structures of ray-traced groups.
#include "rays.h"

#include <string.h>

static void release_scratch(ossa_vulkan *vulkan, void *object) {
    ossa_vk_ray_scratch *scratch = object;
    ossa_vk_buffer_destroy(&vulkan->device, &scratch->buffer);
    ossa_release(&vulkan->options.allocator, scratch->builds);
    ossa_release(&vulkan->options.allocator, (void *)scratch->ranges);
    ossa_release(&vulkan->options.allocator, scratch);
}

ossa_result ossa_vk_rays_open(ossa_vulkan *vulkan, ossa_report *report) {
    if (!vulkan->options.ray_tracing) {
        return OSSA_OK;
    }
    vulkan->rays = ossa_allocate(&vulkan->options.allocator, 1, sizeof *vulkan->rays);
    return vulkan->rays ? OSSA_OK : OSSA_OUT_OF_MEMORY(report);
}

void ossa_vk_rays_close(ossa_vulkan *vulkan) {
    if (vulkan->rays && vulkan->rays->scratch) {
        release_scratch(vulkan, vulkan->rays->scratch);
    }
    ossa_release(&vulkan->options.allocator, vulkan->rays);
    vulkan->rays = NULL;
}

// Models

VkAccelerationStructureBuildGeometryInfoKHR ossa_vk_build_info(const ossa_vulkan_model *model) {
    return (VkAccelerationStructureBuildGeometryInfoKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .flags = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR |
                 VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
        .mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR,
        .geometryCount = model->mesh_count};
}

static VkAccelerationStructureGeometryKHR describe_mesh(const ossa_vulkan_info *info,
                                                        const ossa_vulkan_mesh *mesh, bool opaque) {
    VkDeviceSize stride = info->positions.stride;
    VkAccelerationStructureGeometryTrianglesDataKHR triangles = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = info->positions.format,
        .vertexData.deviceAddress =
            info->output_address + info->positions.offset + mesh->first_vertex * stride,
        .vertexStride = stride,
        .maxVertex = ossa_max_u32(mesh->vertex_count, 1) - 1,
        .indexType = VK_INDEX_TYPE_UINT32,
        .indexData.deviceAddress = info->static_address + mesh->first_index * sizeof(uint32_t)};
    return (VkAccelerationStructureGeometryKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
        .geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR,
        .geometry.triangles = triangles,
        .flags = opaque ? VK_GEOMETRY_OPAQUE_BIT_KHR : 0};
}

static void ask_sizes(const ossa_vulkan_model *model, const uint32_t *triangle_counts) {
    const ossa_vk_device *device = &model->vulkan->device;
    ossa_vk_ray_model *data = model->ray_data;
    VkAccelerationStructureBuildGeometryInfoKHR build = ossa_vk_build_info(model);
    build.pGeometries = data->geometries;
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    device->GetAccelerationStructureBuildSizesKHR(device->handle,
                                                  VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR,
                                                  &build, triangle_counts, &sizes);
    data->structure_size = ossa_vk_round_up(sizes.accelerationStructureSize, OSSA_VK_ALIGNMENT);
    data->build_scratch = ossa_vk_round_up(sizes.buildScratchSize, device->scratch_alignment);
    data->refit_scratch = ossa_vk_round_up(sizes.updateScratchSize, device->scratch_alignment);
}

ossa_result ossa_vk_ray_model_create(const ossa_model *source, ossa_vulkan_model *model,
                                     ossa_report *report) {
    const ossa_allocator *allocator = &model->vulkan->options.allocator;
    ossa_vk_ray_model *data = model->ray_data = ossa_allocate(allocator, 1, sizeof *data);
    if (!data) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    data->geometries = ossa_allocate(allocator, model->mesh_count, sizeof *data->geometries);
    data->ranges = ossa_allocate(allocator, model->mesh_count, sizeof *data->ranges);
    uint32_t *counts = ossa_allocate(allocator, model->mesh_count, sizeof *counts);
    if (!data->geometries || !data->ranges || !counts) {
        ossa_release(allocator, counts);
        return OSSA_OUT_OF_MEMORY(report);
    }
    for (uint32_t index = 0; index < model->mesh_count; index++) {
        ossa_mesh_info mesh = ossa_model_mesh(source, index);
        bool opaque = ossa_model_material(source, mesh.material).alpha_mode == OSSA_ALPHA_OPAQUE;
        data->geometries[index] =
            describe_mesh(&model->vulkan->info, &model->meshes[index], opaque);
        data->ranges[index].primitiveCount = counts[index] = mesh.triangle_count;
        data->triangle_count += mesh.triangle_count;
    }
    if (data->triangle_count > 0) {
        ask_sizes(model, counts);
    }
    ossa_release(allocator, counts);
    return ossa_vk_find_parts(source, model, report);
}

void ossa_vk_ray_model_destroy(ossa_vulkan_model *model) {
    const ossa_allocator *allocator = &model->vulkan->options.allocator;
    if (model->ray_data) {
        ossa_release(allocator, model->ray_data->geometries);
        ossa_release(allocator, model->ray_data->ranges);
        ossa_release(allocator, model->ray_data->parts);
        ossa_release(allocator, model->ray_data->rest_curves);
        ossa_release(allocator, model->ray_data);
    }
}

// Scratch

static VkDeviceSize larger(VkDeviceSize a, VkDeviceSize b) {
    return a > b ? a : b;
}

static VkDeviceSize scratch_of_one(const ossa_vk_ray_group *traced) {
    const ossa_vk_ray_model *model = traced->group->model->ray_data;
    return larger(model->build_scratch, model->refit_scratch);
}

static ossa_result fill_scratch(ossa_vulkan *vulkan, ossa_vk_ray_scratch *scratch,
                                ossa_report *report) {
    const ossa_allocator *allocator = &vulkan->options.allocator;
    scratch->builds = ossa_allocate(allocator, scratch->capacity, sizeof *scratch->builds);
    scratch->ranges = ossa_allocate(allocator, scratch->capacity, sizeof(void *));
    if (!scratch->builds || !scratch->ranges) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    uint32_t alignment = vulkan->device.scratch_alignment;
    ossa_vk_buffer_plan plan = {"ossa acceleration scratch", scratch->size + alignment,
                                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                                OSSA_VK_DEVICE};
    OSSA_TRY(ossa_vk_buffer_create(&vulkan->device, &plan, &scratch->buffer, report));
    scratch->start = ossa_vk_round_up(scratch->buffer.address, alignment);
    return OSSA_OK;
}

// It at least doubles, so that adding characters one by one seldom replaces it.
static ossa_result grow_scratch(ossa_vulkan *vulkan, const ossa_vk_ray_group *added,
                                ossa_report *report) {
    ossa_vk_rays *rays = vulkan->rays;
    ossa_vk_ray_scratch old = rays->scratch ? *rays->scratch : (ossa_vk_ray_scratch){0};
    VkDeviceSize limit = larger(vulkan->options.ray_scratch_limit, scratch_of_one(added));
    VkDeviceSize wanted = rays->scratch_wanted + scratch_of_one(added) * added->count;
    uint32_t count = rays->character_count + added->count;
    if ((wanted <= old.size || limit <= old.size) && count <= old.capacity) {
        return OSSA_OK;
    }
    ossa_vk_ray_scratch *scratch = ossa_allocate(&vulkan->options.allocator, 1, sizeof *scratch);
    if (!scratch) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    wanted = wanted > old.size ? larger(wanted, 2 * old.size) : old.size;
    scratch->size = larger(old.size, wanted < limit ? wanted : limit);
    scratch->capacity = count > old.capacity ? ossa_max_u32(count, 2 * old.capacity) : old.capacity;
    ossa_result result = fill_scratch(vulkan, scratch, report);
    if (result != OSSA_OK) {
        release_scratch(vulkan, scratch);
        return result;
    }
    if (rays->scratch) {
        ossa_vk_retire(vulkan, &rays->scratch->retiree, release_scratch);
    }
    rays->scratch = scratch;
    return OSSA_OK;
}

// Groups

static ossa_result create_structure(ossa_vk_ray_group *traced, uint32_t index,
                                    ossa_report *report) {
    const ossa_vulkan_model *model = traced->group->model;
    const ossa_vk_device *device = &model->vulkan->device;
    VkAccelerationStructureCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = traced->storage.handle,
        .offset = index * model->ray_data->structure_size,
        .size = model->ray_data->structure_size,
        .type = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR};
    VkAccelerationStructureDeviceAddressInfoKHR made = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR};
    VkResult result = device->CreateAccelerationStructureKHR(device->handle, &info, NULL,
                                                             &made.accelerationStructure);
    OSSA_TRY(ossa_vk_check(result, "making an acceleration structure", report));
    traced->characters[index] = (ossa_vk_ray_character){
        .structure = made.accelerationStructure,
        .address = device->GetAccelerationStructureDeviceAddressKHR(device->handle, &made),
        .must_build = true};

    VkDeviceSize first_vertex = traced->group->span.start + (uint64_t)index * model->vertex_stride;
    VkAccelerationStructureGeometryKHR *own =
        traced->geometries + (size_t)index * model->mesh_count;
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        own[mesh] = model->ray_data->geometries[mesh];
        own[mesh].geometry.triangles.vertexData.deviceAddress +=
            first_vertex * model->vulkan->info.positions.stride;
    }
    return OSSA_OK;
}

static ossa_result create_structures(ossa_vk_ray_group *traced, ossa_report *report) {
    const ossa_vulkan_model *model = traced->group->model;
    size_t count = model->ray_data->triangle_count > 0 ? traced->group->character_count : 0;
    ossa_arena *arena = &traced->arena;
    traced->characters = OSSA_ARENA_NEW(arena, ossa_vk_ray_character, count);
    traced->geometries =
        OSSA_ARENA_NEW(arena, VkAccelerationStructureGeometryKHR, count * model->mesh_count);
    traced->palettes = OSSA_ARENA_NEW(arena, ossa_matrix, count * model->slot_count);
    traced->curves = OSSA_ARENA_NEW(arena, float, count * model->curve_count);
    traced->skinnings = OSSA_ARENA_NEW(arena, ossa_skinning, count);
    traced->built_parts = OSSA_ARENA_NEW(arena, ossa_vec3, count * model->slot_count);
    if (arena->failed) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_vk_buffer_plan plan = {"ossa acceleration structures",
                                count * model->ray_data->structure_size,
                                VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                                    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                                OSSA_VK_DEVICE};
    OSSA_TRY(ossa_vk_buffer_create(&model->vulkan->device, &plan, &traced->storage, report));
    for (; traced->count < count; traced->count++) {
        OSSA_TRY(create_structure(traced, traced->count, report));
    }
    return OSSA_OK;
}

ossa_result ossa_vk_ray_group_create(ossa_vulkan_group *group, ossa_report *report) {
    ossa_vulkan *vulkan = group->model->vulkan;
    ossa_vk_rays *rays = vulkan->rays;
    if (!rays) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "a ray-traced group needs ray_tracing in ossa_vulkan_options");
    }
    ossa_vk_ray_group *traced = ossa_allocate(&vulkan->options.allocator, 1, sizeof *traced);
    if (!traced) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    *traced =
        (ossa_vk_ray_group){.group = group, .arena = {.allocator = vulkan->options.allocator}};
    group->ray_data = traced;
    OSSA_TRY(create_structures(traced, report));
    OSSA_TRY(grow_scratch(vulkan, traced, report));
    rays->character_count += traced->count;
    rays->scratch_wanted += scratch_of_one(traced) * traced->count;
    traced->after = rays->groups;
    if (traced->after) {
        traced->after->before = traced;
    }
    rays->groups = traced;
    return OSSA_OK;
}

void ossa_vk_ray_group_withdraw(ossa_vulkan_group *group) {
    const ossa_vk_ray_group *traced = group->ray_data;
    if (!traced) {
        return;
    }
    ossa_vk_rays *rays = group->model->vulkan->rays;
    rays->character_count -= traced->count;
    rays->scratch_wanted -= scratch_of_one(traced) * traced->count;
    *(traced->before ? &traced->before->after : &rays->groups) = traced->after;
    if (traced->after) {
        traced->after->before = traced->before;
    }
}

void ossa_vk_ray_group_destroy(ossa_vulkan_group *group) {
    ossa_vk_ray_group *traced = group->ray_data;
    if (!traced) {
        return;
    }
    const ossa_vulkan *vulkan = group->model->vulkan;
    for (uint32_t i = 0; i < traced->count; i++) {
        vulkan->device.DestroyAccelerationStructureKHR(vulkan->device.handle,
                                                       traced->characters[i].structure, NULL);
    }
    ossa_vk_buffer_destroy(&vulkan->device, &traced->storage);
    ossa_arena_release(&traced->arena);
    ossa_release(&vulkan->options.allocator, traced);
}

uint32_t ossa_vulkan_write_instances(const ossa_vulkan_group *group,
                                     const VkAccelerationStructureInstanceKHR *pattern,
                                     const ossa_matrix *placements,
                                     VkAccelerationStructureInstanceKHR *instances) {
    const ossa_vk_ray_group *traced = group->ray_data;
    const ossa_matrix identity = ossa_matrix_identity();
    for (uint32_t i = 0; i < group->character_count; i++) {
        // Built aside, since `instances` is likely to be memory that is slow to read.
        VkAccelerationStructureInstanceKHR instance =
            pattern ? *pattern : (VkAccelerationStructureInstanceKHR){.mask = 0xFF};
        memcpy(&instance.transform, placements ? &placements[i] : &identity, sizeof identity);
        instance.instanceCustomIndex = (instance.instanceCustomIndex + i) & 0xFFFFFFU;
        bool built = traced && i < traced->count && traced->characters[i].built;
        instance.accelerationStructureReference = built ? traced->characters[i].address : 0;
        instances[i] = instance;
    }
    return group->character_count;
}
