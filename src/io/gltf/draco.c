// KHR_draco_mesh_compression: gives each compressed primitive's accessors their data.
#include "io/gltf/document.h"
#include "io/gltf/draco_mesh.h"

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

// NULL when there is none, or it is filled already: primitives may share compressed data.
static ossa_gltf_accessor *unfilled(ossa_gltf_document *document, const ossa_json_cursor *at,
                                    const char *key) {
    uint32_t index = ossa_json_index(at, key, document->accessor_count);
    return index != OSSA_NONE && !document->accessors[index].from_draco
               ? &document->accessors[index]
               : NULL;
}

static void fill_indices(ossa_gltf_document *document, const ossa_json_cursor *primitive,
                         const ossa_draco_mesh *mesh) {
    ossa_gltf_accessor *accessor = unfilled(document, primitive, "indices");
    if (accessor) {
        *accessor = (ossa_gltf_accessor){.type = OSSA_GLTF_SCALAR, .component = OSSA_GLTF_UINT32};
        void *indices = refill(document, primitive, accessor, ossa_draco_triangle_count(mesh) * 3);
        if (indices) {
            ossa_draco_copy_indices(mesh, indices);
        }
    }
}

static void fill_attributes(ossa_gltf_document *document, const ossa_json_cursor *attributes,
                            const ossa_json_cursor *ids, const ossa_draco_mesh *mesh) {
    for (const char *key = NULL; (key = ossa_json_next_key(ids->value, key));) {
        ossa_gltf_accessor *accessor = unfilled(document, attributes, key);
        uint8_t *data =
            accessor ? refill(document, ids, accessor, ossa_draco_vertex_count(mesh)) : NULL;
        if (data && !ossa_draco_copy_attribute(
                        mesh, ossa_json_uint(ids, key, OSSA_NONE), accessor->component,
                        ossa_gltf_type_width(accessor->type), accessor->stride, data)) {
            ossa_json_fail(ids, key, OSSA_ERROR_MALFORMED,
                           "the compressed data has no such attribute that fits the accessor");
        }
    }
}

// Each view is decoded once, into `meshes`.
static void open_primitive(ossa_gltf_document *document, const ossa_json_cursor *primitive,
                           ossa_draco_mesh **meshes) {
    ossa_json_cursor extensions = ossa_json_member(primitive, "extensions");
    ossa_json_cursor draco = ossa_json_member(&extensions, "KHR_draco_mesh_compression");
    if (!draco.value) {
        return;
    }
    ossa_json_require(&draco, "bufferView");
    uint32_t view = ossa_json_index(&draco, "bufferView", document->view_count);
    if (!ossa_gltf_ok(&draco)) {
        return;
    }
    if (!meshes[view]) {
        meshes[view] = ossa_draco_decode(document->views[view].data, document->views[view].size);
    }
    if (!meshes[view]) {
        ossa_json_fail(&draco, NULL, OSSA_ERROR_MALFORMED, "Draco cannot decode bufferViews[%u]",
                       view);
        return;
    }
    ossa_json_cursor attributes = ossa_json_member(primitive, "attributes");
    ossa_json_cursor ids = ossa_json_member(&draco, "attributes");
    fill_indices(document, primitive, meshes[view]);
    fill_attributes(document, &attributes, &ids, meshes[view]);
}

void ossa_gltf_open_draco(ossa_gltf_document *document, const ossa_json_cursor *root) {
    ossa_json_cursor list = ossa_json_array(root, "meshes");
    ossa_draco_mesh **meshes =
        ossa_gltf_allocate(&document->arena, root, document->view_count, sizeof(void *));
    if (!meshes) {
        return;
    }
    for (uint32_t m = 0; m < list.count; m++) {
        ossa_json_cursor mesh = ossa_json_item(&list, m);
        ossa_json_cursor primitives = ossa_json_array(&mesh, "primitives");
        for (uint32_t p = 0; p < primitives.count; p++) {
            ossa_json_cursor primitive = ossa_json_item(&primitives, p);
            open_primitive(document, &primitive, meshes);
        }
    }
    for (uint32_t v = 0; v < document->view_count; v++) {
        ossa_draco_destroy(meshes[v]);
    }
}
