// The memory and the acceleration structures of ray-traced groups.
#include "rays.h"

#include <string.h>

static void release_scratch(ossa_vulkan *vulkan, void *object) {
    ossa_vk_ray_scratch *scratch = object;
    ossa_gpu_destroy_buffer(vulkan, &scratch->buffer);
    ossa_release(&vulkan->options.allocator, scratch->builds);
    ossa_release(&vulkan->options.allocator, (void *)scratch->ranges);
    ossa_release(&vulkan->options.allocator, scratch);
}

ossa_result ossa_vk_rays_open(ossa_vk_device *device, ossa_report *report) {
    if (!device->options.ray_tracing) {
        return OSSA_OK;
    }
    device->rays = ossa_allocate(&device->options.allocator, 1, sizeof *device->rays);
    return device->rays ? OSSA_OK : OSSA_OUT_OF_MEMORY(report);
}

void ossa_vk_rays_close(ossa_vk_device *device) {
    if (device->rays && device->rays->scratch) {
        release_scratch(device->rays->gpu, device->rays->scratch);
    }
    ossa_release(&device->options.allocator, device->rays);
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

static VkAccelerationStructureGeometryKHR describe_mesh(const ossa_gpu *gpu,
                                                        const ossa_gpu_mesh *mesh, bool opaque) {
    VkAccelerationStructureGeometryTrianglesDataKHR triangles = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexStride = gpu->streams.of[OSSA_GPU_POSITIONS].stride,
        .maxVertex = ossa_max_u32(mesh->vertex_count, 1) - 1,
        .indexType = VK_INDEX_TYPE_UINT32};
    return (VkAccelerationStructureGeometryKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
        .geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR,
        .geometry.triangles = triangles,
        .flags = opaque ? VK_GEOMETRY_OPAQUE_BIT_KHR : 0};
}

static void ask_sizes(const ossa_vulkan_model *model, const uint32_t *triangle_counts) {
    const ossa_vk_device *device = ossa_vk_device_of(model->gpu);
    ossa_vk_ray_model *data = model->ray_data;
    VkAccelerationStructureBuildGeometryInfoKHR build = ossa_vk_build_info(model);
    build.pGeometries = data->geometries;
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    device->GetAccelerationStructureBuildSizesKHR(device->handle,
                                                  VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR,
                                                  &build, triangle_counts, &sizes);
    data->structure_size = ossa_gpu_round_up(sizes.accelerationStructureSize, OSSA_GPU_ALIGNMENT);
    data->build_scratch = ossa_gpu_round_up(sizes.buildScratchSize, device->scratch_alignment);
    data->refit_scratch = ossa_gpu_round_up(sizes.updateScratchSize, device->scratch_alignment);
}

static ossa_result create_model(const ossa_model *source, ossa_vulkan_model *model,
                                ossa_report *report) {
    const ossa_allocator *allocator = &model->gpu->options.allocator;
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
        data->geometries[index] = describe_mesh(model->gpu, &model->meshes[index], opaque);
        data->ranges[index].primitiveCount = counts[index] = mesh.triangle_count;
        data->triangle_count += mesh.triangle_count;
    }
    if (data->triangle_count > 0) {
        ask_sizes(model, counts);
    }
    ossa_release(allocator, counts);
    return ossa_vk_find_parts(source, model, report);
}

static void release_model(ossa_vulkan_model *model) {
    const ossa_allocator *allocator = &model->gpu->options.allocator;
    ossa_release(allocator, model->ray_data->geometries);
    ossa_release(allocator, model->ray_data->ranges);
    ossa_release(allocator, model->ray_data->parts);
    ossa_release(allocator, model->ray_data->rest_curves);
    ossa_release(allocator, model->ray_data);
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
    uint32_t alignment = ossa_vk_device_of(vulkan)->scratch_alignment;
    const ossa_vk_device *device = ossa_vk_device_of(vulkan);
    scratch->buffer =
        (ossa_gpu_buffer){.name = "ossa acceleration scratch", .size = scratch->size + alignment};
    OSSA_TRY(ossa_vk_buffer_create(
        device, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
        OSSA_VULKAN_MEMORY_DEVICE, &scratch->buffer, report));
    scratch->start =
        ossa_gpu_round_up(ossa_vk_buffer_address(device, scratch->buffer.handle), alignment);
    return OSSA_OK;
}

