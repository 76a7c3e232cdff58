// Sampling, in every family of kernels: against hand results, and against the scalar twin.
#include "support/random_scene.h"

#include <stdlib.h>
#include <string.h>

static ossa_model *one_joint(ossa_channel_path path, ossa_interpolation interpolation,
                             uint32_t key_count, const float *times, uint32_t float_count,
                             const float *values) {
    ossa_scene *scene = test_empty_scene();
    ossa_scene_add_joint(scene, "joint", OSSA_NONE, ossa_vec3_make(7, 8, 9));
    test_add_clip(
        scene, (ossa_scene_channel){0, path, interpolation, key_count, times, float_count, values});
    ossa_model *model = test_bake(scene, 1e-5f);
    ossa_scene_destroy(scene);
    return model;
}

static void expect(const ossa_model *model, float time, ossa_vec3 translation, ossa_quat rotation) {
    ossa_context contexts[TEST_MAX_CONTEXTS];
    ossa_pose *pose = test_new_pose(model);
    for (uint32_t c = test_contexts(contexts); c-- > 0;) {
        ossa_sample(&contexts[c], model, ossa_model_clip(model, 0), time, pose);
        assert_vec3_near(ossa_pose_joint(pose, 0).translation, translation, 1e-5);
        // A bare joint is taken to carry a point 1.2 cm away.
        assert_rotation_near(ossa_pose_joint(pose, 0).rotation, rotation, 1e-5 / 0.009);
    }
    free(pose);
}

static void expect_x(const ossa_model *model, float time, float x) {
    expect(model, time, ossa_vec3_make(x, 0, 0), ossa_quat_identity());
}

TEST(time_clamps_and_nan_means_the_start) {
    ossa_model *model = one_joint(OSSA_PATH_TRANSLATION, OSSA_INTERPOLATION_LINEAR, 2,
                                  (float[]){1, 3}, 6, (float[]){1, 0, 0, 5, 0, 0});
    expect_x(model, 1.5f, 2);
    expect_x(model, 0.5f, 1);
    expect_x(model, -INFINITY, 1);
    expect_x(model, NAN, 1);
    expect_x(model, INFINITY, 5);
    ossa_model_destroy(model);
}

TEST(a_step_changes_at_its_very_time) {
    ossa_model *model = one_joint(OSSA_PATH_TRANSLATION, OSSA_INTERPOLATION_STEP, 3,
                                  (float[]){0, 0.123f, 1}, 9, (float[]){1, 0, 0, 2, 0, 0, 3, 0, 0});
    expect_x(model, nextafterf(0.123f, 0), 1);
    expect_x(model, 0.123f, 2);
    expect_x(model, nextafterf(1, 0), 2);
    expect_x(model, 1, 3);
    ossa_model_destroy(model);
}

TEST(a_repeated_time_is_a_jump) {
    ossa_model *model =
        one_joint(OSSA_PATH_TRANSLATION, OSSA_INTERPOLATION_LINEAR, 4, (float[]){0, 1, 1, 2}, 12,
                  (float[]){0, 0, 0, 1, 0, 0, 5, 0, 0, 7, 0, 0});
    expect_x(model, 0.999f, 0.999f);
    expect_x(model, 1, 5);
    expect_x(model, 1.5f, 6);
    ossa_model_destroy(model);
}

TEST(a_spline_follows_its_tangents) {
    // Over 2 s, from 0 with slope 3 to 1 with slope 0: x = 6u(1-u)^2 + u^2(3-2u).
    ossa_model *model =
        one_joint(OSSA_PATH_TRANSLATION, OSSA_INTERPOLATION_CUBIC, 2, (float[]){0, 2}, 18,
                  (float[]){9, 9, 9, 0, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 0, 9, 9, 9});
    expect_x(model, 0.6f, 1.098f);
    expect_x(model, 1, 1.25f);
    ossa_model_destroy(model);
}

TEST(keys_170_degrees_apart_turn_at_a_constant_rate) {
    float half = 85 * OSSA_PI / 180;
    ossa_model *model = one_joint(OSSA_PATH_ROTATION, OSSA_INTERPOLATION_LINEAR, 2, (float[]){0, 1},
                                  8, (float[]){0, 0, 0, 1, 0, 0, -sinf(half), -cosf(half)});
    for (int i = 0; i <= 20; i++) {
        float time = (float)i / 20;
        expect(model, time, ossa_vec3_make(7, 8, 9),
               ossa_quat_make(0, 0, sinf(half * time), cosf(half * time)));
    }
    ossa_model_destroy(model);
}

TEST(a_single_key_holds) {
    ossa_model *model = one_joint(OSSA_PATH_TRANSLATION, OSSA_INTERPOLATION_LINEAR, 1, (float[]){0},
                                  3, (float[]){4, 0, 0});
    assert_near(ossa_clip_describe(ossa_model_clip(model, 0)).duration, 0, 0);
    expect_x(model, 0, 4);
    expect_x(model, 3, 4);
    ossa_model_destroy(model);
}

static void expect_same_poses(const ossa_model *model, const ossa_pose *pose, const ossa_pose *twin,
                              ossa_context context) {
    if (context.deterministic || (context.isa != OSSA_ISA_AVX2 && context.isa != OSSA_ISA_AVX512)) {
        assert_memory_equal(pose, twin, ossa_pose_size(model));
    }
    for (uint32_t j = 0; j < ossa_model_joint_count(model); j++) {
        assert_matrix_near(ossa_matrix_from_transform(ossa_pose_joint(pose, j)),
                           ossa_matrix_from_transform(ossa_pose_joint(twin, j)), 3e-6);
    }
    for (uint32_t c = 0; c < ossa_model_curve_count(model); c++) {
        assert_near(ossa_pose_curves(pose)[c], ossa_pose_curves(twin)[c], 1e-6);
    }
}

