// Humanoid skeletons of any names, proportions, rest pose and joint axes.
#ifndef TESTS_RETARGET_RIGS_H
#define TESTS_RETARGET_RIGS_H

#include "support/random_scene.h"

enum { HIPS, SPINE, CHEST, NECK, HEAD };
enum { SHOULDER = HEAD + 1, UPPER_ARM, LOWER_ARM, HAND, UPPER_LEG, LOWER_LEG, FOOT, TOES, PARTS };

typedef struct rig_options {
    const char *names[PARTS]; // '#' stands for the side
    const char *sides[2];
    float thigh, shin, hip_width, foot; // metres
    float arm_drop;                     // radians below a T
    ossa_transform armature;            // of the node above all others
    bool faces_back;
    bool divided;  // a twist joint halves each bone of the limbs
    uint64_t seed; // gives the joints random axes, unless it is 0
    bool mirrored; // the right limbs have a negative scale
} rig_options;

// Mixamo's names on a human in a T, with a "root" above its hips.
rig_options rig_defaults(void);
ossa_scene *rig_scene(const rig_options *options);
ossa_model *rig_model(const rig_options *options);

// The joint that the rig made for one of the parts. `side` is 0 for the left.
uint32_t rig_joint(const ossa_model *model, const rig_options *options, int part, int side);

#endif
