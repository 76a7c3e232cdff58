// Models in the static buffer, and their way there.
#include "pack.h"
#include "rays.h"

typedef struct ossa_vk_staging {
    ossa_vk_retiree retiree;
    ossa_vk_buffer buffer;
    ossa_vulkan_model *model;
    struct ossa_vk_staging *next;
} ossa_vk_staging;

static void release_staging(ossa_vulkan *vulkan, void *object) {
    ossa_vk_staging *staging = object;
    ossa_vk_buffer_destroy(&vulkan->device, &staging->buffer);
    ossa_release(&vulkan->options.allocator, staging);
}

static void release_model(ossa_vulkan *vulkan, void *object) {
    ossa_vulkan_model *model = object;
    ossa_vk_span_give_back(&vulkan->static_spans, &model->span);
    ossa_vk_ray_model_destroy(model);
    ossa_release(&vulkan->options.allocator, model->meshes);
    ossa_release(&vulkan->options.allocator, model);
}

static void cancel_upload(ossa_vulkan_model *model) {
    if (model->staging) {
        ossa_vk_staging **link = &model->vulkan->stagings;
        while (*link != model->staging) {
            link = &(*link)->next;
        }
        *link = model->staging->next;
        release_staging(model->vulkan, model->staging);
    }
}

static ossa_result stage(const ossa_model *source, ossa_vulkan_model *model, ossa_report *report) {
    ossa_vulkan *vulkan = model->vulkan;
    const ossa_allocator *allocator = &vulkan->options.allocator;
    ossa_vk_staging *staging = ossa_allocate(allocator, 1, sizeof *staging);
    if (!staging) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    *staging = (ossa_vk_staging){.model = model, .next = vulkan->stagings};
    vulkan->stagings = model->staging = staging;
    ossa_vk_buffer_plan plan = {"ossa model staging", model->span.size,
                                VK_BUFFER_USAGE_TRANSFER_SRC_BIT, OSSA_VK_STAGING};
    OSSA_TRY(ossa_vk_buffer_create(&vulkan->device, &plan, &staging->buffer, report));
    ossa_vk_packing packing = {.words = (uint32_t *)staging->buffer.mapped,
                               .address = (uint32_t)(model->span.start / 4),
                               .meshes = model->meshes};
    return ossa_vk_pack(source, allocator, &packing, report);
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
    OSSA_TRY(stage(source, model, report));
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
        cancel_upload(made);
        release_model(vulkan, made);
        return result;
    }
    *uploaded = made;
    return OSSA_OK;
}

void ossa_vulkan_model_destroy(ossa_vulkan_model *model) {
    if (model) {
        cancel_upload(model);
        ossa_vk_retire(model->vulkan, &model->retiree, release_model);
    }
}

void ossa_vk_record_uploads(ossa_vulkan *vulkan, VkCommandBuffer commands) {
    while (vulkan->stagings) {
        ossa_vk_staging *staging = vulkan->stagings;
        vulkan->stagings = staging->next;
        ossa_vulkan_model *model = staging->model;
        VkBufferCopy region = {.dstOffset = model->span.start, .size = model->span.size};
        vulkan->device.CmdCopyBuffer(commands, staging->buffer.handle, vulkan->info.static_buffer,
                                     1, &region);
        model->staging = NULL;
        ossa_vk_retire(vulkan, &staging->retiree, release_staging);
    }
}
