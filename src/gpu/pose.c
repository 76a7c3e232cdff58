// Queueing poses.
#include "base/options.h"
#include "gpu/state.h"

#include <string.h>

void ossa_gpu_poses_fill_defaults(ossa_gpu_poses *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_gpu_poses, device_visibility, options, size, .count = UINT32_MAX);
}

static ossa_result check_poses(const ossa_gpu_poses *poses, ossa_report *report) {
    const char *fault = NULL;
    bool on_device = poses->device_palettes.buffer;
    if (poses->skinning != OSSA_SKINNING_LINEAR &&
        poses->skinning != OSSA_SKINNING_DUAL_QUATERNION) {
        fault = "the skinning is unknown";
    } else if (on_device == (poses->palettes != NULL)) {
        fault = "give either palettes or device_palettes";
    } else if (on_device ? poses->curves != NULL
                         : poses->device_curves.buffer || poses->device_visibility.buffer) {
        fault = "the arrays must all be on the CPU or all on the device";
    } else if (poses->device_palettes.offset % 16 != 0 || poses->device_curves.offset % 4 != 0 ||
               poses->device_visibility.offset % 4 != 0) {
        fault = "a device offset is not aligned";
    }
    return fault ? OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "poses: %s", fault) : OSSA_OK;
}

static void point_at_device(const ossa_gpu_poses *poses, ossa_gpu_run *run) {
    const ossa_gpu_model *model = run->group->model;
    uint64_t palette = model->slot_count * sizeof(ossa_matrix);
    uint64_t curves = model->curve_count * sizeof(float);
    run->inputs[OSSA_GPU_PALETTES] = (ossa_gpu_array){poses->device_palettes, palette, palette};
    if (curves > 0 && poses->device_curves.buffer) {
        run->inputs[OSSA_GPU_CURVES] = (ossa_gpu_array){poses->device_curves, curves, curves};
    }
    run->guarded = run->group->ray_data != NULL;
    if (!run->guarded) {
        run->inputs[OSSA_GPU_VISIBILITY] = (ossa_gpu_array){poses->device_visibility, 4, 4};
    }
}

// Each character's curves follow its palette, so that poses queued one by one form one array.
static ossa_result copy_to_ring(const ossa_gpu_poses *poses, ossa_gpu_run *run,
                                ossa_report *report) {
    const ossa_gpu_model *model = run->group->model;
    size_t curve_count = poses->curves ? model->curve_count : 0;
    size_t palette_size = model->slot_count * sizeof(ossa_matrix);
    uint64_t stride = ossa_gpu_pose_size(model->slot_count, (uint32_t)curve_count);

    // The tasks are written when recording. Making sure of their room now lets only posing fail.
    ossa_gpu *gpu = model->gpu;
    uint64_t tasks = gpu->task_bytes + ossa_gpu_task_size(run->group, run->count);
    ossa_gpu_upload upload;
    OSSA_TRY(ossa_gpu_check_upload(gpu, stride * run->count + tasks, report));
    OSSA_TRY(ossa_gpu_take_upload(gpu, stride * run->count, &upload, report));

    for (size_t i = 0; i < run->count; i++) {
        uint8_t *to = upload.data + i * stride;
        memcpy(to, poses->palettes + i * model->slot_count, palette_size);
        if (curve_count > 0) {
            memcpy(to + palette_size, poses->curves + i * curve_count, curve_count * sizeof(float));
        }
    }
    run->inputs[OSSA_GPU_PALETTES] = (ossa_gpu_array){upload.place, palette_size, stride};
    if (curve_count > 0) {
        upload.place.offset += palette_size;
        run->inputs[OSSA_GPU_CURVES] =
            (ossa_gpu_array){upload.place, curve_count * sizeof(float), stride};
    }
    return OSSA_OK;
}

ossa_result ossa_gpu_pose(ossa_gpu_group *group, const ossa_gpu_poses *poses, ossa_report *report) {
    ossa_gpu *gpu = group->model->gpu;
    ossa_gpu_poses chosen = ossa_gpu_poses_defaults();
    OSSA_TRY(ossa_read_options(poses, &chosen, sizeof chosen, report));
    OSSA_TRY(ossa_gpu_require_frame(gpu, report));
    if (chosen.first >= group->character_count || group->model->vertex_stride == 0 ||
        chosen.count == 0) {
        return OSSA_OK;
    }
    OSSA_TRY(check_poses(&chosen, report));
    if (gpu->run_count == gpu->character_count) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "a character is posed twice in one frame");
    }
    chosen.count = ossa_min_u32(chosen.count, group->character_count - chosen.first);
    uint32_t stride = group->model->vertex_stride;
    ossa_gpu_run run = {
        .group = group,
        .first = chosen.first,
        .count = chosen.count,
        .vertices = {(uint32_t)group->span.start + chosen.first * stride, chosen.count * stride},
        .skinning = chosen.skinning};
    if (chosen.palettes) {
        OSSA_TRY(copy_to_ring(&chosen, &run, report));
    } else {
        point_at_device(&chosen, &run);
    }
    if (ossa_gpu_run_limit(gpu, &run) == 0) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "one character needs more than the %u bytes that this device binds",
                         gpu->driver.max_binding_size);
    }
    gpu->runs[gpu->run_count++] = run;
    gpu->task_bytes += ossa_gpu_task_size(group, run.count);
    if (group->ray_data) {
        gpu->extension.tracer->note_poses(group, &chosen);
    }
    return OSSA_OK;
}
