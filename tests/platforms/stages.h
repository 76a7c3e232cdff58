// Scripted runs of each stage of a frame, which hash all that the stage gives out.
#ifndef TESTS_PLATFORMS_STAGES_H
#define TESTS_PLATFORMS_STAGES_H

#include <ossa/pose.h>

typedef struct stage {
    ossa_context context;
    const ossa_model *model;
    ossa_pose *pose, *other;
    ossa_matrix *joints, *palette;
    uint64_t hash;
} stage;

void run_sampling(stage *s);
void run_blending(stage *s);
void run_additive(stage *s);
void run_hierarchy(stage *s);
void run_skinning(stage *s);
void run_graph(stage *s);
void run_ik(stage *s);
void run_look_at(stage *s);
void run_feet(stage *s);
void run_springs(stage *s);

#endif
