// Sampling, blending and composing through ozz-animation.
#ifndef BENCH_OZZ_POSE_H
#define BENCH_OZZ_POSE_H

#include "crowd.h"

OSSA_BEGIN_DECLARATIONS

typedef struct peer_pose peer_pose;

// Both return NULL when ozz cannot hold the model. Each tries several spacings of
// ozz's seek points, and keeps the one that runs this work fastest.

// Each character has two layers, and is advanced and posed `frames` times in a row.
peer_pose *peer_crowd_create(const bench *b, const bench_layer *layers, uint32_t character_count,
                             uint32_t frames, bench_mix mix);

// Only samples, at each moment in turn.
peer_pose *peer_seeks_create(const bench *b, const bench_layer *moments, uint32_t count);

void peer_pose_destroy(peer_pose *peer);
void peer_pose_run(void *data);
void peer_seek(peer_pose *peer, uint32_t moment);

// The results: an entry of the characters' palettes, and a joint of the latest seek.
ossa_matrix peer_pose_palette_entry(const peer_pose *peer, size_t entry);
ossa_quat peer_pose_rotation(const peer_pose *peer, uint32_t joint);

OSSA_END_DECLARATIONS

#endif
