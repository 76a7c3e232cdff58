// Attachments that glTF has no form for, such as a compiled graph or a game's own. They are listed
// under "ossa" in the root's extras, with their bytes in hexadecimal.
#include "io/gltf/extensions.h"
#include "io/gltf/write.h"

#include <string.h>

enum { MAX_ATTACHMENTS = 1024 };

static const char digits[] = "0123456789abcdef";

static void read_attachment(const ossa_json_cursor *object, ossa_scene *scene, ossa_arena *arena) {
    ossa_json_require(object, "tag");
    const char *text = ossa_json_text(object, "data", "");
    size_t length = strlen(text);
    if (length % 2 != 0 || strspn(text, digits) != length) {
        ossa_json_fail(object, "data", OSSA_ERROR_MALFORMED, "is not bytes in hexadecimal");
    }
    ossa_attachment attachment = {.tag = ossa_json_uint(object, "tag", 0), .size = length / 2};
    attachment.version = ossa_json_uint(object, "version", 0);
    uint8_t *bytes = ossa_gltf_allocate(arena, object, attachment.size, 1);
    for (size_t i = 0; bytes && i < length; i++) {
        bytes[i / 2] = (uint8_t)(bytes[i / 2] * 16 + (strchr(digits, text[i]) - digits));
    }
    attachment.data = bytes;
    if (bytes) {
        ossa_scene_set_attachment(scene, &attachment);
    }
}

void ossa_gltf_read_opaque_attachments(const ossa_json_cursor *root, ossa_scene *scene) {
    ossa_json_cursor own = ossa_gltf_own_extras(root), list = ossa_json_array(&own, "attachments");
    if (list.count > MAX_ATTACHMENTS) {
        ossa_json_fail(&list, NULL, OSSA_ERROR_LIMIT, "is past the limit of %d", MAX_ATTACHMENTS);
    }
    ossa_arena arena = {.allocator = ossa_scene_allocator(scene)};
    for (uint32_t a = 0; a < list.count && ossa_gltf_ok(root); a++) {
        ossa_json_cursor object = ossa_json_item(&list, a);
        read_attachment(&object, scene, &arena);
    }
    ossa_arena_release(&arena);
}

void ossa_gltf_write_opaque_attachment(ossa_gltf_writer *writer,
                                       const ossa_attachment *attachment) {
    ossa_json *list = ossa_gltf_list(writer, ossa_gltf_own(writer, writer->json), "attachments");
    size_t place = 0;
    while (place < ossa_json_length_of(list) &&
           ossa_gltf_get_index(ossa_json_element_of(list, place), "tag") != attachment->tag) {
        place++;
    }
    ossa_json *object = ossa_gltf_item(writer, list, place);
    const uint8_t *bytes = attachment->data;
    char *text = ossa_gltf_scratch(writer, attachment->size + 1, 2);
    for (size_t i = 0; text && i < attachment->size; i++) {
        text[i * 2] = digits[bytes[i] >> 4];
        text[i * 2 + 1] = digits[bytes[i] & 15];
    }
    ossa_gltf_set_index(writer, object, "tag", attachment->tag);
    ossa_gltf_set_index(writer, object, "version", attachment->version);
    ossa_gltf_set_text(writer, object, "data", text);
}
