// The row for 8 active morphs of 65, on the positions and normals of the largest mesh.
#include "skin.h"

#include <stdlib.h>
#include <string.h>

enum { MORPHS = 65, ACTIVE = 8, PATCH_PERCENT = 10 };

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// A bump on the vertices nearest to one of them.
static ossa_scene_morph make_bump(ossa_scene *scene, const ossa_scene_primitive *primitive,
                                  ossa_vec3 center) {
    uint32_t count = primitive->vertex_count;
    float *distances = bench_allocate(count, sizeof *distances);
    for (uint32_t i = 0; i < count; i++) {
        distances[i] = ossa_vec3_distance(primitive->positions[i], center);
    }
    qsort(distances, count, sizeof *distances, compare_floats);
    float radius = distances[(size_t)count * PATCH_PERCENT / 100];
    free(distances);
    ossa_vec3 *deltas = ossa_scene_alloc(scene, count, sizeof *deltas);
    for (uint32_t i = 0; deltas && i < count; i++) {
        float height = fmaxf(radius - ossa_vec3_distance(primitive->positions[i], center), 0);
        deltas[i] = ossa_vec3_scale(primitive->normals[i], 0.1f * height);
    }
    return (ossa_scene_morph){.count = count, .positions = deltas, .normals = deltas};
}

// A mesh with fewer morphs than the row needs gets bumps instead.
static ossa_model *bake_with_morphs(const bench *b, uint32_t index) {
    ossa_scene *scene = bench_load_scene(b);
    ossa_mesh_info info = ossa_model_mesh(b->model, index);
    ossa_scene_node *node = &scene->nodes[ossa_model_joint(b->model, info.joint).node];
    ossa_scene_mesh *mesh = &scene->meshes[node->mesh];
    if (mesh->morph_count < MORPHS) {
        ossa_scene_primitive *primitive = &mesh->primitives[info.primitive];
        ossa_scene_morph *morphs = ossa_scene_alloc(scene, MORPHS, sizeof *morphs);
        uint64_t random = 4;
        for (int i = 0; morphs && i < MORPHS; i++) {
            uint32_t center = (uint32_t)(bench_random(&random) * (float)primitive->vertex_count);
            morphs[i] = make_bump(scene, primitive, primitive->positions[center]);
        }
        primitive->morphs = morphs;
        primitive->morph_count = mesh->morph_count = MORPHS;
        mesh->morph_names = NULL;
        mesh->morph_weights = NULL;
        node->morph_weight_count = 0;
    }
    return bench_bake_meshes(scene);
}

// Every target in full, as glTF stores them. Each array holds the positions and then the normals.
typedef struct dense_morphs {
    size_t float_count;
    uint32_t morph_count;
    const float *weights;
    float *rest, *deltas, *result;
} dense_morphs;

static dense_morphs expand_morphs(const ossa_model *model, uint32_t index, const float *curves) {
    ossa_mesh_info mesh = ossa_model_mesh(model, index);
    size_t count = mesh.vertex_count;
    ossa_vec3 *rest = bench_allocate(2 * count, sizeof *rest);
    ossa_vec3 *deltas = bench_allocate(2 * count * mesh.morph_count, sizeof *deltas);
    ossa_morph_delta *moved = bench_allocate(count, sizeof *moved);
    ossa_mesh_read_vertices(model, index, rest, rest + count, NULL);
    for (uint32_t morph = 0; morph < mesh.morph_count; morph++) {
        uint32_t moved_count = ossa_mesh_read_morph(model, index, morph, moved, mesh.vertex_count);
        for (uint32_t i = 0; i < moved_count; i++) {
            deltas[2 * count * morph + moved[i].vertex] = moved[i].position;
            deltas[2 * count * morph + count + moved[i].vertex] = moved[i].normal;
        }
    }
    free(moved);
    return (dense_morphs){
        6 * count,     mesh.morph_count, curves + mesh.first_curve,
        (float *)rest, (float *)deltas,  bench_allocate(6 * count, sizeof(float))};
}

// It skips inactive targets too, and the compiler vectorizes it for this machine.
static void run_dense(void *data) {
    const dense_morphs *d = data;
    float *restrict result = memcpy(d->result, d->rest, d->float_count * sizeof(float));
    for (uint32_t morph = 0; morph < d->morph_count; morph++) {
        const float *restrict deltas = d->deltas + morph * d->float_count;
        float weight = d->weights[morph];
        if (weight != 0) {
            for (size_t i = 0; i < d->float_count; i++) {
                result[i] += weight * deltas[i];
            }
        }
    }
}

static void run_mesh(void *data) {
    const bench_skinner *s = data;
    ossa_deform(s->context, s->model, &s->job, s->scratch);
}

// Under a palette of identities, deforming only morphs.
static void check_morphs(bench *b, const char *name, bench_skinner *s, const dense_morphs *dense) {
    for (uint32_t slot = 0; slot < ossa_model_slot_count(s->model); slot++) {
        s->palettes[slot] = ossa_matrix_identity();
    }
    run_mesh(s);
    const ossa_vec3 *positions = s->job.positions.data, *normals = s->job.normals.data;
    const ossa_vec3 *theirs = (const ossa_vec3 *)dense->result;
    size_t count = dense->float_count / 6;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += ossa_vec3_distance(positions[i], theirs[i]) / (1 + ossa_vec3_length(theirs[i])) +
               ossa_vec3_distance(normals[i], ossa_vec3_normalize(theirs[count + i], normals[i]));
    }
    bench_check(b, name, sum / (double)count, 1e-6);
}

static uint32_t largest_mesh(const ossa_model *model) {
    uint32_t largest = 0;
    for (uint32_t i = 1; i < ossa_model_mesh_count(model); i++) {
        if (ossa_model_mesh(model, i).vertex_count > ossa_model_mesh(model, largest).vertex_count) {
            largest = i;
        }
    }
    return largest;
}

// ossa morphs only while it skins, so its figure is the time that the morphs add to skinning.
void bench_morph(bench *b) {
    const char *name = "morph";
    uint32_t index = largest_mesh(b->model);
    double count = ossa_model_mesh(b->model, index).vertex_count;
    if (count == 0 || !bench_wants(b, name)) {
        return;
    }
    ossa_model *model = bake_with_morphs(b, index);
    float *curves = bench_allocate(ossa_model_curve_count(model), sizeof *curves);
    for (uint32_t i = 0; i < ACTIVE; i++) {
        curves[ossa_model_mesh(model, index).first_curve + i * (MORPHS / ACTIVE)] = 0.5f;
    }
    bench_skinner plain = bench_skinner_create(b, model, 1);
    plain.job.mesh = index;
    plain.job.palette = plain.palettes;
    plain.job.tangents.data = NULL;
    bench_skinner morphed = plain;
    morphed.job.curves = curves;
    dense_morphs dense = expand_morphs(model, index, curves);

    bench_work works[] = {{run_mesh, &morphed}, {run_mesh, &plain}, {run_dense, &dense}};
    double seconds[3];
    bench_time(works, 3, b->seconds, seconds);
    bench_add(b, name, "ns/vertex", (seconds[0] - seconds[1]) * 1e9 / count,
              seconds[2] * 1e9 / count, "a dense loop over the active morphs");
    check_morphs(b, name, &morphed, &dense);

    free(dense.rest);
    free(dense.deltas);
    free(dense.result);
    bench_skinner_destroy(&plain);
    free(curves);
    ossa_model_destroy(model);
}
