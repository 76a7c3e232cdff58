#include "io/gltf/write.h"
#include "author/scene.h"
#include <ossa/ragdoll.h>

#define COPY(scene, array, count) ossa_scene_copy(scene, array, count, sizeof *(array))

// Shares the bulk data, and copies the lists that conforming changes.
static void copy_scene(const ossa_scene *scene, ossa_scene *copy) {
    *copy = *scene;
    copy->nodes = COPY(copy, scene->nodes, scene->node_count);
    copy->meshes = COPY(copy, scene->meshes, scene->mesh_count);
    copy->skins = COPY(copy, scene->skins, scene->skin_count);
}

static void write_asset(ossa_gltf_writer *writer) {
    json_t *asset = ossa_gltf_object(writer, writer->json, "asset");
    if (!writer->source->json) {
        ossa_gltf_set(writer, asset, "generator", json_sprintf("ossa %s", ossa_version()));
    }
    ossa_gltf_set_text(writer, asset, "version", "2.0");
}

// Those that were read from the source are still in its JSON.
static void warn_of_attachments(ossa_gltf_writer *writer) {
    for (uint32_t a = writer->source->attachment_count; a < writer->scene->attachment_count; a++) {
        if (writer->scene->attachments[a].tag == OSSA_RAGDOLL_TAG) {
            continue;
        }
        ossa_warn(writer->status.report, "attachments[%u]: glTF has no place for \"%.4s\"", a,
                  (const char *)&writer->scene->attachments[a].tag);
    }
}

static void write_all(ossa_gltf_writer *writer, ossa_bytes *glb) {
    static void (*const steps[])(ossa_gltf_writer *) = {write_asset,
                                                        ossa_gltf_conform_skins,
                                                        ossa_gltf_write_plain_data,
                                                        ossa_gltf_write_materials,
                                                        ossa_gltf_write_meshes,
                                                        ossa_gltf_write_nodes,
                                                        ossa_gltf_write_clips,
                                                        ossa_gltf_write_ragdoll,
                                                        ossa_gltf_drop_replaced_data,
                                                        warn_of_attachments};
    for (size_t s = 0; s < OSSA_COUNT_OF(steps) && ossa_gltf_writing(writer); s++) {
        if (ossa_scene_status(writer->scene, NULL) == OSSA_OK) {
            steps[s](writer);
        }
        if (ossa_scene_status(writer->scene, NULL) != OSSA_OK) {
            ossa_gltf_out_of_memory(&writer->root);
        }
        ossa_arena_release(&writer->scratch);
    }
    if (ossa_gltf_writing(writer)) {
        ossa_gltf_pack(writer, glb);
    }
}

ossa_result ossa_write_glb(ossa_scene *scene, ossa_bytes *glb, ossa_report *report) {
    static const ossa_gltf_document no_source = {0};
    *glb = (ossa_bytes){.allocator = ossa_scene_allocator(scene)};
    OSSA_TRY(ossa_scene_validate(scene, report));
    const ossa_gltf_document *source = ossa_gltf_document_of(scene);
    ossa_gltf_writer writer = {.source = source ? source : &no_source,
                               .status = {.report = report},
                               .scratch = {.allocator = glb->allocator}};
    OSSA_TRY(ossa_scene_create(&glb->allocator, &writer.scene, report));
    copy_scene(scene, writer.scene);
    writer.json = source ? json_deep_copy((const json_t *)source->json) : json_object();
    writer.views_by_content = json_object();
    writer.root = ossa_gltf_cursor(writer.json, &writer.status);
    if (!writer.json || !writer.views_by_content) {
        ossa_gltf_out_of_memory(&writer.root);
    }
    write_all(&writer, glb);
    json_decref(writer.json);
    json_decref(writer.views_by_content);
    ossa_scene_destroy(writer.scene);
    return writer.status.result;
}
