// Feet, springs and the ragdoll's mapping, on one frame after another of the demo character's walk.
// Each frame starts from a copy of the animated pose, whose time is included.
#include "solves.h"

#include <ossa/feet.h>
#include <ossa/ragdoll.h>
#include <ossa/springs.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 60, HAIR_BONES = 4 };

typedef struct walk {
    ossa_model *model;
    size_t pose_size, joint_count;
    uint8_t *poses;      // the one being changed, and then each frame's
    ossa_matrix *joints; // likewise
    void (*update)(struct walk *w, ossa_pose *pose);

    ossa_leg legs[2];
    ossa_feet_options feet;
    ossa_feet_state feet_state;
    ossa_springs *springs;
    ossa_springs_state *swing;
    void *scratch;
    ossa_ragdoll *ragdoll;
    ossa_body_state bodies[OSSA_MAX_BODIES];
} walk;

static bool cast_at_slope(void *user, ossa_vec3 origin, ossa_vec3 direction, float length,
                          ossa_ground_hit *hit) {
    (void)user, (void)direction, (void)length;
    *hit = (ossa_ground_hit){{origin.x, origin.x * 7 / 24, origin.z}, {-0.28f, 0.96f, 0}};
    return true;
}

static void place_feet(walk *w, ossa_pose *pose) {
    ossa_place_feet(w->model, &w->feet, NULL, 1.0f / FRAMES, &w->feet_state, pose, w->joints);
}

static void swing_hair(walk *w, ossa_pose *pose) {
    ossa_springs_update(w->springs, NULL, 1.0f / FRAMES, w->swing, pose, w->joints, w->scratch);
}

static void map_both_ways(walk *w, ossa_pose *pose) {
    ossa_ragdoll_place_bodies(w->ragdoll, w->joints, w->bodies, 1.0f / FRAMES, w->bodies);
    ossa_ragdoll_write_pose(w->ragdoll, w->bodies, NULL, pose, w->joints);
}

static void run(void *data) {
    walk *w = data;
    for (size_t frame = 1; frame <= FRAMES; frame++) {
        memcpy(w->joints, w->joints + frame * w->joint_count, w->joint_count * sizeof *w->joints);
        w->update(w, memcpy(w->poses, w->poses + frame * w->pose_size, w->pose_size));
    }
}

static uint32_t node_of(const walk *w, const char *name) {
    return ossa_model_joint(w->model, ossa_model_find_joint(w->model, name)).node;
}

// The ponytail, with the head and the back in its way.
static void create_springs(walk *w) {
    ossa_spring_bone bones[HAIR_BONES];
    for (uint32_t i = 0; i < HAIR_BONES; i++) {
        bones[i] = ossa_spring_bone_defaults();
        bones[i].node = node_of(w, "ponytail_1") + i;
        bones[i].tail = (ossa_vec3){0, -0.1f, 0};
        bones[i].obstacle_count = 2;
    }
    const ossa_spring_collider colliders[] = {
        {node_of(w, "head"), {0, 0.13f, 0}, {0, 0.13f, 0}, 0.15f},
        {node_of(w, "chest"), {0, -0.1f, 0}, {0, 0.15f, 0}, 0.15f}};
    ossa_spring_setup setup = {HAIR_BONES, 2, 2, bones, colliders, (const uint32_t[]){0, 1}, NULL};
    ossa_report report = {0};
    bench_require(ossa_springs_create(w->model, &setup, NULL, &w->springs, &report), &report);
    w->swing =
        ossa_springs_state_init(w->springs, bench_allocate(ossa_springs_state_size(w->springs), 1));
    w->scratch = bench_allocate(ossa_springs_scratch_size(w->springs), 1);
}

static void prepare(const bench *b, walk *w) {
    w->pose_size = ossa_pose_size(w->model);
    w->joint_count = ossa_model_joint_count(w->model);
    w->poses = bench_allocate(FRAMES + 1, w->pose_size);
    w->joints = bench_allocate((FRAMES + 1) * w->joint_count, sizeof *w->joints);
    const ossa_clip *clip = ossa_model_clip(w->model, ossa_model_find_clip(w->model, "walk"));
    for (size_t frame = 1; frame <= FRAMES; frame++) {
        ossa_pose *pose = ossa_pose_init(w->model, w->poses + frame * w->pose_size);
        ossa_sample(&b->context, w->model, clip, (float)frame / FRAMES, pose);
        ossa_compose(&b->context, w->model, pose, NULL, w->joints + frame * w->joint_count);
    }

    w->legs[0] = ossa_leg_of(w->model, ossa_model_find_joint(w->model, "left_foot"));
    w->legs[1] = ossa_leg_of(w->model, ossa_model_find_joint(w->model, "right_foot"));
    w->feet = ossa_feet_defaults();
    w->feet.pelvis = ossa_model_find_joint(w->model, "hips");
    w->feet.legs = w->legs;
    w->feet.leg_count = 2;
    w->feet.cast_ray = cast_at_slope;
    create_springs(w);
    ossa_report report = {0};
    bench_require(ossa_ragdoll_create(w->model, NULL, NULL, &w->ragdoll, &report), &report);
    ossa_ragdoll_place_bodies(w->ragdoll, w->joints + w->joint_count, NULL, 0, w->bodies);
}

void bench_rig(bench *b) {
    bench_feet(b);
    if (!bench_wants(b, "feet") && !bench_wants(b, "springs") && !bench_wants(b, "ragdoll")) {
        return;
    }
    walk w = {.model = bench_demo_model()};
    prepare(b, &w);
    const struct {
        const char *name, *unit;
        uint32_t units;
        void (*update)(walk *w, ossa_pose *pose);
    } rows[] = {{"feet", "ns/leg", 2, place_feet},
                {"springs", "ns/bone", HAIR_BONES, swing_hair},
                {"ragdoll", "ns/body", ossa_ragdoll_body_count(w.ragdoll), map_both_ways}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (bench_wants(b, rows[i].name)) {
            w.update = rows[i].update;
            bench_compare(b, (bench_row){.name = rows[i].name,
                                         .unit = rows[i].unit,
                                         .units = FRAMES * rows[i].units,
                                         .ossa = {run, &w}});
        }
    }
    ossa_ragdoll_destroy(w.ragdoll);
    ossa_springs_destroy(w.springs);
    free(w.scratch);
    free(w.swing);
    free(w.joints);
    free(w.poses);
    ossa_model_destroy(w.model);
}
