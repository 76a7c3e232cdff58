// Models in the static buffer.
#include "gpu/pack.h"
#include "gpu/state.h"

static void release_model(ossa_gpu *gpu, void *object) {
    ossa_gpu_model *model = object;
    ossa_gpu_span_give_back(&gpu->static_spans, &model->span);
    if (model->ray_data) {
        gpu->extension.tracer->release_model(model);
    }
    ossa_release(&gpu->options.allocator, model->meshes);
    ossa_release(&gpu->options.allocator, model);
}

static ossa_result fill(const ossa_model *source, ossa_gpu_model *model, ossa_report *report) {
    ossa_gpu *gpu = model->gpu;
    ossa_gpu_model_size size = ossa_gpu_measure(source);
    if (!ossa_gpu_span_take(&gpu->static_spans, size.bytes, &model->span)) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "no room for a model of %llu bytes in a static capacity of %llu",
                         (unsigned long long)size.bytes,
                         (unsigned long long)gpu->options.capacity.static_bytes);
    }
    model->vertex_stride = (uint32_t)size.vertex_stride;
    model->slot_count = ossa_model_slot_count(source);
    model->curve_count = ossa_model_curve_count(source);
    model->mesh_count = ossa_model_mesh_count(source);
    model->meshes =
        ossa_allocate(&gpu->options.allocator, model->mesh_count, sizeof *model->meshes);
    if (!model->meshes) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_gpu_packing packing = {.address = (uint32_t)(model->span.start / 4),
                                .meshes = model->meshes,
                                .wide = &model->wide};
    OSSA_TRY(ossa_gpu_stage_upload(gpu, model, &gpu->buffers[OSSA_GPU_STATIC], model->span.start,
                                   size.bytes, &packing.words, report));
    OSSA_TRY(ossa_gpu_pack(source, &gpu->options.allocator, &packing, report));
    OSSA_TRY(ossa_gpu_create_kernels(gpu, model->wide, report));
    return gpu->extension.tracer ? gpu->extension.tracer->create_model(source, model, report)
                                 : OSSA_OK;
}

ossa_result ossa_gpu_model_create(ossa_gpu *gpu, const ossa_model *model, ossa_gpu_model **uploaded,
                                  ossa_report *report) {
    *uploaded = NULL;
    ossa_gpu_model *made = ossa_allocate(&gpu->options.allocator, 1, sizeof *made);
    if (!made) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    made->gpu = gpu;
    ossa_result result = fill(model, made, report);
    if (result != OSSA_OK) {
        ossa_gpu_cancel_stagings(gpu, made);
        release_model(gpu, made);
        return result;
    }
    *uploaded = made;
    return OSSA_OK;
}

void ossa_gpu_model_destroy(ossa_gpu_model *model) {
    if (model) {
        ossa_gpu_cancel_stagings(model->gpu, model);
        ossa_gpu_retire(model->gpu, &model->retiree, release_model);
    }
}
