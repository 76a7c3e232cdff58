// The SIMD wrapper on AVX-512. simd_scalar.h says what each operation means.
#ifndef OSSA_BASE_SIMD_AVX512_H
#define OSSA_BASE_SIMD_AVX512_H

#include <immintrin.h>

#define SIMD_LANES 16
#define SIMD_FUSED 1
#define OSSA_KERNEL(name) name##_avx512

typedef __m512 vfloat;
typedef __m512i vint;
typedef __mmask16 vmask;

// clang-format off
SIMD_INLINE vfloat vf_set(float value) { return _mm512_set1_ps(value); }
SIMD_INLINE vfloat vf_load(const float *source) { return _mm512_loadu_ps(source); }
SIMD_INLINE void vf_store(float *target, vfloat v) { _mm512_storeu_ps(target, v); }
SIMD_INLINE vfloat vf_add(vfloat a, vfloat b) { return _mm512_add_ps(a, b); }
SIMD_INLINE vfloat vf_sub(vfloat a, vfloat b) { return _mm512_sub_ps(a, b); }
SIMD_INLINE vfloat vf_mul(vfloat a, vfloat b) { return _mm512_mul_ps(a, b); }
SIMD_INLINE vfloat vf_div(vfloat a, vfloat b) { return _mm512_div_ps(a, b); }
SIMD_INLINE vfloat vf_min(vfloat a, vfloat b) { return _mm512_min_ps(a, b); }
SIMD_INLINE vfloat vf_max(vfloat a, vfloat b) { return _mm512_max_ps(a, b); }
SIMD_INLINE vfloat vf_sqrt(vfloat v) { return _mm512_sqrt_ps(v); }
SIMD_INLINE vfloat vf_mul_add(vfloat a, vfloat b, vfloat c) { return _mm512_fmadd_ps(a, b, c); }
SIMD_INLINE vfloat vf_neg_mul_add(vfloat a, vfloat b, vfloat c) { return _mm512_fnmadd_ps(a, b, c); }
SIMD_INLINE vfloat vf_inverse_sqrt_estimate(vfloat v) { return _mm512_rsqrt14_ps(v); }
SIMD_INLINE vmask vf_less(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
SIMD_INLINE vfloat vf_keep(vmask mask, vfloat v) { return _mm512_maskz_mov_ps(mask, v); }

SIMD_INLINE vint vi_set(uint32_t value) { return _mm512_set1_epi32((int32_t)value); }
SIMD_INLINE vint vi_load(const void *source) { return _mm512_loadu_si512(source); }
SIMD_INLINE vint vi_add(vint a, vint b) { return _mm512_add_epi32(a, b); }
SIMD_INLINE vint vi_sub(vint a, vint b) { return _mm512_sub_epi32(a, b); }
SIMD_INLINE vint vi_and(vint a, vint b) { return _mm512_and_si512(a, b); }
SIMD_INLINE vint vi_xor(vint a, vint b) { return _mm512_xor_si512(a, b); }
SIMD_INLINE vint vi_shift_left(vint v, int bits) { return _mm512_slli_epi32(v, (uint8_t)bits); }
SIMD_INLINE vint vi_shift_right(vint v, int bits) { return _mm512_srli_epi32(v, (uint8_t)bits); }
SIMD_INLINE vfloat vi_to_float(vint v) { return _mm512_cvtepi32_ps(v); }
SIMD_INLINE vint vf_as_int(vfloat v) { return _mm512_castps_si512(v); }
SIMD_INLINE vfloat vi_as_float(vint v) { return _mm512_castsi512_ps(v); }
// clang-format on

#define VF_SWIZZLE(v, x, y, z, w) _mm512_shuffle_ps(v, v, _MM_SHUFFLE(w, z, y, x))

SIMD_INLINE vfloat vf_select(vmask mask, vfloat if_true, vfloat if_false) {
    return _mm512_mask_blend_ps(mask, if_false, if_true);
}

SIMD_INLINE vfloat vf_load_quad(const float *source) {
    return _mm512_broadcast_f32x4(_mm_loadu_ps(source));
}

SIMD_INLINE vfloat vf_load_spread(const float *source) {
    vint spread = _mm512_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
    return _mm512_permutexvar_ps(spread, vf_load_quad(source));
}

SIMD_INLINE vfloat vf_gather_quads(const float *const *arrays, size_t at) {
    vfloat v = _mm512_insertf32x4(vf_load_quad(arrays[0] + at), _mm_loadu_ps(arrays[4] + at), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps(arrays[8] + at), 2);
    return _mm512_insertf32x4(v, _mm_loadu_ps(arrays[12] + at), 3);
}

SIMD_INLINE void vf_store_quad(float *target, vfloat v, uint32_t quad) {
    _mm_storeu_ps(target, quad == 0   ? _mm512_castps512_ps128(v)
                          : quad == 1 ? _mm512_extractf32x4_ps(v, 1)
                          : quad == 2 ? _mm512_extractf32x4_ps(v, 2)
                                      : _mm512_extractf32x4_ps(v, 3));
}

SIMD_INLINE void vf_transpose_quads(vfloat v[4]) {
    vfloat low01 = _mm512_unpacklo_ps(v[0], v[1]), high01 = _mm512_unpackhi_ps(v[0], v[1]);
    vfloat low23 = _mm512_unpacklo_ps(v[2], v[3]), high23 = _mm512_unpackhi_ps(v[2], v[3]);
    v[0] = _mm512_shuffle_ps(low01, low23, 0x44);
    v[1] = _mm512_shuffle_ps(low01, low23, 0xEE);
    v[2] = _mm512_shuffle_ps(high01, high23, 0x44);
    v[3] = _mm512_shuffle_ps(high01, high23, 0xEE);
}

SIMD_INLINE void vf_stream(float *target, vfloat v) {
    _mm512_stream_ps(target, v);
}

SIMD_INLINE void simd_finish_streaming(void) {
    _mm_sfence();
}

SIMD_INLINE uint32_t vm_count(vmask mask) {
    return (uint32_t)_mm_popcnt_u32(mask);
}

// Each value first moves to the lane that it will have, and blends then pick its vector.
SIMD_INLINE void vf_interleave3(vfloat v[3]) {
    vint x_lanes = _mm512_setr_epi32(0, 11, 6, 1, 12, 7, 2, 13, 8, 3, 14, 9, 4, 15, 10, 5);
    vint y_lanes = _mm512_setr_epi32(5, 0, 11, 6, 1, 12, 7, 2, 13, 8, 3, 14, 9, 4, 15, 10);
    vint z_lanes = _mm512_setr_epi32(10, 5, 0, 11, 6, 1, 12, 7, 2, 13, 8, 3, 14, 9, 4, 15);
    vfloat x = _mm512_permutexvar_ps(x_lanes, v[0]), y = _mm512_permutexvar_ps(y_lanes, v[1]);
    vfloat z = _mm512_permutexvar_ps(z_lanes, v[2]);
    v[0] = vf_select(0x4924, z, vf_select(0x2492, y, x));
    v[1] = vf_select(0x4924, x, vf_select(0x2492, z, y));
    v[2] = vf_select(0x4924, y, vf_select(0x2492, x, z));
}

SIMD_INLINE void vf_interleave4(vfloat v[4]) {
    vint low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    vint high = _mm512_setr_epi32(8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    vfloat low_xz = _mm512_permutex2var_ps(v[0], low, v[2]);
    vfloat high_xz = _mm512_permutex2var_ps(v[0], high, v[2]);
    vfloat low_yw = _mm512_permutex2var_ps(v[1], low, v[3]);
    vfloat high_yw = _mm512_permutex2var_ps(v[1], high, v[3]);
    v[0] = _mm512_permutex2var_ps(low_xz, low, low_yw);
    v[1] = _mm512_permutex2var_ps(low_xz, high, low_yw);
    v[2] = _mm512_permutex2var_ps(high_xz, low, high_yw);
    v[3] = _mm512_permutex2var_ps(high_xz, high, high_yw);
}

#endif
