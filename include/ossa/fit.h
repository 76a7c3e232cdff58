// Fits a skeleton to a bare mesh. Link ossa::bind.
#ifndef OSSA_FIT_H
#define OSSA_FIT_H

#include <ossa/scene.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_fit_marker {
    const char *joint; // as the template names it, or else VRM: "leftLowerArm"
    ossa_vec3 place;   // in the scene's space
} ossa_fit_marker;

// Gives a new scene that holds only a skeleton, which stands in the meshes of `scene`: pass it to
// ossa_bind_add_skeleton. The figure must be in a T or an A pose with its legs apart, and stand
// along an axis. Joints have VRM's names and the scene's axes. A hand of one piece with five
// fingers gets theirs. A marker pins its joint, and its twin and the joints that hang on it follow.
// Warns of joints that are in doubt, and fails with OSSA_ERROR_UNSUPPORTED on a shape without two
// legs and two arms.
OSSA_API ossa_result ossa_fit_humanoid(ossa_scene *scene, const ossa_fit_marker *markers,
                                       uint32_t marker_count, ossa_scene **skeleton,
                                       ossa_report *report);

// Moves the joints of `rig`, a skinned character, into the meshes of `scene`, and changes its clips
// to suit: then pass it to ossa_bind_add_skeleton. The two must be of one kind, in much the same
// pose, and face the same way; otherwise it fails with OSSA_ERROR_UNSUPPORTED. Warns of joints
// around which the shapes differ.
OSSA_API ossa_result ossa_fit_template(ossa_scene *scene, ossa_scene *rig,
                                       const ossa_fit_marker *markers, uint32_t marker_count,
                                       ossa_report *report);

OSSA_END_DECLARATIONS

#endif
