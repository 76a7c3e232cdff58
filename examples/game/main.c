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

// One thread's share of a mesh.
typedef struct skinner {
    ossa_context context;
    const ossa_model *model;
    ossa_deform_job job;
    void *scratch;
    pthread_t thread;
} skinner;

static float ground_height(float z) {
    return 0.15f * sinf(1.6f * z);
}

// The rays come straight down. A game would ask its physics engine.
static void cast_ground(void *user, const ossa_ground_query *rays, uint32_t count,
                        ossa_ground_hit *hits) {
    (void)user;
    for (uint32_t i = 0; i < count; i++) {
        ossa_vec3 from = rays[i].origin, point = {from.x, ground_height(from.z), from.z};
        float slope = (ground_height(from.z + 0.01f) - ground_height(from.z - 0.01f)) / 0.02f;
        if (from.y >= point.y && from.y - point.y <= rays[i].length) {
            ossa_vec3 normal = {0, 1, -slope};
            hits[i] = (ossa_ground_hit){point, ossa_vec3_normalize(normal, normal)};
        }
    }
}

// Root motion says where the character wants to go, and the game where it ends up.
static void update(ossa_character *hero) {
    ossa_character_step(hero, OSSA_STEP_ADVANCE, step);
    ossa_transform place = ossa_character_placement(hero);
    place.translation.y = ground_height(place.translation.z);
    ossa_character_place(hero, place);
    ossa_character_step(hero, OSSA_STEP_ALL & ~OSSA_STEP_ADVANCE, step);
}

static void *skin_share(void *data) {
    const skinner *s = data;
    ossa_deform(&s->context, s->model, &s->job, s->scratch);
    return NULL;
}

// A game would give these jobs to the threads that it already has.
static void skin(ossa_character_mesh_info mesh, skinner *skinners, ossa_vec3 *positions) {
    uint32_t share = ossa_model_mesh(mesh.model, mesh.mesh).vertex_count / THREADS + 1;
    for (uint32_t t = 0; t < THREADS; t++) {
        ossa_deform_job *job = &skinners[t].job;
        *job = ossa_deform_defaults();
        job->mesh = mesh.mesh;
        job->palette = mesh.palette;
        job->curves = mesh.curves;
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

static void run(ossa_character *hero, picture *image) {
    const ossa_model *model = ossa_character_model(hero);
    ossa_vec3 *positions = calloc(ossa_model_vertex_count(model), sizeof *positions);
    skinner skinners[THREADS];
    for (int t = 0; t < THREADS; t++) {
        skinners[t] = (skinner){ossa_context_fastest(), model,
                                .scratch = malloc(ossa_deform_scratch_size(model))};
    }

    ossa_character_set(hero, "speed", 1.3f);
    for (int frame = 0; frame < FRAMES; frame++) {
        update(hero);
        for (uint32_t m = 0; m < ossa_character_mesh_count(hero); m++) {
            skin(ossa_character_mesh(hero, m), skinners, positions);
            if (frame % FRAMES_PER_DRAWING == 0) {
                ossa_mesh_info mesh = ossa_model_mesh(model, m);
                draw_triangles(image, positions, mesh.indices, mesh.triangle_count);
            }
        }
    }
    printf("walked %.1f m\n", ossa_character_placement(hero).translation.z);

    for (int t = 0; t < THREADS; t++) {
        free(skinners[t].scratch);
    }
    free(positions);
}

int main(int count, char **words) {
    if (count != 3) {
        fputs("usage: example_game FILE.ossa OUT.pgm\n", stderr);
        return 2;
    }
    static picture image;
    ossa_report report = {0};
    ossa_model *model = NULL;
    ossa_character *hero = NULL;
    ossa_character_options options = ossa_character_defaults();
    options.cast_ground = cast_ground;
    bool done = ossa_load_model(words[1], NULL, &model, &report) == OSSA_OK &&
                ossa_character_create(model, &options, &hero, &report) == OSSA_OK;
    if (done) {
        draw_ground(&image, ground_height);
        run(hero, &image);
        done = save_picture(&image, words[2]);
    }
    if (!done) {
        fprintf(stderr, "%s\n", report.result ? report.message : "could not write the picture");
    }
    ossa_character_destroy(hero);
    ossa_model_destroy(model);
    return !done;
}
