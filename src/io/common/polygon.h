// Polygons into triangles.
#ifndef OSSA_IO_COMMON_POLYGON_H
#define OSSA_IO_COMMON_POLYGON_H

#include "io/common/import.h"

// `corners` holds `count` indices into `points`.
typedef struct ossa_polygon {
    const ossa_vec3 *points;
    const uint32_t *corners;
    uint32_t count;
} ossa_polygon;

// As long as twice the polygon's area, whether or not it is flat or convex.
ossa_vec3 ossa_polygon_normal(ossa_polygon polygon);

// Writes `count` - 2 triangles of the corners' values, wound like the polygon. It may be concave,
// and may reach a hole through a doubled edge.
void ossa_triangulate(ossa_import *import, ossa_polygon polygon, uint32_t *triangles);

#endif
