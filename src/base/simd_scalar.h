// The scalar twin: the SIMD wrapper in plain C. It runs anywhere, and defines what the others do.
#ifndef OSSA_BASE_SIMD_SCALAR_H
#define OSSA_BASE_SIMD_SCALAR_H

#include <math.h>
#include <string.h>

#define SIMD_LANES 4
#define SIMD_FUSED 0
#define OSSA_KERNEL(name) name##_scalar

typedef struct vfloat {
    float lane[4];
} vfloat;

typedef struct vint {
    uint32_t lane[4];
} vint;

typedef vint vmask;

// Returns a vector whose lane i is `expression`.
#define RETURN_LANES(type, expression)                                                             \
    type result;                                                                                   \
    for (int i = 0; i < 4; i++) {                                                                  \
        result.lane[i] = (expression);                                                             \
    }                                                                                              \
    return result

static inline vfloat vf_set(float value) {
    RETURN_LANES(vfloat, value);
}
static inline vfloat vf_load(const float *source) {
    RETURN_LANES(vfloat, source[i]);
}
static inline void vf_store(float *target, vfloat v) {
    memcpy(target, v.lane, sizeof v.lane);
}
static inline vfloat vf_add(vfloat a, vfloat b) {
    RETURN_LANES(vfloat, a.lane[i] + b.lane[i]);
}
static inline vfloat vf_sub(vfloat a, vfloat b) {
    RETURN_LANES(vfloat, a.lane[i] - b.lane[i]);
}
static inline vfloat vf_mul(vfloat a, vfloat b) {
    RETURN_LANES(vfloat, a.lane[i] * b.lane[i]);
}
static inline vfloat vf_div(vfloat a, vfloat b) {
    RETURN_LANES(vfloat, a.lane[i] / b.lane[i]);
}
static inline vfloat vf_sqrt(vfloat v) {
    RETURN_LANES(vfloat, sqrtf(v.lane[i]));
}

// Both give `b` when either is NaN.
static inline vfloat vf_min(vfloat a, vfloat b) {
    RETURN_LANES(vfloat, a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i]);
}
static inline vfloat vf_max(vfloat a, vfloat b) {
    RETURN_LANES(vfloat, a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]);
}
static inline vmask vf_less(vfloat a, vfloat b) {
    RETURN_LANES(vmask, a.lane[i] < b.lane[i]);
}
static inline vfloat vf_select(vmask mask, vfloat if_true, vfloat if_false) {
    RETURN_LANES(vfloat, mask.lane[i] ? if_true.lane[i] : if_false.lane[i]);
}

// Zero where the mask is false.
static inline vfloat vf_keep(vmask mask, vfloat v) {
    RETURN_LANES(vfloat, mask.lane[i] ? v.lane[i] : 0);
}

static inline vint vi_set(uint32_t value) {
    RETURN_LANES(vint, value);
}
static inline vint vi_load(const void *source) {
    vint v;
    memcpy(v.lane, source, sizeof v.lane);
    return v;
}
static inline vint vi_add(vint a, vint b) {
    RETURN_LANES(vint, a.lane[i] + b.lane[i]);
}
static inline vint vi_sub(vint a, vint b) {
    RETURN_LANES(vint, a.lane[i] - b.lane[i]);
}
static inline vint vi_and(vint a, vint b) {
    RETURN_LANES(vint, a.lane[i] & b.lane[i]);
}
static inline vint vi_xor(vint a, vint b) {
    RETURN_LANES(vint, a.lane[i] ^ b.lane[i]);
}
static inline vint vi_shift_left(vint v, int bits) {
    RETURN_LANES(vint, v.lane[i] << bits);
}
static inline vint vi_shift_right(vint v, int bits) {
    RETURN_LANES(vint, v.lane[i] >> bits);
}

// Converts the lanes as signed numbers.
static inline vfloat vi_to_float(vint v) {
    RETURN_LANES(vfloat, (float)(int32_t)v.lane[i]);
}

// These two keep the bits.
static inline vint vf_as_int(vfloat v) {
    return vi_load(v.lane);
}
static inline vfloat vi_as_float(vint v) {
    vfloat result;
    memcpy(result.lane, v.lane, sizeof v.lane);
    return result;
}

// Reorders the lanes of each quad; the indices are constants.
#define VF_SWIZZLE(v, x, y, z, w) ((vfloat){{(v).lane[x], (v).lane[y], (v).lane[z], (v).lane[w]}})

// The same four floats in every quad.
static inline vfloat vf_load_quad(const float *source) {
    return vf_load(source);
}

// Reads SIMD_QUADS floats, and fills one quad with each.
static inline vfloat vf_load_spread(const float *source) {
    return vf_set(*source);
}

// Quad q comes from `at` floats into arrays[4 * q].
static inline vfloat vf_gather_quads(const float *const *arrays, size_t at) {
    return vf_load(arrays[0] + at);
}

// Writes four floats from the quad with that index.
static inline void vf_store_quad(float *target, vfloat v, uint32_t quad) {
    (void)quad;
    vf_store(target, v);
}

// Transposes the 4x4 block that the four vectors have in each quad.
static inline void vf_transpose_quads(vfloat v[4]) {
    for (int row = 1; row < 4; row++) {
        for (int column = 0; column < row; column++) {
            float kept = v[row].lane[column];
            v[row].lane[column] = v[column].lane[row];
            v[column].lane[row] = kept;
        }
    }
}

// How many lanes are true.
static inline uint32_t vm_count(vmask mask) {
    return (uint32_t)(mask.lane[0] + mask.lane[1] + mask.lane[2] + mask.lane[3]);
}

// Turns vectors of x, y and z into x, y, z, x, y, z and so on, across all three.
static inline void vf_interleave3(vfloat v[3]) {
    const vfloat given[3] = {v[0], v[1], v[2]};
    for (int i = 0; i < 12; i++) {
        v[i / 4].lane[i % 4] = given[i % 3].lane[i / 3];
    }
}

// The same with four.
static inline void vf_interleave4(vfloat v[4]) {
    vf_transpose_quads(v);
}

// A store that may bypass the cache. `target` must be aligned to the size of a vector, and
// simd_finish_streaming must follow the last one.
static inline void vf_stream(float *target, vfloat v) {
    vf_store(target, v);
}
static inline void simd_finish_streaming(void) {
}

#endif
