// A line of blend points, for graphs, which visit only the two that have weight.
#ifndef OSSA_PLAY_BLEND_SPACE_H
#define OSSA_PLAY_BLEND_SPACE_H

#include <ossa/math.h>

// Returns the last point at or before `at`, or the first, and writes the share of the one after it.
// There is at least one point.
static inline uint32_t ossa_locate_on_line(const float *points, uint32_t count, float at,
                                           float *share) {
    uint32_t below = 0;
    for (uint32_t candidates = count; candidates > 1; candidates -= candidates / 2) {
        uint32_t middle = below + candidates / 2;
        below = points[middle] <= at ? middle : below;
    }
    *share = below + 1 < count
                 ? ossa_clamp((at - points[below]) / (points[below + 1] - points[below]), 0, 1)
                 : 0;
    return below;
}

#endif
