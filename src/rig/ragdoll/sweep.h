// Where a moving sphere, or a ray, first touches a body's shape.
#ifndef OSSA_RIG_RAGDOLL_SWEEP_H
#define OSSA_RIG_RAGDOLL_SWEEP_H

#include <ossa/ragdoll.h>

typedef struct ossa_sweep_hit {
    float distance;
    ossa_vec3 point, normal; // on the shape
} ossa_sweep_hit;

// `direction` is of unit length. A sphere that starts in the shape hits it at once, head on.
bool ossa_sweep_sphere(const ossa_shape *shape, ossa_frame frame, ossa_vec3 origin,
                       ossa_vec3 direction, float radius, ossa_sweep_hit *hit);

#endif
