// A graph file gives the same program as the same graph in C.
#include "demo/graph.h"
#include "support/support.h"

#include <ossa/graph_file.h>

// The texts here have ' for ", to be readable.
static ossa_result load(const char *text, ossa_bytes *program, ossa_report *report) {
    char json[2048];
    ossa_load_options options = ossa_load_defaults();
    options.data = json;
    for (; text[options.data_size]; options.data_size++) {
        json[options.data_size] =
            (char)(text[options.data_size] == '\'' ? '"' : text[options.data_size]);
    }
    return ossa_load_graph(NULL, &options, program, report);
}

static void assert_same_and_release(ossa_bytes *a, ossa_bytes *b) {
    assert_int_equal(a->size, b->size);
    assert_memory_equal(a->data, b->data, a->size);
    ossa_bytes_release(a);
    ossa_bytes_release(b);
}

// It uses every key, and stays as it is when the format moves on.
#define VERSION_1_FILE TEST_DATA_DIR "/graph-version-1.json"

static ossa_bytes compile_every_field(void) {
    const ossa_parameter_source parameters[] = {{"x", OSSA_PARAMETER_FLOAT, 2, .half_life = 0.5f},
                                                {"on", OSSA_PARAMETER_BOOL, .initial = 1}};
    const ossa_event events[] = {{"e", 2, 3, OSSA_EVENT_NOTIFY}, {"m", 1, 0, OSSA_EVENT_MARKER}};
    const ossa_clip_source clips[] = {{"a", OSSA_LIST(events)}};
    const ossa_mask_source mask[] = {{"j", NULL, 1, 2}, {NULL, "c", 0.5f, 0}};
    const ossa_motion_source line[] = {{"a", .at.x = 5}};
    const ossa_motion_source plane[] = {{.blend_x = "x", .points = OSSA_LIST(line), .at = {1, 2}}};
    const ossa_state_source inner[] = {
        {"s", .motion = {.blend_x = "x", "on", OSSA_LIST(plane), .mirrored = true},
         .wrap = OSSA_WRAP_PING_PONG, .speed = &(ossa_factor_source){3, "x"}}};
    const ossa_state_source states[] = {{"g", .states = OSSA_LIST(inner)},
                                        {"t", .speed = &(ossa_factor_source){-1, NULL}}};
    const ossa_condition_source when[] = {{.parameter = "on"},
                                          {"x", OSSA_COMPARE_GREATER_OR_EQUAL, 6},
                                          {"on", OSSA_COMPARE_EQUAL, 0}};
    const ossa_transition_source transitions[] = {
        {NULL, "g", when, 2, .priority = -1, .sync = true, .restart = true},
        {"s", "t", when + 2, 1, 7, 8, 0.25f, .inertialize = true, .uninterruptible = true}};
    const ossa_layer_source layers[] = {{"l", OSSA_LIST(states), OSSA_LIST(transitions),
                                         &(ossa_factor_source){1, "x"}, OSSA_LIST(mask), true, "r",
                                         .reference_time = 4}};
    ossa_graph_source source = {
        sizeof source, .parameters = OSSA_LIST(parameters), OSSA_LIST(layers), OSSA_LIST(clips),
        "hips",        OSSA_ROOT_Y | OSSA_ROOT_YAW};
    ossa_report report = {0};
    ossa_bytes program;
    assert_ok(ossa_compile_graph(&source, &program, &report), &report);
    return program;
}

TEST(every_key_reaches_its_field) {
    test_report log;
    ossa_bytes loaded, compiled = compile_every_field();
    assert_ok(ossa_load_graph(VERSION_1_FILE, NULL, &loaded, test_report_init(&log)), &log.report);
    assert_int_equal(log.report.warning_count, 1);
    assert_contains(log.warnings, "would restart its state");
    assert_same_and_release(&loaded, &compiled);
}

TEST(the_demos_file_is_its_built_in_graph) {
    ossa_report report = {0};
    ossa_bytes loaded, compiled;
    assert_ok(ossa_load_graph(GRAPHS_DIR "/demo.json", NULL, &loaded, &report), &report);
    assert_ok(demo_compile_graph(&compiled, &report), &report);
    assert_same_and_release(&loaded, &compiled);
}

#define LAYER(text) "{'version': 1, 'layers': [{'name': 'l', " text "}]}"
#define TRANSITION(text) LAYER("'states': [{'name': 's'}], 'transitions': [{" text "}]")

