// A small posed model for the tests of the solvers.
#ifndef TESTS_RIG_FIGURE_H
#define TESTS_RIG_FIGURE_H

#include "support/support.h"
#include <ossa/bake.h>
#include <ossa/pose.h>

enum { FIGURE_MAX_JOINTS = 80 };

typedef struct figure {
    ossa_model *model;
    ossa_pose *pose;
    ossa_matrix placement;
    ossa_matrix joints[FIGURE_MAX_JOINTS];
} figure;

// Bakes the scene and destroys it. The figure starts at rest.
figure figure_of_scene(ossa_scene *scene);

// Joints that each hang `offset` from the one before; the first is at the origin.
figure figure_chain(uint32_t joint_count, ossa_vec3 offset);

// The demo character, inside a node of that scale whose children make up for it.
figure figure_demo(float armature_scale);
void figure_destroy(figure *subject);

// Both compose the matrices afresh. NULL for `clip` is the rest pose.
void figure_compose(figure *subject);
void figure_play(figure *subject, const char *clip, float time);

uint32_t figure_joint(const figure *subject, const char *name);

// Where the pose has a joint, worked out in double precision without the figure's matrices.
ossa_vec3 figure_position(const figure *subject, uint32_t joint);

// Fails unless the matrices are finite and are what the pose composes to.
void figure_check_matrices(const figure *subject, double tolerance);

// The angle between two directions, in radians.
double figure_angle(ossa_vec3 a, ossa_vec3 b);

#endif
