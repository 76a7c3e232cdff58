// The camera. It keeps a subject in view, and the user turns, pans and zooms it from there.
#ifndef VIEWER_ORBIT_H
#define VIEWER_ORBIT_H

#include "render/camera.h"
#include "viewer/ui/ui.h"

typedef struct viewer_orbit {
    float heading;    // of the model's front
    float yaw, pitch; // radians
    float zoom;       // the distance, as a share of the one that shows all of the subject
    ossa_vec3 pan;
    ossa_bounds subject; // relative to the character's ground point
} viewer_orbit;

viewer_orbit viewer_orbit_around(ossa_bounds subject, float heading);

// Glides toward another subject. Returns false once it has arrived.
bool viewer_orbit_follow(viewer_orbit *orbit, ossa_bounds subject, float seconds);

// A camera, and the part of the window that it fills.
typedef struct viewer_lens {
    render_camera camera;
    render_axes axes;
    ui_rect area;
} viewer_lens;

viewer_lens viewer_orbit_lens(const viewer_orbit *orbit, ossa_vec3 ground, ui_rect area);

// False for a point behind the camera.
bool viewer_lens_project(const viewer_lens *lens, ossa_vec3 point, ossa_vec2 *place);

// The unit direction from the eye through a place in the window.
ossa_vec3 viewer_lens_ray(const viewer_lens *lens, ossa_vec2 place);

// How long one of the window's units is, as far away as `point`.
float viewer_lens_unit(const viewer_lens *lens, ossa_vec3 point);

// The move that carries `point` along with the mouse.
ossa_vec3 viewer_lens_drag(const viewer_lens *lens, ossa_vec3 point, ossa_vec2 movement);

#endif
