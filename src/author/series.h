// Values over time, and their statistics.
#ifndef OSSA_AUTHOR_SERIES_H
#define OSSA_AUTHOR_SERIES_H

#include <ossa/math.h>

// The last of at least one ascending times that is not after `time`; 0 when all are.
uint32_t ossa_frame_at(const float *times, uint32_t count, float time);

// Interpolates linearly, and clamps to the ends.
ossa_vec3 ossa_series_at(const float *times, const ossa_vec3 *values, uint32_t count, float time);

// The value that `fraction` of at least one values lie under. Reorders them.
float ossa_quantile(float *values, uint32_t count, float fraction);

static inline ossa_vec3 ossa_horizontal(ossa_vec3 v) {
    return ossa_vec3_make(v.x, 0, v.z);
}

// Eases from 1 at no seconds to 0 at `length`.
static inline float ossa_fade(float seconds, float length) {
    float u = ossa_clamp(seconds / length, 0, 1);
    return 1 - u * u * (3 - 2 * u);
}

#endif
