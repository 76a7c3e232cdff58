// Motion warping: a one-shot's window ends on its target.
#include "puppet.h"

static const ossa_vec3 up = {0, 1, 0};

static ossa_motion step(actor *a, ossa_placement *at, double seconds) {
    a->travel = (ossa_motion){0};
    a->event_count = 0;
    actor_advance(a, seconds);
    ossa_placement_move(at, a->travel);
    return a->travel;
}

// Over a walk, with a fade in that is longer than the wait for the window.
TEST(the_window_ends_on_a_target_that_stands_or_moves) {
    const char *const clips[] = {"arc", "strafe", "ramp"};
    for (uint64_t seed = 1; seed <= 60; seed++) {
        test_random random = {seed};
        actor *a = actor_without_graph(NULL);
        ossa_animator_fade_to_clip(a->graph, a->animator, 0, actor_clip(a, "walk"), NULL);
        ossa_placement at = {
            .transform = {{5, 1, -7}, ossa_quat_from_axis_angle(up, 2), {2, 2, 2}}};
        ossa_one_shot_options once = ossa_one_shot_defaults();
        once.fade_in = 0.3f;
        once.speed = test_random_float(&random, 0.5f, 2);
        uint32_t one_shot =
            ossa_animator_play_once(a->graph, a->animator, actor_clip(a, clips[seed % 3]), &once);
        ossa_warp_target target = ossa_warp_defaults();
        target.window = seed % 3 == 2 ? "window" : NULL;
        target.from = 0.1f;
        target.to = 0.75f; // for "strafe", its very end
        target.position =
            (ossa_vec3){test_random_float(&random, 3, 7), 2, test_random_float(&random, -9, -5)};
        target.rotation = ossa_quat_from_axis_angle(up, test_random_float(&random, 1, 4));
        assert_true(ossa_animator_warp(a->graph, a->animator, one_shot, &at.transform, &target));
        for (double left = 0.75 / once.speed; left > 0;) {
            double seconds = fmin(left, seed % 5 ? 0.016 : 9);
            if (seed % 2) {
                target.position.x += (float)seconds;
                ossa_animator_warp(a->graph, a->animator, one_shot, &at.transform, &target);
            }
            ossa_motion motion = step(a, &at, seconds);
            assert_true(ossa_vec3_length(motion.translation) < 30 * seconds + 0.02); // no jump
            left -= seconds;
        }
        assert_vec3_near(at.transform.translation, target.position, 1e-3);
        assert_rotation_near(at.transform.rotation, target.rotation, 1e-3);
        assert_false(ossa_animator_warp(a->graph, a->animator, one_shot, &at.transform, &target));
        actor_destroy(a);
    }
}

TEST(outside_its_window_and_its_axes_a_clip_moves_as_it_was_made) {
    actor *a = actor_without_graph(NULL);
    ossa_placement at = {.transform = ossa_transform_identity()};
    ossa_one_shot_options once = ossa_one_shot_defaults();
    once.fade_in = once.fade_out = 0;
    uint32_t one_shot =
        ossa_animator_play_once(a->graph, a->animator, actor_clip(a, "walk"), &once);
    ossa_warp_target target = ossa_warp_defaults();
    target.window = "no such range";
    assert_false(ossa_animator_warp(a->graph, a->animator, one_shot, &at.transform, &target));
    target = ossa_warp_defaults();
    target.from = 0.25f;
    target.to = 0.75f;
    target.position = (ossa_vec3){0, 9, 3.5f};
    target.axes = OSSA_ROOT_GROUND;
    assert_true(ossa_animator_warp(a->graph, a->animator, one_shot, &at.transform, &target));
    const float places[] = {0.5f, 2, 3.5f, 4};
    for (int quarter = 0; quarter < 4; quarter++) {
        step(a, &at, 0.25);
        assert_vec3_near(at.transform.translation, ((ossa_vec3){0, 0, places[quarter]}), 1e-3);
    }
    actor_destroy(a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_window_ends_on_a_target_that_stands_or_moves),
        cmocka_unit_test(outside_its_window_and_its_axes_a_clip_moves_as_it_was_made),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
