// The kernels that morph and skin whole blocks of vertices, in one build for each instruction set.
#ifndef OSSA_DEFORM_KERNELS_H
#define OSSA_DEFORM_KERNELS_H

#include "base/dispatch.h"
#include "deform/palette.h"

// Consecutive blocks. All but `slots` and `weights` point at the first of them.
typedef struct ossa_skin_run {
    uint32_t block_count;
    const uint32_t *block_starts;
    const uint16_t *slots;
    const ossa_float_block *weights;
    const ossa_vec3_block *inputs[OSSA_ATTRIBUTE_COUNT];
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

// One attribute of at most 32 consecutive blocks. Morphing moves a block to the stage.
typedef struct ossa_morph_target {
    uint32_t first_block;
    const ossa_vec3_block *rest;
    ossa_vec3_block *stage;
    uint32_t staged; // a bit for each block
} ossa_morph_target;

typedef struct ossa_deform_kernels {
    void (*morph)(const ossa_morph_run *run, ossa_morph_target *target);
    void (*skin)(const ossa_skin_palette *palette, const ossa_skin_run *run);

    // Orders the stores that bypassed the cache before any later ones.
    void (*finish_bypass)(void);
} ossa_deform_kernels;

OSSA_DECLARE_KERNELS(ossa_deform_kernels, ossa_deform_kernels);

// Both read and write only the slots in use.
typedef struct ossa_skin_palette_kernels {
    ossa_skin_palette (*prepare_linear)(ossa_used_slots used, ossa_palette_scratch scratch);
    ossa_skin_palette (*prepare_dual_quaternions)(ossa_used_slots used,
                                                  ossa_palette_scratch scratch);
} ossa_skin_palette_kernels;

OSSA_DECLARE_KERNELS(ossa_skin_palette_kernels, ossa_skin_palette_kernels);

#endif
