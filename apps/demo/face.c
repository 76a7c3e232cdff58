// Eyes, brows and mouth, as thin coloured shapes lying on the skin.
#include "demo/figure.h"

// Metres between stacked shapes.
#define LAYER_HEIGHT 0.0005f

// The region between two arcs that meet at their ends. Equal and opposite arcs make an ellipse.
typedef struct feature {
    float x, y; // of the middle, from the middle of the head, as on the left side
    float half_width;
    float top, bottom; // heights of the arcs above the middle
    float curl;        // how far both ends rise
    float slant;       // how far the outer end rises, and the inner one falls
    uint32_t color;    // sRGB
    float layer;
} feature;

typedef struct sided_feature {
    feature shape;
    float side;
} sided_feature;

static demo_vertex feature_vertex(const void *shape, float u, float v) {
    const sided_feature *sided = shape;
    const feature *f = &sided->shape;
    float across = -ossa_cos(OSSA_PI * u);
    float y = f->y + ossa_lerp(f->bottom, f->top, v) * ossa_sin(OSSA_PI * u) +
              f->curl * across * across + f->slant * across * sided->side;
    float x = f->x * sided->side + f->half_width * across;
    ossa_vec3 position = demo_face_point(x, y, (f->layer + 1) * LAYER_HEIGHT);
    return demo_rigid_vertex(position, demo_color(f->color), HEAD);
}

static void add_feature(demo_surface *surface, feature shape, float side) {
    sided_feature sided = {shape, side};
    demo_add_grid(surface, &(demo_grid){10, 3, false, feature_vertex, &sided});
}

// A blink flattens every part of the eye onto one curve, under the lashes.
static feature closed(feature open, float blink) {
    const float lid_y = -0.02f;
    const float eye_half_width = 0.025f;
    float share = open.half_width / eye_half_width;
    open.y = ossa_lerp(open.y, lid_y, blink);
    open.top *= 1 - blink;
    open.bottom *= 1 - blink;
    open.curl = ossa_lerp(open.curl, 0.008f * share * share, blink);
    return open;
}

static void add_eye(demo_surface *surface, demo_expression expression, float side) {
    // Both highlights lie toward the same light.
    float glint_x = 0.048f + 0.006f * side;
    const feature parts[] = {
        {0.05f, -0.009f, 0.024f, 0.021f, -0.018f, .color = 0xFFFFFF, .layer = 0},
        {0.048f, -0.007f, 0.0155f, 0.018f, -0.018f, .color = 0x2F7A62, .layer = 1},
        {0.048f, -0.006f, 0.0095f, 0.0115f, -0.0115f, .color = 0x1C1A22, .layer = 2},
        {glint_x, 0, 0.0042f, 0.0045f, -0.0045f, .color = 0xFFFFFF, .layer = 3},
    };
    for (uint32_t i = 0; i < COUNT_OF(parts); i++) {
        add_feature(surface, closed(parts[i], expression.blink), side);
    }

    feature lashes = {0.051f, -0.008f, 0.027f, 0.0235f, 0.0175f, .color = 0x35201C, .layer = 4};
    lashes = closed(lashes, expression.blink);
    lashes.top += 0.002f * expression.blink;
    lashes.bottom -= 0.003f * expression.blink;
    add_feature(surface, lashes, side);

    float brow_y = 0.034f + 0.005f * expression.smile - 0.003f * expression.blink;
    feature brow = {0.052f, brow_y, 0.023f, 0.003f, -0.003f, -0.005f, -0.001f, 0x5E2A1A, 1};
    add_feature(surface, brow, side);
}

static void add_mouth(demo_surface *surface, float smile) {
    const float y = -0.076f;
    float half_width = ossa_lerp(0.021f, 0.031f, smile);
    float curl = ossa_lerp(0.005f, 0.009f, smile);
    float drop = ossa_lerp(0.003f, 0.019f, smile);
    feature lips = {0, y, half_width, 0.001f, -drop, curl, .color = 0x9C3436, .layer = 1};
    feature teeth = {0,        y, 0.8f * half_width, 0, -0.0002f - 0.006f * smile, 0.64f * curl, 0,
                     0xFFFFFF, 2};
    add_feature(surface, lips, LEFT);
    add_feature(surface, teeth, LEFT);
}

void demo_add_face(demo_surface *surface, demo_expression expression) {
    add_eye(surface, expression, LEFT);
    add_eye(surface, expression, RIGHT);
    add_mouth(surface, expression.smile);
}
