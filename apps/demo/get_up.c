// Getting up from the back: sit, draw the feet in, roll onto them, and stand.
#include "demo/posing.h"

// Each property's value at the key poses, which are evenly spaced. Hands and feet are the left's.
enum { KEY_COUNT = 7 };
typedef float track[KEY_COUNT];

// clang-format off
//                                lying    propped  sitting  pushing  squat    rising   standing
static const track HIPS_Y      = { 0.115f,  0.125f,  0.14f,   0.23f,   0.42f,   0.76f,   0.953f};
static const track HIPS_Z      = {-0.42f,  -0.42f,  -0.42f,  -0.33f,  -0.22f,  -0.16f,   0};
static const track HIPS_PITCH  = {-90,     -68,     -34,     -12,      24,      28,      0};
static const track BACK_BEND   = { 0,       36,      42,      46,      30,      14,      0};
static const track HEAD_PITCH  = {-68,     -8,       10,      14,      14,      10,      0};
static const track FOOT_Z      = { 0.44f,   0.27f,  -0.01f,  -0.01f,  -0.01f,  -0.01f,  -0.01f};
static const track FOOT_PITCH  = {-65,     -25,      0,       0,       0,       0,       0};
static const track KNEE_UP     = { 4,       3,       2,       1,       0.3f,    0,       0};
static const track HAND_X      = { 0.33f,   0.29f,   0.29f,   0.3f,    0.25f,   0.22f,   0.25f};
static const track HAND_Y      = { 0.04f,   0.04f,   0.04f,   0.12f,   0.52f,   0.66f,   0.87f};
static const track HAND_Z      = {-0.41f,  -0.52f,  -0.52f,  -0.3f,    0.38f,   0.22f,   0.04f};
static const track HAND_PITCH  = {-88,     -88,     -88,     -60,     -70,     -35,     -10};
// clang-format on

// Level at the ends and wherever the track turns or rests, so that it never overshoots a key.
static float slope_at(const track keys, uint32_t key) {
    if (key == 0 || key >= KEY_COUNT - 1) {
        return 0;
    }
    float before = keys[key] - keys[key - 1];
    float after = keys[key + 1] - keys[key];
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static float sample(const track keys, float phase) {
    float place = phase * (KEY_COUNT - 1);
    uint32_t key = (uint32_t)fmaxf(place, 0);
    key = key < KEY_COUNT - 2 ? key : KEY_COUNT - 2;
    float t = place - (float)key;
    return ossa_lerp(keys[key], keys[key + 1], demo_ease(0, 1, t)) +
           t * (1 - t) * (slope_at(keys, key) * (1 - t) - slope_at(keys, key + 1) * t);
}

static void pose_limbs(float phase, float side, demo_pose *pose) {
    ossa_vec3 ankle = {0.105f * side, demo_rest_position(FOOT).y, sample(FOOT_Z, phase)};
    demo_place_foot(pose, side, ankle, demo_turn(sample(FOOT_PITCH, phase), 8 * side, 0),
                    ossa_vec3_make(0.15f * side, sample(KNEE_UP, phase), 1));
    ossa_vec3 wrist = {sample(HAND_X, phase) * side, sample(HAND_Y, phase), sample(HAND_Z, phase)};
    demo_place_hand(pose, side, wrist, ossa_vec3_make(0.6f * side, 0.1f, -1));

    ossa_quat hang = demo_turn(0, 0, -side * ARM_REST_ANGLE);
    ossa_quat palm_down = demo_turn(0, -side * 80 * demo_ease(1, 0.5f, phase), 0);
    ossa_quat pitch = demo_turn(sample(HAND_PITCH, phase), 15 * side, 0);
    demo_orient(pose, demo_sided(HAND, side), ossa_quat_mul(pitch, ossa_quat_mul(palm_down, hang)));
}

static void pose_get_up(const void *style, float phase, demo_pose *pose) {
    demo_pose standing = *pose;
    DEMO_IDLE.pose_at(style, 0, &standing);

    float bend = sample(BACK_BEND, phase);
    float lying = demo_ease(0.2f, 0, phase);
    pose->hips = ossa_vec3_make(0, sample(HIPS_Y, phase), sample(HIPS_Z, phase));
    pose->rotations[HIPS] = demo_turn(sample(HIPS_PITCH, phase), 0, 0);
    pose->rotations[SPINE] = demo_turn(0.55f * bend, 0, 0);
    pose->rotations[CHEST] = demo_turn(0.45f * bend, 0, 0);
    pose->rotations[NECK] = demo_turn(20 * lying, 0, 0);
    demo_orient(pose, HEAD, demo_turn(sample(HEAD_PITCH, phase), 0, 0));
    pose->rotations[PONYTAIL_1] = demo_turn(0, 0, 130 * lying);
    pose->expression.blink = demo_ease(0.08f, 0.02f, phase);
    pose_limbs(phase, LEFT, pose);
    pose_limbs(phase, RIGHT, pose);

    // The legs arrive at the idle pose by themselves, with the feet planted.
    float settled = demo_ease(0.82f, 1, phase);
    for (uint32_t joint = SPINE; joint < JOINT_COUNT; joint++) {
        uint32_t place = joint > TOES ? joint - JOINTS_A_SIDE : joint;
        if (place < UPPER_LEG) {
            pose->rotations[joint] =
                ossa_quat_slerp(pose->rotations[joint], standing.rotations[joint], settled);
        }
    }
}

const demo_motion DEMO_GET_UP = {"get_up", 2.6f, 78, pose_get_up, NULL};
