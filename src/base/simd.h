// Vectors of SIMD_LANES lanes, for kernel files. The build defines one OSSA_SIMD_* macro for each
// copy of a kernel that it compiles, and simd_scalar.h says what each operation means.
//
// A quad is four neighbouring lanes: one quaternion, one padded vector or one matrix row.
//
// Unless SIMD_FUSED is set, every operation rounds exactly as IEEE 754 says, so that a kernel gives
// the scalar twin's bits. Loads and stores need no alignment unless they say so.
#ifndef OSSA_BASE_SIMD_H
#define OSSA_BASE_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(OSSA_SIMD_SCALAR)
// Forced flat, the twin's loops over lanes take twenty times as long to compile.
#define SIMD_INLINE static inline
#define SIMD_UNROLL
#elif defined(_MSC_VER)
#define SIMD_INLINE static __forceinline
#define SIMD_UNROLL
#elif defined(OSSA_SANITIZED) || !defined(__OPTIMIZE__)
// Instrumenting every inlined and unrolled copy, or compiling it unoptimised, takes minutes.
#define SIMD_INLINE static inline
#define SIMD_UNROLL
#else
#define SIMD_INLINE static inline __attribute__((always_inline))
#define SIMD_UNROLL _Pragma("GCC unroll 16")
#endif

// SIMD_ROLLED goes before a loop whose body is too long to be worth copying, and SIMD_APART
// before a function that should have the registers to itself.
#if defined(_MSC_VER)
#define SIMD_ROLLED
#define SIMD_APART static __declspec(noinline)
#define SIMD_RARELY(condition) (condition)
#else
#define SIMD_ROLLED _Pragma("GCC unroll 1")
#define SIMD_APART static __attribute__((noinline))
#define SIMD_RARELY(condition) __builtin_expect(condition, 0)
#endif

#if defined(OSSA_SIMD_AVX512)
#include "base/simd_avx512.h"
#elif defined(OSSA_SIMD_AVX2)
#include "base/simd_avx2.h"
#elif defined(OSSA_SIMD_SSE2)
#include "base/simd_sse2.h"
#elif defined(OSSA_SIMD_NEON)
#include "base/simd_neon.h"
#elif defined(OSSA_SIMD_WASM)
#include "base/simd_wasm.h"
#else
#include "base/simd_scalar.h"
#endif

#define SIMD_QUADS (SIMD_LANES / 4)

// What follows from a vector being a single quad.
#if defined(OSSA_SIMD_SSE2) || defined(OSSA_SIMD_NEON) || defined(OSSA_SIMD_WASM)
SIMD_INLINE vfloat vf_load_quad(const float *source) {
    return vf_load(source);
}

SIMD_INLINE vfloat vf_load_spread(const float *source) {
    return vf_set(*source);
}

SIMD_INLINE vfloat vf_gather_quads(const float *const *arrays, size_t at) {
    return vf_load(arrays[0] + at);
}

SIMD_INLINE void vf_store_quad(float *target, vfloat v, uint32_t quad) {
    (void)quad;
    vf_store(target, v);
}

SIMD_INLINE void vf_interleave4(vfloat v[4]) {
    vf_transpose_quads(v);
}
#endif

// Neither has an intrinsic for stores that bypass the cache.
#if defined(OSSA_SIMD_NEON) || defined(OSSA_SIMD_WASM)
#define SIMD_STREAMS 0

SIMD_INLINE void vf_stream(float *target, vfloat v) {
    vf_store(target, v);
}

SIMD_INLINE void simd_finish_streaming(void) {
}
#else
#define SIMD_STREAMS 1
#endif

// Of three or four vectors.
SIMD_INLINE void vf_interleave(vfloat *v, size_t count) {
    if (count == 3) {
        vf_interleave3(v);
    } else {
        vf_interleave4(v);
    }
}

// The same straight into memory. It may change `v`.
SIMD_INLINE void vf_store_interleaved(float *target, vfloat *v, size_t count) {
#if defined(OSSA_SIMD_NEON)
    if (count == 3) {
        vst3q_f32(target, ((float32x4x3_t){{v[0], v[1], v[2]}}));
    } else {
        vst4q_f32(target, ((float32x4x4_t){{v[0], v[1], v[2], v[3]}}));
    }
#else
    vf_interleave(v, count);
    SIMD_UNROLL
    for (size_t i = 0; i < count; i++) {
        vf_store(target + i * SIMD_LANES, v[i]);
    }
#endif
}

