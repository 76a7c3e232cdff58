#include "puppet.h"

static const ossa_root ground = {ROOT, OSSA_ROOT_GROUND};

static ossa_transform play(const char *name, ossa_root root, ossa_wrap wrap, double seconds,
                           int steps) {
    const ossa_clip *clip = puppet_clip(name);
    ossa_playhead head = ossa_playhead_make(ossa_clip_describe(clip).duration, wrap);
    ossa_transform placement = ossa_transform_identity();
    for (int s = 0; s < steps; s++) {
        ossa_sweep sweep = ossa_playhead_advance(&head, seconds / steps);
        placement = ossa_motion_apply(placement, ossa_root_motion(the.model, clip, root, &sweep));
    }
    return placement;
}

static void assert_on_the_circle(ossa_transform placement, double quarters) {
    float angle = (float)(quarters * OSSA_PI / 2);
    assert_vec3_near(placement.translation, ossa_vec3_make(2 - 2 * cosf(angle), 0, 2 * sinf(angle)),
                     2e-4);
    assert_rotation_near(placement.rotation,
                         ossa_quat_from_axis_angle(ossa_vec3_make(0, 1, 0), angle), 1e-4);
}

TEST(four_quarter_circles_close_the_path) {
    const int step_counts[] = {1, 3, 4, 240};
    for (int i = 0; i < 4; i++) {
        assert_on_the_circle(play("arc", ground, OSSA_WRAP_LOOP, 4, step_counts[i]), 0);
        assert_on_the_circle(play("arc", ground, OSSA_WRAP_LOOP, 6.5, step_counts[i]), 6.5);
        assert_on_the_circle(play("arc", ground, OSSA_WRAP_LOOP, -2.25, step_counts[i]), -2.25);
    }
}

TEST(a_ping_pong_returns_home_and_a_clamp_stops) {
    assert_on_the_circle(play("arc", ground, OSSA_WRAP_PING_PONG, 6, 7), 0);
    assert_on_the_circle(play("arc", ground, OSSA_WRAP_PING_PONG, 3.25, 1), 0.75);
    assert_on_the_circle(play("arc", ground, OSSA_WRAP_CLAMP, 5, 3), 1);
}

TEST(a_delta_is_in_the_characters_own_frame_and_a_seek_is_none_of_it) {
    ossa_playhead head = ossa_playhead_make(1, OSSA_WRAP_LOOP);
    ossa_playhead_seek(&head, 0.75);
    ossa_sweep sweep = ossa_playhead_advance(&head, 0.125);
    ossa_motion motion = ossa_root_motion(the.model, puppet_clip("arc"), ground, &sweep);
    assert_on_the_circle(ossa_motion_apply(ossa_transform_identity(), motion), 0.125);
}

// Half of 4 m/s straight on and half of the arc, at pi m/s and pi / 2 rad/s, is a wider arc.
TEST(blended_steps_follow_one_curve) {
    ossa_playhead head = ossa_playhead_make(1, OSSA_WRAP_LOOP);
    ossa_motion total = {0}, straight = {{0, 0, 0.4f}, 0};
    for (int s = 0; s < 20; s++) {
        ossa_sweep sweep = ossa_playhead_advance(&head, 0.1);
        ossa_motion arc = ossa_root_motion(the.model, puppet_clip("arc"), ground, &sweep);
        total = ossa_motion_then(total, ossa_motion_blend(straight, arc, 0.5f));
    }
    float radius = (4 + OSSA_PI) / (OSSA_PI / 2);
    assert_vec3_near(total.translation, ossa_vec3_make(radius, 0, radius), 2e-3);
}

TEST(a_million_laps_take_one_step) {
    assert_near(play("walk", ground, OSSA_WRAP_LOOP, 1e6, 1).translation.z, 2e6, 4);
}

TEST(motion_does_not_depend_on_how_time_is_divided) {
    const ossa_clip *arc = puppet_clip("arc");
    for (uint64_t seed = 1; seed <= 60; seed++) {
        test_random random = {seed};
        ossa_playhead head = ossa_playhead_make(1, OSSA_WRAP_LOOP);
        ossa_motion total = {0};
        double quarters = 0;
        for (int s = 0; s < 40; s++) {
            double step = test_random_float(&random, -1, 1) * (seed % 2 ? 0.1 : 3);
            ossa_sweep sweep = ossa_playhead_step(&head, step);
            total = ossa_motion_then(total, ossa_root_motion(the.model, arc, ground, &sweep));
            quarters += step;
        }
        assert_on_the_circle(ossa_motion_apply(ossa_transform_identity(), total), quarters);
    }
}

