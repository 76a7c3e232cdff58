#include "rig/figure.h"
#include <ossa/ik.h>
#include <string.h>

// The limb is joints 1 to 3 of a chain of five.
enum { BASE, ROOT, MIDDLE, END, TIP, JOINT_COUNT };

static void set_joint(figure *subject, uint32_t joint, ossa_vec3 translation, ossa_quat rotation,
                      ossa_vec3 scale) {
    ossa_pose_set_joint(subject->pose, joint, (ossa_transform){translation, rotation, scale});
}

static ossa_vec3 bone_to(const figure *subject, uint32_t joint) {
    return ossa_vec3_sub(figure_position(subject, joint), figure_position(subject, joint - 1));
}

static float limb_length(const figure *subject) {
    return ossa_vec3_length(bone_to(subject, MIDDLE)) + ossa_vec3_length(bone_to(subject, END));
}

static bool reach(figure *subject, const ossa_limb *limb, ossa_limb_goal goal) {
    ossa_limb plain = ossa_limb_of(subject->model, END);
    return ossa_ik_two_bone(subject->model, limb ? limb : &plain, &goal, subject->pose,
                            subject->joints);
}

static ossa_limb_goal goal_at(ossa_vec3 target) {
    ossa_limb_goal goal = ossa_limb_goal_defaults();
    goal.target = target;
    return goal;
}

static ossa_vec3 random_direction(test_random *random) {
    return ossa_quat_rotate(test_random_rotation(random), (ossa_vec3){1, 0, 0});
}

// Of one size on all axes, and mirrored on some.
static ossa_vec3 random_scale(test_random *random, float size) {
    ossa_vec3 signs = test_random_vec3(random, -1, 3);
    return (ossa_vec3){copysignf(size, signs.x), copysignf(size, signs.y),
                       copysignf(size, signs.z)};
}

// Returns the armature's scale. One limb in four is straight, and one in eight folded.
static float pose_randomly(figure *subject, test_random *random) {
    static const float sizes[] = {0.01f, 1, 100};
    float size = sizes[test_random_below(random, 3)];
    set_joint(subject, BASE, ossa_vec3_scale(test_random_vec3(random, -2, 2), size),
              test_random_rotation(random), random_scale(random, size));
    for (uint32_t joint = ROOT; joint < JOINT_COUNT; joint++) {
        ossa_vec3 bone =
            ossa_vec3_scale(random_direction(random), test_random_float(random, 0.2f, 1));
        set_joint(subject, joint, bone, test_random_rotation(random),
                  random_scale(random, test_random_float(random, 0.7f, 1.4f)));
    }
    uint32_t kind = test_random_below(random, 8);
    if (kind < 3) {
        ossa_vec3 upper = ossa_pose_joint(subject->pose, MIDDLE).translation;
        set_joint(subject, MIDDLE, upper, ossa_quat_identity(), (ossa_vec3){1, 1, 1});
        set_joint(subject, END, ossa_vec3_scale(upper, kind == 0 ? -0.8f : 0.8f),
                  ossa_quat_identity(), (ossa_vec3){1, 1, 1});
    }
    figure_compose(subject);
    return size;
}

// Many targets are at the very edges of the reach.
static ossa_vec3 random_reachable(const figure *subject, test_random *random) {
    float upper = ossa_vec3_length(bone_to(subject, MIDDLE));
    float lower = ossa_vec3_length(bone_to(subject, END));
    float extent = ossa_clamp(test_random_float(random, -0.1f, 1.1f), 0, 1);
    return ossa_vec3_add_scaled(figure_position(subject, ROOT), random_direction(random),
                                ossa_lerp(fabsf(upper - lower), upper + lower, extent));
}

TEST(lands_on_any_reachable_target) {
    test_random random = {1};
    figure subject = figure_chain(JOINT_COUNT, (ossa_vec3){0, 1, 0});
    for (int round = 0; round < 30000; round++) {
        float size = pose_randomly(&subject, &random);
        ossa_limb_goal goal = goal_at(random_reachable(&subject, &random));
        goal.pole = round % 2 ? random_direction(&random) : goal.pole;
        float length = limb_length(&subject);
        assert_true(reach(&subject, NULL, goal));
        assert_vec3_near(figure_position(&subject, END), goal.target, 1e-4 * length);
        assert_near(limb_length(&subject), length, 1e-5 * length);
        figure_check_matrices(&subject, 1e-4 * size);
    }
    figure_destroy(&subject);
}

