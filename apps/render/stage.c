// From a frame's camera and focus to what the shaders read.
#include "render/renderer.h"

#include <string.h>

// High, in front of a character and to its right.
static const ossa_vec3 TO_LIGHT = {-0.33f, 0.74f, 0.586f};

// The near plane, as a share of the distance to the camera's target.
#define NEAR_SHARE 0.01f

// The width of a shadow's edge, as a share of a character's size.
#define PENUMBRA_SHARE 0.008f

render_frame render_frame_around(ossa_bounds subject, float aspect) {
    subject = render_usable_bounds(subject);
    float size = ossa_bounds_diagonal(subject);
    return (render_frame){
        .camera = render_camera_fit(subject, aspect, RENDER_YAW, RENDER_PITCH),
        .focus = subject,
        .poses = ossa_vulkan_poses_defaults(),
        .floor = true,
        .ray_samples = 16,
        .floor_height = subject.min.y,
        .floor_tile = exp2f(roundf(log2f(size / 4))),
    };
}

void render_fit_tiles(render_frame *frame, ossa_vec3 travel) {
    float distance = fmaxf(fabsf(travel.x), fabsf(travel.z));
    float tile_count = roundf(distance / frame->floor_tile);
    if (tile_count >= 1) {
        frame->floor_tile = distance / tile_count;
    }
}

static ossa_vec4 widen(ossa_vec3 v, float w) {
    return (ossa_vec4){v.x, v.y, v.z, w};
}

// A row that measures along `axis` from `origin`.
static void set_row(float row[4], ossa_vec3 axis, float scale, ossa_vec3 origin) {
    ossa_vec3 scaled = ossa_vec3_scale(axis, scale);
    ossa_vec4 values = widen(scaled, -ossa_vec3_dot(scaled, origin));
    memcpy(row, &values, sizeof values);
}

// Depth is 1 at the near plane and 0 infinitely far away, which keeps its precision even.
static void set_camera(render_stage *stage, const render_camera *camera, ossa_vec3 eye,
                       float aspect) {
    ossa_vec3 sight = ossa_vec3_sub(camera->target, camera->eye);
    render_axes axes = render_axes_along(sight);
    float slope = tanf(camera->field_of_view / 2);
    set_row(stage->camera_projection[0], axes.right, 1 / (slope * aspect), eye);
    set_row(stage->camera_projection[1], axes.up, -1 / slope, eye);
    stage->camera_projection[2][3] = NEAR_SHARE * ossa_vec3_length(sight) / stage->origin.w;
    set_row(stage->camera_projection[3], axes.forward, 1, eye);
    stage->eye = widen(eye, 1);
    stage->right = widen(ossa_vec3_scale(axes.right, slope * aspect), 0);
    stage->up = widen(ossa_vec3_scale(axes.up, slope), 0);
    stage->forward = widen(axes.forward, 0);
}

static void set_light(render_stage *stage, float heading) {
    const float reach = 1.15f;
    ossa_quat turn = ossa_quat_from_axis_angle(ossa_vec3_make(0, 1, 0), heading);
    render_axes axes = render_axes_along(ossa_quat_rotate(turn, ossa_vec3_scale(TO_LIGHT, -1)));
    ossa_vec3 near = ossa_vec3_scale(axes.forward, -2 * reach);
    set_row(stage->light_projection[0], axes.right, 1 / reach, near);
    set_row(stage->light_projection[1], axes.up, -1 / reach, near);
    set_row(stage->light_projection[2], axes.forward, 1 / (4 * reach), near);
    stage->light_projection[3][3] = 1;
    stage->to_light = widen(ossa_vec3_scale(axes.forward, -1), 0);
}

render_stage render_set_stage(const render_renderer *renderer, const render_frame *frame) {
    ossa_bounds focus = render_usable_bounds(frame->focus);
    ossa_vec3 origin = ossa_vec3_lerp(focus.min, focus.max, 0.5f);
    float unit = ossa_bounds_diagonal(focus) / 2;
    float tile = frame->floor_tile > 0 ? frame->floor_tile : unit;

    // In a crowd the focus is much larger than the things that cast shadows.
    float rest_size = ossa_bounds_diagonal(ossa_model_rest_bounds(renderer->model)) / unit;
    float subject_size =
        render_character_count(renderer, frame) > 1 ? ossa_clamp(rest_size, 0.001f, 2) : 2;
    render_stage stage = {
        .origin = widen(origin, unit),
        .backdrop = RENDER_BACKDROP,
        .tile_offset = {fmodf(origin.x, tile) / unit, fmodf(origin.z, tile) / unit},
        .tile_size = tile / unit,
        // A little lower, so that a flat model lying on it shows.
        .floor_height = (frame->floor_height - origin.y) / unit - 0.0005f * subject_size,
        .shadow_blur = fmaxf(PENUMBRA_SHARE * subject_size / 2, 0.0006f),
        .subject_size = subject_size,
        .has_floor = frame->floor,
    };
    ossa_vec3 eye = ossa_vec3_scale(ossa_vec3_sub(frame->camera.eye, origin), 1 / unit);
    set_camera(&stage, &frame->camera, eye,
               (float)renderer->options.width / (float)renderer->options.height);
    set_light(&stage, frame->heading);
    return stage;
}
