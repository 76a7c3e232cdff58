// Many threads on one model and one graph get what one thread gets. scripts/test-threads runs this
// under ThreadSanitizer.
#include "robustness/files.h"

#include "demo/demo.h"
#include "fuzz/exercise.h"
#include <ossa/deform.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { THREAD_COUNT = 8, SHARE = 5, CROWD = THREAD_COUNT * SHARE };

typedef struct crowd {
    const ossa_model *model;
    ossa_context context;
    ossa_batch batch;
    ossa_deform_job skinning; // of one character, whose vertices the threads divide
} crowd;

typedef struct worker {
    pthread_t thread;
    const crowd *shared;
    uint32_t index;
    bool same_bytes;
} worker;

static void do_share(const crowd *shared, uint32_t first, uint32_t count) {
    void *scratch = exercise_memory(1, ossa_animate_scratch_size(shared->model));
    ossa_animate(&shared->context, shared->model, &shared->batch, first * SHARE, count * SHARE,
                 scratch);
    free(scratch);
    ossa_deform_job job = shared->skinning;
    uint32_t share = ossa_model_mesh(shared->model, 0).vertex_count / THREAD_COUNT + 1;
    job.first_vertex = first * share;
    job.vertex_count = count * share;
    scratch = exercise_memory(1, ossa_deform_scratch_size(shared->model));
    ossa_deform(&shared->context, shared->model, &job, scratch);
    free(scratch);
}

// Loading, baking and writing keep no state of their own either.
static bool imports_to_the_same_bytes(void) {
    ossa_load_options options = exercise_options(files.gltf.data, files.gltf.size);
    ossa_scene *scene;
    ossa_model *model = NULL;
    ossa_bytes glb = {0};
    size_t size = 0;
    bool same = ossa_load_scene(NULL, &options, &scene, NULL) == OSSA_OK &&
                ossa_bake_model(scene, NULL, &model, NULL) == OSSA_OK &&
                ossa_write_glb(scene, &glb, NULL) == OSSA_OK;
    const void *baked = same ? ossa_model_bytes(model, &size) : NULL;
    same = same && size == files.baked.size && memcmp(baked, files.baked.data, size) == 0 &&
           glb.size == files.glb.size && memcmp(glb.data, files.glb.data, glb.size) == 0;
    ossa_bytes_release(&glb);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    return same;
}

static void *work(void *argument) {
    worker *self = argument;
    do_share(self->shared, self->index, 1);
    exercise_model(files.model);
    exercise_graph(self->shared->model, &files.program);
    self->same_bytes = imports_to_the_same_bytes();
    return NULL;
}

TEST(threads_share_a_model) {
    ossa_scene *scene;
    ossa_model *model;
    ossa_bake_options options = ossa_bake_defaults();
    options.tolerance = 0.01f;
    assert_int_equal(demo_create_character(NULL, &scene, NULL), OSSA_OK);
    assert_int_equal(ossa_bake_model(scene, &options, &model, NULL), OSSA_OK);
    ossa_scene_destroy(scene);

    ossa_clip_layer layers[CROWD];
    for (uint32_t c = 0; c < CROWD; c++) {
        layers[c] = (ossa_clip_layer){ossa_model_clip(model, c % 4), (float)c / CROWD, 1};
    }
    size_t palette_bytes = CROWD * ossa_model_slot_count(model) * sizeof(ossa_matrix);
    size_t vertex_bytes = ossa_model_mesh(model, 0).vertex_count * sizeof(ossa_vec3);
    crowd alone = {model, ossa_context_fastest(), ossa_batch_defaults(), ossa_deform_defaults()};
    alone.batch.layers = layers;
    alone.skinning.palette = alone.batch.palettes = exercise_memory(1, palette_bytes);
    alone.skinning.positions.data = exercise_memory(1, vertex_bytes);
    do_share(&alone, 0, THREAD_COUNT);

    crowd together = alone;
    together.batch.palettes = exercise_memory(1, palette_bytes);
    together.skinning.positions.data = exercise_memory(1, vertex_bytes);
    worker workers[THREAD_COUNT];
    for (uint32_t t = 0; t < THREAD_COUNT; t++) {
        workers[t] = (worker){.shared = &together, .index = t};
        assert_int_equal(pthread_create(&workers[t].thread, NULL, work, &workers[t]), 0);
    }
    for (uint32_t t = 0; t < THREAD_COUNT; t++) {
        pthread_join(workers[t].thread, NULL);
    }
    for (uint32_t t = 0; t < THREAD_COUNT; t++) {
        assert_true(workers[t].same_bytes);
    }
    assert_memory_equal(together.batch.palettes, alone.batch.palettes, palette_bytes);
    assert_memory_equal(together.skinning.positions.data, alone.skinning.positions.data,
                        vertex_bytes);
    free(alone.batch.palettes);
    free(alone.skinning.positions.data);
    free(together.batch.palettes);
    free(together.skinning.positions.data);
    ossa_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_share_a_model)};
    return cmocka_run_group_tests(tests, test_files_load, test_files_release);
}
