// States and transitions. The clips "zero" to "four" show their weights in the curve "mood".
#include "puppet.h"

static const ossa_condition_source go[] = {{.parameter = "go"}};
static const ossa_condition_source stop[] = {{.parameter = "stop"}};
static const ossa_condition_source on[] = {{.parameter = "on"}};

static const ossa_state_source flat[] = {
    {"a", .motion.clip = "zero"}, {"b", .motion.clip = "one"}, {"c", .motion.clip = "four"}};

static actor *with_transitions(const ossa_transition_source *transitions, uint32_t count) {
    return actor_of_layer((ossa_layer_source){
        .states = OSSA_LIST(flat), .transitions = transitions, .transition_count = count});
}

static const char *state_after(actor *a, const char *parameter, float value) {
    actor_set(a, parameter, value);
    actor_advance(a, 0.01);
    return actor_state(a, 0);
}

TEST(a_cross_fade_eases_and_can_be_watched) {
    const ossa_transition_source transitions[] = {{"a", "b", OSSA_LIST(go), .duration = 2}};
    actor *a = with_transitions(OSSA_LIST(transitions));
    actor_set(a, "go", 1);
    actor_advance(a, 0.5);
    assert_near(actor_mood(a), 0.15625, 1e-5); // 3 t^2 - 2 t^3 at a quarter
    ossa_layer_status status = ossa_animator_layer(a->graph, a->animator, 0);
    assert_int_equal(status.state_count, 2);
    assert_string_equal(status.states[0].name, "b");
    assert_string_equal(status.states[0].entered_from, "a");
    assert_near(status.states[0].progress, 0.25, 1e-6);
    assert_near(status.states[1].weight, 0.84375, 1e-5);
    ossa_clip_layer clips[2];
    assert_int_equal(ossa_animator_clips(a->graph, a->animator, 0, clips, 2), 2);
    assert_ptr_equal(clips[1].clip, puppet_clip("one"));
    assert_near(clips[1].time, 0.5, 1e-6);
    actor_advance(a, 1.5);
    assert_int_equal(ossa_animator_layer(a->graph, a->animator, 0).state_count, 1);
    assert_near(actor_mood(a), 1, 0);
    actor_destroy(a);
}

TEST(each_comparison_accepts_its_own_values) {
    const char *const accepts[] = {"bab", "aba", "baa", "bba", "aab", "abb"}; // of 1, 2 and 3
    for (ossa_comparison c = OSSA_COMPARE_NOT_EQUAL; c <= OSSA_COMPARE_GREATER_OR_EQUAL; c++) {
        const ossa_condition_source both[] = {{"n", c, 2}, {.parameter = "on"}};
        const ossa_transition_source transitions[] = {{"a", "b", OSSA_LIST(both), .duration = 0}};
        actor *a = with_transitions(OSSA_LIST(transitions));
        for (int n = 1; n <= 3; n++) {
            actor_restart(a);
            assert_string_equal(state_after(a, "n", (float)n + 0.3f), "a");
            assert_int_equal(*state_after(a, "on", 5), accepts[c][n - 1]);
        }
        actor_destroy(a);
    }
}

TEST(a_trigger_waits_and_is_spent_by_one_transition) {
    const ossa_transition_source transitions[] = {{"a", "b", OSSA_LIST(go), .duration = 0},
                                                  {"b", "c", OSSA_LIST(go), .duration = 0},
                                                  {"c", "a", OSSA_LIST(stop), .duration = 0}};
    actor *a = with_transitions(OSSA_LIST(transitions));
    assert_string_equal(state_after(a, "go", 1), "b");
    assert_string_equal(state_after(a, "stop", 1), "b");
    assert_string_equal(state_after(a, "go", 1), "a");
    actor_destroy(a);
}

TEST(an_exit_time_falls_inside_a_step) {
    const ossa_transition_source transitions[] = {{"a", "b", .exit_time = 1.25f},
                                                  {"b", "c", .exit_time = 0.5f, .offset = 0.125f}};
    actor *a = with_transitions(OSSA_LIST(transitions));
    actor_advance(a, 2);
    assert_string_equal(actor_state(a, 0), "c");
    assert_near(ossa_animator_layer(a->graph, a->animator, 0).states[0].played, 0.375, 1e-6);
    actor_destroy(a);
}

TEST(a_loop_that_missed_its_exit_leaves_on_the_next_pass) {
    const ossa_transition_source transitions[] = {{"a", "b", OSSA_LIST(on), .exit_time = 0.5f}};
    actor *a = with_transitions(OSSA_LIST(transitions));
    actor_advance(a, 2.75);
    actor_set(a, "on", 1);
    actor_advance(a, 0.74);
    assert_string_equal(actor_state(a, 0), "a");
    actor_advance(a, 0.02);
    assert_string_equal(actor_state(a, 0), "b");
    actor_destroy(a);
}

