// What the stages of turning assimp's scene into ossa's share.
#ifndef OSSA_IO_ASSIMP_IMPORT_H
#define OSSA_IO_ASSIMP_IMPORT_H

#include "base/names.h"
#include "io/common/import.h"
#include <assimp/scene.h>

typedef struct ossa_assimp_reader {
    ossa_import *import;
    const struct aiScene *source;
    float unit;                             // in metres
    OSSA_LIST(const struct aiNode *) nodes; // in the scene's order
    ossa_named *names; // of the nodes, sorted; an index past their count marks one with a mesh
} ossa_assimp_reader;

// Runs assimp on the input, with the caller's file access. NULL after a failure.
const struct aiScene *ossa_assimp_parse(ossa_import *import);

// The stages after the nodes, in order. Materials keep assimp's indices.
void ossa_assimp_add_materials(ossa_assimp_reader *reader);
void ossa_assimp_add_meshes(ossa_assimp_reader *reader);
void ossa_assimp_add_clips(ossa_assimp_reader *reader);

// The node that a bone or a channel names, or OSSA_NONE.
uint32_t ossa_assimp_find_node(const ossa_assimp_reader *reader, const struct aiString *name);

// With its translation in metres.
ossa_matrix ossa_assimp_matrix(const ossa_assimp_reader *reader, const struct aiMatrix4x4 *matrix);

#endif
