// Ray casts against a character's deformed triangles, on the CPU.
//
// Nothing here allocates. Threads may cast at once, each with its own scratch.
#ifndef OSSA_RAYCAST_H
#define OSSA_RAYCAST_H

#include <ossa/deform.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_raycast_job {
    uint32_t size;
    uint32_t mesh;       // OSSA_NONE, the default, for all of the model's
    ossa_vec3 origin;    // in the space that the palette leads to
    ossa_vec3 direction; // of any length
    float max_distance;  // metres; infinite by default

    // Either a pose, as in ossa_deform_job. Meshes whose bounds the ray meets are deformed.
    const ossa_matrix *palette;
    const float *curves;
    ossa_skinning skinning;

    // Or positions that are already deformed, which is faster for many rays: those of `mesh`, or
    // for OSSA_NONE those of all meshes, each from its vertex_offset.
    const void *positions;  // ossa_vec3, aligned to 4 bytes
    size_t position_stride; // bytes; 0 means tightly packed
} ossa_raycast_job;

typedef struct ossa_ray_hit {
    float distance; // metres from the origin
    ossa_vec3 point;
    ossa_vec3 normal; // of the triangle, of unit length, on the side that the ray came from
    uint32_t mesh;
    uint32_t triangle;
    ossa_vec3 barycentrics; // the shares of the triangle's three corners; they sum to one
    uint32_t joint;         // the one with the most weight at the point
} ossa_ray_hit;

OSSA_DEFAULTS(ossa_raycast_job, ossa_raycast_defaults, ossa_raycast_fill_defaults);

// The bytes of scratch, aligned like malloc's, that suffice for any cast at this model.
OSSA_API size_t ossa_raycast_scratch_size(const ossa_model *model);

// Finds the nearest hit, on either side of a triangle. No ray slips between two triangles that
// share an edge. A miss returns false and leaves `hit` alone, as does a ray that is not finite or
// has no direction.
OSSA_API bool ossa_raycast(const ossa_context *context, const ossa_model *model,
                           const ossa_raycast_job *job, ossa_ray_hit *hit, void *scratch);

OSSA_END_DECLARATIONS

#endif
