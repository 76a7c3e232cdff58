// Groups of characters: their places in the output buffer, and queueing their poses.
#include "base/options.h"
#include "rays.h"
#include "shaders/records.h"

#include <string.h>

void ossa_vulkan_group_fill_defaults(ossa_vulkan_group_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_vulkan_group_options, reserved, options, size, .character_count = 1);
}

static void release_group(ossa_vulkan *vulkan, void *object) {
    ossa_vulkan_group *group = object;
    ossa_vk_span_give_back(&vulkan->output_spans, &group->span);
    ossa_vk_ray_group_destroy(group);
    ossa_release(&vulkan->options.allocator, group->posed);
    ossa_release(&vulkan->options.allocator, group);
}

// A character without vertices never makes a run.
static uint32_t most_runs(const ossa_vulkan_group *group) {
    return group->model->vertex_stride > 0 ? group->character_count : 0;
}

static ossa_result reserve_runs(ossa_vulkan *vulkan, uint32_t count, ossa_report *report) {
    if (count <= vulkan->run_capacity) {
        return OSSA_OK;
    }
    const ossa_allocator *allocator = &vulkan->options.allocator;
    uint32_t capacity = ossa_max_u32(count, 2 * vulkan->run_capacity);
    ossa_vk_run *runs = ossa_allocate(allocator, capacity, sizeof *runs);
    ossa_vulkan_range *moved = ossa_allocate(allocator, capacity, sizeof *moved);
    if (!runs || !moved) {
        ossa_release(allocator, runs);
        ossa_release(allocator, moved);
        return OSSA_OUT_OF_MEMORY(report);
    }
    if (vulkan->runs) {
        memcpy(runs, vulkan->runs, vulkan->run_count * sizeof *runs);
        memcpy(moved, vulkan->moved, vulkan->moved_count * sizeof *moved);
    }
    ossa_release(allocator, vulkan->runs);
    ossa_release(allocator, vulkan->moved);
    vulkan->runs = runs;
    vulkan->moved = moved;
    vulkan->run_capacity = capacity;
    return OSSA_OK;
}

static ossa_result fill(ossa_vulkan_group *group, bool ray_traced, ossa_report *report) {
    ossa_vulkan *vulkan = group->model->vulkan;
    uint64_t vertex_count = (uint64_t)group->model->vertex_stride * group->character_count;
    if (!ossa_vk_span_take(&vulkan->output_spans, vertex_count, &group->span)) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "no room for %llu more vertices in a vertex_capacity of %u",
                         (unsigned long long)vertex_count, vulkan->options.vertex_capacity);
    }
    OSSA_TRY(reserve_runs(vulkan, vulkan->character_count + most_runs(group), report));
    if (vulkan->options.previous_positions) {
        group->unposed_count = most_runs(group);
        group->posed = ossa_allocate(&vulkan->options.allocator, most_runs(group), sizeof(bool));
        if (!group->posed) {
            return OSSA_OUT_OF_MEMORY(report);
        }
    }
    return ray_traced ? ossa_vk_ray_group_create(group, report) : OSSA_OK;
}

ossa_result ossa_vulkan_group_create(ossa_vulkan_model *model,
                                     const ossa_vulkan_group_options *options,
                                     ossa_vulkan_group **group, ossa_report *report) {
    *group = NULL;
    ossa_vulkan_group_options chosen = ossa_vulkan_group_defaults();
    OSSA_TRY(ossa_read_options(options, &chosen, sizeof chosen, report));
    ossa_vulkan *vulkan = model->vulkan;
    ossa_vulkan_group *made = ossa_allocate(&vulkan->options.allocator, 1, sizeof *made);
    if (!made) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    made->model = model;
    made->character_count = chosen.character_count;
    ossa_result result = fill(made, chosen.ray_traced, report);
    if (result != OSSA_OK) {
        release_group(vulkan, made);
        return result;
    }
    vulkan->character_count += most_runs(made);
    *group = made;
    return OSSA_OK;
}

void ossa_vulkan_group_destroy(ossa_vulkan_group *group) {
    if (!group) {
        return;
    }
    ossa_vulkan *vulkan = group->model->vulkan;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < vulkan->run_count; i++) {
        if (vulkan->runs[i].group != group) {
            vulkan->runs[kept++] = vulkan->runs[i];
        }
    }
    vulkan->run_count = kept;
    vulkan->character_count -= most_runs(group);
    ossa_vk_ray_group_withdraw(group);
    ossa_vk_retire(vulkan, &group->retiree, release_group);
}

