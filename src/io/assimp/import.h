// What the stages of turning assimp's scene into ossa's share.
#ifndef OSSA_IO_ASSIMP_IMPORT_H
#define OSSA_IO_ASSIMP_IMPORT_H

#include "author/tracks.h"
#include "base/names.h"
#include "io/input.h"
#include <assimp/scene.h>

typedef enum ossa_assimp_format {
    OSSA_ASSIMP_FBX,
    OSSA_ASSIMP_COLLADA,
    OSSA_ASSIMP_OBJ,
    OSSA_ASSIMP_LEGACY // the older game formats, which assimp tells apart by their extensions
} ossa_assimp_format;

// An FBX node's transform is a product of these factors, which assimp hands over as a chain of
// helper nodes. The last six move only the node's own mesh, and then undo that for its children.
typedef enum ossa_fbx_factor {
    OSSA_FBX_TRANSLATION,
    OSSA_FBX_ROTATION_OFFSET,
    OSSA_FBX_ROTATION_PIVOT,
    OSSA_FBX_PRE_ROTATION,
    OSSA_FBX_ROTATION,
    OSSA_FBX_POST_ROTATION,
    OSSA_FBX_ROTATION_PIVOT_INVERSE,
    OSSA_FBX_SCALING_OFFSET,
    OSSA_FBX_SCALING_PIVOT,
    OSSA_FBX_SCALING,
    OSSA_FBX_SCALING_PIVOT_INVERSE,
    OSSA_FBX_WHOLE, // the node itself, and the only factor in other formats
    OSSA_FBX_GEOMETRIC,
    OSSA_FBX_GEOMETRIC_INVERSE,
    OSSA_FBX_FACTOR_COUNT = OSSA_FBX_WHOLE + 1
} ossa_fbx_factor;

// Where a scene node came from. Lengths are in the file's unit.
typedef struct ossa_assimp_node {
    const struct aiNode *source;
    ossa_transform factors[OSSA_FBX_FACTOR_COUNT];
    ossa_matrix geometric;
    uint32_t mesh_holder; // the node itself, or the child that has its geometric transform
    bool shares_name;
} ossa_assimp_node;

typedef struct ossa_assimp_import {
    const ossa_input *input;
    ossa_assimp_format format;
    const struct aiScene *source;
    ossa_scene *scene;
    ossa_report *report;
    ossa_arena arena;    // until the import ends
    float unit;          // metres in one of the file's units
    uint32_t node_count; // mesh holders follow these in the scene
    ossa_assimp_node *nodes;
    ossa_named *names; // of the nodes, sorted; an index past node_count marks one with a mesh
} ossa_assimp_import;

// Runs assimp on the input, with the caller's file access, and sets `source`.
ossa_result ossa_assimp_parse(ossa_assimp_import *import, bool collada_names);

// The stages, in order. Materials keep assimp's indices.
ossa_result ossa_assimp_read_nodes(ossa_assimp_import *import);
ossa_result ossa_assimp_read_materials(ossa_assimp_import *import);
ossa_result ossa_assimp_read_meshes(ossa_assimp_import *import);
ossa_result ossa_assimp_read_clips(ossa_assimp_import *import);
ossa_result ossa_assimp_warn_of_misreads(ossa_assimp_import *import);

// The node that a bone or a channel names, or OSSA_NONE. `factor` may be NULL.
uint32_t ossa_assimp_find_node(const ossa_assimp_import *import, const struct aiString *name,
                               ossa_fbx_factor *factor);

// The product of a node's factors, in metres.
ossa_transform ossa_assimp_fold(const ossa_assimp_import *import, const ossa_transform *factors);

// A matrix of assimp's, with its translation multiplied by `unit`.
ossa_matrix ossa_assimp_matrix(const struct aiMatrix4x4 *matrix, float unit);

double ossa_assimp_number(const struct aiMetadata *metadata, const char *key, double fallback);

bool ossa_assimp_is_from_blender(const ossa_assimp_import *import);
void ossa_assimp_warn_of_fbx_keywords(const ossa_assimp_import *import);

static inline void ossa_assimp_warn_if(const ossa_assimp_import *import, bool present,
                                       const char *message) {
    if (present) {
        ossa_warn(import->report, "%s", message);
    }
}

// How often the text occurs in the file, for what assimp does not pass on.
size_t ossa_assimp_count_in_file(const ossa_assimp_import *import, const char *text, size_t length);
#define OSSA_ASSIMP_COUNT(import, literal)                                                         \
    ossa_assimp_count_in_file(import, literal, sizeof(literal) - 1)

// Each vertex's joints and weights, `width` of them, padded with zeros.
typedef struct ossa_assimp_influences {
    uint32_t width;
    uint16_t *slots;
    float *weights;
} ossa_assimp_influences;

// Assimp gives each corner of each face a vertex of its own. Those alike in every way become one.
typedef struct ossa_assimp_welding {
    uint32_t vertex_count;
    uint32_t *corner_of_vertex;
    uint32_t *vertex_of_corner;
} ossa_assimp_welding;

// Check the arena for failure.
ossa_assimp_welding ossa_assimp_weld(const struct aiMesh *mesh,
                                     const ossa_assimp_influences *influences, ossa_arena *arena);

#endif
