// Blending against hand results, in every family of kernels.
#include "support/random_scene.h"

#include <stdlib.h>

// Counts that fill no vector evenly. The first curve is the scene's morph.
enum { JOINTS = 19, CURVES = 22 };

static ossa_model *model;
static ossa_context context;
static ossa_pose *a, *b, *result;

static ossa_quat about_z(float angle) {
    return ossa_quat_make(0, 0, sinf(angle / 2), cosf(angle / 2));
}

// Every joint is moved by x, turned by `angle` and scaled by 1 + x, and every curve is x.
static void fill(ossa_pose *pose, float x, float angle) {
    for (uint32_t j = 0; j < JOINTS; j++) {
        ossa_pose_set_joint(pose, j, (ossa_transform){{x, 0, 0}, about_z(angle), {1 + x, 1, 1}});
    }
    for (uint32_t c = 0; c < CURVES; c++) {
        ossa_pose_set_curve(pose, c, x);
    }
}

static void expect_joint(const ossa_pose *pose, uint32_t joint, float x, float angle) {
    ossa_transform local = ossa_pose_joint(pose, joint);
    assert_vec3_near(local.translation, ossa_vec3_make(x, 0, 0), 1e-5);
    assert_vec3_near(local.scale, ossa_vec3_make(1 + x, 1, 1), 1e-5);
    assert_rotation_near(local.rotation, about_z(angle), 1e-5);
    assert_near(ossa_quat_dot(local.rotation, local.rotation), 1, 1e-5);
}

static void expect_all(const ossa_pose *pose, float x, float angle) {
    for (uint32_t j = 0; j < JOINTS; j++) {
        expect_joint(pose, j, x, angle);
    }
    for (uint32_t c = 0; c < CURVES; c++) {
        assert_near(ossa_pose_curves(pose)[c], x, 1e-5);
    }
}

TEST(weights_need_not_sum_to_one) {
    fill(a, 1, 0);
    fill(b, 5, OSSA_PI / 2);
    ossa_blend(&context, model, (ossa_pose_layer[]){{a, 6, NULL}, {b, 2, NULL}}, 2, result);
    expect_all(result, 2, 2 * atan2f(sqrtf(0.5f), 3 + sqrtf(0.5f)));
}

TEST(rotations_meet_the_short_way_whatever_their_signs) {
    fill(a, 0, 0.2f);
    fill(b, 0, 0.6f + 2 * OSSA_PI);
    ossa_blend(&context, model, (ossa_pose_layer[]){{a, 1, NULL}, {b, 1, NULL}}, 2, a);
    expect_all(a, 0, 0.4f);
}

TEST(bad_weights_count_as_none_and_no_weight_means_rest) {
    fill(a, 1, 1);
    fill(b, 5, 2);
    ossa_pose_layer layers[] = {{b, NAN, NULL}, {b, -1, NULL}, {a, INFINITY, NULL}};
    ossa_blend(&context, model, layers, 3, result);
    expect_all(result, 1, 1);
    ossa_blend(&context, model, layers, 2, result);
    ossa_pose *rest = test_new_pose(model);
    assert_memory_equal(result, rest, ossa_pose_size(model));
    free(rest);
}

TEST(a_mask_weighs_each_joint_and_curve) {
    float *mask = malloc((JOINTS + CURVES) * sizeof *mask); // exact, so that overreads show
    assert_non_null(mask);
    for (uint32_t i = 0; i < JOINTS + CURVES; i++) {
        mask[i] = (float)(i % 3) / 2;
    }
    fill(a, 1, 0);
    fill(b, 5, 1);
    ossa_blend_override(&context, &(ossa_pose_layer){b, 1, mask}, a);
    for (uint32_t j = 0; j < JOINTS; j++) {
        expect_joint(a, j, 1 + 4 * mask[j], mask[j]);
    }
    for (uint32_t c = 0; c < CURVES; c++) {
        assert_near(ossa_pose_curves(a)[c], 1 + 4 * mask[JOINTS + c], 1e-6);
    }
    free(mask);
}

