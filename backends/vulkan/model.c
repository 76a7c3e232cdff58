// Models in the static buffer.
#include "pack.h"
#include "rays.h"

static void release_model(ossa_vulkan *vulkan, void *object) {
    ossa_vulkan_model *model = object;
    ossa_vk_span_give_back(&vulkan->static_spans, &model->span);
    ossa_vk_ray_model_destroy(model);
    ossa_release(&vulkan->options.allocator, model->meshes);
    ossa_release(&vulkan->options.allocator, model);
}

static ossa_result fill(const ossa_model *source, ossa_vulkan_model *model, ossa_report *report) {
    ossa_vulkan *vulkan = model->vulkan;
    ossa_vk_model_size size = ossa_vk_measure(source);
    if (!ossa_vk_span_take(&vulkan->static_spans, size.bytes, &model->span)) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "no room for a model of %llu bytes in a static_capacity of %llu",
                         (unsigned long long)size.bytes,
                         (unsigned long long)vulkan->options.static_capacity);
    }
    model->vertex_stride = (uint32_t)size.vertex_stride;
    model->slot_count = ossa_model_slot_count(source);
    model->curve_count = ossa_model_curve_count(source);
    model->mesh_count = ossa_model_mesh_count(source);
    model->meshes =
        ossa_allocate(&vulkan->options.allocator, model->mesh_count, sizeof *model->meshes);
    if (!model->meshes) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_vk_packing packing = {.address = (uint32_t)(model->span.start / 4),
                               .meshes = model->meshes,
                               .wide = &model->wide};
    ossa_vulkan_place target = {vulkan->info.static_buffer, model->span.start};
    OSSA_TRY(ossa_vk_stage(vulkan, model, target, size.bytes, &packing.words, report));
    OSSA_TRY(ossa_vk_pack(source, &vulkan->options.allocator, &packing, report));
    OSSA_TRY(ossa_vk_create_kernels(vulkan, model->wide, report));
    return vulkan->rays ? ossa_vk_ray_model_create(source, model, report) : OSSA_OK;
}

ossa_result ossa_vulkan_model_create(ossa_vulkan *vulkan, const ossa_model *model,
                                     ossa_vulkan_model **uploaded, ossa_report *report) {
    *uploaded = NULL;
    ossa_vulkan_model *made = ossa_allocate(&vulkan->options.allocator, 1, sizeof *made);
    if (!made) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    made->vulkan = vulkan;
    ossa_result result = fill(model, made, report);
    if (result != OSSA_OK) {
        ossa_vk_cancel_staging(vulkan, made);
        release_model(vulkan, made);
        return result;
    }
    *uploaded = made;
    return OSSA_OK;
}

void ossa_vulkan_model_destroy(ossa_vulkan_model *model) {
    if (model) {
        ossa_vk_cancel_staging(model->vulkan, model);
        ossa_vk_retire(model->vulkan, &model->retiree, release_model);
    }
}
