// The older game formats. Assimp parses them; this file and those beside it convert what it found.
#include "io/assimp/import.h"
#include "io/formats.h"

#include <assimp/cimport.h>

typedef struct pending_node {
    const struct aiNode *source;
    uint32_t parent;
} pending_node;

ossa_matrix ossa_assimp_matrix(const ossa_assimp_reader *reader, const struct aiMatrix4x4 *matrix) {
    return (ossa_matrix){{{matrix->a1, matrix->a2, matrix->a3, matrix->a4 * reader->unit},
                          {matrix->b1, matrix->b2, matrix->b3, matrix->b4 * reader->unit},
                          {matrix->c1, matrix->c2, matrix->c3, matrix->c4 * reader->unit}}};
}

uint32_t ossa_assimp_find_node(const ossa_assimp_reader *reader, const struct aiString *name) {
    uint32_t index = ossa_find_name(reader->names, reader->nodes.count, name->data);
    return index == OSSA_NONE ? OSSA_NONE : index % reader->nodes.count;
}

// Assimp turns the other formats to +Y up itself.
static void add_node(ossa_assimp_reader *reader, pending_node pending) {
    static const ossa_matrix z_up = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
    ossa_matrix local = ossa_assimp_matrix(reader, &pending.source->mTransformation);
    if (pending.parent == OSSA_NONE && ossa_input_has_extension(reader->import->input, ".smd")) {
        local = ossa_matrix_mul(&z_up, &local);
    }
    ossa_scene_node node = ossa_scene_node_defaults();
    node.name = pending.source->mName.data;
    node.parent = pending.parent;
    node.rest = ossa_matrix_to_transform(&local);
    ossa_scene_add_node(reader->import->scene, &node);
    OSSA_LIST_ADD(&reader->import->arena, reader->nodes, pending.source);
}

static void add_nodes(ossa_assimp_reader *reader) {
    OSSA_LIST(pending_node) stack = {0};
    OSSA_LIST_ADD(&reader->import->arena, stack,
                  (pending_node){reader->source->mRootNode, OSSA_NONE});
    while (stack.count > 0 && ossa_import_ok(reader->import)) {
        pending_node pending = stack.items[--stack.count];
        add_node(reader, pending);
        for (unsigned c = pending.source->mNumChildren; c-- > 0;) {
            OSSA_LIST_ADD(&reader->import->arena, stack,
                          (pending_node){pending.source->mChildren[c], reader->nodes.count - 1});
        }
    }
}

// Of two nodes with one name, the one without a mesh is the likelier bone, and sorts first.
static void index_names(ossa_assimp_reader *reader) {
    uint32_t count = reader->nodes.count;
    if (!(reader->names = OSSA_IMPORT_NEW(reader->import, ossa_named, count))) {
        return;
    }
    for (uint32_t n = 0; n < count; n++) {
        const struct aiNode *source = reader->nodes.items[n];
        reader->names[n] = (ossa_named){source->mName.data, source->mNumMeshes ? count + n : n};
    }
    ossa_sort_names(reader->names, count);
}

static void read_file(ossa_import *import) {
    static void (*const stages[])(ossa_assimp_reader *) = {
        add_nodes, index_names, ossa_assimp_add_materials, ossa_assimp_add_meshes,
        ossa_assimp_add_clips};
    ossa_assimp_reader reader = {.import = import,
                                 .source = ossa_assimp_parse(import),
                                 .unit = import->input->options.scale};
    for (size_t s = 0; s < OSSA_COUNT_OF(stages) && ossa_import_ok(import); s++) {
        stages[s](&reader);
    }
    aiReleaseImport(reader.source);
}

ossa_result ossa_read_legacy(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    return ossa_import_run(input, scene, report, read_file);
}
