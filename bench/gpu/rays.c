// The cost of each step of a ray-traced frame, and what the policy saves.
#include "bench.h"
#include "gpu/probe.h"

#include <ossa/vulkan_rays.h>
#include <ossa/vulkan_readback.h>
#include <stdio.h>
#include <stdlib.h>

static ossa_vulkan_action always(void *action, const ossa_vulkan_candidate *candidate) {
    (void)candidate;
    return *(const ossa_vulkan_action *)action;
}

// OSSA_VULKAN_ACTION_SKIP leaves it to the default policy.
static ossa_vulkan_ray_counts update(const crowd *c, VkCommandBuffer commands,
                                     ossa_vulkan_action forced) {
    ossa_vulkan_policy policy = ossa_vulkan_policy_defaults();
    policy.decide = forced == OSSA_VULKAN_ACTION_SKIP ? NULL : always;
    policy.user = &forced;
    ossa_vulkan_ray_counts counts;
    CHECK(ossa_vulkan_record_rays(c->vulkan, commands, &policy, &counts, &bench_report));
    return counts;
}

static void time_frame(const bench *b, uint32_t count) {
    enum { SKIN, REFIT, REBUILD, COPY, POSE_ON_CPU, FETCH_ON_CPU };
    crowd c = crowd_create(b, (crowd_plan){count, .skinned = true, .ray_traced = true});
    ossa_vulkan_range last = ossa_vulkan_group_range(c.group, count - 1);
    ossa_vulkan_range all = {0, last.first_vertex + last.vertex_count};
    ossa_vulkan_readback_options wanted = ossa_vulkan_readback_defaults();
    wanted.range_count = 1;
    wanted.ranges = &all;
    ossa_vulkan_readback *readback;
    CHECK(ossa_vulkan_readback_create(c.vulkan, &wanted, &readback, &bench_report));
    ossa_stream positions = {bench_allocate(all.vertex_count, sizeof(ossa_vec3)), 0}, none = {0};
    stopwatch watch = {.b = b};
    while (watch.round < ROUNDS) {
        crowd_advance(&c, count, 1.0f / 60);
        VkCommandBuffer commands = stopwatch_begin(&watch);
        double started = bench_now();
        crowd_record(&c, commands);
        stopwatch_note(&watch, POSE_ON_CPU, started);
        started = bench_now();
        ossa_vulkan_readback_fetch(readback, positions, none, none);
        stopwatch_note(&watch, FETCH_ON_CPU, started);
        stopwatch_lap(&watch);
        update(&c, commands, OSSA_VULKAN_ACTION_REFIT);
        stopwatch_lap(&watch);
        update(&c, commands, OSSA_VULKAN_ACTION_REBUILD);
        stopwatch_lap(&watch);
        ossa_vulkan_readback_record(readback, commands);
        stopwatch_lap(&watch);
        stopwatch_end(&watch);
    }
    printf("%10u", count);
    for (uint32_t lap = SKIN; lap <= FETCH_ON_CPU; lap++) {
        printf(" %10.3f", stopwatch_median(&watch, lap));
    }
    printf(" %14.1f\n", stopwatch_median(&watch, REBUILD) / stopwatch_median(&watch, REFIT));
    free(positions.data);
    ossa_vulkan_readback_destroy(readback);
    crowd_destroy(&c);
}

void bench_frame(const bench *b) {
    printf("\ncharacters   skin, ms      refit    rebuild   readback   CPU pose  CPU fetch  "
           "rebuild/refit\n");
    time_frame(b, 1);
    time_frame(b, bench_scaled(b, 100));
    time_frame(b, bench_scaled(b, 1000));
}

// The characters appear in the rest pose, and then play. Half of them stand still after the first
// frame. Parallel rays look down on them at 45 degrees.
static void time_policy(const bench *b, const char *name, ossa_vulkan_action forced) {
    enum { SKIN, UPDATE, TOP_LEVEL, TRACE, FRAME_COUNT = 150 };
    uint32_t count = bench_scaled(b, 1000), side = bench_scaled(b, 4096);
    crowd c = crowd_create(b, (crowd_plan){count, .skinned = true, .ray_traced = true});
    gpu_buffer hits;
    gpu_probe *probe;
    CHECK(gpu_buffer_create(b->gpu, sizeof(gpu_probe_hit) * side * side,
                            VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, GPU_MEMORY_DEVICE, &hits,
                            &bench_report));
    CHECK(gpu_probe_create(b->gpu, count, hits.buffer, &probe, &bench_report));
    float height = 2 * c.spacing;
    gpu_probe_grid grid = {
        {0, height, -height}, {c.side, 0, 0}, {0, 0, c.side}, {0, -height, height}};
    crowd_rest(&c);
    ossa_vulkan_ray_counts counts = {0};
    stopwatch watch = {.b = b};
    while (watch.round < FRAME_COUNT) {
        VkCommandBuffer commands = stopwatch_begin(&watch);
        crowd_record(&c, commands);
        stopwatch_lap(&watch);
        counts = update(&c, commands, forced);
        stopwatch_lap(&watch);
        ossa_vulkan_write_instances(c.group, NULL, NULL, gpu_probe_instances(probe));
        gpu_probe_build(probe, commands);
        stopwatch_lap(&watch);
        gpu_probe_trace(probe, commands, &grid, side);
        stopwatch_lap(&watch);
        stopwatch_end(&watch);
        crowd_advance(&c, watch.round == 1 ? count : count / 2, 1.0f / 60);
    }
    double updating = stopwatch_mean(&watch, UPDATE), tracing = stopwatch_mean(&watch, TRACE);
    printf("%-14s %10.2f %8.2f %9.2f   %u, %u, %u\n", name, updating, tracing, updating + tracing,
           counts.skipped, counts.refitted, counts.rebuilt);
    gpu_probe_destroy(probe);
    gpu_buffer_destroy(b->gpu, &hits);
    crowd_destroy(&c);
}

void bench_policy(const bench *b) {
    printf(
        "\npolicy         update, ms    trace  together   last frame's skips, refits, rebuilds\n");
    time_policy(b, "always refit", OSSA_VULKAN_ACTION_REFIT);
    time_policy(b, "always rebuild", OSSA_VULKAN_ACTION_REBUILD);
    time_policy(b, "default", OSSA_VULKAN_ACTION_SKIP);
}
