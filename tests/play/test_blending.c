#include "puppet.h"

#include <ossa/mask.h>

TEST(a_mask_falls_off_down_its_subtree) {
    float mask[JOINT_COUNT + CURVE_COUNT];
    assert_int_equal(ossa_mask_count(the.model), JOINT_COUNT + CURVE_COUNT);
    ossa_mask_fill(the.model, 0, mask);
    ossa_mask_set_subtree(the.model, HIPS, 0.9f, 2, mask);
    ossa_mask_set_subtree(the.model, RIGHT_ARM, 0, 0, mask);
    ossa_mask_set_subtree(the.model, OSSA_NONE, 1, 0, mask);
    assert_int_equal(ossa_mask_set_curves(the.model, "blink_L", 1, mask), 1);
    const float expected[] = {0, 0, 0.3f, 0.6f, 0.9f, 0.9f, 0, 0, 0, 1, 0};
    for (int i = 0; i < JOINT_COUNT + CURVE_COUNT; i++) {
        assert_near(mask[i], expected[i], 1e-6);
    }
}

TEST(mirroring_reflects_every_joint_and_swaps_curves) {
    ossa_report report = {0};
    ossa_mirror *mirror;
    assert_ok(ossa_mirror_create(the.model, NULL, &mirror, &report), &report);
    ossa_sample(&the.context, the.model, puppet_clip("swing"), 0.5f, the.pose);
    ossa_pose_set_joint(the.pose, ROOT,
                        ossa_sample_joint(the.model, puppet_clip("arc"), 0.4f, ROOT));
    ossa_blend(&the.context, the.model, &(ossa_pose_layer){the.pose, 1, NULL}, 1, the.other_pose);
    ossa_mirror_pose(mirror, the.pose);
    const uint32_t partners[] = {RIG,       ROOT,       HIPS,     CHEST,
                                 RIGHT_ARM, RIGHT_HAND, LEFT_ARM, LEFT_HAND};
    for (uint32_t j = 0; j < JOINT_COUNT; j++) {
        assert_int_equal(ossa_mirror_joint(mirror, j), partners[j]);
        ossa_vec3 reflected = puppet_place(the.other_pose, partners[j]);
        reflected.x = -reflected.x;
        assert_vec3_near(puppet_place(the.pose, j), reflected, 1e-5);
    }
    assert_near(ossa_pose_curves(the.pose)[BLINK_RIGHT], 1, 1e-3);
    assert_near(ossa_pose_curves(the.pose)[BLINK_LEFT], 0, 0);
    ossa_mirror_pose(mirror, the.pose);
    puppet_assert_same_pose(the.pose, the.other_pose, 1e-5);
    ossa_mirror_destroy(mirror);
}

static uint32_t partner_of_first(const char *first, const char *second, uint32_t pair_count) {
    ossa_report report = {0};
    ossa_scene *scene;
    ossa_model *model;
    ossa_mirror *mirror;
    assert_ok(ossa_scene_create(NULL, &scene, &report), &report);
    ossa_scene_add_joint(scene, first, OSSA_NONE, ossa_vec3_make(1, 0, 0));
    ossa_scene_add_joint(scene, second, OSSA_NONE, ossa_vec3_make(-1, 0, 0));
    assert_ok(ossa_bake_model(scene, NULL, &model, &report), &report);
    ossa_mirror_options options = ossa_mirror_defaults();
    options.pairs = &(ossa_mirror_pair){first, second};
    options.pair_count = pair_count;
    assert_ok(ossa_mirror_create(model, &options, &mirror, &report), &report);
    uint32_t partner = ossa_mirror_joint(mirror, 0);
    ossa_mirror_destroy(mirror);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    return partner;
}

TEST(sides_are_found_in_the_names_that_rigs_use) {
    const char *const pairs[][2] = {{"mixamorig:LeftUpLeg", "mixamorig:RightUpLeg"},
                                    {"DEF-f_index.01.L", "DEF-f_index.01.R"},
                                    {"Bip01 L Calf", "Bip01 R Calf"},
                                    {"J_Bip_L_LowerLeg", "J_Bip_R_LowerLeg"},
                                    {"clavicle_l", "clavicle_r"},
                                    {"lHand", "rHand"},
                                    {"LHipJoint", "RHipJoint"}};
    for (int p = 0; p < 7; p++) {
        assert_int_equal(partner_of_first(pairs[p][0], pairs[p][1], 0), 1);
    }
    assert_int_equal(partner_of_first("Lip", "Rip", 0), 0);
    assert_int_equal(partner_of_first("port", "starboard", 0), 0);
    assert_int_equal(partner_of_first("port", "starboard", 1), 1);
}

TEST(a_listed_pair_must_exist) {
    ossa_report report = {0};
    ossa_mirror *mirror;
    ossa_mirror_options options = ossa_mirror_defaults();
    options.pairs = &(ossa_mirror_pair){"hips", "tail"};
    options.pair_count = 1;
    assert_int_equal(ossa_mirror_create(the.model, &options, &mirror, &report),
                     OSSA_ERROR_ARGUMENT);
    assert_contains(report.message, "\"tail\"");
}

TEST(a_line_of_points_blends_its_neighbours) {
    const float points[] = {-1, 0, 4};
    const float cases[][4] = {{-9, 1, 0, 0},        {-0.5f, 0.5f, 0.5f, 0}, {0, 0, 1, 0},
                              {3, 0, 0.25f, 0.75f}, {INFINITY, 0, 0, 1},    {NAN, 1, 0, 0}};
    for (int c = 0; c < 6; c++) {
        float weights[3];
        ossa_blend_weights_1d(points, 3, cases[c][0], weights);
        for (int p = 0; p < 3; p++) {
            assert_near(weights[p], cases[c][p + 1], 0);
        }
    }
}

TEST(weights_in_a_plane_are_whole_continuous_and_exact_on_points) {
    test_random random = {3};
    ossa_vec2 points[9];
    for (int p = 0; p < 9; p++) {
        int row = p / 3, column = p % 3;
        points[p] = (ossa_vec2){(float)column + test_random_float(&random, 0, 0.5f),
                                (float)row + test_random_float(&random, 0, 0.5f)};
    }
    float weights[9], nearby[9];
    for (int p = 0; p < 9; p++) {
        ossa_blend_weights_2d(points, 9, points[p], weights);
        assert_near(weights[p], 1, 1e-6);
    }
    for (int i = 0; i < 2000; i++) {
        ossa_vec2 at = {test_random_float(&random, -2, 5), test_random_float(&random, -2, 5)};
        ossa_blend_weights_2d(points, 9, at, weights);
        ossa_blend_weights_2d(points, 9, (ossa_vec2){at.x + 1e-3f, at.y - 1e-3f}, nearby);
        float total = 0;
        for (int p = 0; p < 9; p++) {
            assert_true(weights[p] >= 0);
            assert_near(weights[p], nearby[p], 5e-3);
            total += weights[p];
        }
        assert_near(total, 1, 1e-5);
    }
    ossa_blend_weights_2d(points, 9, (ossa_vec2){NAN, 0}, weights);
    assert_near(weights[0], 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mask_falls_off_down_its_subtree),
        cmocka_unit_test(mirroring_reflects_every_joint_and_swaps_curves),
        cmocka_unit_test(sides_are_found_in_the_names_that_rigs_use),
        cmocka_unit_test(a_listed_pair_must_exist),
        cmocka_unit_test(a_line_of_points_blends_its_neighbours),
        cmocka_unit_test(weights_in_a_plane_are_whole_continuous_and_exact_on_points),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
