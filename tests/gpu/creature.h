// Random models that use everything which the shaders have a path for.
#ifndef TESTS_GPU_CREATURE_H
#define TESTS_GPU_CREATURE_H

#include "support/support.h"
#include <ossa/model.h>

enum { CREATURE_CLIP_COUNT = 3, CREATURE_MORPH_COUNT = 3 };

typedef struct creature_plan {
    uint32_t joint_count;
    uint32_t vertex_count;
    uint32_t influence_count; // vertices have from one to this many
    bool chain;               // the joints form one line, not a random tree
} creature_plan;

// A skinned mesh with tangents and sparse morphs whose rest weights are 0.5, 0 and -1, and a rigid
// prop. Its clips last two seconds, and have linear, stepped and cubic channels of every kind. It
// also has a named curve.
ossa_model *creature_create(creature_plan plan);

// The built-in humanoid.
ossa_model *creature_create_human(void);

#endif
