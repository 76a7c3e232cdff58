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

// Summed over two rotation matrices, the products of their entries give 1 + 2 cos(angle).
static bool lerp_matrices(const ossa_matrix *from, const ossa_matrix *to, float amount,
                          size_t count, const ossa_matrix *placement, ossa_matrix *result) {
    static const float only_axes[4] = {1, 1, 1, 0}, only_place[4] = {0, 0, 0, 1};
    const ossa_matrix place = *placement;
    vfloat least_agreement = vf_set(0);
    for (size_t m = 0; m < count; m++) {
        vfloat rows[3], products = vf_set(0);
        SIMD_UNROLL
        for (int r = 0; r < 3; r++) {
            vfloat start = vf_load_quad(from[m].m[r]), end = vf_load_quad(to[m].m[r]);
            products = vf_mul_add(start, end, products);
            rows[r] = vf_mul_add(vf_sub(end, start), vf_set(amount), start);
        }
        least_agreement = vf_min(vf_quad_dot(products, vf_load_quad(only_axes)), least_agreement);
        SIMD_UNROLL
        for (int r = 0; r < 3; r++) {
            vfloat row = vf_mul(rows[0], vf_set(place.m[r][0]));
            row = vf_mul_add(rows[1], vf_set(place.m[r][1]), row);
            row = vf_mul_add(rows[2], vf_set(place.m[r][2]), row);
            vfloat moved = vf_mul(vf_load_quad(only_place), vf_set(place.m[r][3]));
            vf_store_quad(result[m].m[r], vf_add(row, moved), 0);
        }
    }
    return vm_count(vf_less(least_agreement, vf_set(0))) == 0;
}

const ossa_lerp_kernels OSSA_KERNEL(ossa_lerp_kernels) = {lerp, lerp_matrices};
