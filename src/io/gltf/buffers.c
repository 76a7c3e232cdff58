// Buffers and buffer views.
#include "io/gltf/document.h"

#include <string.h>

enum { MAX_STRIDE = 252 };

static ossa_json_cursor meshopt_in(const ossa_json_cursor *extensions) {
    ossa_json_cursor ratified = ossa_json_member(extensions, "KHR_meshopt_compression");
    return ratified.value ? ratified : ossa_json_member(extensions, "EXT_meshopt_compression");
}

// One that holds the views' data a second time, uncompressed, for programs that cannot decode them.
static bool is_fallback(const ossa_json_cursor *buffer) {
    ossa_json_cursor extensions = ossa_json_member(buffer, "extensions");
    ossa_json_cursor meshopt = meshopt_in(&extensions);
    return ossa_json_bool(&meshopt, "fallback", false);
}

static ossa_gltf_bytes open_buffer(ossa_gltf_document *document, const ossa_json_cursor *buffer,
                                   const ossa_input *input, ossa_gltf_bytes binary_chunk) {
    ossa_gltf_bytes bytes = {0};
    if (ossa_json_has(buffer, "uri")) {
        bytes = ossa_gltf_read_uri(document, buffer, input);
    } else if (buffer->index == 0 && binary_chunk.data) {
        uint8_t *copy = ossa_gltf_add_bytes(document, buffer, binary_chunk.size);
        bytes.data = copy ? memcpy(copy, binary_chunk.data, binary_chunk.size) : NULL;
        bytes.size = binary_chunk.size;
    }
    uint32_t length = ossa_json_uint(buffer, "byteLength", bytes.size);
    if (bytes.data && length > bytes.size) {
        ossa_json_fail(buffer, NULL, OSSA_ERROR_MALFORMED,
                       "the data is cut short, with %u of its %u bytes", bytes.size, length);
    }
    return bytes;
}

ossa_gltf_bytes ossa_gltf_slice_buffer(const ossa_gltf_document *document,
                                       const ossa_json_cursor *object) {
    ossa_json_require(object, "buffer");
    ossa_json_require(object, "byteLength");
    uint32_t index = ossa_json_index(object, "buffer", document->buffer_count);
    uint32_t offset = ossa_json_uint(object, "byteOffset", 0);
    uint32_t length = ossa_json_uint(object, "byteLength", 0);
    if (!ossa_gltf_ok(object)) {
        return (ossa_gltf_bytes){0};
    }
    const ossa_gltf_bytes *buffer = &document->buffers[index];
    if (!buffer->data) {
        ossa_json_fail(object, NULL, OSSA_ERROR_MALFORMED,
                       "buffers[%u] has no data: neither a uri nor a GLB's binary chunk", index);
    } else if ((uint64_t)offset + length > buffer->size) {
        ossa_json_fail(object, NULL, OSSA_ERROR_MALFORMED,
                       "%u bytes from offset %u run past the %u of buffers[%u]", length, offset,
                       buffer->size, index);
    } else {
        return (ossa_gltf_bytes){.data = buffer->data + offset, .size = length};
    }
    return (ossa_gltf_bytes){0};
}

typedef struct view_reader {
    ossa_gltf_document *document;
    const ossa_input *input;
    ossa_json_cursor buffers;
    ossa_gltf_bytes binary_chunk;
} view_reader;

// A fallback buffer is read only when a view turns out to need it. Returns whether it has data.
static bool open_buffer_of(const view_reader *reader, const ossa_json_cursor *view) {
    uint32_t index = ossa_gltf_get_index(view->value, "buffer");
    if (index >= reader->buffers.count) {
        return false;
    }
    ossa_gltf_bytes *bytes = &reader->document->buffers[index];
    if (!bytes->data) {
        ossa_json_cursor buffer = ossa_json_item(&reader->buffers, index);
        *bytes = open_buffer(reader->document, &buffer, reader->input, reader->binary_chunk);
    }
    return bytes->data != NULL;
}

#ifdef OSSA_HAS_MESHOPT
static ossa_gltf_bytes decode_or_fall_back(const view_reader *reader, const ossa_json_cursor *view,
                                           const ossa_json_cursor *meshopt) {
    ossa_json_attempt attempt;
    ossa_json_cursor trial = ossa_json_try(&attempt, *meshopt);
    ossa_gltf_bytes bytes = ossa_gltf_decode_meshopt(reader->document, &trial);
    ossa_result result = attempt.status.result;
    if (result == OSSA_OK) {
        return bytes;
    }
    if (result == OSSA_ERROR_MALFORMED && open_buffer_of(reader, view)) {
        ossa_json_forgive(&attempt, "its uncompressed fallback is read instead");
        return ossa_gltf_slice_buffer(reader->document, view);
    }
    if (ossa_gltf_ok(view)) {
        view->status->result =
            OSSA_FAIL(view->status->report, result, "%s", attempt.report.message);
    }
    return (ossa_gltf_bytes){0};
}
#endif

static ossa_gltf_bytes view_data(const view_reader *reader, const ossa_json_cursor *view) {
#ifdef OSSA_HAS_MESHOPT
    ossa_json_cursor extensions = ossa_json_member(view, "extensions");
    ossa_json_cursor meshopt = meshopt_in(&extensions);
    if (meshopt.value) {
        return decode_or_fall_back(reader, view, &meshopt);
    }
#endif
    open_buffer_of(reader, view);
    return ossa_gltf_slice_buffer(reader->document, view);
}

static ossa_gltf_bytes open_view(const view_reader *reader, const ossa_json_cursor *view) {
    ossa_gltf_bytes bytes = view_data(reader, view);
    bytes.stride = ossa_json_uint(view, "byteStride", 0);
    if (bytes.stride > MAX_STRIDE) {
        ossa_json_fail(view, "byteStride", OSSA_ERROR_MALFORMED, "%u is more than glTF's %d",
                       bytes.stride, MAX_STRIDE);
    }
    return bytes;
}

void ossa_gltf_open_buffers(ossa_gltf_document *document, const ossa_json_cursor *root,
                            const ossa_input *input, ossa_gltf_bytes binary_chunk) {
    view_reader reader = {document, input, ossa_json_array(root, "buffers"), binary_chunk};
    ossa_json_cursor views = ossa_json_array(root, "bufferViews");
    document->buffer_count = reader.buffers.count;
    document->buffers = ossa_gltf_allocate(&document->arena, root, document->buffer_count,
                                           sizeof *document->buffers);
    for (uint32_t b = 0; b < document->buffer_count && ossa_gltf_ok(root); b++) {
        ossa_json_cursor buffer = ossa_json_item(&reader.buffers, b);
        if (!is_fallback(&buffer)) {
            document->buffers[b] = open_buffer(document, &buffer, input, binary_chunk);
        }
    }
    document->view_count = views.count;
    document->views =
        ossa_gltf_allocate(&document->arena, root, views.count, sizeof *document->views);
    for (uint32_t v = 0; v < views.count && ossa_gltf_ok(root); v++) {
        ossa_json_cursor view = ossa_json_item(&views, v);
        document->views[v] = open_view(&reader, &view);
    }
}
