// Making and destroying the ossa_vulkan.
#include "rays.h"

#include "base/options.h"
#include "deform_compact.comp.h"
#include "deform_full.comp.h"
#include "deform_interleaved.comp.h"

static ossa_result check_options(const ossa_vulkan_options *options, ossa_report *report) {
    if (options->frames_in_flight < 1 || options->frames_in_flight > OSSA_VK_MAX_FRAMES) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "frames_in_flight is %u, not from 1 to %d",
                         options->frames_in_flight, OSSA_VK_MAX_FRAMES);
    }
    if (options->reader_stages == 0) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "reader_stages names no stage");
    }
    if (options->upload_capacity > UINT32_MAX) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "upload_capacity must be less than 4 GiB");
    }
    return OSSA_OK;
}

static ossa_result create_buffers(ossa_vulkan *vulkan, ossa_report *report) {
    const ossa_vulkan_options *options = &vulkan->options;
    const ossa_vk_device *device = &vulkan->device;
    if (options->static_capacity > device->limits.maxStorageBufferRange) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "static_capacity is %llu bytes, but this device binds at most %u",
                         (unsigned long long)options->static_capacity,
                         device->limits.maxStorageBufferRange);
    }
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    if (options->ray_tracing) {
        usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
    }
    ossa_vk_buffer_plan output = {"ossa output buffer", 0, usage, OSSA_VK_DEVICE};
    OSSA_TRY(ossa_vk_lay_out(options, &vulkan->info, &output.size, report));
    if (!options->output_buffer) {
        OSSA_TRY(ossa_vk_buffer_create(device, &output, &vulkan->output_buffer, report));
    }
    ossa_vk_buffer_plan models = {"ossa static buffer", options->static_capacity,
                                  usage | VK_BUFFER_USAGE_INDEX_BUFFER_BIT, OSSA_VK_DEVICE};
    OSSA_TRY(ossa_vk_buffer_create(device, &models, &vulkan->static_buffer, report));

    ossa_vulkan_info *info = &vulkan->info;
    info->output_buffer =
        options->output_buffer ? options->output_buffer : vulkan->output_buffer.handle;
    info->static_buffer = vulkan->static_buffer.handle;
    info->static_address = vulkan->static_buffer.address;
    if (options->ray_tracing) {
        info->output_address = ossa_vk_buffer_address(device, info->output_buffer);
    }
    vulkan->output_spans.capacity = options->vertex_capacity;
    vulkan->static_spans.capacity = options->static_capacity;
    return OSSA_OK;
}

static uint32_t in_words(uint32_t offset) {
    return offset == OSSA_NONE ? OSSA_NONE : offset / 4;
}

ossa_result ossa_vk_create_kernels(ossa_vulkan *vulkan, bool wide, ossa_report *report) {
    const struct {
        const uint32_t *code;
        size_t size;
    } shaders[] = {[OSSA_VULKAN_LAYOUT_FULL] = {deform_full_comp, sizeof deform_full_comp},
                   [OSSA_VULKAN_LAYOUT_COMPACT] = {deform_compact_comp, sizeof deform_compact_comp},
                   [OSSA_VULKAN_LAYOUT_INTERLEAVED] = {deform_interleaved_comp,
                                                       sizeof deform_interleaved_comp}};
    ossa_vulkan_layout layout = vulkan->options.layout;
    ossa_vulkan_interleaving own = vulkan->options.interleaving;
    VkPipeline *kernels = vulkan->kernels[wide];
    for (uint32_t skinning = 0; skinning < OSSA_COUNT_OF(vulkan->kernels[wide]); skinning++) {
        const uint32_t constants[] = {skinning,
                                      wide,
                                      in_words(own.stride),
                                      in_words(own.position),
                                      in_words(own.normal),
                                      in_words(own.tangent)};
        if (!kernels[skinning]) {
            OSSA_TRY(ossa_vk_kernel_create(&vulkan->device, shaders[layout].code,
                                           shaders[layout].size, constants, &kernels[skinning],
                                           report));
        }
    }
    return OSSA_OK;
}

static ossa_result start(const ossa_vulkan_device *device, ossa_vulkan *vulkan,
                         ossa_report *report) {
    OSSA_TRY(ossa_vk_device_open(device, &vulkan->options, &vulkan->device, report));
    OSSA_TRY(create_buffers(vulkan, report));
    OSSA_TRY(ossa_vk_frames_open(vulkan, report));
    OSSA_TRY(ossa_vk_rays_open(vulkan, report));
    return ossa_vk_create_kernels(vulkan, false, report);
}

ossa_result ossa_vulkan_create(const ossa_vulkan_device *device, const ossa_vulkan_options *options,
                               ossa_vulkan **vulkan, ossa_report *report) {
    *vulkan = NULL;
    ossa_vulkan_options chosen = ossa_vulkan_defaults();
    OSSA_TRY(ossa_read_options(options, &chosen, sizeof chosen, report));
    OSSA_TRY(check_options(&chosen, report));
    ossa_vulkan *made = ossa_allocate(&chosen.allocator, 1, sizeof *made);
    if (!made) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    made->options = chosen;
    ossa_result result = start(device, made, report);
    if (result != OSSA_OK) {
        ossa_vulkan_destroy(made);
        return result;
    }
    *vulkan = made;
    return OSSA_OK;
}

void ossa_vulkan_destroy(ossa_vulkan *vulkan) {
    if (!vulkan) {
        return;
    }
    ossa_vk_device *device = &vulkan->device;
    ossa_vk_rays_close(vulkan);
    ossa_vk_frames_close(vulkan);
    for (int wide = 0; wide < 2 && vulkan->kernels[wide][OSSA_SKINNING_LINEAR]; wide++) {
        device->DestroyPipeline(device->handle, vulkan->kernels[wide][OSSA_SKINNING_LINEAR], NULL);
        device->DestroyPipeline(device->handle,
                                vulkan->kernels[wide][OSSA_SKINNING_DUAL_QUATERNION], NULL);
    }
    ossa_vk_buffer_destroy(device, &vulkan->output_buffer);
    ossa_vk_buffer_destroy(device, &vulkan->static_buffer);
    ossa_vk_device_close(device);
    ossa_allocator allocator = vulkan->options.allocator;
    ossa_release(&allocator, vulkan->runs);
    ossa_release(&allocator, vulkan->moved);
    ossa_release(&allocator, vulkan);
}

ossa_vulkan_info ossa_vulkan_describe(const ossa_vulkan *vulkan) {
    return vulkan->info;
}
