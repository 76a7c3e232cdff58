// The same work through ossa::vulkan and ossa::webgpu. The clock runs from submitting a number of
// frames until they have finished, since WebGPU need not have timestamps.
#include "bench.h"
#include "webgpu/device.h"

#include <stdio.h>

enum { VULKAN, WEBGPU, FRAMES = 40, TRIALS = 7 };

typedef struct work {
    const char *name;
    uint32_t count;
    ossa_gpu_layout layout;
    ossa_skinning skinning;
    bool skins; // or else it only poses
} work;

typedef struct side {
    ossa_gpu *gpu;
    ossa_gpu_model *uploaded;
    ossa_gpu_group *group;
    ossa_gpu_crowd *crowd;
    ossa_gpu_poses poses;
} side;

static side open_side(const crowd *c, const webgpu_device *webgpu, int api, work plan) {
    side s = {0};
    ossa_vulkan_options options = ossa_vulkan_defaults();
    options.layout = plan.layout;
    options.upload_capacity += plan.count * sizeof *c->characters;
    ossa_vulkan_reserve(&options, c->b->model, plan.skins ? plan.count : 0);
    ossa_gpu_options common = ossa_gpu_defaults();
    common.layout = plan.layout;
    common.capacity = (ossa_gpu_capacity){options.vertex_capacity, options.static_capacity,
                                          options.upload_capacity};
    ossa_vulkan_device device = gpu_handles(c->b->gpu);
    CHECK(api == VULKAN ? ossa_vulkan_create(&device, &options, &s.gpu, &bench_report)
                        : ossa_webgpu_create(webgpu->device, &common, &s.gpu, &bench_report));
    ossa_gpu_group_options group = ossa_gpu_group_defaults();
    group.character_count = plan.skins ? plan.count : 0;
    ossa_gpu_crowd_options animated = ossa_gpu_crowd_defaults();
    animated.character_count = plan.count;
    CHECK(ossa_gpu_model_create(s.gpu, c->b->model, &s.uploaded, &bench_report));
    CHECK(ossa_gpu_group_create(s.uploaded, &group, &s.group, &bench_report));
    CHECK(ossa_gpu_crowd_create(s.gpu, c->b->model, &animated, &s.crowd, &bench_report));
    return s;
}

static void record(side *s, const crowd *c, work plan, bool first, void *commands) {
    ossa_gpu_begin_frame(s->gpu);
    for (int frame = 0; frame < (first ? 1 : FRAMES); frame++) {
        ossa_gpu_crowd_job job = ossa_gpu_crowd_job_defaults();
        job.characters = first ? c->characters : NULL;
        job.skinning = plan.skinning;
        job.seconds = 1.0f / 60;
        if (first || !plan.skins) {
            CHECK(ossa_gpu_animate(s->crowd, commands, &job, &s->poses, &bench_report));
        }
        if (plan.skins) {
            CHECK(ossa_gpu_pose(s->group, &s->poses, &bench_report));
            CHECK(ossa_gpu_record(s->gpu, commands, &bench_report));
        }
    }
}

// Milliseconds a frame.
static double time_trial(side *s, const crowd *c, const webgpu_device *webgpu, int api, work plan,
                         bool first) {
    VkCommandBuffer buffer = VK_NULL_HANDLE;
    CHECK(api == VULKAN ? gpu_begin(c->b->gpu, &buffer, &bench_report) : OSSA_OK);
    void *commands = api == VULKAN ? (void *)buffer : webgpu_begin(webgpu);
    record(s, c, plan, first, commands);
    double started = bench_now();
    if (api == VULKAN) {
        CHECK(gpu_submit(c->b->gpu, buffer, &bench_report));
    } else {
        webgpu_submit(webgpu, commands);
        webgpu_wait(webgpu);
    }
    return (bench_now() - started) / FRAMES;
}

static void compare(const bench *b, const webgpu_device *webgpu, work plan) {
    plan.count = bench_scaled(b, plan.count);
    crowd c = crowd_create(b, (crowd_plan){plan.count, .gpu_animated = true});
    side sides[2] = {open_side(&c, webgpu, VULKAN, plan), open_side(&c, webgpu, WEBGPU, plan)};
    double best[2] = {INFINITY, INFINITY};
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        int api = trial % 2;
        double time = time_trial(&sides[api], &c, webgpu, api, plan, trial < 2);
        best[api] = trial < 2 ? INFINITY : fmin(best[api], time);
    }
    printf("%7u %-36s %8.3f %8.3f %6.2f\n", plan.count, plan.name, best[VULKAN], best[WEBGPU],
           best[WEBGPU] / best[VULKAN]);
    for (side *s = sides; s < sides + 2; s++) {
        ossa_gpu_crowd_destroy(s->crowd);
        ossa_gpu_group_destroy(s->group);
        ossa_gpu_model_destroy(s->uploaded);
        ossa_gpu_destroy(s->gpu);
    }
    crowd_destroy(&c);
}

void bench_webgpu(const bench *b) {
    static const work works[] = {
        {"skinned, full", 4000, OSSA_GPU_LAYOUT_FULL, OSSA_SKINNING_LINEAR, true},
        {"skinned, compact", 4000, OSSA_GPU_LAYOUT_COMPACT, OSSA_SKINNING_LINEAR, true},
        {"skinned, compact, dual quaternions", 4000, OSSA_GPU_LAYOUT_COMPACT,
         OSSA_SKINNING_DUAL_QUATERNION, true},
        {"posed", 250000, OSSA_GPU_LAYOUT_FULL, OSSA_SKINNING_LINEAR, false}};
    webgpu_device webgpu;
    if (webgpu_open(&webgpu, false, &bench_report) == OSSA_OK) {
        printf("\n%-44s %8s %8s %6s\n", "milliseconds", "Vulkan", "WebGPU", "ratio");
        for (size_t i = 0; i < sizeof works / sizeof *works; i++) {
            compare(b, &webgpu, works[i]);
        }
        bench_require(webgpu.error_count == 0, "WebGPU reported errors");
    } else {
        printf("\nWebGPU is left out: %s\n", bench_report.message);
    }
    webgpu_close(&webgpu);
}
