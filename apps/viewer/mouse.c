// The mouse in the picture: the camera, choosing a joint, its rings and the IK target.
#include "viewer/controls.h"

#include <ossa/raycast.h>

enum { RING_SPANS = 48, TARGET_COLOR = 0xFF5DA2, HELD_COLOR = 0xFFD2E6 };

static const uint32_t RING_COLORS[] = {0xE5484D, 0x2FA84F, 0x3B7BF5};

// In the window's units.
static float ring_radius(void) {
    return 3.4f * ui_em();
}

static float grab_distance(void) {
    return 0.6f * ui_em();
}

static float distance_between(ossa_vec2 a, ossa_vec2 b) {
    return hypotf(a.x - b.x, a.y - b.y);
}

static ossa_vec3 axis_of(int index) {
    return ossa_vec3_make((float)(index == 0), (float)(index == 1), (float)(index == 2));
}

// The ring about one of the joint's own axes. Later points lie the way that a positive turn goes.
static bool ring_point(const viewer_lens *lens, const ossa_matrix *joint, int ring, int index,
                       ossa_vec2 *place) {
    ossa_quat turn =
        ossa_quat_from_axis_angle(axis_of(ring), 2 * OSSA_PI * (float)index / RING_SPANS);
    ossa_vec3 spoke =
        ossa_matrix_apply_vector(joint, ossa_quat_rotate(turn, axis_of((ring + 1) % 3)));
    ossa_vec3 center = ossa_matrix_column(joint, 3);
    float radius = ring_radius() * viewer_lens_unit(lens, center);
    return viewer_lens_project(
        lens, ossa_vec3_add_scaled(center, ossa_vec3_normalize(spoke, axis_of(ring)), radius),
        place);
}

// The selected joint has rings, unless IK or physics has charge of it.
static bool has_rings(const viewer_session *session) {
    const viewer_actor *actor = session->actor;
    uint32_t joint = session->settings.joint;
    return joint != OSSA_NONE && joint != actor->reach.joint && !actor->physics;
}

static const ossa_matrix *ringed_joint(const viewer_session *session) {
    return has_rings(session) ? &session->actor->joints[session->settings.joint] : NULL;
}

static ossa_vec3 target_of(const viewer_actor *actor) {
    return ossa_vec3_add(actor->playback.ground.translation, actor->reach.target);
}

static bool find_target(const viewer_actor *actor, const viewer_lens *lens, ossa_vec2 *place) {
    return actor->reach.joint != OSSA_NONE && !actor->physics &&
           viewer_lens_project(lens, target_of(actor), place);
}

static bool grab_ring(const ossa_matrix *joint, const viewer_lens *lens, ossa_vec2 mouse,
                      viewer_controls *controls) {
    float nearest = grab_distance();
    for (int ring = 0; joint && ring < 3; ring++) {
        for (int i = 0; i < RING_SPANS; i++) {
            ossa_vec2 from;
            ossa_vec2 to;
            if (!ring_point(lens, joint, ring, i, &from) ||
                !ring_point(lens, joint, ring, i + 1, &to) ||
                distance_between(from, mouse) >= nearest || distance_between(from, to) == 0) {
                continue;
            }
            nearest = distance_between(from, mouse);
            float length = distance_between(from, to);
            controls->ring = ring;
            controls->tangent = (ossa_vec2){(to.x - from.x) / length, (to.y - from.y) / length};
        }
    }
    return nearest < grab_distance();
}

static viewer_grip grab(const viewer_session *session, viewer_controls *controls,
                        const viewer_lens *lens, const ui_mouse *mouse) {
    if (!mouse->pressed[UI_LEFT] || mouse->shift) {
        return VIEWER_GRIP_PAN;
    }
    ossa_vec2 target;
    if (find_target(session->actor, lens, &target) &&
        distance_between(target, mouse->position) < 2 * grab_distance()) {
        return VIEWER_GRIP_TARGET;
    }
    return grab_ring(ringed_joint(session), lens, mouse->position, controls) ? VIEWER_GRIP_RING
                                                                             : VIEWER_GRIP_ORBIT;
}

static void drag(viewer_session *session, const viewer_controls *controls, const viewer_lens *lens,
                 ossa_vec2 movement) {
    viewer_orbit *orbit = &session->orbit;
    viewer_actor *actor = session->actor;
    if (controls->grip == VIEWER_GRIP_ORBIT && controls->dragged > grab_distance() / 2) {
        float rate = 0.12f / ui_em();
        orbit->yaw -= rate * movement.x;
        orbit->pitch = ossa_clamp(orbit->pitch + rate * movement.y, -1.5f, 1.5f);
    } else if (controls->grip == VIEWER_GRIP_PAN) {
        orbit->pan =
            ossa_vec3_sub(orbit->pan, viewer_lens_drag(lens, lens->camera.target, movement));
    } else if (controls->grip == VIEWER_GRIP_TARGET) {
        actor->reach.target =
            ossa_vec3_add(actor->reach.target, viewer_lens_drag(lens, target_of(actor), movement));
    } else if (controls->grip == VIEWER_GRIP_RING && ringed_joint(session)) {
        float along = movement.x * controls->tangent.x + movement.y * controls->tangent.y;
        ossa_quat *turn = &actor->turns[session->settings.joint];
        *turn = ossa_quat_normalize(ossa_quat_mul(
            *turn, ossa_quat_from_axis_angle(axis_of(controls->ring), along / ring_radius())));
    }
}

