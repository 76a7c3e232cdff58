// What one update works on: the state's arrays, and this frame's animation in scratch memory.
#ifndef OSSA_RIG_SPRINGS_SIMULATION_H
#define OSSA_RIG_SPRINGS_SIMULATION_H

#include "rig/locals.h"
#include "rig/springs/springs.h"

// A bone's space is its joint's without the joint's own scale. A turn in it is exact whatever
// scale, shear or mirror lies above.
typedef struct ossa_live_bone {
    quad_matrix link;     // animated, in its parent bone's space, or else in the simulation's
    quad_matrix animated; // in the simulation's space
    quad_matrix turned;   // the same, as the last step left it
    quad tail;            // in its own space
    quad turn;
    float size; // relative to the rest pose
} ossa_live_bone;

typedef struct ossa_live_collider {
    ossa_segment now, at_step; // in its holder's space, or else in the simulation's
    float radius;
} ossa_live_collider;

typedef struct ossa_simulation {
    const ossa_springs *springs;
    ossa_vec3 wind;

    ossa_springs_state *state;
    ossa_bone_state *past;
    ossa_segment *last_colliders;
    ossa_matrix *last_centers;

    quad_matrix *nodes; // each in its holder's space, or else in the simulation's
    ossa_live_bone *bones;
    ossa_live_collider *colliders;
    quad_matrix *center_motions;
} ossa_simulation;

// Points the simulation at its memory.
ossa_simulation ossa_lay_out_simulation(const ossa_springs *springs, ossa_springs_state *state,
                                        void *scratch);

// Advances the tails by `seconds`, and sets each bone's turn for the present moment.
void ossa_swing_bones(const ossa_simulation *run, float seconds);

#endif
