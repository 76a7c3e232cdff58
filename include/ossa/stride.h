// Stride and orientation warping: makes a gait's feet agree with the speed and direction at which
// the game moves the character. The hips turn toward the travel while the chest keeps its facing,
// and each step grows or shrinks.
//
// It works on a pose with its root motion taken out, before foot placement. It does not allocate.
#ifndef OSSA_STRIDE_H
#define OSSA_STRIDE_H

#include <ossa/feet.h>

OSSA_BEGIN_DECLARATIONS

// Velocities are metres a second in model space, and their y is ignored.
typedef struct ossa_stride_options {
    uint32_t size;
    uint32_t chest;          // the spine turns back up to here; OSSA_NONE leaves the hips unturned
    const ossa_legs *legs;   // NULL does nothing
    ossa_vec3 velocity;      // the character's
    ossa_vec3 clip_velocity; // the root motion's; zero measures it on the feet, for clips in place
    float max_stride;        // times the clip's; 1.6. Past it the feet slide, so play faster.
    float max_turn;          // radians, of the hips; 1.1. Beyond it the feet step across them.
    float half_life;         // seconds, with which both velocities are smoothed; 0.08
    float weight;
} ossa_stride_options;

OSSA_DEFAULTS(ossa_stride_options, ossa_stride_defaults, ossa_stride_fill_defaults);

// One character's memory of the frame before. Zero it to start.
typedef struct ossa_stride_state {
    uint32_t started;
    ossa_vec3 velocity, clip_velocity; // smoothed
    float drop;                        // metres by which the pelvis is lowered
    ossa_vec3 balls[OSSA_MAX_LEGS];    // of the feet, as the clip had them
} ossa_stride_state;

// `seconds` is the time since the last call. A clip that stands still is left as it is.
OSSA_API void ossa_warp_stride(const ossa_model *model, const ossa_stride_options *options,
                               float seconds, ossa_stride_state *state, ossa_pose *pose);

OSSA_END_DECLARATIONS

#endif