TEST(a_fault_is_named_with_its_place) {
    static const char *const cases[][2] = {
        {"{'layers': []}", "version: is missing"},
        {"{'version': 3, 'layers': 7}", "has version 3, and this ossa reads up to version 2"},
        {"[1]", "expected an object"},
        {"{'version': 1,\n}", "line 2"},
        {"{'version': 1, 'layers': [null]}", "layers[0].name: is missing"},
        {"{'version': 1, 'root_motion': {'joint': 'j', 'axes': ['w']}}", "axes[0]: \"w\" is not"},
        {LAYER("'states': [{'name': 's', 'wrap': 'once'}]"), "layers[0].states[0].wrap: \"once\""},
        {LAYER("'states': [{'name': 's', 'blend': ['x', 'y'], 'points': [{'at': 1}]}]"),
         "states[0].points[0].at: expected an array"},
        {TRANSITION("'to': 's', 'when': [['x', '=', 1]]"), "when[0][1]: \"=\" is not one of"},
        {TRANSITION("'to': 's', 'when': [['x', '<']]"), "when[0]: expected a parameter's name, or"},
        {TRANSITION("'to': 's', 'priority': 1e30"), "priority: expected a whole number"},
        {TRANSITION("'to': 's', 'when': ['x > 1']"), "there is no parameter \"x > 1\""},
        {TRANSITION("'to': 's', 'duraton': 1"),
         "duraton: is not a key here; did you mean \"duration\""},
        {TRANSITION("'to': 's', 'exitTime': 1"), "did you mean \"exit_time\""},
        {TRANSITION("'to': 's', 'offset': 1, 'offset': 0"), "offset: is given more than once"},
        {"{'version': 1, 'layers': [], 'layers': []}", "layers: is given more than once"},
        {"{'version': 2, 'parameters': [{'name': 'go', 'expire': 1}]}", "did you mean \"expires\""},
        {TRANSITION("'to': 'gone\\u001b', 'exit_time': 1"), "has no state \"gone?\""}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        ossa_report report = {0};
        ossa_bytes program;
        assert_true(load(cases[c][0], &program, &report) != OSSA_OK);
        assert_contains(report.message, cases[c][1]);
        assert_null(program.data);
    }
}

TEST(a_key_of_the_users_own_or_a_null_is_at_most_a_warning) {
    test_report log;
    ossa_bytes program;
    assert_ok(
        load(TRANSITION("'to': 's', 'exit_time': 1, 'editor': 1, '_duration': 2, 'offset': null"),
             &program, test_report_init(&log)),
        &log.report);
    assert_int_equal(log.report.warning_count, 2);
    assert_contains(log.warnings, "layers[0].transitions[0].editor: is ignored");
    assert_contains(log.warnings, "offset: is null");
    ossa_bytes_release(&program);

    assert_ok(load(LAYER("'space': [1], 'states': [{'name': 's', 'on_enter': {}}]"), &program,
                   test_report_init(&log)),
              &log.report);
    assert_contains(log.warnings, "on_enter: has a meaning only with \"version\": 2");
    ossa_bytes_release(&program);
}

TEST(every_key_of_version_2_reaches_its_field) {
    const ossa_parameter_source parameters[] = {{"go", OSSA_PARAMETER_TRIGGER, .expires = 2}};
    const ossa_state_source states[] = {
        {"s", .on_enter = "in", .on_exit = "out"},
        {"t", .motion.clip = "c", .follow = "a", .from_code = true}};
    const ossa_layer_source layers[] = {{"a", .states = states, 1},
                                        {"b", .states = states, 2, .model_space = true}};
    ossa_graph_source source = {sizeof source, .parameters = OSSA_LIST(parameters),
                                OSSA_LIST(layers)};
    ossa_report report = {0};
    ossa_bytes loaded, compiled;
    assert_ok(ossa_compile_graph(&source, &compiled, &report), &report);
    assert_ok(load("{'version': 2, 'parameters': [{'name': 'go', 'type': 'trigger', 'expires': 2}],"
                   "'root_motion': {'joint': 'j', 'axes': []}, 'layers': ["
                   "{'name': 'a', 'states': [{'name': 's', 'on_enter': 'in', 'on_exit': 'out'}]},"
                   "{'name': 'b', 'space': 'model', 'states': ["
                   "{'name': 's', 'on_enter': 'in', 'on_exit': 'out'},"
                   "{'name': 't', 'clip': 'c', 'follow': 'a', 'from_code': true}]}]}",
                   &loaded, &report),
              &report);
    assert_int_equal(report.warning_count, 0);
    assert_same_and_release(&loaded, &compiled);
}

TEST(every_allocation_may_fail) {
    ossa_result result = OSSA_ERROR_OUT_OF_MEMORY;
    for (size_t tries = 1; result == OSSA_ERROR_OUT_OF_MEMORY; tries++) {
        test_memory memory = {.fail_at = tries};
        ossa_bytes program;
        ossa_load_options options = ossa_load_defaults();
        options.allocator = test_allocator(&memory);
        result = ossa_load_graph(VERSION_1_FILE, &options, &program, NULL);
        ossa_bytes_release(&program);
        assert_int_equal(memory.live_count, 0);
        assert_true(result != OSSA_OK || memory.allocation_count < tries);
    }
    assert_int_equal(result, OSSA_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_reaches_its_field),
        cmocka_unit_test(the_demos_file_is_its_built_in_graph),
        cmocka_unit_test(a_fault_is_named_with_its_place),
        cmocka_unit_test(a_key_of_the_users_own_or_a_null_is_at_most_a_warning),
        cmocka_unit_test(every_key_of_version_2_reaches_its_field),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