// The targets are where other poses of the same limb put its end.
TEST(lands_under_a_stretched_parent_or_root) {
    test_random random = {2};
    figure subject = figure_chain(JOINT_COUNT, (ossa_vec3){0, 1, 0});
    for (int round = 0; round < 2000; round++) {
        figure_play(&subject, NULL, 0);
        uint32_t stretched = round % 2 ? BASE : ROOT;
        ossa_transform local = ossa_pose_joint(subject.pose, stretched);
        local.scale = test_random_vec3(&random, 0.7f, 1.4f);
        ossa_pose_set_joint(subject.pose, stretched, local);

        ossa_vec3 target = {0, 0, 0};
        for (int pass = 0; pass < 2; pass++) {
            target = figure_position(&subject, END);
            local = ossa_pose_joint(subject.pose, ROOT);
            set_joint(&subject, ROOT, local.translation, test_random_rotation(&random),
                      local.scale);
            ossa_quat bend = ossa_quat_from_axis_angle((ossa_vec3){1, 0, 0},
                                                       test_random_float(&random, 0.6f, 2.5f));
            set_joint(&subject, MIDDLE, local.translation, bend, (ossa_vec3){1, 1, 1});
        }
        figure_compose(&subject);
        assert_true(reach(&subject, NULL, goal_at(target)));
        assert_vec3_near(figure_position(&subject, END), target, 1e-4 * limb_length(&subject));
        figure_check_matrices(&subject, 1e-4);
    }
    figure_destroy(&subject);
}

TEST(the_middle_points_at_the_pole) {
    test_random random = {3};
    figure subject = figure_chain(JOINT_COUNT, (ossa_vec3){0, 1, 0});
    for (int round = 0; round < 3000; round++) {
        pose_randomly(&subject, &random);
        ossa_quat axes = test_random_rotation(&random);
        ossa_vec3 toward = ossa_quat_rotate(axes, (ossa_vec3){1, 0, 0});
        ossa_vec3 aside = ossa_quat_rotate(axes, (ossa_vec3){0, 1, 0});
        float upper = ossa_vec3_length(bone_to(&subject, MIDDLE));
        float lower = ossa_vec3_length(bone_to(&subject, END));
        float distance = hypotf(upper, lower); // a right angle at the middle
        ossa_vec3 root = figure_position(&subject, ROOT);
        ossa_limb_goal goal = goal_at(ossa_vec3_add_scaled(root, toward, distance));
        goal.pole = ossa_vec3_add_scaled(aside, toward, test_random_float(&random, -2, 2));
        reach(&subject, NULL, goal);
        ossa_vec3 expected = ossa_vec3_add_scaled(ossa_vec3_scale(toward, upper * upper / distance),
                                                  aside, upper * lower / distance);
        assert_vec3_near(bone_to(&subject, MIDDLE), expected, 1e-3 * distance);
    }
    figure_destroy(&subject);
}

TEST(a_hinge_bends_one_way_and_within_its_limits) {
    test_random random = {4};
    figure subject = figure_chain(JOINT_COUNT, (ossa_vec3){0, 1, 0});
    for (int round = 0; round < 6000; round++) {
        ossa_limb limb = ossa_limb_of(subject.model, END);
        limb.hinge = (ossa_vec3){0, 0, 2};
        limb.min_bend = test_random_float(&random, 0, 1);
        limb.max_bend = test_random_float(&random, 1, 3);
        set_joint(&subject, BASE, (ossa_vec3){0, 0, 0}, test_random_rotation(&random),
                  random_scale(&random, 1));
        ossa_quat start =
            ossa_quat_from_axis_angle((ossa_vec3){0, 0, 1}, test_random_float(&random, -1, 3.1f));
        set_joint(&subject, MIDDLE, (ossa_vec3){0, 1, 0}, start, (ossa_vec3){1, 1, 1});
        figure_compose(&subject);
        ossa_limb_goal goal = goal_at(test_random_vec3(&random, -2.5f, 2.5f));
        goal.weight = round % 2 ? 1 : test_random_float(&random, 0.01f, 1);
        reach(&subject, &limb, goal);

        ossa_vec3 bend =
            ossa_quat_to_rotation_vector(ossa_pose_joint(subject.pose, MIDDLE).rotation);
        assert_near(hypotf(bend.x, bend.y), 0, 1e-4);
        assert_true(bend.z >= limb.min_bend - 1e-3f && bend.z <= limb.max_bend + 1e-3f);
    }
    figure_destroy(&subject);
}

