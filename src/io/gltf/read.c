#include "io/gltf/read.h"
#include "author/scene.h"
#include "io/formats.h"

static ossa_result read_document(ossa_gltf_document *document, const ossa_input *input,
                                 ossa_scene *scene, ossa_report *report) {
    static void (*const steps[])(ossa_gltf_reader *) = {
        ossa_gltf_read_materials,  ossa_gltf_read_meshes,     ossa_gltf_read_nodes,
        ossa_gltf_read_skins,      ossa_gltf_read_visibility, ossa_gltf_read_clips,
        ossa_gltf_read_extensions, ossa_gltf_read_face_curves};
    ossa_gltf_reader reader = {
        .document = document,
        .scene = scene,
        .status = {.report = report},
        .scratch = {.allocator = ossa_scene_allocator(scene)},
        .decodable = OSSA_GLTF_FREE_NUMBERS + OSSA_GLTF_DECODED_PER_BYTE * document->size,
        .usable = OSSA_GLTF_FREE_NUMBERS + OSSA_GLTF_USED_PER_BYTE * document->size};
    ossa_input_stem(input, reader.stem);
    reader.root = ossa_json_root(document->json, &reader.status);
    reader.decoded = ossa_gltf_allocate(&reader.scratch, &reader.root, document->accessor_count,
                                        sizeof *reader.decoded);
    for (size_t s = 0; s < OSSA_COUNT_OF(steps) && reader.status.result == OSSA_OK; s++) {
        steps[s](&reader);
        if (ossa_scene_status(scene, report) != OSSA_OK) {
            reader.status.result = OSSA_ERROR_OUT_OF_MEMORY;
        }
    }
    ossa_arena_release(&reader.scratch);
    OSSA_TRY(reader.status.result);
    scene->extras = ossa_gltf_read_extras(scene, document->json);
    return ossa_scene_status(scene, report);
}

static void release_document(void *document) {
    ossa_gltf_close(document);
}

const ossa_gltf_document *ossa_gltf_document_of(ossa_scene *scene) {
    const ossa_scene_source *source = &ossa_scene_storage_of(scene)->source;
    return source->release == release_document ? source->data : NULL;
}

ossa_result ossa_read_gltf(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    ossa_gltf_document *document = ossa_scene_alloc(scene, 1, sizeof *document);
    if (!document) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    document->arena.allocator = ossa_scene_allocator(scene);
    ossa_scene_storage_of(scene)->source = (ossa_scene_source){document, release_document};
    OSSA_TRY(ossa_gltf_open(input, document, report));
    return read_document(document, input, scene, report);
}
