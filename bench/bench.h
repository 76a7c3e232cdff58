// What the benchmark's suites share: the model under test, interleaved timing and the rows.
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <ossa/bake.h>

OSSA_BEGIN_DECLARATIONS

typedef struct bench {
    const char *path;  // of the file, or NULL for the demo character
    ossa_scene *scene; // as it was imported
    ossa_model *model; // baked with the default tolerance, and with tangents
    ossa_context context;
    const char *only; // the rows asked for, separated by commas; NULL for all
    double seconds;   // to spend on each row
    struct json_t *rows;
    bool failed;
} bench;

// One side of a comparison. `run` does the same amount of work on every call.
typedef struct bench_work {
    void (*run)(void *data);
    void *data;
} bench_work;

typedef struct bench_row {
    const char *name;
    const char *unit;      // such as "ns/joint"
    double units;          // of work in one call of `run`: joints, vertices, solves
    bench_work ossa, peer; // a zeroed peer is left out
    const char *peer_name; // "ozz", say
} bench_row;

// Whether the row was asked for. Check before preparing one.
bool bench_wants(const bench *b, const char *name);

// Times both sides and adds the row.
void bench_compare(bench *b, bench_row row);

// Adds a row of figures that were measured some other way, where less is better. `peer` may be NAN.
void bench_add(bench *b, const char *name, const char *unit, double ossa, double peer,
               const char *peer_name);

// The seconds that one call of each work takes. They take turns for `budget` seconds, so that all
// meet the same noise, and each one's quickest turn counts.
void bench_time(const bench_work *works, size_t count, double budget, double *seconds);

// Fails the benchmark unless the two sides' results are within `limit` of each other.
void bench_check(bench *b, const char *name, double difference, double limit);

// These exit when they fail. The memory is zeroed, aligned to 64 bytes and for free().
void *bench_allocate(size_t count, size_t element_size);
void bench_require(ossa_result result, const ossa_report *report);

// The file once more, for a row to change. The caller destroys it.
ossa_scene *bench_load_scene(const bench *b);

// From 0 to 1, and the same on every run. Start from any seed.
static inline float bench_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (float)(*state >> 40) * 0x1p-24f;
}

void bench_print_rows(const bench *b, bool as_json);

// The suites
void bench_pose(bench *b);
void bench_skin(bench *b);
void bench_morph(bench *b);
void bench_play(bench *b);
void bench_match(bench *b);
void bench_character(bench *b);
void bench_online(bench *b);
void bench_ik(bench *b);
void bench_rig(bench *b);
void bench_assets(bench *b);
void bench_bind(bench *b);
void bench_retarget(bench *b);
void bench_growth(bench *b);

OSSA_END_DECLARATIONS

#endif
