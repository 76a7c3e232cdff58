// The calls that take or give Vulkan's own types.
#include "base/options.h"
#include "rays.h"

#include <ossa/vulkan_animation.h>

void ossa_vulkan_fill_defaults(ossa_vulkan_options *options, size_t size) {
    ossa_gpu_options common = ossa_gpu_defaults();
    OSSA_FILL_OPTIONS(
        ossa_vulkan_options, memory, options, size, .frames_in_flight = common.frames_in_flight,
        .vertex_capacity = (uint32_t)common.capacity.vertices,
        .static_capacity = common.capacity.static_bytes,
        .upload_capacity = common.capacity.upload_bytes, .ray_scratch_limit = 256U << 20,
        .reader_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        .reader_access = VK_ACCESS_MEMORY_READ_BIT);
}

static ossa_gpu_capacity capacity_of(const ossa_vulkan_options *options) {
    return (ossa_gpu_capacity){options->vertex_capacity, options->static_capacity,
                               options->upload_capacity};
}

static ossa_gpu_options common_options(const ossa_vulkan_options *options) {
    ossa_gpu_options common = ossa_gpu_defaults();
    common.frames_in_flight = options->frames_in_flight;
    common.allocator = options->allocator;
    common.capacity = capacity_of(options);
    common.interleaving = options->interleaving;
    common.layout = options->layout;
    common.previous_positions = options->previous_positions;
    return common;
}

void ossa_vulkan_reserve(ossa_vulkan_options *options, const ossa_model *model,
                         uint32_t character_count) {
    ossa_gpu_capacity capacity = capacity_of(options);
    ossa_gpu_reserve(&capacity, model, character_count);
    options->vertex_capacity =
        capacity.vertices < UINT32_MAX ? (uint32_t)capacity.vertices : UINT32_MAX;
    options->static_capacity = capacity.static_bytes;
    options->upload_capacity = capacity.upload_bytes;
}

VkDeviceSize ossa_vulkan_output_size(const ossa_vulkan_options *options) {
    ossa_vulkan_options chosen = ossa_vulkan_defaults();
    if (ossa_read_options(options, &chosen, sizeof chosen, NULL) != OSSA_OK) {
        return 0;
    }
    ossa_gpu_options common = common_options(&chosen);
    ossa_gpu_streams streams;
    return ossa_gpu_lay_out(&common, true, &streams, NULL) == OSSA_OK ? streams.size : 0;
}

static void close_device(void *user) {
    ossa_vk_device *device = user;
    ossa_allocator allocator = device->options.allocator;
    ossa_vk_rays_close(device);
    ossa_vk_device_close(device);
    ossa_release(&allocator, device);
}

static ossa_result open_device(const ossa_vulkan_device *handles, ossa_vk_device *device,
                               ossa_report *report) {
    const ossa_vulkan_options *options = &device->options;
    if (options->reader_stages == 0) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "reader_stages names no stage");
    }
    if (!options->memory.create_buffer != !options->memory.destroy_buffer) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "memory needs both create_buffer and destroy_buffer");
    }
    OSSA_TRY(ossa_vk_device_open(handles, device, report));
    return ossa_vk_rays_open(device, report);
}

static ossa_gpu_driver driver_of(ossa_vk_device *device) {
    ossa_gpu_driver driver = ossa_gpu_driver_defaults();
    driver.user = device;
    driver.max_binding_size = device->limits.maxStorageBufferRange;
    driver.max_workgroups = device->limits.maxComputeWorkGroupCount[0];
    driver.max_threads = ossa_min_u32(device->limits.maxComputeWorkGroupInvocations,
                                      device->limits.maxComputeWorkGroupSize[0]);
    driver.label = ossa_vk_label;
    driver.close = close_device;
    ossa_vk_drive_buffers(&driver);
    ossa_vk_drive_kernels(&driver);
    return driver;
}

ossa_result ossa_vulkan_create(const ossa_vulkan_device *device, const ossa_vulkan_options *options,
                               ossa_vulkan **vulkan, ossa_report *report) {
    *vulkan = NULL;
    ossa_vulkan_options chosen = ossa_vulkan_defaults();
    OSSA_TRY(ossa_read_options(options, &chosen, sizeof chosen, report));
    ossa_vk_device *own = ossa_allocate(&chosen.allocator, 1, sizeof *own);
    if (!own) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    own->options = chosen;
    ossa_result result = open_device(device, own, report);
    if (result != OSSA_OK) {
        close_device(own);
        return result;
    }
    ossa_gpu_driver driver = driver_of(own);
    ossa_gpu_options common = common_options(&chosen);
    ossa_gpu_extension extension = {true, (uint64_t)chosen.output_buffer,
                                    chosen.ray_tracing ? &ossa_vk_tracer : NULL};
    return ossa_gpu_open(&driver, &common, extension, vulkan, report);
}

