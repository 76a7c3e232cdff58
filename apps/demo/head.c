// The skull, ears, nose and hair.
#include "demo/figure.h"

static const ossa_vec3 MIDDLE = {0, 1.595f, 0.008f};
static const ossa_vec3 RADII = {0.121f, 0.135f, 0.122f};

// The head is an ellipsoid whose lower half narrows, and leans forward, to a chin. `height` runs
// from -1 to 1, and x and z lie on the unit sphere with it.
static float jaw_width(float height) {
    return 1 - 0.1f * demo_ease(0, -1, height);
}

static ossa_vec3 skull_point(float x, float height, float z) {
    float chin = 0.036f * demo_ease(0.1f, -1.2f, height);
    ossa_vec3 shaped = {x * jaw_width(height), height, z * jaw_width(height)};
    ossa_vec3 point = ossa_vec3_add(MIDDLE, ossa_vec3_mul(shaped, RADII));
    point.z += chin;
    return point;
}

// `around` is the angle from the front toward the left, and `down` the angle from the crown.
static ossa_vec3 scalp_point(float around, float down, float lift) {
    ossa_vec3 outward = {ossa_sin(down) * ossa_sin(around), ossa_cos(down),
                         ossa_sin(down) * ossa_cos(around)};
    return ossa_vec3_add_scaled(skull_point(outward.x, outward.y, outward.z), outward, lift);
}

ossa_vec3 demo_face_point(float x, float y, float lift) {
    float height = y / RADII.y;
    float across = x / (RADII.x * jaw_width(height));
    ossa_vec3 point = skull_point(across, height, sqrtf(1 - across * across - height * height));
    point.z += lift;
    return point;
}

static demo_vertex skull_vertex(const void *shape, float u, float v) {
    (void)shape;
    ossa_vec3 position = scalp_point(2 * OSSA_PI * u, OSSA_PI * (1 - v), 0);
    ossa_vec3 cheek = demo_face_point(position.x < 0 ? -0.068f : 0.068f, -0.05f, 0);
    float blush = 0.6f * demo_ease(0.04f, 0, ossa_vec3_distance(position, cheek));
    ossa_vec3 color = ossa_vec3_lerp(demo_color(SKIN_COLOR), demo_color(BLUSH_COLOR), blush);
    return demo_rigid_vertex(position, color, HEAD);
}

// Degrees from the crown to the hair's edge: a parting left of centre, a lock before each ear, a
// gap for the ear, and the nape.
static float hairline(float degrees_around) {
    static const ossa_vec2 EDGE[] = {
        {-180, 135}, {-125, 126}, {-100, 94}, {-82, 92},  {-70, 118}, {-54, 84},
        {-25, 68},   {0, 58},     {20, 42},   {36, 62},   {55, 84},   {70, 118},
        {82, 92},    {100, 94},   {125, 126}, {180, 135},
    };
    uint32_t i = 1;
    while (i < COUNT_OF(EDGE) - 1 && EDGE[i].x < degrees_around) {
        i++;
    }
    float amount = (degrees_around - EDGE[i - 1].x) / (EDGE[i].x - EDGE[i - 1].x);
    return ossa_lerp(EDGE[i - 1].y, EDGE[i].y, amount);
}

static demo_vertex hair_vertex(const void *shape, float u, float v) {
    (void)shape;
    float around = 360 * u - 180;
    float from_edge = v * v; // crowds the rows where the hair curls under
    float down = demo_radians(hairline(around)) * (1 - from_edge);
    float strand = fabsf(ossa_sin(demo_radians(9 * (around - 20))));
    float groove = (1 - strand) * demo_ease(1, 0.5f, from_edge);
    float fullness = sqrtf(ossa_clamp(from_edge * 5, 0, 1));
    float lift = fullness * (0.022f - 0.004f * groove) - 0.002f;
    ossa_vec3 color = ossa_vec3_scale(demo_color(HAIR_COLOR), 1 - 0.3f * groove);
    return demo_rigid_vertex(scalp_point(demo_radians(around), down, lift), color, HEAD);
}

static const demo_ring PONYTAIL[] = {
    {{0, 1.665f, -0.09f}, 0.028f, 0.028f, HEAD},
    {{0, 1.695f, -0.14f}, 0.022f, 0.022f, HEAD},
    {{0, 1.7f, -0.195f}, 0.046f, 0.044f, PONYTAIL_1},
    {{0, 1.635f, -0.232f}, 0.058f, 0.052f, PONYTAIL_1},
    {{0, 1.55f, -0.226f}, 0.054f, 0.048f, PONYTAIL_2},
    {{0, 1.46f, -0.208f}, 0.036f, 0.033f, PONYTAIL_3},
    {{0, 1.39f, -0.203f}, 0.018f, 0.017f, PONYTAIL_3},
    {{0, 1.345f, -0.222f}, 0.003f, 0.003f, PONYTAIL_4},
};

static const demo_ring HAIR_BAND[] = {
    {{0, 1.679f, -0.116f}, 0.03f, 0.03f, HEAD},
    {{0, 1.685f, -0.128f}, 0.039f, 0.039f, HEAD},
    {{0, 1.692f, -0.142f}, 0.033f, 0.033f, HEAD},
};

static const demo_ring EAR[] = {
    {{0.112f, 1.545f, 0.012f}, 0.008f, 0.011f, HEAD},
    {{0.123f, 1.572f, 0.005f}, 0.014f, 0.019f, HEAD},
    {{0.128f, 1.596f, 0.002f}, 0.011f, 0.016f, HEAD},
};

static void add_nose(demo_surface *surface) {
    const demo_ring rings[] = {
        {demo_face_point(0, -0.052f, 0.001f), 0.011f, 0.009f, HEAD},
        {demo_face_point(0, -0.043f, 0.002f), 0.014f, 0.014f, HEAD},
        {demo_face_point(0, -0.018f, -0.005f), 0.006f, 0.005f, HEAD},
    };
    demo_tube nose = {RINGS(rings), .color = 0xEDA583, .sides = 10, .facing = {0, 0, 1}};
    demo_add_tube(surface, &nose, LEFT);
}

void demo_add_head(demo_surface *surface) {
    demo_add_grid(surface, &(demo_grid){32, 24, true, skull_vertex, NULL});
    demo_add_grid(surface, &(demo_grid){72, 12, true, hair_vertex, NULL});
    add_nose(surface);

    demo_tube ear = {RINGS(EAR), .color = SKIN_COLOR, .sides = 8, .facing = {0, 0, 1}};
    demo_add_tube(surface, &ear, LEFT);
    demo_add_tube(surface, &ear, RIGHT);

    demo_tube ponytail = {RINGS(PONYTAIL), .color = HAIR_COLOR, .sides = 12, .facing = {1, 0, 0}};
    demo_tube band = {RINGS(HAIR_BAND), .color = ACCENT_COLOR, .sides = 12, .facing = {1, 0, 0}};
    demo_add_tube(surface, &ponytail, LEFT);
    demo_add_tube(surface, &band, LEFT);
}
