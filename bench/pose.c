// The rows for sampling, blending and composing.
#include "ozz/pose.h"
#include "crowd.h"

#include <ossa/pose.h>
#include <stdlib.h>
#include <string.h>

enum {
    CROWD = 1000,
    LARGE_CROWD = 100000,
    SOLO_PAIRS = 32,     // the lone character plays this many pairs of clips in turn,
    SOLO_FRAMES = 60,    // each for a second
    SEEKS_PER_CLIP = 256 // too many for a branch predictor to learn
};

typedef struct crowd {
    const bench *b;
    uint32_t count, frames; // in each run, a character is posed `frames` times in a row
    bench_mix mix;
    bench_layer *playing; // two for each character
    ossa_clip_layer *layers;
    ossa_batch batch;
    void *scratch;
    ossa_pose *poses[2]; // these three serve the masked mix
    ossa_matrix *joints;
    float *mask;
} crowd;

static void advance_character(crowd *c, size_t character) {
    for (size_t i = 2 * character; i < 2 * character + (c->mix == BENCH_FIRST ? 1 : 2); i++) {
        bench_advance(&c->playing[i]);
        c->layers[i].time = c->playing[i].time;
    }
}

static void run_crowd(void *data) {
    crowd *c = data;
    for (size_t character = 0; character < c->count; character++) {
        advance_character(c, character);
    }
    ossa_animate(&c->b->context, c->b->model, &c->batch, 0, c->count, c->scratch);
}

static void run_solo(void *data) {
    crowd *c = data;
    for (uint32_t pair = 0; pair < c->count; pair++) {
        for (uint32_t frame = 0; frame < c->frames; frame++) {
            advance_character(c, pair);
            ossa_animate(&c->b->context, c->b->model, &c->batch, pair, 1, c->scratch);
        }
    }
}

static void run_masked(void *data) {
    crowd *c = data;
    const ossa_context *context = &c->b->context;
    const ossa_model *model = c->b->model;
    for (size_t character = 0; character < c->count; character++) {
        advance_character(c, character);
        for (size_t i = 0; i < 2; i++) {
            const ossa_clip_layer *layer = &c->layers[2 * character + i];
            ossa_sample(context, model, layer->clip, layer->time, c->poses[i]);
        }
        ossa_blend_override(context, &(ossa_pose_layer){c->poses[1], BENCH_MASKED_WEIGHT, c->mask},
                            c->poses[0]);
        ossa_compose(context, model, c->poses[0], NULL, c->joints);
        ossa_write_palette(context, model, c->joints,
                           c->batch.palettes + character * ossa_model_slot_count(model));
    }
}

static void prepare_steps(crowd *c) {
    const ossa_model *model = c->b->model;
    uint32_t joint_count = ossa_model_joint_count(model);
    for (int i = 0; i < 2; i++) {
        c->poses[i] = ossa_pose_init(model, bench_allocate(ossa_pose_size(model), 1));
    }
    c->joints = bench_allocate(joint_count, sizeof *c->joints);
    c->mask = bench_allocate(joint_count + ossa_model_curve_count(model), sizeof *c->mask);
    for (uint32_t j = 0; j < joint_count; j++) {
        c->mask[j] = bench_masks_in(j, joint_count);
    }
}

static bench_work create_crowd(const bench *b, uint32_t character_count, uint32_t frames,
                               bench_mix mix) {
    size_t count = character_count;
    crowd *c = bench_allocate(1, sizeof *c);
    *c = (crowd){b,
                 character_count,
                 frames,
                 mix,
                 bench_allocate(2 * count, sizeof *c->playing),
                 bench_allocate(2 * count, sizeof *c->layers),
                 ossa_batch_defaults(),
                 .scratch = bench_allocate(ossa_animate_scratch_size(b->model), 1)};
    prepare_steps(c);
    bench_choose_layers(b->model, c->playing, character_count);
    for (size_t i = 0; i < 2 * count; i++) {
        float weight = mix == BENCH_FIRST && i % 2 ? 0 : c->playing[i].weight;
        c->layers[i] = (ossa_clip_layer){ossa_model_clip(b->model, c->playing[i].clip), 0, weight};
    }
    c->batch.layers_per_character = 2;
    c->batch.layers = c->layers;
    c->batch.palettes =
        bench_allocate(count * ossa_model_slot_count(b->model), sizeof(ossa_matrix));
    return (bench_work){mix == BENCH_MASKED ? run_masked : frames > 1 ? run_solo : run_crowd, c};
}

bench_work bench_crowd_create(const bench *b, uint32_t character_count) {
    return create_crowd(b, character_count, 1, BENCH_BLENDED);
}

void bench_crowd_destroy(bench_work work) {
    crowd *c = work.data;
    free(c->playing);
    free(c->layers);
    free(c->batch.palettes);
    free(c->scratch);
    free(c->poses[0]);
    free(c->poses[1]);
    free(c->joints);
    free(c->mask);
    free(c);
}

