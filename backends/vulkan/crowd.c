// Making a crowd: its buffers and its kernels.
#include "crowd.h"

#include "animate.comp.h"
#include "base/options.h"
#include "cull.comp.h"

enum { MOST_THREADS = 256, WARP_SIZE = 32 };

_Static_assert(sizeof(ossa_vulkan_character) == 64, "animate.comp reads four quads");
_Static_assert(sizeof(struct ossa_vk_crowd_constants) <= OSSA_VK_PUSH_SIZE, "too many constants");

void ossa_vulkan_crowd_fill_defaults(ossa_vulkan_crowd_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_vulkan_crowd_options, reserved, options, size, .character_count = 1);
}

static void release_crowd(ossa_vulkan *vulkan, void *object) {
    ossa_vulkan_crowd *crowd = object;
    const ossa_vk_device *device = &vulkan->device;
    device->DestroyPipeline(device->handle, crowd->animate, NULL);
    device->DestroyPipeline(device->handle, crowd->cull, NULL);
    for (int binding = 0; binding < OSSA_VK_BINDING_COUNT; binding++) {
        ossa_vk_buffer_destroy(device, &crowd->buffers[binding]);
    }
    ossa_release(&vulkan->options.allocator, crowd);
}

static ossa_result check_clips(const ossa_model *model, const ossa_vulkan_crowd_options *options,
                               ossa_report *report) {
    if (options->clip_count > UINT16_MAX) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "a crowd takes at most %d clips, not %u",
                         UINT16_MAX, options->clip_count);
    }
    for (uint32_t clip = 0; options->clips && clip < options->clip_count; clip++) {
        if (!ossa_model_accepts_clip(model, options->clips[clip])) {
            return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                             "clips[%u] was not baked for this model's skeleton", clip);
        }
    }
    return OSSA_OK;
}

static ossa_result too_large(const ossa_vk_device *device, const char *what, ossa_report *report) {
    return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                     "%s need more than the %u bytes that this device binds", what,
                     device->limits.maxStorageBufferRange);
}

static ossa_result upload(const ossa_model *model, const ossa_vulkan_crowd_options *options,
                          ossa_vulkan_crowd *crowd, ossa_report *report) {
    const ossa_vk_device *device = &crowd->vulkan->device;
    ossa_vk_buffer *data = &crowd->buffers[OSSA_VK_BINDING_DATA];
    ossa_vk_buffer_plan plan = {
        "ossa clips", ossa_vk_pack_crowd(model, options, NULL, &crowd->constants),
        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, OSSA_VK_DEVICE};
    if (plan.size > device->limits.maxStorageBufferRange) {
        return too_large(device, "the clips", report);
    }
    OSSA_TRY(ossa_vk_buffer_create(device, &plan, data, report));
    uint32_t *words = NULL;
    OSSA_TRY(ossa_vk_stage(crowd->vulkan, crowd, (ossa_vulkan_place){data->handle, 0}, plan.size,
                           &words, report));
    ossa_vk_pack_crowd(model, options, words, &crowd->constants);
    return OSSA_OK;
}

// The most joints on a way down from a root, counted up to `limit`.
static uint32_t longest_chain(const ossa_model *model, uint32_t limit) {
    const uint32_t *parents = ossa_model_parents(model);
    uint32_t longest = 0;
    for (uint32_t joint = 0; joint < ossa_model_joint_count(model) && longest < limit; joint++) {
        uint32_t length = 0;
        for (uint32_t above = joint; above != OSSA_NONE; above = parents[above]) {
            length++;
        }
        longest = ossa_max_u32(longest, length);
    }
    return longest;
}

// A workgroup has just enough warps for its characters' joints.
static ossa_result create_kernels(const ossa_model *model, ossa_vulkan_crowd *crowd,
                                  ossa_report *report) {
    const ossa_vk_device *device = &crowd->vulkan->device;
    struct ossa_vk_crowd_constants *constants = &crowd->constants;
    uint32_t most =
        ossa_min_u32(device->limits.maxComputeWorkGroupInvocations,
                     ossa_min_u32(device->limits.maxComputeWorkGroupSize[0], MOST_THREADS));
    uint32_t joint_count = ossa_max_u32(constants->joint_count, 1);
    constants->members = ossa_max_u32(most / joint_count, 1);
    uint32_t threads =
        ossa_min_u32((uint32_t)ossa_round_up(constants->members * joint_count, WARP_SIZE), most);
    constants->writes_joints |= joint_count > threads;
    for (uint32_t chain = longest_chain(model, threads); 1U << constants->rounds < chain;) {
        constants->rounds++;
    }
    const uint32_t workgroup_size[OSSA_VK_CONSTANT_COUNT] = {threads};
    OSSA_TRY(ossa_vk_kernel_create(device, animate_comp, sizeof animate_comp, workgroup_size,
                                   &crowd->animate, report));
    return ossa_vk_kernel_create(device, cull_comp, sizeof cull_comp, workgroup_size, &crowd->cull,
                                 report);
}

