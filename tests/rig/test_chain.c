#include "rig/figure.h"
#include <ossa/ik.h>

typedef bool solver(const ossa_model *, const ossa_chain *, const ossa_chain_goal *, ossa_pose *,
                    ossa_matrix *);
static solver *const solvers[2] = {ossa_ik_fabrik, ossa_ik_ccd};

// Five bones of one metre, along +Y.
enum { BONES = 5, TIP = BONES };
static const uint32_t all_joints[] = {0, 1, 2, 3, 4, 5};

static bool reach(figure *subject, int method, const ossa_joint_limit *limits, ossa_vec3 target,
                  float weight) {
    ossa_chain_goal goal = ossa_chain_goal_defaults();
    goal.target = target;
    goal.weight = weight;
    return solvers[method % 2](subject->model, &(ossa_chain){all_joints, limits, BONES + 1}, &goal,
                               subject->pose, subject->joints);
}

static void turn(figure *subject, uint32_t joint, ossa_quat rotation) {
    ossa_transform local = ossa_pose_joint(subject->pose, joint);
    local.rotation = rotation;
    ossa_pose_set_joint(subject->pose, joint, local);
}

TEST(free_chains_reach_at_any_scale) {
    static const ossa_vec3 scales[] = {
        {1, 1, 1}, {0.01f, 0.01f, 0.01f}, {100, 100, 100}, {-1, 1, 1}, {1, 2, 0.5f}};
    test_random random = {1};
    figure subject = figure_chain(BONES + 1, (ossa_vec3){0, 1, 0});
    for (int round = 0; round < 1000; round++) {
        ossa_vec3 scale = scales[round % 5];
        subject.placement = ossa_matrix_from_transform(
            (ossa_transform){.rotation = test_random_rotation(&random), .scale = scale});
        figure_play(&subject, NULL, 0);
        ossa_vec3 inside = {0, test_random_float(&random, 0, 4.9f), 0};
        inside = round < 100 ? inside : ossa_quat_rotate(test_random_rotation(&random), inside);
        ossa_vec3 target = ossa_matrix_apply_point(&subject.placement, inside);
        assert_true(reach(&subject, round, NULL, target, 1));
        assert_vec3_near(figure_position(&subject, TIP), target, 0.00501 * scale.y);
        figure_check_matrices(&subject, 1e-4 * scale.y);
    }
    figure_destroy(&subject);
}

TEST(chains_stretch_toward_what_they_cannot_reach) {
    figure subject = figure_chain(BONES + 1, (ossa_vec3){0, 1, 0});
    for (int method = 0; method < 2; method++) {
        figure_play(&subject, NULL, 0);
        assert_false(reach(&subject, method, NULL, (ossa_vec3){30, 0, 40}, 1));
        assert_vec3_near(figure_position(&subject, TIP), ossa_vec3_make(3, 0, 4), 0.05);
    }
    figure_destroy(&subject);
}

static ossa_joint_limit random_limit(test_random *random) {
    bool hinge = test_random_below(random, 2);
    return (ossa_joint_limit){.kind = hinge ? OSSA_LIMIT_HINGE : OSSA_LIMIT_SWING_TWIST,
                              .axis = {hinge ? 1 : 0, hinge ? 0 : 1, 0},
                              .min_angle = test_random_float(random, -1.5f, 0.2f),
                              .max_angle = test_random_float(random, 0.3f, 2),
                              .max_swing = hinge ? 0 : test_random_float(random, 0.2f, 1.5f)};
}

static void check_limit(const ossa_joint_limit *limit, ossa_quat q) {
    double swing = figure_angle(ossa_quat_rotate(q, limit->axis), limit->axis);
    double twist = 2 * atan((double)ossa_vec3_dot((ossa_vec3){q.x, q.y, q.z}, limit->axis) / q.w);
    assert_true(swing <= limit->max_swing + 1e-4);
    assert_true(twist >= limit->min_angle - 1e-4 && twist <= limit->max_angle + 1e-4);
}

TEST(limits_are_never_exceeded) {
    test_random random = {2};
    figure subject = figure_chain(BONES + 1, (ossa_vec3){0, 1, 0});
    for (int round = 0; round < 1500; round++) {
        ossa_joint_limit limits[BONES];
        for (uint32_t joint = 0; joint < BONES; joint++) {
            limits[joint] = random_limit(&random);
            turn(&subject, joint, test_random_rotation(&random));
        }
        subject.placement.m[0][0] = round % 3 ? 1 : -1;
        figure_compose(&subject);
        float weight = round % 5 ? 1 : test_random_float(&random, 0.01f, 1);
        reach(&subject, round, limits, test_random_vec3(&random, -5, 5), weight);
        for (uint32_t joint = 0; joint < BONES; joint++) {
            check_limit(&limits[joint], ossa_pose_joint(subject.pose, joint).rotation);
        }
        figure_check_matrices(&subject, 1e-4);
    }
    figure_destroy(&subject);
}

