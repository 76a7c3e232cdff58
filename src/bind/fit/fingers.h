// A hand's fingers, where the mesh has five.
#ifndef OSSA_BIND_FIT_FINGERS_H
#define OSSA_BIND_FIT_FINGERS_H

#include "bind/surface.h"

typedef struct ossa_hand {
    bool has_fingers;
    ossa_vec3 joints[5][3]; // from the thumb to the little finger, and from the palm out
} ossa_hand;

// Places are in the surface's space.
ossa_result ossa_find_fingers(ossa_bind_job *job, const ossa_surface *surface, ossa_vec3 elbow,
                              ossa_vec3 wrist, ossa_hand *hand);

#endif
