// Takes over the source's buffer views, and leaves no trace of their compression.
#include "io/gltf/write.h"

static const char *const compressions[] = {"EXT_meshopt_compression", "KHR_meshopt_compression",
                                           "KHR_draco_mesh_compression"};

static void remove_compression(ossa_json *object) {
    for (size_t c = 0; c < OSSA_COUNT_OF(compressions); c++) {
        ossa_gltf_remove_extension(object, compressions[c]);
    }
}

static void take_views(ossa_gltf_writer *writer) {
    const ossa_gltf_document *source = writer->source;
    uint64_t size = 0;
    for (uint32_t v = 0; v < source->view_count; v++) {
        size += source->views[v].size;
        ossa_gltf_add_view(writer, source->views[v].data, source->views[v].size, OSSA_GLTF_BYTES);
        remove_compression(
            ossa_json_element_of(ossa_json_member_of(writer->json, "bufferViews"), v));
    }
    if (size > OSSA_GLTF_FREE_NUMBERS + OSSA_GLTF_DECODED_PER_BYTE * source->size) {
        ossa_json_fail(&writer->root, "bufferViews", OSSA_ERROR_LIMIT,
                       "they overlap past the limit of %d times the file's size",
                       OSSA_GLTF_DECODED_PER_BYTE);
    }
    ossa_gltf_trim(writer->json, "buffers", 1);
    remove_compression(ossa_json_element_of(ossa_json_member_of(writer->json, "buffers"), 0));
}

static void place_decoded(ossa_gltf_writer *writer, ossa_json *object,
                          const ossa_gltf_accessor *accessor) {
    bool is_indices = accessor->component == OSSA_GLTF_UINT32;
    uint32_t view =
        ossa_gltf_add_view(writer, accessor->data, (size_t)accessor->count * accessor->stride,
                           is_indices ? OSSA_GLTF_INDICES : OSSA_GLTF_ATTRIBUTE);
    ossa_gltf_set_index(
        writer, ossa_json_element_of(ossa_json_member_of(writer->json, "bufferViews"), view),
        "byteStride", is_indices ? OSSA_NONE : accessor->stride);
    ossa_gltf_set_index(writer, object, "bufferView", view);
    ossa_gltf_set_index(writer, object, "byteOffset", OSSA_NONE);
    ossa_gltf_set_index(writer, object, "count", accessor->count);
    ossa_gltf_set_index(writer, object, "componentType", accessor->component);
}

// Lossy compression leaves the bounds of the original, and exporters round them.
static void correct_bounds(ossa_gltf_writer *writer, ossa_json *object,
                           const ossa_gltf_accessor *accessor) {
    if (!ossa_json_member_of(object, "min") && !ossa_json_member_of(object, "max")) {
        return;
    }
    if (accessor->component == OSSA_GLTF_UINT32 ||
        (accessor->type > OSSA_GLTF_VEC4 && accessor->component != OSSA_GLTF_FLOAT)) {
        ossa_json_remove(object, "min"); // optional for these, which floats cannot bound exactly
        ossa_json_remove(object, "max");
    } else {
        ossa_gltf_write_bounds(writer, object, *accessor);
        ossa_arena_release(&writer->scratch);
    }
}

void ossa_gltf_write_plain_data(ossa_gltf_writer *writer) {
    take_views(writer);
    for (uint32_t a = 0; a < writer->source->accessor_count; a++) {
        ossa_json *object = ossa_json_element_of(ossa_json_member_of(writer->json, "accessors"), a);
        if (writer->source->accessors[a].from_draco) {
            place_decoded(writer, object, &writer->source->accessors[a]);
        }
        correct_bounds(writer, object, &writer->source->accessors[a]);
    }
    OSSA_GLTF_EACH (mesh, writer->json, "meshes") {
        OSSA_GLTF_EACH (primitive, mesh, "primitives") {
            remove_compression(primitive);
        }
    }
    for (size_t c = 0; c < OSSA_COUNT_OF(compressions); c++) {
        ossa_gltf_declare(writer, "extensionsUsed", compressions[c], false);
        ossa_gltf_declare(writer, "extensionsRequired", compressions[c], false);
    }
}
