// The character's joints. Each one's index is also its node and its slot.
#ifndef DEMO_SKELETON_H
#define DEMO_SKELETON_H

#include <ossa/scene.h>

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

// SHOULDER to TOES are the left side's; demo_sided gives their twins.
typedef enum demo_joint {
    ROOT,
    HIPS,
    SPINE,
    CHEST,
    NECK,
    HEAD,
    PONYTAIL_1,
    PONYTAIL_2,
    PONYTAIL_3,
    PONYTAIL_4,
    SHOULDER,
    UPPER_ARM,
    LOWER_ARM,
    HAND,
    UPPER_LEG,
    LOWER_LEG,
    FOOT,
    TOES
} demo_joint;

enum { JOINTS_A_SIDE = TOES - SHOULDER + 1, JOINT_COUNT = TOES + 1 + JOINTS_A_SIDE };

// The node after the joints holds the mesh.
enum { MESH_NODE = JOINT_COUNT };

// A side is the sign of x.
#define LEFT 1.0f
#define RIGHT (-1.0f)

// Degrees between a resting arm and the vertical.
#define ARM_REST_ANGLE 45.0f

static inline uint32_t demo_sided(demo_joint joint, float side) {
    return joint >= SHOULDER && side < 0 ? (uint32_t)joint + JOINTS_A_SIDE : (uint32_t)joint;
}

static inline float demo_radians(float degrees) {
    return degrees * (OSSA_PI / 180);
}

// 0 up to `from`, 1 from `to` on, and smooth between.
static inline float demo_ease(float from, float to, float value) {
    float t = ossa_clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

uint32_t demo_parent(uint32_t joint);

// Where the joint rests, in model space and relative to its parent.
ossa_vec3 demo_rest_position(uint32_t joint);
ossa_vec3 demo_rest_offset(uint32_t joint);

// Adds the joints to an empty scene, and a skin of them.
void demo_add_skeleton(ossa_scene *scene);

#endif
