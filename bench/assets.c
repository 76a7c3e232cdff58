// The rows for baked files: how fast they open, and how small and exact their clips are.
#include "bench.h"

#include <ossa/io.h>
#include <ossa/pose.h>
#include <stdlib.h>

static const float probe_distance = 0.03f;   // metres from each joint, along each of its axes
static const float samples_per_second = 120; // so that most fall between keys

// Reads the file without baking it, which would take far longer still.
static void run_import(void *data) {
    const bench *b = data;
    ossa_report report = {0};
    ossa_scene *scene;
    bench_require(ossa_load_scene(b->path, NULL, &scene, &report), &report);
    ossa_scene_destroy(scene);
}

static void run_open(void *data) {
    const bench *b = data;
    ossa_report report = {0};
    size_t size;
    const void *bytes = ossa_model_bytes(b->model, &size);
    ossa_model *model;
    bench_require(ossa_model_open(bytes, size, NULL, &model, &report), &report);
    ossa_model_destroy(model);
}

static float probe_error(const ossa_matrix *played, const ossa_matrix *source) {
    static const ossa_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    float worst = 0;
    for (int a = 0; a < 3; a++) {
        float scale = ossa_vec3_length(ossa_matrix_column(source, a));
        ossa_vec3 probe = ossa_vec3_scale(axes[a], scale > 0 ? probe_distance / scale : 0);
        worst = fmaxf(worst, ossa_vec3_distance(ossa_matrix_apply_point(played, probe),
                                                ossa_matrix_apply_point(source, probe)));
    }
    return worst;
}

static uint32_t count_samples(const bench *b, uint32_t clip) {
    return (uint32_t)fminf(b->scene->clips[clip].duration * samples_per_second, 10000) + 2;
}

// Writes each joint's error at each sample, and returns the end of what it wrote.
static float *measure_clip(const bench *b, uint32_t clip, float *errors) {
    uint32_t joint_count = ossa_model_joint_count(b->model), samples = count_samples(b, clip);
    ossa_pose *pose = ossa_pose_init(b->model, bench_allocate(ossa_pose_size(b->model), 1));
    ossa_transform *locals = bench_allocate(joint_count, sizeof *locals);
    ossa_matrix *played = bench_allocate(2 * (size_t)joint_count, sizeof *played);
    ossa_matrix *source = played + joint_count;
    ossa_report report = {0};
    for (uint32_t s = 0; s < samples; s++) {
        float time = b->scene->clips[clip].duration * (float)s / (float)(samples - 1);
        ossa_sample(&b->context, b->model, ossa_model_clip(b->model, clip), time, pose);
        ossa_compose(&b->context, b->model, pose, NULL, played);
        ossa_scene_sample(b->scene, clip, time, locals);
        bench_require(ossa_scene_compose(b->scene, locals, source, &report), &report);
        for (uint32_t j = 0; j < joint_count; j++) {
            *errors++ = probe_error(&played[j], &source[ossa_model_joint(b->model, j).node]);
        }
    }
    free(pose);
    free(locals);
    free(played);
    return errors;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void add_error_rows(bench *b) {
    size_t count = 0;
    for (uint32_t c = 0; c < b->scene->clip_count; c++) {
        count += (size_t)count_samples(b, c) * ossa_model_joint_count(b->model);
    }
    float *errors = bench_allocate(count, sizeof *errors), *next = errors;
    for (uint32_t c = 0; c < b->scene->clip_count; c++) {
        next = measure_clip(b, c, next);
    }
    qsort(errors, count, sizeof *errors, compare_floats);
    size_t percentile = count / 100 * 99;
    bench_add(b, "clip-error", "mm, p99", errors[percentile] * 1e3, NAN, NULL);
    bench_add(b, "clip-error-max", "mm", errors[count - (count > 0)] * 1e3, NAN, NULL);
    free(errors);
}

void bench_assets(bench *b) {
    if (b->path && bench_wants(b, "open")) {
        bench_compare(
            b, (bench_row){
                   "open", "us", 1000, {run_open, b}, {run_import, b}, "reading the source file"});
    }
    uint32_t clip_count = ossa_model_clip_count(b->model);
    if (clip_count > 0 && bench_wants(b, "clip-size")) {
        double bytes = 0;
        for (uint32_t c = 0; c < clip_count; c++) {
            bytes += (double)ossa_clip_describe(ossa_model_clip(b->model, c)).bytes;
        }
        bench_add(b, "clip-size", "bytes/clip", bytes / clip_count, NAN, NULL);
    }
    if (clip_count > 0 && bench_wants(b, "clip-error")) {
        add_error_rows(b);
    }
}