static ossa_result create_arrays(ossa_vulkan_crowd *crowd, ossa_report *report) {
    const ossa_vk_device *device = &crowd->vulkan->device;
    const struct ossa_vk_crowd_constants *counts = &crowd->constants;
    const struct {
        const char *name;
        VkDeviceSize stride;
    } arrays[OSSA_VK_BINDING_COUNT] = {
        [OSSA_VK_BINDING_CROWD_PALETTES] = {"ossa palettes",
                                            counts->slot_count * sizeof(ossa_matrix)},
        [OSSA_VK_BINDING_CROWD_CURVES] = {"ossa curves", counts->curve_count * sizeof(float)},
        [OSSA_VK_BINDING_JOINTS] = {"ossa joints", counts->writes_joints * counts->joint_count *
                                                       sizeof(ossa_matrix)},
        [OSSA_VK_BINDING_BOUNDS] = {"ossa bounds", sizeof(ossa_bounds)},
        [OSSA_VK_BINDING_CROWD_VISIBILITY] = {"ossa visibility", sizeof(uint32_t)}};
    VkDeviceSize widest = sizeof(ossa_vulkan_character);
    crowd->strides[OSSA_VK_BINDING_CHARACTERS] = widest;
    for (int binding = OSSA_VK_BINDING_CROWD_PALETTES; binding < OSSA_VK_BINDING_COUNT; binding++) {
        VkDeviceSize stride = crowd->strides[binding] = arrays[binding].stride;
        widest = stride > widest ? stride : widest;
        ossa_vk_buffer_plan plan = {
            arrays[binding].name, stride * crowd->character_count,
            VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT, OSSA_VK_DEVICE};
        OSSA_TRY(ossa_vk_buffer_create(device, &plan, &crowd->buffers[binding], report));
    }
    crowd->dispatch_limit =
        (uint32_t)((device->limits.maxStorageBufferRange - OSSA_VK_ALIGNMENT) / widest);
    return crowd->dispatch_limit > 0 ? OSSA_OK : too_large(device, "the joints", report);
}

static ossa_result fill(const ossa_model *model, const ossa_vulkan_crowd_options *options,
                        ossa_vulkan_crowd *crowd, ossa_report *report) {
    OSSA_TRY(upload(model, options, crowd, report));
    crowd->constants.writes_joints = options->joints;
    OSSA_TRY(create_kernels(model, crowd, report));
    return create_arrays(crowd, report);
}

ossa_result ossa_vulkan_crowd_create(ossa_vulkan *vulkan, const ossa_model *model,
                                     const ossa_vulkan_crowd_options *options,
                                     ossa_vulkan_crowd **crowd, ossa_report *report) {
    *crowd = NULL;
    ossa_vulkan_crowd_options chosen = ossa_vulkan_crowd_defaults();
    OSSA_TRY(ossa_read_options(options, &chosen, sizeof chosen, report));
    if (!chosen.clips) {
        chosen.clip_count = ossa_model_clip_count(model);
    }
    OSSA_TRY(check_clips(model, &chosen, report));
    ossa_vulkan_crowd *made = ossa_allocate(&vulkan->options.allocator, 1, sizeof *made);
    if (!made) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    made->vulkan = vulkan;
    made->character_count = chosen.character_count;
    ossa_result result = fill(model, &chosen, made, report);
    if (result != OSSA_OK) {
        ossa_vk_cancel_staging(vulkan, made);
        release_crowd(vulkan, made);
        return result;
    }
    *crowd = made;
    return OSSA_OK;
}

void ossa_vulkan_crowd_destroy(ossa_vulkan_crowd *crowd) {
    if (crowd) {
        ossa_vk_cancel_staging(crowd->vulkan, crowd);
        ossa_vk_retire(crowd->vulkan, &crowd->retiree, release_crowd);
    }
}

ossa_vulkan_crowd_info ossa_vulkan_crowd_describe(const ossa_vulkan_crowd *crowd) {
    const ossa_vk_buffer *buffers = crowd->buffers;
    return (ossa_vulkan_crowd_info){.palettes = buffers[OSSA_VK_BINDING_CROWD_PALETTES].handle,
                                    .curves = buffers[OSSA_VK_BINDING_CROWD_CURVES].handle,
                                    .joints = buffers[OSSA_VK_BINDING_JOINTS].handle,
                                    .bounds = buffers[OSSA_VK_BINDING_BOUNDS].handle,
                                    .visibility = buffers[OSSA_VK_BINDING_CROWD_VISIBILITY].handle};
}
