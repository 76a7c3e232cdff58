// Hinge and swing-twist limits on a joint's rotation.
#include "rig/math/geometry.h"
#include <ossa/ik.h>

// Outside the range, the nearer end is the one that is nearer round the circle.
static float clamp_angle(float angle, float low, float high) {
    if (angle >= low && angle <= high) {
        return angle;
    }
    float opposite = (low + high) / 2 + (angle > high ? OSSA_PI : -OSSA_PI);
    return angle < opposite ? high : low;
}

ossa_quat ossa_limit_rotation(const ossa_joint_limit *limit, ossa_quat rest, ossa_quat rotation) {
    ossa_vec3 axis = ossa_direction(limit->axis);
    if (limit->kind == OSSA_LIMIT_NONE || ossa_is_zero(axis)) {
        return rotation;
    }
    ossa_quat turn = ossa_quat_mul(ossa_quat_inverse(rest), rotation);
    float twist = ossa_twist_angle(turn, axis);
    float allowed_twist = clamp_angle(twist, ossa_clamp(limit->min_angle, -OSSA_PI, OSSA_PI),
                                      ossa_clamp(limit->max_angle, -OSSA_PI, OSSA_PI));
    ossa_quat allowed = ossa_quat_from_axis_angle(axis, allowed_twist);
    if (limit->kind == OSSA_LIMIT_SWING_TWIST) {
        ossa_quat swing = ossa_quat_mul(turn, ossa_quat_from_axis_angle(axis, -twist));
        ossa_vec3 lean = ossa_vec3_reject(ossa_quat_to_rotation_vector(swing), axis);
        lean = ossa_vec3_shorten(lean, ossa_clamp(limit->max_swing, 0, OSSA_PI));
        allowed = ossa_quat_mul(ossa_quat_from_rotation_vector(lean), allowed);
    }
    return ossa_unit_quat(ossa_quat_mul(rest, allowed));
}
