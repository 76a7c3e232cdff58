// What the parts of ossa_scene_validate share.
#ifndef OSSA_AUTHOR_VALIDATE_H
#define OSSA_AUTHOR_VALIDATE_H

#include "author/scene.h"

#define OSSA_INVALID(report, ...) OSSA_FAIL(report, OSSA_ERROR_MALFORMED, __VA_ARGS__)

// Larger numbers are refused like infinities, so that products of two stay finite.
#define OSSA_LARGEST_NUMBER 1e18f

// The index of the first float that is NaN or too large; `count` if all are good or there are none.
static inline size_t ossa_find_bad_float(const void *floats, size_t count) {
    const float *values = floats;
    for (size_t i = 0; values && i < count; i++) {
        if (!(fabsf(values[i]) <= OSSA_LARGEST_NUMBER)) {
            return i;
        }
    }
    return count;
}

static inline bool ossa_all_finite(const void *floats, size_t count) {
    return ossa_find_bad_float(floats, count) == count;
}

// `skin` is the one with the fewest slots among those that deform the mesh, or OSSA_NONE.
ossa_result ossa_validate_mesh(ossa_scene *scene, uint32_t mesh, uint32_t skin,
                               ossa_report *report);
ossa_result ossa_validate_surfaces(ossa_scene *scene, ossa_report *report);
ossa_result ossa_validate_clips(ossa_scene *scene, ossa_report *report);

// Gives the primitive normals, and its morphs normal deltas, from its triangles.
ossa_result ossa_generate_normals(ossa_scene *scene, ossa_scene_primitive *primitive,
                                  ossa_report *report);

#endif
