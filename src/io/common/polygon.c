// Ear clipping: a simple polygon always has a corner that can be cut off (Meisters, 1975).
#include "io/common/polygon.h"

enum { SMALL_POLYGON = 32 };

// A corner in the polygon's plane, in the ring of those that are left.
typedef struct corner {
    double x, y;
    uint32_t previous, next;
} corner;

ossa_vec3 ossa_polygon_normal(ossa_polygon polygon) {
    ossa_vec3 sum = {0, 0, 0}, origin = polygon.points[polygon.corners[0]];
    for (uint32_t c = 2; c < polygon.count; c++) {
        ossa_vec3 from = ossa_vec3_sub(polygon.points[polygon.corners[c - 1]], origin);
        ossa_vec3 to = ossa_vec3_sub(polygon.points[polygon.corners[c]], origin);
        sum = ossa_vec3_add(sum, ossa_vec3_cross(from, to));
    }
    return sum;
}

// Drops the axis along which the polygon faces most, so that it runs counter-clockwise.
static void flatten(ossa_polygon polygon, corner *ring) {
    ossa_vec3 facing = ossa_polygon_normal(polygon);
    const float normal[3] = {facing.x, facing.y, facing.z};
    int axis = fabsf(normal[1]) > fabsf(normal[0]);
    axis = fabsf(normal[2]) > fabsf(normal[axis]) ? 2 : axis;
    for (uint32_t c = 0; c < polygon.count; c++) {
        ossa_vec3 point = polygon.points[polygon.corners[c]];
        const float place[3] = {point.x, point.y, point.z};
        ring[c] = (corner){.x = normal[axis] < 0 ? -place[(axis + 1) % 3] : place[(axis + 1) % 3],
                           .y = place[(axis + 2) % 3],
                           .previous = (c > 0 ? c : polygon.count) - 1,
                           .next = c + 1 < polygon.count ? c + 1 : 0};
    }
}

// Positive for a turn to the left.
static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const corner *ring, uint32_t c) {
    return turn(&ring[ring[c].previous], &ring[c], &ring[ring[c].next]);
}

static bool coincide(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

// Adds the corners that it looks at to `looked_at`.
static bool is_ear(const corner *ring, uint32_t tip, uint64_t *looked_at) {
    const corner *b = &ring[tip], *a = &ring[b->previous], *c = &ring[b->next];
    if (!(turn(a, b, c) > 0)) {
        return coincide(a, b) || coincide(b, c);
    }
    for (const corner *other = &ring[c->next]; other != a; other = &ring[other->next]) {
        ++*looked_at;
        if (turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0 &&
            !coincide(other, a) && !coincide(other, b) && !coincide(other, c)) {
            return false;
        }
    }
    return true;
}

static bool is_convex(const corner *ring, uint32_t count) {
    for (uint32_t c = 0; c < count; c++) {
        if (!(turn_at(ring, c) > 0)) {
            return false;
        }
    }
    return true;
}

// A polygon that crosses itself may have no ear, and then any corner goes.
static uint32_t find_ear(ossa_import *import, const corner *ring, uint32_t tip, uint32_t left) {
    for (uint32_t tried = 0; tried < left; tried++) {
        uint64_t looked_at = 4;
        bool found = is_ear(ring, tip, &looked_at);
        if (!ossa_import_spend(import, looked_at / 4) || found) {
            break;
        }
        tip = ring[tip].next;
    }
    return tip;
}

void ossa_triangulate(ossa_import *import, ossa_polygon polygon, uint32_t *triangles) {
    if (polygon.count == 3) {
        memcpy(triangles, polygon.corners, 3 * sizeof *triangles);
        return;
    }
    corner small[SMALL_POLYGON];
    corner *ring =
        polygon.count <= SMALL_POLYGON ? small : OSSA_SCRATCH_NEW(import, corner, polygon.count);
    if (!ring || polygon.count < 3) {
        return;
    }
    flatten(polygon, ring);
    bool convex = is_convex(ring, polygon.count);
    uint32_t tip = 1;
    for (uint32_t left = polygon.count; left >= 3 && ossa_import_ok(import); left--) {
        tip = convex || left == 3 ? tip : find_ear(import, ring, tip, left);
        corner cut = ring[tip];
        *triangles++ = polygon.corners[cut.previous];
        *triangles++ = polygon.corners[tip];
        *triangles++ = polygon.corners[cut.next];
        ring[cut.previous].next = cut.next;
        ring[cut.next].previous = cut.previous;
        tip = cut.next;
    }
}
