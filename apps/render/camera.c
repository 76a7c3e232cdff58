#include "render/camera.h"

#define FIELD_OF_VIEW 0.5f
#define MARGIN 1.06f

render_axes render_axes_along(ossa_vec3 forward) {
    render_axes axes = {.forward = ossa_vec3_normalize(forward, ossa_vec3_make(0, 0, -1))};
    axes.right = ossa_vec3_normalize(ossa_vec3_cross(axes.forward, ossa_vec3_make(0, 1, 0)),
                                     ossa_vec3_make(1, 0, 0));
    axes.up = ossa_vec3_cross(axes.right, axes.forward);
    return axes;
}

ossa_vec3 render_direction(float yaw, float pitch) {
    return ossa_vec3_make(sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch));
}

ossa_bounds render_usable_bounds(ossa_bounds bounds) {
    float size = ossa_bounds_diagonal(bounds);
    if (size > 0 && isfinite(size)) {
        return bounds;
    }
    ossa_vec3 base = isfinite(ossa_vec3_length(bounds.min)) ? bounds.min : ossa_vec3_make(0, 0, 0);
    return (ossa_bounds){ossa_vec3_add(base, ossa_vec3_make(-0.5f, 0, -0.5f)),
                         ossa_vec3_add(base, ossa_vec3_make(0.5f, 1, 0.5f))};
}

render_camera render_camera_fit(ossa_bounds subject, float aspect, float yaw, float pitch) {
    subject = render_usable_bounds(subject);
    ossa_vec3 middle = ossa_vec3_lerp(subject.min, subject.max, 0.5f);
    ossa_vec3 half = ossa_vec3_sub(subject.max, middle);
    ossa_vec3 backward = render_direction(yaw, pitch);
    render_axes axes = render_axes_along(ossa_vec3_scale(backward, -1));

    float slope = tanf(FIELD_OF_VIEW / 2) / MARGIN;
    float distance = 0;
    for (int i = 0; i < 8; i++) {
        ossa_vec3 corner = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                            i & 4 ? half.z : -half.z};
        float spread = fmaxf(fabsf(ossa_vec3_dot(corner, axes.right)) / aspect,
                             fabsf(ossa_vec3_dot(corner, axes.up)));
        distance = fmaxf(distance, spread / slope + ossa_vec3_dot(corner, backward));
    }
    return (render_camera){ossa_vec3_add_scaled(middle, backward, distance), middle, FIELD_OF_VIEW};
}

ossa_bounds render_camera_surroundings(const render_camera *camera, ossa_bounds scene) {
    float reach = 0.7f * ossa_vec3_distance(camera->eye, camera->target);
    ossa_vec3 middle = ossa_vec3_max(scene.min, ossa_vec3_min(scene.max, camera->target));
    ossa_bounds near = render_move_bounds(
        (ossa_bounds){{-reach, -INFINITY, -reach}, {reach, INFINITY, reach}}, middle);
    return (ossa_bounds){ossa_vec3_max(scene.min, near.min), ossa_vec3_min(scene.max, near.max)};
}

ossa_bounds render_move_bounds(ossa_bounds bounds, ossa_vec3 offset) {
    return (ossa_bounds){ossa_vec3_add(bounds.min, offset), ossa_vec3_add(bounds.max, offset)};
}
