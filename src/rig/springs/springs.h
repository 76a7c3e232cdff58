// A spring set-up, checked and ordered for the simulation, and one character's state.
#ifndef OSSA_RIG_SPRINGS_SPRINGS_H
#define OSSA_RIG_SPRINGS_SPRINGS_H

#include "base/memory.h"
#include "rig/joints.h"
#include <ossa/springs.h>

// A joint that the simulation reads: a bone, a tail, a collider's, a centre, or one above those.
// Its holder is the nearest bone at or above it, whose swing moves it.
typedef struct ossa_spring_node {
    uint32_t joint;
    uint32_t parent; // a node, or OSSA_NONE
    uint32_t holder; // a bone, or OSSA_NONE
} ossa_spring_node;

typedef struct ossa_sprung_joint {
    ossa_spring_bone bone;
    uint32_t joint, subtree_end;
    uint32_t parent;    // the nearest bone above it, or OSSA_NONE
    uint32_t top;       // the first bone of its chain
    uint32_t tail_node; // OSSA_NONE when no joint is at its tail
    uint32_t center;    // among the centres, or OSSA_NONE
    float rest_length;  // metres
} ossa_sprung_joint;

typedef struct ossa_joint_collider {
    ossa_spring_collider shape;
    ossa_collider_kind kind;
    uint32_t node, holder;
    uint32_t joint;
    float rest_scale;
} ossa_joint_collider;

struct ossa_springs {
    ossa_arena arena; // holds this struct too
    const ossa_model *model;
    uint32_t node_count, bone_count, collider_count, center_count;
    ossa_spring_node *nodes;  // in the joints' order
    ossa_sprung_joint *bones; // likewise
    ossa_joint_collider *colliders;
    uint32_t *centers; // nodes
    uint32_t *obstacles;
    uint32_t *order; // of the bones in a step: chains that hold colliders come first
    bool tangled;    // even so, some bone meets a collider whose holder comes after it
};

// The set-up that a model carries, checked; empty when it has none.
ossa_result ossa_own_spring_setup(const ossa_model *model, ossa_spring_setup *setup,
                                  ossa_report *report);
ossa_result ossa_check_spring_setup(uint32_t node_count, const ossa_spring_setup *setup,
                                    ossa_report *report);

// A bone takes such a collider along, and so can never leave it.
static inline bool ossa_carries_collider(const ossa_sprung_joint *bone,
                                         const ossa_joint_collider *collider) {
    return collider->joint >= bone->joint && collider->joint < bone->subtree_end;
}

static inline float ossa_scale_of(const ossa_matrix *m) {
    return ossa_vec3_length(ossa_matrix_column(m, 0));
}

// The state. The simulation's space has the world's axes, and its origin at the placement's.

// A collider's axis, or a plane's point and normal.
typedef struct ossa_segment {
    ossa_vec3 start, span;
} ossa_segment;

typedef struct ossa_bone_state {
    ossa_vec3 tail, previous_tail;
    ossa_quat turn;   // from the animation, in the bone's own space; zero until it has started
    ossa_matrix link; // at the last update: the animated bone, in its parent bone's turned space
} ossa_bone_state;

// It is followed by each bone's state, each collider's last segment and each centre's last matrix.
struct ossa_springs_state {
    uint32_t remembers; // the last update's links, segments and centres
    uint32_t teleports; // in the next update
    float unspent;      // the fraction of a step by which the simulation is behind
    ossa_vec3 origin;   // the last placement's
    ossa_vec3 rounding; // from that to where the character is thought to have been
    ossa_vec3 velocity;
};

// Collisions

// A bone in the simulation's space. Its tail is a ball.
typedef struct ossa_swinging_bone {
    ossa_vec3 start, direction;
    float length, radius;
} ossa_swinging_bone;

// Turns the bone just far enough that its tail is on the right side of the collider.
void ossa_avoid_collider(ossa_collider_kind kind, ossa_segment axis, float radius,
                         ossa_swinging_bone *bone);

#endif
