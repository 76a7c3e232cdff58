// Where a character goes, without the sway of its hips: what a root joint should follow.
#ifndef OSSA_AUTHOR_EDIT_TRAJECTORY_H
#define OSSA_AUTHOR_EDIT_TRAJECTORY_H

#include "author/edit/take.h"

// For each frame a place at y = 0 and a heading, in the take's arena; NULL when memory runs out.
// The places start and end under the hips. Steady travel gives a straight line at one speed, and a
// root joint that travels already gives its own places.
ossa_motion *ossa_derive_trajectory(ossa_take *take);

// How far the hips get from where they start, over the floor, in sizes of the figure.
float ossa_take_range(const ossa_take *take);

// Below this range a clip stays in place.
#define OSSA_IN_PLACE 0.3f

#endif
