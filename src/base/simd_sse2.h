// The SIMD wrapper on SSE2. simd_scalar.h says what each operation means.
#ifndef OSSA_BASE_SIMD_SSE2_H
#define OSSA_BASE_SIMD_SSE2_H

#include <emmintrin.h>
#include <string.h>

#define SIMD_LANES 4
#define SIMD_FUSED 0
#define OSSA_KERNEL(name) name##_sse2

typedef __m128 vfloat;
typedef __m128i vint;
typedef __m128 vmask;

// clang-format off
SIMD_INLINE vfloat vf_set(float value) { return _mm_set1_ps(value); }
SIMD_INLINE vfloat vf_load(const float *source) { return _mm_loadu_ps(source); }
SIMD_INLINE void vf_store(float *target, vfloat v) { _mm_storeu_ps(target, v); }
SIMD_INLINE vfloat vf_add(vfloat a, vfloat b) { return _mm_add_ps(a, b); }
SIMD_INLINE vfloat vf_sub(vfloat a, vfloat b) { return _mm_sub_ps(a, b); }
SIMD_INLINE vfloat vf_mul(vfloat a, vfloat b) { return _mm_mul_ps(a, b); }
SIMD_INLINE vfloat vf_div(vfloat a, vfloat b) { return _mm_div_ps(a, b); }
SIMD_INLINE vfloat vf_min(vfloat a, vfloat b) { return _mm_min_ps(a, b); }
SIMD_INLINE vfloat vf_max(vfloat a, vfloat b) { return _mm_max_ps(a, b); }
SIMD_INLINE vfloat vf_sqrt(vfloat v) { return _mm_sqrt_ps(v); }
SIMD_INLINE vmask vf_less(vfloat a, vfloat b) { return _mm_cmplt_ps(a, b); }
SIMD_INLINE vfloat vf_keep(vmask mask, vfloat v) { return _mm_and_ps(mask, v); }

SIMD_INLINE vint vi_set(uint32_t value) { return _mm_set1_epi32((int32_t)value); }
SIMD_INLINE vint vi_load(const void *source) { return _mm_loadu_si128(source); }
SIMD_INLINE vint vi_add(vint a, vint b) { return _mm_add_epi32(a, b); }
SIMD_INLINE vint vi_sub(vint a, vint b) { return _mm_sub_epi32(a, b); }
SIMD_INLINE vint vi_and(vint a, vint b) { return _mm_and_si128(a, b); }
SIMD_INLINE vint vi_xor(vint a, vint b) { return _mm_xor_si128(a, b); }
SIMD_INLINE vint vi_shift_left(vint v, int bits) { return _mm_slli_epi32(v, bits); }
SIMD_INLINE vint vi_shift_right(vint v, int bits) { return _mm_srli_epi32(v, bits); }
SIMD_INLINE vfloat vi_to_float(vint v) { return _mm_cvtepi32_ps(v); }
SIMD_INLINE vint vf_as_int(vfloat v) { return _mm_castps_si128(v); }
SIMD_INLINE vfloat vi_as_float(vint v) { return _mm_castsi128_ps(v); }
// clang-format on

// The integer shuffle leaves its source alone, which saves a copy.
#define VF_SWIZZLE(v, x, y, z, w)                                                                  \
    vi_as_float(_mm_shuffle_epi32(vf_as_int(v), _MM_SHUFFLE(w, z, y, x)))

SIMD_INLINE vfloat vf_select(vmask mask, vfloat if_true, vfloat if_false) {
    return _mm_or_ps(_mm_and_ps(mask, if_true), _mm_andnot_ps(mask, if_false));
}

SIMD_INLINE vint vi_load_word(const uint8_t *source) {
    int32_t word;
    memcpy(&word, source, sizeof word);
    return _mm_cvtsi32_si128(word);
}

// The words that start at these four bytes.
SIMD_INLINE vint vi_gather_words(const uint8_t *source, const uint32_t at[4]) {
    vint low = _mm_unpacklo_epi32(vi_load_word(source + at[0]), vi_load_word(source + at[1]));
    vint high = _mm_unpacklo_epi32(vi_load_word(source + at[2]), vi_load_word(source + at[3]));
    return _mm_unpacklo_epi64(low, high);
}

SIMD_INLINE void vf_transpose_quads(vfloat v[4]) {
    vfloat low01 = _mm_unpacklo_ps(v[0], v[1]), high01 = _mm_unpackhi_ps(v[0], v[1]);
    vfloat low23 = _mm_unpacklo_ps(v[2], v[3]), high23 = _mm_unpackhi_ps(v[2], v[3]);
    v[0] = _mm_shuffle_ps(low01, low23, 0x44);
    v[1] = _mm_shuffle_ps(low01, low23, 0xEE);
    v[2] = _mm_shuffle_ps(high01, high23, 0x44);
    v[3] = _mm_shuffle_ps(high01, high23, 0xEE);
}

SIMD_INLINE void vf_stream(float *target, vfloat v) {
    _mm_stream_ps(target, v);
}

SIMD_INLINE void simd_finish_streaming(void) {
    _mm_sfence();
}

SIMD_INLINE uint32_t vm_count(vmask mask) {
    static const uint8_t set_bits[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return set_bits[_mm_movemask_ps(mask)];
}

SIMD_INLINE void vf_interleave3(vfloat v[3]) {
    vfloat x02_y02 = _mm_shuffle_ps(v[0], v[1], _MM_SHUFFLE(2, 0, 2, 0));
    vfloat y13_z13 = _mm_shuffle_ps(v[1], v[2], _MM_SHUFFLE(3, 1, 3, 1));
    vfloat z02_x13 = _mm_shuffle_ps(v[2], v[0], _MM_SHUFFLE(3, 1, 2, 0));
    v[0] = _mm_shuffle_ps(x02_y02, z02_x13, _MM_SHUFFLE(2, 0, 2, 0));
    v[1] = _mm_shuffle_ps(y13_z13, x02_y02, _MM_SHUFFLE(3, 1, 2, 0));
    v[2] = _mm_shuffle_ps(z02_x13, y13_z13, _MM_SHUFFLE(3, 1, 3, 1));
}

#endif
