// A model's meshes, and their rest data for engines that upload it themselves.
//
// A mesh is one primitive on one node, in the order of the source's nodes and then of their
// primitives. Baking reorders its vertices for speed. Everything here, and everything that
// deforming writes, is in that baked order; `source_vertices` leads back to the file's. Flat
// shading and generated tangents split vertices, so there several may have one source.
#ifndef OSSA_MESH_H
#define OSSA_MESH_H

#include <ossa/model.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_mesh_info {
    const char *name;
    uint32_t joint;     // made from the node that holds the mesh
    uint32_t primitive; // its place among that node's primitives
    uint32_t skin;      // always valid: a rigid mesh has a skin of one slot
    uint32_t material;  // or OSSA_NONE
    uint32_t vertex_count;
    uint32_t vertex_offset; // the vertices of the meshes before it, for one buffer that holds all
    uint32_t triangle_count;
    uint32_t max_influences; // of any one vertex
    uint32_t morph_count;
    uint32_t first_curve; // morph m is weighted by curve first_curve + m, and has its name
    bool rigid;           // it follows its joint, and had no skin in the source
    bool has_tangents;
    const uint32_t *indices;         // three for each triangle, counter-clockwise
    const uint32_t *source_vertices; // each vertex's index in the source
    const ossa_vec2 *uvs;            // for the base colour's image, transformed; or NULL
    const uint8_t *colors;           // linear RGBA, four bytes for each vertex; or NULL
} ossa_mesh_info;

OSSA_API uint32_t ossa_model_mesh_count(const ossa_model *model);
OSSA_API ossa_mesh_info ossa_model_mesh(const ossa_model *model, uint32_t mesh);

// Of all meshes together.
OSSA_API uint32_t ossa_model_vertex_count(const ossa_model *model);

// Unpacks the undeformed vertices into arrays of vertex_count elements. Any array may be NULL. A
// tangent's w is its handedness, 1 or -1; a mesh without tangents gives (1, 0, 0, 1).
OSSA_API void ossa_mesh_read_vertices(const ossa_model *model, uint32_t mesh, ossa_vec3 *positions,
                                      ossa_vec3 *normals, ossa_vec4 *tangents);

// Further sets of UVs and colours, and custom attributes, under their glTF names: "TEXCOORD_1",
// "COLOR_1", "_HEAT". The sets behind `uvs` and `colors` are among them when they morph.
typedef struct ossa_attribute_info {
    const char *name;
    const float *values; // `width` for each vertex, before morphing
    uint32_t width;
    bool morphs;
} ossa_attribute_info;

OSSA_API uint32_t ossa_mesh_attribute_count(const ossa_model *model, uint32_t mesh);
OSSA_API ossa_attribute_info ossa_mesh_attribute(const ossa_model *model, uint32_t mesh,
                                                 uint32_t attribute);
OSSA_API uint32_t ossa_mesh_find_attribute(const ossa_model *model, uint32_t mesh,
                                           const char *name);

// The UV set that a texture's mapping names, before its transform; NULL when the mesh lacks it.
OSSA_API const ossa_vec2 *ossa_mesh_uv_set(const ossa_model *model, uint32_t mesh, uint32_t set);

// Writes the attribute's values as a pose's curves morph them. NULL curves are the rest pose's.
OSSA_API void ossa_mesh_morph_attribute(const ossa_model *model, uint32_t mesh, uint32_t attribute,
                                        const float *curves, float *values);

typedef struct ossa_influence {
    uint32_t slot; // counted from the skin's first slot
    float weight;
} ossa_influence;

// Writes a vertex's `capacity` heaviest influences, heaviest first, and zeros after the last.
// Returns how many the vertex has. All of them together sum to one.
OSSA_API uint32_t ossa_mesh_read_influences(const ossa_model *model, uint32_t mesh, uint32_t vertex,
                                            ossa_influence *influences, uint32_t capacity);

typedef struct ossa_morph_delta {
    uint32_t vertex;
    ossa_vec3 position, normal, tangent;
} ossa_morph_delta;

// Writes up to `capacity` of a morph's deltas by ascending vertex, and returns how many it has.
// Vertices that the morph leaves alone are left out.
OSSA_API uint32_t ossa_mesh_read_morph(const ossa_model *model, uint32_t mesh, uint32_t morph,
                                       ossa_morph_delta *deltas, uint32_t capacity);

OSSA_END_DECLARATIONS

#endif
