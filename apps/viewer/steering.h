// Steering a motion-matched character, and the paths that show how it follows.
#ifndef VIEWER_STEERING_H
#define VIEWER_STEERING_H

#include "render/camera.h"
#include "render/shapes.h"
#include "viewer/playback.h"

// What the keys or a gamepad ask for, as on the screen: x is to the right, and y away.
typedef struct viewer_sticks {
    ossa_vec2 move; // a length of 1 runs
    ossa_vec2 face; // zero faces the way that it moves
} viewer_sticks;

// The length of `move` at which it walks.
#define VIEWER_WALKING_STICK 0.4f

// Whether the graph is playing, and has a matching state.
bool viewer_is_steered(const viewer_playback *playback);

// Does nothing unless it is steered. `view` is the camera's.
void viewer_steer(viewer_playback *playback, viewer_sticks sticks, const render_axes *view);

// The wanted path and the matched one, with their facings. `size` is the character's.
void viewer_add_match_paths(render_shapes *shapes, const viewer_playback *playback, float size);

#endif
