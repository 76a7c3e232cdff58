// Turning sampled motion into channels, and choosing the times at which to sample it.
#ifndef OSSA_AUTHOR_TRACKS_H
#define OSSA_AUTHOR_TRACKS_H

#include "author/scene.h"

// A list of times that grows in an arena. Start from `ossa_times times = {.arena = ...};`, and
// check the arena for failure.
typedef struct ossa_times {
    ossa_arena *arena;
    float *seconds;
    uint32_t count;
    size_t capacity;
} ossa_times;

void ossa_times_add(ossa_times *times, float seconds);

// Sorts the times, and keeps one of each.
void ossa_times_sort(ossa_times *times);

// Divides the gaps between sorted times into thirtieths of a second, and none into more than 32.
void ossa_times_refine(ossa_times *times);

// Times that capture all of a clip: its ends, its keys, both sides of its jumps, and refinement.
// Where many channels have times of their own it takes a share, six for each key of the densest.
ossa_times ossa_clip_times(const ossa_scene_clip *clip, ossa_arena *arena);

// Adds linear channels for a node from one transform for each time. A part that never changes
// gets one key, or no channel when it is at rest. The scene remembers running out of memory.
void ossa_scene_add_motion(ossa_scene *scene, uint32_t clip, uint32_t node, const ossa_times *times,
                           const ossa_transform *keys);

// Adds a key for each part of `held` that is away from the node's rest, and whose path has no bit
// in `keyed`.
void ossa_scene_hold(ossa_scene *scene, uint32_t clip, uint32_t node, ossa_transform held,
                     unsigned keyed);

// Whether they differ only by rounding.
bool ossa_transforms_agree(ossa_transform a, ossa_transform b);

// Like ossa_scene_add_motion, for a node's morph weights or for a curve, with `width` values for
// each time.
void ossa_scene_add_values(ossa_scene *scene, uint32_t clip, ossa_channel_path path,
                           uint32_t target, const ossa_times *times, const float *values,
                           uint32_t width);

#endif
