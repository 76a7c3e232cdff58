#include "play/blend_space.h"

#include <ossa/play.h>
#include <string.h>

static void choose_only(uint32_t point, uint32_t count, float *weights) {
    memset(weights, 0, count * sizeof *weights);
    weights[point] = 1;
}

void ossa_blend_weights_1d(const float *points, uint32_t count, float at, float *weights) {
    if (count == 0) {
        return;
    }
    float share;
    uint32_t below = ossa_locate_on_line(points, count, at, &share);
    choose_only(below, count, weights);
    if (share > 0) {
        weights[below] = 1 - share;
        weights[below + 1] = share;
    }
}

// Johansen's gradient bands: toward each other point, a point's pull falls from 1 on itself to 0
// on the other. The weakest of those pulls counts.
static float pull_of(const ossa_vec2 *points, uint32_t count, uint32_t point, ossa_vec2 at) {
    ossa_vec2 origin = points[point];
    float pull = 1;
    for (uint32_t other = 0; other < count && pull > 0; other++) {
        float x = points[other].x - origin.x, y = points[other].y - origin.y;
        float square = x * x + y * y;
        if (square > 0) {
            float along = ((at.x - origin.x) * x + (at.y - origin.y) * y) / square;
            pull = ossa_clamp(1 - along, 0, pull);
        }
    }
    return pull;
}

void ossa_blend_weights_2d(const ossa_vec2 *points, uint32_t count, ossa_vec2 at, float *weights) {
    float total = 0;
    for (uint32_t p = 0; p < count; p++) {
        weights[p] = pull_of(points, count, p, at);
        total += weights[p];
    }
    if (total > 0) {
        for (uint32_t p = 0; p < count; p++) {
            weights[p] /= total;
        }
    } else if (count > 0) {
        choose_only(0, count, weights);
    }
}
