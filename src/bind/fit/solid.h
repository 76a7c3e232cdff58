// A figure's voxels, stood upright, and the joints that are found in them.
#ifndef OSSA_BIND_FIT_SOLID_H
#define OSSA_BIND_FIT_SOLID_H

#include "bind/grid.h"

// Places count cells: x from the plane of symmetry toward the figure's left, y from its soles, and
// z toward its front.
typedef struct ossa_solid {
    const ossa_grid *grid;
    ossa_vec3 axes[3], origin; // of those places, in the grid's
    ossa_vec3 *places;         // of each solid cell
    uint32_t *cells;           // and its index in the grid
    float height, crotch;
    bool front_is_clear;
} ossa_solid;

// Fails with OSSA_ERROR_UNSUPPORTED when no way up shows two legs under a symmetric body.
ossa_result ossa_solid_stand(ossa_bind_job *job, const ossa_grid *grid, ossa_solid *solid);

// The cells within a cell of height `y` whose distance from the middle is in a range. Its centre
// has the two sides folded onto the left.
typedef struct ossa_slice {
    ossa_vec3 centre;
    float area, front;
} ossa_slice;

ossa_slice ossa_solid_slice(const ossa_solid *solid, float y, float inner, float outer);

// The joints from OSSA_FIT_SHOULDER on are the left ones.
enum {
    OSSA_FIT_HIPS,
    OSSA_FIT_SPINE,
    OSSA_FIT_CHEST,
    OSSA_FIT_NECK,
    OSSA_FIT_HEAD,
    OSSA_FIT_SHOULDER,
    OSSA_FIT_UPPER_ARM,
    OSSA_FIT_LOWER_ARM,
    OSSA_FIT_HAND,
    OSSA_FIT_UPPER_LEG,
    OSSA_FIT_LOWER_LEG,
    OSSA_FIT_FOOT,
    OSSA_FIT_TOES,
    OSSA_FIT_COUNT
};

typedef struct ossa_landmarks {
    ossa_vec3 places[OSSA_FIT_COUNT];
    bool doubtful[OSSA_FIT_COUNT];
} ossa_landmarks;

ossa_result ossa_find_landmarks(ossa_bind_job *job, const ossa_solid *solid, ossa_landmarks *found);

#endif
