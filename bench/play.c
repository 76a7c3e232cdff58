// The rows for graphs and levels of detail, each beside the `crowd` row's work.
#include "crowd.h"

#include <ossa/graph_source.h>
#include <ossa/humanoid.h>
#include <ossa/pacer.h>
#include <ossa/reduce.h>
#include <stdlib.h>

enum { CROWD = 1000, MAX_GAITS = 64, PACED_FRAMES = 4 };

#define FRAME_SECONDS (1.0 / 60)

static double joints_of_crowd(const bench *b) {
    return (double)CROWD * ossa_model_joint_count(b->model);
}

static void compare_with_crowd(bench *b, const char *name, bench_work work, double frames) {
    bench_work works[2] = {work, bench_crowd_create(b, CROWD)};
    double seconds[2];
    bench_time(works, 2, b->seconds, seconds);
    bench_add(b, name, "ns/joint", seconds[0] * 1e9 / joints_of_crowd(b) / frames,
              seconds[1] * 1e9 / joints_of_crowd(b), "the crowd row");
    bench_crowd_destroy(works[1]);
}

// The first joint of the first skin that has no other of them above it.
static const char *root_of(const ossa_model *model) {
    ossa_skin_info skin = ossa_model_skin(model, 0);
    uint32_t root = skin.slot_count > 0 ? skin.joints[0] : 0;
    for (uint32_t slot = 1; slot < skin.slot_count; slot++) {
        root = skin.joints[slot] < root ? skin.joints[slot] : root;
    }
    return ossa_model_joint(model, root).name;
}

// Idle, move and jump, with root motion, markers and footsteps. Moving is a blend space of all the
// model's clips, so that characters play as many different ones as in the crowd row.
static ossa_graph *create_locomotion(const ossa_model *model, uint32_t gait_count,
                                     const char *root) {
    ossa_motion_source gaits[MAX_GAITS];
    ossa_clip_source clips[MAX_GAITS];
    ossa_event events[MAX_GAITS][4];
    for (uint32_t g = 0; g < gait_count; g++) {
        ossa_clip_info clip = ossa_clip_describe(ossa_model_clip(model, g));
        for (int e = 0; e < 4; e++) {
            events[g][e] = (ossa_event){e % 2 ? "right" : "left", e % 2 ? clip.duration / 2 : 0, 0,
                                        e < 2 ? OSSA_EVENT_MARKER : OSSA_EVENT_NOTIFY};
        }
        gaits[g] = (ossa_motion_source){clip.name, .at.x = (float)g + 1};
        clips[g] = (ossa_clip_source){clip.name, OSSA_LIST(events[g])};
    }
    const ossa_parameter_source parameters[] = {{"speed", .initial = 1, .half_life = 0.1f},
                                                {"jump", .type = OSSA_PARAMETER_TRIGGER}};
    const ossa_state_source states[] = {
        {"move", .motion = {.blend_x = "speed", .points = gaits, gait_count}},
        {"idle", .motion.clip = gaits[0].clip},
        {"jump", .motion.clip = gaits[1].clip, .wrap = OSSA_WRAP_CLAMP}};
    const ossa_condition_source when[] = {{"speed", OSSA_COMPARE_LESS, 0.1f},
                                          {"speed", OSSA_COMPARE_GREATER, 0.1f},
                                          {.parameter = "jump"}};
    const ossa_transition_source transitions[] = {
        {"move", "idle", &when[0], 1, .duration = 0.3f},
        {"idle", "move", &when[1], 1, .duration = 0.3f},
        {NULL, "jump", &when[2], 1, .duration = 0.1f},
        {"jump", "move", .exit_time = 1, .duration = 0.2f}};
    const ossa_layer_source layer = {"body", .states = OSSA_LIST(states), OSSA_LIST(transitions)};
    ossa_graph_source source = {
        sizeof source,   .parameters = OSSA_LIST(parameters), &layer, 1, clips, gait_count, root,
        OSSA_ROOT_GROUND};
    ossa_report report = {0};
    ossa_bytes program;
    ossa_graph *graph;
    bench_require(ossa_compile_graph(&source, &program, &report), &report);
    bench_require(ossa_graph_create(model, &program, NULL, &graph, &report), &report);
    ossa_bytes_release(&program);
    return graph;
}

