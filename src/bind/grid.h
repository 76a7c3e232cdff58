// The solid that a surface encloses, as cells of a grid, however its triangles are connected.
#ifndef OSSA_BIND_GRID_H
#define OSSA_BIND_GRID_H

#include "bind/surface.h"

// The outermost cells are always empty, so every solid cell has all 26 neighbours.
typedef struct ossa_grid {
    ossa_vec3 origin; // the centre of cell 0
    float cell_size;
    uint32_t counts[3];  // along each axis
    uint32_t strides[3]; // between neighbours along each axis
    uint32_t cell_count, solid_count;
    uint8_t *flags;     // for each cell; OSSA_CELL_SURFACE is the only one for callers
    uint32_t *solid_of; // for each cell: its number among the solid ones, or OSSA_NONE
} ossa_grid;

enum { OSSA_CELL_SURFACE = 1 };

ossa_result ossa_grid_build(ossa_bind_job *job, const ossa_surface *surface, ossa_grid *grid);

// Where a point is, counted in cells from the centre of cell 0.
static inline ossa_vec3 ossa_grid_place(const ossa_grid *grid, ossa_vec3 point) {
    return ossa_vec3_scale(ossa_vec3_sub(point, grid->origin), 1 / grid->cell_size);
}

// The cell that holds the point, or the empty one at the grid's edge that is nearest to it.
uint32_t ossa_grid_cell(const ossa_grid *grid, ossa_vec3 point);

#endif
