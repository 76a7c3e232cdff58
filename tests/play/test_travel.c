// How far a graph moves a character, and how often its feet are heard.
#include "puppet.h"

#include <string.h>

static const ossa_condition_source go[] = {{.parameter = "go"}};

static actor *with_motion(ossa_motion_source motion) {
    return actor_of_layer(
        (ossa_layer_source){.states = &(ossa_state_source){"move", .motion = motion}, 1});
}

static ossa_vec3 velocity_at(actor *a, float x, float y) {
    actor_restart(a);
    actor_set(a, "x", x);
    actor_set(a, "y", y);
    ossa_motion motion =
        ossa_animator_advance(&the.context, a->graph, a->animator, 200, NULL, a->scratch);
    return ossa_vec3_scale(motion.translation, 1.0f / 200);
}

TEST(a_line_of_speeds_travels_at_its_parameter) {
    const ossa_motion_source points[] = {
        {"zero", .at.x = 0}, {"walk", .at.x = 2}, {"run", .at.x = 6}};
    actor *a = with_motion((ossa_motion_source){.blend_x = "x", .points = OSSA_LIST(points)});
    for (int speed = 0; speed <= 7; speed++) {
        assert_near(velocity_at(a, (float)speed, 0).z, speed < 6 ? speed : 6, 0.01);
    }
    actor_destroy(a);
}

TEST(a_plane_of_velocities_travels_at_its_parameters_in_every_direction) {
    const ossa_motion_source points[] = {{"zero", .at = {0, 0}},
                                         {"walk", .at = {0, 2}},
                                         {"strafe", .at = {2, 0}},
                                         {"strafe", .at = {-2, 0}, .mirrored = true},
                                         {"back", .at = {0, -2}}};
    actor *a = with_motion((ossa_motion_source){.blend_x = "x", "y", OSSA_LIST(points)});
    for (int i = 0; i < 72; i++) {
        float angle = (float)i * OSSA_PI / 36, speed = 0.5f * (float)(1 + i % 5);
        ossa_vec3 way = {sinf(angle), 0, cosf(angle)};
        assert_vec3_near(velocity_at(a, speed * way.x, speed * way.z),
                         ossa_vec3_scale(way, fminf(speed, 2)), 0.02);
    }
    actor_destroy(a);
}

TEST(an_inertialized_transition_keeps_root_motion_smooth) {
    const ossa_state_source states[] = {{"a", .motion.clip = "run"}, {"b", .motion.clip = "zero"}};
    const ossa_transition_source stop[] = {
        {"a", "b", OSSA_LIST(go), .duration = 0.5f, .inertialize = true},
        {"b", "a", OSSA_LIST(go), .duration = 0.4f, .inertialize = true}};
    actor *a = actor_of_layer((ossa_layer_source){.states = OSSA_LIST(states), stop, 2});
    actor_advance(a, 1);
    actor_set(a, "go", 1);
    actor_advance(a, 0.02);
    assert_near(a->travel.translation.z, 6.12, 1e-3);
    actor_advance(a, 1);
    assert_near(a->travel.translation.z, 7.5, 1e-3); // half the speed, for half a second
    actor_set(a, "go", 1);
    actor_advance(a, 0.01);
    assert_near(a->travel.translation.z, 7.5, 0.01); // it sets off gently, and loses no ground
    actor_advance(a, 0.99);
    assert_near(a->travel.translation.z, 13.5, 1e-3);
    actor_destroy(a);
}

static double travel_in_steps(int count) {
    const ossa_motion_source points[] = {{"walk", .at.x = 0}, {"run", .at.x = 1}};
    const ossa_state_source states[] = {
        {"a", .motion.clip = "back"}, {"b", .motion = {.blend_x = "smooth", .points = points, 2}}};
    const ossa_transition_source start[] = {{"a", "b", OSSA_LIST(go), .duration = 0.7f}};
    actor *a = actor_of_layer((ossa_layer_source){.states = OSSA_LIST(states), start, 1});
    actor_set(a, "go", 1);
    actor_set(a, "smooth", 1);
    ossa_placement at = {.transform = ossa_transform_identity()};
    for (int step = 0; step < count; step++) {
        ossa_placement_move(&at, ossa_animator_advance(&the.context, a->graph, a->animator,
                                                       0.8 / count, NULL, a->scratch));
    }
    actor_destroy(a);
    return at.transform.translation.z;
}

TEST(steps_of_a_microsecond_travel_as_far_as_one_long_step) {
    assert_near(travel_in_steps(800000), travel_in_steps(1), 1e-5);
}

