// The rows for skinning positions, normals and tangents.
#include "ozz/skin.h"

#include <ossa/pose.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    STREAMED_VERTICES = 4000000,
    VERTEX_BYTES = 2 * sizeof(ossa_vec3) + sizeof(ossa_vec4),
    MANY_INFLUENCES = 8
};

static size_t padded_vertex_count(const ossa_model *model) {
    size_t sum = 0;
    for (uint32_t mesh = 0; mesh < ossa_model_mesh_count(model); mesh++) {
        sum += bench_padded_count(ossa_model_mesh(model, mesh).vertex_count);
    }
    return sum;
}

static ossa_matrix *random_palettes(const bench *b, uint32_t count) {
    size_t slot_count = ossa_model_slot_count(b->model);
    ossa_matrix *palettes = bench_allocate(count * slot_count, sizeof *palettes);
    void *scratch = bench_allocate(ossa_animate_scratch_size(b->model), 1);
    uint64_t random = 3;
    for (uint32_t i = 0; i < count; i++) {
        float pick = bench_random(&random) * (float)ossa_model_clip_count(b->model);
        const ossa_clip *clip = ossa_model_clip(b->model, (uint32_t)pick);
        ossa_batch batch = ossa_batch_defaults();
        batch.layers =
            &(ossa_clip_layer){clip, bench_random(&random) * ossa_clip_describe(clip).duration, 1};
        batch.palettes = palettes + i * slot_count;
        ossa_animate(&b->context, b->model, &batch, 0, 1, scratch);
    }
    free(scratch);
    return palettes;
}

bench_skinner bench_skinner_create(const bench *b, const ossa_model *model,
                                   uint32_t character_count) {
    size_t count = padded_vertex_count(model) * character_count;
    ossa_deform_job job = ossa_deform_defaults();
    ossa_vec3 *vertices = bench_allocate(count, VERTEX_BYTES);
    job.positions.data = vertices;
    job.normals.data = vertices + count;
    job.tangents.data = vertices + 2 * count;
    return (bench_skinner){.context = &b->context,
                           .model = model,
                           .character_count = character_count,
                           .palettes = random_palettes(b, character_count),
                           .job = job,
                           .scratch = bench_allocate(ossa_deform_scratch_size(model), 1)};
}

void bench_skinner_destroy(bench_skinner *skinner) {
    free(skinner->palettes);
    free(skinner->job.positions.data);
    free(skinner->scratch);
}

ossa_model *bench_bake_meshes(ossa_scene *scene) {
    ossa_bake_options options = ossa_bake_defaults();
    options.generate_tangents = true;
    scene->clip_count = 0;
    ossa_report report = {0};
    ossa_model *model;
    bench_require(ossa_bake_model(scene, &options, &model, &report), &report);
    ossa_scene_destroy(scene);
    return model;
}

static void run_skinner(void *data) {
    const bench_skinner *s = data;
    ossa_deform_job job = s->job;
    for (size_t character = 0; character < s->character_count; character++) {
        job.palette = s->palettes + character * ossa_model_slot_count(s->model);
        for (job.mesh = 0; job.mesh < ossa_model_mesh_count(s->model); job.mesh++) {
            ossa_deform(s->context, s->model, &job, s->scratch);
            size_t count = bench_padded_count(ossa_model_mesh(s->model, job.mesh).vertex_count);
            job.positions.data = (ossa_vec3 *)job.positions.data + count;
            job.normals.data = (ossa_vec3 *)job.normals.data + count;
            job.tangents.data = job.tangents.data ? (ossa_vec4 *)job.tangents.data + count : NULL;
        }
    }
}

static uint32_t crowd_size(const bench *b) {
    return STREAMED_VERTICES / ossa_model_vertex_count(b->model) + 1;
}

static bench_row row_of(const char *name, bench_skinner *s) {
    double vertex_count = (double)ossa_model_vertex_count(s->model) * s->character_count;
    return (bench_row){name, "ns/vertex", vertex_count, {run_skinner, s}, .peer_name = "ozz"};
}

typedef struct skin_row {
    const char *name;
    bool tangents, streamed, deterministic;
    bool unit_length; // ozz never makes directions unit length, so with this ossa alone does more
} skin_row;

static void compare_with_ozz(bench *b, skin_row plan, const ossa_model *model) {
    const char *name = plan.name;
    bench_skinner skinner = bench_skinner_create(b, model, plan.streamed ? crowd_size(b) : 1);
    skinner.job.bypass_cache = plan.streamed;
    skinner.job.unit_length = plan.unit_length;
    skinner.job.tangents.data = plan.tangents ? skinner.job.tangents.data : NULL;
    ossa_context exact;
    if (plan.deterministic) {
        ossa_context_options options = ossa_context_defaults();
        options.isa = b->context.isa == OSSA_ISA_AVX512 ? OSSA_ISA_BEST : b->context.isa;
        options.deterministic = true;
        ossa_report report = {0};
        bench_require(ossa_context_init(&options, &exact, &report), &report);
        skinner.context = &exact;
    }
    bench_row row = row_of(name, &skinner);
#ifdef BENCH_HAS_OZZ
    peer_skin *peer = peer_skin_create(&skinner);
    row.peer = (bench_work){peer_skin_run, peer};
    bench_compare(b, row);
    peer_skin_difference apart = peer_skin_compare(peer, &skinner);
    bench_check(b, name, apart.position,
                1e-5 * ossa_bounds_diagonal(ossa_model_rest_bounds(model)));
    bench_check(b, name, apart.direction, 1e-3);
    peer_skin_destroy(peer);
#else
    bench_compare(b, row);
#endif
    bench_skinner_destroy(&skinner);
}

