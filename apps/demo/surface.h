// Builds a skinned primitive out of grids and lofted tubes.
#ifndef DEMO_SURFACE_H
#define DEMO_SURFACE_H

#include "demo/skeleton.h"

enum { DEMO_INFLUENCES = 4 };

// Shapes are drawn twice: into a zeroed surface, which only counts, and again after
// demo_surface_allocate.
typedef struct demo_surface {
    uint32_t vertex_count, triangle_count;
    ossa_vec3 *positions, *normals;
    ossa_vec4 *colors;
    uint16_t *slots;
    float *weights;
    uint32_t *indices;
} demo_surface;

// Takes arrays for what was counted from the scene, and starts again. False when memory ran out.
bool demo_surface_allocate(demo_surface *surface, ossa_scene *scene);

// Refers to the surface's arrays.
ossa_scene_primitive demo_surface_primitive(const demo_surface *surface);

typedef struct demo_vertex {
    ossa_vec3 position;
    ossa_vec3 color; // linear
    uint16_t slots[DEMO_INFLUENCES];
    float weights[DEMO_INFLUENCES];
} demo_vertex;

// From sRGB written as 0xRRGGBB.
ossa_vec3 demo_color(uint32_t srgb);

// A vertex that follows one joint.
demo_vertex demo_rigid_vertex(ossa_vec3 position, ossa_vec3 color, uint32_t joint);

// Seen from outside, u runs from 0 to 1 rightward and v upward.
typedef struct demo_grid {
    uint32_t columns, rows; // of quads
    bool closed;            // u = 1 joins u = 0
    demo_vertex (*vertex_at)(const void *shape, float u, float v);
    const void *shape;
} demo_grid;

void demo_add_grid(demo_surface *surface, const demo_grid *grid);

// A cross-section of a tube. The tube passes near its rings as a B-spline does, and the rings'
// joints blend along it in the same way, which paints the weights.
typedef struct demo_ring {
    ossa_vec3 center;
    float width, depth; // half of each; depth is along the tube's `facing`
    demo_joint joint;
} demo_ring;

typedef struct demo_tube {
    const demo_ring *rings; // two or more, as on the left side; both ends are closed
    uint32_t ring_count;
    uint32_t color; // sRGB
    uint32_t sides;
    ossa_vec3 facing; // anything but along the tube
    float squareness; // 0 is an ellipse, and 1 a rounded box
} demo_tube;

#define RINGS(array) .rings = (array), .ring_count = COUNT_OF(array)

void demo_add_tube(demo_surface *surface, const demo_tube *tube, float side);

#endif
