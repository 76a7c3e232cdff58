// A crowd's workload, which ossa and its peer each play from a copy.
#ifndef BENCH_CROWD_H
#define BENCH_CROWD_H

#include "bench.h"

OSSA_BEGIN_DECLARATIONS

typedef struct bench_layer {
    uint32_t clip;
    float time, duration; // seconds
    float weight;
} bench_layer;

static inline bench_layer bench_random_layer(const ossa_model *model, uint32_t clip, float weight,
                                             uint64_t *random) {
    float duration = ossa_clip_describe(ossa_model_clip(model, clip)).duration;
    return (bench_layer){clip, bench_random(random) * duration, duration, weight};
}

// Two for each character, with weights that sum to one.
static inline void bench_choose_layers(const ossa_model *model, bench_layer *layers,
                                       uint32_t character_count) {
    uint64_t random = 1;
    for (size_t i = 0; i < 2 * (size_t)character_count; i++) {
        uint32_t clip = (uint32_t)(bench_random(&random) * (float)ossa_model_clip_count(model));
        float weight = i % 2 ? 1 - layers[i - 1].weight : 0.1f + 0.8f * bench_random(&random);
        layers[i] = bench_random_layer(model, clip, weight, &random);
    }
}

// One frame at 60 a second, looping.
static inline void bench_advance(bench_layer *layer) {
    layer->time += 1.0f / 60;
    if (layer->time > layer->duration) {
        layer->time = layer->duration > 0 ? fmodf(layer->time, layer->duration) : 0;
    }
}

// How a crowd plays its layers, of which each character has two.
typedef enum bench_mix {
    BENCH_BLENDED, // by their weights
    BENCH_FIRST,   // the first alone
    BENCH_MASKED   // the second over the first, on the joints that bench_masks_in
} bench_mix;

#define BENCH_MASKED_WEIGHT 0.8f

// The first half of the joints, which on a human are mostly the upper body.
static inline bool bench_masks_in(uint32_t joint, uint32_t joint_count) {
    return joint < joint_count / 2;
}

// The work of the `crowd` row, for other rows to be compared with: each character blends two
// clips of its own into a palette.
bench_work bench_crowd_create(const bench *b, uint32_t character_count);
void bench_crowd_destroy(bench_work work);

// Adds a row of that work, beside ozz's: for a thousand characters, or for one at a time.
void bench_compare_crowd(bench *b, const char *name, bench_mix mix, bool alone);

// The rows for where clips come from: packed, expanded, by the thousand, and bound by name.
void bench_clips(bench *b);

OSSA_END_DECLARATIONS

#endif
