// Inverse kinematics: limbs, chains and gazes that reach for a target.
//
// A solver takes a pose and its joint matrices from ossa_compose, and changes both, so solvers can
// follow one another without composing again. Targets are in the space of those matrices: model
// space, or world space when they were composed with a placement. Far from the origin they solve
// relative to the character, and lose only the last bit of the placement and the target.
//
// Solvers return whether they reached the target at full weight. Out of reach, they come as near
// as they can. They change nothing when a joint is out of range or not below the one before it,
// when it has zero scale, or when the target is not finite. A weight clamps to [0, 1], and NaN is
// 0. Nothing allocates, and calls on different poses may run on different threads.
#ifndef OSSA_IK_H
#define OSSA_IK_H

#include <ossa/pose.h>

OSSA_BEGIN_DECLARATIONS

// The most joints that one chain or gaze may have.
#define OSSA_MAX_CHAIN_LENGTH 64

// Turn a joint about its own origin, or move it, in the space of `joints`. Its subtree follows.
OSSA_API void ossa_turn_joint(const ossa_model *model, uint32_t joint, ossa_quat rotation,
                              ossa_pose *pose, ossa_matrix *joints);
OSSA_API void ossa_move_joint(const ossa_model *model, uint32_t joint, ossa_vec3 offset,
                              ossa_pose *pose, ossa_matrix *joints);

// Two bones

// Joints between the three, such as twist bones, keep their place.
typedef struct ossa_limb {
    uint32_t root, middle, end; // hip, knee and ankle, say

    // The middle joint's own axis, about which a positive turn bends the limb. Zero keeps the
    // plane in which the pose has it bent; a straight limb then bends toward the pole.
    ossa_vec3 hinge;
    float min_bend, max_bend; // radians, from 0 (straight) to pi (folded)
} ossa_limb;

// The limb made of `end`, its parent and its grandparent, with no hinge and no limits.
OSSA_API ossa_limb ossa_limb_of(const ossa_model *model, uint32_t end);

typedef struct ossa_limb_goal {
    uint32_t size;
    ossa_vec3 target;
    ossa_vec3 pole; // the direction in which the middle joint points; zero follows the pose

    // The last fraction of the limb's length, over which the end falls behind the target instead
    // of snapping straight. 0.05 suits a leg.
    float softness;
    float weight;
    bool keep_end_rotation; // the hand or foot stays turned as it was

    // The end joint's own, in the space of the matrices, as ossa_matrix_to_transform gives it.
    ossa_quat rotation;
    float rotation_weight; // multiplies `weight`; 0, the default, for no rotation
} ossa_limb_goal;

// Full weight, no pole, no softness and no rotation.
OSSA_DEFAULTS(ossa_limb_goal, ossa_limb_goal_defaults, ossa_limb_goal_fill_defaults);

OSSA_API bool ossa_ik_two_bone(const ossa_model *model, const ossa_limb *limb,
                               const ossa_limb_goal *goal, ossa_pose *pose, ossa_matrix *joints);

// Chains

typedef enum ossa_limit_kind {
    OSSA_LIMIT_NONE,
    OSSA_LIMIT_HINGE,      // turns only about the axis
    OSSA_LIMIT_SWING_TWIST // twists about the axis, which swings inside a cone
} ossa_limit_kind;

// How far a joint may turn from its rest rotation. Angles are radians, from -pi to pi.
typedef struct ossa_joint_limit {
    ossa_limit_kind kind;
    ossa_vec3 axis;             // the joint's own
    float min_angle, max_angle; // about the axis
    float max_swing;            // the cone's half angle
} ossa_joint_limit;

// `rotation` brought inside the limit. Both it and `rest` are relative to the joint's parent.
OSSA_API ossa_quat ossa_limit_rotation(const ossa_joint_limit *limit, ossa_quat rest,
                                       ossa_quat rotation);

typedef struct ossa_chain {
    const uint32_t *joints;         // from the root down; the last reaches
    const ossa_joint_limit *limits; // one for each joint but the last; or NULL
    uint32_t joint_count;
} ossa_chain;

typedef struct ossa_chain_goal {
    uint32_t size;
    ossa_vec3 target;
    float weight;    // limits hold at any weight above 0
    float tolerance; // the fraction of the chain's length that counts as reached
    uint32_t max_iterations;
    ossa_quat rotation; // of the last joint, as in ossa_limb_goal
    float rotation_weight;
} ossa_chain_goal;

// Full weight, a tolerance of 0.001 and 32 iterations.
OSSA_DEFAULTS(ossa_chain_goal, ossa_chain_goal_defaults, ossa_chain_goal_fill_defaults);

// FABRIK spreads the bend along the chain. CCD bends most near the tip.
OSSA_API bool ossa_ik_fabrik(const ossa_model *model, const ossa_chain *chain,
                             const ossa_chain_goal *goal, ossa_pose *pose, ossa_matrix *joints);
OSSA_API bool ossa_ik_ccd(const ossa_model *model, const ossa_chain *chain,
                          const ossa_chain_goal *goal, ossa_pose *pose, ossa_matrix *joints);

// Looking

typedef struct ossa_gaze_joint {
    uint32_t joint;
    float share;     // of the turn, relative to the other joints' shares
    float max_angle; // radians from the pose; the joints after it make up what it lacks
} ossa_gaze_joint;

typedef struct ossa_gaze {
    const ossa_gaze_joint *joints; // from the spine to the head
    uint32_t joint_count;
    ossa_vec3 eye, forward, up; // in the head's own space
} ossa_gaze;

// A gaze from the head's origin, in the direction that the model faces at rest: its left and right
// joints tell that, or else its shape. It borrows `joints`.
OSSA_API ossa_gaze ossa_gaze_of(const ossa_model *model, const ossa_gaze_joint *joints,
                                uint32_t joint_count);

#define OSSA_MAX_FOUND_GAZE_JOINTS 4

// A humanoid's chest, neck and head, or an animal's neck and head, with usual shares and angles.
// The gaze borrows `joints`, which this fills. Fails with OSSA_ERROR_UNSUPPORTED when there is no
// head. `allocator` is for working memory, and may be NULL.
OSSA_API ossa_result ossa_find_gaze(const ossa_model *model, const ossa_allocator *allocator,
                                    ossa_gaze_joint joints[OSSA_MAX_FOUND_GAZE_JOINTS],
                                    ossa_gaze *gaze, ossa_report *report);

typedef struct ossa_gaze_goal {
    uint32_t size;
    ossa_vec3 target;
    ossa_vec3 up; // keeps the head level; zero takes the shortest turn
    float weight;
} ossa_gaze_goal;

// Full weight, with +Y up.
OSSA_DEFAULTS(ossa_gaze_goal, ossa_gaze_goal_defaults, ossa_gaze_goal_fill_defaults);

OSSA_API bool ossa_ik_look_at(const ossa_model *model, const ossa_gaze *gaze,
                              const ossa_gaze_goal *goal, ossa_pose *pose, ossa_matrix *joints);

OSSA_END_DECLARATIONS

#endif
