#include "demo/demo.h"
#include "rig/figure.h"
#include <ossa/ik.h>

// A spine of three joints along +Y, whose head faces +Z.
enum { HEAD = 2, SPINE_LENGTH = 3 };
static const ossa_gaze_joint free_spine[] = {{0, 1, OSSA_PI}, {1, 1, OSSA_PI}, {2, 2, OSSA_PI}};

static bool look(figure *subject, const ossa_gaze *gaze, ossa_vec3 target, float weight) {
    ossa_gaze_goal goal = ossa_gaze_goal_defaults();
    goal.target = target;
    goal.weight = weight;
    return ossa_ik_look_at(subject->model, gaze, &goal, subject->pose, subject->joints);
}

static ossa_vec3 turn_of(const figure *subject, uint32_t joint) {
    return ossa_quat_to_rotation_vector(ossa_pose_joint(subject->pose, joint).rotation);
}

TEST(the_eye_looks_at_any_target_with_the_head_level) {
    static const ossa_vec3 scales[] = {{1, 1, 1}, {0.01f, 0.01f, 0.01f}, {-100, 100, 100}};
    test_random random = {1};
    figure subject = figure_chain(SPINE_LENGTH + 1, (ossa_vec3){0, 0.2f, 0});
    ossa_gaze gaze = ossa_gaze_of(subject.model, free_spine, SPINE_LENGTH);
    for (int round = 0; round < 3000; round++) {
        ossa_vec3 scale = scales[round % 3];
        subject.placement = ossa_matrix_from_transform(
            (ossa_transform){.rotation = test_random_rotation(&random), .scale = scale});
        figure_compose(&subject);
        gaze.eye = (ossa_vec3){0, round % 2 ? 0.1f : 0, round % 2 ? 0.1f : 0};
        ossa_vec3 target = ossa_quat_rotate(test_random_rotation(&random),
                                            (ossa_vec3){test_random_float(&random, 1, 50), 0, 0});
        target = ossa_vec3_scale(target, scale.y);
        assert_true(look(&subject, &gaze, target, 1));
        figure_check_matrices(&subject, 1e-4 * scale.y);

        figure_compose(&subject);
        const ossa_matrix *head = &subject.joints[HEAD];
        ossa_vec3 sight = ossa_vec3_sub(target, ossa_matrix_apply_point(head, gaze.eye));
        assert_near(figure_angle(ossa_matrix_column(head, 2), sight), 0, 2e-4);
        assert_near(head->m[1][0] / scale.y, 0, 1e-3);
    }
    figure_destroy(&subject);
}

TEST(the_turn_is_shared_out_and_weighted) {
    figure subject = figure_chain(SPINE_LENGTH, (ossa_vec3){0, 0.2f, 0});
    ossa_gaze gaze = ossa_gaze_of(subject.model, free_spine, SPINE_LENGTH);
    for (int halves = 1; halves <= 2; halves++) {
        float weight = (float)halves / 2;
        figure_play(&subject, NULL, 0);
        look(&subject, &gaze, (ossa_vec3){10 * sinf(0.8f), 0.4f, 10 * cosf(0.8f)}, weight);
        assert_vec3_near(turn_of(&subject, 0), ossa_vec3_make(0, 0.2f * weight, 0), 0.005);
        assert_vec3_near(turn_of(&subject, 1), ossa_vec3_make(0, 0.2f * weight, 0), 0.005);
        assert_vec3_near(turn_of(&subject, 2), ossa_vec3_make(0, 0.4f * weight, 0), 0.005);
    }
    figure_destroy(&subject);
}

TEST(limits_hold_and_later_joints_make_up_for_them) {
    static const ossa_gaze_joint stiff[] = {{0, 1, 0.1f}, {1, 1, 0.3f}, {2, 1, 1}};
    test_random random = {2};
    figure subject = figure_chain(SPINE_LENGTH, (ossa_vec3){0, 0.2f, 0});
    ossa_gaze gaze = ossa_gaze_of(subject.model, stiff, SPINE_LENGTH);
    assert_true(look(&subject, &gaze, (ossa_vec3){10 * sinf(1.3f), 0.4f, 10 * cosf(1.3f)}, 1));
    assert_near(turn_of(&subject, HEAD).y, 0.9, 1e-3);
    for (int round = 0; round < 3000; round++) {
        figure_play(&subject, NULL, 0);
        look(&subject, &gaze, test_random_vec3(&random, -2, 2), 1);
        for (uint32_t joint = 0; joint < SPINE_LENGTH; joint++) {
            assert_true(ossa_vec3_length(turn_of(&subject, joint)) <=
                        stiff[joint].max_angle + 1e-4f);
        }
    }
    figure_play(&subject, NULL, 0);
    assert_false(look(&subject, &gaze, (ossa_vec3){1, 0.4f, -5}, 1));
    figure_destroy(&subject);
}

