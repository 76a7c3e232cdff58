// NaN and infinite times and weights give what the headers say, in every family of kernels.
#include "robustness/files.h"

#include "fuzz/exercise.h"
#include <ossa/deform.h>
#include <ossa/pose.h>
#include <stdlib.h>

enum { SLIDE = 1, VERTEX_COUNT = 6, MOST_SLOTS = 8 };

// Where the slide clip has the shoulder: from 0 to 2 along x, and 1.75 half way.
static float shoulder_x(const ossa_pose *pose) {
    return ossa_pose_joint(pose, ossa_model_find_joint(files.model, "shoulder")).translation.x;
}

static ossa_pose *new_pose(void) {
    return ossa_pose_init(files.model, exercise_memory(1, ossa_pose_size(files.model)));
}

static void check_times(const ossa_context *context) {
    static const struct {
        float time, x;
    } rows[] = {{NAN, 0}, {-NAN, 0}, {-INFINITY, 0}, {INFINITY, 2}, {3e38f, 2}, {1, 1.75f}};
    const ossa_clip *clip = ossa_model_clip(files.model, SLIDE);
    ossa_pose *pose = new_pose();
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        ossa_sample(context, files.model, clip, rows[r].time, pose);
        assert_near(shoulder_x(pose), rows[r].x, 1e-3);
    }
    free(pose);
}

static void check_blend_weights(const ossa_context *context) {
    const ossa_clip *clip = ossa_model_clip(files.model, SLIDE);
    ossa_pose *half = new_pose(), *end = new_pose(), *result = new_pose();
    ossa_sample(context, files.model, clip, 1, half);
    ossa_sample(context, files.model, clip, 2, end);
    const float ignored[] = {NAN, -INFINITY, -1};
    for (size_t w = 0; w < sizeof ignored / sizeof *ignored; w++) {
        const ossa_pose_layer layers[] = {{end, ignored[w], NULL}, {half, 0.5f, NULL}};
        ossa_blend(context, files.model, layers, 1, result);
        assert_near(shoulder_x(result), 0, 0);
        ossa_blend(context, files.model, layers, 2, result);
        ossa_blend_override(context, layers, result);
        ossa_blend_add(context, layers, result);
        assert_near(shoulder_x(result), 1.75, 1e-3);
    }
    ossa_blend(context, files.model, &(ossa_pose_layer){end, INFINITY, NULL}, 1, result);
    assert_near(shoulder_x(result), 2, 1e-3);
    free(half);
    free(end);
    free(result);
}

static void check_crowd(const ossa_context *context) {
    const ossa_clip *clip = ossa_model_clip(files.model, SLIDE);
    const ossa_clip_layer layers[] = {{clip, 2, NAN},       {clip, 1, 1},        {clip, NAN, 1},
                                      {clip, 2, -INFINITY}, {clip, 2, INFINITY}, {clip, NAN, NAN}};
    const float expected[] = {1.75f, 0, 2};
    ossa_matrix palettes[3 * MOST_SLOTS];
    ossa_batch batch = ossa_batch_defaults();
    batch.layers_per_character = 2;
    batch.layers = layers;
    batch.palettes = palettes;
    void *scratch = exercise_memory(1, ossa_animate_scratch_size(files.model));
    ossa_animate(context, files.model, &batch, 0, 3, scratch);
    free(scratch);
    for (size_t c = 0; c < 3; c++) {
        assert_near(palettes[c * ossa_model_slot_count(files.model)].m[0][3], expected[c], 1e-3);
    }
}

static void check_morph_weights(const ossa_context *context) {
    ossa_matrix palette[MOST_SLOTS];
    for (size_t slot = 0; slot < MOST_SLOTS; slot++) {
        palette[slot] = ossa_matrix_identity();
    }
    ossa_vec3 rest[VERTEX_COUNT], positions[VERTEX_COUNT];
    ossa_mesh_read_vertices(files.model, 0, rest, NULL, NULL);
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = palette;
    job.curves = (const float[]){NAN, INFINITY, 0};
    job.positions.data = positions;
    void *scratch = exercise_memory(1, ossa_deform_scratch_size(files.model));
    ossa_deform(context, files.model, &job, scratch);
    free(scratch);
    for (size_t v = 0; v < VERTEX_COUNT; v++) {
        assert_vec3_near(positions[v], rest[v], 1e-4);
    }
}

static void in_each_context(void **state) {
    ossa_context contexts[TEST_MAX_CONTEXTS];
    for (uint32_t c = test_contexts(contexts); c-- > 0;) {
        (*(void (**)(const ossa_context *)) * state)(&contexts[c]);
    }
}

#define CHECK(name)                                                                                \
    {                                                                                              \
#name, in_each_context, NULL, NULL, &(void (*)(const ossa_context *)) {                    \
            name                                                                                   \
        }                                                                                          \
    }

int main(void) {
    const struct CMUnitTest tests[] = {CHECK(check_times), CHECK(check_blend_weights),
                                       CHECK(check_crowd), CHECK(check_morph_weights)};
    return cmocka_run_group_tests(tests, test_files_load, test_files_release);
}
