// Finding each image's encoded bytes. One that cannot be had is only a warning.
#include "io/gltf/document.h"
#include "io/image/image.h"

static ossa_image open_image(ossa_gltf_document *document, const ossa_json_cursor *object,
                             const ossa_input *input) {
    ossa_gltf_bytes bytes = {0};
    uint32_t view = ossa_json_index(object, "bufferView", document->view_count);
    if (view != OSSA_NONE) {
        bytes = document->views[view];
    } else if (ossa_json_require(object, "uri")) {
        bytes = ossa_gltf_read_uri(document, object, input);
    }
    const char *type = ossa_image_type(bytes.data, bytes.size);
    if (!type[0]) { // Dropped, so that a URI cannot carry just any file into what ossa writes.
        ossa_json_fail(object, NULL, OSSA_ERROR_MALFORMED, "is in no image format that ossa knows");
        bytes = (ossa_gltf_bytes){0};
    }
    return (ossa_image){ossa_gltf_name(object), type, bytes.data, bytes.size};
}

void ossa_gltf_open_images(ossa_gltf_document *document, const ossa_json_cursor *root,
                           const ossa_input *input) {
    ossa_json_cursor list = ossa_json_array(root, "images");
    document->image_count = list.count;
    document->images =
        ossa_gltf_allocate(&document->arena, root, list.count, sizeof *document->images);
    for (uint32_t i = 0; i < list.count && ossa_gltf_ok(root); i++) {
        ossa_json_attempt attempt;
        ossa_json_cursor object = ossa_json_try(&attempt, ossa_json_item(&list, i));
        document->images[i] = open_image(document, &object, input);
        ossa_json_forgive(&attempt, "the image is left out");
    }
}