TEST(only_the_chosen_axes_leave_the_hips) {
    const ossa_clip *hop = puppet_clip("hop");
    const uint32_t axes[] = {OSSA_ROOT_GROUND, OSSA_ROOT_Y, OSSA_ROOT_X | OSSA_ROOT_Y, OSSA_ROOT_Z};
    const ossa_vec3 taken[] = {{0.5f, 0, 0}, {0, 0.5f, 0}, {0.5f, 0.5f, 0}, {0, 0, 0}};
    for (int i = 0; i < 4; i++) {
        ossa_root hips = {HIPS, axes[i]};
        assert_vec3_near(play("hop", hips, OSSA_WRAP_LOOP, 0.5, 2).translation, taken[i], 1e-5);
        ossa_sample(&the.context, the.model, hop, 0.5f, the.pose);
        ossa_root_remove(the.model, hop, hips, 0.5f, the.pose);
        assert_vec3_near(puppet_place(the.pose, HIPS),
                         ossa_vec3_sub(ossa_vec3_make(0.5f, 1.5f, 0), taken[i]), 1e-5);
    }
}

TEST(removing_leaves_the_character_in_place_and_restoring_undoes_it) {
    const ossa_clip *arc = puppet_clip("arc");
    ossa_sample(&the.context, the.model, arc, 0.7f, the.pose);
    ossa_root_remove(the.model, arc, ground, 0.7f, the.pose);
    puppet_assert_same_pose(the.pose, ossa_pose_init(the.model, the.other_pose), 2e-5);
    ossa_root_restore(the.model, ground, ossa_root_at(the.model, arc, ground, 0.7f), the.pose);
    ossa_sample(&the.context, the.model, arc, 0.7f, the.other_pose);
    puppet_assert_same_pose(the.pose, the.other_pose, 2e-5);
}

TEST(a_joint_out_of_range_does_not_move) {
    ossa_root none = {OSSA_NONE, OSSA_ROOT_GROUND};
    assert_on_the_circle(play("arc", none, OSSA_WRAP_LOOP, 2.5, 2), 0);
}

TEST(a_foot_slides_at_the_speed_that_it_is_dragged) {
    const uint32_t foot = ROOT;
    ossa_slide_test test = ossa_slide_test_defaults();
    test.feet = &foot;
    test.foot_count = 1;
    test.contact_margin = 0.01f;
    test.velocity.z = 0.5f;
    ossa_sliding sliding = ossa_measure_sliding(the.model, puppet_clip("walk"), &test);
    assert_near(sliding.speed, 2.5, 1e-3);
    assert_near(sliding.planted_seconds, 1, 1e-4);
    assert_vec3_near(sliding.best_velocity, ossa_vec3_make(0, 0, -2), 1e-3);
}

TEST(a_lifted_foot_does_not_slide) {
    ossa_slide_meter meter = {.contact_height = 0.1f};
    const ossa_vec3 path[] = {{0, 0, 0}, {0.3f, 0, 0.4f}, {5, 1, 0}, {9, 0, 0}, {8, 0, 0}};
    for (int i = 0; i < 5; i++) {
        ossa_slide_meter_add(&meter, path[i], 0.25f);
    }
    assert_near(meter.distance, 1.5, 1e-6);
    assert_near(meter.planted_seconds, 0.5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_quarter_circles_close_the_path),
        cmocka_unit_test(a_ping_pong_returns_home_and_a_clamp_stops),
        cmocka_unit_test(a_delta_is_in_the_characters_own_frame_and_a_seek_is_none_of_it),
        cmocka_unit_test(blended_steps_follow_one_curve),
        cmocka_unit_test(a_million_laps_take_one_step),
        cmocka_unit_test(motion_does_not_depend_on_how_time_is_divided),
        cmocka_unit_test(only_the_chosen_axes_leave_the_hips),
        cmocka_unit_test(removing_leaves_the_character_in_place_and_restoring_undoes_it),
        cmocka_unit_test(a_joint_out_of_range_does_not_move),
        cmocka_unit_test(a_foot_slides_at_the_speed_that_it_is_dragged),
        cmocka_unit_test(a_lifted_foot_does_not_slide),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
