// Lays the buffer views out in one buffer, and puts that and the JSON in a GLB container.
#include "io/gltf/write.h"

#include <string.h>

enum { ALIGNMENT = 4 };

static uint64_t padded(uint64_t size) {
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

// glTF has no empty view.
static uint64_t view_size(const ossa_gltf_view *view) {
    return view->size ? view->size : 1;
}

static uint64_t lay_out_views(ossa_gltf_writer *writer) {
    uint64_t size = 0;
    for (size_t v = 0; v < writer->view_count; v++) {
        ossa_json *view =
            ossa_gltf_item(writer, ossa_json_member_of(writer->json, "bufferViews"), v);
        ossa_gltf_set_index(writer, view, "buffer", 0);
        ossa_gltf_set(writer, view, "byteOffset", ossa_gltf_number(writer, (double)size));
        ossa_gltf_set(writer, view, "byteLength",
                      ossa_gltf_number(writer, (double)view_size(&writer->views[v])));
        if (ossa_gltf_get_index(view, "byteStride") == 0) {
            ossa_json_remove(view, "byteStride");
        }
        size += padded(view_size(&writer->views[v]));
    }
    ossa_json *buffer = ossa_gltf_item(writer, ossa_gltf_list(writer, writer->json, "buffers"), 0);
    ossa_json_remove(buffer, "uri");
    ossa_gltf_set(writer, buffer, "byteLength", ossa_gltf_number(writer, (double)size));
    ossa_gltf_trim(writer->json, "buffers", size > 0);
    return size;
}

static void remove_empty_lists(ossa_json *root) {
    static const char *const keys[] = {
        "accessors", "animations", "bufferViews",    "cameras",           "images",
        "materials", "meshes",     "nodes",          "samplers",          "scenes",
        "skins",     "textures",   "extensionsUsed", "extensionsRequired"};
    for (size_t k = 0; k < OSSA_COUNT_OF(keys); k++) {
        ossa_gltf_trim(root, keys[k], SIZE_MAX);
    }
}

static uint8_t *put_words(uint8_t *at, uint64_t first, uint32_t second) {
    const uint32_t words[] = {(uint32_t)first, second};
    return (uint8_t *)memcpy(at, words, sizeof words) + sizeof words;
}

static void put_views(const ossa_gltf_writer *writer, uint8_t *at) {
    for (size_t v = 0; v < writer->view_count; v++) {
        if (writer->views[v].size > 0) {
            memcpy(at, writer->views[v].data, writer->views[v].size);
        }
        at += padded(view_size(&writer->views[v]));
    }
}

void ossa_gltf_pack(ossa_gltf_writer *writer, ossa_bytes *glb) {
    uint64_t binary_size = lay_out_views(writer);
    remove_empty_lists(writer->json);
    size_t text_size = ossa_json_print(writer->json, NULL);
    uint64_t json_size = padded(text_size);
    uint64_t size = OSSA_GLB_HEADER_SIZE + OSSA_GLB_CHUNK_HEADER_SIZE + json_size +
                    (binary_size ? OSSA_GLB_CHUNK_HEADER_SIZE + binary_size : 0);
    if (size > OSSA_MAX_FILE_SIZE) {
        ossa_json_fail(&writer->root, NULL, OSSA_ERROR_LIMIT,
                       "the output would be larger than the limit of 2 GiB");
    }
    glb->data = ossa_gltf_writing(writer) ? ossa_allocate(&glb->allocator, (size_t)size, 1) : NULL;
    if (!glb->data) {
        ossa_gltf_out_of_memory(&writer->root);
        return;
    }
    glb->size = (size_t)size;
    uint8_t *at = put_words(glb->data, OSSA_GLB_MAGIC, 2);
    memcpy(at, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
    at = put_words(glb->data + OSSA_GLB_HEADER_SIZE, json_size, OSSA_GLB_JSON);
    ossa_json_print(writer->json, memset(at, ' ', (size_t)json_size));
    if (binary_size) {
        put_views(writer, put_words(at + json_size, binary_size, OSSA_GLB_BIN));
    }
}
