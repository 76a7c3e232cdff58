#include "demo/posing.h"

#include <string.h>

static const ossa_vec3 X_AXIS = {1, 0, 0};
static const ossa_vec3 Y_AXIS = {0, 1, 0};
static const ossa_vec3 Z_AXIS = {0, 0, 1};

static ossa_quat about(ossa_vec3 axis, float degrees) {
    return ossa_quat_from_axis_angle(axis, demo_radians(degrees));
}

static ossa_quat chain(ossa_quat last, ossa_quat second, ossa_quat first) {
    return ossa_quat_mul(last, ossa_quat_mul(second, first));
}

ossa_quat demo_turn(float pitch, float yaw, float roll) {
    return chain(about(Y_AXIS, yaw), about(X_AXIS, pitch), about(Z_AXIS, roll));
}

float demo_wave(float turns) {
    return ossa_sin(2 * OSSA_PI * (turns - floorf(turns)));
}

void demo_pose_arm(demo_pose *pose, float side, demo_arm arm) {
    ossa_quat hang = about(Z_AXIS, -side * ARM_REST_ANGLE);
    ossa_quat unhang = ossa_quat_inverse(hang);
    ossa_quat swing = chain(about(X_AXIS, -arm.forward), about(Z_AXIS, side * arm.outward),
                            about(Y_AXIS, side * arm.twist));
    pose->rotations[demo_sided(UPPER_ARM, side)] = ossa_quat_mul(swing, hang);
    pose->rotations[demo_sided(LOWER_ARM, side)] = chain(unhang, about(X_AXIS, -arm.elbow), hang);
    pose->rotations[demo_sided(HAND, side)] = chain(unhang, about(X_AXIS, -arm.wrist), hang);
}

static ossa_transform in_root_space(const demo_pose *pose, uint32_t joint) {
    ossa_transform result = ossa_transform_identity();
    for (; joint != ROOT; joint = demo_parent(joint)) {
        ossa_quat rotation = pose->rotations[joint];
        ossa_vec3 offset = joint == HIPS ? pose->hips : demo_rest_offset(joint);
        result.translation = ossa_vec3_add(offset, ossa_quat_rotate(rotation, result.translation));
        result.rotation = ossa_quat_mul(rotation, result.rotation);
    }
    return result;
}

void demo_orient(demo_pose *pose, uint32_t joint, ossa_quat rotation) {
    ossa_quat parent = in_root_space(pose, demo_parent(joint)).rotation;
    pose->rotations[joint] = ossa_quat_mul(ossa_quat_inverse(parent), rotation);
}

// The rotation that takes +Y along a bone and +X along its hinge.
static ossa_quat bone_frame(ossa_vec3 bone, ossa_vec3 hinge) {
    ossa_vec3 y = ossa_vec3_normalize(bone, Y_AXIS);
    ossa_vec3 x = ossa_vec3_normalize(hinge, X_AXIS);
    ossa_vec3 z = ossa_vec3_cross(x, y);
    ossa_matrix frame = {{{x.x, y.x, z.x, 0}, {x.y, y.y, z.y, 0}, {x.z, y.z, z.z, 0}}};
    return ossa_matrix_to_transform(&frame).rotation;
}

// Solves the triangle of `upper` and the next two joints. `rest_toward` is the way that the middle
// one points at rest.
static void reach(demo_pose *pose, uint32_t upper, ossa_vec3 target, ossa_vec3 toward,
                  ossa_vec3 rest_toward) {
    const ossa_vec3 rest_bones[] = {demo_rest_offset(upper + 1), demo_rest_offset(upper + 2)};
    float first = ossa_vec3_length(rest_bones[0]);
    float second = ossa_vec3_length(rest_bones[1]);
    ossa_vec3 span = ossa_vec3_sub(target, in_root_space(pose, upper).translation);
    float distance = ossa_clamp(ossa_vec3_length(span), 0.05f, 0.9995f * (first + second));
    ossa_vec3 along = ossa_vec3_normalize(span, Y_AXIS);
    ossa_vec3 hinge = ossa_vec3_normalize(ossa_vec3_cross(toward, along), X_AXIS);

    float advance = (first * first - second * second + distance * distance) / (2 * distance);
    ossa_vec3 middle =
        ossa_vec3_add_scaled(ossa_vec3_scale(along, advance), ossa_vec3_cross(along, hinge),
                             sqrtf(first * first - advance * advance));
    const ossa_vec3 bones[] = {middle, ossa_vec3_sub(ossa_vec3_scale(along, distance), middle)};
    for (uint32_t i = 0; i < 2; i++) {
        ossa_quat rest = bone_frame(rest_bones[i], ossa_vec3_cross(rest_toward, rest_bones[i]));
        demo_orient(pose, upper + i,
                    ossa_quat_mul(bone_frame(bones[i], hinge), ossa_quat_inverse(rest)));
    }
}