// One of four floats in every lane; `lane` is a constant. Some load all four at once: SSE2 cannot
// broadcast from memory, V8 spills what it loads early, and NEON multiplies by a lane for nothing.
#if defined(OSSA_SIMD_SSE2) || defined(OSSA_SIMD_WASM)
#define VF_LOAD_LANE(quad, lane) VF_SWIZZLE(vf_load(quad), lane, lane, lane, lane)
#elif defined(OSSA_SIMD_NEON)
#define VF_LOAD_LANE(quad, lane) vdupq_laneq_f32(vf_load(quad), lane)
#else
#define VF_LOAD_LANE(quad, lane) vf_set((quad)[lane])
#endif

#if !SIMD_FUSED
// a * b + c
SIMD_INLINE vfloat vf_mul_add(vfloat a, vfloat b, vfloat c) {
    return vf_add(vf_mul(a, b), c);
}

// c - a * b
SIMD_INLINE vfloat vf_neg_mul_add(vfloat a, vfloat b, vfloat c) {
    return vf_sub(c, vf_mul(a, b));
}

// For normal, positive numbers.
SIMD_INLINE vfloat vf_inverse_sqrt(vfloat v) {
    return vf_div(vf_set(1), vf_sqrt(v));
}
#else
// One Newton step brings the hardware's estimate to within a few units in the last place.
SIMD_INLINE vfloat vf_inverse_sqrt(vfloat v) {
    vfloat estimate = vf_inverse_sqrt_estimate(v);
    vfloat residue = vf_neg_mul_add(vf_mul(v, estimate), estimate, vf_set(1));
    return vf_mul_add(vf_mul(estimate, vf_set(0.5f)), residue, estimate);
}
#endif

// Asks for a cache line that will be read soon. The address need not be valid.
SIMD_INLINE void simd_prefetch(uintptr_t address) {
#if defined(__GNUC__) && !defined(__wasm__)
    __builtin_prefetch((const void *)address); // NOLINT(performance-no-int-to-ptr)
#elif defined(_M_X64) && !defined(OSSA_SIMD_SCALAR)
    _mm_prefetch((const char *)address, _MM_HINT_T0);
#else
    (void)address;
#endif
}

SIMD_INLINE vfloat vf_abs(vfloat v) {
    return vi_as_float(vi_and(vf_as_int(v), vi_set(0x7FFFFFFF)));
}

// `v`, negated where `sign` is negative.
SIMD_INLINE vfloat vf_flip_sign(vfloat v, vfloat sign) {
    return vi_as_float(vi_xor(vf_as_int(v), vi_and(vf_as_int(sign), vi_set(0x80000000U))));
}

// The dot product of each pair of quads, in all four of their lanes.
SIMD_INLINE vfloat vf_quad_dot(vfloat a, vfloat b) {
    vfloat products = vf_mul(a, b);
    vfloat pairs = vf_add(products, VF_SWIZZLE(products, 1, 0, 3, 2));
    return vf_add(pairs, VF_SWIZZLE(pairs, 2, 3, 0, 1));
}

SIMD_INLINE bool vm_all(vmask mask) {
#if defined(OSSA_SIMD_AVX2)
    return _mm256_movemask_ps(mask) == 0xFF;
#elif defined(OSSA_SIMD_SSE2)
    return _mm_movemask_ps(mask) == 0xF;
#elif defined(OSSA_SIMD_NEON)
    return vminvq_u32(mask) != 0;
#elif defined(OSSA_SIMD_WASM)
    return wasm_i32x4_all_true(mask);
#else
    return vm_count(mask) == SIMD_LANES;
#endif
}

// True in the first `count` lanes.
SIMD_INLINE vmask vm_first(uint32_t count) {
    static const float lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vf_less(vf_load(lane_numbers), vf_set((float)(int32_t)count));
}

#endif
