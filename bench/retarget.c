// Retargeting the model's poses onto the demo character, with and without planted feet.
#include "bench.h"
#include "demo/demo.h"

#include <ossa/retarget.h>
#include <stdlib.h>

enum { POSE_COUNT = 64 };

typedef struct retargeting {
    const bench *b;
    ossa_retargeter *retargeter;
    ossa_pose *sources[POSE_COUNT], *target;
    void *scratch;
} retargeting;

static ossa_pose *create_pose(const ossa_model *model) {
    return ossa_pose_init(model, bench_allocate(1, ossa_pose_size(model)));
}

static void retarget_all(void *data) {
    const retargeting *work = data;
    for (size_t p = 0; p < POSE_COUNT; p++) {
        ossa_retarget(&work->b->context, work->retargeter, work->sources[p], work->target,
                      work->scratch);
    }
}

// A model that is no humanoid has no row.
static void time_row(bench *b, const char *name, const ossa_model *target, bool plant_feet) {
    ossa_retarget_options options = ossa_retarget_defaults();
    options.plant_feet = plant_feet;
    retargeting work = {.b = b};
    ossa_humanoid humanoid;
    if (!bench_wants(b, name) || ossa_find_humanoid(b->model, NULL, &humanoid, NULL) != OSSA_OK) {
        return;
    }
    ossa_report report = {0};
    bench_require(ossa_retargeter_create(b->model, target, &options, &work.retargeter, &report),
                  &report);
    work.target = create_pose(target);
    work.scratch = bench_allocate(1, ossa_retargeter_describe(work.retargeter).scratch_size);
    uint64_t seed = 1;
    for (size_t p = 0; p < POSE_COUNT; p++) {
        float choice = bench_random(&seed) * (float)ossa_model_clip_count(b->model);
        const ossa_clip *clip = ossa_model_clip(b->model, (uint32_t)choice);
        float time = bench_random(&seed) * ossa_clip_describe(clip).duration;
        work.sources[p] = create_pose(b->model);
        ossa_sample(&b->context, b->model, clip, time, work.sources[p]);
    }
    bench_compare(b, (bench_row){name, "ns/pose", POSE_COUNT, .ossa = {retarget_all, &work}});
    for (size_t p = 0; p < POSE_COUNT; p++) {
        free(work.sources[p]);
    }
    free(work.target);
    free(work.scratch);
    ossa_retargeter_destroy(work.retargeter);
}

void bench_retarget(bench *b) {
    if (!bench_wants(b, "retarget") && !bench_wants(b, "retarget-free-feet")) {
        return;
    }
    ossa_report report = {0};
    ossa_scene *scene;
    ossa_model *target;
    bench_require(demo_create_character(NULL, &scene, &report), &report);
    scene->clip_count = 0;
    // Onto its own skeleton a pose would only be copied.
    scene->nodes[ossa_scene_find_node(scene, "head")].rest.translation.y *= 1.1f;
    bench_require(ossa_bake_model(scene, NULL, &target, &report), &report);
    time_row(b, "retarget", target, true);
    time_row(b, "retarget-free-feet", target, false);
    ossa_model_destroy(target);
    ossa_scene_destroy(scene);
}
