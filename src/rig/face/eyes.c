// The gaze, and the eyes that follow it, as VRMC_vrm's lookAt defines them.
#include "rig/face/face.h"

// Into the joint's own space from model space, in the pose or else at rest.
static ossa_matrix matrix_into(const ossa_model *model, const ossa_pose *pose, uint32_t joint) {
    ossa_matrix matrix = ossa_matrix_identity(), inverse;
    for (; joint != OSSA_NONE; joint = ossa_model_parents(model)[joint]) {
        ossa_matrix local = ossa_matrix_from_transform(pose ? ossa_pose_joint(pose, joint)
                                                            : ossa_model_joint(model, joint).rest);
        matrix = ossa_matrix_mul(&local, &matrix);
    }
    return ossa_matrix_invert(&matrix, &inverse) ? inverse : ossa_matrix_identity();
}

static ossa_face_axes axes_within(const ossa_face *face, uint32_t joint) {
    ossa_matrix into = matrix_into(face->model, NULL, joint);
    const ossa_vec3 left = {face->eyes.forward, 0, 0}, up = {0, 1, 0},
                    forward = {0, 0, face->eyes.forward};
    return (ossa_face_axes){ossa_vec3_normalize(ossa_matrix_apply_vector(&into, left), left),
                            ossa_vec3_normalize(ossa_matrix_apply_vector(&into, up), up),
                            ossa_vec3_normalize(ossa_matrix_apply_vector(&into, forward), forward)};
}

void ossa_bind_eyes(ossa_face *face, const ossa_eyes *eyes) {
    const ossa_model *model = face->model;
    face->eyes = *eyes;
    face->eyes.head = ossa_model_joint_of_node(model, eyes->head);
    face->eyes.left = ossa_model_joint_of_node(model, eyes->left);
    face->eyes.right = ossa_model_joint_of_node(model, eyes->right);
    face->yaw = ossa_model_find_curve(model, OSSA_GAZE_YAW);
    face->pitch = ossa_model_find_curve(model, OSSA_GAZE_PITCH);
    if (face->eyes.head == OSSA_NONE || face->yaw == OSSA_NONE || face->pitch == OSSA_NONE) {
        face->eyes.kind = OSSA_EYES_FIXED;
    }
    if (face->eyes.kind == OSSA_EYES_FIXED) {
        return;
    }
    face->head_axes = axes_within(face, face->eyes.head);
    for (int side = 0; side < 2; side++) {
        uint32_t eye = side == 0 ? face->eyes.left : face->eyes.right;
        face->socket_axes[side] =
            axes_within(face, eye == OSSA_NONE ? eye : ossa_model_parents(model)[eye]);
    }
}

void ossa_face_look_at(const ossa_face *face, ossa_vec3 target, float weight, ossa_pose *pose) {
    if (face->eyes.kind == OSSA_EYES_FIXED) {
        return;
    }
    ossa_matrix into_head = matrix_into(face->model, pose, face->eyes.head);
    ossa_vec3 sight = ossa_vec3_sub(ossa_matrix_apply_point(&into_head, target), face->eyes.offset);
    sight = ossa_vec3_normalize(sight, face->head_axes.forward);
    float left = ossa_vec3_dot(sight, face->head_axes.left),
          ahead = ossa_vec3_dot(sight, face->head_axes.forward);
    float yaw = ossa_atan2(left, ahead);
    float pitch =
        ossa_atan2(-ossa_vec3_dot(sight, face->head_axes.up), sqrtf(left * left + ahead * ahead));
    const float *curves = ossa_pose_curves(pose);
    weight = ossa_clamp(weight, 0, 1);
    ossa_pose_set_curve(pose, face->yaw, ossa_lerp(curves[face->yaw], yaw, weight));
    ossa_pose_set_curve(pose, face->pitch, ossa_lerp(curves[face->pitch], pitch, weight));
}

// 0 for an angle to the other side.
static float through(ossa_eye_range range, float angle) {
    return !(angle > 0)           ? 0
           : angle >= range.input ? range.output
                                  : range.output * angle / range.input;
}

void ossa_face_turn_eyes(const ossa_face *face, ossa_pose *pose) {
    const ossa_eyes *eyes = &face->eyes;
    for (int side = 0; eyes->kind == OSSA_EYES_BONES && side < 2; side++) {
        uint32_t joint = side == 0 ? eyes->left : eyes->right;
        float yaw = ossa_pose_curves(pose)[face->yaw], pitch = ossa_pose_curves(pose)[face->pitch];
        if (joint == OSSA_NONE || (yaw == 0 && pitch == 0)) {
            continue;
        }
        // A look to the left turns the left eye outward, and the right one inward.
        yaw = through(side == 0 ? eyes->outward : eyes->inward, yaw) -
              through(side == 0 ? eyes->inward : eyes->outward, -yaw);
        pitch = through(eyes->down, pitch) - through(eyes->up, -pitch);
        ossa_quat turn =
            ossa_quat_mul(ossa_quat_from_axis_angle(face->socket_axes[side].up, yaw),
                          ossa_quat_from_axis_angle(face->socket_axes[side].left, pitch));
        ossa_transform local = ossa_pose_joint(pose, joint);
        local.rotation = ossa_quat_mul(turn, local.rotation);
        ossa_pose_set_joint(pose, joint, local);
    }
}

void ossa_express_gaze(const ossa_face *face, float *curves) {
    const ossa_eyes *eyes = &face->eyes;
    if (eyes->kind != OSSA_EYES_EXPRESSIONS) {
        return;
    }
    float yaw = curves[face->yaw], pitch = curves[face->pitch];
    const float weights[OSSA_LOOK_COUNT] = {through(eyes->outward, yaw),
                                            through(eyes->outward, -yaw),
                                            through(eyes->down, pitch), through(eyes->up, -pitch)};
    for (int look = 0; look < OSSA_LOOK_COUNT; look++) {
        if (face->looks[look] != OSSA_NONE) {
            curves[face->looks[look]] += weights[look];
        }
    }
}
