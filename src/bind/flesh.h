// What the mesh says about a skeleton: which joints it encloses, and where each one's flesh lies.
#ifndef OSSA_BIND_FLESH_H
#define OSSA_BIND_FLESH_H

#include "bind/sight.h"

typedef struct ossa_patch {
    ossa_viewpoint center;
    float area;
} ossa_patch;

// The surface as a bounded number of small patches, however coarse or fine its triangles are.
typedef struct ossa_patches {
    uint32_t count;
    ossa_patch *patches;
} ossa_patches;

ossa_result ossa_patches_create(ossa_bind_job *job, const ossa_surface *surface,
                                ossa_patches *patches);

// True when the point is clearly neither in the mesh nor on it. Holes do little harm.
bool ossa_is_outside(const ossa_patches *patches, ossa_vec3 point);

// The patches that belong to one slot's bones.
typedef struct ossa_flesh {
    float area;
    ossa_vec3 center;
} ossa_flesh;

// Fills one ossa_flesh for each slot.
ossa_result ossa_measure_flesh(ossa_bind_job *job, const ossa_rays *rays,
                               const ossa_patches *patches, const ossa_bone *bones,
                               uint32_t bone_count, ossa_flesh *flesh, uint32_t slot_count);

#endif
