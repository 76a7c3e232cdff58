// The commands that pose and cull a crowd.
#include "crowd.h"

#include "base/options.h"

#include <string.h>

void ossa_vulkan_crowd_job_fill_defaults(ossa_vulkan_crowd_job *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_vulkan_crowd_job, views, options, size, .count = UINT32_MAX);
}

ossa_vulkan_view ossa_vulkan_view_from_matrix(const float clip_from_world[16]) {
    // The factors of a clip-space x, y, z and w in -w <= x <= w, -w <= y <= w and 0 <= z <= w.
    static const float sides[6][4] = {{1, 0, 0, 1},  {-1, 0, 0, 1}, {0, 1, 0, 1},
                                      {0, -1, 0, 1}, {0, 0, 1, 0},  {0, 0, -1, 1}};
    ossa_vulkan_view view;
    for (int side = 0; side < 6; side++) {
        float plane[4] = {0};
        for (int i = 0; i < 16; i++) {
            plane[i / 4] += sides[side][i % 4] * clip_from_world[i];
        }
        view.planes[side] = (ossa_vec4){plane[0], plane[1], plane[2], plane[3]};
    }
    return view;
}

static ossa_result check_job(const ossa_vulkan_crowd_job *job, ossa_report *report) {
    const char *fault = NULL;
    if (job->count > 0 && !job->characters) {
        fault = "characters is NULL";
    } else if (job->view_count > 0 && !job->views) {
        fault = "views is NULL";
    } else if (job->view_count > OSSA_VULKAN_MAX_VIEWS) {
        fault = "view_count is more than OSSA_VULKAN_MAX_VIEWS";
    }
    return fault ? OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "job: %s", fault) : OSSA_OK;
}

// As many of the crowd's characters as can be bound at once.
typedef struct slice {
    const ossa_vulkan_crowd *crowd;
    struct ossa_vk_crowd_constants constants;
    VkDescriptorBufferInfo buffers[OSSA_VK_BINDING_COUNT];
} slice;

static void bind_part(slice *s, int binding, ossa_vulkan_place place, VkDeviceSize size) {
    VkDeviceSize lead = place.offset % OSSA_VK_ALIGNMENT;
    s->buffers[binding] = (VkDescriptorBufferInfo){place.buffer, place.offset - lead,
                                                   size > 0 ? lead + size : VK_WHOLE_SIZE};
    s->constants.starts[binding] = (uint32_t)(lead / 4);
}

static ossa_vulkan_place place_of(const ossa_vulkan_crowd *crowd, int binding, uint32_t character) {
    return (ossa_vulkan_place){crowd->buffers[binding].handle, character * crowd->strides[binding]};
}

static ossa_result upload(slice *s, int binding, const void *data, size_t size,
                          ossa_report *report) {
    ossa_vk_upload part;
    OSSA_TRY(ossa_vk_upload_take(s->crowd->vulkan, size, &part, report));
    memcpy(part.data, data, size);
    bind_part(s, binding, part.place, size);
    return OSSA_OK;
}

static ossa_result run(const slice *s, VkCommandBuffer commands, VkPipeline kernel,
                       uint32_t per_workgroup, ossa_report *report) {
    ossa_vulkan *vulkan = s->crowd->vulkan;
    const ossa_vk_device *device = &vulkan->device;
    OSSA_TRY(ossa_vk_bind(vulkan, commands, kernel, s->buffers, report));
    device->CmdPushConstants(commands, device->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                             sizeof s->constants, &s->constants);
    ossa_vk_dispatch(device, commands, (s->constants.character_count - 1) / per_workgroup + 1);
    ossa_vk_barrier(device, commands, OSSA_VK_COMPUTE,
                    ossa_vk_both(OSSA_VK_COMPUTE, ossa_vk_readers(vulkan)));
    return OSSA_OK;
}

static ossa_result record_job(const ossa_vulkan_crowd *crowd, VkCommandBuffer commands,
                              const ossa_vulkan_crowd_job *job, ossa_report *report) {
    slice s = {.crowd = crowd, .constants = crowd->constants};
    s.constants.view_count = job->view_count;
    s.constants.dual_quaternions = job->skinning == OSSA_SKINNING_DUAL_QUATERNION;
    bind_part(&s, OSSA_VK_BINDING_DATA, place_of(crowd, OSSA_VK_BINDING_DATA, 0), 0);
    if (job->view_count > 0) {
        OSSA_TRY(upload(&s, OSSA_VK_BINDING_VIEWS, job->views, job->view_count * sizeof *job->views,
                        report));
    }
    for (uint32_t done = 0; done < job->count; done += s.constants.character_count) {
        uint32_t count = ossa_min_u32(job->count - done, crowd->dispatch_limit);
        s.constants.character_count = count;
        OSSA_TRY(upload(&s, OSSA_VK_BINDING_CHARACTERS, job->characters + done,
                        count * sizeof *job->characters, report));
        for (int array = OSSA_VK_BINDING_CROWD_PALETTES; array < OSSA_VK_BINDING_COUNT; array++) {
            bind_part(&s, array, place_of(crowd, array, job->first + done),
                      count * crowd->strides[array]);
        }
        OSSA_TRY(run(&s, commands, crowd->animate, s.constants.members, report));
        if (job->view_count > 0) {
            OSSA_TRY(run(&s, commands, crowd->cull, OSSA_VK_CULL_SIZE, report));
        }
    }
    return OSSA_OK;
}

static ossa_vulkan_poses poses_of(const ossa_vulkan_crowd *crowd,
                                  const ossa_vulkan_crowd_job *job) {
    ossa_vulkan_poses poses = ossa_vulkan_poses_defaults();
    poses.first = job->first;
    poses.count = job->count;
    poses.skinning = job->skinning;
    poses.device_palettes = place_of(crowd, OSSA_VK_BINDING_CROWD_PALETTES, job->first);
    poses.device_curves = place_of(crowd, OSSA_VK_BINDING_CROWD_CURVES, job->first);
    if (job->view_count > 0) {
        poses.device_visibility = place_of(crowd, OSSA_VK_BINDING_CROWD_VISIBILITY, job->first);
    }
    return poses;
}

ossa_result ossa_vulkan_animate(ossa_vulkan_crowd *crowd, VkCommandBuffer commands,
                                const ossa_vulkan_crowd_job *job, ossa_vulkan_poses *poses,
                                ossa_report *report) {
    ossa_vulkan *vulkan = crowd->vulkan;
    const ossa_vk_device *device = &vulkan->device;
    ossa_vulkan_crowd_job chosen = ossa_vulkan_crowd_job_defaults();
    OSSA_TRY(ossa_read_options(job, &chosen, sizeof chosen, report));
    chosen.first = ossa_min_u32(chosen.first, crowd->character_count);
    chosen.count = ossa_min_u32(chosen.count, crowd->character_count - chosen.first);
    OSSA_TRY(check_job(&chosen, report));
    OSSA_TRY(ossa_vk_require_frame(vulkan, report));

    ossa_vk_begin_label(device, commands, "ossa animate");
    ossa_vk_wait_for_readers(vulkan, commands);
    if (vulkan->stagings) {
        ossa_vk_record_uploads(vulkan, commands);
        ossa_vk_barrier(device, commands, OSSA_VK_TRANSFER, OSSA_VK_COMPUTE);
    }
    ossa_result result = record_job(crowd, commands, &chosen, report);
    ossa_vk_end_label(device, commands);
    if (result == OSSA_OK && poses) {
        *poses = poses_of(crowd, &chosen);
    }
    return result;
}
