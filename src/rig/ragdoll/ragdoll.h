// What an ossa_ragdoll holds, and the geometry of its frames and shapes.
#ifndef OSSA_RIG_RAGDOLL_H
#define OSSA_RIG_RAGDOLL_H

#include "rig/joints.h"
#include <ossa/ragdoll.h>

typedef struct ossa_ragdoll_member {
    ossa_body_info info;
    ossa_frame in_joint;  // the body, in its joint's frame without scale
    ossa_vec3 rest_scale; // of its joint's matrix
    uint64_t ignored;     // set on both sides
    bool moves_freely;    // the skeleton does not hang its joint from its parent's
} ossa_ragdoll_member;

struct ossa_ragdoll {
    ossa_allocator allocator;
    const ossa_model *model;
    uint32_t body_count;
    ossa_ragdoll_member bodies[OSSA_MAX_BODIES];
    uint8_t joint_bodies[]; // for each joint, the body that moves it plus one; 0 for none
};

static inline uint64_t ossa_body_bit(uint32_t body) {
    return (uint64_t)1 << body;
}

static inline ossa_frame ossa_frame_of(const ossa_matrix *m) {
    return (ossa_frame){ossa_origin(m), ossa_rotation_of(m)};
}

static inline ossa_vec3 ossa_frame_apply(ossa_frame frame, ossa_vec3 point) {
    return ossa_vec3_add(frame.position, ossa_quat_rotate(frame.rotation, point));
}

static inline ossa_vec3 ossa_frame_unapply(ossa_frame frame, ossa_vec3 point) {
    return ossa_quat_unrotate(frame.rotation, ossa_vec3_sub(point, frame.position));
}

// From a frame within `outer` to the space that `outer` is in.
static inline ossa_frame ossa_frame_mul(ossa_frame outer, ossa_frame inner) {
    return (ossa_frame){ossa_frame_apply(outer, inner.position),
                        ossa_quat_mul(outer.rotation, inner.rotation)};
}

// The reverse.
static inline ossa_frame ossa_frame_within(ossa_frame outer, ossa_frame frame) {
    return (ossa_frame){ossa_frame_unapply(outer, frame.position),
                        ossa_quat_mul(ossa_quat_inverse(outer.rotation), frame.rotation)};
}

// Splits a rotation into a twist about X (x) followed by a swing, as a rotation vector (y, z).
static inline ossa_vec3 ossa_twist_and_swing(ossa_quat q) {
    const ossa_vec3 x_axis = {1, 0, 0};
    ossa_vec3 angles =
        ossa_quat_to_rotation_vector(ossa_quat_between(x_axis, ossa_quat_rotate(q, x_axis)));
    angles.x = ossa_twist_angle(q, x_axis);
    return angles;
}

// Every shape is a box, perhaps flattened to a line or a point, grown by a radius.
static inline ossa_vec3 ossa_shape_core(const ossa_shape *shape) {
    return shape->kind == OSSA_SHAPE_BOX
               ? shape->half_extents
               : (ossa_vec3){0, shape->kind == OSSA_SHAPE_CAPSULE ? shape->half_height : 0, 0};
}

static inline float ossa_shape_rounding(const ossa_shape *shape) {
    return shape->kind == OSSA_SHAPE_BOX ? 0 : shape->radius;
}

// About the shape's own axes.
ossa_vec3 ossa_shape_inertia(const ossa_shape *shape, float mass);

static inline float ossa_shape_volume(const ossa_shape *shape) {
    ossa_vec3 core = ossa_shape_core(shape);
    float radius = ossa_shape_rounding(shape);
    return 8 * core.x * core.y * core.z + OSSA_PI * radius * radius * (2 * core.y + radius * 4 / 3);
}

#endif
