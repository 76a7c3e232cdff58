#include "viewer/orbit.h"

#define GLIDE_SECONDS 0.12f

viewer_orbit viewer_orbit_around(ossa_bounds subject, float heading) {
    return (viewer_orbit){.heading = heading,
                          .yaw = heading + RENDER_YAW,
                          .pitch = RENDER_PITCH,
                          .zoom = 1,
                          .subject = subject};
}

bool viewer_orbit_follow(viewer_orbit *orbit, ossa_bounds subject, float seconds) {
    ossa_bounds *now = &orbit->subject;
    float gap =
        ossa_vec3_distance(now->min, subject.min) + ossa_vec3_distance(now->max, subject.max);
    bool far = gap > 0.003f * ossa_bounds_diagonal(subject);
    float share = 1 - expf(-seconds / GLIDE_SECONDS);
    *now = far ? (ossa_bounds){ossa_vec3_lerp(now->min, subject.min, share),
                               ossa_vec3_lerp(now->max, subject.max, share)}
               : subject;
    return far;
}

viewer_lens viewer_orbit_lens(const viewer_orbit *orbit, ossa_vec3 ground, ui_rect area) {
    // The distance is found from one fixed side, so that it does not change as the camera turns.
    float aspect = area.width / area.height;
    render_camera fitted = render_camera_fit(orbit->subject, aspect, RENDER_YAW, RENDER_PITCH);
    float distance = orbit->zoom * ossa_vec3_distance(fitted.eye, fitted.target);
    ossa_vec3 backward = render_direction(orbit->yaw, orbit->pitch);
    ossa_vec3 target = ossa_vec3_add(ossa_vec3_add(fitted.target, orbit->pan), ground);
    return (viewer_lens){
        {ossa_vec3_add_scaled(target, backward, distance), target, fitted.field_of_view},
        render_axes_along(ossa_vec3_scale(backward, -1)),
        area};
}

float viewer_lens_unit(const viewer_lens *lens, ossa_vec3 point) {
    float depth = ossa_vec3_dot(ossa_vec3_sub(point, lens->camera.eye), lens->axes.forward);
    return depth * 2 * tanf(lens->camera.field_of_view / 2) / lens->area.height;
}

static ossa_vec2 middle_of(ui_rect area) {
    return (ossa_vec2){area.x + area.width / 2, area.y + area.height / 2};
}

bool viewer_lens_project(const viewer_lens *lens, ossa_vec3 point, ossa_vec2 *place) {
    float unit = viewer_lens_unit(lens, point);
    ossa_vec3 offset = ossa_vec3_sub(point, lens->camera.eye);
    *place = middle_of(lens->area);
    if (!(unit > 0)) {
        return false;
    }
    place->x += ossa_vec3_dot(offset, lens->axes.right) / unit;
    place->y -= ossa_vec3_dot(offset, lens->axes.up) / unit;
    return true;
}

ossa_vec3 viewer_lens_drag(const viewer_lens *lens, ossa_vec3 point, ossa_vec2 movement) {
    float unit = viewer_lens_unit(lens, point);
    return ossa_vec3_add_scaled(ossa_vec3_scale(lens->axes.right, movement.x * unit), lens->axes.up,
                                -movement.y * unit);
}

ossa_vec3 viewer_lens_ray(const viewer_lens *lens, ossa_vec2 place) {
    const render_camera *camera = &lens->camera;
    ossa_vec2 middle = middle_of(lens->area);
    ossa_vec3 aside =
        viewer_lens_drag(lens, camera->target, (ossa_vec2){place.x - middle.x, place.y - middle.y});
    return ossa_vec3_normalize(ossa_vec3_add(ossa_vec3_sub(camera->target, camera->eye), aside),
                               lens->axes.forward);
}
