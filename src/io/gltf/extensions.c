#include "io/gltf/extensions.h"
#include "io/gltf/write.h"
#include <ossa/constraints.h>
#include <ossa/face.h>
#include <ossa/humanoid.h>
#include <ossa/ragdoll.h>
#include <ossa/springs.h>

// The first row stands for every tag that has no other.
static const struct row {
    uint32_t tag;
    ossa_gltf_extension_reader *read;
    ossa_gltf_extension_writer *write;
    const char *outcome; // of a failure to read, for the warning
} rows[] = {
    {0, ossa_gltf_read_opaque_attachments, ossa_gltf_write_opaque_attachment, "it is left out"},
    {OSSA_SPRINGS_TAG, ossa_gltf_read_springs, ossa_gltf_write_springs,
     "the spring bones are left out"},
    {OSSA_RAGDOLL_TAG, ossa_gltf_read_ragdoll, ossa_gltf_write_ragdoll, "the ragdoll is left out"},
    {OSSA_HUMANOID_TAG, ossa_gltf_read_humanoid, ossa_gltf_write_humanoid,
     "the table of humanoid bones is left out"},
    {OSSA_CONSTRAINTS_TAG, ossa_gltf_read_constraints, ossa_gltf_write_constraints,
     "the constraints are left out"},
    {OSSA_FACE_TAG, ossa_gltf_read_face, ossa_gltf_write_opaque_attachment, "the face is left out"},
};

void ossa_gltf_read_extensions(ossa_gltf_reader *reader) {
    ossa_scene *scene = reader->scene;
    for (const struct row *row = rows; row < rows + OSSA_COUNT_OF(rows); row++) {
        ossa_json_attempt attempt;
        ossa_json_cursor root = ossa_json_try(&attempt, reader->root);
        row->read(&root, scene);
        ossa_json_forgive(&attempt, row->outcome);
    }
    reader->document->attachment_count = scene->attachment_count;
    reader->document->attachments = ossa_scene_copy(
        scene, scene->attachments, scene->attachment_count, sizeof(ossa_attachment));
}

// Setting an attachment copies its data, so one that was read is known by its address.
static bool is_from_source(const ossa_gltf_document *source, const ossa_attachment *attachment) {
    for (uint32_t a = 0; a < source->attachment_count; a++) {
        if (source->attachments[a].data == attachment->data &&
            source->attachments[a].tag == attachment->tag) {
            return true;
        }
    }
    return false;
}

void ossa_gltf_write_extensions(ossa_gltf_writer *writer) {
    for (uint32_t a = 0; a < writer->scene->attachment_count && ossa_gltf_writing(writer); a++) {
        const ossa_attachment *attachment = &writer->scene->attachments[a];
        const struct row *row = &rows[OSSA_COUNT_OF(rows) - 1];
        while (row > rows && row->tag != attachment->tag) {
            row--;
        }
        // A ragdoll names its nodes, which may have been renamed.
        if (!is_from_source(writer->source, attachment) || attachment->tag == OSSA_RAGDOLL_TAG) {
            row->write(writer, attachment);
        }
    }
}

uint32_t ossa_gltf_read_node(const ossa_json_cursor *object, const ossa_scene *scene) {
    ossa_json_require(object, "node");
    const char *name = ossa_json_string_of(ossa_json_member(object, "node").value);
    if (!name) {
        return ossa_json_index(object, "node", scene->node_count);
    }
    uint32_t node = ossa_scene_find_node(scene, name);
    if (node == OSSA_NONE) {
        ossa_json_fail(object, "node", OSSA_ERROR_MALFORMED, "no node is named \"%.64s\"", name);
    }
    return node;
}

uint32_t ossa_gltf_check_node(ossa_gltf_writer *writer, uint32_t node, const char *user) {
    if (node >= writer->given->node_count) {
        ossa_json_fail(&writer->root, NULL, OSSA_ERROR_MALFORMED,
                       "%s names node %u, but there are %u", user, node, writer->given->node_count);
        return OSSA_NONE;
    }
    return node;
}

void ossa_gltf_write_node(ossa_gltf_writer *writer, ossa_json *object, uint32_t node,
                          const char *user) {
    node = ossa_gltf_check_node(writer, node, user);
    const char *name = node == OSSA_NONE ? NULL : writer->scene->nodes[node].name;
    if (name && name[0] && ossa_scene_find_node(writer->scene, name) == node) {
        ossa_gltf_set_text(writer, object, "node", name);
    } else {
        ossa_gltf_set_index(writer, object, "node", node);
    }
}
