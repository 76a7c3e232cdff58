// Plays one skeleton's poses on another with other proportions, names, joint axes and rest pose.
//
// A retargeter is made once for a pair of models, and is immutable: any number of characters and
// threads may share it. It keeps nothing between frames, so clips can be blended or scrubbed first.
#ifndef OSSA_RETARGET_H
#define OSSA_RETARGET_H

#include <ossa/humanoid.h>
#include <ossa/pose.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_retargeter ossa_retargeter;

typedef struct ossa_joint_pair {
    uint32_t source;
    uint32_t target; // or OSSA_NONE, to leave the source's joint out
} ossa_joint_pair;

// What these point to is borrowed only while the retargeter is created.
typedef struct ossa_retarget_options {
    uint32_t size;
    ossa_allocator allocator;

    // Added to the automatic pairs, replacing those that have either joint.
    const ossa_joint_pair *pairs;
    uint32_t pair_count;

    // NULL for what ossa_find_humanoid gives.
    const ossa_humanoid *source_humanoid, *target_humanoid;

    // A pose of the source that stands straight, such as a T or an A. NULL takes its rest pose if
    // that is one, and otherwise finds one from its clips.
    const ossa_pose *source_neutral;

    bool plant_feet;     // bends a humanoid's legs so that its feet hold where the source's do
    bool source_heading; // faces the way the source does, not the way the target does at rest
    bool free_hands;     // in retargeted clips, arms point as the source's whatever the hands touch
    uint8_t reserved[1];

    // For a humanoid source, in place of what is found; as in ossa_retarget_stance.
    ossa_vec3 source_up;                       // or zero
    const float *source_facing, *source_floor; // or NULL
} ossa_retarget_options;

// Automatic pairs, planted feet and the target's own heading.
OSSA_DEFAULTS(ossa_retarget_options, ossa_retarget_defaults, ossa_retarget_fill_defaults);

// Pairs the bones of two humanoids, and any other joints and curves that have the same name. Fails
// when names alone pair no more than half of the smaller skeleton.
// Both models must outlive the retargeter.
OSSA_API ossa_result ossa_retargeter_create(const ossa_model *source, const ossa_model *target,
                                            const ossa_retarget_options *options,
                                            ossa_retargeter **retargeter, ossa_report *report);

// Accepts NULL.
OSSA_API void ossa_retargeter_destroy(ossa_retargeter *retargeter);

// How a humanoid source stands in its own model space. Its rest pose tells that if it can, and
// otherwise its clips do.
typedef struct ossa_retarget_stance {
    ossa_vec3 up;
    float facing;     // radians about +Y from +Z, once the shortest turn has made +Y up
    float floor;      // its height along `up`
    float leg_length; // which gives the unit: a human's is about 0.85 m from hip to ankle
    bool up_from_clips, facing_from_clips, floor_from_clips, neutral_from_clips;
} ossa_retarget_stance;

typedef struct ossa_retarget_info {
    const ossa_model *source, *target;
    const uint32_t *source_joints; // what each of the target's joints follows, or OSSA_NONE
    bool humanoid;                 // both are; otherwise the two rest poses are taken to be alike
    float scale;                   // of travel: the target's leg length over the source's
    float heading;                 // radians about +Y by which the motion is turned
    size_t scratch_size;           // bytes, for ossa_retarget
    ossa_retarget_stance source_stance;
} ossa_retarget_info;

OSSA_API ossa_retarget_info ossa_retargeter_describe(const ossa_retargeter *retargeter);

// Overwrites `target`, a pose of the target model, with the likeness of `source`. Joints that
// follow nothing are at rest. It does not allocate; each thread needs its own scratch. NaN in the
// source may reach the target.
OSSA_API void ossa_retarget(const ossa_context *context, const ossa_retargeter *retargeter,
                            const ossa_pose *source, ossa_pose *target, void *scratch);

OSSA_END_DECLARATIONS

#endif
