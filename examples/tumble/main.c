// The demo character walks over hills, watches a firefly, is hit by a ball, falls and gets up.
// It prints what happens, and films it when given a name.
//
//     example_tumble [OUT.webp]
#include "walker.h"

#include "demo/demo.h"
#include "render/recorder.h"
#include <ossa/bake.h>
#include <stdio.h>

#define FRAME_SECONDS (1.0f / 60)
#define THROW_TIME 3.9f
#define STANDING_SECONDS 1.5f
#define MAX_SECONDS 20.0f
enum { FRAMES_A_PICTURE = 3 };

typedef struct film {
    render_recorder *recorder; // NULL when there is none
    render_shapes shapes;
} film;

static ossa_vec3 firefly_near(ossa_vec3 subject, float time) {
    return ossa_vec3_make(subject.x + 0.8f * ossa_sin(1.7f * time),
                          1.5f + 0.35f * ossa_sin(2.9f * time), subject.z + 0.7f);
}

// A strip in square pieces, cut open toward the camera so that its profile shows.
static void draw_ground(render_shapes *shapes) {
    enum { PIECES = 5, CELLS = 20 };
    const float edge = 0.6f, width = 3, cell = width / CELLS;
    for (int piece = 0; piece < PIECES; piece++) {
        float start = width * (float)piece - 6;
        render_add_terrain(shapes,
                           (ossa_bounds){{edge - width, 0, start}, {edge, 0, start + width}}, CELLS,
                           world_height, NULL, 0x9CB98A);
        for (int i = 0; i < CELLS; i++) {
            float z = start + cell * (float)i;
            ossa_vec3 a = {edge, world_height(NULL, edge, z), z};
            ossa_vec3 b = {edge, world_height(NULL, edge, z + cell), z + cell};
            render_add_triangle(shapes, a, b, (ossa_vec3){edge, -2, a.z}, 0x8A6B4D);
            render_add_triangle(shapes, b, (ossa_vec3){edge, -2, b.z}, (ossa_vec3){edge, -2, a.z},
                                0x8A6B4D);
        }
    }
}

static ossa_result shoot(film *f, const walker *w, const world *around, ossa_vec3 subject,
                         ossa_vec3 firefly, ossa_report *report) {
    render_shapes_clear(&f->shapes);
    draw_ground(&f->shapes);
    render_add_sphere(&f->shapes, firefly, 0.05f, 0xFFC933);
    if (around->ball) {
        render_add_sphere(&f->shapes, world_vector(dBodyGetPosition(around->ball)), BALL_RADIUS,
                          0xD9534A);
    }
    render_frame frame = render_frame_around(
        (ossa_bounds){{subject.x - 2, -0.3f, subject.z - 2}, {subject.x + 2, 2, subject.z + 2}}, 1);
    frame.camera.target = ossa_vec3_make(subject.x, 0.8f, subject.z);
    frame.camera.eye = ossa_vec3_add(frame.camera.target, ossa_vec3_make(4.4f, 0.6f, 1.5f));
    frame.poses.palettes = ossa_character_palette(w->character);
    frame.poses.curves = ossa_character_curves(w->character);
    frame.shapes = &f->shapes;
    frame.floor = false;
    return render_recorder_add(f->recorder, &frame, FRAMES_A_PICTURE * FRAME_SECONDS, report);
}

// A body that the ball is about to reach must be limp by then, or the ball would just bounce off.
static void watch_ball(walker *w, const world *around, float time) {
    ossa_vec3 velocity = world_vector(dBodyGetLinearVel(around->ball));
    float reach = BALL_RADIUS + 3 * FRAME_SECONDS * ossa_vec3_length(velocity);
    ossa_body_hit hit;
    if (ossa_ode_cast_ray(w->bodies, world_vector(dBodyGetPosition(around->ball)), velocity, reach,
                          &hit)) {
        printf("%5.2f s: hit on the %s\n", time, hit.name);
        walker_go_limp(w);
    }
}

static ossa_result play(walker *w, world *around, film *f, ossa_report *report) {
    static const char *const phases[] = {"walks", "falls", "gets up", "stands"};
    ossa_vec3 subject = walker_position_of(w, "hips");
    ossa_result result = OSSA_OK;
    for (int frame = 0; result == OSSA_OK; frame++) {
        float time = (float)frame * FRAME_SECONDS;
        walker_phase before = w->phase;
        if (time > MAX_SECONDS || (w->phase == STANDING && w->clock > STANDING_SECONDS)) {
            break;
        }
        if (!around->ball && time >= THROW_TIME) {
            ossa_vec3 from =
                ossa_vec3_add(walker_position_of(w, "chest"), ossa_vec3_make(0.03f, 0, 4));
            world_throw_ball(around, from, ossa_vec3_make(0, 2.2f, -8));
        }
        subject = ossa_vec3_lerp(subject, walker_position_of(w, "hips"), 0.08f);
        ossa_vec3 firefly = firefly_near(ossa_vec3_add(subject, ossa_vec3_make(0, 0, 0.25f)), time);

        walker_before_physics(w, firefly, FRAME_SECONDS);
        if (around->ball && w->phase == WALKING) {
            watch_ball(w, around, time);
        }
        world_step(around, w->bodies, FRAME_SECONDS);
        walker_after_physics(w, FRAME_SECONDS);

        if (frame == 0 || w->phase != before) {
            printf("%5.2f s: %s, with the head %.2f m up\n", time, phases[w->phase],
                   walker_position_of(w, "head").y);
        }
        if (f->recorder && frame % FRAMES_A_PICTURE == 0) {
            result = shoot(f, w, around, subject, firefly, report);
        }
    }
    return result == OSSA_OK && f->recorder ? render_recorder_save(f->recorder, report) : result;
}

static ossa_result run(const ossa_model *model, const char *path, ossa_report *report) {
    world around = world_create();
    film f = {0};
    walker w;
    ossa_result result = walker_create(&w, model, &around, report);
    if (result == OSSA_OK && path) {
        render_options options = render_defaults();
        options.width = 480;
        options.height = 320;
        result = render_recorder_create(path, model, &options, &f.recorder, report);
    }
    if (f.recorder) {
        render_recorder_set_quality(f.recorder, 65);
    }
    result = result == OSSA_OK ? play(&w, &around, &f, report) : result;
    render_recorder_destroy(f.recorder);
    render_shapes_release(&f.shapes);
    walker_destroy(&w);
    world_destroy(&around);
    return result;
}

int main(int count, char **words) {
    ossa_report report = {0};
    ossa_scene *scene = NULL;
    ossa_model *model = NULL;
    bool done = demo_create_character(NULL, &scene, &report) == OSSA_OK &&
                ossa_bake_model(scene, NULL, &model, &report) == OSSA_OK &&
                run(model, count > 1 ? words[1] : NULL, &report) == OSSA_OK;
    if (!done) {
        fprintf(stderr, "%s\n", report.message);
    }
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    return done ? 0 : 1;
}
