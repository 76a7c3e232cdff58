// Everything below the head: clothes, hands and shoes.
#include "demo/figure.h"

static const ossa_vec3 FORWARD = {0, 0, 1};
static const ossa_vec3 UP = {0, 1, 0};

static const demo_ring SWEATER[] = {
    {{0, 0.975f, 0}, 0.146f, 0.104f, HIPS},      {{0, 0.99f, 0}, 0.158f, 0.116f, HIPS},
    {{0, 1.05f, 0.002f}, 0.14f, 0.104f, SPINE},  {{0, 1.12f, 0.004f}, 0.126f, 0.094f, SPINE},
    {{0, 1.19f, 0.01f}, 0.138f, 0.108f, CHEST},  {{0, 1.255f, 0.012f}, 0.148f, 0.118f, CHEST},
    {{0, 1.33f, -0.004f}, 0.152f, 0.09f, CHEST}, {{0, 1.385f, -0.01f}, 0.135f, 0.068f, CHEST},
    {{0, 1.415f, -0.012f}, 0.06f, 0.05f, CHEST},
};

static const demo_ring HEM[] = {
    {{0, 0.948f, -0.003f}, 0.156f, 0.111f, HIPS},
    {{0, 0.955f, -0.003f}, 0.158f, 0.113f, HIPS},
    {{0, 0.985f, -0.001f}, 0.151f, 0.109f, HIPS},
    {{0, 0.995f, 0}, 0.14f, 0.1f, HIPS},
};

static const demo_ring SCARF[] = {
    {{0, 1.385f, 0.004f}, 0.07f, 0.074f, CHEST},
    {{0, 1.402f, -0.001f}, 0.088f, 0.09f, CHEST},
    {{0, 1.432f, -0.008f}, 0.074f, 0.076f, NECK},
    {{0, 1.444f, -0.011f}, 0.056f, 0.058f, NECK},
};

static const demo_ring SCARF_TIP[] = {
    {{0, 1.405f, 0.058f}, 0.062f, 0.016f, CHEST},
    {{0, 1.375f, 0.077f}, 0.062f, 0.016f, CHEST},
    {{0, 1.335f, 0.094f}, 0.032f, 0.01f, CHEST},
    {{0, 1.297f, 0.111f}, 0.004f, 0.005f, CHEST},
};

static const demo_ring THROAT[] = {
    {{0, 1.39f, -0.01f}, 0.046f, 0.046f, CHEST},
    {{0, 1.45f, -0.008f}, 0.039f, 0.04f, NECK},
    {{0, 1.53f, -0.004f}, 0.046f, 0.046f, HEAD},
};

static const demo_ring PELVIS[] = {
    {{0, 0.835f, -0.004f}, 0.04f, 0.04f, HIPS},
    {{0, 0.87f, -0.006f}, 0.1f, 0.07f, HIPS},
    {{0, 0.93f, -0.006f}, 0.13f, 0.088f, HIPS},
    {{0, 0.99f, 0}, 0.138f, 0.094f, HIPS},
};

static const demo_ring TROUSER_LEG[] = {
    {{0.026f, 1.0f, -0.002f}, 0.1f, 0.09f, HIPS},
    {{0.036f, 0.95f, -0.004f}, 0.116f, 0.106f, HIPS},
    {{0.056f, 0.9f, -0.005f}, 0.106f, 0.107f, HIPS},
    {{0.08f, 0.83f, -0.002f}, 0.089f, 0.096f, UPPER_LEG},
    {{0.086f, 0.72f, 0.005f}, 0.075f, 0.082f, UPPER_LEG},
    {{0.085f, 0.6f, 0.011f}, 0.061f, 0.066f, UPPER_LEG},
    {{0.085f, 0.53f, 0.016f}, 0.055f, 0.06f, UPPER_LEG},
    {{0.085f, 0.47f, 0.014f}, 0.053f, 0.057f, LOWER_LEG},
    {{0.086f, 0.38f, -0.001f}, 0.057f, 0.063f, LOWER_LEG},
    {{0.085f, 0.26f, -0.003f}, 0.045f, 0.048f, LOWER_LEG},
    {{0.085f, 0.18f, -0.004f}, 0.041f, 0.043f, LOWER_LEG},
};

