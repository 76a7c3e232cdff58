// The parts of the character's mesh.
#ifndef DEMO_FIGURE_H
#define DEMO_FIGURE_H

#include "demo/surface.h"

enum {
    SKIN_COLOR = 0xEDB08C,
    BLUSH_COLOR = 0xEE8670,
    HAIR_COLOR = 0x7A3620,
    SWEATER_COLOR = 0x1FA39A,
    TRIM_COLOR = 0xF6EFE2,
    ACCENT_COLOR = 0xF7B733,
    TROUSERS_COLOR = 0x35426B,
    SHOE_COLOR = 0xE8573F
};

// The morphs' weights, in their order.
typedef struct demo_expression {
    float blink, smile;
} demo_expression;

void demo_add_body(demo_surface *surface);
void demo_add_head(demo_surface *surface);

// Eyes, brows and mouth. Every expression gives the same vertices in other places.
void demo_add_face(demo_surface *surface, demo_expression expression);

// The point `lift` in front of the skin, at x and y from the middle of the head.
ossa_vec3 demo_face_point(float x, float y, float lift);

#endif
