// A glTF file taken apart but not yet interpreted: its JSON, and its binary data located, checked
// against its bounds and decompressed. The scene keeps it, so that writing can preserve the rest.
#ifndef OSSA_IO_GLTF_DOCUMENT_H
#define OSSA_IO_GLTF_DOCUMENT_H

#include "io/input.h"
#include "io/json/cursor.h"

enum {
    OSSA_GLB_HEADER_SIZE = 12,
    OSSA_GLB_CHUNK_HEADER_SIZE = 8,
    OSSA_GLB_MAGIC = OSSA_TAG('g', 'l', 'T', 'F'),
    OSSA_GLB_JSON = OSSA_TAG('J', 'S', 'O', 'N'),
    OSSA_GLB_BIN = OSSA_TAG('B', 'I', 'N', 0)
};

// A few bytes of JSON can ask for any amount of data: by a count with no buffer, by accessors that
// overlap, by many users of one. These keep time and memory in proportion to the files' size.
enum {
    OSSA_GLTF_MAX_ELEMENTS = 1 << 26, // in one accessor
    OSSA_GLTF_FREE_NUMBERS = 1 << 22, // granted to any file, however small
    OSSA_GLTF_DECODED_PER_BYTE = 16,  // numbers held in memory
    OSSA_GLTF_USED_PER_BYTE = 64      // numbers, counted again for each user
};

typedef enum ossa_gltf_component {
    OSSA_GLTF_INT8 = 5120,
    OSSA_GLTF_UINT8 = 5121,
    OSSA_GLTF_INT16 = 5122,
    OSSA_GLTF_UINT16 = 5123,
    OSSA_GLTF_UINT32 = 5125,
    OSSA_GLTF_FLOAT = 5126
} ossa_gltf_component;

typedef enum ossa_gltf_type {
    OSSA_GLTF_SCALAR,
    OSSA_GLTF_VEC2,
    OSSA_GLTF_VEC3,
    OSSA_GLTF_VEC4,
    OSSA_GLTF_MAT2,
    OSSA_GLTF_MAT3,
    OSSA_GLTF_MAT4
} ossa_gltf_type;

extern const char *const ossa_gltf_type_names[];

// A buffer or a buffer view.
typedef struct ossa_gltf_bytes {
    const uint8_t *data; // NULL for a buffer that only stands in for compressed data
    uint32_t size;
    uint32_t stride; // 0 when elements are packed
} ossa_gltf_bytes;

typedef struct ossa_gltf_accessor {
    ossa_gltf_type type;
    ossa_gltf_component component;
    bool normalized;
    bool from_draco; // the data is in no buffer view
    uint32_t count;
    uint32_t stride;
    const uint8_t *data; // NULL for zeros
    uint32_t sparse_count;
    ossa_gltf_component sparse_component;
    const uint8_t *sparse_indices, *sparse_values;
} ossa_gltf_accessor;

// A node of a VRM animation, one of whose paths plays as a named curve.
typedef struct ossa_gltf_face_track {
    bool present;
    ossa_channel_path path;
    uint32_t curve;
} ossa_gltf_face_track;

typedef struct ossa_gltf_document {
    ossa_json *json;
    ossa_arena arena;
    uint64_t size; // bytes read or decompressed so far
    uint32_t buffer_count, view_count, accessor_count, image_count;
    ossa_gltf_bytes *buffers, *views;
    ossa_gltf_accessor *accessors;
    ossa_image *images;
    uint32_t animation_count;
    const ossa_json **animations; // a clip's `source` points at one of these

    // What reading gave the scene in the place of the file's own
    uint32_t attachment_count, switch_count, face_track_count;
    ossa_gltf_face_track *face_tracks; // for each node
    const ossa_attachment *attachments;
    const uint32_t *switches; // for each node, the parent whose scale plays its visibility; or 0
} ossa_gltf_document;

// Fills a document whose arena has its allocator. Close it even after a failure.
ossa_result ossa_gltf_open(const ossa_input *input, ossa_gltf_document *document,
                           ossa_report *report);
void ossa_gltf_close(ossa_gltf_document *document);

// The steps of opening, in order. Each leaves its failure in the root's status.
void ossa_gltf_open_buffers(ossa_gltf_document *document, const ossa_json_cursor *root,
                            const ossa_input *input, ossa_gltf_bytes binary_chunk);
void ossa_gltf_open_accessors(ossa_gltf_document *document, const ossa_json_cursor *root);
void ossa_gltf_open_draco(ossa_gltf_document *document, const ossa_json_cursor *root);
void ossa_gltf_open_images(ossa_gltf_document *document, const ossa_json_cursor *root,
                           const ossa_input *input);

static inline bool ossa_gltf_ok(const ossa_json_cursor *at) {
    return at->status->result == OSSA_OK;
}

static inline void ossa_gltf_out_of_memory(const ossa_json_cursor *at) {
    ossa_json_fail(at, NULL, OSSA_ERROR_OUT_OF_MEMORY, "out of memory");
}

// Allocates, or fails the cursor's status.
void *ossa_gltf_allocate(ossa_arena *arena, const ossa_json_cursor *at, size_t count,
                         size_t element_size);

// Room for `size` more bytes of data, within the limit on all files together.
uint8_t *ossa_gltf_add_bytes(ossa_gltf_document *document, const ossa_json_cursor *at,
                             uint64_t size);

// The object's name, or "". Exporters have written names of other types, which are passed over.
const char *ossa_gltf_name(const ossa_json_cursor *object);

// Looking at the tree without a cursor, where a fault is not to be reported

uint32_t ossa_gltf_index_of(const ossa_json *value); // OSSA_NONE for anything but an index
uint32_t ossa_gltf_get_index(const ossa_json *object, const char *key);
ossa_json *ossa_gltf_find_extension(const ossa_json *object, const char *name);

// Whether the name, which may be NULL, starts with one of the prefixes. They end with NULL.
bool ossa_gltf_has_prefix(const char *name, const char *const *prefixes);

// Runs the next statement with `item` as each item of the object's list `key`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define OSSA_GLTF_EACH(item, object, key)                                                          \
    for (size_t item##_index = 0, item##_ends = 0; !item##_ends; item##_ends = 1)                  \
        for (ossa_json * item;                                                                     \
             (item = ossa_json_element_of(ossa_json_member_of(object, key), item##_index));        \
             item##_index++)
// NOLINTEND(bugprone-macro-parentheses)

// The data of the object's "uri": embedded, or a file beside the input.
ossa_gltf_bytes ossa_gltf_read_uri(ossa_gltf_document *document, const ossa_json_cursor *object,
                                   const ossa_input *input);

// The part of a buffer that the object's "buffer", "byteOffset" and "byteLength" name.
ossa_gltf_bytes ossa_gltf_slice_buffer(const ossa_gltf_document *document,
                                       const ossa_json_cursor *object);

// Decompresses a buffer view, given its meshopt extension.
ossa_gltf_bytes ossa_gltf_decode_meshopt(ossa_gltf_document *document,
                                         const ossa_json_cursor *extension);

uint32_t ossa_gltf_type_width(ossa_gltf_type type);
uint32_t ossa_gltf_component_size(ossa_gltf_component component); // 0 for an unknown one

// Both write over zeros, touching only the elements that the file stores. Integers are clamped.
void ossa_gltf_unpack_floats(const ossa_gltf_accessor *accessor, float *floats);
void ossa_gltf_unpack_integers(const ossa_gltf_accessor *accessor, uint32_t *integers);

uint32_t ossa_gltf_sparse_index(const ossa_gltf_accessor *accessor, uint32_t entry);

#endif