// The limit of memory

static size_t output_size(const bench_skinner *s) {
    return padded_vertex_count(s->model) * s->character_count * VERTEX_BYTES;
}

static void run_memset(void *data) {
    const bench_skinner *s = data;
    memset(s->job.positions.data, 1, output_size(s));
}

static void run_streaming_stores(void *data) {
#ifdef __SSE2__
    const bench_skinner *s = data;
    __m128i *target = s->job.positions.data;
    for (const __m128i *end = target + output_size(s) / sizeof *end; target < end; target++) {
        _mm_stream_si128(target, _mm_set1_epi8(1));
    }
    _mm_sfence();
#else
    run_memset(data);
#endif
}

// The ratio is skinning's share of the bandwidth that the faster way to fill its output reaches.
static void compare_with_filling(bench *b, const char *name) {
    bench_skinner skinner = bench_skinner_create(b, b->model, crowd_size(b));
    skinner.job.bypass_cache = true;
    skinner.job.unit_length = false;
    bench_row row = row_of(name, &skinner);
    bench_work works[] = {row.ossa, {run_memset, &skinner}, {run_streaming_stores, &skinner}};
    double seconds[3];
    bench_time(works, 3, b->seconds, seconds);
    bench_add(b, name, row.unit, seconds[0] * 1e9 / row.units,
              fmin(seconds[1], seconds[2]) * 1e9 / row.units, "only writing the 40 bytes");
    bench_skinner_destroy(&skinner);
}

static void compare_methods(bench *b, const char *name) {
    bench_skinner linear = bench_skinner_create(b, b->model, 1), dual = linear;
    dual.job.skinning = OSSA_SKINNING_DUAL_QUATERNION;
    bench_row row = row_of(name, &dual);
    row.peer = (bench_work){run_skinner, &linear};
    row.peer_name = "linear skinning";
    bench_compare(b, row);
    bench_skinner_destroy(&linear);
}

// Eight influences

// Weights every vertex to its nearest joints, by the inverse of their distance.
static void spread_weights(ossa_scene *scene, const ossa_scene_skin *skin,
                           ossa_scene_primitive *primitive) {
    size_t count = (size_t)primitive->vertex_count * MANY_INFLUENCES;
    uint16_t *slots = ossa_scene_alloc(scene, count, sizeof *slots);
    float *weights = ossa_scene_alloc(scene, count, sizeof *weights);
    for (uint32_t slot = 0; slots && weights && slot < skin->slot_count; slot++) {
        ossa_matrix bind = ossa_matrix_identity();
        if (skin->inverse_binds) {
            ossa_matrix_invert(&skin->inverse_binds[slot], &bind);
        }
        for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
            ossa_vec3 position = primitive->positions[vertex];
            float weight = 1 / (ossa_vec3_distance(position, ossa_matrix_column(&bind, 3)) + 1e-3f);
            size_t first = vertex * MANY_INFLUENCES, lightest = first;
            for (size_t i = first; i < first + MANY_INFLUENCES; i++) {
                lightest = weights[i] < weights[lightest] ? i : lightest;
            }
            if (weight > weights[lightest]) {
                weights[lightest] = weight;
                slots[lightest] = (uint16_t)slot;
            }
        }
    }
    primitive->influence_count = MANY_INFLUENCES;
    primitive->slots = slots;
    primitive->weights = weights;
}

static ossa_model *bake_with_many_influences(const bench *b) {
    ossa_scene *scene = bench_load_scene(b);
    for (const ossa_scene_node *node = scene->nodes; node < scene->nodes + scene->node_count;
         node++) {
        if (node->mesh != OSSA_NONE && node->skin != OSSA_NONE) {
            ossa_scene_mesh *mesh = &scene->meshes[node->mesh];
            for (uint32_t i = 0; i < mesh->primitive_count; i++) {
                spread_weights(scene, &scene->skins[node->skin], &mesh->primitives[i]);
            }
        }
    }
    return bench_bake_meshes(scene);
}

void bench_skin(bench *b) {
    static const skin_row rows[] = {
        {"skin", .unit_length = true},
        {"skin-deterministic", .unit_length = true, .deterministic = true},
        {"skin-cached-unit", .tangents = true, .unit_length = true},
        {"skin-cached", .tangents = true},
        {"skin-streamed-unit", .tangents = true, .streamed = true, .unit_length = true},
        {"skin-streamed", .tangents = true, .streamed = true}};
    if (ossa_model_vertex_count(b->model) == 0) {
        return;
    }
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (bench_wants(b, rows[i].name)) {
            compare_with_ozz(b, rows[i], b->model);
        }
    }
    if (bench_wants(b, "skin-bandwidth")) {
        compare_with_filling(b, "skin-bandwidth");
    }
    if (bench_wants(b, "skin-dual-quaternion")) {
        compare_methods(b, "skin-dual-quaternion");
    }
    if (bench_wants(b, "skin-8-influences")) {
        ossa_model *model = bake_with_many_influences(b);
        compare_with_ozz(b, (skin_row){"skin-8-influences", .tangents = true}, model);
        ossa_model_destroy(model);
    }
}
