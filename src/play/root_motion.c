// A clip gives the character a frame at each time: a place and a yaw. Root motion is the way from
// one frame to another, so it adds up the same however time is divided.
#include "play/root_motion.h"

#include "play/playhead.h"
#include "pose/pose.h"

static const ossa_vec3 up = {0, 1, 0};

ossa_motion ossa_motion_then(ossa_motion first, ossa_motion second) {
    return (ossa_motion){
        ossa_vec3_add(first.translation, ossa_turn_by_yaw(second.translation, first.yaw)),
        first.yaw + second.yaw};
}

ossa_motion ossa_motion_between(ossa_motion from, ossa_motion to) {
    return (ossa_motion){
        ossa_turn_by_yaw(ossa_vec3_sub(to.translation, from.translation), -from.yaw),
        to.yaw - from.yaw};
}

ossa_matrix ossa_matrix_into_frame(ossa_motion frame) {
    ossa_motion back = ossa_motion_between(frame, (ossa_motion){0});
    return ossa_matrix_from_transform(
        (ossa_transform){back.translation, ossa_quat_from_axis_angle(up, back.yaw), {1, 1, 1}});
}

ossa_motion ossa_motion_blend(ossa_motion a, ossa_motion b, float amount) {
    amount = ossa_clamp(amount, 0, 1);
    ossa_motion arc = ossa_motion_add_scaled((ossa_motion){0}, ossa_motion_to_arc(a), 1 - amount);
    return ossa_motion_from_arc(ossa_motion_add_scaled(arc, ossa_motion_to_arc(b), amount));
}

ossa_motion ossa_motion_over_laps(ossa_motion from, ossa_motion to, ossa_motion start,
                                  ossa_motion end, int64_t laps) {
    ossa_motion leaves_at = laps > 0 ? end : start, returns_at = laps > 0 ? start : end;
    ossa_motion total = ossa_motion_between(from, leaves_at);
    ossa_motion doubled = ossa_motion_between(returns_at, leaves_at);
    for (uint64_t whole = (uint64_t)(laps > 0 ? laps : -laps) - 1; whole > 0; whole /= 2) {
        if (whole % 2) {
            total = ossa_motion_then(total, doubled);
        }
        doubled = ossa_motion_then(doubled, doubled);
        doubled.yaw = ossa_wrap_angle(doubled.yaw);
    }
    return ossa_motion_then(total, ossa_motion_between(returns_at, to));
}

ossa_matrix ossa_sample_joint_matrix(const ossa_model *model, const ossa_clip *clip, float time,
                                     uint32_t joint) {
    const uint32_t *parents = ossa_model_parents(model);
    ossa_matrix matrix = ossa_matrix_identity();
    for (; joint < ossa_model_joint_count(model); joint = parents[joint]) {
        ossa_matrix local = ossa_matrix_from_transform(ossa_sample_joint(model, clip, time, joint));
        matrix = ossa_matrix_mul(&local, &matrix);
    }
    return matrix;
}

ossa_motion ossa_root_frame(ossa_heading *heading, uint32_t axes, float time) {
    ossa_matrix now = ossa_sample_joint_matrix(heading->model, heading->clip, time, heading->joint);
    return (ossa_motion){{axes & OSSA_ROOT_X ? now.m[0][3] : 0,
                          axes & OSSA_ROOT_Y ? now.m[1][3] - heading->start.m[1][3] : 0,
                          axes & OSSA_ROOT_Z ? now.m[2][3] : 0},
                         axes & OSSA_ROOT_YAW ? ossa_heading_yaw(heading, time, &now) : 0};
}

ossa_motion ossa_root_at(const ossa_model *model, const ossa_clip *clip, ossa_root root,
                         float time) {
    ossa_heading heading = ossa_heading_of(model, clip, root.joint);
    return ossa_root_frame(&heading, root.axes, time);
}

ossa_motion ossa_root_motion(const ossa_model *model, const ossa_clip *clip, ossa_root root,
                             const ossa_sweep *sweep) {
    float from_time = (float)ossa_time_of_position(sweep->from, sweep->duration);
    float to_time = (float)ossa_time_of_position(sweep->to, sweep->duration);
    ossa_heading heading = ossa_heading_of(model, clip, root.joint);
    ossa_motion from = ossa_root_frame(&heading, root.axes, from_time);
    ossa_motion to = ossa_root_frame(&heading, root.axes, to_time);
    ossa_motion motion =
        sweep->wrap != OSSA_WRAP_LOOP || sweep->laps == 0
            ? ossa_motion_between(from, to)
            : ossa_motion_over_laps(from, to, ossa_root_frame(&heading, root.axes, 0),
                                    ossa_root_frame(&heading, root.axes, sweep->duration),
                                    sweep->laps);
    motion.yaw = ossa_wrap_angle(motion.yaw);
    return motion;
}

// Undoes a move in model space. Works on the translation and the rotation apart, so that the scale
// keeps its signs.
static ossa_transform take_out(ossa_motion frame, const ossa_matrix *parent, ossa_transform local) {
    ossa_matrix into_parent;
    if (!ossa_matrix_invert(parent, &into_parent)) {
        return local;
    }
    ossa_motion place = {.translation = ossa_matrix_apply_point(parent, local.translation)};
    ossa_vec3 held = ossa_motion_between(frame, place).translation;
    local.translation = ossa_matrix_apply_point(&into_parent, held);

    ossa_vec3 axis = ossa_vec3_normalize(ossa_matrix_apply_vector(&into_parent, up), up);
    float angle = ossa_matrix_determinant(parent) < 0 ? frame.yaw : -frame.yaw;
    local.rotation = ossa_quat_mul(ossa_quat_from_axis_angle(axis, angle), local.rotation);
    return local;
}

ossa_transform ossa_root_hold(const ossa_model *model, const ossa_clip *clip, uint32_t joint,
                              float time, ossa_motion frame, ossa_transform local) {
    ossa_matrix parent =
        ossa_sample_joint_matrix(model, clip, time, ossa_model_joint(model, joint).parent);
    return take_out(frame, &parent, local);
}

void ossa_root_remove(const ossa_model *model, const ossa_clip *clip, ossa_root root, float time,
                      ossa_pose *pose) {
    OSSA_CHECK_POSE(pose, model->skeleton->layout);
    if (root.joint < ossa_model_joint_count(model)) {
        ossa_motion frame = ossa_root_at(model, clip, root, time);
        ossa_transform local = ossa_pose_joint(pose, root.joint);
        ossa_pose_set_joint(pose, root.joint,
                            ossa_root_hold(model, clip, root.joint, time, frame, local));
    }
}

void ossa_root_restore(const ossa_model *model, ossa_root root, ossa_motion travel,
                       ossa_pose *pose) {
    OSSA_CHECK_POSE(pose, model->skeleton->layout);
    if (root.joint >= ossa_model_joint_count(model)) {
        return;
    }
    const uint32_t *parents = ossa_model_parents(model);
    ossa_matrix parent = ossa_matrix_identity();
    for (uint32_t joint = parents[root.joint]; joint != OSSA_NONE; joint = parents[joint]) {
        ossa_matrix local = ossa_matrix_from_transform(ossa_pose_joint(pose, joint));
        parent = ossa_matrix_mul(&local, &parent);
    }
    ossa_motion way_back = ossa_motion_between(travel, (ossa_motion){0});
    ossa_pose_set_joint(pose, root.joint,
                        take_out(way_back, &parent, ossa_pose_joint(pose, root.joint)));
}
