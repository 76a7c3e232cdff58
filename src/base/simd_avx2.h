// The SIMD wrapper on AVX2: with FMA, or for deterministic contexts without it. simd_scalar.h says
// what each operation means.
#ifndef OSSA_BASE_SIMD_AVX2_H
#define OSSA_BASE_SIMD_AVX2_H

#include <immintrin.h>

#define SIMD_LANES 8
#ifdef OSSA_SIMD_EXACT
#define SIMD_FUSED 0
#define OSSA_KERNEL(name) name##_avx2_exact
#else
#define SIMD_FUSED 1
#define OSSA_KERNEL(name) name##_avx2
#endif

typedef __m256 vfloat;
typedef __m256i vint;
typedef __m256 vmask;

// clang-format off
SIMD_INLINE vfloat vf_set(float value) { return _mm256_set1_ps(value); }
SIMD_INLINE vfloat vf_load(const float *source) { return _mm256_loadu_ps(source); }
SIMD_INLINE void vf_store(float *target, vfloat v) { _mm256_storeu_ps(target, v); }
SIMD_INLINE vfloat vf_add(vfloat a, vfloat b) { return _mm256_add_ps(a, b); }
SIMD_INLINE vfloat vf_sub(vfloat a, vfloat b) { return _mm256_sub_ps(a, b); }
SIMD_INLINE vfloat vf_mul(vfloat a, vfloat b) { return _mm256_mul_ps(a, b); }
SIMD_INLINE vfloat vf_div(vfloat a, vfloat b) { return _mm256_div_ps(a, b); }
SIMD_INLINE vfloat vf_min(vfloat a, vfloat b) { return _mm256_min_ps(a, b); }
SIMD_INLINE vfloat vf_max(vfloat a, vfloat b) { return _mm256_max_ps(a, b); }
SIMD_INLINE vfloat vf_sqrt(vfloat v) { return _mm256_sqrt_ps(v); }
#if SIMD_FUSED
SIMD_INLINE vfloat vf_mul_add(vfloat a, vfloat b, vfloat c) { return _mm256_fmadd_ps(a, b, c); }
SIMD_INLINE vfloat vf_neg_mul_add(vfloat a, vfloat b, vfloat c) { return _mm256_fnmadd_ps(a, b, c); }
SIMD_INLINE vfloat vf_inverse_sqrt_estimate(vfloat v) { return _mm256_rsqrt_ps(v); }
#endif
SIMD_INLINE vmask vf_less(vfloat a, vfloat b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
SIMD_INLINE vfloat vf_keep(vmask mask, vfloat v) { return _mm256_and_ps(mask, v); }

SIMD_INLINE vint vi_set(uint32_t value) { return _mm256_set1_epi32((int32_t)value); }
SIMD_INLINE vint vi_load(const void *source) { return _mm256_loadu_si256(source); }
SIMD_INLINE vint vi_add(vint a, vint b) { return _mm256_add_epi32(a, b); }
SIMD_INLINE vint vi_sub(vint a, vint b) { return _mm256_sub_epi32(a, b); }
SIMD_INLINE vint vi_and(vint a, vint b) { return _mm256_and_si256(a, b); }
SIMD_INLINE vint vi_xor(vint a, vint b) { return _mm256_xor_si256(a, b); }
SIMD_INLINE vint vi_shift_left(vint v, int bits) { return _mm256_slli_epi32(v, bits); }
SIMD_INLINE vint vi_shift_right(vint v, int bits) { return _mm256_srli_epi32(v, bits); }
SIMD_INLINE vfloat vi_to_float(vint v) { return _mm256_cvtepi32_ps(v); }
SIMD_INLINE vint vf_as_int(vfloat v) { return _mm256_castps_si256(v); }
SIMD_INLINE vfloat vi_as_float(vint v) { return _mm256_castsi256_ps(v); }
// clang-format on

#define VF_SWIZZLE(v, x, y, z, w) _mm256_shuffle_ps(v, v, _MM_SHUFFLE(w, z, y, x))

SIMD_INLINE vfloat vf_select(vmask mask, vfloat if_true, vfloat if_false) {
    return _mm256_blendv_ps(if_false, if_true, mask);
}

SIMD_INLINE vfloat vf_load_quad(const float *source) {
    return _mm256_broadcast_ps((const void *)source);
}

SIMD_INLINE vfloat vf_load_spread(const float *source) {
    return _mm256_blend_ps(vf_set(source[0]), vf_set(source[1]), 0xF0);
}

SIMD_INLINE vfloat vf_gather_quads(const float *const *arrays, size_t at) {
    vfloat low = _mm256_castps128_ps256(_mm_loadu_ps(arrays[0] + at));
    return _mm256_insertf128_ps(low, _mm_loadu_ps(arrays[4] + at), 1);
}

SIMD_INLINE void vf_store_quad(float *target, vfloat v, uint32_t quad) {
    _mm_storeu_ps(target, quad == 0 ? _mm256_castps256_ps128(v) : _mm256_extractf128_ps(v, 1));
}

SIMD_INLINE void vf_transpose_quads(vfloat v[4]) {
    vfloat low01 = _mm256_unpacklo_ps(v[0], v[1]), high01 = _mm256_unpackhi_ps(v[0], v[1]);
    vfloat low23 = _mm256_unpacklo_ps(v[2], v[3]), high23 = _mm256_unpackhi_ps(v[2], v[3]);
    v[0] = _mm256_shuffle_ps(low01, low23, 0x44);
    v[1] = _mm256_shuffle_ps(low01, low23, 0xEE);
    v[2] = _mm256_shuffle_ps(high01, high23, 0x44);
    v[3] = _mm256_shuffle_ps(high01, high23, 0xEE);
}

SIMD_INLINE void vf_stream(float *target, vfloat v) {
    _mm256_stream_ps(target, v);
}

SIMD_INLINE void simd_finish_streaming(void) {
    _mm_sfence();
}

SIMD_INLINE uint32_t vm_count(vmask mask) {
    return (uint32_t)_mm_popcnt_u32((uint32_t)_mm256_movemask_ps(mask));
}

// Each quad is interleaved as on SSE2, since shuffles across quads are slow.
SIMD_INLINE void vf_interleave3(vfloat v[3]) {
    vfloat x02_y02 = _mm256_shuffle_ps(v[0], v[1], _MM_SHUFFLE(2, 0, 2, 0));
    vfloat y13_z13 = _mm256_shuffle_ps(v[1], v[2], _MM_SHUFFLE(3, 1, 3, 1));
    vfloat z02_x13 = _mm256_shuffle_ps(v[2], v[0], _MM_SHUFFLE(3, 1, 2, 0));
    vfloat first = _mm256_shuffle_ps(x02_y02, z02_x13, _MM_SHUFFLE(2, 0, 2, 0));
    vfloat second = _mm256_shuffle_ps(y13_z13, x02_y02, _MM_SHUFFLE(3, 1, 2, 0));
    vfloat third = _mm256_shuffle_ps(z02_x13, y13_z13, _MM_SHUFFLE(3, 1, 3, 1));
    v[0] = _mm256_insertf128_ps(first, _mm256_castps256_ps128(second), 1);
    v[1] = _mm256_blend_ps(third, first, 0xF0);
    v[2] = _mm256_permute2f128_ps(second, third, 0x31);
}

SIMD_INLINE void vf_interleave4(vfloat v[4]) {
    vfloat quads[4] = {v[0], v[1], v[2], v[3]};
    vf_transpose_quads(quads);
    v[0] = _mm256_permute2f128_ps(quads[0], quads[1], 0x20);
    v[1] = _mm256_permute2f128_ps(quads[2], quads[3], 0x20);
    v[2] = _mm256_permute2f128_ps(quads[0], quads[1], 0x31);
    v[3] = _mm256_permute2f128_ps(quads[2], quads[3], 0x31);
}

#endif
