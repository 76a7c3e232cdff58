// KHR_draco_mesh_compression: gives each compressed primitive's accessors their data.
#include "io/gltf/document.h"
#include "io/gltf/draco_mesh.h"
#include "io/json/edit.h"

#define EXTENSION "KHR_draco_mesh_compression"

// Which data an accessor holds: an attribute or the indices of one compressed view.
typedef struct owner {
    bool taken;
    uint32_t view; // OSSA_NONE for a primitive that is not compressed
    uint32_t id;   // OSSA_NONE for the indices
} owner;

typedef struct draco_reader {
    ossa_gltf_document *document;
    ossa_draco_mesh **meshes; // each view is decoded once
    owner *owners;            // for each of the file's own accessors
    uint32_t file_count;
    size_t capacity; // of the document's accessors
} draco_reader;

// Adds a copy to the document and to its JSON, and points the member at it.
static ossa_gltf_accessor *duplicate(draco_reader *reader, const ossa_json_cursor *at,
                                     const char *key, uint32_t index) {
    ossa_gltf_document *document = reader->document;
    ossa_arena *arena = &document->arena;
    ossa_json *list = ossa_json_member_of(document->json, "accessors");
    ossa_json_append(arena, list, ossa_json_copy(arena, ossa_json_element_of(list, index)));
    ossa_json_set(arena, (ossa_json *)at->value, key,
                  ossa_json_new_number(arena, document->accessor_count));
    ossa_gltf_accessor *grown = ossa_arena_grow(
        arena, document->accessors, document->accessor_count, &reader->capacity, sizeof *grown);
    if (arena->failed) {
        ossa_gltf_out_of_memory(at);
        return NULL;
    }
    document->accessors = grown;
    grown[document->accessor_count] = grown[index];
    return &grown[document->accessor_count++];
}

// The accessor to fill, or NULL when there is none or it has this data already. An accessor only
// describes compressed data, so exporters share one between primitives whose data differs.
static ossa_gltf_accessor *claim(draco_reader *reader, const ossa_json_cursor *at, const char *key,
                                 uint32_t view, uint32_t id) {
    uint32_t index = ossa_json_index(at, key, reader->file_count);
    if (index == OSSA_NONE || !ossa_gltf_ok(at)) {
        return NULL;
    }
    owner *first = &reader->owners[index];
    if (first->taken) {
        return first->view == view && first->id == id ? NULL : duplicate(reader, at, key, index);
    }
    *first = (owner){true, view, id};
    return &reader->document->accessors[index];
}

// Gives the accessor room for `count` elements, aligned as vertex attributes must be.
static uint8_t *refill(ossa_gltf_document *document, const ossa_json_cursor *at,
                       ossa_gltf_accessor *accessor, uint32_t count) {
    uint32_t size =
        ossa_gltf_type_width(accessor->type) * ossa_gltf_component_size(accessor->component);
    if (count > OSSA_GLTF_MAX_ELEMENTS || (accessor->sparse_count && count != accessor->count)) {
        ossa_json_fail(at, NULL, OSSA_ERROR_MALFORMED, "%u elements are compressed, not %u", count,
                       accessor->count);
    }
    accessor->count = count; // Compressing can split vertices, and not every tool recounts them.
    accessor->stride = (uint32_t)ossa_round_up(size, 4);
    accessor->from_draco = true;
    uint8_t *data = ossa_gltf_add_bytes(document, at, (uint64_t)count * accessor->stride);
    accessor->data = data;
    return data;
}

static void fill_indices(draco_reader *reader, const ossa_json_cursor *primitive, uint32_t view) {
    const ossa_draco_mesh *mesh = reader->meshes[view];
    ossa_gltf_accessor *accessor = claim(reader, primitive, "indices", view, OSSA_NONE);
    if (accessor) {
        *accessor = (ossa_gltf_accessor){.type = OSSA_GLTF_SCALAR, .component = OSSA_GLTF_UINT32};
        void *indices =
            refill(reader->document, primitive, accessor, ossa_draco_triangle_count(mesh) * 3);
        if (indices) {
            ossa_draco_copy_indices(mesh, indices);
        }
    }
}

