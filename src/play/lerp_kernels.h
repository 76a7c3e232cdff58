#ifndef OSSA_PLAY_LERP_KERNELS_H
#define OSSA_PLAY_LERP_KERNELS_H

#include "base/dispatch.h"

typedef struct ossa_lerp_kernels {
    void (*lerp)(const float *from, const float *to, float amount, size_t count, float *result);
} ossa_lerp_kernels;

OSSA_DECLARE_KERNELS(ossa_lerp_kernels, ossa_lerp_kernels);

#endif