// It at least doubles, so that adding characters one by one seldom replaces it.
static ossa_result grow_scratch(ossa_vulkan *vulkan, const ossa_vk_ray_group *added,
                                ossa_report *report) {
    ossa_vk_rays *rays = ossa_vk_device_of(vulkan)->rays;
    ossa_vk_ray_scratch old = rays->scratch ? *rays->scratch : (ossa_vk_ray_scratch){0};
    VkDeviceSize limit =
        larger(ossa_vk_device_of(vulkan)->options.ray_scratch_limit, scratch_of_one(added));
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
        ossa_gpu_retire(vulkan, &rays->scratch->retiree, release_scratch);
    }
    rays->gpu = vulkan;
    rays->scratch = scratch;
    return OSSA_OK;
}

// Groups

static ossa_result create_structure(ossa_vk_ray_group *traced, uint32_t index,
                                    ossa_report *report) {
    const ossa_vulkan_model *model = traced->group->model;
    const ossa_vk_device *device = ossa_vk_device_of(model->gpu);
    VkAccelerationStructureCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = OSSA_VK_HANDLE(VkBuffer, traced->storage.handle),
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
    return OSSA_OK;
}

static void point_at_vertices(ossa_vk_ray_group *traced) {
    const ossa_vulkan_model *model = traced->group->model;
    ossa_vulkan_info info = ossa_vulkan_describe(model->gpu);
    for (size_t i = 0; i < (size_t)traced->count * model->mesh_count; i++) {
        uint32_t index = (uint32_t)(i % model->mesh_count);
        ossa_gpu_mesh mesh =
            ossa_gpu_group_mesh(traced->group, (uint32_t)(i / model->mesh_count), index);
        traced->geometries[i] = model->ray_data->geometries[index];
        VkAccelerationStructureGeometryTrianglesDataKHR *triangles =
            &traced->geometries[i].geometry.triangles;
        triangles->vertexData.deviceAddress = info.output_address + info.positions.offset +
                                              mesh.first_vertex * triangles->vertexStride;
        triangles->indexData.deviceAddress =
            info.static_address + mesh.first_index * sizeof(uint32_t);
    }
}

static void note_growth(ossa_gpu *gpu) {
    for (ossa_vk_ray_group *traced = ossa_vk_device_of(gpu)->rays->groups; traced;
         traced = traced->after) {
        point_at_vertices(traced);
    }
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
    traced->storage = (ossa_gpu_buffer){.name = "ossa acceleration structures",
                                        .size = count * model->ray_data->structure_size};
    OSSA_TRY(ossa_vk_buffer_create(ossa_vk_device_of(model->gpu),
                                   VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                                       VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                                   OSSA_VULKAN_MEMORY_DEVICE, &traced->storage, report));
    for (; traced->count < count; traced->count++) {
        OSSA_TRY(create_structure(traced, traced->count, report));
    }
    point_at_vertices(traced);
    return OSSA_OK;
}

static ossa_result create_group(ossa_vulkan_group *group, ossa_report *report) {
    ossa_vulkan *vulkan = group->model->gpu;
    ossa_vk_rays *rays = ossa_vk_device_of(vulkan)->rays;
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

static void withdraw_group(ossa_vulkan_group *group) {
    const ossa_vk_ray_group *traced = group->ray_data;
    ossa_vk_rays *rays = ossa_vk_device_of(group->model->gpu)->rays;
    rays->character_count -= traced->count;
    rays->scratch_wanted -= scratch_of_one(traced) * traced->count;
    *(traced->before ? &traced->before->after : &rays->groups) = traced->after;
    if (traced->after) {
        traced->after->before = traced->before;
    }
}

static void release_group(ossa_vulkan_group *group) {
    ossa_vk_ray_group *traced = group->ray_data;
    const ossa_vulkan *vulkan = group->model->gpu;
    for (uint32_t i = 0; i < traced->count; i++) {
        ossa_vk_device_of(vulkan)->DestroyAccelerationStructureKHR(
            ossa_vk_device_of(vulkan)->handle, traced->characters[i].structure, NULL);
    }
    ossa_gpu_destroy_buffer(vulkan, &traced->storage);
    ossa_arena_release(&traced->arena);
    ossa_release(&vulkan->options.allocator, traced);
}

const ossa_gpu_tracer ossa_vk_tracer = {.create_model = create_model,
                                        .release_model = release_model,
                                        .create_group = create_group,
                                        .withdraw_group = withdraw_group,
                                        .release_group = release_group,
                                        .note_poses = ossa_vk_note_poses,
                                        .note_meshes = ossa_vk_note_meshes,
                                        .note_growth = note_growth};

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
