// Times laps of a command buffer with timestamps.
#include "bench.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static void write_timestamp(const stopwatch *watch) {
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdWriteTimestamp(watch->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, watch->b->timestamps,
                        watch->lap_count);
    gpu_barrier(watch->commands, all, VK_ACCESS_MEMORY_WRITE_BIT, all,
                VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
}

VkCommandBuffer stopwatch_begin(stopwatch *watch) {
    CHECK(gpu_begin(watch->b->gpu, &watch->commands, &bench_report));
    vkCmdResetQueryPool(watch->commands, watch->b->timestamps, 0, MAX_LAPS + 1);
    watch->lap_count = 0;
    write_timestamp(watch);
    return watch->commands;
}

void stopwatch_lap(stopwatch *watch) {
    watch->lap_count++;
    write_timestamp(watch);
}

void stopwatch_end(stopwatch *watch) {
    const gpu_device *gpu = watch->b->gpu;
    CHECK(gpu_submit(gpu, watch->commands, &bench_report));
    uint64_t ticks[MAX_LAPS + 1];
    VkResult result = vkGetQueryPoolResults(
        gpu->device, watch->b->timestamps, 0, watch->lap_count + 1, sizeof ticks, ticks,
        sizeof *ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    CHECK(gpu_check(result, "reading the timestamps", &bench_report));
    for (uint32_t lap = 0; lap < watch->lap_count; lap++) {
        watch->milliseconds[lap][watch->round % TIMED_ROUNDS] =
            (double)(ticks[lap + 1] - ticks[lap]) * gpu->properties.limits.timestampPeriod / 1e6;
    }
    watch->round++;
}

double bench_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void stopwatch_note(stopwatch *watch, uint32_t lap, double started) {
    watch->milliseconds[lap][watch->round % TIMED_ROUNDS] = bench_now() - started;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double stopwatch_median(const stopwatch *watch, uint32_t lap) {
    double sorted[TIMED_ROUNDS];
    memcpy(sorted, watch->milliseconds[lap], sizeof sorted);
    qsort(sorted, TIMED_ROUNDS, sizeof *sorted, compare);
    return sorted[TIMED_ROUNDS / 2];
}

double stopwatch_mean(const stopwatch *watch, uint32_t lap) {
    double sum = 0;
    for (int round = 0; round < TIMED_ROUNDS; round++) {
        sum += watch->milliseconds[lap][round];
    }
    return sum / TIMED_ROUNDS;
}
