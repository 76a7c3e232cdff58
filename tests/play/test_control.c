// Driving an animator from code: fades, parameters, states' events and phase.
#include "puppet.h"

#include <stdlib.h>

static const ossa_condition_source go[] = {{.parameter = "go"}};
static const ossa_condition_source on[] = {{.parameter = "on"}};

static void fade_to(actor *a, const char *clip, float seconds) {
    ossa_fade_options fade = ossa_fade_defaults();
    fade.seconds = seconds;
    assert_true(ossa_animator_fade_to_clip(a->graph, a->animator, 0, actor_clip(a, clip), &fade));
}

TEST(clips_cross_fade_with_no_graph) {
    actor *a = actor_without_graph(NULL);
    fade_to(a, "two", 1);
    assert_near(actor_mood(a), 2, 1e-6); // the rest pose never shows
    actor_advance(a, 0.1);
    fade_to(a, "four", 2);
    actor_advance(a, 0.25);
    fade_to(a, "four", 2); // a game may ask in every frame
    actor_advance(a, 0.25);
    assert_near(actor_mood(a), 2 + 2 * 0.15625, 1e-5);
    assert_string_equal(actor_state(a, 0), "four");
    fade_to(a, "walk", 0);
    actor_advance(a, 1.25);
    assert_near(a->travel.translation.z, 2.5, 1e-4);
    assert_string_equal(actor_log(a), "left right left");
    assert_false(ossa_animator_fade_to_clip(a->graph, a->animator, 0, OSSA_NONE, NULL));
    actor_destroy(a);
}

TEST(a_fade_has_its_own_speed_wrap_and_phase) {
    actor *a = actor_without_graph(NULL);
    ossa_fade_options fade = ossa_fade_defaults();
    fade.speed = -0.5f;
    fade.wrap = OSSA_WRAP_CLAMP;
    fade.offset = 0.25f;
    ossa_animator_fade_to_clip(a->graph, a->animator, 0, actor_clip(a, "ramp"), &fade);
    actor_advance(a, 0.5);
    assert_near(actor_mood(a), 0.5, 1e-4);
    actor_advance(a, 5);
    assert_near(actor_mood(a), 0, 1e-4);
    fade_to(a, "walk", 0);
    actor_advance(a, 0.25);
    fade = ossa_fade_defaults();
    fade.sync = true;
    ossa_animator_fade_to_clip(a->graph, a->animator, 0, actor_clip(a, "run"), &fade);
    ossa_clip_layer clips[2];
    assert_int_equal(ossa_animator_clips(a->graph, a->animator, 0, clips, 2), 2);
    assert_near(clips[1].time, 0.4375, 1e-6); // half way from "left" to "right"
    actor_destroy(a);
}

TEST(a_fade_from_code_never_waits_for_room) {
    const char *const clips[] = {"zero", "one", "two", "four"};
    actor *a = actor_without_graph(NULL);
    fade_to(a, "four", 0);
    for (int frame = 0; frame < 100; frame++) {
        float before = actor_mood(a);
        fade_to(a, clips[frame % 4], 0.5f);
        assert_string_equal(actor_state(a, 0), clips[frame % 4]);
        assert_near(actor_mood(a), before, 0.02);
        actor_advance(a, 0.01);
    }
    actor_destroy(a);
}

TEST(code_holds_a_layer_until_it_names_a_state) {
    const ossa_state_source states[] = {{"a", .motion.clip = "zero"}, {"b", .motion.clip = "one"}};
    const ossa_transition_source transitions[] = {{NULL, "b", OSSA_LIST(on), .duration = 0}};
    actor *a = actor_of_layer(
        (ossa_layer_source){.states = OSSA_LIST(states), .transitions = OSSA_LIST(transitions)});
    fade_to(a, "four", 0.5f);
    actor_set(a, "on", 1);
    actor_advance(a, 1);
    assert_near(actor_mood(a), 4, 0);
    ossa_animator_fade_to_state(a->graph, a->animator, ossa_graph_find_state(a->graph, 0, "a"),
                                NULL);
    actor_advance(a, 1);
    assert_string_equal(actor_state(a, 0), "b");
    actor_destroy(a);
}

