// Every shape is a box with a skin around it: a capsule's box is a line, and a sphere's a point. A
// moving sphere only thickens the skin. The distance from such a shape is convex along a line, so
// Newton's method comes up to the first touch from outside and never passes it.
#include "rig/ragdoll/sweep.h"

#define TOUCHING 1e-5f // metres

enum { MOST_STEPS = 32 };

static ossa_vec3 core_of(const ossa_shape *shape) {
    return shape->kind == OSSA_SHAPE_BOX
               ? shape->half_extents
               : (ossa_vec3){0, shape->kind == OSSA_SHAPE_CAPSULE ? shape->half_height : 0, 0};
}

bool ossa_sweep_sphere(const ossa_shape *shape, ossa_frame frame, ossa_vec3 origin,
                       ossa_vec3 direction, float radius, ossa_sweep_hit *hit) {
    ossa_vec3 core = core_of(shape);
    float skin = shape->kind == OSSA_SHAPE_BOX ? 0 : shape->radius;
    ossa_quat to_shape = ossa_quat_inverse(frame.rotation);
    ossa_vec3 at = ossa_quat_rotate(to_shape, ossa_vec3_sub(origin, frame.position));
    ossa_vec3 way = ossa_quat_rotate(to_shape, direction), normal = ossa_vec3_scale(way, -1);
    float distance = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
        ossa_vec3 nearest = ossa_vec3_max(ossa_vec3_min(at, core), ossa_vec3_scale(core, -1));
        ossa_vec3 away = ossa_vec3_sub(at, nearest);
        float length = ossa_vec3_length(away), gap = length - skin - radius;
        // On a bare box there is no direction left at the end, so the last one stands.
        if (length > 10 * TOUCHING && (step > 0 || gap > TOUCHING)) {
            normal = ossa_vec3_scale(away, 1 / length);
        }
        if (gap <= TOUCHING) {
            ossa_vec3 point =
                gap < -10 * TOUCHING ? at : ossa_vec3_add_scaled(nearest, normal, skin);
            *hit = (ossa_sweep_hit){
                distance, ossa_vec3_add(frame.position, ossa_quat_rotate(frame.rotation, point)),
                ossa_quat_rotate(frame.rotation, normal)};
            return true;
        }
        float closing = -ossa_vec3_dot(away, way) / length;
        if (!(closing > 0)) {
            return false;
        }
        distance += gap / closing;
        at = ossa_vec3_add_scaled(at, way, gap / closing);
    }
    return false;
}
