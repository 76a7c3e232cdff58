// Tubes as cubic B-spline surfaces over their rings.
#include "demo/surface.h"

enum { ROWS_A_SPAN = 2 };

typedef struct sided_tube {
    const demo_tube *tube;
    float side;
} sided_tube;

static const demo_ring *ring_at(const demo_tube *tube, int index) {
    int last = (int)tube->ring_count - 1;
    return &tube->rings[index < 0 ? 0 : index > last ? last : index];
}

// Past each end come that end's ring shrunk to a point, and then turned inside out. The spline
// meets the point between them, which closes the tube smoothly.
static ossa_vec3 control_point(const demo_tube *tube, int index, ossa_vec2 around) {
    const demo_ring *ring = ring_at(tube, index);
    int nearest = (int)(ring - tube->rings);
    float scale = 1 - fabsf((float)(index - nearest));
    ossa_vec3 along =
        ossa_vec3_sub(ring_at(tube, nearest + 1)->center, ring_at(tube, nearest - 1)->center);
    along = ossa_vec3_normalize(along, ossa_vec3_make(0, 1, 0));
    ossa_vec3 across =
        ossa_vec3_normalize(ossa_vec3_cross(along, tube->facing), ossa_vec3_make(1, 0, 0));
    ossa_vec3 point = ossa_vec3_add_scaled(ring->center, across, around.x * ring->width * scale);
    return ossa_vec3_add_scaled(point, ossa_vec3_cross(across, along),
                                around.y * ring->depth * scale);
}

static ossa_vec2 cross_section(float angle, float squareness) {
    float x = ossa_sin(angle);
    float y = ossa_cos(angle);
    float radius = ossa_lerp(1, 1 / sqrtf(sqrtf(x * x * x * x + y * y * y * y)), squareness);
    return (ossa_vec2){x * radius, y * radius};
}

static void add_weight(demo_vertex *vertex, uint32_t joint, float weight) {
    for (uint32_t i = 0; weight > 1e-5f && i < DEMO_INFLUENCES; i++) {
        if (vertex->weights[i] == 0 || vertex->slots[i] == joint) {
            vertex->slots[i] = (uint16_t)joint;
            vertex->weights[i] += weight;
            return;
        }
    }
}

static demo_vertex tube_vertex(const void *shape, float u, float v) {
    const sided_tube *sided = shape;
    const demo_tube *tube = sided->tube;
    float place = v * (float)(tube->ring_count + 1);
    float span = ossa_clamp(floorf(place), 0, (float)tube->ring_count);
    float t = place - span;
    float s = 1 - t;
    const float basis[] = {s * s * s / 6, (4 - 6 * t * t + 3 * t * t * t) / 6,
                           (4 - 6 * s * s + 3 * s * s * s) / 6, t * t * t / 6};

    // The mirrored side goes round the other way, to keep its triangles facing out.
    ossa_vec2 around = cross_section(2 * OSSA_PI * u * sided->side, tube->squareness);
    demo_vertex vertex = {.color = demo_color(tube->color)};
    for (int i = 0; i < 4; i++) {
        int index = (int)span - 2 + i;
        vertex.position =
            ossa_vec3_add_scaled(vertex.position, control_point(tube, index, around), basis[i]);
        add_weight(&vertex, demo_sided(ring_at(tube, index)->joint, sided->side), basis[i]);
    }
    vertex.position.x *= sided->side;
    return vertex;
}

void demo_add_tube(demo_surface *surface, const demo_tube *tube, float side) {
    sided_tube sided = {tube, side};
    demo_grid grid = {tube->sides, (tube->ring_count + 1) * ROWS_A_SPAN, true, tube_vertex, &sided};
    demo_add_grid(surface, &grid);
}
