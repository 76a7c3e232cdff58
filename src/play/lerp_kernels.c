#include "play/lerp_kernels.h"

#include "base/simd.h"

static void lerp(const float *from, const float *to, float amount, size_t count, float *result) {
    size_t i = 0;
    for (; i + SIMD_LANES <= count; i += SIMD_LANES) {
        vfloat start = vf_load(from + i);
        vf_store(result + i, vf_mul_add(vf_sub(vf_load(to + i), start), vf_set(amount), start));
    }
    for (; i < count; i++) {
        result[i] = (to[i] - from[i]) * amount + from[i];
    }
}

const ossa_lerp_kernels OSSA_KERNEL(ossa_lerp_kernels) = {lerp};
