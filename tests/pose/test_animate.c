// The hierarchy and the batch, in every family of kernels.
#include "support/random_scene.h"

#include <stdlib.h>
#include <string.h>

TEST(a_turned_child_of_a_stretched_parent_is_sheared) {
    ossa_scene *scene = test_empty_scene();
    ossa_scene_add_joint(scene, "child", 1, ossa_vec3_make(1, 1, 0));
    ossa_scene_add_joint(scene, "parent", OSSA_NONE, ossa_vec3_make(0, 0, 5));
    scene->nodes[0].rest.rotation = ossa_quat_make(0, 0, sqrtf(0.2f), sqrtf(0.8f)); // cos = 0.6
    scene->nodes[1].rest.scale = ossa_vec3_make(2, -1, 1);
    ossa_model *model = test_bake(scene, 0);
    assert_int_equal(ossa_model_find_joint(model, "child"), 1);
    ossa_pose *pose = test_new_pose(model);
    ossa_matrix placement = {{{1, 0, 0, 10}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, joints[2];
    ossa_matrix expected = {{{1.2f, -1.6f, 0, 12}, {-0.8f, -0.6f, 0, -1}, {0, 0, 1, 5}}};
    ossa_context contexts[TEST_MAX_CONTEXTS];
    for (uint32_t c = test_contexts(contexts); c-- > 0;) {
        ossa_compose(&contexts[c], model, pose, &placement, joints);
        assert_matrix_near(joints[1], expected, 1e-6);
    }
    free(pose);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
}

enum { CHARACTERS = 21, LAYERS = 3, FIRST = 2 };

// The same steps one at a time, with the hierarchy in plain matrix products.
static void expect_character(const ossa_model *model, const ossa_batch *batch, size_t character) {
    const ossa_context scalar = {.isa = OSSA_ISA_SCALAR};
    ossa_pose *poses[LAYERS];
    ossa_pose_layer layers[LAYERS];
    for (size_t i = 0; i < LAYERS; i++) {
        const ossa_clip_layer *layer = &batch->layers[character * LAYERS + i];
        poses[i] = test_new_pose(model);
        ossa_sample(&scalar, model, layer->clip, layer->time, poses[i]);
        layers[i] = (ossa_pose_layer){poses[i], layer->weight, NULL};
    }
    ossa_blend(&scalar, model, layers, LAYERS, poses[0]);
    uint32_t joint_count = ossa_model_joint_count(model), curves = ossa_model_curve_count(model);
    const ossa_matrix *joints = batch->joints + character * joint_count;
    for (uint32_t j = 0; j < joint_count; j++) {
        uint32_t parent = ossa_model_parents(model)[j];
        ossa_matrix local = ossa_matrix_from_transform(ossa_pose_joint(poses[0], j));
        const ossa_matrix *above =
            parent == OSSA_NONE ? &batch->placements[character] : &joints[parent];
        assert_matrix_near(joints[j], ossa_matrix_mul(above, &local), 2e-5);
    }
    ossa_skin_info skin = ossa_model_skin(model, 0);
    for (uint32_t slot = 0; slot < skin.slot_count; slot++) {
        assert_matrix_near(batch->palettes[character * skin.slot_count + slot],
                           ossa_matrix_mul(&joints[skin.joints[slot]], &skin.inverse_binds[slot]),
                           2e-5);
    }
    for (uint32_t c = 0; c < curves; c++) {
        assert_near(batch->curves[character * curves + c], ossa_pose_curves(poses[0])[c], 1e-6);
    }
    for (size_t i = 0; i < LAYERS; i++) {
        free(poses[i]);
    }
}

static void check_batch(test_random *random, const ossa_model *model, const ossa_context *context) {
    ossa_clip_layer layers[CHARACTERS * LAYERS];
    ossa_matrix placements[CHARACTERS];
    for (uint32_t i = 0; i < CHARACTERS * LAYERS; i++) {
        layers[i] = (ossa_clip_layer){ossa_model_clip(model, test_random_below(random, 3)),
                                      test_random_float(random, -0.2f, 1.5f),
                                      test_random_float(random, -1, 2)};
        placements[i / LAYERS] = ossa_matrix_from_transform((ossa_transform){
            test_random_vec3(random, -2, 2), test_random_rotation(random), {1, 1, 1}});
    }
    layers[10].weight = layers[20].time = NAN;
    size_t joint_count = ossa_model_joint_count(model);
    size_t palettes_size = CHARACTERS * joint_count * sizeof(ossa_matrix);
    ossa_batch batch = ossa_batch_defaults();
    batch.layers_per_character = LAYERS;
    batch.layers = layers;
    batch.placements = placements;
    batch.joints = calloc(palettes_size, 1);
    batch.palettes = calloc(palettes_size, 1);
    batch.curves = calloc(CHARACTERS * ossa_model_curve_count(model), sizeof(float));
    void *scratch = malloc(ossa_animate_scratch_size(model));
    assert_true(batch.joints && batch.palettes && batch.curves && scratch);
    ossa_animate(context, model, &batch, FIRST, CHARACTERS - FIRST, scratch);
    for (size_t character = FIRST; character < CHARACTERS; character++) {
        expect_character(model, &batch, character);
    }
    assert_matrix_near(batch.palettes[FIRST * joint_count - 1], (ossa_matrix){0}, 0);

    // However the range is divided, and whichever outputs are asked for, the bits are the same.
    ossa_batch apart = batch;
    apart.palettes = memset(batch.joints, 0, palettes_size);
    apart.joints = NULL;
    for (uint32_t character = FIRST; character < CHARACTERS; character++) {
        ossa_animate(context, model, &apart, character, 1, scratch);
    }
    assert_memory_equal(apart.palettes, batch.palettes, palettes_size);
    free(batch.joints);
    free(batch.palettes);
    free(batch.curves);
    free(scratch);
}

TEST(a_batch_gives_what_the_single_steps_give) {
    static const uint32_t node_counts[] = {1, 18, 70};
    test_random random = {6};
    for (uint32_t s = 0; s < 3; s++) {
        ossa_scene *scene = test_random_scene(&random, node_counts[s], 3);
        test_add_random_clip(&random, scene, 3);
        test_add_random_clip(&random, scene, 3);
        ossa_model *model = test_bake(scene, 0.01f);
        ossa_context contexts[TEST_MAX_CONTEXTS];
        for (uint32_t c = test_contexts(contexts); c-- > 0;) {
            check_batch(&random, model, &contexts[c]);
        }
        ossa_model_destroy(model);
        ossa_scene_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turned_child_of_a_stretched_parent_is_sheared),
        cmocka_unit_test(a_batch_gives_what_the_single_steps_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
