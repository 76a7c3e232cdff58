// Poses the character by hand, and records poses as clips. Angles are in degrees, and positions in
// the root's space.
#ifndef DEMO_POSING_H
#define DEMO_POSING_H

#include "demo/figure.h"

typedef struct demo_pose {
    ossa_vec3 root, hips; // translations
    ossa_quat rotations[JOINT_COUNT];
    demo_expression expression;
} demo_pose;

demo_pose demo_rest_pose(void);

// Positive angles bow forward, turn left, and lean right.
ossa_quat demo_turn(float pitch, float yaw, float roll);

// The sine of a number of whole turns.
float demo_wave(float turns);

// Angles from an arm that hangs straight, its palm to the thigh.
typedef struct demo_arm {
    float forward, outward, twist; // at the shoulder; twist turns the elbow's crease outward
    float elbow;
    float wrist; // toward the thumb
} demo_arm;

void demo_pose_arm(demo_pose *pose, float side, demo_arm arm);

// Each puts the end of a limb at a place, or as near as it reaches. Pose the trunk first.
void demo_place_hand(demo_pose *pose, float side, ossa_vec3 wrist, ossa_vec3 elbow_toward);
void demo_place_foot(demo_pose *pose, float side, ossa_vec3 ankle, ossa_quat rotation,
                     ossa_vec3 knee_toward);

// Sets a joint's rotation in the root's space.
void demo_orient(demo_pose *pose, uint32_t joint, ossa_quat rotation);

// A wave that runs down the ponytail.
void demo_sway_ponytail(demo_pose *pose, float turns, float backward, float sideways);

typedef struct demo_motion {
    const char *name;
    float duration; // seconds
    uint32_t frame_count;
    void (*pose_at)(const void *style, float phase, demo_pose *pose); // phase is from 0 to 1
    const void *style;
} demo_motion;

// Returns the new clip, or OSSA_NONE when memory ran out.
uint32_t demo_record(ossa_scene *scene, const demo_motion *motion);

#define DEMO_IDLE_SECONDS 4.0f

extern const demo_motion DEMO_IDLE, DEMO_WALK, DEMO_RUN, DEMO_WAVE, DEMO_GET_UP;

// Records walking or running, with its footsteps.
void demo_record_gait(ossa_scene *scene, const demo_motion *motion);

#endif
