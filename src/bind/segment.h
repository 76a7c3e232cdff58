// The nearest point of a line segment.
#ifndef OSSA_BIND_SEGMENT_H
#define OSSA_BIND_SEGMENT_H

#include <ossa/math.h>

// From 0 at `start` to 1 at `end`.
static inline float ossa_segment_fraction(ossa_vec3 start, ossa_vec3 end, ossa_vec3 point) {
    ossa_vec3 along = ossa_vec3_sub(end, start);
    float squared = ossa_vec3_dot(along, along);
    float reach = ossa_vec3_dot(ossa_vec3_sub(point, start), along);
    return squared > 0 ? ossa_clamp(reach / squared, 0, 1) : 0;
}

static inline ossa_vec3 ossa_segment_nearest(ossa_vec3 start, ossa_vec3 end, ossa_vec3 point) {
    return ossa_vec3_lerp(start, end, ossa_segment_fraction(start, end, point));
}

#endif
