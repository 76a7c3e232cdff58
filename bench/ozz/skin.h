// Skinning through ozz-animation, with each mesh split by influence count as ozz recommends.
#ifndef BENCH_OZZ_SKIN_H
#define BENCH_OZZ_SKIN_H

#include "../skin.h"

OSSA_BEGIN_DECLARATIONS

typedef struct peer_skin peer_skin;

// Tries separate and interleaved attributes, and keeps the layout that runs this work faster. It
// writes no handedness, so 36 bytes a vertex to ossa's 40.
peer_skin *peer_skin_create(const bench_skinner *skinner);
void peer_skin_destroy(peer_skin *peer);
void peer_skin_run(void *data);

typedef struct peer_skin_difference {
    float position, direction;
} peer_skin_difference;

// The largest distances between the two sides' latest results.
peer_skin_difference peer_skin_compare(const peer_skin *peer, const bench_skinner *skinner);

OSSA_END_DECLARATIONS

#endif
