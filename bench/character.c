// The rows for ossa_character: a whole update with default options, and what foot IK adds.
#include "crowd.h"

#include <ossa/crowd.h>
#include <stdlib.h>

enum { CROWD = 1000, WALKERS = 500 };

#define FRAME_SECONDS (1.0 / 60)

typedef struct troupe {
    ossa_archetype *archetype;
    ossa_character **characters;
    uint32_t count;
} troupe;

static void update(void *data) {
    const troupe *t = data;
    ossa_crowd_step(t->characters, 0, t->count, OSSA_STEP_ALL, FRAME_SECONDS, NULL);
}

// As in the crowd row, each blends two of the model's clips: its cross-fade outlasts the run.
static troupe create_troupe(const bench *b, ossa_ground_caster *cast_ground, uint32_t count) {
    troupe t = {.characters = bench_allocate(count, sizeof(ossa_character *)), .count = count};
    ossa_character_options options = ossa_character_defaults();
    options.context = &b->context;
    options.cast_ground = cast_ground;
    ossa_report report = {0};
    bench_require(ossa_archetype_create(b->model, &options, &t.archetype, &report), &report);
    uint64_t random = 5;
    ossa_fade_options fade = ossa_fade_defaults();
    fade.seconds = 10000;
    fade.restart = true;
    for (uint32_t i = 0; i < count; i++) {
        bench_require(ossa_character_spawn(t.archetype, &t.characters[i], &report), &report);
        ossa_character *c = t.characters[i];
        ossa_transform place = ossa_transform_identity();
        place.translation = (ossa_vec3){40 * bench_random(&random), 0, 40 * bench_random(&random)};
        ossa_character_teleport(c, place);
        for (int layer = 0; layer < 2; layer++) {
            float clip = bench_random(&random) * (float)ossa_model_clip_count(b->model);
            fade.offset = bench_random(&random);
            ossa_animator_fade_to_clip(ossa_character_graph(c), ossa_character_animator(c), 0,
                                       (uint32_t)clip, &fade);
            ossa_character_step(c, OSSA_STEP_ADVANCE, 10);
        }
    }
    return t;
}

static void destroy_troupe(const troupe *t) {
    for (uint32_t i = 0; i < t->count; i++) {
        ossa_character_destroy(t->characters[i]);
    }
    free(t->characters);
    ossa_archetype_destroy(t->archetype);
}

// Ripples a metre long, as cheap as a height field.
static void cast_at_ripples(void *user, const ossa_ground_query *rays, uint32_t count,
                            ossa_ground_hit *hits) {
    (void)user;
    for (uint32_t i = 0; i < count; i++) {
        ossa_vec3 from = rays[i].origin;
        float across = from.z - (float)(int)from.z - 0.5f, slope = 0.4f * across;
        float length = 1 / sqrtf(1 + slope * slope);
        hits[i] = (ossa_ground_hit){{from.x, 0.2f * across * across, from.z},
                                    {0, length, -slope * length}};
    }
}

static void compare_with_crowd(bench *b) {
    troupe t = create_troupe(b, NULL, CROWD);
    bench_work crowd = bench_crowd_create(b, CROWD);
    bench_compare(b, (bench_row){"character",
                                 "ns/joint",
                                 (double)CROWD * ossa_model_joint_count(b->model),
                                 {update, &t},
                                 crowd,
                                 "the crowd row"});
    double active = 0;
    for (uint32_t i = 0; i < CROWD; i++) {
        ossa_character *c = t.characters[i];
        active +=
            ossa_animator_clips(ossa_character_graph(c), ossa_character_animator(c), 0, NULL, 0);
    }
    bench_check(b, "character", fabs(active / CROWD - 2), 0);
    bench_crowd_destroy(crowd);
    destroy_troupe(&t);
}

static void compare_feet(bench *b) {
    troupe with = create_troupe(b, cast_at_ripples, WALKERS);
    troupe without = create_troupe(b, NULL, WALKERS);
    bench_compare(b, (bench_row){"character-feet",
                                 "ns/character",
                                 WALKERS,
                                 {update, &with},
                                 {update, &without},
                                 "without feet"});
    destroy_troupe(&without);
    destroy_troupe(&with);
}

void bench_character(bench *b) {
    if (ossa_model_clip_count(b->model) == 0) {
        return;
    }
    if (bench_wants(b, "character")) {
        compare_with_crowd(b);
    }
    ossa_legs legs;
    if (bench_wants(b, "character-feet") &&
        ossa_find_legs(b->model, NULL, &legs, NULL) == OSSA_OK) {
        compare_feet(b);
    }
}
