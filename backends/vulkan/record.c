// The order of a frame's commands and barriers, and the previous positions.
#include "state.h"

// Shell sort, since qsort may allocate. Runs usually arrive in order.
static void sort_runs(ossa_vk_run *runs, uint32_t count) {
    uint32_t gap = 1;
    while (gap < count / 3) {
        gap = 3 * gap + 1;
    }
    for (; gap > 0; gap /= 3) {
        for (uint32_t i = gap; i < count; i++) {
            for (uint32_t j = i;
                 j >= gap && runs[j - gap].vertices.first_vertex > runs[j].vertices.first_vertex;
                 j -= gap) {
                ossa_vk_run swapped = runs[j];
                runs[j] = runs[j - gap];
                runs[j - gap] = swapped;
            }
        }
    }
}

static ossa_result check_overlap(const ossa_vk_run *runs, uint32_t count, ossa_report *report) {
    for (uint32_t i = 1; i < count; i++) {
        ossa_vulkan_range before = runs[i - 1].vertices;
        if (before.first_vertex + before.vertex_count > runs[i].vertices.first_vertex) {
            return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                             "character %u of a group is posed twice in one frame", runs[i].first);
        }
    }
    return OSSA_OK;
}

static ossa_vk_copier output_copier(const ossa_vulkan *vulkan, VkCommandBuffer commands) {
    return (ossa_vk_copier){.device = &vulkan->device,
                            .commands = commands,
                            .from = vulkan->info.output_buffer,
                            .to = vulkan->info.output_buffer};
}

static void copy_to_previous(const ossa_vulkan_info *info, ossa_vk_copier *copier,
                             ossa_vulkan_range range) {
    VkDeviceSize stride = info->positions.stride;
    VkDeviceSize start = range.first_vertex * stride;
    VkDeviceSize distance = info->previous_positions.offset - info->positions.offset;
    ossa_vk_copy(copier, (VkBufferCopy){start, start + distance, range.vertex_count * stride});
}

// Only what moved last time differs from its previous position, so a character that stops moving
// costs one more copy and then nothing.
static void keep_previous_positions(ossa_vulkan *vulkan, VkCommandBuffer commands) {
    ossa_vk_copier copier = output_copier(vulkan, commands);
    for (uint32_t i = 0; i < vulkan->moved_count; i++) {
        copy_to_previous(&vulkan->info, &copier, vulkan->moved[i]);
    }
    ossa_vk_flush_copies(&copier);
    for (uint32_t i = 0; i < vulkan->run_count; i++) {
        vulkan->moved[i] = vulkan->runs[i].vertices;
    }
    vulkan->moved_count = vulkan->run_count;
}

// A character that appears has not moved.
static void start_previous_positions(ossa_vulkan *vulkan, VkCommandBuffer commands) {
    ossa_vk_copier copier = output_copier(vulkan, commands);
    bool waited = false;
    for (const ossa_vk_run *run = vulkan->runs; run < vulkan->runs + vulkan->run_count; run++) {
        ossa_vulkan_group *group = run->group;
        uint32_t stride = group->model->vertex_stride;
        for (uint32_t i = 0; i < run->count && group->unposed_count > 0; i++) {
            if (group->posed[run->first + i]) {
                continue;
            }
            if (!waited) {
                ossa_vk_barrier(&vulkan->device, commands,
                                ossa_vk_both(OSSA_VK_COMPUTE, OSSA_VK_TRANSFER), OSSA_VK_TRANSFER);
                waited = true;
            }
            group->posed[run->first + i] = true;
            group->unposed_count--;
            copy_to_previous(&vulkan->info, &copier,
                             (ossa_vulkan_range){run->vertices.first_vertex + i * stride, stride});
        }
    }
    ossa_vk_flush_copies(&copier);
}

static ossa_result record_frame(ossa_vulkan *vulkan, VkCommandBuffer commands,
                                ossa_report *report) {
    const ossa_vk_device *device = &vulkan->device;
    const ossa_vk_scope writers = ossa_vk_both(OSSA_VK_COMPUTE, OSSA_VK_TRANSFER);
    const bool keeps_previous = vulkan->options.previous_positions;
    const bool copies = vulkan->stagings || vulkan->moved_count > 0;
    ossa_vk_wait_for_readers(vulkan, commands);
    ossa_vk_record_uploads(vulkan, commands);
    if (keeps_previous) {
        keep_previous_positions(vulkan, commands);
    }
    if (copies) {
        ossa_vk_barrier(device, commands, OSSA_VK_TRANSFER, OSSA_VK_COMPUTE);
    }
    OSSA_TRY(ossa_vk_record_runs(vulkan, commands, report));
    if (keeps_previous && vulkan->run_count > 0) {
        start_previous_positions(vulkan, commands);
    }
    ossa_vk_barrier(device, commands, writers, ossa_vk_readers(vulkan));
    return OSSA_OK;
}

ossa_result ossa_vulkan_record(ossa_vulkan *vulkan, VkCommandBuffer commands, ossa_report *report) {
    OSSA_TRY(ossa_vk_require_frame(vulkan, report));
    sort_runs(vulkan->runs, vulkan->run_count);
    ossa_result result = check_overlap(vulkan->runs, vulkan->run_count, report);
    if (result == OSSA_OK) {
        ossa_vk_begin_label(&vulkan->device, commands, "ossa deform");
        result = record_frame(vulkan, commands, report);
        ossa_vk_end_label(&vulkan->device, commands);
    }
    vulkan->run_count = 0;
    return result;
}
