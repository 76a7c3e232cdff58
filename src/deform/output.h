// How the skinning kernels find a vector's worth of vertices, and write it.
#ifndef OSSA_DEFORM_OUTPUT_H
#define OSSA_DEFORM_OUTPUT_H

#include "deform/kernels.h"
#include "deform/lanes.h"

// One vector's worth of a block's vertices.
typedef struct lanes {
    const ossa_skin_run *run;
    size_t block, lane;
    const uint16_t *slots;
    const ossa_float_block *weights;
    size_t slot_count;
    int few; // the slot count as a constant, for the usual blocks of one or two; otherwise 0
} lanes;

// What skinning makes of them. The compiler drops the work for attributes that are not written.
typedef struct skinned {
    vvec3 of[OSSA_ATTRIBUTE_COUNT];
    vfloat mirror; // where it is negative, the handedness flips
} skinned;

SIMD_INLINE vfloat load_weight(lanes at, size_t index) {
    return vf_load(at.weights[index].of + at.lane);
}

SIMD_INLINE vvec3 load_input(lanes at, int attribute) {
    return vvec3_load(&at.run->inputs[attribute][at.block], at.lane);
}

// A direction that skinning flattened takes the input's, or failing that, z.
SIMD_INLINE vvec3 unit_direction(lanes at, int attribute, vvec3 v) {
    if (SIMD_RARELY(!vm_all(vvec3_has_direction(v)))) {
        const vvec3 z = {vf_set(0), vf_set(0), vf_set(1)};
        vvec3 mended = vvec3_or_else(v, vvec3_or_else(load_input(at, attribute), z));
        return vvec3_scale(mended, vf_inverse_sqrt(vvec3_length_squared(mended)));
    }
    return vvec3_scale(v, vf_inverse_sqrt(vvec3_length_squared(v)));
}

enum { LINE_FLOATS = 16 };

// A block's output that waits for the rest of its cache line.
typedef struct held_block {
    float of[OSSA_ATTRIBUTE_COUNT][OSSA_BLOCK_VERTICES * 4];
} held_block;

// A cache line that is streamed in parts, with other lines between them, reaches memory four times
// as slowly on Intel's processors. So only whole lines go out.
SIMD_INLINE void stream(float *block, float *held, size_t lane, vfloat *vectors, size_t count) {
    size_t start = lane * count,
           lines_end = (lane + SIMD_LANES) * count / LINE_FLOATS * LINE_FLOATS;
    vf_interleave(vectors, count);
    for (size_t at = start / LINE_FLOATS * LINE_FLOATS; at < start && at < lines_end;
         at += SIMD_LANES) {
        vf_stream(block + at, vf_load(held + at));
    }
    SIMD_UNROLL
    for (size_t i = 0; i < count; i++) {
        size_t at = start + i * SIMD_LANES;
        if (at < lines_end) {
            vf_stream(block + at, vectors[i]);
        } else {
            vf_store(held + at, vectors[i]);
        }
    }
}

// Writes the first `attributes`, or for 0 those that the run has an output for.
SIMD_INLINE void write_skinned(lanes at, const skinned *all, int attributes, held_block *held) {
    SIMD_UNROLL
    for (int i = 0; i < OSSA_ATTRIBUTE_COUNT; i++) {
        if (attributes ? i >= attributes : !at.run->outputs[i]) {
            continue;
        }
        vvec3 v = all->of[i];
        if (i != OSSA_POSITIONS && at.run->unit_length) {
            v = unit_direction(at, i, v);
        }
        size_t count = i == OSSA_TANGENTS ? 4 : 3;
        vfloat components[4] = {v.x, v.y, v.z};
        if (i == OSSA_TANGENTS) {
            components[3] =
                vf_flip_sign(vf_load(at.run->handedness[at.block].of + at.lane), all->mirror);
        }
        float *block = at.run->outputs[i] + at.block * OSSA_BLOCK_VERTICES * count;
        if (SIMD_STREAMS && at.run->bypass_cache) {
            stream(block, held->of[i], at.lane, components, count);
        } else {
            vf_store_interleaved(block + at.lane * count, components, count);
        }
    }
}

#endif
