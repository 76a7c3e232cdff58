// The built-in character, and its clips spoiled in the ways that capture is.
#ifndef TESTS_EDIT_ACTOR_H
#define TESTS_EDIT_ACTOR_H

#include "demo/demo.h"
#include "support/support.h"
#include <ossa/edit.h>

// The character with just this clip.
ossa_scene *test_actor(const char *clip);

// Replaces the clip by `seconds` of it, lap after lap at 30 frames a second, as capture would have
// it: the root keeps still, and the hips travel `travel` times as far, carried by `placement`.
void test_capture(ossa_scene *scene, float seconds, float travel, ossa_transform placement);

// In model space, in the scene's first clip.
ossa_matrix test_joint_at(const ossa_scene *scene, const char *name, float time);
ossa_vec3 test_place_at(const ossa_scene *scene, const char *name, float time);

#define assert_edits(call) assert_int_equal(call, OSSA_OK)

#endif
