// A small rig whose clips are simple enough to work out by hand, and a character that plays a graph
// on it.
#ifndef TESTS_PLAY_PUPPET_H
#define TESTS_PLAY_PUPPET_H

#include "support/support.h"
#include <ossa/bake.h>
#include <ossa/graph_control.h>
#include <ossa/graph_source.h>

// "rig" is turned and scaled as exporters leave it. The right arm's own axes are not the mirror
// image of the left's.
enum { RIG, ROOT, HIPS, CHEST, LEFT_ARM, LEFT_HAND, RIGHT_ARM, RIGHT_HAND, JOINT_COUNT };
enum { MOOD, BLINK_LEFT, BLINK_RIGHT, CURVE_COUNT };

// Clips, with times in seconds and travel in model space
//   zero, one, two, four   1 s; "mood" stays at that number
//   ramp    1 s; "mood" goes from 0 to 1. A range "window" from 0.25 to 0.75.
//   walk    1 s; 2 m along Z. Markers and events "left" at 0 and "right" at 0.5.
//   run     0.5 s; 3 m along Z. The same, "right" at 0.125 and "left" at 0.25.
//   arc     1 s; a quarter circle of radius 2 from +Z toward +X, facing the way it goes.
//   hop     1 s; the hips go 1 m along X, and 0.5 m up and down again.
//   swing   1 s; the left arm turns and slides, the chest twists, and "blink_L" goes up to 1.
//   strafe  0.75 s; 1.5 m along X.
//   back    1.25 s; 2.5 m along -Z.
//   flip    1 s; the hips turn head over heels, about an axis a little off the level.
typedef struct puppet {
    ossa_context context;
    ossa_model *model;
    ossa_pose *pose, *other_pose;
} puppet;

extern puppet the;

// For cmocka_run_group_tests
int puppet_set_up(void **state);
int puppet_tear_down(void **state);

ossa_scene *puppet_scene(void);
const ossa_clip *puppet_clip(const char *name);
ossa_vec3 puppet_place(const ossa_pose *pose, uint32_t joint); // in model space
void puppet_assert_same_pose(const ossa_pose *a, const ossa_pose *b, double tolerance);

enum { ACTOR_EVENTS = 512 };

typedef struct actor {
    ossa_graph *graph;
    ossa_animator *animator;
    void *scratch;
    double now;
    ossa_motion travel;
    uint32_t event_count;
    ossa_fired_event events[ACTOR_EVENTS]; // their offsets count from the start
} actor;

// A source with the float parameters "x" and "y", "smooth" with a half-life of 0.25 s, the int "n",
// the bool "on" and the triggers "go" and "stop", and with root motion from "root".
ossa_graph_source puppet_source(const ossa_layer_source *layers, uint32_t layer_count);

actor *actor_create(const ossa_graph_source *source, const ossa_graph_options *options);
actor *actor_of_layer(ossa_layer_source layer);
actor *actor_without_graph(const ossa_graph_options *given); // with root motion from "root"
void actor_destroy(actor *a);
void actor_restart(actor *a);
void actor_set(actor *a, const char *parameter, float value);
void actor_advance(actor *a, double seconds);
const ossa_pose *actor_pose(actor *a); // in the.pose
float actor_mood(actor *a);
const char *actor_state(const actor *a, uint32_t layer);
uint32_t actor_clip(const actor *a, const char *name);

// Takes the actor's events, and gives them as words: "step +range -range clip:finished". Points
// that are not the heaviest are left out. The text lasts until the next call but one.
const char *actor_log(actor *a);

#endif