typedef struct walkers {
    const bench *b;
    ossa_graph *graph;
    uint8_t *animators;
    float speeds[CROWD];
    float steering; // added to every speed; it changes sign in each frame
    ossa_batch batch;
    void *scratch;
} walkers;

static ossa_animator *walker(const walkers *w, size_t character) {
    return (ossa_animator *)(w->animators + character * ossa_animator_size(w->graph));
}

static void run_walkers(void *data) {
    walkers *w = data;
    w->steering = -w->steering;
    for (size_t c = 0; c < CROWD; c++) {
        ossa_fired_event fired[8];
        ossa_event_buffer events = {.events = fired, .capacity = 8};
        ossa_animator *animator = walker(w, c);
        ossa_animator_set(w->graph, animator, 0, w->speeds[c] + w->steering);
        ossa_animator_advance(&w->b->context, w->graph, animator, FRAME_SECONDS, &events,
                              w->scratch);
    }
    ossa_animate_graph(&w->b->context, w->graph, w->animators, &w->batch, 0, CROWD, w->scratch);
}

static void compare_graph(bench *b, const char *name, const char *root, float steering) {
    uint32_t clip_count = ossa_model_clip_count(b->model);
    uint32_t gait_count = clip_count < MAX_GAITS ? clip_count : MAX_GAITS;
    walkers w = {b, create_locomotion(b->model, gait_count, root), .steering = steering,
                 .batch = ossa_batch_defaults()};
    w.animators = bench_allocate(CROWD, ossa_animator_size(w.graph));
    w.scratch = bench_allocate(ossa_graph_scratch_size(w.graph), 1);
    w.batch.palettes = bench_allocate(CROWD, ossa_model_slot_count(b->model) * sizeof(ossa_matrix));
    uint64_t random = 3;
    for (size_t c = 0; c < CROWD; c++) {
        w.speeds[c] = floorf(bench_random(&random) * (float)(gait_count - 1)) + 1.1f +
                      0.8f * bench_random(&random);
        ossa_animator *animator = ossa_animator_init(w.graph, walker(&w, c));
        ossa_animator_set(w.graph, animator, 0, w.speeds[c]);
        ossa_animator_advance(&b->context, w.graph, animator, 3 + 5 * bench_random(&random), NULL,
                              w.scratch);
    }
    compare_with_crowd(b, name, (bench_work){run_walkers, &w}, 1);
    double active = 0;
    for (size_t c = 0; c < CROWD; c++) {
        active += ossa_animator_clips(w.graph, walker(&w, c), 0, NULL, 0);
    }
    bench_check(b, name, fabs(active / CROWD - 2), 0); // as many clips as in the crowd row
    free(w.batch.palettes);
    free(w.scratch);
    free(w.animators);
    ossa_graph_destroy(w.graph);
}

typedef struct paced {
    const bench *b;
    ossa_pacer pacers[CROWD];
    ossa_playhead playheads[2 * CROWD];
    ossa_clip_layer layers[2 * CROWD];
    ossa_matrix *keys[2], *palettes;
    void *scratch;
} paced;

static void pace_character(paced *p, uint32_t character, size_t slot_count) {
    ossa_pace pace =
        ossa_pacer_step(&p->pacers[character], FRAME_SECONDS, PACED_FRAMES * FRAME_SECONDS);
    if (pace.is_due) {
        for (size_t i = 2 * (size_t)character; i < 2 * (size_t)character + 2; i++) {
            ossa_playhead_advance(&p->playheads[i], pace.seconds);
            p->layers[i].time = ossa_playhead_time(&p->playheads[i]);
        }
        ossa_batch batch = {sizeof batch, 2, p->layers, .palettes = p->keys[pace.key]};
        ossa_animate(&p->b->context, p->b->model, &batch, character, 1, p->scratch);
    }
    size_t first = character * slot_count;
    ossa_pacer_blend(&p->b->context, &p->pacers[character], p->keys[0] + first, p->keys[1] + first,
                     slot_count * sizeof(ossa_matrix), p->palettes + first);
}

