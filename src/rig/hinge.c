// Which way a knee or an elbow bends.
#include "rig/posture.h"

#define CLEAR_BEND 0.15f // radians: a smaller one may be an accident of modelling

// The furthest that the model's clips turn a joint about its own axis, with the sign of that turn.
static float furthest_turn(const ossa_posture *posture, uint32_t joint, ossa_vec3 axis) {
    const ossa_quat from_standing = ossa_quat_inverse(ossa_posture_local(posture, joint).rotation);
    ossa_posture moved = *posture;
    float furthest = 0;
    for (uint32_t moment = 0; ossa_posture_at_moment(moment, &moved); moment++) {
        ossa_quat turn = ossa_quat_mul(from_standing, ossa_posture_local(&moved, joint).rotation);
        float angle = ossa_twist_angle(turn, axis);
        furthest = fabsf(angle) > fabsf(furthest) ? angle : furthest;
    }
    return furthest;
}

ossa_vec3 ossa_find_hinge(const ossa_posture *posture, uint32_t above, uint32_t joint,
                          uint32_t below, ossa_vec3 toward) {
    const ossa_matrix rest = ossa_posture_matrix(posture, joint);
    const ossa_vec3 scale = ossa_posture_local(posture, joint).scale, origin = ossa_origin(&rest);
    ossa_vec3 upper = ossa_point_within(&rest, ossa_posture_position(posture, above));
    ossa_vec3 lower = ossa_point_within(&rest, ossa_posture_position(posture, below));
    upper = ossa_direction(ossa_vec3_mul(upper, ossa_vec3_scale(scale, -1)));
    ossa_vec3 normal = ossa_vec3_cross(upper, ossa_direction(ossa_vec3_mul(lower, scale)));
    ossa_vec3 aside = ossa_vec3_mul(ossa_point_within(&rest, ossa_vec3_add(origin, toward)), scale);
    ossa_vec3 usual = ossa_direction(ossa_vec3_cross(upper, aside));

    // Knock knees and bow legs lean sideways, but bend as others do.
    if (fabsf(ossa_vec3_dot(normal, usual)) > CLEAR_BEND ||
        ossa_vec3_length(normal) > 3 * CLEAR_BEND) {
        return ossa_direction(normal);
    }
    return ossa_vec3_scale(usual, furthest_turn(posture, joint, usual) < -2 * CLEAR_BEND ? -1 : 1);
}
