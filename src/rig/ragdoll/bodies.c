// From poses to bodies and back.
#include "rig/ragdoll/ragdoll.h"
#include "rig/turn.h"

static ossa_frame frame_of_body(const ossa_ragdoll_member *body, const ossa_matrix *joints) {
    return ossa_frame_mul(ossa_frame_of(&joints[body->info.joint]), body->in_joint);
}

void ossa_ragdoll_place_bodies(const ossa_ragdoll *ragdoll, const ossa_matrix *joints,
                               const ossa_body_state *previous, float seconds,
                               ossa_body_state *bodies) {
    for (uint32_t b = 0; b < ragdoll->body_count; b++) {
        ossa_body_state state = {.frame = frame_of_body(&ragdoll->bodies[b], joints)};
        if (previous && seconds > 1e-9f) {
            ossa_frame from = previous[b].frame;
            ossa_quat turn = ossa_quat_mul(state.frame.rotation, ossa_quat_inverse(from.rotation));
            ossa_vec3 shift = ossa_vec3_sub(state.frame.position, from.position);
            state.linear_velocity = ossa_vec3_scale(shift, 1 / seconds);
            state.angular_velocity =
                ossa_vec3_scale(ossa_quat_to_rotation_vector(turn), 1 / seconds);
        }
        bodies[b] = state;
    }
}

// `above` is the world matrix of the joint's parent.
static void follow_body(const ossa_ragdoll_member *body, ossa_frame frame, const ossa_matrix *above,
                        ossa_pose *pose, ossa_matrix *joints) {
    uint32_t joint = body->info.joint;
    ossa_quat rotation = ossa_quat_mul(frame.rotation, ossa_quat_inverse(body->in_joint.rotation));
    ossa_quat undo = ossa_quat_inverse(ossa_rotation_of(&joints[joint]));
    ossa_turn_joint_alone(joint, ossa_quat_mul(rotation, undo), pose, joints);

    ossa_vec3 origin =
        ossa_vec3_sub(frame.position, ossa_quat_rotate(rotation, body->in_joint.position));
    ossa_matrix into_parent;
    if (body->moves_freely && ossa_vec3_is_finite(origin) &&
        ossa_matrix_invert(above, &into_parent)) {
        ossa_transform local = ossa_pose_joint(pose, joint);
        local.translation = ossa_matrix_apply_point(&into_parent, origin);
        ossa_pose_set_joint(pose, joint, local);
        joints[joint].m[0][3] = origin.x;
        joints[joint].m[1][3] = origin.y;
        joints[joint].m[2][3] = origin.z;
    }
}

void ossa_ragdoll_write_pose(const ossa_ragdoll *ragdoll, const ossa_body_state *bodies,
                             const ossa_matrix *placement, ossa_pose *pose, ossa_matrix *joints) {
    const ossa_matrix world = placement ? *placement : ossa_matrix_identity();
    const uint32_t *parents = ossa_model_parents(ragdoll->model);
    for (uint32_t joint = 0; joint < ossa_model_joint_count(ragdoll->model); joint++) {
        const ossa_matrix *above = parents[joint] == OSSA_NONE ? &world : &joints[parents[joint]];
        ossa_matrix local = ossa_matrix_from_transform(ossa_pose_joint(pose, joint));
        joints[joint] = ossa_matrix_mul(above, &local);
        uint32_t body = ossa_ragdoll_body_of_joint(ragdoll, joint);
        if (body != OSSA_NONE && ragdoll->bodies[body].info.joint == joint) {
            follow_body(&ragdoll->bodies[body], bodies[body].frame, above, pose, joints);
        }
    }
}

ossa_vec3 ossa_ragdoll_angles(const ossa_ragdoll *ragdoll, const ossa_body_state *bodies,
                              uint32_t body) {
    if (body >= ragdoll->body_count || ragdoll->bodies[body].info.parent == OSSA_NONE) {
        return (ossa_vec3){0, 0, 0};
    }
    const ossa_body_info *info = &ragdoll->bodies[body].info;
    ossa_quat own = ossa_quat_mul(bodies[body].frame.rotation, info->in_body.rotation);
    ossa_quat above = ossa_quat_mul(bodies[info->parent].frame.rotation, info->in_parent.rotation);
    return ossa_twist_and_swing(ossa_quat_mul(ossa_quat_inverse(above), own));
}

// A least-squares fit in the level plane, with each body weighted by its mass.
float ossa_ragdoll_match_placement(const ossa_ragdoll *ragdoll, const ossa_body_state *bodies,
                                   const ossa_matrix *joints, float floor_height,
                                   ossa_matrix *placement) {
    ossa_vec3 posed[OSSA_MAX_BODIES], posed_center = {0, 0, 0}, fallen_center = {0, 0, 0};
    float total = 0;
    for (uint32_t b = 0; b < ragdoll->body_count; b++) {
        float mass = ragdoll->bodies[b].info.mass;
        total += mass;
        posed[b] = frame_of_body(&ragdoll->bodies[b], joints).position;
        posed_center = ossa_vec3_lerp(posed_center, posed[b], mass / total);
        fallen_center = ossa_vec3_lerp(fallen_center, bodies[b].frame.position, mass / total);
    }
    float cosine = 0, sine = 0;
    for (uint32_t b = 0; b < ragdoll->body_count; b++) {
        ossa_vec3 from = ossa_vec3_sub(posed[b], posed_center);
        ossa_vec3 to = ossa_vec3_sub(bodies[b].frame.position, fallen_center);
        cosine += ragdoll->bodies[b].info.mass * (from.x * to.x + from.z * to.z);
        sine += ragdoll->bodies[b].info.mass * (from.z * to.x - from.x * to.z);
    }

    ossa_transform fit = ossa_transform_identity();
    fit.rotation = ossa_quat_from_axis_angle((ossa_vec3){0, 1, 0}, ossa_atan2(sine, cosine));
    fit.translation = ossa_vec3_sub(fallen_center, ossa_quat_rotate(fit.rotation, posed_center));
    fit.translation.y = floor_height;
    *placement = ossa_matrix_from_transform(fit);

    // Not weighted: it is the light limbs that tell lying on the back from lying on the front.
    float apart = 0;
    for (uint32_t b = 0; b < ragdoll->body_count; b++) {
        apart += ossa_vec3_distance(ossa_matrix_apply_point(placement, posed[b]),
                                    bodies[b].frame.position);
    }
    return apart / (float)ragdoll->body_count;
}