TEST(seeking_ends_the_ranges_that_it_leaves_and_begins_those_that_it_enters) {
    const ossa_state_source states[] = {{"a", .motion.clip = "ramp"}};
    actor *a = actor_of_layer((ossa_layer_source){.states = OSSA_LIST(states)});
    uint32_t state_a = ossa_graph_find_state(a->graph, 0, "a");
    actor_advance(a, 0.5);
    ossa_animator_seek(a->graph, a->animator, state_a, 0.6f); // never seen
    ossa_animator_seek(a->graph, a->animator, state_a, 0.8f);
    actor_advance(a, 0.1);
    assert_string_equal(actor_log(a), "+window -window");
    ossa_animator_seek(a->graph, a->animator, state_a, 0.5f);
    actor_advance(a, 0.3);
    assert_string_equal(actor_log(a), "+window -window");

    ossa_playhead head = ossa_playhead_make(1, OSSA_WRAP_LOOP);
    ossa_event_buffer events = {.events = a->events, .capacity = 8};
    const double times[] = {0.5, 0.3, 0.9, 0.05};
    for (int i = 0; i < 4; i++) {
        ossa_playhead_seek(&head, times[i]);
        ossa_sweep sweep = ossa_playhead_advance(&head, 0.01);
        ossa_collect_clip_events(puppet_clip("ramp"), &sweep, 1, &events);
    }
    a->event_count = events.count;
    assert_string_equal(actor_log(a), "+window -window");
    actor_destroy(a);
}

TEST(states_and_groups_tell_when_they_are_entered_and_left) {
    const ossa_state_source inner[] = {{"b", .on_enter = "b(", .on_exit = ")b"},
                                       {"c", .on_enter = "c(", .on_exit = ")c"}};
    const ossa_state_source states[] = {
        {"a", .on_enter = "a(", .on_exit = ")a"},
        {"g", .states = OSSA_LIST(inner), .on_enter = "g(", .on_exit = ")g"}};
    const ossa_transition_source transitions[] = {{"a", "g", .exit_time = 0.5f, .duration = 0.1f},
                                                  {"b", "c", .exit_time = 1},
                                                  {"c", "c", OSSA_LIST(go), .duration = 0}};
    actor *a = actor_of_layer(
        (ossa_layer_source){.states = OSSA_LIST(states), .transitions = OSSA_LIST(transitions)});
    actor_advance(a, 2);
    assert_near(a->events[3].offset, 0.5, 1e-6);
    assert_string_equal(actor_log(a), "a( )a g( b( )b c(");
    actor_set(a, "go", 1);
    actor_advance(a, 0.1);
    fade_to(a, "one", 0.1f);
    actor_advance(a, 0.1);
    assert_string_equal(actor_log(a), ")c c( )c )g");
    actor_destroy(a);
}

TEST(a_trigger_expires_unless_it_is_taken_or_set_again) {
    const ossa_parameter_source parameters[] = {{"go", OSSA_PARAMETER_TRIGGER, .expires = 0.25f}};
    const ossa_state_source states[] = {{"a", .motion.clip = "zero"}, {"b", .motion.clip = "one"}};
    const ossa_transition_source transitions[] = {{"a", "b", OSSA_LIST(go), .exit_time = 0.5f}};
    const ossa_layer_source layer = {"base", .states = OSSA_LIST(states), OSSA_LIST(transitions)};
    actor *a = actor_create(&(ossa_graph_source){sizeof(ossa_graph_source),
                                                 .parameters = OSSA_LIST(parameters), &layer, 1},
                            NULL);
    actor_advance(a, 0.24);
    actor_set(a, "go", 1);
    actor_advance(a, 0.86);
    assert_string_equal(actor_state(a, 0), "a");
    assert_near(ossa_animator_get(a->graph, a->animator, 0), 0, 0);
    actor_set(a, "go", 1);
    actor_advance(a, 0.16);
    actor_set(a, "go", 1);
    actor_advance(a, 1);
    assert_string_equal(actor_state(a, 0), "b");
    actor_destroy(a);
}

