#include "bind/job.h"

#include "base/options.h"

void ossa_bind_fill_defaults(ossa_bind_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_bind_options, user, options, size, .max_influences = 4,
                      .voxel_resolution = 128);
}

static ossa_result check_range(const char *name, uint32_t value, uint32_t low, uint32_t high,
                               ossa_report *report) {
    if (value < low || value > high) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "options.%s is %u, not from %u to %u", name,
                         value, low, high);
    }
    return OSSA_OK;
}

ossa_result ossa_job_start(const ossa_bind_options *options, ossa_bind_job *job,
                           ossa_report *report) {
    *job = (ossa_bind_job){.options = ossa_bind_defaults(), .report = report};
    OSSA_TRY(ossa_read_options(options, &job->options, sizeof job->options, report));
    options = &job->options;
    job->arena.allocator = options->allocator;
    OSSA_TRY(check_range("method", options->method, 0, OSSA_BIND_VOXEL, report));
    OSSA_TRY(check_range("symmetry", options->symmetry, 0, OSSA_SYMMETRY_Z, report));
    OSSA_TRY(check_range("voxel_resolution", options->voxel_resolution, 8, 512, report));
    OSSA_TRY(check_range("max_influences", options->max_influences, 1, OSSA_BIND_MAX_INFLUENCES,
                         report));
    if (!isfinite(options->smoothing) || options->smoothing < 0) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "options.smoothing is %g, not a distance",
                         (double)options->smoothing);
    }
    return OSSA_OK;
}

void ossa_job_stage(ossa_bind_job *job, float end) {
    job->stage_start = job->stage_end;
    job->stage_end = fmaxf(end, job->stage_end);
}

ossa_result ossa_job_progress(ossa_bind_job *job, size_t done, size_t total) {
    float whole = done >= total
                      ? job->stage_end
                      : ossa_lerp(job->stage_start, job->stage_end, (float)done / (float)total);
    if (job->options.on_progress && !job->options.on_progress(job->options.user, whole)) {
        return OSSA_FAIL(job->report, OSSA_ERROR_CANCELLED, "binding was cancelled");
    }
    return OSSA_OK;
}