// Adds to every joint a turn by `angle` and a scale by `ratio`, and returns what joint 7 becomes.
static ossa_transform added(float scale, float angle, float ratio, float weight) {
    fill(a, 1, 0.5f);
    fill(b, 2 * ratio - 1, 0.5f + angle);
    ossa_blend_subtract(&context, a, b);
    fill(result, scale - 1, 0);
    ossa_blend_add(&context, &(ossa_pose_layer){b, weight, NULL}, result);
    return ossa_pose_joint(result, 7);
}

TEST(a_difference_adds_onto_any_pose) {
    fill(a, 1, 0.5f);
    fill(b, 2, 1.5f);
    ossa_blend_subtract(&context, a, b);
    ossa_blend_add(&context, &(ossa_pose_layer){b, 1, NULL}, a);
    expect_all(a, 2, 1.5f);
    ossa_blend_add(&context, &(ossa_pose_layer){b, 0.5f, NULL}, a);
    assert_near(ossa_pose_joint(a, 0).translation.x, 2.5, 1e-6);
    assert_near(ossa_pose_curves(a)[CURVES - 1], 2.5, 1e-6);
}

TEST(an_added_turn_grows_evenly_with_its_weight) {
    const float angles[] = {0, 1e-4f, OSSA_PI / 3, -2, 3.1f}, weights[] = {0.25f, 1, 2, 3.5f, 7};
    for (int i = 0; i < 25; i++) {
        assert_rotation_near(added(1, angles[i / 5], 1, weights[i % 5]).rotation,
                             about_z(angles[i / 5] * weights[i % 5]), 1e-5);
    }
}

TEST(an_added_scale_is_a_ratio) {
    assert_near(added(0, 0, 1.5f, 1).scale.x, 0, 0); // a hidden prop stays hidden
    assert_near(added(0.25f, 0, 0.5f, 1).scale.x, 0.125, 1e-6);
    assert_near(added(3, 0, 1.5f, 0.5f).scale.x, 3.75, 1e-6);
    assert_near(added(1, 0, 0.25f, 2).scale.x, 0.0625, 1e-6);
    fill(a, -1, 0); // a reference whose x scale is zero changes no scale
    fill(b, 2, 0);
    ossa_blend_subtract(&context, a, b);
    fill(result, 1, 0);
    ossa_blend_add(&context, &(ossa_pose_layer){b, 1, NULL}, result);
    assert_near(ossa_pose_joint(result, 0).scale.x, 2, 0);
}

TEST(reference_plus_difference_gives_back_rotations_about_any_axis) {
    test_random random = {4};
    for (uint32_t j = 0; j < JOINTS; j++) {
        ossa_transform local = ossa_transform_identity();
        local.rotation = test_random_rotation(&random);
        ossa_pose_set_joint(a, j, local);
        local.rotation = test_random_rotation(&random);
        ossa_pose_set_joint(b, j, local);
        ossa_pose_set_joint(result, j, local);
    }
    ossa_blend_subtract(&context, a, b);
    ossa_blend_add(&context, &(ossa_pose_layer){b, 1, NULL}, a);
    for (uint32_t j = 0; j < JOINTS; j++) {
        assert_rotation_near(ossa_pose_joint(a, j).rotation, ossa_pose_joint(result, j).rotation,
                             1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_need_not_sum_to_one),
        cmocka_unit_test(rotations_meet_the_short_way_whatever_their_signs),
        cmocka_unit_test(bad_weights_count_as_none_and_no_weight_means_rest),
        cmocka_unit_test(a_mask_weighs_each_joint_and_curve),
        cmocka_unit_test(a_difference_adds_onto_any_pose),
        cmocka_unit_test(an_added_turn_grows_evenly_with_its_weight),
        cmocka_unit_test(an_added_scale_is_a_ratio),
        cmocka_unit_test(reference_plus_difference_gives_back_rotations_about_any_axis),
    };
    ossa_scene *scene = test_random_scene(&(test_random){5}, JOINTS, CURVES - 1);
    model = test_bake(scene, 0);
    a = test_new_pose(model);
    b = test_new_pose(model);
    result = test_new_pose(model);
    ossa_context contexts[TEST_MAX_CONTEXTS];
    int failed = 0;
    for (uint32_t c = test_contexts(contexts); c-- > 0;) {
        context = contexts[c];
        failed += cmocka_run_group_tests_name(ossa_isa_name(context.isa), tests, NULL, NULL);
    }
    free(a);
    free(b);
    free(result);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    return failed;
}
