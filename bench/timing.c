// Interleaved timing.
#include "bench.h"

#include <stdlib.h>
#include <time.h>

enum { FEWEST_TURNS = 5 };

// Long enough for the clock, and for a side to have the caches to itself for most of its turn.
static const double turn_seconds = 0.005;

// The thread's own time leaves out the moments when other processes had the core.
static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double time_calls(bench_work work, size_t calls) {
    double start = now();
    for (size_t i = 0; i < calls; i++) {
        work.run(work.data);
    }
    return now() - start;
}

void bench_time(const bench_work *works, size_t count, double budget, double *seconds) {
    size_t *calls = bench_allocate(count, sizeof *calls);
    for (size_t w = 0; w < count; w++) {
        time_calls(works[w], 1); // touches the memory
        for (calls[w] = 1; time_calls(works[w], calls[w]) < turn_seconds;) {
            calls[w] *= 2;
        }
        seconds[w] = INFINITY;
    }
    double end = now() + budget;
    for (int turn = 0; turn < FEWEST_TURNS || now() < end; turn++) {
        for (size_t w = 0; w < count; w++) {
            seconds[w] = fmin(seconds[w], time_calls(works[w], calls[w]) / (double)calls[w]);
        }
    }
    free(calls);
}

void bench_compare(bench *b, bench_row row) {
    bench_work works[2] = {row.ossa, row.peer};
    double seconds[2] = {NAN, NAN};
    bench_time(works, row.peer.run ? 2 : 1, b->seconds, seconds);
    bench_add(b, row.name, row.unit, seconds[0] * 1e9 / row.units, seconds[1] * 1e9 / row.units,
              row.peer_name);
}