TEST(points_at_what_it_cannot_reach) {
    figure subject = figure_chain(JOINT_COUNT, (ossa_vec3){0, 1, 0});
    assert_false(reach(&subject, NULL, goal_at((ossa_vec3){30, 41, 0})));
    assert_vec3_near(figure_position(&subject, END), ossa_vec3_make(1.2f, 2.6f, 0), 1e-5);
    assert_false(reach(&subject, NULL, goal_at((ossa_vec3){-3e18f, 0, 0})));
    assert_vec3_near(figure_position(&subject, END), ossa_vec3_make(-2, 1, 0), 1e-5);
    figure_destroy(&subject);
}

TEST(soft_reach_never_snaps_straight) {
    figure subject = figure_chain(JOINT_COUNT, (ossa_vec3){0, 1, 0});
    double previous_bend = NAN;
    for (int step = 0; step <= 600; step++) {
        float distance = 1.7f + (float)step / 1000;
        ossa_limb_goal goal = goal_at((ossa_vec3){distance, 1, 0});
        goal.softness = 0.05f;
        figure_play(&subject, NULL, 0);
        reach(&subject, NULL, goal);
        if (distance <= 1.9f) {
            assert_vec3_near(figure_position(&subject, END), goal.target, 2e-5);
        }
        // Without softness, the last millimetre straightens the limb by 0.063 radians.
        double bend = figure_angle(bone_to(&subject, MIDDLE), bone_to(&subject, END));
        assert_true(bend > 0 &&
                    (step == 0 || (bend < previous_bend && previous_bend - bend < 0.004)));
        previous_bend = bend;
    }
    figure_destroy(&subject);
}

TEST(weight_blends_and_the_end_can_keep_its_rotation) {
    figure subject = figure_chain(JOINT_COUNT, (ossa_vec3){0, 1, 0});
    ossa_limb_goal goal = goal_at((ossa_vec3){2, 1, 0});
    goal.weight = 0.5f;
    goal.keep_end_rotation = true;
    assert_false(reach(&subject, NULL, goal));
    assert_vec3_near(figure_position(&subject, END), ossa_vec3_make(sqrtf(2), 1 + sqrtf(2), 0),
                     1e-3);
    assert_vec3_near(bone_to(&subject, TIP), ossa_vec3_make(0, 1, 0), 1e-5);
    figure_check_matrices(&subject, 1e-5);
    figure_destroy(&subject);
}

TEST(joints_between_the_three_keep_their_place) {
    figure subject = figure_chain(JOINT_COUNT, (ossa_vec3){0, 1, 0});
    ossa_limb limb = {.root = 0, .middle = 2, .end = 4, .max_bend = OSSA_PI};
    assert_true(reach(&subject, &limb, goal_at((ossa_vec3){1, 2, 1})));
    assert_vec3_near(figure_position(&subject, 4), ossa_vec3_make(1, 2, 1), 1e-5);
    assert_rotation_near(ossa_pose_joint(subject.pose, 1).rotation, ossa_quat_identity(), 0);
    figure_check_matrices(&subject, 1e-5);
    figure_destroy(&subject);
}

TEST(bones_without_length_still_aim) {
    figure subject = figure_chain(JOINT_COUNT, (ossa_vec3){0, 1, 0});
    for (uint32_t missing = 1; missing <= 3; missing++) {
        figure_play(&subject, NULL, 0);
        set_joint(&subject, MIDDLE, (ossa_vec3){0, missing & 1 ? 0 : 1, 0}, ossa_quat_identity(),
                  (ossa_vec3){1, 1, 1});
        set_joint(&subject, END, (ossa_vec3){0, missing & 2 ? 0 : 1, 0}, ossa_quat_identity(),
                  (ossa_vec3){1, 1, 1});
        figure_compose(&subject);
        reach(&subject, NULL, goal_at((ossa_vec3){0, 1, 5}));
        assert_vec3_near(figure_position(&subject, END), ossa_vec3_make(0, 1, missing == 3 ? 0 : 1),
                         1e-5);
        figure_check_matrices(&subject, 1e-5);
    }
    figure_destroy(&subject);
}

