// A small game loop: a graph drives a humanoid over hills, its feet meet the ground, and threads
// skin it. Some of the frames are drawn into one picture.
//
//     ossa demo -o demo.glb && ossa bake demo.glb --graph examples/graphs/demo.json -o demo.ossa
//     example_game demo.ossa walk.pgm
#include "draw.h"

#include <ossa/ossa.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 330, FRAMES_PER_DRAWING = 41, THREADS = 2 };
static const float step = 1.0f / 60;

// What all characters of one kind share.
typedef struct kind {
    ossa_context context;
    ossa_model *model;
    ossa_graph *graph;
    ossa_humanoid body;
    ossa_leg legs[2];
} kind;

typedef struct character {
    ossa_transform place;
    ossa_animator *animator;
    ossa_feet_state feet;
    ossa_pose *pose;
    ossa_matrix *joints, *palette;
} character;

// One thread's share of a mesh.
typedef struct skinner {
    const kind *kind;
    ossa_deform_job job;
    void *scratch;
    pthread_t thread;
} skinner;

static float ground_height(float z) {
    return 0.15f * sinf(1.6f * z);
}

// The rays come straight down. A game would ask its physics engine.
static bool cast_ray(void *user, ossa_vec3 origin, ossa_vec3 direction, float length,
                     ossa_ground_hit *hit) {
    (void)user;
    float slope = (ground_height(origin.z + 0.01f) - ground_height(origin.z - 0.01f)) / 0.02f;
    hit->point = ossa_vec3_make(origin.x, ground_height(origin.z), origin.z);
    hit->normal = ossa_vec3_normalize(ossa_vec3_make(0, 1, -slope), direction);
    return origin.y >= hit->point.y && origin.y - hit->point.y <= length;
}

static void animate(const kind *k, character *hero, void *scratch) {
    ossa_motion motion =
        ossa_animator_advance(&k->context, k->graph, hero->animator, step, NULL, scratch);
    hero->place = ossa_motion_apply(hero->place, motion);
    hero->place.translation.y = ground_height(hero->place.translation.z);
    ossa_matrix placement = ossa_matrix_from_transform(hero->place);

    ossa_animator_pose(&k->context, k->graph, hero->animator, hero->pose, scratch);
    ossa_compose(&k->context, k->model, hero->pose, &placement, hero->joints);

    ossa_feet_options feet = ossa_feet_defaults();
    feet.pelvis = k->body.hips;
    feet.legs = k->legs;
    feet.leg_count = 2;
    feet.cast_ray = cast_ray;
    ossa_place_feet(k->model, &feet, &placement, step, &hero->feet, hero->pose, hero->joints);
    ossa_write_palette(&k->context, k->model, hero->joints, hero->palette);
}

static void *skin_share(void *data) {
    const skinner *s = data;
    ossa_deform(&s->kind->context, s->kind->model, &s->job, s->scratch);
    return NULL;
}

// A game would give these jobs to the threads that it already has.
static void skin(const character *hero, uint32_t mesh, skinner *skinners, ossa_vec3 *positions) {
    uint32_t share = ossa_model_mesh(skinners->kind->model, mesh).vertex_count / THREADS + 1;
    for (uint32_t t = 0; t < THREADS; t++) {
        ossa_deform_job *job = &skinners[t].job;
        *job = ossa_deform_defaults();
        job->mesh = mesh;
        job->palette = hero->palette;
        job->curves = ossa_pose_curves(hero->pose);
        job->first_vertex = t * share;
        job->vertex_count = share;
        job->positions.data = positions;
        if (pthread_create(&skinners[t].thread, NULL, skin_share, &skinners[t]) != 0) {
            abort();
        }
    }
    for (uint32_t t = 0; t < THREADS; t++) {
        pthread_join(skinners[t].thread, NULL);
    }
}

static void run(const kind *k, picture *image) {
    character hero = {.place = ossa_transform_identity(),
                      .animator =
                          ossa_animator_init(k->graph, malloc(ossa_animator_size(k->graph))),
                      .pose = ossa_pose_init(k->model, malloc(ossa_pose_size(k->model))),
                      .joints = calloc(ossa_model_joint_count(k->model), sizeof(ossa_matrix)),
                      .palette = calloc(ossa_model_slot_count(k->model), sizeof(ossa_matrix))};
    void *scratch = malloc(ossa_graph_scratch_size(k->graph));
    ossa_vec3 *positions = calloc(ossa_model_vertex_count(k->model), sizeof *positions);
    skinner skinners[THREADS];
    for (int t = 0; t < THREADS; t++) {
        skinners[t] = (skinner){k, .scratch = malloc(ossa_deform_scratch_size(k->model))};
    }

    ossa_animator_set(k->graph, hero.animator, ossa_graph_find_parameter(k->graph, "speed"), 1.3f);
    for (int frame = 0; frame < FRAMES; frame++) {
        animate(k, &hero, scratch);
        for (uint32_t m = 0; m < ossa_model_mesh_count(k->model); m++) {
            ossa_mesh_info mesh = ossa_model_mesh(k->model, m);
            skin(&hero, m, skinners, positions + mesh.vertex_offset);
            if (frame % FRAMES_PER_DRAWING == 0) {
                draw_triangles(image, positions + mesh.vertex_offset, mesh.indices,
                               mesh.triangle_count);
            }
        }
    }
    printf("walked %.1f m\n", hero.place.translation.z);

    for (int t = 0; t < THREADS; t++) {
        free(skinners[t].scratch);
    }
    free(positions);
    free(scratch);
    free(hero.animator);
    free(hero.pose);
    free(hero.joints);
    free(hero.palette);
}

int main(int count, char **words) {
    if (count != 3) {
        fputs("usage: example_game FILE.ossa OUT.pgm\n", stderr);
        return 2;
    }
    static picture image;
    ossa_report report = {0};
    kind k = {.context = ossa_context_fastest()};
    bool done = ossa_load_model(words[1], NULL, &k.model, &report) == OSSA_OK &&
                ossa_graph_create(k.model, NULL, NULL, &k.graph, &report) == OSSA_OK &&
                ossa_find_humanoid(k.model, NULL, &k.body, &report) == OSSA_OK;
    if (done) {
        k.legs[0] = ossa_leg_of(k.model, k.body.sides[0].foot);
        k.legs[1] = ossa_leg_of(k.model, k.body.sides[1].foot);
        draw_ground(&image, ground_height);
        run(&k, &image);
        done = save_picture(&image, words[2]);
    }
    if (!done) {
        fprintf(stderr, "%s\n", report.result ? report.message : "could not write the picture");
    }
    ossa_graph_destroy(k.graph);
    ossa_model_destroy(k.model);
    return !done;
}
