// Fits a humanoid skeleton to a bare mesh. Link ossa::bind.
#ifndef OSSA_FIT_H
#define OSSA_FIT_H

#include <ossa/scene.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_fit_marker {
    const char *joint; // as VRM names it, such as "leftLowerArm"
    ossa_vec3 place;   // in the scene's space
} ossa_fit_marker;

// Gives a new scene that holds only a skeleton, which stands in the meshes of `scene`: pass it to
// ossa_bind_add_skeleton. The figure must be in a T or an A pose with its legs apart, and stand
// along an axis. Joints have VRM's names, the scene's axes, and no fingers. A marker pins its
// joint, and its twin and the joints that hang on it follow. Warns of joints that are in doubt, and
// fails with OSSA_ERROR_UNSUPPORTED on a shape without two legs and two arms.
OSSA_API ossa_result ossa_fit_humanoid(ossa_scene *scene, const ossa_fit_marker *markers,
                                       uint32_t marker_count, ossa_scene **skeleton,
                                       ossa_report *report);

OSSA_END_DECLARATIONS

#endif