static const demo_ring TURN_UP[] = {
    {{0.085f, 0.172f, -0.005f}, 0.048f, 0.05f, LOWER_LEG},
    {{0.085f, 0.18f, -0.005f}, 0.049f, 0.051f, LOWER_LEG},
    {{0.085f, 0.21f, -0.004f}, 0.05f, 0.052f, LOWER_LEG},
    {{0.085f, 0.218f, -0.004f}, 0.049f, 0.051f, LOWER_LEG},
};

static const demo_ring ANKLE[] = {
    {{0.085f, 0.07f, -0.01f}, 0.032f, 0.036f, FOOT},
    {{0.085f, 0.13f, -0.007f}, 0.029f, 0.031f, LOWER_LEG},
    {{0.085f, 0.2f, -0.004f}, 0.035f, 0.036f, LOWER_LEG},
};

static const demo_ring SHOE[] = {
    {{0.085f, 0.058f, -0.064f}, 0.032f, 0.04f, FOOT},
    {{0.085f, 0.062f, -0.04f}, 0.045f, 0.052f, FOOT},
    {{0.085f, 0.064f, 0.025f}, 0.046f, 0.054f, FOOT},
    {{0.085f, 0.047f, 0.085f}, 0.052f, 0.034f, FOOT},
    {{0.085f, 0.04f, 0.145f}, 0.052f, 0.03f, TOES},
    {{0.085f, 0.034f, 0.184f}, 0.032f, 0.02f, TOES},
};

static const demo_ring SOLE[] = {
    {{0.085f, 0.015f, -0.07f}, 0.033f, 0.015f, FOOT},
    {{0.085f, 0.015f, -0.048f}, 0.049f, 0.015f, FOOT},
    {{0.085f, 0.015f, 0.025f}, 0.047f, 0.015f, FOOT},
    {{0.085f, 0.015f, 0.085f}, 0.057f, 0.015f, FOOT},
    {{0.085f, 0.015f, 0.155f}, 0.057f, 0.015f, TOES},
    {{0.085f, 0.016f, 0.192f}, 0.032f, 0.014f, TOES},
};

// An arm is modelled hanging straight down from the origin, its palm toward -X.

static const demo_ring SLEEVE[] = {
    {{-0.055f, 0.08f, 0}, 0.04f, 0.05f, CHEST},
    {{-0.016f, 0.03f, 0}, 0.052f, 0.064f, SHOULDER},
    {{0.002f, -0.012f, 0}, 0.056f, 0.06f, UPPER_ARM},
    {{0, -0.07f, -0.002f}, 0.051f, 0.054f, UPPER_ARM},
    {{0, -0.16f, -0.006f}, 0.045f, 0.048f, UPPER_ARM},
    {{0, -0.232f, -0.01f}, 0.042f, 0.044f, UPPER_ARM},
    {{0, -0.288f, -0.01f}, 0.043f, 0.045f, LOWER_ARM},
    {{0, -0.36f, -0.006f}, 0.046f, 0.047f, LOWER_ARM},
    {{0, -0.405f, -0.004f}, 0.04f, 0.041f, LOWER_ARM},
};

static const demo_ring CUFF[] = {
    {{0, -0.39f, -0.004f}, 0.034f, 0.035f, LOWER_ARM},
    {{0, -0.428f, -0.003f}, 0.034f, 0.035f, LOWER_ARM},
    {{0, -0.434f, -0.003f}, 0.033f, 0.034f, LOWER_ARM},
};

static const demo_ring WRIST_AND_PALM[] = {
    {{0, -0.41f, -0.003f}, 0.028f, 0.03f, LOWER_ARM}, {{0, -0.48f, 0}, 0.02f, 0.024f, LOWER_ARM},
    {{0, -0.51f, 0}, 0.018f, 0.024f, HAND},           {{0, -0.54f, 0.002f}, 0.02f, 0.041f, HAND},
    {{0, -0.582f, 0}, 0.015f, 0.044f, HAND},          {{-0.002f, -0.6f, 0}, 0.011f, 0.039f, HAND},
};

static const demo_ring THUMB[] = {
    {{-0.002f, -0.518f, 0.012f}, 0.015f, 0.015f, HAND},
    {{-0.01f, -0.548f, 0.044f}, 0.014f, 0.014f, HAND},
    {{-0.016f, -0.578f, 0.058f}, 0.011f, 0.011f, HAND},
    {{-0.018f, -0.592f, 0.063f}, 0.009f, 0.009f, HAND},
};

