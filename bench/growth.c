// How the authoring steps grow: each is timed at one and at ten times a size, for each thing in it.
#include "bench.h"

#include <ossa/attach.h>
#include <stdio.h>

enum { KEYS = 300 };

typedef struct growth {
    ossa_scene *source, *target;
} growth;

static ossa_scene *create_scene(void) {
    ossa_report report = {0};
    ossa_scene *scene;
    bench_require(ossa_scene_create(NULL, &scene, &report), &report);
    return scene;
}

static uint32_t add_joint(ossa_scene *scene, uint32_t parent, ossa_vec3 place) {
    char name[32];
    snprintf(name, sizeof name, "joint%u", scene->node_count);
    return ossa_scene_add_joint(scene, name, parent, place);
}

// Each key is at a time of its own.
static void add_turns(ossa_scene *scene, uint32_t clip, uint32_t node, uint32_t count,
                      uint64_t *seed) {
    float times[KEYS];
    ossa_quat turns[KEYS];
    for (uint32_t k = 0; k < count; k++) {
        times[k] = ((float)k + bench_random(seed)) / 30;
        turns[k] = ossa_quat_from_axis_angle((ossa_vec3){0, 1, 0}, bench_random(seed) / 4);
    }
    ossa_scene_add_channel(scene, clip,
                           &(ossa_scene_channel){node, OSSA_PATH_ROTATION,
                                                 OSSA_INTERPOLATION_LINEAR, count, times, 4 * count,
                                                 &turns[0].x});
}

// Props in a row, with a clip each, and all the clips of one name.
static void create_props(growth *work, uint32_t count) {
    uint64_t seed = 1;
    for (uint32_t p = 0; p < count; p++) {
        ossa_vec3 place = {(float)p / 100, 0, 0};
        add_joint(work->target, OSSA_NONE, place);
        add_turns(work->source,
                  ossa_scene_add_clip(work->source, &(ossa_scene_clip){.name = "spin"}),
                  add_joint(work->source, OSSA_NONE, place), 8, &seed);
    }
}

// A tree with one clip, and a target with longer bones.
static void create_trees(growth *work, uint32_t count) {
    uint64_t seed = 1;
    uint32_t clip = ossa_scene_add_clip(work->source, &(ossa_scene_clip){.name = "sway"});
    for (uint32_t j = 0; j < count; j++) {
        uint32_t parent = j == 0 ? OSSA_NONE : (j - 1) / 2;
        add_joint(work->target, parent, (ossa_vec3){0.1f, 0.2f + bench_random(&seed), 0});
        add_turns(work->source, clip, add_joint(work->source, parent, (ossa_vec3){0.1f, 0.2f, 0}),
                  KEYS, &seed);
    }
}

static void bake(void *data) {
    ossa_report report = {0};
    ossa_model *model;
    bench_require(ossa_bake_model(((growth *)data)->source, NULL, &model, &report), &report);
    ossa_model_destroy(model);
}

// Into a copy of the target, since a scene keeps the memory of the clips that it has had.
static void add_clips(void *data) {
    const growth *work = data;
    ossa_report report = {0};
    ossa_scene *scene = create_scene();
    for (uint32_t n = 0; n < work->target->node_count; n++) {
        ossa_scene_add_node(scene, &work->target->nodes[n]);
    }
    bench_require(ossa_scene_attach_clips(scene, work->source, NULL, &report), &report);
    ossa_scene_destroy(scene);
}

void bench_growth(bench *b) {
    static const struct {
        const char *name, *unit;
        uint32_t size;
        void (*create)(growth *work, uint32_t count);
        void (*run)(void *data);
    } rows[] = {{"bake-props", "ns/prop", 1000, create_props, bake},
                {"bake-props-x10", "ns/prop", 10000, create_props, bake},
                {"attach-clips", "ns/clip", 3000, create_props, add_clips},
                {"attach-clips-x10", "ns/clip", 30000, create_props, add_clips},
                {"retarget-keys", "ns/joint", 300, create_trees, add_clips},
                {"retarget-keys-x10", "ns/joint", 3000, create_trees, add_clips}};
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        if (bench_wants(b, rows[r].name)) {
            ossa_report report = {0};
            growth work = {create_scene(), create_scene()};
            rows[r].create(&work, rows[r].size);
            bench_require(ossa_scene_validate(work.source, &report), &report);
            bench_compare(b, (bench_row){rows[r].name, rows[r].unit, rows[r].size,
                                         .ossa = {rows[r].run, &work}});
            ossa_scene_destroy(work.source);
            ossa_scene_destroy(work.target);
        }
    }
}