// One whole interval, in which each character is posed once.
static void run_paced(void *data) {
    paced *p = data;
    size_t slot_count = ossa_model_slot_count(p->b->model);
    for (int frame = 0; frame < PACED_FRAMES; frame++) {
        for (uint32_t character = 0; character < CROWD; character++) {
            pace_character(p, character, slot_count);
        }
    }
}

static void compare_paced(bench *b) {
    size_t matrix_count = (size_t)CROWD * ossa_model_slot_count(b->model);
    paced *p = bench_allocate(1, sizeof *p);
    p->b = b;
    p->palettes = bench_allocate(3 * matrix_count, sizeof(ossa_matrix));
    p->keys[0] = p->palettes + matrix_count;
    p->keys[1] = p->keys[0] + matrix_count;
    p->scratch = bench_allocate(ossa_animate_scratch_size(b->model), 1);
    uint64_t random = 4;
    for (uint32_t i = 0; i < 2 * CROWD; i++) {
        float place = bench_random(&random) * (float)ossa_model_clip_count(b->model);
        const ossa_clip *clip = ossa_model_clip(b->model, (uint32_t)place);
        p->pacers[i / 2] = ossa_pacer_make(i / 2);
        p->layers[i] = (ossa_clip_layer){clip, 0, i % 2 ? 0.3f : 0.7f};
        p->playheads[i] = ossa_playhead_make(ossa_clip_describe(clip).duration, OSSA_WRAP_LOOP);
        ossa_playhead_seek(&p->playheads[i], 100 * bench_random(&random));
    }
    compare_with_crowd(b, "crowd-15-hz", (bench_work){run_paced, p}, PACED_FRAMES);
    free(p->scratch);
    free(p->palettes);
    free(p);
}

// Its time is divided by the full model's joints.
static void compare_reduced(bench *b) {
    bench reduced = *b;
    ossa_report report = {0};
    bench_require(ossa_bake_reduced(b->scene, NULL, &reduced.model, &report), &report);
    bench_work crowd = bench_crowd_create(&reduced, CROWD);
    compare_with_crowd(b, "crowd-reduced", crowd, 1);
    bench_crowd_destroy(crowd);
    ossa_model_destroy(reduced.model);
}

// A graph needs two clips, and finds them by name.
static bool can_make_graph(const ossa_model *model) {
    uint32_t count = ossa_model_clip_count(model);
    for (uint32_t c = 0; c < count; c++) {
        const char *name = ossa_clip_describe(ossa_model_clip(model, c)).name;
        if (!*name || ossa_model_find_clip(model, name) != c) {
            return false;
        }
    }
    return count >= 2;
}

void bench_play(bench *b) {
    if (can_make_graph(b->model) && bench_wants(b, "graph")) {
        compare_graph(b, "graph", root_of(b->model), 0);
    }
    if (can_make_graph(b->model) && bench_wants(b, "graph-steered")) {
        compare_graph(b, "graph-steered", root_of(b->model), 0.05f);
    }
    // A root bone goes straight or stands still, but hips sway and turn in every frame.
    ossa_humanoid body;
    if (can_make_graph(b->model) && bench_wants(b, "graph-hips") &&
        ossa_find_humanoid(b->model, NULL, &body, NULL) == OSSA_OK) {
        compare_graph(b, "graph-hips", ossa_model_joint(b->model, body.hips).name, 0);
    }
    if (ossa_model_clip_count(b->model) > 0 && bench_wants(b, "crowd-15-hz")) {
        compare_paced(b);
    }
    if (ossa_model_clip_count(b->model) > 0 && bench_wants(b, "crowd-reduced")) {
        compare_reduced(b);
    }
}
