// The previous positions, for motion vectors.
#include "gpu/state.h"

#include <string.h>

static ossa_gpu_copier start_copying(const ossa_gpu *gpu, void *commands) {
    return (ossa_gpu_copier){.gpu = gpu,
                             .commands = commands,
                             .from = ossa_gpu_stream_buffer(gpu, OSSA_GPU_POSITIONS),
                             .to = ossa_gpu_stream_buffer(gpu, OSSA_GPU_PREVIOUS)};
}

static void copy_range(ossa_gpu_copier *copier, ossa_gpu_range range) {
    const ossa_gpu *gpu = copier->gpu;
    ossa_gpu_copy(copier,
                  (ossa_gpu_region){
                      ossa_gpu_stream_offset(gpu, OSSA_GPU_POSITIONS, range.first_vertex),
                      ossa_gpu_stream_offset(gpu, OSSA_GPU_PREVIOUS, range.first_vertex),
                      (uint64_t)range.vertex_count * gpu->streams.of[OSSA_GPU_POSITIONS].stride});
}

// Only what moved last time differs from its previous position, so a character that stops moving
// costs one more copy and then nothing.
void ossa_gpu_keep_previous(ossa_gpu *gpu, void *commands) {
    ossa_gpu_copier copier = start_copying(gpu, commands);
    for (uint32_t i = 0; i < gpu->moved_count; i++) {
        copy_range(&copier, gpu->moved[i]);
    }
    ossa_gpu_flush_copies(&copier);
    for (uint32_t i = 0; i < gpu->run_count; i++) {
        gpu->moved[i] = gpu->runs[i].vertices;
    }
    gpu->moved_count = gpu->run_count;
}

// The last mesh takes the padding along, so that neighbours make one region.
static void copy_jumps(ossa_gpu_copier *copier, ossa_gpu_group *group, uint32_t character) {
    const ossa_gpu_model *model = group->model;
    uint32_t first = (uint32_t)group->span.start + character * model->vertex_stride;
    bool any = false;
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        if (ossa_gpu_mask_has(group, group->jumps, character, mesh)) {
            uint32_t start = model->meshes[mesh].first_vertex;
            uint32_t end = mesh + 1 < model->mesh_count ? model->meshes[mesh + 1].first_vertex
                                                        : model->vertex_stride;
            copy_range(copier, (ossa_gpu_range){first + start, end - start});
            any = true;
        }
    }
    size_t words = ossa_gpu_mask_words(model);
    memset(group->jumps + character * words, 0, words * sizeof *group->jumps);
    group->jump_count -= any;
}

static void settle_jumps(ossa_gpu *gpu, void *commands) {
    ossa_gpu_copier copier = start_copying(gpu, commands);
    bool waited = false;
    for (const ossa_gpu_run *run = gpu->runs; run < gpu->runs + gpu->run_count; run++) {
        if (run->group->jump_count > 0 && !waited) {
            ossa_gpu_barrier(gpu, commands, OSSA_GPU_WRITERS, OSSA_GPU_STAGE_COPIES);
            waited = true;
        }
        for (uint32_t i = 0; i < run->count && run->group->jump_count > 0; i++) {
            copy_jumps(&copier, run->group, run->first + i);
        }
    }
    ossa_gpu_flush_copies(&copier);
}

static uint32_t bind_address(const ossa_gpu *gpu, ossa_gpu_binding *binding, ossa_gpu_place place,
                             uint64_t size) {
    *binding = ossa_gpu_bind(gpu, place, size);
    return ossa_gpu_address(*binding, place);
}

static uint32_t bind_stream(const ossa_gpu *gpu, ossa_gpu_binding *binding, int stream,
                            ossa_gpu_range range) {
    ossa_gpu_place place = {ossa_gpu_stream_buffer(gpu, stream)->handle,
                            ossa_gpu_stream_offset(gpu, stream, range.first_vertex)};
    return bind_address(gpu, binding, place,
                        (uint64_t)range.vertex_count * gpu->streams.of[stream].stride);
}

// Only the device knows which characters have come back into view. Neighbouring dispatches bind
// some of the same words, so each waits for the last.
static ossa_result settle_run(ossa_gpu *gpu, void *commands, const ossa_gpu_run *run, bool forgets,
                              ossa_report *report) {
    uint32_t stride = run->group->model->vertex_stride, limit = ossa_gpu_run_limit(gpu, run);
    for (uint32_t done = 0, count; done < run->count; done += count) {
        count = ossa_min_u32(run->count - done, limit);
        ossa_gpu_range range = {run->vertices.first_vertex + done * stride, count * stride};
        ossa_gpu_dispatch dispatch = {.kernel = &gpu->settle};
        struct ossa_gpu_settle_constants constants = {
            .character_count = count,
            .chunk_count = stride / OSSA_GPU_CHUNK_SIZE,
            .vertex_words = gpu->streams.of[OSSA_GPU_POSITIONS].stride / 4,
            .visibility = OSSA_NONE,
            .forgets = forgets};
        constants.positions = bind_stream(gpu, &dispatch.inputs[0], OSSA_GPU_POSITIONS, range);
        constants.previous = bind_stream(gpu, &dispatch.outputs[0], OSSA_GPU_PREVIOUS, range);
        ossa_gpu_place culled = {gpu->buffers[OSSA_GPU_CULLED].handle,
                                 (uint64_t)(range.first_vertex / OSSA_GPU_CHUNK_SIZE) * 4};
        constants.culled = bind_address(gpu, &dispatch.outputs[1], culled,
                                        (uint64_t)count * constants.chunk_count * 4);
        ossa_gpu_place seen = run->inputs[OSSA_GPU_VISIBILITY].place;
        dispatch.inputs[1] = dispatch.inputs[0];
        if (seen.buffer) {
            seen.offset += 4 * (uint64_t)done;
            constants.visibility =
                bind_address(gpu, &dispatch.inputs[1], seen, 4 * (uint64_t)count);
        }
        ossa_gpu_barrier(gpu, commands, OSSA_GPU_WRITERS, OSSA_GPU_STAGE_KERNELS);
        OSSA_TRY(ossa_gpu_run_kernel(gpu, commands, &dispatch, &constants.row_length,
                                     sizeof constants, count, report));
    }
    return OSSA_OK;
}

static ossa_result start_culling(ossa_gpu *gpu, void *commands, ossa_gpu_group *group,
                                 ossa_report *report) {
    ossa_gpu_run all = {.group = group,
                        .count = group->character_count,
                        .vertices = {(uint32_t)group->span.start, (uint32_t)group->span.size}};
    group->culled = true;
    return settle_run(gpu, commands, &all, true, report);
}

ossa_result ossa_gpu_settle_previous(ossa_gpu *gpu, void *commands, ossa_report *report) {
    settle_jumps(gpu, commands);
    for (const ossa_gpu_run *run = gpu->runs; run < gpu->runs + gpu->run_count; run++) {
        if (run->inputs[OSSA_GPU_VISIBILITY].place.buffer && !run->group->culled) {
            OSSA_TRY(start_culling(gpu, commands, run->group, report));
        }
        if (run->group->culled) {
            OSSA_TRY(settle_run(gpu, commands, run, false, report));
        }
    }
    return OSSA_OK;
}
