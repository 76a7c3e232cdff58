// The SIMD wrapper on 64-bit ARM. simd_scalar.h says what each operation means.
#ifndef OSSA_BASE_SIMD_NEON_H
#define OSSA_BASE_SIMD_NEON_H

#include <arm_neon.h>
#include <string.h>

#define SIMD_LANES 4
#define SIMD_FUSED 0
#define OSSA_KERNEL(name) name##_neon

typedef float32x4_t vfloat;
typedef uint32x4_t vint;
typedef uint32x4_t vmask;

// clang-format off
SIMD_INLINE vint vf_as_int(vfloat v) { return vreinterpretq_u32_f32(v); }
SIMD_INLINE vfloat vi_as_float(vint v) { return vreinterpretq_f32_u32(v); }
SIMD_INLINE vfloat vf_set(float value) { return vdupq_n_f32(value); }
SIMD_INLINE vfloat vf_load(const float *source) { return vld1q_f32(source); }
SIMD_INLINE void vf_store(float *target, vfloat v) { vst1q_f32(target, v); }
SIMD_INLINE vfloat vf_add(vfloat a, vfloat b) { return vaddq_f32(a, b); }
SIMD_INLINE vfloat vf_sub(vfloat a, vfloat b) { return vsubq_f32(a, b); }
SIMD_INLINE vfloat vf_mul(vfloat a, vfloat b) { return vmulq_f32(a, b); }
SIMD_INLINE vfloat vf_div(vfloat a, vfloat b) { return vdivq_f32(a, b); }
SIMD_INLINE vfloat vf_sqrt(vfloat v) { return vsqrtq_f32(v); }
SIMD_INLINE vmask vf_less(vfloat a, vfloat b) { return vcltq_f32(a, b); }
SIMD_INLINE vfloat vf_keep(vmask mask, vfloat v) { return vi_as_float(vandq_u32(mask, vf_as_int(v))); }
SIMD_INLINE uint32_t vm_count(vmask mask) { return vaddvq_u32(vshrq_n_u32(mask, 31)); }

SIMD_INLINE vint vi_set(uint32_t value) { return vdupq_n_u32(value); }
SIMD_INLINE vint vi_load(const void *source) { return vreinterpretq_u32_u8(vld1q_u8(source)); }
SIMD_INLINE vint vi_add(vint a, vint b) { return vaddq_u32(a, b); }
SIMD_INLINE vint vi_sub(vint a, vint b) { return vsubq_u32(a, b); }
SIMD_INLINE vint vi_and(vint a, vint b) { return vandq_u32(a, b); }
SIMD_INLINE vint vi_xor(vint a, vint b) { return veorq_u32(a, b); }
SIMD_INLINE vint vi_shift_left(vint v, int bits) { return vshlq_u32(v, vdupq_n_s32(bits)); }
SIMD_INLINE vint vi_shift_right(vint v, int bits) { return vshlq_u32(v, vdupq_n_s32(-bits)); }
SIMD_INLINE vfloat vi_to_float(vint v) { return vcvtq_f32_s32(vreinterpretq_s32_u32(v)); }
// clang-format on

SIMD_INLINE vfloat vf_select(vmask mask, vfloat if_true, vfloat if_false) {
    return vbslq_f32(mask, if_true, if_false);
}

// NEON's own minimum and maximum treat NaN and the sign of zero differently from the twin.
SIMD_INLINE vfloat vf_min(vfloat a, vfloat b) {
    return vf_select(vf_less(a, b), a, b);
}

SIMD_INLINE vfloat vf_max(vfloat a, vfloat b) {
    return vf_select(vf_less(b, a), a, b);
}

SIMD_INLINE vfloat vf_pick_lanes(vfloat v, uint32_t x, uint32_t y, uint32_t z, uint32_t w) {
    const uint32_t first = 0x03020100, step = 0x04040404;
    const uint32_t bytes[4] = {first + x * step, first + y * step, first + z * step,
                               first + w * step};
    uint8x16_t table = vreinterpretq_u8_u32(vld1q_u32(bytes));
    return vreinterpretq_f32_u8(vqtbl1q_u8(vreinterpretq_u8_f32(v), table));
}

#define VF_SWIZZLE(v, x, y, z, w) vf_pick_lanes(v, x, y, z, w)

// The words that start at these four bytes.
SIMD_INLINE vint vi_gather_words(const uint8_t *source, const uint32_t at[4]) {
    uint32_t words[4];
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        memcpy(&words[i], source + at[i], sizeof *words);
    }
    vint v = vsetq_lane_u32(words[1], vdupq_n_u32(words[0]), 1);
    return vsetq_lane_u32(words[3], vsetq_lane_u32(words[2], v, 2), 3);
}

SIMD_INLINE void vf_transpose_quads(vfloat v[4]) {
    vfloat low02 = vzip1q_f32(v[0], v[2]), high02 = vzip2q_f32(v[0], v[2]);
    vfloat low13 = vzip1q_f32(v[1], v[3]), high13 = vzip2q_f32(v[1], v[3]);
    v[0] = vzip1q_f32(low02, low13);
    v[1] = vzip2q_f32(low02, low13);
    v[2] = vzip1q_f32(high02, high13);
    v[3] = vzip2q_f32(high02, high13);
}

SIMD_INLINE void vf_interleave3(vfloat v[3]) {
    vfloat x02_y02 = vtrn1q_f32(v[0], v[1]);              // x0 y0 x2 y2
    vfloat y13_z13 = vtrn2q_f32(v[1], v[2]);              // y1 z1 y3 z3
    vfloat z02_x13 = vtrn1q_f32(v[2], vrev64q_f32(v[0])); // z0 x1 z2 x3
    v[0] = vcombine_f32(vget_low_f32(x02_y02), vget_low_f32(z02_x13));
    v[1] = vcombine_f32(vget_low_f32(y13_z13), vget_high_f32(x02_y02));
    v[2] = vcombine_f32(vget_high_f32(z02_x13), vget_high_f32(y13_z13));
}

#endif
