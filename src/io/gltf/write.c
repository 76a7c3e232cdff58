#include "io/gltf/write.h"

#include <stdio.h>

#define COPY(scene, array, count) ossa_scene_copy(scene, array, count, sizeof *(array))

// Shares the bulk data, and copies the lists that conforming changes.
static void copy_scene(const ossa_scene *scene, ossa_scene *copy) {
    *copy = *scene;
    copy->nodes = COPY(copy, scene->nodes, scene->node_count);
    copy->meshes = COPY(copy, scene->meshes, scene->mesh_count);
    copy->skins = COPY(copy, scene->skins, scene->skin_count);
    copy->materials = COPY(copy, scene->materials, scene->material_count);
    copy->images = COPY(copy, scene->images, scene->image_count);
}

static void write_asset(ossa_gltf_writer *writer) {
    ossa_json *asset = ossa_gltf_object(writer, writer->json, "asset");
    if (!writer->source->json) {
        char generator[32];
        snprintf(generator, sizeof generator, "ossa %s", ossa_version());
        ossa_gltf_set_text(writer, asset, "generator", generator);
    }
    ossa_gltf_set_text(writer, asset, "version", "2.0");
    ossa_gltf_write_extras(writer, writer->json, writer->scene->extras);
}

static void write_all(ossa_gltf_writer *writer, ossa_bytes *glb) {
    static void (*const steps[])(ossa_gltf_writer *) = {write_asset,
                                                        ossa_gltf_conform_hidden_meshes,
                                                        ossa_gltf_conform_skins,
                                                        ossa_gltf_write_plain_data,
                                                        ossa_gltf_pack_textures,
                                                        ossa_gltf_write_images,
                                                        ossa_gltf_write_materials,
                                                        ossa_gltf_write_meshes,
                                                        ossa_gltf_write_nodes,
                                                        ossa_gltf_write_clips,
                                                        ossa_gltf_write_extensions,
                                                        ossa_gltf_drop_replaced_data};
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
    ossa_gltf_writer writer = {.given = scene,
                               .source = source ? source : &no_source,
                               .status = {.report = report},
                               .scratch = {.allocator = glb->allocator}};
    OSSA_TRY(ossa_scene_create(&glb->allocator, &writer.scene, report));
    copy_scene(scene, writer.scene);
    writer.root = ossa_json_root(NULL, &writer.status);
    writer.json = ossa_gltf_copy(&writer, writer.source->json);
    write_all(&writer, glb);
    ossa_scene_destroy(writer.scene);
    return writer.status.result;
}
