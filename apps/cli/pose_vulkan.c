#include "cli/pose_vulkan.h"

#include "cli/output.h"
#include "gpu/gpu.h"

#include <ossa/vulkan_readback.h>

typedef struct session {
    gpu_device *gpu;
    ossa_vulkan *vulkan;
    ossa_vulkan_model *uploaded;
    ossa_vulkan_group *group;
    ossa_vulkan_readback *readback;
} session;

static ossa_result open_session(const ossa_model *model, session *s, ossa_report *report) {
    GPU_TRY(gpu_create(NULL, &s->gpu, report));
    ossa_vulkan_device device = gpu_handles(s->gpu);
    ossa_vulkan_options options = ossa_vulkan_defaults();
    options.static_capacity = options.upload_capacity = options.vertex_capacity = 0;
    ossa_vulkan_reserve(&options, model, 1);
    GPU_TRY(ossa_vulkan_create(&device, &options, &s->vulkan, report));
    GPU_TRY(ossa_vulkan_model_create(s->vulkan, model, &s->uploaded, report));
    GPU_TRY(ossa_vulkan_group_create(s->uploaded, NULL, &s->group, report));
    ossa_vulkan_range vertices = ossa_vulkan_group_range(s->group, 0);
    ossa_vulkan_readback_options wanted = ossa_vulkan_readback_defaults();
    wanted.range_count = 1;
    wanted.ranges = &vertices;
    wanted.normals = true;
    return ossa_vulkan_readback_create(s->vulkan, &wanted, &s->readback, report);
}

static ossa_result deform(const session *s, const ossa_deform_job *job, ossa_report *report) {
    uint64_t frame = ossa_vulkan_begin_frame(s->vulkan);
    ossa_vulkan_poses poses = ossa_vulkan_poses_defaults();
    poses.skinning = job->skinning;
    poses.palettes = job->palette;
    poses.curves = job->curves;
    GPU_TRY(ossa_vulkan_pose(s->group, &poses, report));
    VkCommandBuffer commands;
    GPU_TRY(gpu_begin(s->gpu, &commands, report));
    GPU_TRY(ossa_vulkan_record(s->vulkan, commands, report));
    ossa_vulkan_readback_record(s->readback, commands);
    GPU_TRY(gpu_submit(s->gpu, commands, report));
    ossa_vulkan_finish_frame(s->vulkan, frame);
    ossa_vulkan_readback_fetch(s->readback, job->positions, job->normals, job->tangents);
    return OSSA_OK;
}

int cli_deform_on_vulkan(const ossa_model *model, const ossa_deform_job *job) {
    ossa_report report = {0};
    session s = {0};
    bool done = open_session(model, &s, &report) == OSSA_OK && deform(&s, job, &report) == OSSA_OK;
    ossa_vulkan_readback_destroy(s.readback);
    ossa_vulkan_group_destroy(s.group);
    ossa_vulkan_model_destroy(s.uploaded);
    ossa_vulkan_destroy(s.vulkan);
    gpu_destroy(s.gpu);
    return done ? CLI_DONE : cli_fail("%s", report.message);
}
