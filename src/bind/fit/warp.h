// Bends one surface onto another of its kind, and carries other points along.
#ifndef OSSA_BIND_FIT_WARP_H
#define OSSA_BIND_FIT_WARP_H

#include <ossa/bind.h>

enum { OSSA_CLOUD_SIZE = 1500 };

// Points spread evenly over a surface.
typedef struct ossa_cloud {
    ossa_vec3 points[OSSA_CLOUD_SIZE];
    ossa_bounds box;
} ossa_cloud;

void ossa_sample_surface(const ossa_bind_mesh *mesh, ossa_cloud *cloud);

typedef struct ossa_rider {
    ossa_vec3 place, pin;
    bool pinned;
} ossa_rider;

typedef struct ossa_warp {
    ossa_cloud source, target;
    ossa_rider *riders;
    uint32_t rider_count;
    ossa_vec3 starts[2 * OSSA_CLOUD_SIZE], gaps[2 * OSSA_CLOUD_SIZE]; // to the nearest, both ways
} ossa_warp;

// Stretches the source's box onto the target's.
void ossa_warp_boxes(ossa_warp *warp);

// Fills `starts` and `gaps`, and returns the mean gap in diagonals of the target.
float ossa_warp_measure(ossa_warp *warp);

// Moves the source and the riders by the mean of the gaps and pins within `radius` of each.
void ossa_warp_step(ossa_warp *warp, float radius);

#endif
