#include "walker.h"

#include "demo/demo.h"
#include <stdlib.h>

#define BLEND_SECONDS 0.5f
enum { HAIR_BONES = 4, HAIR_OBSTACLES = 3 };

static uint32_t joint_named(const walker *w, const char *name) {
    return ossa_model_find_joint(w->model, name);
}

static uint32_t node_named(const walker *w, const char *name) {
    return ossa_model_joint(w->model, joint_named(w, name)).node;
}

static const ossa_clip *clip_named(const walker *w, const char *name) {
    return ossa_model_clip(w->model, ossa_model_find_clip(w->model, name));
}

ossa_vec3 walker_position_of(const walker *w, const char *joint) {
    return ossa_matrix_column(&w->joints[joint_named(w, joint)], 3);
}

// A VRM file would bring its own set-up. A very large ball stands in for the ground.
static ossa_result create_hair(walker *w, ossa_report *report) {
    const ossa_spring_collider colliders[HAIR_OBSTACLES] = {
        {node_named(w, "head"), {0, 0.13f, 0}, {0, 0.13f, 0}, 0.15f},
        {node_named(w, "chest"), {0, -0.1f, 0}, {0, 0.13f, 0}, 0.11f},
        {node_named(w, "root"), {0, -30, 0}, {0, -30, 0}, 30}};
    ossa_spring_bone bones[HAIR_BONES];
    for (uint32_t i = 0; i < HAIR_BONES; i++) {
        uint32_t joint = joint_named(w, "ponytail_1") + i;
        bones[i] = ossa_spring_bone_defaults();
        bones[i].node = ossa_model_joint(w->model, joint).node;
        bones[i].tail = ossa_model_joint(w->model, joint + (i + 1 < HAIR_BONES)).rest.translation;
        bones[i].radius = 0.03f;
        bones[i].stiffness = i == 0 ? 2 : 0.3f;
        bones[i].drag = 0.25f;
        bones[i].gravity.y = -0.3f;
        bones[i].obstacle_count = HAIR_OBSTACLES;
    }
    ossa_spring_setup setup = {.bone_count = HAIR_BONES,
                               .collider_count = HAIR_OBSTACLES,
                               .obstacle_count = HAIR_OBSTACLES,
                               .bones = bones,
                               .colliders = colliders,
                               .obstacles = (const uint32_t[]){0, 1, 2}};
    ossa_result result = ossa_springs_create(w->model, &setup, NULL, &w->hair, report);
    if (result == OSSA_OK) {
        w->swing = ossa_springs_state_init(w->hair, malloc(ossa_springs_state_size(w->hair)));
        w->scratch = malloc(ossa_springs_scratch_size(w->hair));
    }
    return result;
}

static void place_feet(walker *w, float weight, float seconds) {
    ossa_feet_options options = ossa_feet_defaults();
    options.pelvis = joint_named(w, "hips");
    options.legs = w->legs;
    options.leg_count = 2;
    options.cast_ray = world_cast_ray;
    options.weight = weight;
    ossa_place_feet(w->model, &options, &w->placement, seconds, &w->feet, w->pose, w->joints);
}

// The clip travels on its root, so the placement moves on by a stride each time that it loops.
static void walk(walker *w, float seconds) {
    const ossa_clip *clip = clip_named(w, "walk");
    float time = fmodf(w->clock, ossa_clip_describe(clip).duration);
    w->placement.m[2][3] = (w->clock - time) * DEMO_WALK_SPEED;
    w->placement.m[1][3] = world_height(NULL, 0, w->clock * DEMO_WALK_SPEED);
    ossa_sample(&w->context, w->model, clip, time, w->pose);
    ossa_compose(&w->context, w->model, w->pose, &w->placement, w->joints);
    place_feet(w, 1, seconds);
}

ossa_result walker_create(walker *w, const ossa_model *model, const world *around,
                          ossa_report *report) {
    *w = (walker){.model = model,
                  .context = ossa_context_fastest(),
                  .placement = ossa_matrix_identity(),
                  .pose = ossa_pose_init(model, malloc(ossa_pose_size(model))),
                  .fallen = ossa_pose_init(model, malloc(ossa_pose_size(model))),
                  .joints = calloc(ossa_model_joint_count(model), sizeof(ossa_matrix))};
    w->legs[0] = ossa_leg_of(model, joint_named(w, "left_foot"));
    w->legs[1] = ossa_leg_of(model, joint_named(w, "right_foot"));
    w->spine[0] = (ossa_gaze_joint){joint_named(w, "chest"), 1, 0.3f};
    w->spine[1] = (ossa_gaze_joint){joint_named(w, "neck"), 1.5f, 0.5f};
    w->spine[2] = (ossa_gaze_joint){joint_named(w, "head"), 2, 0.7f};
    w->gaze = ossa_gaze_of(model, w->spine, 3);
    w->gaze.eye = ossa_vec3_make(0, 0.12f, 0.1f);
    walk(w, 0);

    ossa_result result = create_hair(w, report);
    if (result == OSSA_OK) {
        result = ossa_ragdoll_create(model, NULL, NULL, &w->ragdoll, report);
    }
    if (result == OSSA_OK) {
        result = ossa_ode_character_create(w->ragdoll, around->physics, around->space, w->joints,
                                           NULL, &w->bodies, report);
    }
    return result;
}