#ifdef BENCH_HAS_OZZ
// ozz's default compression moves a human's skin by millimetres. Where two clips turn a joint
// nearly opposite ways, even that decides which way round they blend, so the mean is compared.
static void check_palettes(bench *b, const char *name, const crowd *c, const peer_pose *peer) {
    ossa_bounds box = ossa_model_rest_bounds(b->model);
    size_t count = (size_t)c->count * ossa_model_slot_count(b->model);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        ossa_matrix theirs = peer_pose_palette_entry(peer, i);
        sum += ossa_vec3_distance(ossa_matrix_apply_point(&c->batch.palettes[i], box.max),
                                  ossa_matrix_apply_point(&theirs, box.max));
    }
    bench_check(b, name, sum / (double)(count + 1), 0.01 * ossa_bounds_diagonal(box));
}
#endif

void bench_compare_crowd(bench *b, const char *name, bench_mix mix, bool alone) {
    uint32_t count = alone ? SOLO_PAIRS : CROWD, frames = alone ? SOLO_FRAMES : 1;
    bench_work ours = create_crowd(b, count, frames, mix);
    bench_row row = {name, "ns/joint", (double)count * frames * ossa_model_joint_count(b->model),
                     ours, .peer_name = "ozz"};
#ifdef BENCH_HAS_OZZ
    crowd *c = ours.data;
    peer_pose *peer = peer_crowd_create(b, c->playing, count, frames, mix);
    if (peer) {
        row.peer = (bench_work){peer_pose_run, peer};
        row.ossa.run(c);
        row.peer.run(peer);
        check_palettes(b, name, c, peer);
    }
    bench_compare(b, row);
    peer_pose_destroy(peer);
#else
    bench_compare(b, row);
#endif
    bench_crowd_destroy(ours);
}

static void compare_crowd_sizes(bench *b) {
    bench_work works[2] = {bench_crowd_create(b, LARGE_CROWD), bench_crowd_create(b, CROWD)};
    double seconds[2], joints = ossa_model_joint_count(b->model);
    bench_time(works, 2, b->seconds, seconds);
    bench_add(b, "crowd-100000", "ns/joint", seconds[0] * 1e9 / joints / LARGE_CROWD,
              seconds[1] * 1e9 / joints / CROWD, "a crowd of 1,000");
    bench_crowd_destroy(works[0]);
    bench_crowd_destroy(works[1]);
}

typedef struct seeker {
    const bench *b;
    uint32_t count;
    bench_layer *moments;
    ossa_pose *pose;
} seeker;

static void run_seeks(void *data) {
    const seeker *s = data;
    for (const bench_layer *moment = s->moments; moment < s->moments + s->count; moment++) {
        ossa_sample(&s->b->context, s->b->model, ossa_model_clip(s->b->model, moment->clip),
                    moment->time, s->pose);
    }
}

#ifdef BENCH_HAS_OZZ
static void check_seeks(bench *b, const seeker *s, peer_pose *peer) {
    double sum = 0, count = 1;
    for (uint32_t i = 0; i < s->count; i += SEEKS_PER_CLIP / 4) {
        run_seeks(&(seeker){b, 1, &s->moments[i], s->pose});
        peer_seek(peer, i);
        for (uint32_t j = 0; j < ossa_model_joint_count(b->model); j++, count++) {
            ossa_quat ours = ossa_quat_inverse(ossa_pose_joint(s->pose, j).rotation);
            ossa_quat apart = ossa_quat_mul(ours, peer_pose_rotation(peer, j));
            sum += ossa_vec3_length(ossa_quat_to_rotation_vector(apart));
        }
    }
    bench_check(b, "seek", sum / count, 0.01);
}
#endif

static void compare_seeks(bench *b) {
    uint32_t count = ossa_model_clip_count(b->model) * SEEKS_PER_CLIP;
    seeker s = {b, count, bench_allocate(count, sizeof *s.moments),
                ossa_pose_init(b->model, bench_allocate(ossa_pose_size(b->model), 1))};
    uint64_t random = 2;
    for (uint32_t i = 0; i < count; i++) {
        s.moments[i] = bench_random_layer(b->model, i / SEEKS_PER_CLIP, 1, &random);
    }
    bench_row row = {"seek",
                     "ns/joint",
                     (double)count * ossa_model_joint_count(b->model),
                     {run_seeks, &s},
                     .peer_name = "ozz"};
#ifdef BENCH_HAS_OZZ
    peer_pose *peer = peer_seeks_create(b, s.moments, count);
    if (peer) {
        row.peer = (bench_work){peer_pose_run, peer};
        check_seeks(b, &s, peer);
    }
    bench_compare(b, row);
    peer_pose_destroy(peer);
#else
    bench_compare(b, row);
#endif
    free(s.moments);
    free(s.pose);
}

void bench_pose(bench *b) {
    if (ossa_model_clip_count(b->model) == 0) {
        return;
    }
    static const struct {
        const char *name;
        bench_mix mix;
        bool alone;
    } rows[] = {{"crowd", BENCH_BLENDED, false},
                {"crowd-masked", BENCH_MASKED, false},
                {"single", BENCH_BLENDED, true},
                {"single-clip", BENCH_FIRST, true}};
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        if (bench_wants(b, rows[r].name)) {
            bench_compare_crowd(b, rows[r].name, rows[r].mix, rows[r].alone);
        }
    }
    if (bench_wants(b, "seek")) {
        compare_seeks(b);
    }
    if (bench_wants(b, "crowd-100000")) {
        compare_crowd_sizes(b);
    }
    bench_clips(b);
}
