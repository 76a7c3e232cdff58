// What every step of one binding call shares: options, memory, progress and the report.
#ifndef OSSA_BIND_JOB_H
#define OSSA_BIND_JOB_H

#include "base/memory.h"
#include <ossa/bind.h>

typedef struct ossa_bind_job {
    ossa_bind_options options;
    ossa_report *report;
    ossa_arena arena;             // released when the call ends
    float stage_start, stage_end; // the part of the whole that the present stage covers
} ossa_bind_job;

// Reads and checks the options.
ossa_result ossa_job_start(const ossa_bind_options *options, ossa_bind_job *job,
                           ossa_report *report);

// Frees the job's memory and passes the result on.
static inline ossa_result ossa_job_finish(ossa_bind_job *job, ossa_result result) {
    ossa_arena_release(&job->arena);
    return result;
}

// Begins a stage that ends when this much of the whole is done.
void ossa_job_stage(ossa_bind_job *job, float end);

// Reports progress within the stage. Fails when the caller cancels.
ossa_result ossa_job_progress(ossa_bind_job *job, size_t done, size_t total);

// The same for each turn of a long loop; most turns cost nothing.
static inline ossa_result ossa_job_tick(ossa_bind_job *job, size_t done, size_t total) {
    return done % 4096 == 0 ? ossa_job_progress(job, done, total) : OSSA_OK;
}

// A share of the present stage: the steps from `first` to `first + count`, out of `total`.
typedef struct ossa_progress_span {
    ossa_bind_job *job;
    size_t first, count, total;
} ossa_progress_span;

static inline ossa_result ossa_span_progress(ossa_progress_span span, double done) {
    return ossa_job_progress(span.job, span.first + (size_t)(done * (double)span.count),
                             span.total);
}

static inline bool ossa_is_finite_point(ossa_vec3 point) {
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

static inline float ossa_coordinate(ossa_vec3 point, int axis) {
    return axis == 0 ? point.x : axis == 1 ? point.y : point.z;
}

#endif
