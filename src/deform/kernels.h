// The kernels that morph and skin whole blocks of vertices, in one build for each instruction set.
#ifndef OSSA_DEFORM_KERNELS_H
#define OSSA_DEFORM_KERNELS_H

#include "base/dispatch.h"
#include "deform/palette.h"

// One attribute of a run's blocks. Morphing moves a block to the stage, and leaves the rest alone.
typedef struct ossa_skin_input {
    const ossa_vec3_block *rest;
    ossa_vec3_block *stage;
    uint32_t staged; // a bit for each block; a run of more than 32 has none
} ossa_skin_input;

static inline const ossa_vec3_block *ossa_input_block(const ossa_skin_input *input, size_t block) {
    return (input->staged >> block % 32 & 1 ? input->stage : input->rest) + block;
}

// Consecutive blocks. All but `slots` and `weights` point at the first of them.
typedef struct ossa_skin_run {
    uint32_t block_count;
    const uint32_t *block_starts;
    const uint16_t *slots;
    const ossa_float_block *weights;
    ossa_skin_input inputs[OSSA_ATTRIBUTE_COUNT];
    const ossa_float_block *handedness;
    float *outputs[OSSA_ATTRIBUTE_COUNT]; // tightly packed; NULL skips the attribute
    bool unit_length;
    bool bypass_cache; // only for outputs that are aligned to a cache line
} ossa_skin_run;

// Those of one morph's blocks that fall among some consecutive ones.
typedef struct ossa_morph_run {
    uint32_t count;
    const uint32_t *blocks;
    const ossa_vec3_block *deltas;
    float weight;
} ossa_morph_run;

typedef struct ossa_deform_kernels {
    // Whether each used matrix is so near to a rotation times a scale, not negative, that it turns
    // no normal more than a hundredth of a degree from where the inverse transpose would.
    bool (*keep_angles)(const ossa_matrix *matrices, const ossa_slot_box *used, uint32_t count);

    // `input` starts with block `first_block`.
    void (*morph)(const ossa_morph_run *run, uint32_t first_block, ossa_skin_input *input);
    void (*skin_linear)(const ossa_skin_palette *palette, const ossa_skin_run *run);
    void (*skin_dual_quaternion)(const ossa_skin_palette *palette, const ossa_skin_run *run);

    // Orders the stores that bypassed the cache before any later ones.
    void (*finish_bypass)(void);
} ossa_deform_kernels;

OSSA_DECLARE_KERNELS(ossa_deform_kernels, ossa_deform_kernels);

#endif
