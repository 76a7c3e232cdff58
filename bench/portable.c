// The crowd row with the runtime alone, for platforms that the whole benchmark does not build on.
// It plays a .ossa file from its input, and prints the best frame's nanoseconds a joint.
#include "crowd.h"

#include <ossa/pose.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_CHARACTERS = 1000, LARGEST_FILE = 1 << 24 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double time_frames(const ossa_model *model, ossa_batch batch, uint32_t count, long frames,
                          void *scratch) {
    static bench_layer playing[2 * MOST_CHARACTERS];
    static ossa_clip_layer layers[2 * MOST_CHARACTERS];
    bench_choose_layers(model, playing, count);
    batch.layers_per_character = 2;
    batch.layers = layers;
    ossa_context context = ossa_context_fastest();
    double best = INFINITY;
    for (long frame = 0; frame < frames; frame++) {
        for (uint32_t i = 0; i < 2 * count; i++) {
            bench_advance(&playing[i]);
            layers[i] = (ossa_clip_layer){ossa_model_clip(model, playing[i].clip), playing[i].time,
                                          playing[i].weight};
        }
        double start = now();
        ossa_animate(&context, model, &batch, 0, count, scratch);
        best = fmin(best, now() - start);
    }
    return best;
}

int main(int count, char **words) {
    long characters = count >= 3 ? strtol(words[1], NULL, 10) : 0;
    if (characters < 1 || characters > MOST_CHARACTERS) {
        fputs("usage: ossa_bench_portable CHARACTERS FRAMES [packed] < MODEL.ossa\n", stderr);
        return 2;
    }
    static _Alignas(64) uint8_t file[LARGEST_FILE];
    size_t size = fread(file, 1, sizeof file, stdin);
    ossa_open_options options = ossa_open_defaults();
    options.expansion_budget = count > 3 ? 0 : OSSA_EXPANSION_BUDGET;
    ossa_report report = {0};
    ossa_model *model;
    if (ossa_model_open(file, size, &options, &model, &report) != OSSA_OK) {
        fprintf(stderr, "%s\n", report.message);
        return 1;
    }
    ossa_batch batch = ossa_batch_defaults();
    batch.palettes = calloc((size_t)characters * ossa_model_slot_count(model), sizeof(ossa_matrix));
    void *scratch = malloc(ossa_animate_scratch_size(model));
    bool ready = batch.palettes && scratch;
    if (ready) {
        double best =
            time_frames(model, batch, (uint32_t)characters, strtol(words[2], NULL, 10), scratch);
        printf("%.2f\n", best / (double)characters / ossa_model_joint_count(model));
    }
    free(scratch);
    free(batch.palettes);
    ossa_model_destroy(model);
    return !ready;
}