TEST(an_eased_parameter_can_be_read_and_snapped) {
    const ossa_state_source states[] = {{.name = "a"}};
    actor *a = actor_of_layer((ossa_layer_source){.states = OSSA_LIST(states)});
    uint32_t smooth = ossa_graph_find_parameter(a->graph, "smooth");
    actor_set(a, "smooth", 8);
    actor_advance(a, 0.5);
    assert_near(ossa_animator_eased(a->graph, a->animator, smooth), 6, 1e-5);
    ossa_animator_snap(a->graph, a->animator, smooth, 8);
    assert_near(ossa_animator_eased(a->graph, a->animator, smooth), 8, 0);
    actor_advance(a, 0.01);
    assert_near(ossa_animator_eased(a->graph, a->animator, smooth), 8, 0);
    actor_destroy(a);
}

static double cycles_apart(actor *a, uint32_t layer, actor *b) {
    return remainder(ossa_animator_phase(a->graph, a->animator, layer, a->scratch).cycles -
                         ossa_animator_phase(b->graph, b->animator, 0, b->scratch).cycles,
                     1);
}

static const ossa_motion_source gaits[] = {{"walk", .at.x = 0}, {"run", .at.x = 1}};
static const ossa_state_source legs[] = {
    {"move", .motion = {.blend_x = "smooth", .points = OSSA_LIST(gaits)}}};

TEST(arms_keep_the_phase_of_the_legs_and_catch_up_without_a_jump) {
    const ossa_state_source arms[] = {{.name = "free"},
                                      {"swing", .motion.clip = "ramp", .follow = "legs"}};
    const ossa_transition_source transitions[] = {{"free", "swing", .exit_time = 0.3f}};
    const ossa_layer_source layers[] = {
        {"legs", .states = OSSA_LIST(legs)},
        {"arms", .states = OSSA_LIST(arms), OSSA_LIST(transitions)}};
    ossa_graph_source source = puppet_source(OSSA_LIST(layers));
    actor *a = actor_create(&source, NULL);
    actor_advance(a, 0.4);
    assert_near(actor_mood(a), 0.4, 1e-4);
    ossa_animator_seek(a->graph, a->animator, ossa_graph_find_state(a->graph, 0, "move"), 0.6f);
    actor_advance(a, 0.2);
    assert_near(actor_mood(a), 0.7, 1e-4); // half as fast again
    actor_advance(a, 0.3);
    actor_set(a, "smooth", 1);
    for (int frame = 0; frame < 20; frame++) {
        assert_near(cycles_apart(a, 1, a), 0, 1e-6);
        actor_advance(a, 0.13);
    }
    actor_destroy(a);
}

TEST(a_rider_keeps_the_phase_of_the_horse) {
    actor *horse = actor_of_layer((ossa_layer_source){.states = OSSA_LIST(legs)});
    actor *rider = actor_without_graph(NULL);
    fade_to(rider, "swing", 0);
    actor_advance(rider, 0.4);
    for (int frame = 0; frame < 300; frame++) {
        actor_set(horse, "smooth", (float)(frame / 100 % 2));
        actor_advance(horse, 0.02);
        ossa_animator_follow(rider->graph, rider->animator, 0,
                             ossa_animator_phase(horse->graph, horse->animator, 0, horse->scratch));
        actor_advance(rider, 0.02);
        assert_near(cycles_apart(rider, 0, horse), 0, frame < 50 ? 0.4 : 0.02);
    }
    assert_near(cycles_apart(rider, 0, horse), 0, 1e-6);
    actor_destroy(horse);
    actor_destroy(rider);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clips_cross_fade_with_no_graph),
        cmocka_unit_test(a_fade_has_its_own_speed_wrap_and_phase),
        cmocka_unit_test(a_fade_from_code_never_waits_for_room),
        cmocka_unit_test(code_holds_a_layer_until_it_names_a_state),
        cmocka_unit_test(seeking_ends_the_ranges_that_it_leaves_and_begins_those_that_it_enters),
        cmocka_unit_test(states_and_groups_tell_when_they_are_entered_and_left),
        cmocka_unit_test(a_trigger_expires_unless_it_is_taken_or_set_again),
        cmocka_unit_test(an_eased_parameter_can_be_read_and_snapped),
        cmocka_unit_test(arms_keep_the_phase_of_the_legs_and_catch_up_without_a_jump),
        cmocka_unit_test(a_rider_keeps_the_phase_of_the_horse),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
