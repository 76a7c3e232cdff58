// A clip's root motion as a table, so that a frame need not sample the joint and its parents.
#ifndef OSSA_PLAY_GRAPH_ROOT_TRACK_H
#define OSSA_PLAY_GRAPH_ROOT_TRACK_H

#include "base/memory.h"
#include "play/root_motion.h"

// What is left of the root joint's translation and rotation once the motion is out.
typedef struct ossa_held_root {
    ossa_vec3 translation;
    ossa_quat rotation;
} ossa_held_root;

typedef struct ossa_root_track {
    uint32_t interval_count; // each array has one more element
    float intervals_a_second;
    const ossa_motion *frames; // with a yaw that counts whole turns
    const ossa_held_root *held;
    bool turns;
} ossa_root_track;

// False when memory runs out.
bool ossa_root_track_build(const ossa_model *model, const ossa_clip *clip, ossa_root root,
                           ossa_arena *arena, ossa_root_track *track);

ossa_motion ossa_root_track_motion(const ossa_root_track *track, const ossa_sweep *sweep);

// Adds the weighted value at `time` to a sum, whose rotation is left to be normalised.
void ossa_root_track_add_held(const ossa_root_track *track, float time, float weight,
                              ossa_held_root *sum);

#endif