void walker_destroy(walker *w) {
    ossa_ode_character_destroy(w->bodies);
    ossa_ragdoll_destroy(w->ragdoll);
    ossa_springs_destroy(w->hair);
    free(w->scratch);
    free(w->swing);
    free(w->joints);
    free(w->fallen);
    free(w->pose);
}

static void begin(walker *w, walker_phase phase) {
    w->phase = phase;
    w->clock = 0;
}

void walker_go_limp(walker *w) {
    ossa_ode_release(w->bodies, OSSA_NONE, 0);
    begin(w, FALLING);
}

// Moves the placement under the fallen body, and keeps the body's pose within that placement.
static void start_getting_up(walker *w, const ossa_body_state *bodies) {
    ossa_vec3 hips = bodies[0].frame.position;
    ossa_sample(&w->context, w->model, clip_named(w, "get_up"), 0, w->fallen);
    ossa_compose(&w->context, w->model, w->fallen, NULL, w->joints);
    ossa_ragdoll_match_placement(w->ragdoll, bodies, w->joints, world_height(NULL, hips.x, hips.z),
                                 &w->placement);
    ossa_ragdoll_write_pose(w->ragdoll, bodies, &w->placement, w->fallen, w->joints);
    ossa_ode_animate(w->bodies, OSSA_NONE);
    begin(w, GETTING_UP);
}

static float ease(float amount) {
    amount = ossa_clamp(amount, 0, 1);
    return amount * amount * (3 - 2 * amount);
}

static void get_up(walker *w, float seconds) {
    const ossa_clip *clip = clip_named(w, "get_up");
    ossa_pose_layer fallen = {w->fallen, 1 - ease(w->clock / BLEND_SECONDS), NULL};
    ossa_sample(&w->context, w->model, clip, w->clock, w->pose);
    ossa_blend_override(&w->context, &fallen, w->pose);
    ossa_compose(&w->context, w->model, w->pose, &w->placement, w->joints);
    place_feet(w, 1 - fallen.weight, seconds);
    if (w->clock >= ossa_clip_describe(clip).duration) {
        begin(w, STANDING);
    }
}

static void stand(walker *w, float seconds) {
    ossa_sample(&w->context, w->model, clip_named(w, "idle"), w->clock, w->pose);
    ossa_compose(&w->context, w->model, w->pose, &w->placement, w->joints);
    place_feet(w, 1, seconds);
}

void walker_before_physics(walker *w, ossa_vec3 look_at, float seconds) {
    w->clock += seconds;
    if (w->phase == FALLING) {
        return;
    }
    (w->phase == WALKING ? walk : w->phase == GETTING_UP ? get_up : stand)(w, seconds);

    ossa_gaze_goal goal = ossa_gaze_goal_defaults();
    goal.target = look_at;
    goal.weight = w->phase == GETTING_UP ? 0 : ease(w->clock / BLEND_SECONDS);
    ossa_ik_look_at(w->model, &w->gaze, &goal, w->pose, w->joints);
    ossa_ode_follow(w->bodies, w->joints, seconds);
}

void walker_after_physics(walker *w, float seconds) {
    if (w->phase == FALLING) {
        ossa_body_state bodies[OSSA_MAX_BODIES];
        ossa_ode_read_bodies(w->bodies, bodies);

        // The springs want an animated pose to swing from, not their own last result.
        ossa_sample(&w->context, w->model, clip_named(w, "get_up"), 0, w->pose);
        if (ossa_ode_is_still(w->bodies)) {
            start_getting_up(w, bodies);
        }
        ossa_ragdoll_write_pose(w->ragdoll, bodies, &w->placement, w->pose, w->joints);
    }
    ossa_springs_update(w->hair, NULL, seconds, w->swing, w->pose, w->joints, w->scratch);
}
