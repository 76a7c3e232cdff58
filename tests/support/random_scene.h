// Seeded skeletons and clips, for the tests of posing and baking.
#ifndef TESTS_RANDOM_SCENE_H
#define TESTS_RANDOM_SCENE_H

#include "support/support.h"
#include <ossa/bake.h>
#include <ossa/pose.h>

// A random tree whose nodes are not in depth-first order, with one skin over all of them, a mesh
// with one morph and one vertex for each node, and `curve_count` named curves.
ossa_scene *test_random_scene(test_random *random, uint32_t node_count, uint32_t curve_count);

// Animates most of the scene with every kind of interpolation, at uneven times, with a few jumps.
uint32_t test_add_random_clip(test_random *random, ossa_scene *scene, uint32_t key_count);

// A new clip of one channel.
uint32_t test_add_clip(ossa_scene *scene, ossa_scene_channel channel);

ossa_scene *test_empty_scene(void);

// 0 for `tolerance` is the default. Fails the test on a warning.
ossa_model *test_bake(ossa_scene *scene, float tolerance);

// The rest pose, for free().
ossa_pose *test_new_pose(const ossa_model *model);

#endif
