// What a rig says about its joints beyond their places: which are controls, and how bones point.
#include "bind/scene.h"

#include "base/names.h"
#include <string.h>

// Words that riggers put in the names of joints that are not meant to carry skin.
static ossa_bind_role role_by_name(const char *name) {
    return ossa_name_has_word(name, "ik pole target ctrl control slot socket") ? OSSA_ROLE_HELPER
           : ossa_name_has_word(name, "end nub")                               ? OSSA_ROLE_END
                                                                               : OSSA_ROLE_GUESS;
}

static uint32_t parent_joint(const ossa_figure *figure, uint32_t joint) {
    const ossa_scene_node *nodes = figure->pose->scene->nodes;
    uint32_t node = nodes[figure->nodes[joint]].parent;
    while (node != OSSA_NONE && figure->joint_of[node] == OSSA_NONE) {
        node = nodes[node].parent;
    }
    return node == OSSA_NONE ? OSSA_NONE : figure->joint_of[node];
}

static ossa_vec3 axis_of(const ossa_figure *figure, uint32_t joint, int axis) {
    const ossa_matrix *frame = &figure->pose->frames[figure->nodes[joint]];
    return ossa_vec3_normalize(ossa_matrix_column(frame, axis), (ossa_vec3){0});
}

// 1 or -1 when the joint's parent points at it, or straight away, along that axis; otherwise 0.
static int aim_of_parent(const ossa_figure *figure, const ossa_bind_joint *joints, uint32_t joint,
                         int axis) {
    uint32_t parent = joints[joint].parent;
    ossa_vec3 way = ossa_vec3_sub(joints[joint].position, joints[parent].position);
    float along = ossa_vec3_dot(way, axis_of(figure, parent, axis));
    float least = 0.995f * ossa_vec3_length(way);
    return (along > least) - (along < -least);
}

// Most tools run every bone along one of its joint's axes. Returns that axis, or -1. Joints that
// all stand square to the world say nothing, however their bones lie.
static int find_bone_axis(const ossa_figure *figure, const ossa_bind_joint *joints) {
    for (int axis = 0; axis < 3; axis++) {
        uint32_t link_count = 0, aimed_count = 0;
        bool turns = false;
        for (uint32_t j = 0; j < figure->joint_count; j++) {
            if (joints[j].parent != OSSA_NONE) {
                link_count++;
                aimed_count += aim_of_parent(figure, joints, j, axis) != 0;
            }
            turns =
                turns || ossa_vec3_dot(axis_of(figure, j, axis), axis_of(figure, 0, axis)) < 0.9f;
        }
        if (turns && 3 * aimed_count > link_count) {
            return axis;
        }
    }
    return -1;
}

// A mirrored limb's bones run down the axis, so an end takes its sign from the bone before it.
static void set_directions(const ossa_figure *figure, int axis, int *signs,
                           ossa_bind_joint *joints) {
    int usual = 0;
    for (uint32_t j = 0; j < figure->joint_count; j++) {
        if (joints[j].parent != OSSA_NONE) {
            int aim = aim_of_parent(figure, joints, j, axis);
            signs[joints[j].parent] += aim;
            usual += aim;
        }
    }
    for (uint32_t j = 0; j < figure->joint_count; j++) {
        int sign = signs[j] || joints[j].parent == OSSA_NONE ? signs[j] : signs[joints[j].parent];
        joints[j].direction =
            ossa_vec3_scale(axis_of(figure, j, axis), (sign ? sign : usual) < 0 ? -1 : 1);
    }
}

ossa_result ossa_describe_joints(ossa_bind_job *job, const ossa_figure *figure, const bool *named,
                                 ossa_bind_joint *joints) {
    uint32_t deforming_count = 0;
    for (uint32_t j = 0; j < figure->joint_count; j++) {
        uint32_t node = figure->nodes[j];
        ossa_bind_role role = !named        ? role_by_name(figure->pose->scene->nodes[node].name)
                              : named[node] ? OSSA_ROLE_DEFORMS
                                            : OSSA_ROLE_HELPER;
        joints[j] =
            (ossa_bind_joint){.position = ossa_matrix_column(&figure->pose->frames[node], 3),
                              .parent = parent_joint(figure, j),
                              .role = role};
        deforming_count += role != OSSA_ROLE_HELPER;
    }
    // A word that nearly every name has, such as a prefix, tells no joint from another.
    for (uint32_t j = 0;
         !named && deforming_count <= figure->joint_count / 8 && j < figure->joint_count; j++) {
        joints[j].role = OSSA_ROLE_GUESS;
    }
    int *signs = OSSA_ARENA_NEW(&job->arena, int, figure->joint_count);
    if (!signs) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    int axis = find_bone_axis(figure, joints);
    if (axis >= 0) {
        set_directions(figure, axis, signs, joints);
    }
    return OSSA_OK;
}
