// The clips strung together: the character waves, sets off, breaks into a run, and stops.
#include "demo/demo.h"
#include "demo/posing.h"

#define ROUTINE_SECONDS (2 * DEMO_IDLE_SECONDS)

enum { FRAME_COUNT = 480, STEPS_A_SECOND = 240 };

// How much of the pose is walking or running, and how much of that is running.
static float moving_at(float time) {
    return demo_ease(1.8f, 2.4f, time) * demo_ease(7.7f, 7.1f, time);
}

static float running_at(float time) {
    return demo_ease(3.6f, 4.2f, time) * demo_ease(6.7f, 6, time);
}

static void blend_in(const demo_motion *motion, float cycles, float weight, demo_pose *pose) {
    demo_pose other = demo_rest_pose();
    motion->pose_at(motion->style, cycles - floorf(cycles), &other);
    pose->hips = ossa_vec3_lerp(pose->hips, other.hips, weight);
    for (uint32_t joint = 0; joint < JOINT_COUNT; joint++) {
        pose->rotations[joint] =
            ossa_quat_nlerp(pose->rotations[joint], other.rotations[joint], weight);
    }
    pose->expression.blink = ossa_lerp(pose->expression.blink, other.expression.blink, weight);
    pose->expression.smile = ossa_lerp(pose->expression.smile, other.expression.smile, weight);
}

static void pose_routine(const void *style, float phase, demo_pose *pose) {
    (void)style;
    float time = phase * ROUTINE_SECONDS;

    // Walk and run share one count of strides, which keeps their feet together.
    float strides = 0.3f;
    for (int step = 0; step < (int)(time * STEPS_A_SECOND + 0.5f); step++) {
        float then = (float)step / STEPS_A_SECOND;
        float running = running_at(then);
        float advance =
            1 / (STEPS_A_SECOND * ossa_lerp(DEMO_WALK.duration, DEMO_RUN.duration, running));
        strides += advance;
        pose->root.z += advance * moving_at(then) *
                        ossa_lerp(DEMO_WALK_SPEED * DEMO_WALK.duration,
                                  DEMO_RUN_SPEED * DEMO_RUN.duration, running);
    }
    float standing = 1 - moving_at(time);
    float waving = demo_ease(0, 0.5f, time) * demo_ease(2.2f, 1.6f, time);
    blend_in(&DEMO_WALK, strides, 1, pose);
    blend_in(&DEMO_RUN, strides, running_at(time), pose);
    blend_in(&DEMO_IDLE, time / DEMO_IDLE.duration, standing, pose);
    blend_in(&DEMO_WAVE, time / DEMO_WAVE.duration, waving * standing, pose);
}

uint32_t demo_add_routine(ossa_scene *scene) {
    return demo_record(scene,
                       &(demo_motion){"routine", ROUTINE_SECONDS, FRAME_COUNT, pose_routine, NULL});
}
