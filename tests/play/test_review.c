// What compiling warns of, and how such graphs play.
#include "puppet.h"

static const ossa_condition_source go[] = {{.parameter = "go"}};
static const ossa_condition_source on[] = {{.parameter = "on"}};
static const ossa_state_source states[] = {{"a", .motion.clip = "ramp"},
                                           {"b", .motion.clip = "ramp"},
                                           {"c", .motion.clip = "ramp", .from_code = true}};

static const char *warnings_of(const ossa_transition_source *transitions, uint32_t count) {
    static test_report log;
    const ossa_layer_source layer = {"body", .states = OSSA_LIST(states), transitions, count};
    ossa_graph_source source = puppet_source(&layer, 1);
    ossa_bytes program;
    assert_ok(ossa_compile_graph(&source, &program, test_report_init(&log)), &log.report);
    ossa_bytes_release(&program);
    return log.warnings;
}

TEST(an_unreachable_state_is_named) {
    const ossa_transition_source transitions[] = {{"b", "a", OSSA_LIST(go), .duration = 0},
                                                  {"c", "b", OSSA_LIST(go), .duration = 0}};
    assert_contains(warnings_of(transitions, 1), "layer \"body\": state \"b\" is unreachable");
    assert_string_equal(warnings_of(transitions, 2), "");
}

TEST(impossible_conditions_are_named) {
    const ossa_condition_source cases[][2] = {
        {{"x", OSSA_COMPARE_GREATER, 1}, {"x", OSSA_COMPARE_LESS_OR_EQUAL, 1}},
        {{"n", OSSA_COMPARE_GREATER, 1}, {"n", OSSA_COMPARE_LESS, 2}},
        {{"n", OSSA_COMPARE_EQUAL, 1.5f}, {.parameter = "on"}},
        {{"on", OSSA_COMPARE_NOT_EQUAL, 0}, {"on", OSSA_COMPARE_NOT_EQUAL, 1}},
        // These can hold.
        {{"x", OSSA_COMPARE_GREATER, 1}, {"x", OSSA_COMPARE_LESS, 2}},
        {{"n", OSSA_COMPARE_GREATER, -1.5f}, {"n", OSSA_COMPARE_LESS, -0.5f}},
        {{"x", OSSA_COMPARE_GREATER, 1}, {"y", OSSA_COMPARE_LESS, 1}}};
    for (int c = 0; c < 7; c++) {
        const char *warnings =
            warnings_of(&(ossa_transition_source){"a", "b", cases[c], .condition_count = 2}, 1);
        if (c < 4) {
            assert_contains(warnings, "from \"a\" to \"b\" is impossible: no value of");
            assert_contains(warnings, "state \"b\" is unreachable");
        } else {
            assert_string_equal(warnings, "");
        }
    }
}

TEST(transitions_that_undo_each_other_are_named) {
    const ossa_condition_source fast[] = {{"x", OSSA_COMPARE_GREATER, 1}};
    ossa_condition_source slow[] = {{"x", OSSA_COMPARE_LESS, 2}};
    ossa_transition_source pair[] = {{"a", "b", OSSA_LIST(fast), .duration = 0.2f},
                                     {"b", "a", OSSA_LIST(slow), .duration = 0.2f}};
    assert_contains(warnings_of(pair, 2), "\"a\" to \"b\" and from \"b\" to \"a\" undo each other");
    pair[0].from = pair[1].from = NULL; // the first holds its state
    assert_string_equal(warnings_of(pair, 2), "");
    pair[0].restart = true;
    assert_contains(warnings_of(pair, 1), "would restart its state");
    slow[0].value = 1;
    pair[0].from = "a";
    assert_string_equal(warnings_of(pair, 2), "");
}

TEST(a_character_between_such_transitions_plays_on) {
    const ossa_transition_source cases[][3] = {
        {{"a", "b", OSSA_LIST(on), .duration = 0.2f}, {"b", "a", OSSA_LIST(on), .duration = 0.2f}},
        {{"a", "b", OSSA_LIST(on), .duration = 0},
         {"b", "c", OSSA_LIST(on), .duration = 0},
         {"c", "a", OSSA_LIST(on), .duration = 0}},
        {{NULL, "b", OSSA_LIST(on), .restart = true}}};
    const uint32_t counts[] = {2, 3, 1};
    for (int c = 0; c < 3; c++) {
        actor *a =
            actor_of_layer((ossa_layer_source){.states = OSSA_LIST(states), cases[c], counts[c]});
        actor_set(a, "on", 1);
        for (int frame = 0; frame < 50; frame++) {
            actor_set(a, "x", (float)frame);
            actor_advance(a, 0.01);
        }
        assert_near(actor_mood(a), 0.5, 1e-4);
        actor_destroy(a);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unreachable_state_is_named),
        cmocka_unit_test(impossible_conditions_are_named),
        cmocka_unit_test(transitions_that_undo_each_other_are_named),
        cmocka_unit_test(a_character_between_such_transitions_plays_on),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
