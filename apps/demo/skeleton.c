#include "demo/skeleton.h"

static const struct {
    const char *name, *twin_name;
    uint32_t parent;
    ossa_vec3 position;
} JOINTS[] = {
    [ROOT] = {"root", NULL, OSSA_NONE, {0, 0, 0}},
    [HIPS] = {"hips", NULL, ROOT, {0, 0.96f, 0}},
    [SPINE] = {"spine", NULL, HIPS, {0, 1.06f, 0}},
    [CHEST] = {"chest", NULL, SPINE, {0, 1.2f, 0}},
    [NECK] = {"neck", NULL, CHEST, {0, 1.4f, -0.01f}},
    [HEAD] = {"head", NULL, NECK, {0, 1.49f, -0.005f}},
    [PONYTAIL_1] = {"ponytail_1", NULL, HEAD, {0, 1.69f, -0.16f}},
    [PONYTAIL_2] = {"ponytail_2", NULL, PONYTAIL_1, {0, 1.61f, -0.225f}},
    [PONYTAIL_3] = {"ponytail_3", NULL, PONYTAIL_2, {0, 1.5f, -0.22f}},
    [PONYTAIL_4] = {"ponytail_4", NULL, PONYTAIL_3, {0, 1.39f, -0.205f}},
    [SHOULDER] = {"left_shoulder", "right_shoulder", CHEST, {0.04f, 1.36f, -0.01f}},
    [UPPER_ARM] = {"left_upper_arm", "right_upper_arm", SHOULDER, {0.155f, 1.345f, -0.01f}},
    [LOWER_ARM] = {"left_lower_arm", "right_lower_arm", UPPER_ARM, {0.339f, 1.161f, -0.02f}},
    [HAND] = {"left_hand", "right_hand", LOWER_ARM, {0.509f, 0.991f, -0.01f}},
    [UPPER_LEG] = {"left_upper_leg", "right_upper_leg", HIPS, {0.085f, 0.91f, 0}},
    [LOWER_LEG] = {"left_lower_leg", "right_lower_leg", UPPER_LEG, {0.085f, 0.5f, 0.015f}},
    [FOOT] = {"left_foot", "right_foot", LOWER_LEG, {0.085f, 0.085f, -0.01f}},
    [TOES] = {"left_toes", "right_toes", FOOT, {0.085f, 0.025f, 0.115f}},
};

static demo_joint left_twin(uint32_t joint) {
    return (demo_joint)(joint > TOES ? joint - JOINTS_A_SIDE : joint);
}

uint32_t demo_parent(uint32_t joint) {
    uint32_t parent = JOINTS[left_twin(joint)].parent;
    return joint > TOES ? demo_sided((demo_joint)parent, RIGHT) : parent;
}

ossa_vec3 demo_rest_position(uint32_t joint) {
    ossa_vec3 position = JOINTS[left_twin(joint)].position;
    position.x *= joint > TOES ? RIGHT : LEFT;
    return position;
}

ossa_vec3 demo_rest_offset(uint32_t joint) {
    uint32_t origin = joint == ROOT ? ROOT : demo_parent(joint);
    return ossa_vec3_sub(demo_rest_position(joint), demo_rest_position(origin));
}

void demo_add_skeleton(ossa_scene *scene) {
    uint32_t nodes[JOINT_COUNT];
    for (uint32_t joint = 0; joint < JOINT_COUNT; joint++) {
        const char *name = joint > TOES ? JOINTS[left_twin(joint)].twin_name : JOINTS[joint].name;
        nodes[joint] =
            ossa_scene_add_joint(scene, name, demo_parent(joint), demo_rest_offset(joint));
    }
    ossa_scene_skin skin = {.name = "skeleton", .slot_count = JOINT_COUNT, .nodes = nodes};
    ossa_scene_add_skin(scene, &skin);
}
