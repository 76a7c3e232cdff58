// The SIMD wrapper on WebAssembly. simd_scalar.h says what each operation means.
#ifndef OSSA_BASE_SIMD_WASM_H
#define OSSA_BASE_SIMD_WASM_H

#include <wasm_simd128.h>

#define SIMD_LANES 4
#define SIMD_FUSED 0
#define OSSA_KERNEL(name) name##_wasm

typedef v128_t vfloat;
typedef v128_t vint;
typedef v128_t vmask;

// clang-format off
SIMD_INLINE vfloat vf_set(float value) { return wasm_f32x4_splat(value); }
SIMD_INLINE vfloat vf_load(const float *source) { return wasm_v128_load(source); }
SIMD_INLINE void vf_store(float *target, vfloat v) { wasm_v128_store(target, v); }
SIMD_INLINE vfloat vf_add(vfloat a, vfloat b) { return wasm_f32x4_add(a, b); }
SIMD_INLINE vfloat vf_sub(vfloat a, vfloat b) { return wasm_f32x4_sub(a, b); }
SIMD_INLINE vfloat vf_mul(vfloat a, vfloat b) { return wasm_f32x4_mul(a, b); }
SIMD_INLINE vfloat vf_div(vfloat a, vfloat b) { return wasm_f32x4_div(a, b); }
SIMD_INLINE vfloat vf_sqrt(vfloat v) { return wasm_f32x4_sqrt(v); }
SIMD_INLINE vmask vf_less(vfloat a, vfloat b) { return wasm_f32x4_lt(a, b); }
SIMD_INLINE vfloat vf_keep(vmask mask, vfloat v) { return wasm_v128_and(mask, v); }
SIMD_INLINE uint32_t vm_count(vmask mask) { return (uint32_t)__builtin_popcount(wasm_i32x4_bitmask(mask)); }

// These give their first argument when either is NaN, and the twin its second.
SIMD_INLINE vfloat vf_min(vfloat a, vfloat b) { return wasm_f32x4_pmin(b, a); }
SIMD_INLINE vfloat vf_max(vfloat a, vfloat b) { return wasm_f32x4_pmax(b, a); }

SIMD_INLINE vint vi_set(uint32_t value) { return wasm_u32x4_splat(value); }
SIMD_INLINE vint vi_load(const void *source) { return wasm_v128_load(source); }
SIMD_INLINE vint vi_add(vint a, vint b) { return wasm_i32x4_add(a, b); }
SIMD_INLINE vint vi_sub(vint a, vint b) { return wasm_i32x4_sub(a, b); }
SIMD_INLINE vint vi_and(vint a, vint b) { return wasm_v128_and(a, b); }
SIMD_INLINE vint vi_xor(vint a, vint b) { return wasm_v128_xor(a, b); }
SIMD_INLINE vint vi_shift_left(vint v, int bits) { return wasm_i32x4_shl(v, (uint32_t)bits); }
SIMD_INLINE vint vi_shift_right(vint v, int bits) { return wasm_u32x4_shr(v, (uint32_t)bits); }
SIMD_INLINE vfloat vi_to_float(vint v) { return wasm_f32x4_convert_i32x4(v); }
SIMD_INLINE vint vf_as_int(vfloat v) { return v; }
SIMD_INLINE vfloat vi_as_float(vint v) { return v; }
// clang-format on

#define VF_SWIZZLE(v, x, y, z, w) wasm_i32x4_shuffle(v, v, x, y, z, w)

SIMD_INLINE vfloat vf_select(vmask mask, vfloat if_true, vfloat if_false) {
    return wasm_v128_bitselect(if_true, if_false, mask);
}

// The words that start at these four bytes.
SIMD_INLINE vint vi_gather_words(const uint8_t *source, const uint32_t at[4]) {
    vint v = wasm_v128_load32_lane(source + at[1], wasm_v128_load32_zero(source + at[0]), 1);
    return wasm_v128_load32_lane(source + at[3], wasm_v128_load32_lane(source + at[2], v, 2), 3);
}

SIMD_INLINE void vf_transpose_quads(vfloat v[4]) {
    vfloat low02 = wasm_i32x4_shuffle(v[0], v[2], 0, 4, 1, 5);
    vfloat high02 = wasm_i32x4_shuffle(v[0], v[2], 2, 6, 3, 7);
    vfloat low13 = wasm_i32x4_shuffle(v[1], v[3], 0, 4, 1, 5);
    vfloat high13 = wasm_i32x4_shuffle(v[1], v[3], 2, 6, 3, 7);
    v[0] = wasm_i32x4_shuffle(low02, low13, 0, 4, 1, 5);
    v[1] = wasm_i32x4_shuffle(low02, low13, 2, 6, 3, 7);
    v[2] = wasm_i32x4_shuffle(high02, high13, 0, 4, 1, 5);
    v[3] = wasm_i32x4_shuffle(high02, high13, 2, 6, 3, 7);
}

// Each shuffle takes two lanes from each vector, as x86 hosts can in one instruction.
SIMD_INLINE void vf_interleave3(vfloat v[3]) {
    vfloat x02_y02 = wasm_i32x4_shuffle(v[0], v[1], 0, 2, 4, 6);
    vfloat y13_z13 = wasm_i32x4_shuffle(v[1], v[2], 1, 3, 5, 7);
    vfloat z02_x13 = wasm_i32x4_shuffle(v[2], v[0], 0, 2, 5, 7);
    v[0] = wasm_i32x4_shuffle(x02_y02, z02_x13, 0, 2, 4, 6);
    v[1] = wasm_i32x4_shuffle(y13_z13, x02_y02, 0, 2, 5, 7);
    v[2] = wasm_i32x4_shuffle(z02_x13, y13_z13, 1, 3, 5, 7);
}

#endif