// Both are local searches, so limits can trap them. The targets are the tips of allowed poses.
TEST(limited_chains_reach_nearly_all_that_they_can) {
    test_random random = {3};
    figure subject = figure_chain(BONES + 1, (ossa_vec3){0, 1, 0});
    int reached[2] = {0, 0};
    for (int round = 0; round < 1000; round++) {
        ossa_joint_limit limits[BONES];
        for (uint32_t joint = 0; joint < BONES; joint++) {
            ossa_joint_limit limit = limits[joint] = random_limit(&random);
            ossa_vec3 lean =
                ossa_vec3_scale(test_random_vec3(&random, -0.7f, 0.7f), limit.max_swing);
            float twist = test_random_float(&random, limit.min_angle, limit.max_angle);
            turn(&subject, joint,
                 ossa_quat_mul(ossa_quat_from_rotation_vector((ossa_vec3){lean.x, 0, lean.z}),
                               ossa_quat_from_axis_angle(limit.axis, twist)));
        }
        ossa_vec3 target = figure_position(&subject, TIP);
        figure_play(&subject, NULL, 0);
        bool claimed = reach(&subject, round, limits, target, 1);
        assert_true(claimed ==
                    (ossa_vec3_distance(figure_position(&subject, TIP), target) <= 0.005f));
        reached[round % 2] += claimed;
    }
    print_message("of 500 targets, FABRIK reached %d and CCD %d\n", reached[0], reached[1]);
    assert_true(reached[0] >= 480 && reached[1] >= 480);
    figure_destroy(&subject);
}

TEST(a_limit_is_relative_to_the_rest_rotation) {
    const ossa_vec3 x = {1, 0, 0};
    ossa_quat rest = ossa_quat_from_axis_angle((ossa_vec3){0, 0, 1}, 1);
    ossa_joint_limit hinge = {OSSA_LIMIT_HINGE, x, 0, 2.5f, 0};
    const float cases[][2] = {{1, 1}, {-0.5f, 0}, {2.8f, 2.5f}, {-3, 2.5f}};
    for (int i = 0; i < 4; i++) {
        ossa_quat given = ossa_quat_mul(rest, ossa_quat_from_axis_angle(x, cases[i][0]));
        assert_rotation_near(ossa_limit_rotation(&hinge, rest, given),
                             ossa_quat_mul(rest, ossa_quat_from_axis_angle(x, cases[i][1])), 1e-5);
    }
}

TEST(bones_without_length_and_nonsense_stay_finite) {
    figure subject = figure_chain(BONES + 1, (ossa_vec3){0, 1, 0});
    figure point = figure_chain(BONES + 1, (ossa_vec3){0, 0, 0});
    for (int method = 0; method < 2; method++) {
        figure_play(&subject, NULL, 0);
        assert_false(reach(&subject, method, NULL, (ossa_vec3){NAN, 0, 0}, 1));
        assert_false(reach(&subject, method, NULL, (ossa_vec3){1, 0, 0}, 0));
        assert_vec3_near(figure_position(&subject, TIP), ossa_vec3_make(0, 5, 0), 0);

        ossa_pose_set_joint(subject.pose, 2, ossa_transform_identity());
        figure_compose(&subject);
        assert_true(reach(&subject, method, NULL, (ossa_vec3){2, 1, 0}, 1));
        assert_vec3_near(figure_position(&subject, TIP), ossa_vec3_make(2, 1, 0), 0.004);

        assert_false(reach(&point, method, NULL, (ossa_vec3){2, 1, 0}, 1));
        figure_check_matrices(&point, 1e-6);
    }
    figure_destroy(&subject);
    figure_destroy(&point);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_chains_reach_at_any_scale),
        cmocka_unit_test(chains_stretch_toward_what_they_cannot_reach),
        cmocka_unit_test(limits_are_never_exceeded),
        cmocka_unit_test(limited_chains_reach_nearly_all_that_they_can),
        cmocka_unit_test(a_limit_is_relative_to_the_rest_rotation),
        cmocka_unit_test(bones_without_length_and_nonsense_stay_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
