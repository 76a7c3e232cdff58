// Crowds that are posed, culled and skinned on the GPU.
#include "bench.h"

#include <stdio.h>

static ossa_vulkan_poses animate(const crowd *c, VkCommandBuffer commands,
                                 const ossa_vulkan_view *view) {
    ossa_vulkan_crowd_job all = ossa_vulkan_crowd_job_defaults();
    all.characters = c->characters;
    all.view_count = view != NULL;
    all.views = view;
    ossa_vulkan_poses poses;
    CHECK(ossa_vulkan_animate(c->on_gpu, commands, &all, &poses, &bench_report));
    return poses;
}

static void time_posing(const bench *b, uint32_t count) {
    enum { POSE, UPLOAD_ON_CPU };
    crowd c = crowd_create(b, (crowd_plan){count, .gpu_animated = true});
    stopwatch watch = {.b = b};
    while (watch.round < ROUNDS) {
        VkCommandBuffer commands = stopwatch_begin(&watch);
        ossa_vulkan_begin_frame(c.vulkan);
        double started = bench_now();
        animate(&c, commands, NULL);
        stopwatch_note(&watch, UPLOAD_ON_CPU, started);
        stopwatch_lap(&watch);
        stopwatch_end(&watch);
    }
    double time = stopwatch_median(&watch, POSE);
    printf("%7u posed: %.3f ms, %.0f GB/s of palettes; the CPU uploads in %.3f ms; error %.1e\n",
           count, time,
           (double)count * ossa_model_slot_count(b->model) * sizeof(ossa_matrix) / time / 1e6,
           stopwatch_median(&watch, UPLOAD_ON_CPU), crowd_palette_error(&c));
    crowd_destroy(&c);
}

static void time_skinning(const bench *b, uint32_t count, bool culled) {
    enum { POSE, SKIN };
    crowd c = crowd_create(
        b, (crowd_plan){count, OSSA_VULKAN_LAYOUT_COMPACT, .skinned = true, .gpu_animated = true});
    ossa_vulkan_view far_quarter = {{{1, 0, 0, -c.side / 2}, {0, 0, 1, -c.side / 2}}};
    stopwatch watch = {.b = b};
    while (watch.round < ROUNDS) {
        VkCommandBuffer commands = stopwatch_begin(&watch);
        ossa_vulkan_begin_frame(c.vulkan);
        ossa_vulkan_poses poses = animate(&c, commands, culled ? &far_quarter : NULL);
        stopwatch_lap(&watch);
        CHECK(ossa_vulkan_pose(c.group, &poses, &bench_report));
        CHECK(ossa_vulkan_record(c.vulkan, commands, &bench_report));
        stopwatch_lap(&watch);
        stopwatch_end(&watch);
    }
    double posing = stopwatch_median(&watch, POSE), skinning = stopwatch_median(&watch, SKIN);
    printf("%7u posed and skinned%s: %.3f + %.3f = %.3f ms; error %.1e m\n", count,
           culled ? ", a quarter in view" : "", posing, skinning, posing + skinning,
           crowd_output_error(&c));
    crowd_destroy(&c);
}

void bench_animation(const bench *b) {
    printf("\nanimation, with two blended clips\n");
    time_posing(b, bench_scaled(b, 1000000));
    time_skinning(b, bench_scaled(b, 10000), false);
    time_skinning(b, bench_scaled(b, 10000), true);
}