TEST(the_higher_priority_wins_and_holds_its_state) {
    const ossa_condition_source positive[] = {{"x", OSSA_COMPARE_GREATER, 0}};
    const ossa_transition_source transitions[] = {{NULL, "b", OSSA_LIST(positive), .priority = -1},
                                                  {NULL, "c", OSSA_LIST(on), .priority = 1}};
    actor *a = with_transitions(OSSA_LIST(transitions));
    actor_set(a, "x", 1);
    assert_string_equal(state_after(a, "on", 1), "c");
    actor_advance(a, 0.5);
    assert_near(ossa_animator_layer(a->graph, a->animator, 0).states[0].played, 0.51, 1e-6);
    assert_string_equal(state_after(a, "on", 0), "b");
    actor_destroy(a);
}

TEST(only_a_restart_enters_the_current_state_again) {
    const ossa_transition_source transitions[] = {{NULL, "a", OSSA_LIST(stop), .duration = 0},
                                                  {NULL, "a", OSSA_LIST(go), .restart = true}};
    actor *a = with_transitions(OSSA_LIST(transitions));
    actor_advance(a, 0.5);
    state_after(a, "stop", 1);
    assert_near(ossa_animator_layer(a->graph, a->animator, 0).states[0].played, 0.51, 1e-6);
    state_after(a, "go", 1);
    assert_near(ossa_animator_layer(a->graph, a->animator, 0).states[0].played, 0.01, 1e-6);
    actor_destroy(a);
}

TEST(a_group_is_entered_at_its_first_state_and_left_from_any) {
    const ossa_state_source inner[] = {{"inner", .states = flat + 1, 2}};
    const ossa_state_source states[] = {flat[0], {"outer", .states = OSSA_LIST(inner)}};
    const ossa_transition_source transitions[] = {{"a", "outer", OSSA_LIST(go), .duration = 0},
                                                  {"b", "c", OSSA_LIST(go), .duration = 0},
                                                  {"outer", "a", OSSA_LIST(stop), .duration = 0}};
    actor *a = actor_of_layer(
        (ossa_layer_source){.states = OSSA_LIST(states), .transitions = OSSA_LIST(transitions)});
    assert_string_equal(state_after(a, "go", 1), "b");
    assert_string_equal(state_after(a, "stop", 1), "a");
    assert_string_equal(state_after(a, "go", 1), "b");
    assert_string_equal(state_after(a, "go", 1), "c");
    assert_string_equal(state_after(a, "stop", 1), "a");
    actor_destroy(a);
}

TEST(an_uninterruptible_transition_makes_the_next_wait) {
    const ossa_transition_source transitions[] = {
        {"a", "b", OSSA_LIST(go), .duration = 0.5f, .uninterruptible = true},
        {"b", "c", OSSA_LIST(on), .duration = 0}};
    actor *a = with_transitions(OSSA_LIST(transitions));
    actor_set(a, "on", 1);
    assert_string_equal(state_after(a, "go", 1), "b");
    actor_advance(a, 0.74);
    assert_string_equal(actor_state(a, 0), "c");
    assert_near(ossa_animator_layer(a->graph, a->animator, 0).states[0].played, 0.25, 1e-6);
    actor_destroy(a);
}

TEST(states_that_chase_each_other_do_not_hang) {
    const ossa_transition_source transitions[] = {{"a", "b", OSSA_LIST(on), .duration = 0.1f},
                                                  {"b", "a", OSSA_LIST(on), .duration = 0},
                                                  {"c", "c", .exit_time = 1e-12f}};
    actor *a = with_transitions(OSSA_LIST(transitions));
    actor_set(a, "on", 1);
    actor_advance(a, 100);
    ossa_animator_seek(a->graph, a->animator, ossa_graph_find_state(a->graph, 0, "c"), 0);
    actor_advance(a, 100);
    assert_near(actor_mood(a), 4, 0);
    actor_destroy(a);
}

TEST(inertializing_keeps_the_pose_and_its_speed) {
    const ossa_state_source states[] = {{"a", .motion.clip = "ramp"}, flat[2]};
    const ossa_transition_source transitions[] = {
        {"a", "c", OSSA_LIST(go), .duration = 1, .inertialize = true}};
    actor *a = actor_of_layer(
        (ossa_layer_source){.states = OSSA_LIST(states), .transitions = OSSA_LIST(transitions)});
    actor_advance(a, 0.5);
    actor_set(a, "go", 1);
    actor_advance(a, 0.002);
    assert_near(actor_mood(a), 0.502, 2e-4);
    assert_true(ossa_animator_layer(a->graph, a->animator, 0).inertializing);
    assert_int_equal(ossa_animator_clips(a->graph, a->animator, 0, NULL, 0), 1);
    actor_advance(a, 0.498);
    assert_near(actor_mood(a), 2.375, 1e-3); // Hermite's cubic from 0.5, at speed 1, to 4
    actor_advance(a, 0.5);
    assert_near(actor_mood(a), 4, 0);
    assert_false(ossa_animator_layer(a->graph, a->animator, 0).inertializing);
    actor_destroy(a);
}

