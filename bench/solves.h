// The IK work that ossa and its peer both do: each character starts at rest, and then reaches
// for each of its targets in turn. A solve leaves both the pose and the joint matrices up to date.
#ifndef BENCH_SOLVES_H
#define BENCH_SOLVES_H

#include "bench.h"
#include <ossa/ik.h>

OSSA_BEGIN_DECLARATIONS

enum { BENCH_SOLVERS = 16, BENCH_TARGETS = 32 };

typedef struct bench_solves {
    const ossa_model *model;
    ossa_vec3 targets[BENCH_TARGETS][BENCH_SOLVERS];
    ossa_limb limb; // with a hinge
    ossa_vec3 pole;
    ossa_gaze gaze; // with equal shares, and joints whose up is the head's
} bench_solves;

// The caller destroys it.
ossa_model *bench_demo_model(void);

// The row of a crowd with foot placement, if the file has legs.
void bench_feet(bench *b);

// The same through ozz-animation. It borrows the work.
typedef struct peer_ik peer_ik;

peer_ik *peer_ik_create(const bench_solves *work);
void peer_ik_destroy(peer_ik *peer);
void peer_ik_two_bone(void *data);
void peer_ik_look_at(void *data);

// Of the first character.
ossa_matrix peer_ik_joint(const peer_ik *peer, uint32_t joint);

OSSA_END_DECLARATIONS

#endif