TEST(every_family_of_kernels_matches_the_scalar_twin) {
    static const uint32_t node_counts[] = {1, 5, 16, 37};
    ossa_context contexts[TEST_MAX_CONTEXTS];
    uint32_t context_count = test_contexts(contexts);
    test_random random = {3};
    for (uint32_t s = 0; s < 4; s++) {
        ossa_scene *scene = test_random_scene(&random, node_counts[s], 6 * s);
        test_add_random_clip(&random, scene, 5);
        ossa_model *model = test_bake(scene, 1e-3f);
        const ossa_clip *clip = ossa_model_clip(model, 0);
        ossa_pose *twin = test_new_pose(model), *pose = test_new_pose(model);
        for (uint32_t i = 0; i < 20; i++) {
            float time = test_random_float(&random, 0, 2);
            ossa_sample(&contexts[0], model, clip, time, twin);
            for (uint32_t c = 1; c < context_count; c++) {
                ossa_sample(&contexts[c], model, clip, time, pose);
                expect_same_poses(model, pose, twin, contexts[c]);
            }
            ossa_transform alone = ossa_sample_joint(model, clip, time, i % node_counts[s]);
            ossa_transform among = ossa_pose_joint(twin, i % node_counts[s]);
            assert_memory_equal(&alone, &among, sizeof alone);
        }
        free(twin);
        free(pose);
        ossa_model_destroy(model);
        ossa_scene_destroy(scene);
    }
}

static ossa_model *reopen(const ossa_model *model, size_t budget) {
    ossa_open_options options = ossa_open_defaults();
    options.expansion_budget = budget;
    size_t size;
    const void *bytes = ossa_model_bytes(model, &size);
    ossa_model *opened = NULL;
    assert_true(ossa_model_open(bytes, size, &options, &opened, NULL) == OSSA_OK);
    assert_true(ossa_model_expanded_size(opened) <= budget);
    return opened;
}

TEST(expanded_keys_keep_to_their_budget_and_change_no_bit) {
    test_random random = {4};
    ossa_scene *scene = test_random_scene(&random, 40, 9);
    test_add_random_clip(&random, scene, 5);
    ossa_model *whole = test_bake(scene, 1e-3f);
    ossa_model *models[] = {reopen(whole, 0), reopen(whole, ossa_model_expanded_size(whole) - 1),
                            whole};
    assert_true(ossa_model_expanded_size(models[1]) > 0);
    ossa_context contexts[TEST_MAX_CONTEXTS];
    uint32_t context_count = test_contexts(contexts);
    ossa_pose *twin = test_new_pose(whole), *pose = test_new_pose(whole);
    for (uint32_t i = 0; i < 20; i++) {
        float time = test_random_float(&random, -0.1f, 2);
        ossa_sample(&contexts[0], whole, ossa_model_clip(models[0], 0), time, twin);
        for (uint32_t run = 0; run < 3 * context_count; run++) {
            ossa_sample(&contexts[run / 3], whole, ossa_model_clip(models[run % 3], 0), time, pose);
            expect_same_poses(whole, pose, twin, contexts[run / 3]);
        }
    }
    free(twin);
    free(pose);
    for (int m = 0; m < 3; m++) {
        ossa_model_destroy(models[m]);
    }
    ossa_scene_destroy(scene);
}

TEST(a_missing_or_foreign_clip_gives_the_rest_pose) {
    ossa_model *other = one_joint(OSSA_PATH_SCALE, OSSA_INTERPOLATION_LINEAR, 1, (float[]){0}, 3,
                                  (float[]){2, 2, 2});
    ossa_scene *scene = test_empty_scene();
    ossa_scene_add_joint(scene, "another", OSSA_NONE, ossa_vec3_make(7, 8, 9));
    ossa_model *model = test_bake(scene, 0);
    ossa_pose *pose = test_new_pose(model), *rest = test_new_pose(model);
    ossa_context context = ossa_context_fastest();
    const ossa_clip *clips[] = {NULL, ossa_model_clip(other, 0)};
    for (int i = 0; i < 2; i++) {
        assert_false(ossa_model_accepts_clip(model, clips[i]));
        ossa_pose_set_joint(pose, 0, ossa_transform_identity());
        ossa_sample(&context, model, clips[i], 0, pose);
        assert_memory_equal(pose, rest, ossa_pose_size(model));
    }
    free(pose);
    free(rest);
    ossa_model_destroy(model);
    ossa_model_destroy(other);
    ossa_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_clamps_and_nan_means_the_start),
        cmocka_unit_test(a_step_changes_at_its_very_time),
        cmocka_unit_test(a_repeated_time_is_a_jump),
        cmocka_unit_test(a_spline_follows_its_tangents),
        cmocka_unit_test(keys_170_degrees_apart_turn_at_a_constant_rate),
        cmocka_unit_test(a_single_key_holds),
        cmocka_unit_test(every_family_of_kernels_matches_the_scalar_twin),
        cmocka_unit_test(expanded_keys_keep_to_their_budget_and_change_no_bit),
        cmocka_unit_test(a_missing_or_foreign_clip_gives_the_rest_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
