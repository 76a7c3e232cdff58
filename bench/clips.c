// The rows for where clips come from: packed, expanded, by the thousand, and bound by name.
#include "crowd.h"

#include <ossa/library.h>
#include <ossa/pose.h>
#include <ossa/reduce.h>
#include <stdio.h>
#include <stdlib.h>

enum { MANY_CLIPS = 2000, SAMPLES_PER_CLIP = 64 };

typedef struct opening {
    const ossa_model *model;
    size_t budget;
} opening;

static ossa_model *reopen(opening from) {
    ossa_open_options options = ossa_open_defaults();
    options.expansion_budget = from.budget;
    ossa_report report = {0};
    size_t size;
    const void *bytes = ossa_model_bytes(from.model, &size);
    ossa_model *opened;
    bench_require(ossa_model_open(bytes, size, &options, &opened, &report), &report);
    return opened;
}

static void run_open(void *data) {
    ossa_model_destroy(reopen(*(const opening *)data));
}

static void add_expansion_rows(bench *b) {
    opening openings[2] = {{b->model, OSSA_EXPANSION_BUDGET}, {b->model, 0}};
    double seconds[2];
    bench_time((bench_work[]){{run_open, &openings[0]}, {run_open, &openings[1]}}, 2, b->seconds,
               seconds);
    bench_add(b, "expand", "ms", (seconds[0] - seconds[1]) * 1e3, NAN, NULL);
    bench_add(b, "expand-size", "kB", (double)ossa_model_expanded_size(b->model) / 1e3, NAN, NULL);
}

static void compare_reopened(bench *b, const char *name, opening from) {
    if (!bench_wants(b, name)) {
        return;
    }
    bench other = *b;
    other.model = reopen(from);
    bench_compare_crowd(&other, name, BENCH_BLENDED, false);
    if (from.budget > 0) {
        char size_name[64];
        snprintf(size_name, sizeof size_name, "%s-size", name);
        bench_add(b, size_name, "kB expanded", (double)ossa_model_expanded_size(other.model) / 1e3,
                  NAN, NULL);
    }
    b->failed |= other.failed;
    ossa_model_destroy(other.model);
}

// Copies of the model's clips: to a cache they are all different. Baking keeps the bytes of a clip
// that comes from a model unchanged, which makes this quick.
static ossa_model *multiply_clips(const bench *b) {
    ossa_report report = {0};
    ossa_scene *scene;
    bench_require(ossa_scene_from_model(b->model, NULL, &scene, &report), &report);
    for (uint32_t c = 0,
                  missing = scene->clip_count < MANY_CLIPS ? MANY_CLIPS - scene->clip_count : 0;
         c < missing; c++) {
        ossa_scene_clip copy = scene->clips[c];
        ossa_scene_add_clip(scene, &copy);
    }
    ossa_model *model;
    bench_require(ossa_bake_model(scene, NULL, &model, &report), &report);
    ossa_scene_destroy(scene);
    return model;
}

typedef struct sampler {
    const bench *b;
    const ossa_model *model;
    const ossa_library *library; // NULL for the model's own clips
    ossa_pose *pose;
} sampler;

static void sample_one(const sampler *s, uint32_t index, uint64_t *random) {
    const ossa_clip *clip =
        s->library ? ossa_library_clip(s->library, index) : ossa_model_clip(s->model, index);
    float time = bench_random(random) * ossa_clip_describe(clip).duration;
    ossa_sample(&s->b->context, s->model, clip, time, s->pose);
}

static void run_samples(void *data) {
    const sampler *s = data;
    uint64_t random = 3;
    for (uint32_t i = 0; i < ossa_model_clip_count(s->model) * SAMPLES_PER_CLIP; i++) {
        sample_one(s, i / SAMPLES_PER_CLIP, &random);
    }
}

// The two bakes round apart, within their tolerance.
static void check_samplers(bench *b, const char *name, const sampler sides[2]) {
    double worst = 0;
    for (uint32_t clip = 0; clip < ossa_model_clip_count(b->model); clip++) {
        sample_one(&sides[0], clip, &(uint64_t){clip});
        sample_one(&sides[1], clip, &(uint64_t){clip});
        for (uint32_t j = 0; j < ossa_model_joint_count(sides->model); j++) {
            float dot = ossa_quat_dot(ossa_pose_joint(sides[0].pose, j).rotation,
                                      ossa_pose_joint(sides[1].pose, j).rotation);
            worst = fmax(worst, 1 - fabsf(dot));
        }
    }
    bench_check(b, name, worst, 1e-3);
}

// `model` has the same clips, baked for itself.
static void compare_bound(bench *b, const char *name, ossa_model *model) {
    ossa_report report = {0};
    ossa_library *library;
    bench_require(ossa_library_bind(model, b->model, NULL, &library, &report), &report);
    sampler sides[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = (sampler){b, model, i == 0 ? library : NULL,
                             ossa_pose_init(model, bench_allocate(ossa_pose_size(model), 1))};
    }
    check_samplers(b, name, sides);
    double joints =
        (double)ossa_model_clip_count(model) * SAMPLES_PER_CLIP * ossa_model_joint_count(model);
    bench_compare(b, (bench_row){name,
                                 "ns/joint",
                                 joints,
                                 {run_samples, &sides[0]},
                                 {run_samples, &sides[1]},
                                 "its own clips"});
    free(sides[0].pose);
    free(sides[1].pose);
    ossa_library_destroy(library);
    ossa_model_destroy(model);
}

static ossa_model *bake_variant(const bench *b, bool reduced) {
    ossa_report report = {0};
    ossa_scene *scene = bench_load_scene(b);
    ossa_model *model;
    if (reduced) {
        bench_require(ossa_bake_reduced(scene, NULL, &model, &report), &report);
    } else {
        ossa_scene_add_joint(scene, "socket", scene->node_count / 2, ossa_vec3_make(0, 0, 0));
        bench_require(ossa_bake_model(scene, NULL, &model, &report), &report);
    }
    ossa_scene_destroy(scene);
    return model;
}

void bench_clips(bench *b) {
    if (bench_wants(b, "expand")) {
        add_expansion_rows(b);
    }
    compare_reopened(b, "crowd-packed", (opening){b->model, 0});
    if (bench_wants(b, "clips-2000") || bench_wants(b, "clips-2000-packed") ||
        bench_wants(b, "clips-2000-whole")) {
        ossa_model *many = multiply_clips(b);
        compare_reopened(b, "clips-2000", (opening){many, OSSA_EXPANSION_BUDGET});
        compare_reopened(b, "clips-2000-packed", (opening){many, 0});
        compare_reopened(b, "clips-2000-whole", (opening){many, SIZE_MAX});
        ossa_model_destroy(many);
    }
    if (bench_wants(b, "bound")) {
        compare_bound(b, "bound", bake_variant(b, false));
    }
    if (bench_wants(b, "bound-reduced")) {
        compare_bound(b, "bound-reduced", bake_variant(b, true));
    }
}
