// A pose in which a model stands, and the way that it then faces: what setting up legs and gazes
// measures. Nothing here allocates.
#ifndef OSSA_RIG_POSTURE_H
#define OSSA_RIG_POSTURE_H

#include "rig/joints.h"
#include <ossa/humanoid.h>

typedef struct ossa_posture {
    const ossa_model *model;
    const ossa_clip *clip; // NULL for the rest pose
    float time;
    ossa_vec3 facing, up; // of unit length, in model space
} ossa_posture;

// It faces +Z when nothing tells otherwise.
ossa_posture ossa_rest_posture(const ossa_model *model);

// The rest pose, unless that lies down or is contorted, as motion capture's often is. Then it is
// the moment of the model's clips at which it stands tallest on both feet.
ossa_posture ossa_humanoid_posture(const ossa_model *model, const ossa_humanoid *body);

ossa_transform ossa_posture_local(const ossa_posture *posture, uint32_t joint);

// In model space.
ossa_matrix ossa_posture_matrix(const ossa_posture *posture, uint32_t joint);

static inline ossa_vec3 ossa_posture_position(const ossa_posture *posture, uint32_t joint) {
    ossa_matrix matrix = ossa_posture_matrix(posture, joint);
    return ossa_origin(&matrix);
}

static inline ossa_vec3 ossa_posture_span(const ossa_posture *posture, uint32_t from, uint32_t to) {
    return ossa_vec3_sub(ossa_posture_position(posture, to), ossa_posture_position(posture, from));
}

// Sets the clip and time to one of a few moments of each of the first clips; false past the last.
bool ossa_posture_at_moment(uint32_t moment, ossa_posture *posture);

// The joint's own axis about which it is bent. If it is straight, bending takes the bone below it
// along `toward`, unless the clips show the opposite.
ossa_vec3 ossa_find_hinge(const ossa_posture *posture, uint32_t above, uint32_t joint,
                          uint32_t below, ossa_vec3 toward);

#endif
