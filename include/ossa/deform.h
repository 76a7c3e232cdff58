// Morphing and skinning on the CPU, from a palette and a pose's curves.
//
// Nothing here allocates. Threads may deform different meshes, characters or vertex ranges at once,
// each with its own scratch.
#ifndef OSSA_DEFORM_H
#define OSSA_DEFORM_H

#include <ossa/mesh.h>

OSSA_BEGIN_DECLARATIONS

typedef enum ossa_skinning {
    OSSA_SKINNING_LINEAR,
    OSSA_SKINNING_DUAL_QUATERNION // keeps the volume of twisted limbs, and allows any scale
} ossa_skinning;

// Where one attribute goes: vertex v is written at data + v * stride.
typedef struct ossa_stream {
    void *data;    // aligned to 4 bytes; NULL skips the attribute
    size_t stride; // bytes; 0 means tightly packed
} ossa_stream;

typedef struct ossa_deform_job {
    uint32_t size;
    uint32_t mesh;
    const ossa_matrix *palette; // the character's whole palette
    const float *curves;        // the pose's, or NULL for the rest pose's; non-finite counts as 0
    ossa_skinning skinning;
    uint32_t first_vertex;
    uint32_t vertex_count; // clamps to the mesh; all of it by default
    ossa_stream positions; // ossa_vec3
    ossa_stream normals;   // ossa_vec3
    ossa_stream tangents;  // ossa_vec4: the direction, then the handedness
    bool unit_length;      // of normals and tangents, by default; a shader may normalize instead
    bool bypass_cache;     // for large output that is not read soon: packed, and aligned to 64
    uint8_t reserved[6];
} ossa_deform_job;

OSSA_DEFAULTS(ossa_deform_job, ossa_deform_defaults, ossa_deform_fill_defaults);

// The bytes of scratch, aligned like malloc's, that suffice for any job on this model.
OSSA_API size_t ossa_deform_scratch_size(const ossa_model *model);

// Morphs and then skins. A mesh out of range writes nothing.
OSSA_API void ossa_deform(const ossa_context *context, const ossa_model *model,
                          const ossa_deform_job *job, void *scratch);

// Deforms only the listed vertices, in place of the job's range, to the same bits. The i-th goes to
// element i of each stream; one that is out of range is skipped. Ascending order is fastest.
OSSA_API void ossa_deform_vertices(const ossa_context *context, const ossa_model *model,
                                   const ossa_deform_job *job, const uint32_t *vertices,
                                   uint32_t vertex_count, void *scratch);

// A box that holds every vertex of the deformed mesh, found without deforming it. `mesh` may be
// OSSA_NONE for all of the model's meshes. `curves` are as in a job.
OSSA_API ossa_bounds ossa_deformed_bounds(const ossa_model *model, uint32_t mesh,
                                          const ossa_matrix *palette, const float *curves,
                                          ossa_skinning skinning);

OSSA_END_DECLARATIONS

#endif
