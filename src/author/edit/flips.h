// Joints that flip between two keys, as Euler angles and IK solvers make them do.
#ifndef OSSA_AUTHOR_EDIT_FLIPS_H
#define OSSA_AUTHOR_EDIT_FLIPS_H

#include <ossa/scene.h>

// The first key from `key` on after which the channel flips, or OSSA_NONE.
uint32_t ossa_find_flip(const ossa_scene_channel *channel, uint32_t key);

// Radians from a rotation's key to the next; 0 when there is none.
float ossa_turn_after_key(const ossa_scene_channel *channel, uint32_t key);

#endif