static void add_arm_tube(demo_surface *surface, demo_tube tube, float side) {
    ossa_quat raise = ossa_quat_from_axis_angle(FORWARD, demo_radians(ARM_REST_ANGLE));
    demo_ring rings[COUNT_OF(SLEEVE)]; // the longest
    for (uint32_t i = 0; i < tube.ring_count; i++) {
        rings[i] = tube.rings[i];
        rings[i].center =
            ossa_vec3_add(demo_rest_position(UPPER_ARM), ossa_quat_rotate(raise, rings[i].center));
    }
    tube.rings = rings;
    tube.facing = FORWARD;
    demo_add_tube(surface, &tube, side);
}

static void add_finger(demo_surface *surface, float z, float length, float side) {
    const demo_ring rings[] = {
        {{0, -0.575f, z}, 0.011f, 0.011f, HAND},
        {{-0.002f, -0.595f - 0.4f * length, z * 1.12f}, 0.0108f, 0.0108f, HAND},
        {{-0.012f, -0.595f - 0.85f * length, z * 1.2f}, 0.01f, 0.01f, HAND},
        {{-0.017f, -0.595f - length, z * 1.22f}, 0.008f, 0.008f, HAND},
    };
    add_arm_tube(surface, (demo_tube){RINGS(rings), .color = SKIN_COLOR, .sides = 6}, side);
}

static void add_arm(demo_surface *surface, float side) {
    add_arm_tube(surface, (demo_tube){RINGS(SLEEVE), .color = SWEATER_COLOR, .sides = 14}, side);
    add_arm_tube(surface, (demo_tube){RINGS(CUFF), .color = TRIM_COLOR, .sides = 12}, side);
    add_arm_tube(surface, (demo_tube){RINGS(WRIST_AND_PALM), .color = SKIN_COLOR, .sides = 12},
                 side);
    add_arm_tube(surface, (demo_tube){RINGS(THUMB), .color = SKIN_COLOR, .sides = 8}, side);
    add_finger(surface, 0.029f, 0.066f, side);
    add_finger(surface, 0.0097f, 0.073f, side);
    add_finger(surface, -0.0097f, 0.067f, side);
    add_finger(surface, -0.029f, 0.052f, side);
}

static void add_leg(demo_surface *surface, float side) {
    const demo_tube tubes[] = {
        {RINGS(TROUSER_LEG), .color = TROUSERS_COLOR, .sides = 16, .facing = FORWARD},
        {RINGS(TURN_UP), .color = 0x7F93BD, .sides = 14, .facing = FORWARD},
        {RINGS(ANKLE), .color = SKIN_COLOR, .sides = 10, .facing = FORWARD},
        {RINGS(SHOE), .color = SHOE_COLOR, .sides = 14, .facing = UP, .squareness = 0.5f},
        {RINGS(SOLE), .color = TRIM_COLOR, .sides = 16, .facing = UP, .squareness = 1},
    };
    for (uint32_t i = 0; i < COUNT_OF(tubes); i++) {
        demo_add_tube(surface, &tubes[i], side);
    }
}

void demo_add_body(demo_surface *surface) {
    const demo_tube trunk[] = {
        {RINGS(SWEATER), .color = SWEATER_COLOR, .sides = 24, .facing = FORWARD,
         .squareness = 0.3f},
        {RINGS(HEM), .color = TRIM_COLOR, .sides = 24, .facing = FORWARD, .squareness = 0.4f},
        {RINGS(SCARF), .color = ACCENT_COLOR, .sides = 18, .facing = FORWARD},
        {RINGS(SCARF_TIP), .color = ACCENT_COLOR, .sides = 10, .facing = FORWARD},
        {RINGS(THROAT), .color = SKIN_COLOR, .sides = 12, .facing = FORWARD},
        {RINGS(PELVIS), .color = TROUSERS_COLOR, .sides = 20, .facing = FORWARD,
         .squareness = 0.3f},
    };
    for (uint32_t i = 0; i < COUNT_OF(trunk); i++) {
        demo_add_tube(surface, &trunk[i], LEFT);
    }
    add_arm(surface, LEFT);
    add_arm(surface, RIGHT);
    add_leg(surface, LEFT);
    add_leg(surface, RIGHT);
}