TEST(awkward_targets_stay_finite) {
    static const ossa_vec3 targets[] = {{0, 0.4f, 0}, {0, 0, 0},       {0, 9, 0},   {0, 0.4f, -9},
                                        {0, -9, 0},   {0, 0.5f, 0.1f}, {NAN, 0, 0}, {1e30f, 0, 0}};
    figure subject = figure_chain(SPINE_LENGTH, (ossa_vec3){0, 0.2f, 0});
    ossa_gaze gaze = ossa_gaze_of(subject.model, free_spine, SPINE_LENGTH);
    for (size_t i = 0; i < 2 * sizeof targets / sizeof *targets; i++) {
        gaze.eye = i % 2 ? (ossa_vec3){0, 0.1f, 0.1f} : (ossa_vec3){0, 0, 0};
        figure_play(&subject, NULL, 0);
        look(&subject, &gaze, targets[i / 2], 1);
        figure_check_matrices(&subject, 1e-5);
    }
    gaze.joints = (const ossa_gaze_joint[]){{2, 1, 1}, {1, 1, 1}, {99, 1, 1}};
    assert_false(look(&subject, &gaze, (ossa_vec3){1, 0, 1}, 1));
    figure_destroy(&subject);
}

// The built-in character, turned on the spot inside its file.
static figure make_turned(float angle, bool named) {
    ossa_scene *scene;
    assert_int_equal(demo_create_character(NULL, &scene, NULL), OSSA_OK);
    scene->nodes[ossa_scene_find_node(scene, "root")].rest.rotation =
        ossa_quat_from_axis_angle((ossa_vec3){0, 1, 0}, angle);
    for (uint32_t node = 0; !named && node < scene->node_count; node++) {
        scene->nodes[node].name = "";
    }
    return figure_of_scene(scene);
}

TEST(a_head_looks_the_way_that_its_model_faces) {
    static const float angles[] = {0, OSSA_PI, OSSA_PI / 2, 0.8f, OSSA_PI, -OSSA_PI / 2};
    ossa_gaze_joint joints[OSSA_MAX_FOUND_GAZE_JOINTS];
    for (int i = 0; i < 6; i++) {
        const bool named = i < 4;
        figure subject = make_turned(angles[i], named);
        ossa_gaze gazes[2];
        if (named) {
            assert_int_equal(ossa_find_gaze(subject.model, NULL, joints, &gazes[1], NULL), OSSA_OK);
            assert_true(gazes[1].joint_count == 3 &&
                        joints[2].joint == figure_joint(&subject, "head"));
        }
        gazes[0] = ossa_gaze_of(subject.model, joints, 3);
        for (int g = 0; g <= named; g++) {
            assert_vec3_near(
                ossa_matrix_apply_vector(&subject.joints[joints[2].joint], gazes[g].forward),
                ossa_vec3_make(sinf(angles[i]), 0, cosf(angles[i])), 1e-5);
        }
        figure_destroy(&subject);
    }
}

TEST(ten_kilometres_out_the_head_turns_alike) {
    figure near = figure_demo(0.01f), far = figure_demo(0.01f);
    ossa_gaze_joint joints[OSSA_MAX_FOUND_GAZE_JOINTS];
    ossa_gaze gaze;
    assert_int_equal(ossa_find_gaze(near.model, NULL, joints, &gaze, NULL), OSSA_OK);
    far.placement.m[0][3] = 1e4f;
    figure_play(&near, "walk", 0.3f);
    figure_play(&far, "walk", 0.3f);
    look(&near, &gaze, (ossa_vec3){0.25f, 1.5f, 0.75f}, 1);
    look(&far, &gaze, (ossa_vec3){10000.25f, 1.5f, 0.75f}, 1);
    for (uint32_t i = 0; i < gaze.joint_count; i++) {
        assert_vec3_near(turn_of(&far, joints[i].joint), turn_of(&near, joints[i].joint), 2e-5);
    }
    figure_check_matrices(&far, 6e-3);
    figure_destroy(&near);
    figure_destroy(&far);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_eye_looks_at_any_target_with_the_head_level),
        cmocka_unit_test(the_turn_is_shared_out_and_weighted),
        cmocka_unit_test(limits_hold_and_later_joints_make_up_for_them),
        cmocka_unit_test(awkward_targets_stay_finite),
        cmocka_unit_test(a_head_looks_the_way_that_its_model_faces),
        cmocka_unit_test(ten_kilometres_out_the_head_turns_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