TEST(slow_travel_and_slow_turns_count_far_from_the_origin) {
    ossa_placement at = {.transform = ossa_transform_identity()};
    ossa_placement_shift(&at, (ossa_vec3){10000, 0, -10000});
    for (int frame = 0; frame < 600; frame++) {
        ossa_placement_move(&at, (ossa_motion){{0.01f / 60, 0, 1.0f / 60}, 0});
    }
    assert_near(at.transform.translation.x, 10000.1, 1e-3);
    ossa_placement_shift(&at, (ossa_vec3){-10000, 0, 10000});
    assert_vec3_near(at.transform.translation, ((ossa_vec3){0.1f, 0, 10}), 1e-5);

    const ossa_vec3 up = {0, 1, 0};
    at.transform.rotation = ossa_quat_from_axis_angle(up, 1.5f);
    for (int frame = 0; frame < 100000; frame++) {
        ossa_placement_move(&at, (ossa_motion){.yaw = 3e-8f});
    }
    assert_rotation_near(at.transform.rotation, ossa_quat_from_axis_angle(up, 1.503f), 1e-5);
}

TEST(hips_that_go_upside_down_do_not_turn_the_character) {
    const ossa_root hips = {HIPS, OSSA_ROOT_GROUND};
    for (int i = 0; i <= 100; i++) {
        assert_near(ossa_root_at(the.model, puppet_clip("flip"), hips, (float)i / 100).yaw, 0, 0.2);
    }
    ossa_graph_options options = ossa_graph_defaults();
    options.root = &hips;
    actor *a = actor_without_graph(&options);
    ossa_animator_fade_to_clip(a->graph, a->animator, 0, actor_clip(a, "flip"), NULL);
    for (int i = 0; i < 100; i++) {
        actor_advance(a, 0.01);
        assert_near(a->travel.yaw, 0, 0.2);
    }
    assert_near(a->travel.yaw, 0, 1e-3);
    actor_destroy(a);
}

TEST(root_axes_and_a_factors_value_may_be_left_out) {
    const ossa_state_source states[] = {
        {"a", .motion.clip = "walk", .speed = &(ossa_factor_source){.parameter = "x"}}};
    ossa_graph_source source = puppet_source(&(ossa_layer_source){"base", .states = states, 1}, 1);
    source.root_axes = 0;
    actor *a = actor_create(&source, NULL);
    assert_near(velocity_at(a, 1.5f, 0).z, 3, 1e-3);
    actor_destroy(a);
}

// The walk's foot lands 20% of the way from marker to marker, and the run's 65%.
TEST(one_footfall_is_one_event_however_the_speed_changes) {
    const ossa_event walk[] = {{"step", .time = 0.1f}, {"step", .time = 0.6f}};
    const ossa_event run[] = {{"step", .time = 0.49375f}, {"step", .time = 0.20625f}};
    const ossa_clip_source clips[] = {{"walk", OSSA_LIST(walk)}, {"run", OSSA_LIST(run)}};
    const ossa_motion_source points[] = {{"walk", .at.x = 0}, {"run", .at.x = 1}};
    const ossa_state_source states[] = {{"blend", .motion = {.blend_x = "x", .points = points, 2}},
                                        {"run", .motion.clip = "run"}};
    const ossa_transition_source changes[] = {
        {"blend", "run", OSSA_LIST(go), .duration = 0.2f, .sync = true},
        {"run", "blend", OSSA_LIST(go), .duration = 0.2f, .sync = true, .inertialize = true}};
    const ossa_layer_source layer = {"base", .states = OSSA_LIST(states), OSSA_LIST(changes)};
    ossa_graph_source source = puppet_source(&layer, 1);
    source.clips = clips;
    source.clip_count = 2;
    actor *a = actor_create(&source, NULL);
    test_random random = {1};
    uint32_t steps = 1, markers = 0;
    for (int frame = 0; frame < 3000; frame++) {
        actor_set(a, "x", 0.25f * (float)test_random_below(&random, 5));
        actor_set(a, "go", test_random_below(&random, 10) ? 0 : 1);
        a->event_count = 0;
        actor_advance(a, test_random_float(&random, 0, 0.2f));
        for (const ossa_fired_event *e = a->events; e < a->events + a->event_count; e++) {
            if (e->heaviest && strcmp(e->name, "step") == 0) {
                steps++;
            } else if (e->heaviest) {
                assert_int_equal(steps, ++markers);
            }
        }
    }
    assert_true(markers > 500);
    actor_destroy(a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_of_speeds_travels_at_its_parameter),
        cmocka_unit_test(a_plane_of_velocities_travels_at_its_parameters_in_every_direction),
        cmocka_unit_test(an_inertialized_transition_keeps_root_motion_smooth),
        cmocka_unit_test(steps_of_a_microsecond_travel_as_far_as_one_long_step),
        cmocka_unit_test(slow_travel_and_slow_turns_count_far_from_the_origin),
        cmocka_unit_test(hips_that_go_upside_down_do_not_turn_the_character),
        cmocka_unit_test(root_axes_and_a_factors_value_may_be_left_out),
        cmocka_unit_test(one_footfall_is_one_event_however_the_speed_changes),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
