// The options, and the sizes and layout that follow from them.
#include "base/options.h"
#include "pack.h"
#include "shaders/records.h"
#include "state.h"

enum { MAX_STRIDE = 2048 }; // the largest vertex stride that every device takes

void ossa_vulkan_fill_defaults(ossa_vulkan_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_vulkan_options, reader_access, options, size, .frames_in_flight = 2,
                      .vertex_capacity = 1U << 18, .static_capacity = 32U << 20,
                      .upload_capacity = 4U << 20, .ray_scratch_limit = 256U << 20,
                      .reader_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                      .reader_access = VK_ACCESS_MEMORY_READ_BIT);
}

VkDeviceSize ossa_vk_pose_size(uint32_t slot_count, uint32_t curve_count) {
    return (VkDeviceSize)slot_count * sizeof(ossa_matrix) +
           ossa_vk_round_up((VkDeviceSize)curve_count * sizeof(float), 16);
}

void ossa_vulkan_reserve(ossa_vulkan_options *options, const ossa_model *model,
                         uint32_t character_count) {
    ossa_vk_model_size size = ossa_vk_measure(model);
    uint64_t vertices = options->vertex_capacity + size.vertex_stride * character_count;
    options->vertex_capacity = vertices < UINT32_MAX ? (uint32_t)vertices : UINT32_MAX;
    options->static_capacity += size.bytes;
    VkDeviceSize pose =
        ossa_vk_pose_size(ossa_model_slot_count(model), ossa_model_curve_count(model));
    options->upload_capacity += (pose + sizeof(struct ossa_vk_task)) * character_count;
}

static ossa_result check_interleaving(ossa_vulkan_interleaving layout, ossa_report *report) {
    if (layout.stride % 4 != 0 || layout.stride > MAX_STRIDE) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "interleaving.stride is %u: it must be a multiple of 4, up to %d",
                         layout.stride, MAX_STRIDE);
    }
    const struct {
        const char *name;
        uint64_t offset, size;
    } parts[] = {{"position", layout.position, sizeof(ossa_vec3)},
                 {"normal", layout.normal, sizeof(ossa_vec3)},
                 {"tangent", layout.tangent, sizeof(ossa_vec4)}};
    for (size_t i = 0; i < OSSA_COUNT_OF(parts); i++) {
        if (i > 0 && parts[i].offset == OSSA_NONE) {
            continue;
        }
        uint64_t end = parts[i].offset + parts[i].size;
        if (parts[i].offset % 4 != 0 || end > layout.stride) {
            return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                             "interleaving.%s must be a multiple of 4 and fit in the stride of %u",
                             parts[i].name, layout.stride);
        }
        for (size_t j = 0; j < i; j++) {
            if (parts[i].offset < parts[j].offset + parts[j].size && parts[j].offset < end) {
                return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "interleaving.%s overlaps the %s",
                                 parts[i].name, parts[j].name);
            }
        }
    }
    return OSSA_OK;
}

static ossa_vulkan_attribute attribute(VkDeviceSize offset, uint32_t stride, VkFormat format) {
    return offset == OSSA_NONE ? (ossa_vulkan_attribute){0}
                               : (ossa_vulkan_attribute){offset, stride, format};
}

ossa_result ossa_vk_lay_out(const ossa_vulkan_options *options, ossa_vulkan_info *info,
                            VkDeviceSize *size, ossa_report *report) {
    const VkFormat three = VK_FORMAT_R32G32B32_SFLOAT;
    const VkFormat four = VK_FORMAT_R32G32B32A32_SFLOAT;
    const VkFormat packed = VK_FORMAT_A2B10G10R10_SNORM_PACK32;
    // Whole chunks of vertices keep every stream aligned for binding.
    VkDeviceSize count = ossa_vk_round_up(options->vertex_capacity, OSSA_VK_CHUNK_SIZE);
    ossa_vulkan_interleaving own = options->interleaving;
    switch (options->layout) {
    case OSSA_VULKAN_LAYOUT_FULL:
        info->positions = attribute(0, 16, three);
        info->normals = attribute(16 * count, 16, three);
        info->tangents = attribute(32 * count, 16, four);
        *size = 48 * count;
        break;
    case OSSA_VULKAN_LAYOUT_COMPACT:
        info->positions = attribute(0, 16, three);
        info->normals = attribute(12, 16, packed);
        info->tangents = attribute(16 * count, 4, packed);
        *size = 20 * count;
        break;
    case OSSA_VULKAN_LAYOUT_INTERLEAVED:
        OSSA_TRY(check_interleaving(own, report));
        info->positions = attribute(own.position, own.stride, three);
        info->normals = attribute(own.normal, own.stride, three);
        info->tangents = attribute(own.tangent, own.stride, four);
        *size = own.stride * count;
        break;
    default:
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "layout %d is unknown", (int)options->layout);
    }
    if (options->previous_positions) {
        info->previous_positions = info->positions;
        info->previous_positions.offset += *size;
        *size += info->positions.stride * count;
    }
    return OSSA_OK;
}

VkDeviceSize ossa_vulkan_output_size(const ossa_vulkan_options *options) {
    ossa_vulkan_options chosen = ossa_vulkan_defaults();
    ossa_vulkan_info info = {0};
    VkDeviceSize size = 0;
    bool valid = ossa_read_options(options, &chosen, sizeof chosen, NULL) == OSSA_OK &&
                 ossa_vk_lay_out(&chosen, &info, &size, NULL) == OSSA_OK;
    return valid ? size : 0;
}
