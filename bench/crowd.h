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

// One frame at 60 a second, looping.
static inline void bench_advance(bench_layer *layer) {
    layer->time += 1.0f / 60;
    if (layer->time > layer->duration) {
        layer->time = layer->duration > 0 ? fmodf(layer->time, layer->duration) : 0;
    }
}

// The work of the `crowd` row, for other rows to be compared with: each character blends two
// clips of its own into a palette.
bench_work bench_crowd_create(const bench *b, uint32_t character_count);
void bench_crowd_destroy(bench_work work);

OSSA_END_DECLARATIONS

#endif
