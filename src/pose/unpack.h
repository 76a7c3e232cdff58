// Pulls one vector of neighbouring bit fields out of two rows of keys, as floats. Lanes that are
// not `live` get finite codes that mean nothing.
#ifndef OSSA_POSE_UNPACK_H
#define OSSA_POSE_UNPACK_H

#include "asset/clip.h"
#include "base/simd.h"

#if defined(OSSA_SIMD_AVX512)
#define vi_permute(v, indices) _mm512_permutexvar_epi32(indices, v)
#define vi_shift_left_each _mm512_sllv_epi32
#define vi_shift_right_each _mm512_srlv_epi32
#define vi_and_not _mm512_andnot_si512
#elif defined(OSSA_SIMD_AVX2)
#define vi_permute _mm256_permutevar8x32_epi32
#define vi_shift_left_each _mm256_sllv_epi32
#define vi_shift_right_each _mm256_srlv_epi32
#define vi_and_not _mm256_andnot_si256
#elif defined(OSSA_SIMD_SSE2)
#define vf_truncate _mm_cvttps_epi32
#elif defined(OSSA_SIMD_NEON)
#define vf_truncate vcvtq_u32_f32
#endif

#if defined(vi_permute)
// The codes of one vector span at most three quarters of a vector of bytes, so one load holds them
// all. Each lane takes the two words that its code may straddle, and shifts them together.
SIMD_INLINE void unpack_codes(const uint32_t *fields, vmask live, const uint8_t *const rows[2],
                              vfloat codes[2]) {
    (void)live;
    uint32_t first_byte = ossa_field_offset(fields[0]) / 8;
    vint field = vi_load(fields);
    vint bit = vi_sub(field, vi_set(first_byte * 8));
    vint low_word = vi_shift_right(bit, 5); // permuting ignores the field's higher bits
    vint high_word = vi_add(low_word, vi_set(1));
    vint low_shift = vi_and(bit, vi_set(31));
    vint high_shift = vi_sub(vi_set(32), low_shift);
    vint width = vi_and(vi_shift_right(field, OSSA_FIELD_WIDTH_SHIFT), vi_set(31));
    vint beyond = vi_shift_left_each(vi_set(UINT32_MAX), width);
    SIMD_UNROLL
    for (int key = 0; key < 2; key++) {
        vint words = vi_load(rows[key] + first_byte);
        vint low = vi_shift_right_each(vi_permute(words, low_word), low_shift);
        vint high = vi_shift_left_each(vi_permute(words, high_word), high_shift);
        codes[key] = vi_to_float(vi_and_not(beyond, vi_xor(low, high)));
    }
}
#elif defined(OSSA_SIMD_SCALAR)
SIMD_INLINE void unpack_codes(const uint32_t *fields, vmask live, const uint8_t *const rows[2],
                              vfloat codes[2]) {
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        uint32_t field = live.lane[lane] ? fields[lane] : 0;
        codes[0].lane[lane] = (float)(int32_t)ossa_read_code(rows[0], field);
        codes[1].lane[lane] = (float)(int32_t)ossa_read_code(rows[1], field);
    }
}
#else
#if defined(OSSA_SIMD_WASM)
#define vf_truncate wasm_i32x4_trunc_sat_f32x4
#endif

// Without a shift for each lane, a code is masked where it lies in its word. That leaves it
// 2^shift times too large, and scaling by a power of two is exact. The powers are made as floats,
// by adding to the exponent of 1.
SIMD_INLINE void unpack_codes(const uint32_t *fields, vmask live, const uint8_t *const rows[2],
                              vfloat codes[2]) {
    enum { EXPONENT_SHIFT = 23 };
    vint field = vf_as_int(vf_keep(live, vi_as_float(vi_load(fields))));
    vint one = vf_as_int(vf_set(1));
    vint shift = vi_shift_left(vi_and(field, vi_set(7)), EXPONENT_SHIFT);
    vint width = vi_and(vi_shift_left(field, EXPONENT_SHIFT - OSSA_FIELD_WIDTH_SHIFT),
                        vi_set(OSSA_FIELD_WIDTH_MASK << EXPONENT_SHIFT));
    vint lowest_bit = vi_add(one, shift);
    vint mask =
        vf_truncate(vf_sub(vi_as_float(vi_add(lowest_bit, width)), vi_as_float(lowest_bit)));
    vfloat shift_out = vi_as_float(vi_sub(one, shift));
    vint byte = vi_shift_right(vi_and(field, vi_set(OSSA_FIELD_OFFSET_MASK)), 3);
    uint32_t bytes[SIMD_LANES];
    memcpy(bytes, &byte, sizeof bytes);
    SIMD_UNROLL
    for (int key = 0; key < 2; key++) {
        vint words = vi_gather_words(rows[key], bytes);
        codes[key] = vf_mul(vi_to_float(vi_and(words, mask)), shift_out);
    }
}
#endif

#endif
