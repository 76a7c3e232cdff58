// A perspective camera whose up is +Y.
#ifndef RENDER_CAMERA_H
#define RENDER_CAMERA_H

#include <ossa/math.h>

// Radians: a little from the side and from above.
#define RENDER_YAW 0.45f
#define RENDER_PITCH 0.18f
#define RENDER_CROWD_PITCH 0.42f

typedef struct render_camera {
    ossa_vec3 eye, target;
    float field_of_view; // radians, from the bottom of the picture to the top
} render_camera;

// Unit vectors. The camera looks along `forward`.
typedef struct render_axes {
    ossa_vec3 right, up, forward;
} render_axes;

render_axes render_axes_along(ossa_vec3 forward);

// The unit vector from a target to an eye that is turned and raised as below.
ossa_vec3 render_direction(float yaw, float pitch);

// Looks at the middle of `subject` from as near as shows all of it. `yaw` turns the eye from +Z
// toward +X and `pitch` raises it, in radians. An empty box or a point counts as a unit cube.
render_camera render_camera_fit(ossa_bounds subject, float aspect, float yaw, float pitch);

// The part of a wide scene, such as a crowd, that is near enough to the target to need shadows.
ossa_bounds render_camera_surroundings(const render_camera *camera, ossa_bounds scene);

ossa_bounds render_move_bounds(ossa_bounds bounds, ossa_vec3 offset);

// The box itself when it is finite and has a size, and otherwise a unit cube.
ossa_bounds render_usable_bounds(ossa_bounds bounds);

#endif
