// Pulls one vector of neighbouring bit fields out of two rows of keys.
#ifndef OSSA_POSE_UNPACK_H
#define OSSA_POSE_UNPACK_H

#include "asset/clip.h"
#include "base/simd.h"
#include <string.h>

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
#endif

// Lanes from `count` on get codes that mean nothing.
#ifdef vi_permute
// The codes of one vector span at most three quarters of a vector of bytes, so one load holds them
// all. Each lane takes the two words that its code may straddle, and shifts them together.
SIMD_INLINE void unpack_codes(const uint32_t *fields, uint32_t count, const uint8_t *const rows[2],
                              vint codes[2]) {
    (void)count;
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
        codes[key] = vi_and_not(beyond, vi_xor(low, high));
    }
}
#else
SIMD_INLINE void unpack_codes(const uint32_t *fields, uint32_t count, const uint8_t *const rows[2],
                              vint codes[2]) {
    uint32_t lanes[2][SIMD_LANES];
    SIMD_UNROLL
    for (uint32_t lane = 0; lane < SIMD_LANES; lane++) {
        uint32_t field = lane < count ? fields[lane] : 0;
        lanes[0][lane] = ossa_read_code(rows[0], field);
        lanes[1][lane] = ossa_read_code(rows[1], field);
    }
    codes[0] = vi_load(lanes[0]);
    codes[1] = vi_load(lanes[1]);
}
#endif

#endif
