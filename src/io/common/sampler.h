// Turns any motion that can be evaluated into linear channels, with keys wherever a straight line
// would stray past the baking tolerance.
#ifndef OSSA_IO_COMMON_SAMPLER_H
#define OSSA_IO_COMMON_SAMPLER_H

#include "io/common/curve.h"

typedef struct ossa_sampler {
    ossa_import *import;
    uint32_t clip;                     // to which channels are added
    struct ossa_allowance *allowances; // by node
} ossa_sampler;

// How far a node's local transform may be off.
typedef struct ossa_allowance {
    float distance; // in its parent's space
    float angle;    // radians; also the share by which its scale may be off
} ossa_allowance;

// Measures the scene, which must have all its meshes, and all its nodes below the first, each after
// its parent.
ossa_sampler ossa_sampler_create(ossa_import *import);

// A function of the time on the file's timeline.
typedef struct ossa_signal {
    void (*evaluate)(void *user, double time, void *value);
    void *user;
    uint32_t cost;      // the steps that one evaluation takes: about one for each curve
    ossa_breaks breaks; // its clip's span, and where it has corners
    bool keys_only;     // whether what lies between two breaks is left to interpolation
} ossa_signal;

// The signal's value is an ossa_transform.
void ossa_sample_motion(const ossa_sampler *sampler, uint32_t node, const ossa_signal *signal);

// The value is a float for each of the node's morphs, or one for a curve.
void ossa_sample_floats(const ossa_sampler *sampler, ossa_channel_path path, uint32_t target,
                        const ossa_signal *signal);

#endif