void demo_place_hand(demo_pose *pose, float side, ossa_vec3 wrist, ossa_vec3 elbow_toward) {
    reach(pose, demo_sided(UPPER_ARM, side), wrist, elbow_toward, ossa_vec3_scale(Z_AXIS, -1));
}

void demo_place_foot(demo_pose *pose, float side, ossa_vec3 ankle, ossa_quat rotation,
                     ossa_vec3 knee_toward) {
    reach(pose, demo_sided(UPPER_LEG, side), ankle, knee_toward, Z_AXIS);
    demo_orient(pose, demo_sided(FOOT, side), rotation);
}

void demo_sway_ponytail(demo_pose *pose, float turns, float backward, float sideways) {
    for (uint32_t joint = PONYTAIL_1; joint < PONYTAIL_4; joint++) {
        float delayed = turns - 0.11f * (float)(joint - PONYTAIL_1);
        pose->rotations[joint] = demo_turn(backward * (1 + 0.7f * demo_wave(2 * delayed)), 0,
                                           sideways * demo_wave(delayed));
    }
}

demo_pose demo_rest_pose(void) {
    demo_pose pose = {.hips = demo_rest_offset(HIPS)};
    for (uint32_t joint = 0; joint < JOINT_COUNT; joint++) {
        pose.rotations[joint] = ossa_quat_identity();
    }
    return pose;
}

typedef struct recording {
    ossa_scene *scene;
    uint32_t clip;
    uint32_t key_count;
    float *times;
    demo_pose *poses;
    float *values; // room for the widest channel
} recording;

// `field` is a member of the first pose, and its like in the others gives the keys.
static void record_channel(const recording *take, uint32_t node, ossa_channel_path path,
                           const void *field, uint32_t width) {
    for (uint32_t key = 0; key < take->key_count; key++) {
        memcpy(&take->values[key * width], (const char *)field + key * sizeof(demo_pose),
               width * sizeof(float));
    }
    ossa_scene_channel channel = {.target = node,
                                  .path = path,
                                  .key_count = take->key_count,
                                  .times = take->times,
                                  .float_count = take->key_count * width,
                                  .values = take->values};
    ossa_scene_add_channel(take->scene, take->clip, &channel);
}

uint32_t demo_record(ossa_scene *scene, const demo_motion *motion) {
    ossa_scene_clip clip = {.name = motion->name, .duration = motion->duration};
    uint32_t key_count = motion->frame_count + 1;
    recording take = {.scene = scene,
                      .clip = ossa_scene_add_clip(scene, &clip),
                      .key_count = key_count,
                      .times = ossa_scene_alloc(scene, key_count, sizeof(float)),
                      .poses = ossa_scene_alloc(scene, key_count, sizeof(demo_pose)),
                      .values = ossa_scene_alloc(scene, key_count, sizeof(ossa_quat))};
    if (take.clip == OSSA_NONE || !take.times || !take.poses || !take.values) {
        return OSSA_NONE;
    }
    for (uint32_t key = 0; key < key_count; key++) {
        float phase = (float)key / (float)motion->frame_count;
        take.times[key] = phase * motion->duration;
        take.poses[key] = demo_rest_pose();
        motion->pose_at(motion->style, phase, &take.poses[key]);
    }
    record_channel(&take, ROOT, OSSA_PATH_TRANSLATION, &take.poses->root, 3);
    record_channel(&take, HIPS, OSSA_PATH_TRANSLATION, &take.poses->hips, 3);
    for (uint32_t joint = HIPS; joint < JOINT_COUNT; joint++) {
        record_channel(&take, joint, OSSA_PATH_ROTATION, &take.poses->rotations[joint], 4);
    }
    record_channel(&take, MESH_NODE, OSSA_PATH_WEIGHTS, &take.poses->expression, 2);
    return take.clip;
}
