// A troupe that a crowd poses, and the same poses from the CPU.
#ifndef TESTS_GPU_SCENE_H
#define TESTS_GPU_SCENE_H

#include "gpu/troupe.h"
#include <ossa/gpu_animation.h>

typedef struct scene {
    troupe t;
    ossa_gpu_crowd *crowd;
    ossa_gpu_crowd_options options;
    bool stays; // `characters` are only what is expected, and are not uploaded
    ossa_gpu_crowd_info info;
    ossa_gpu_character *characters;
    ossa_matrix *joints; // the CPU's, like the troupe's palettes and curves
} scene;

ossa_gpu_crowd_options scene_options(uint32_t count, bool joints);
scene scene_create(const ossa_model *model, ossa_gpu_crowd_options options);
void scene_destroy(scene *s);

void scene_shuffle(scene *s, test_random *random);
void scene_animate_on_the_cpu(scene *s);

// Records the job, and queues its poses.
void scene_animate(scene *s, ossa_gpu_crowd_job job);

// A whole frame on both sides, and the comparison of their poses.
void scene_run(scene *s, ossa_gpu_crowd_job job);
void scene_check(const scene *s);

// All of the above, on random characters.
void check_poses(const ossa_model *model, ossa_gpu_crowd_options options);

#endif
