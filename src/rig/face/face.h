// A face's set-up, bound to a model's curves and joints.
#ifndef OSSA_RIG_FACE_FACE_H
#define OSSA_RIG_FACE_FACE_H

#include "base/memory.h"
#include <ossa/face.h>

typedef enum ossa_expression_group {
    OSSA_GROUP_BLINKS,
    OSSA_GROUP_LOOKS,
    OSSA_GROUP_VOWELS,
    OSSA_GROUP_NONE
} ossa_expression_group;

enum { OSSA_LOOK_LEFT, OSSA_LOOK_RIGHT, OSSA_LOOK_DOWN, OSSA_LOOK_UP, OSSA_LOOK_COUNT };

typedef struct ossa_bound_expression {
    uint32_t curve;
    ossa_expression_group group;
    uint32_t overrides[OSSA_GROUP_NONE];
    bool binary;
} ossa_bound_expression;

// The directions of the character at rest, in one joint's own space.
typedef struct ossa_face_axes {
    ossa_vec3 left, up, forward;
} ossa_face_axes;

struct ossa_face {
    ossa_arena arena;
    const ossa_model *model;
    uint32_t expression_count, bind_count;
    ossa_bound_expression *expressions; // those that have a curve
    ossa_expression_bind *binds;        // with curves for `expression`, and for a morph's `target`

    ossa_eyes eyes;                              // with joints for its nodes
    uint32_t yaw, pitch, looks[OSSA_LOOK_COUNT]; // curves; a look may be OSSA_NONE
    ossa_face_axes head_axes, socket_axes[2];    // the second are in the eyes' parents
};

ossa_result ossa_check_face_setup(const ossa_face_setup *setup, ossa_report *report);

// Fills in the axes, or fixes the eyes when the model lacks what they need.
void ossa_bind_eyes(ossa_face *face, const ossa_eyes *eyes);

// Adds what the gaze gives to the looks' curves.
void ossa_express_gaze(const ossa_face *face, float *curves);

#endif