// A joint that is drawn under the mouse, or else the one that moves the skin there most.
static uint32_t pick_joint(const viewer_session *session, const viewer_lens *lens,
                           ossa_vec2 mouse) {
    const viewer_actor *actor = session->actor;
    const ossa_model *model = session->document->model;
    bool drawn = session->settings.overlays[VIEWER_BONES] || session->document->triangle_count == 0;
    uint32_t picked = OSSA_NONE;
    float nearest = 1.5f * grab_distance();
    for (uint32_t joint = 0; drawn && joint < ossa_model_joint_count(model); joint++) {
        ossa_vec2 place;
        if (viewer_lens_project(lens, ossa_matrix_column(&actor->joints[joint], 3), &place) &&
            distance_between(place, mouse) <= nearest) {
            nearest = distance_between(place, mouse);
            picked = joint;
        }
    }
    ossa_raycast_job job = ossa_raycast_defaults();
    job.origin = lens->camera.eye;
    job.direction = viewer_lens_ray(lens, mouse);
    job.palette = actor->palette;
    job.curves = ossa_pose_curves(actor->pose);
    job.skinning = session->settings.skinning;
    ossa_ray_hit hit = {.joint = picked};
    if (picked == OSSA_NONE) {
        ossa_raycast(&actor->playback.context, model, &job, &hit, session->scene.scratch);
    }
    return hit.joint;
}

static void click(viewer_session *session, viewer_controls *controls, const viewer_lens *lens,
                  ossa_vec2 mouse) {
    viewer_physics *physics = session->actor->physics;
    if (!physics || !viewer_physics_push(physics, lens->camera.eye, viewer_lens_ray(lens, mouse))) {
        session->settings.joint = pick_joint(session, lens, mouse);
        controls->reveal_joint = true;
    }
}

void viewer_handle_mouse(viewer_session *session, viewer_controls *controls,
                         const viewer_lens *lens) {
    ui_mouse mouse = ui_read_mouse();
    bool pressed = mouse.pressed[UI_LEFT] || mouse.pressed[UI_RIGHT] || mouse.pressed[UI_MIDDLE];
    bool down = mouse.down[UI_LEFT] || mouse.down[UI_RIGHT] || mouse.down[UI_MIDDLE];
    if (!mouse.taken) {
        session->orbit.zoom =
            ossa_clamp(session->orbit.zoom * powf(0.87f, mouse.wheel), 0.005f, 20);
    }
    if (controls->grip == VIEWER_GRIP_NONE) {
        controls->dragged = 0;
        controls->grip =
            pressed && !mouse.taken ? grab(session, controls, lens, &mouse) : VIEWER_GRIP_NONE;
        return;
    }
    controls->dragged += hypotf(mouse.movement.x, mouse.movement.y);
    drag(session, controls, lens, mouse.movement);
    if (!down && controls->grip == VIEWER_GRIP_ORBIT && controls->dragged <= grab_distance() / 2) {
        click(session, controls, lens, mouse.position);
    }
    controls->grip = down ? controls->grip : VIEWER_GRIP_NONE;
}

static void draw_rings(const ossa_matrix *joint, const viewer_controls *controls,
                       const viewer_lens *lens) {
    for (int ring = 0; ring < 3; ring++) {
        bool held = controls->grip == VIEWER_GRIP_RING && controls->ring == ring;
        for (int i = 0; i < RING_SPANS; i++) {
            ossa_vec2 from;
            ossa_vec2 to;
            if (ring_point(lens, joint, ring, i, &from) &&
                ring_point(lens, joint, ring, i + 1, &to)) {
                ui_draw_line(from, to, RING_COLORS[ring], (held ? 0.3f : 0.17f) * ui_em());
            }
        }
    }
}

void viewer_draw_handles(const viewer_session *session, const viewer_controls *controls,
                         const viewer_lens *lens) {
    const viewer_actor *actor = session->actor;
    uint32_t joint = session->settings.joint;
    float em = ui_em();
    ossa_vec2 place;
    if (has_rings(session)) {
        draw_rings(ringed_joint(session), controls, lens);
    }
    if (joint != OSSA_NONE &&
        viewer_lens_project(lens, ossa_matrix_column(&actor->joints[joint], 3), &place)) {
        char buffer[VIEWER_LABEL_CAPACITY];
        const char *name = ossa_model_joint(session->document->model, joint).name;
        ui_draw_dot(place, 0.27f * em, 0xFFFFFF);
        float aside = has_rings(session) ? ring_radius() + em / 2 : 1.2f * em;
        ui_draw_label((ossa_vec2){place.x + aside, place.y - 0.65f * em},
                      viewer_label(name, "joint", joint, buffer));
    }
    ossa_vec2 target;
    if (find_target(actor, lens, &target)) {
        if (viewer_lens_project(lens, ossa_matrix_column(&actor->joints[actor->reach.joint], 3),
                                &place)) {
            ui_draw_line(place, target, TARGET_COLOR, 0.12f * em);
        }
        ui_draw_dot(target, 0.55f * em,
                    controls->grip == VIEWER_GRIP_TARGET ? HELD_COLOR : TARGET_COLOR);
    }
}
