// Writes the two sections that are plain copies of the scene: materials and attachments.
#include "asset/materials.h"
#include "asset/attachments.h"
#include "author/bake_plan.h"

ossa_result ossa_bake_materials(ossa_bake_plan *plan, ossa_writer *writer, ossa_report *report) {
    (void)report;
    const ossa_scene *scene = plan->scene;
    bool wanted = !plan->stripped;
    ossa_span place = OSSA_WRITE(writer, ossa_baked_materials, NULL, 1);
    ossa_baked_materials root;
    root.materials =
        OSSA_WRITE(writer, ossa_baked_material, NULL, wanted ? scene->material_count : 0);
    root.images = OSSA_WRITE(writer, ossa_baked_image, NULL, wanted ? scene->image_count : 0);
    for (uint32_t m = 0; m < root.materials.count; m++) {
        const ossa_material *material = &scene->materials[m];
        ossa_baked_material baked = {.name = ossa_writer_text(writer, material->name),
                                     .base_color = material->base_color,
                                     .metallic = material->metallic,
                                     .roughness = material->roughness,
                                     .alpha_cutoff = material->alpha_cutoff,
                                     .image = material->image,
                                     .wrap_u = (uint8_t)material->wrap_u,
                                     .wrap_v = (uint8_t)material->wrap_v,
                                     .alpha_mode = (uint8_t)material->alpha_mode,
                                     .double_sided = material->double_sided};
        ossa_writer_set(writer, root.materials, m, &baked, sizeof baked);
    }
    for (uint32_t i = 0; i < root.images.count; i++) {
        const ossa_image *image = &scene->images[i];
        ossa_baked_image baked;
        baked.name = ossa_writer_text(writer, image->name);
        baked.mime_type = ossa_writer_text(writer, image->mime_type);
        baked.data = OSSA_WRITE(writer, uint8_t, image->data, image->size);
        ossa_writer_set(writer, root.images, i, &baked, sizeof baked);
    }
    ossa_writer_set(writer, place, 0, &root, sizeof root);
    return OSSA_OK;
}

ossa_result ossa_bake_attachments(ossa_bake_plan *plan, ossa_writer *writer, ossa_report *report) {
    (void)report;
    uint32_t count = plan->scene->attachment_count + (plan->bodies != NULL);
    ossa_span place = OSSA_WRITE(writer, ossa_baked_attachments, NULL, 1);
    ossa_baked_attachments root = {OSSA_WRITE(writer, ossa_baked_attachment, NULL, count)};
    for (uint32_t a = 0; a < count; a++) {
        const ossa_attachment *attachment =
            a < plan->scene->attachment_count ? &plan->scene->attachments[a] : plan->bodies;
        ossa_span data = ossa_writer_append(writer, attachment->data, attachment->size, 1,
                                            OSSA_ATTACHMENT_ALIGNMENT);
        ossa_baked_attachment baked = {attachment->tag, attachment->version, data};
        ossa_writer_set(writer, root.attachments, a, &baked, sizeof baked);
    }
    ossa_writer_set(writer, place, 0, &root, sizeof root);
    return OSSA_OK;
}
