// How long the GPU took over each step of a frame.
#include "render/renderer.h"

// One timestamp starts the frame, and one ends each step.
enum { QUERY_COUNT = RENDER_STEP_COUNT + 1 };

ossa_result render_create_timer(render_renderer *renderer, ossa_report *report) {
    const gpu_device *gpu = renderer->gpu;
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = QUERY_COUNT};
    if (gpu->properties.limits.timestampComputeAndGraphics) {
        GPU_TRY_VK(vkCreateQueryPool(gpu->device, &info, NULL, &renderer->timestamps), report);
    }
    return OSSA_OK;
}

static void stamp_up_to(render_renderer *renderer, uint32_t count, VkCommandBuffer commands) {
    while (renderer->timestamps && renderer->timestamp_count < count) {
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, renderer->timestamps,
                            renderer->timestamp_count++);
    }
}

void render_start_timer(render_renderer *renderer, VkCommandBuffer commands) {
    if (renderer->timestamps) {
        vkCmdResetQueryPool(commands, renderer->timestamps, 0, QUERY_COUNT);
    }
    renderer->timestamp_count = 0;
    stamp_up_to(renderer, 1, commands);
}

void render_mark_time(render_renderer *renderer, render_step finished, VkCommandBuffer commands) {
    stamp_up_to(renderer, (uint32_t)finished + 2, commands);
}

bool render_read_times(const render_renderer *renderer, double seconds[RENDER_STEP_COUNT]) {
    uint64_t ticks[QUERY_COUNT];
    if (renderer->timestamp_count < QUERY_COUNT ||
        vkGetQueryPoolResults(renderer->gpu->device, renderer->timestamps, 0, QUERY_COUNT,
                              sizeof ticks, ticks, sizeof ticks[0],
                              VK_QUERY_RESULT_64_BIT) != VK_SUCCESS) {
        return false;
    }
    for (int step = 0; step < RENDER_STEP_COUNT; step++) {
        uint64_t span = ticks[step + 1] > ticks[step] ? ticks[step + 1] - ticks[step] : 0;
        seconds[step] = (double)span * renderer->gpu->properties.limits.timestampPeriod * 1e-9;
    }
    return true;
}
