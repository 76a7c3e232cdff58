// Crowds that are posed, culled and skinned on the GPU.
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

static const float frame_seconds = 1.0f / 60;

// The characters stay on the device after the first frame, and `job` has what changes. The CPU
// follows the last character's clocks, for the check.
static ossa_vulkan_poses animate(crowd *c, const stopwatch *watch, ossa_gpu_crowd_job job) {
    bool uploads_all = job.characters || watch->round == 0;
    job.characters = uploads_all ? c->characters : NULL;
    job.seconds = uploads_all ? 0 : frame_seconds;
    for (int i = 0; i < OSSA_GPU_LAYER_COUNT; i++) {
        ossa_gpu_layer *layer = &c->characters[c->count - 1].layers[i];
        float duration = ossa_clip_describe(ossa_model_clip(c->b->model, layer->clip)).duration;
        layer->time = duration > 0 ? fmodf(layer->time + job.seconds, duration) : 0;
    }
    ossa_vulkan_poses poses;
    CHECK(ossa_vulkan_animate(c->on_gpu, watch->commands, &job, &poses, &bench_report));
    return poses;
}

// One character in a hundred, and others in each frame, starts a clip and is put in its place.
static void plan_changes(const crowd *c, uint32_t round, uint32_t count, ossa_gpu_move *moves,
                         ossa_gpu_cue *cues) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = 100 * i + round % 99;
        const ossa_gpu_character *own = &c->characters[index];
        moves[i] = (ossa_gpu_move){index, own->position, own->scale, own->rotation};
        cues[i] = (ossa_gpu_cue){
            .character = index, .play = c->characters[index + 1].layers[0], .speed = 1};
    }
}

static void time_posing(const bench *b, uint32_t count, bool uploads_all) {
    enum { POSE, UPLOAD_ON_CPU };
    crowd c = crowd_create(b, (crowd_plan){count, .gpu_animated = true});
    ossa_gpu_crowd_job job = ossa_gpu_crowd_job_defaults();
    ossa_gpu_move *moves = bench_allocate(count / 100, sizeof *moves);
    ossa_gpu_cue *cues = bench_allocate(count / 100, sizeof *cues);
    job.characters = uploads_all ? c.characters : NULL;
    job.move_count = job.cue_count = uploads_all ? 0 : count / 100;
    job.moves = moves;
    job.cues = cues;
    stopwatch watch = {.b = b};
    while (watch.round < ROUNDS) {
        plan_changes(&c, watch.round, job.move_count, moves, cues);
        stopwatch_begin(&watch);
        double started = bench_now();
        ossa_gpu_begin_frame(c.vulkan);
        animate(&c, &watch, job);
        stopwatch_note(&watch, UPLOAD_ON_CPU, started);
        stopwatch_lap(&watch);
        stopwatch_end(&watch);
    }
    double upload = stopwatch_median(&watch, UPLOAD_ON_CPU), time = stopwatch_median(&watch, POSE);
    printf("%7u posed, %s: %.3f on the CPU + %.3f = %.3f ms; %.0f GB/s of palettes; error %.1e\n",
           count, uploads_all ? "all uploaded" : "1% changed", upload, time, upload + time,
           (double)count * ossa_model_slot_count(b->model) * sizeof(ossa_matrix) / time / 1e6,
           crowd_palette_error(&c));
    free(cues);
    free(moves);
    crowd_destroy(&c);
}

static void time_skinning(const bench *b, uint32_t count, bool culled) {
    enum { POSE, SKIN, RECORD_ON_CPU };
    crowd c = crowd_create(
        b, (crowd_plan){count, OSSA_VULKAN_LAYOUT_COMPACT, .skinned = true, .gpu_animated = true});
    ossa_vulkan_view far_quarter = {{{1, 0, 0, -c.side / 2}, {0, 0, 1, -c.side / 2}}};
    ossa_gpu_crowd_job job = ossa_gpu_crowd_job_defaults();
    job.view_count = culled;
    job.views = &far_quarter;
    stopwatch watch = {.b = b};
    while (watch.round < ROUNDS) {
        VkCommandBuffer commands = stopwatch_begin(&watch);
        double started = bench_now();
        ossa_vulkan_begin_frame(c.vulkan);
        ossa_vulkan_poses poses = animate(&c, &watch, job);
        stopwatch_lap(&watch);
        CHECK(ossa_vulkan_pose(c.group, &poses, &bench_report));
        CHECK(ossa_vulkan_record(c.vulkan, commands, &bench_report));
        stopwatch_note(&watch, RECORD_ON_CPU, started);
        stopwatch_lap(&watch);
        stopwatch_end(&watch);
    }
    double posing = stopwatch_median(&watch, POSE), skinning = stopwatch_median(&watch, SKIN);
    double recording = stopwatch_median(&watch, RECORD_ON_CPU);
    printf("%7u posed and skinned%s: %.3f on the CPU + %.3f + %.3f = %.3f ms; error %.1e m\n",
           count, culled ? ", a quarter in view" : "", recording, posing, skinning,
           recording + posing + skinning, crowd_output_error(&c));
    crowd_destroy(&c);
}

void bench_animation(const bench *b) {
    printf("\nanimation, with two blended clips\n");
    time_posing(b, bench_scaled(b, 1000000), false);
    time_posing(b, bench_scaled(b, 1000000), true);
    time_skinning(b, bench_scaled(b, 10000), false);
    time_skinning(b, bench_scaled(b, 10000), true);
}