ossa_result ossa_vulkan_grow(ossa_vulkan *vulkan, const ossa_vulkan_options *options,
                             VkCommandBuffer commands, ossa_report *report) {
    ossa_vulkan_options chosen = ossa_vulkan_defaults();
    OSSA_TRY(ossa_read_options(options, &chosen, sizeof chosen, report));
    return ossa_gpu_grow_into(vulkan, capacity_of(&chosen), (uint64_t)chosen.output_buffer,
                              commands, report);
}

static ossa_vulkan_attribute attribute_of(const ossa_vk_device *device, ossa_gpu_attribute common) {
    const VkFormat formats[] = {[OSSA_GPU_FORMAT_NONE] = VK_FORMAT_UNDEFINED,
                                [OSSA_GPU_FORMAT_FLOAT3] = VK_FORMAT_R32G32B32_SFLOAT,
                                [OSSA_GPU_FORMAT_FLOAT4] = VK_FORMAT_R32G32B32A32_SFLOAT,
                                [OSSA_GPU_FORMAT_SNORM10] = device->reads_snorm10
                                                                ? VK_FORMAT_A2B10G10R10_SNORM_PACK32
                                                                : VK_FORMAT_R32_UINT};
    return (ossa_vulkan_attribute){common.offset, common.stride, formats[common.format]};
}

ossa_vulkan_info ossa_vulkan_describe(const ossa_vulkan *vulkan) {
    const ossa_vk_device *device = ossa_vk_device_of(vulkan);
    ossa_gpu_info common = ossa_gpu_describe(vulkan);
    ossa_vulkan_info info = {.output_buffer = OSSA_VK_HANDLE(VkBuffer, common.positions.buffer),
                             .static_buffer = OSSA_VK_HANDLE(VkBuffer, common.static_buffer),
                             .positions = attribute_of(device, common.positions),
                             .normals = attribute_of(device, common.normals),
                             .tangents = attribute_of(device, common.tangents),
                             .previous_positions = attribute_of(device, common.previous_positions)};
    if (device->options.ray_tracing) {
        info.output_address = ossa_vk_buffer_address(device, common.positions.buffer);
        info.static_address = ossa_vk_buffer_address(device, common.static_buffer);
    }
    return info;
}

// Poses

void ossa_vulkan_poses_fill_defaults(ossa_vulkan_poses *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_vulkan_poses, device_visibility, options, size, .count = UINT32_MAX);
}

static ossa_gpu_place common_place(ossa_vulkan_place place) {
    return (ossa_gpu_place){(uint64_t)place.buffer, place.offset};
}

static ossa_vulkan_place own_place(ossa_gpu_place place) {
    return (ossa_vulkan_place){OSSA_VK_HANDLE(VkBuffer, place.buffer), place.offset};
}

ossa_result ossa_vulkan_pose(ossa_vulkan_group *group, const ossa_vulkan_poses *poses,
                             ossa_report *report) {
    ossa_vulkan_poses own = ossa_vulkan_poses_defaults();
    OSSA_TRY(ossa_read_options(poses, &own, sizeof own, report));
    ossa_gpu_poses common = {sizeof common,
                             own.first,
                             own.count,
                             own.skinning,
                             own.palettes,
                             own.curves,
                             common_place(own.device_palettes),
                             common_place(own.device_curves),
                             common_place(own.device_visibility)};
    return ossa_gpu_pose(group, &common, report);
}

// It writes no field after device_visibility, since the caller's struct may end there.
ossa_result ossa_vulkan_animate(ossa_vulkan_crowd *crowd, VkCommandBuffer commands,
                                const ossa_vulkan_crowd_job *job, ossa_vulkan_poses *poses,
                                ossa_report *report) {
    ossa_gpu_poses common;
    OSSA_TRY(ossa_gpu_animate(crowd, commands, job, &common, report));
    if (poses) {
        ossa_vulkan_poses_fill_defaults(poses, offsetof(ossa_vulkan_poses, device_visibility) +
                                                   sizeof poses->device_visibility);
        poses->first = common.first;
        poses->count = common.count;
        poses->skinning = common.skinning;
        poses->device_palettes = own_place(common.device_palettes);
        poses->device_curves = own_place(common.device_curves);
        poses->device_visibility = own_place(common.device_visibility);
    }
    return OSSA_OK;
}

ossa_vulkan_crowd_info ossa_vulkan_crowd_describe(const ossa_vulkan_crowd *crowd) {
    ossa_gpu_crowd_info common = ossa_gpu_crowd_describe(crowd);
    return (ossa_vulkan_crowd_info){
        OSSA_VK_HANDLE(VkBuffer, common.palettes), OSSA_VK_HANDLE(VkBuffer, common.curves),
        OSSA_VK_HANDLE(VkBuffer, common.joints), OSSA_VK_HANDLE(VkBuffer, common.bounds),
        OSSA_VK_HANDLE(VkBuffer, common.visibility)};
}