TEST(a_state_has_its_own_wrap_and_speed) {
    const ossa_state_source states[] = {
        {"a", .motion.clip = "ramp", .speed = &(ossa_factor_source){2, "x"}},
        {"b", .motion.clip = "ramp", .wrap = OSSA_WRAP_PING_PONG},
        {"c", .motion.clip = "ramp", .wrap = OSSA_WRAP_CLAMP, &(ossa_factor_source){-0.5f, NULL}}};
    actor *a = actor_of_layer((ossa_layer_source){.states = OSSA_LIST(states)});
    actor_set(a, "x", -0.25f);
    actor_advance(a, 2.5);
    assert_near(actor_mood(a), 0.75, 1e-4);
    ossa_animator_seek(a->graph, a->animator, ossa_graph_find_state(a->graph, 0, "b"), 0.5f);
    actor_advance(a, 0.75);
    assert_near(actor_mood(a), 0.75, 1e-4);
    ossa_animator_seek(a->graph, a->animator, ossa_graph_find_state(a->graph, 0, "c"), 0);
    actor_advance(a, 0.5);
    assert_near(actor_mood(a), 0.75, 1e-4);
    actor_advance(a, 5);
    assert_near(actor_mood(a), 0, 1e-4);
    actor_destroy(a);
}

TEST(a_range_ends_when_its_state_is_gone) {
    const ossa_state_source states[] = {{"a", .motion.clip = "ramp"}, flat[1]};
    const ossa_transition_source transitions[] = {
        {"a", "b", .exit_time = 0.375f, .duration = 0.125f},
        {"b", "a", OSSA_LIST(go), .offset = 0.5f}};
    actor *a = actor_of_layer(
        (ossa_layer_source){.states = OSSA_LIST(states), .transitions = OSSA_LIST(transitions)});
    actor_advance(a, 2);
    actor_set(a, "go", 1);
    actor_advance(a, 0.5);
    const double times[] = {0.25, 0.5, 2, 2.25};
    assert_int_equal(a->event_count, 4);
    for (int e = 0; e < 4; e++) {
        assert_near(a->events[e].offset, times[e], 1e-6);
        assert_int_equal(a->events[e].edge, e % 2 ? OSSA_EDGE_END : OSSA_EDGE_BEGIN);
    }
    actor_destroy(a);
}

TEST(bad_arguments_change_nothing) {
    const ossa_transition_source transitions[] = {{"a", "b", OSSA_LIST(on), .duration = 0}};
    actor *a = with_transitions(OSSA_LIST(transitions));
    assert_string_equal(state_after(a, "on", NAN), "a");
    ossa_animator_set(a->graph, a->animator, OSSA_NONE, 1);
    ossa_animator_seek(a->graph, a->animator, OSSA_NONE, 0);
    actor_set(a, "on", 1);
    const double steps[] = {0, -1, NAN, INFINITY};
    for (int s = 0; s < 4; s++) {
        actor_advance(a, steps[s]);
    }
    assert_string_equal(actor_state(a, 0), "a");
    assert_null(ossa_animator_layer(a->graph, a->animator, OSSA_NONE).name);
    assert_null(ossa_graph_parameter(a->graph, 99).name);
    actor_destroy(a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cross_fade_eases_and_can_be_watched),
        cmocka_unit_test(each_comparison_accepts_its_own_values),
        cmocka_unit_test(a_trigger_waits_and_is_spent_by_one_transition),
        cmocka_unit_test(an_exit_time_falls_inside_a_step),
        cmocka_unit_test(a_loop_that_missed_its_exit_leaves_on_the_next_pass),
        cmocka_unit_test(the_higher_priority_wins_and_holds_its_state),
        cmocka_unit_test(only_a_restart_enters_the_current_state_again),
        cmocka_unit_test(a_group_is_entered_at_its_first_state_and_left_from_any),
        cmocka_unit_test(an_uninterruptible_transition_makes_the_next_wait),
        cmocka_unit_test(states_that_chase_each_other_do_not_hang),
        cmocka_unit_test(inertializing_keeps_the_pose_and_its_speed),
        cmocka_unit_test(a_state_has_its_own_wrap_and_speed),
        cmocka_unit_test(a_range_ends_when_its_state_is_gone),
        cmocka_unit_test(bad_arguments_change_nothing),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
