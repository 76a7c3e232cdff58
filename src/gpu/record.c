// The order of a frame's commands and barriers.
#include "gpu/state.h"

// Shell sort, since qsort may allocate. Runs usually arrive in order.
static void sort_runs(ossa_gpu_run *runs, uint32_t count) {
    uint32_t gap = 1;
    while (gap < count / 3) {
        gap = 3 * gap + 1;
    }
    for (; gap > 0; gap /= 3) {
        for (uint32_t i = gap; i < count; i++) {
            for (uint32_t j = i;
                 j >= gap && runs[j - gap].vertices.first_vertex > runs[j].vertices.first_vertex;
                 j -= gap) {
                ossa_gpu_run swapped = runs[j];
                runs[j] = runs[j - gap];
                runs[j - gap] = swapped;
            }
        }
    }
}

static ossa_result check_overlap(const ossa_gpu_run *runs, uint32_t count, ossa_report *report) {
    for (uint32_t i = 1; i < count; i++) {
        ossa_gpu_range before = runs[i - 1].vertices;
        if (before.first_vertex + before.vertex_count > runs[i].vertices.first_vertex) {
            return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                             "character %u of a group is posed twice in one frame", runs[i].first);
        }
    }
    return OSSA_OK;
}

static ossa_result record_frame(ossa_gpu *gpu, void *commands, ossa_report *report) {
    const bool copies = gpu->frames.stagings || gpu->moved_count > 0;
    ossa_gpu_wait_for_readers(gpu, commands);
    ossa_gpu_record_stagings(gpu, commands);
    if (gpu->options.previous_positions) {
        ossa_gpu_keep_previous(gpu, commands);
    }
    if (copies) {
        ossa_gpu_barrier(gpu, commands, OSSA_GPU_STAGE_COPIES, OSSA_GPU_STAGE_KERNELS);
    }
    OSSA_TRY(ossa_gpu_record_runs(gpu, commands, report));
    if (gpu->options.previous_positions) {
        OSSA_TRY(ossa_gpu_settle_previous(gpu, commands, report));
    }
    ossa_gpu_barrier(gpu, commands, OSSA_GPU_WRITERS, OSSA_GPU_STAGE_READERS);
    return OSSA_OK;
}

ossa_result ossa_gpu_record(ossa_gpu *gpu, void *commands, ossa_report *report) {
    OSSA_TRY(ossa_gpu_require_frame(gpu, report));
    sort_runs(gpu->runs, gpu->run_count);
    ossa_result result = check_overlap(gpu->runs, gpu->run_count, report);
    if (result == OSSA_OK) {
        ossa_gpu_label(gpu, commands, "ossa deform");
        result = record_frame(gpu, commands, report);
        ossa_gpu_label(gpu, commands, NULL);
    }
    gpu->task_bytes = gpu->run_count = 0;
    return result;
}