ossa_vulkan_mesh ossa_vulkan_group_mesh(const ossa_vulkan_group *group, uint32_t character,
                                        uint32_t mesh) {
    if (character >= group->character_count || mesh >= group->model->mesh_count) {
        return (ossa_vulkan_mesh){0};
    }
    ossa_vulkan_mesh placed = group->model->meshes[mesh];
    placed.first_vertex += (uint32_t)group->span.start + character * placed.character_stride;
    return placed;
}

ossa_vulkan_range ossa_vulkan_group_range(const ossa_vulkan_group *group, uint32_t character) {
    uint32_t first = ossa_vulkan_group_mesh(group, character, 0).first_vertex;
    ossa_vulkan_mesh last = ossa_vulkan_group_mesh(group, character, group->model->mesh_count - 1);
    return (ossa_vulkan_range){first, last.first_vertex + last.vertex_count - first};
}

// Posing

void ossa_vulkan_poses_fill_defaults(ossa_vulkan_poses *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_vulkan_poses, device_visibility, options, size, .count = UINT32_MAX);
}

static ossa_result check_poses(const ossa_vulkan_poses *poses, ossa_report *report) {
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

static void point_at_device(const ossa_vulkan_poses *poses, ossa_vk_run *run) {
    const ossa_vulkan_model *model = run->group->model;
    VkDeviceSize palette = model->slot_count * sizeof(ossa_matrix);
    VkDeviceSize curves = model->curve_count * sizeof(float);
    run->inputs[OSSA_VK_PALETTES] = (ossa_vk_array){poses->device_palettes, palette, palette};
    if (curves > 0 && poses->device_curves.buffer) {
        run->inputs[OSSA_VK_CURVES] = (ossa_vk_array){poses->device_curves, curves, curves};
    }
    if (!run->group->ray_data) {
        run->inputs[OSSA_VK_VISIBILITY] = (ossa_vk_array){poses->device_visibility, 4, 4};
    }
}

// Each character's curves follow its palette, so that poses queued one by one form one array.
static ossa_result copy_to_ring(const ossa_vulkan_poses *poses, ossa_vk_run *run,
                                ossa_report *report) {
    const ossa_vulkan_model *model = run->group->model;
    size_t curve_count = poses->curves ? model->curve_count : 0;
    size_t palette_size = model->slot_count * sizeof(ossa_matrix);
    VkDeviceSize stride = ossa_vk_pose_size(model->slot_count, (uint32_t)curve_count);

    // The tasks are written when recording. Making sure of their room now lets only posing fail.
    ossa_vulkan *vulkan = model->vulkan;
    VkDeviceSize tasks = ((VkDeviceSize)vulkan->run_count + 1) * sizeof(struct ossa_vk_task);
    ossa_vk_upload upload;
    OSSA_TRY(ossa_vk_upload_take(vulkan, stride * run->count + tasks, &upload, report));
    vulkan->frames.ring_used -= tasks;

    for (size_t i = 0; i < run->count; i++) {
        uint8_t *to = upload.data + i * stride;
        memcpy(to, poses->palettes + i * model->slot_count, palette_size);
        if (curve_count > 0) {
            memcpy(to + palette_size, poses->curves + i * curve_count, curve_count * sizeof(float));
        }
    }
    run->inputs[OSSA_VK_PALETTES] = (ossa_vk_array){upload.place, palette_size, stride};
    if (curve_count > 0) {
        upload.place.offset += palette_size;
        run->inputs[OSSA_VK_CURVES] =
            (ossa_vk_array){upload.place, curve_count * sizeof(float), stride};
    }
    return OSSA_OK;
}

ossa_result ossa_vulkan_pose(ossa_vulkan_group *group, const ossa_vulkan_poses *poses,
                             ossa_report *report) {
    ossa_vulkan *vulkan = group->model->vulkan;
    ossa_vulkan_poses chosen = ossa_vulkan_poses_defaults();
    OSSA_TRY(ossa_read_options(poses, &chosen, sizeof chosen, report));
    OSSA_TRY(ossa_vk_require_frame(vulkan, report));
    if (chosen.first >= most_runs(group) || chosen.count == 0) {
        return OSSA_OK;
    }
    OSSA_TRY(check_poses(&chosen, report));
    if (vulkan->run_count == vulkan->character_count) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "a character is posed twice in one frame");
    }
    chosen.count = ossa_min_u32(chosen.count, group->character_count - chosen.first);
    uint32_t stride = group->model->vertex_stride;
    ossa_vk_run run = {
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
    if (ossa_vk_run_limit(vulkan, &run) == 0) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "one character needs more than the %u bytes that this device binds",
                         vulkan->device.limits.maxStorageBufferRange);
    }
    vulkan->runs[vulkan->run_count++] = run;
    if (group->ray_data) {
        ossa_vk_note_poses(group, &chosen);
    }
    return OSSA_OK;
}