TEST(nonsense_changes_nothing) {
    figure subject = figure_chain(JOINT_COUNT, (ossa_vec3){0, 1, 0});
    const figure before = subject;
    ossa_limb_goal goal = goal_at((ossa_vec3){1, 1, 0}), weightless = goal;
    weightless.weight = NAN;
    assert_false(reach(&subject, NULL, weightless));
    assert_false(reach(&subject, NULL, goal_at((ossa_vec3){NAN, 0, 0})));
    assert_false(reach(&subject, NULL, goal_at((ossa_vec3){0, INFINITY, 0})));
    assert_false(reach(&subject, &(ossa_limb){.root = 3, .middle = 2, .end = 1}, goal));
    assert_false(reach(&subject, &(ossa_limb){.root = 1, .middle = 2, .end = 99}, goal));
    ossa_limb too_short = ossa_limb_of(subject.model, 1);
    assert_false(reach(&subject, &too_short, goal));
    assert_memory_equal(subject.joints, before.joints, sizeof before.joints);

    set_joint(&subject, BASE, (ossa_vec3){0, 0, 0}, ossa_quat_identity(), (ossa_vec3){0, 1, 1});
    figure_compose(&subject);
    assert_false(reach(&subject, NULL, goal));
    assert_vec3_near(figure_position(&subject, END), ossa_vec3_make(0, 3, 0), 0);
    figure_destroy(&subject);
}

// 0 is the limb solver, and 1 and 2 are the chain solvers.
static void reach_with(int solver, figure *subject, ossa_vec3 target, ossa_quat rotation,
                       float rotation_weight) {
    ossa_limb arm = ossa_limb_of(subject->model, figure_joint(subject, "left_hand"));
    ossa_limb_goal goal = goal_at(target);
    ossa_chain chain = {(const uint32_t[]){arm.root, arm.middle, arm.end}, NULL, 3};
    ossa_chain_goal pull = ossa_chain_goal_defaults();
    pull.target = target;
    pull.tolerance = 1e-4f;
    pull.rotation = goal.rotation = rotation;
    pull.rotation_weight = goal.rotation_weight = rotation_weight;
    figure_play(subject, "idle", 0.5f);
    assert_true(solver == 0 ? reach(subject, &arm, goal)
                            : (solver == 1 ? ossa_ik_fabrik : ossa_ik_ccd)(
                                  subject->model, &chain, &pull, subject->pose, subject->joints));
}

TEST(ten_kilometres_out_hands_still_reach) {
    figure subject = figure_demo(0.01f);
    for (int solver = 0; solver < 3; solver++) {
        subject.placement.m[0][3] = subject.placement.m[2][3] = 1e4f;
        reach_with(solver, &subject, (ossa_vec3){10000.25f, 1.25f, 10000.25f}, ossa_quat_identity(),
                   0);
        figure_check_matrices(&subject, 0.01);
        subject.placement = ossa_matrix_identity();
        assert_vec3_near(figure_position(&subject, figure_joint(&subject, "left_hand")),
                         ossa_vec3_make(0.25f, 1.25f, 0.25f), 1e-4);
    }
    figure_destroy(&subject);
}

TEST(a_goal_may_have_a_rotation) {
    test_random random = {9};
    figure subject = figure_demo(0.01f);
    const ossa_matrix *hand = &subject.joints[figure_joint(&subject, "left_hand")];
    for (int round = 0; round < 12; round++) {
        subject.placement.m[0][0] = round % 2 ? -1 : 1;
        const ossa_vec3 grip = {0.25f * subject.placement.m[0][0], 1.25f, 0.25f};
        ossa_quat wanted = test_random_rotation(&random);
        reach_with(round % 3, &subject, grip, wanted, 0);
        ossa_quat free = ossa_matrix_to_transform(hand).rotation;
        float weight = round < 6 ? 1 : 0.3f;
        reach_with(round % 3, &subject, grip, wanted, weight);
        figure_compose(&subject);
        assert_rotation_near(ossa_matrix_to_transform(hand).rotation,
                             ossa_quat_slerp(free, wanted, weight), 1e-4);
        assert_vec3_near(ossa_matrix_column(hand, 3), grip, 1e-4);
    }
    figure_destroy(&subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lands_on_any_reachable_target),
        cmocka_unit_test(lands_under_a_stretched_parent_or_root),
        cmocka_unit_test(the_middle_points_at_the_pole),
        cmocka_unit_test(a_hinge_bends_one_way_and_within_its_limits),
        cmocka_unit_test(points_at_what_it_cannot_reach),
        cmocka_unit_test(soft_reach_never_snaps_straight),
        cmocka_unit_test(weight_blends_and_the_end_can_keep_its_rotation),
        cmocka_unit_test(joints_between_the_three_keep_their_place),
        cmocka_unit_test(bones_without_length_still_aim),
        cmocka_unit_test(nonsense_changes_nothing),
        cmocka_unit_test(ten_kilometres_out_hands_still_reach),
        cmocka_unit_test(a_goal_may_have_a_rotation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