static void fill_attributes(draco_reader *reader, const ossa_json_cursor *attributes,
                            const ossa_json_cursor *ids, uint32_t view) {
    const ossa_draco_mesh *mesh = reader->meshes[view];
    for (const char *key = NULL; (key = ossa_json_next_key(ids->value, key));) {
        uint32_t id = ossa_json_uint(ids, key, OSSA_NONE);
        ossa_gltf_accessor *accessor = claim(reader, attributes, key, view, id);
        uint8_t *data = accessor
                            ? refill(reader->document, ids, accessor, ossa_draco_vertex_count(mesh))
                            : NULL;
        if (data && !ossa_draco_copy_attribute(mesh, id, accessor->component,
                                               ossa_gltf_type_width(accessor->type),
                                               accessor->stride, data)) {
            ossa_json_fail(ids, key, OSSA_ERROR_MALFORMED,
                           "the compressed data has no such attribute that fits the accessor");
        }
    }
}

static void open_primitive(draco_reader *reader, const ossa_json_cursor *primitive) {
    const ossa_gltf_document *document = reader->document;
    ossa_json_cursor extensions = ossa_json_member(primitive, "extensions");
    ossa_json_cursor draco = ossa_json_member(&extensions, EXTENSION);
    if (!draco.value) {
        return;
    }
    ossa_json_require(&draco, "bufferView");
    uint32_t view = ossa_json_index(&draco, "bufferView", document->view_count);
    if (!ossa_gltf_ok(&draco)) {
        return;
    }
    ossa_draco_mesh **mesh = &reader->meshes[view];
    *mesh =
        *mesh ? *mesh : ossa_draco_decode(document->views[view].data, document->views[view].size);
    if (!*mesh) {
        ossa_json_fail(&draco, NULL, OSSA_ERROR_MALFORMED, "Draco cannot decode bufferViews[%u]",
                       view);
        return;
    }
    ossa_json_cursor attributes = ossa_json_member(primitive, "attributes");
    ossa_json_cursor ids = ossa_json_member(&draco, "attributes");
    fill_indices(reader, primitive, view);
    fill_attributes(reader, &attributes, &ids, view);
}

static void reserve(const draco_reader *reader, const ossa_json *object, const char *key) {
    uint32_t index = ossa_gltf_get_index(object, key);
    if (index < reader->file_count && reader->document->accessors[index].data) {
        reader->owners[index] = (owner){true, OSSA_NONE, OSSA_NONE};
    }
}

// A primitive that is not compressed keeps the data of its accessors.
static void reserve_plain_data(const draco_reader *reader, const ossa_json *mesh) {
    OSSA_GLTF_EACH (primitive, mesh, "primitives") {
        if (ossa_gltf_find_extension(primitive, EXTENSION)) {
            continue;
        }
        const ossa_json *attributes = ossa_json_member_of(primitive, "attributes");
        reserve(reader, primitive, "indices");
        for (const char *key = NULL; (key = ossa_json_next_key(attributes, key));) {
            reserve(reader, attributes, key);
        }
    }
}

void ossa_gltf_open_draco(ossa_gltf_document *document, const ossa_json_cursor *root) {
    ossa_json_cursor list = ossa_json_array(root, "meshes");
    draco_reader reader = {.document = document, .file_count = document->accessor_count};
    reader.meshes =
        ossa_gltf_allocate(&document->arena, root, document->view_count, sizeof(void *));
    reader.owners = ossa_gltf_allocate(&document->arena, root, reader.file_count, sizeof(owner));
    if (!reader.owners) {
        return;
    }
    OSSA_GLTF_EACH (mesh, document->json, "meshes") {
        reserve_plain_data(&reader, mesh);
    }
    for (uint32_t m = 0; m < list.count; m++) {
        ossa_json_cursor mesh = ossa_json_item(&list, m);
        ossa_json_cursor primitives = ossa_json_array(&mesh, "primitives");
        for (uint32_t p = 0; p < primitives.count; p++) {
            ossa_json_cursor primitive = ossa_json_item(&primitives, p);
            open_primitive(&reader, &primitive);
        }
    }
    for (uint32_t v = 0; v < document->view_count; v++) {
        ossa_draco_destroy(reader.meshes[v]);
    }
}
