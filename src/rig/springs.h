// A spring set-up, checked and ordered for the simulation.
#ifndef OSSA_RIG_SPRINGS_H
#define OSSA_RIG_SPRINGS_H

#include "base/memory.h"
#include "rig/joints.h"
#include <ossa/springs.h>

typedef struct ossa_sprung_joint {
    ossa_spring_bone bone;
    uint32_t joint;
    uint32_t parent;      // the nearest sprung joint above it, or OSSA_NONE
    uint32_t subtree_end; // set only when it has no such parent
    uint32_t center;      // a carrier, or OSSA_NONE
    uint32_t anchor;      // the carrier at the top of its chain
    float rest_length;    // metres
} ossa_sprung_joint;

typedef struct ossa_joint_collider {
    ossa_spring_collider shape;
    uint32_t joint;
    float rest_scale;
} ossa_joint_collider;

// A joint whose movement can carry a swing along.
typedef struct ossa_carrier {
    uint32_t joint;
    bool is_center, is_anchor;
} ossa_carrier;

struct ossa_springs {
    ossa_arena arena; // holds this struct too
    const ossa_model *model;
    uint32_t bone_count, collider_count, carrier_count;
    ossa_sprung_joint *bones; // parents first
    ossa_joint_collider *colliders;
    ossa_carrier *carriers;
    uint32_t *obstacles;
};

// The set-up that a model carries, checked; empty when it has none.
ossa_result ossa_own_spring_setup(const ossa_model *model, ossa_spring_setup *setup,
                                  ossa_report *report);

static inline float ossa_scale_of(const ossa_matrix *m) {
    return ossa_vec3_length(ossa_matrix_column(m, 0));
}

#endif
