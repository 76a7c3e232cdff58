// Divides a crowd among threads, and prints the gain for 1, 2, 4, ... of them.
//
//     example_threads FILE [CHARACTERS [THREADS]]
//
// ossa starts no threads. Its batch calls take a range, so any job system can run them; this one
// is a pool whose threads take chunks from a shared counter.
#include <ossa/ossa.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { CHUNK = 64, MAX_THREADS = 256, MAX_CHARACTERS = 1000000, FRAMES = 40, LAYERS = 2 };

typedef struct crowd {
    ossa_context context;
    ossa_model *model; // shared: it never changes
    uint32_t count;
    ossa_playhead *playheads;
    ossa_clip_layer *layers;
    ossa_batch batch;
    atomic_uint next; // the first character that no thread has taken in this frame
    pthread_barrier_t barrier;
} crowd;

static void *allocate(size_t size) {
    void *memory = aligned_alloc(64, size / 64 * 64 + 64);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

// All that one job does. Ranges that do not overlap need no locks, only scratch of their own.
static void animate_range(crowd *c, uint32_t first, uint32_t count, void *scratch) {
    for (uint32_t i = first * LAYERS; i < (first + count) * LAYERS; i++) {
        ossa_playhead_advance(&c->playheads[i], 1.0 / 60);
        c->layers[i].time = ossa_playhead_time(&c->playheads[i]);
    }
    ossa_animate(&c->context, c->model, &c->batch, first, count, scratch);
}

// Every thread returns when the whole crowd is done.
static void run_frame(crowd *c, void *scratch) {
    pthread_barrier_wait(&c->barrier);
    for (uint32_t first; (first = atomic_fetch_add(&c->next, CHUNK)) < c->count;) {
        animate_range(c, first, c->count - first < CHUNK ? c->count - first : CHUNK, scratch);
    }
    pthread_barrier_wait(&c->barrier);
}

static void *work(void *data) {
    crowd *c = data;
    void *scratch = allocate(ossa_animate_scratch_size(c->model));
    for (int frame = 0; frame < FRAMES; frame++) {
        run_frame(c, scratch);
    }
    free(scratch);
    return NULL;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// Returns the seconds of the quickest frame. This thread is one of the workers.
static double time_frames(crowd *c, uint32_t thread_count) {
    pthread_t threads[MAX_THREADS];
    pthread_barrier_init(&c->barrier, NULL, thread_count);
    for (uint32_t t = 1; t < thread_count; t++) {
        if (pthread_create(&threads[t], NULL, work, c) != 0) {
            fputs("could not start a thread\n", stderr);
            exit(1);
        }
    }
    void *scratch = allocate(ossa_animate_scratch_size(c->model));
    double quickest = INFINITY;
    for (int frame = 0; frame < FRAMES; frame++) {
        atomic_store(&c->next, 0);
        double start = now();
        run_frame(c, scratch);
        quickest = fmin(quickest, now() - start);
    }
    free(scratch);
    for (uint32_t t = 1; t < thread_count; t++) {
        pthread_join(threads[t], NULL);
    }
    pthread_barrier_destroy(&c->barrier);
    return quickest;
}

// Each character blends two clips of its own.
static void start_clips(crowd *c) {
    for (uint32_t i = 0; i < c->count * LAYERS; i++) {
        uint32_t scattered = i * 2654435761U >> 16;
        const ossa_clip *clip =
            ossa_model_clip(c->model, scattered % ossa_model_clip_count(c->model));
        c->layers[i] = (ossa_clip_layer){clip, 0, i % LAYERS ? 0.3f : 0.7f};
        c->playheads[i] = ossa_playhead_make(ossa_clip_describe(clip).duration, OSSA_WRAP_LOOP);
        ossa_playhead_seek(&c->playheads[i], scattered * 0.001);
    }
}

// Returns whether every number of threads gave the same palettes.
static bool print_gains(crowd *c, uint32_t most_threads) {
    size_t size = (size_t)c->count * ossa_model_slot_count(c->model) * sizeof(ossa_matrix);
    void *expected = allocate(size);
    c->batch.palettes = allocate(size);
    printf("%u characters of %u joints, %s kernels\nthreads  ms a frame   gain\n", c->count,
           ossa_model_joint_count(c->model), ossa_isa_name(c->context.isa));
    bool same = true;
    double alone = 0;
    for (uint32_t power = 1; power < 2 * most_threads; power *= 2) {
        uint32_t thread_count = power < most_threads ? power : most_threads;
        start_clips(c);
        double seconds = time_frames(c, thread_count);
        if (thread_count == 1) {
            alone = seconds;
            memcpy(expected, c->batch.palettes, size);
        }
        same &= memcmp(expected, c->batch.palettes, size) == 0;
        printf("%7u %11.3f %6.2f\n", thread_count, seconds * 1e3, alone / seconds);
    }
    puts(same ? "every run gave the same bytes" : "the runs differ");
    free(c->batch.palettes);
    free(expected);
    return same;
}

int main(int count, char **words) {
    long characters = count > 2 ? strtol(words[2], NULL, 10) : 10000;
    long threads = count > 3 ? strtol(words[3], NULL, 10) : sysconf(_SC_NPROCESSORS_ONLN);
    if (count < 2 || characters < 1 || characters > MAX_CHARACTERS || threads < 1) {
        fputs("usage: example_threads FILE [CHARACTERS [THREADS]]\n", stderr);
        return 2;
    }
    crowd c = {.context = ossa_context_fastest(), .count = (uint32_t)characters};
    ossa_report report = {0};
    if (ossa_load_model(words[1], NULL, &c.model, &report) != OSSA_OK ||
        ossa_model_clip_count(c.model) == 0) {
        fprintf(stderr, "%s\n", c.model ? "the file has no clips" : report.message);
        ossa_model_destroy(c.model);
        return 1;
    }
    c.playheads = allocate(sizeof *c.playheads * c.count * LAYERS);
    c.layers = allocate(sizeof *c.layers * c.count * LAYERS);
    c.batch = ossa_batch_defaults();
    c.batch.layers = c.layers;
    c.batch.layers_per_character = LAYERS;
    bool same = print_gains(&c, threads < MAX_THREADS ? (uint32_t)threads : MAX_THREADS);
    free(c.layers);
    free(c.playheads);
    ossa_model_destroy(c.model);
    return !same;
}
