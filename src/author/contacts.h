// When feet are on the floor. Editing, checking, retargeting and motion matching all ask here.
#ifndef OSSA_AUTHOR_CONTACTS_H
#define OSSA_AUTHOR_CONTACTS_H

#include "base/memory.h"
#include <ossa/math.h>

// Where some points of the feet go, such as each ankle and each ball, over a level floor with +Y
// up. Any unit will do, since every threshold is in proportion to the legs.
typedef struct ossa_foot_paths {
    uint32_t frame_count, point_count; // at least 1 each
    const float *times;                // seconds, ascending; they need not be evenly spaced
    const ossa_vec3 *positions;        // [point * frame_count + frame]
    float leg_length;                  // from hip to ankle
} ossa_foot_paths;

typedef struct ossa_contacts {
    bool *planted; // [point * frame_count + frame]
    float *levels; // each point's height while its foot is flat on the floor
    float floor;   // the lowest of the levels; the sole of a mesh lies somewhat under it

    // For each frame, the velocity of the ground under the feet. It is zero for a clip that travels
    // as its feet say, and runs backward like a treadmill under one that walks in place.
    ossa_vec3 *ground;
} ossa_contacts;

// Takes time and memory in proportion to frames times points. The arrays come from `arena`.
// Returns false when memory runs out.
bool ossa_find_contacts(const ossa_foot_paths *paths, ossa_arena *arena, ossa_contacts *contacts);

// A human's legs in metres, for thresholds that are stated for a human.
#define OSSA_HUMAN_LEG 0.85f

#endif
