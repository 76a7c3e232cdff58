#ifndef OSSA_PLAY_LERP_KERNELS_H
#define OSSA_PLAY_LERP_KERNELS_H

#include "base/dispatch.h"
#include <ossa/math.h>

typedef struct ossa_lerp_kernels {
    void (*lerp)(const float *from, const float *to, float amount, size_t count, float *result);
    // The same, times the placement. False when some matrix turns by more than 120 degrees.
    bool (*lerp_matrices)(const ossa_matrix *from, const ossa_matrix *to, float amount,
                          size_t count, const ossa_matrix *placement, ossa_matrix *result);
} ossa_lerp_kernels;

OSSA_DECLARE_KERNELS(ossa_lerp_kernels, ossa_lerp_kernels);

#endif
