// What a retargeter holds, and the steps that set it up.
#ifndef OSSA_RIG_RETARGET_RETARGETER_H
#define OSSA_RIG_RETARGET_RETARGETER_H

#include "rig/retarget/figure.h"
#include <ossa/retarget.h>

// One joint on the way to a paired one. Lists of them run parents first, and skip all other joints.
typedef struct ossa_retarget_step {
    uint32_t joint;
    uint32_t parent; // the place of its rotation in the scratch: 0 for none, or 1 + its step's
    ossa_vec3 mirror;
    uint32_t source;  // target only: likewise, of the rotation that it follows; 0 for none
    ossa_quat offset; // target only: from that rotation, or else from the parent's, to its own
    ossa_transform rest;
} ossa_retarget_step;

// A joint whose translation is an affine function of where its source is.
typedef struct ossa_retarget_slide {
    ossa_joint_pair pair;
    bool from_model_space; // otherwise from the source's local translation
    ossa_matrix to_translation;
} ossa_retarget_slide;

// Vectors here are in the frame of a foot that stands flat: +X to the left, +Y up, +Z ahead.
typedef struct ossa_retarget_leg {
    ossa_limb limb;
    uint32_t source_hip, source_foot;
    uint32_t rotation, source_rotation; // the feet's places in the scratch
    ossa_quat flat;                     // from that frame to the source foot's own
    ossa_vec3 toes;                     // from the source's ankle, in the target's size
    ossa_vec3 toes_excess;              // that, less the same of the target
    float spread;                       // how much further left the target's hip is
} ossa_retarget_leg;

struct ossa_retargeter {
    ossa_arena arena; // holds the retargeter itself
    ossa_retarget_info info;
    ossa_quat heading;
    uint32_t source_step_count, target_step_count, slide_count, curve_count;
    ossa_retarget_step *source_steps, *target_steps;
    ossa_retarget_slide *slides;
    ossa_joint_pair *curves;

    // For humanoids.
    uint32_t hips; // OSSA_NONE when they follow nothing
    bool plant_feet;
    float leg_length;
    ossa_matrix travel; // from the source's model space to the target's
    ossa_retarget_leg legs[2];
};

// How a humanoid stands in its neutral pose.
typedef struct ossa_stance {
    ossa_quat body;    // from the frame of a body that is upright and faces +Z
    ossa_quat feet[2]; // from the frame of a flat foot
    bool upright;
    bool posed;       // caught in the middle of a motion
    float heading;    // radians about +Y from +Z
    float leg_length; // from the hip by the knee to the ankle
    ossa_vec3 origin; // below the middle of the hips, as high as a standing ankle
} ossa_stance;

// One of the two skeletons, while the retargeter is made.
typedef struct ossa_retarget_rig {
    ossa_figure figure;
    ossa_bones bones;
    ossa_stance stance;
} ossa_retarget_rig;

typedef struct ossa_retarget_setup {
    ossa_retargeter *retargeter;
    ossa_retarget_options options;
    ossa_report *report;
    ossa_arena arena; // until it is made
    ossa_retarget_rig source, target;
    uint32_t *sources; // by the target's joint; the retargeter's
    bool *named;       // by the target's joint: paired as other than a humanoid's bone
} ossa_retarget_setup;

// Sets both rigs' bones, `sources`, `named`, the curves, and whether the pair is humanoid.
ossa_result ossa_pair_joints(ossa_retarget_setup *setup);

// Sets the rig's stance. Check the arena for failure.
void ossa_measure_stance(ossa_retarget_rig *rig, ossa_arena *arena);

// Writes, for each of the target's joints, the model-space turn that takes it from its rest to the
// likeness of the source's neutral pose.
void ossa_calibrate(const ossa_retarget_setup *setup, ossa_quat *turns);

// Sets the retargeter's legs. The lists give each joint's place in the scratch.
void ossa_set_up_legs(const ossa_retarget_setup *setup, const uint32_t *source_places,
                      const uint32_t *places);

// A frame's working memory.
typedef struct ossa_retarget_frame {
    ossa_quat *source_rotations, *target_rotations; // already turned by the heading
    ossa_matrix *source_joints, *target_joints;
} ossa_retarget_frame;

// Moves the hips of a target that has been posed and composed, and plants its feet.
void ossa_place_humanoid(const ossa_retargeter *retargeter, const ossa_retarget_frame *frame,
                         ossa_pose *target);

#endif
