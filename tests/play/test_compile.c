// What is refused, and with which words: in a source, in a program, and against a model.
#include "puppet.h"

#include <stdlib.h>
#include <string.h>

// A graph that is right, for each case to break in one way.
typedef struct draft {
    ossa_motion_source points[2];
    ossa_state_source states[3];
    ossa_condition_source condition;
    ossa_transition_source transitions[2];
    ossa_mask_source rule;
    ossa_event marker;
    ossa_clip_source clip;
    ossa_layer_source layers[2];
    ossa_graph_source source;
} draft;

static void write_draft(draft *d) {
    *d = (draft){
        .points = {{"walk", .at.x = 0}, {"run", .at.x = 1, .mirrored = true}},
        .states = {{"idle", .motion.clip = "ramp"},
                   {"move", .motion = {.blend_x = "x", .points = d->points, 2}},
                   {"wave", .motion.clip = "swing"}},
        .condition = {"x", OSSA_COMPARE_GREATER, 0.5f},
        .transitions = {{"idle", "move", &d->condition, 1, .duration = 0.2f, .inertialize = true},
                        {"move", "idle", .exit_time = 1, .duration = 0.2f, .sync = true}},
        .rule = {"chest", .weight = 1},
        .marker = {"left", 0.5f, 0, OSSA_EVENT_MARKER},
        .clip = {"swing", &d->marker, 1},
        .layers = {{"body", .states = d->states, 2, d->transitions, 2},
                   {"arms", .states = d->states + 2, 1, .mask = &d->rule, 1, .additive = true}},
        .source = puppet_source(d->layers, 2)};
    d->source.clips = &d->clip;
    d->source.clip_count = 1;
}

static ossa_result build(const ossa_graph_source *source, ossa_report *report) {
    ossa_bytes program;
    ossa_result result = ossa_compile_graph(source, &program, report);
    ossa_graph *graph = NULL;
    if (result == OSSA_OK) {
        ossa_graph_options options = ossa_graph_defaults();
        options.allocator = source->allocator;
        result = ossa_graph_create(the.model, &program, &options, &graph, report);
    }
    ossa_graph_destroy(graph);
    ossa_bytes_release(&program);
    return result;
}

static void assert_refused(draft *d, const char *words) {
    ossa_report report = {0};
    assert_true(build(&d->source, &report) != OSSA_OK);
    assert_contains(report.message, words);
    write_draft(d);
}

TEST(a_fault_is_named_with_its_place) {
    draft d = {0};
    write_draft(&d);
    d.points[1].clip = "jog";
    assert_refused(&d, "state \"move\": clip \"jog\" is not in the model");
    d.states[1].motion.blend_x = "pace";
    assert_refused(&d, "state \"move\": there is no parameter \"pace\"");
    d.states[1].motion.blend_x = "go";
    assert_refused(&d, "state \"move\": parameter \"go\" is a trigger");
    d.points[1].at.x = -1;
    assert_refused(&d, "state \"move\": point 1, at -1,");
    d.points[0].clip = NULL;
    assert_refused(&d, "state \"move\": each point of a blend space needs a clip");
    d.states[1].motion.clip = "run";
    assert_refused(&d, "state \"move\": a motion is a clip or a blend space");
    d.states[1].name = "idle";
    assert_refused(&d, "layer \"body\": there is a state \"idle\" already");
    d.states[1].name = NULL;
    assert_refused(&d, "layer \"body\": state 1 has no name");
    d.transitions[0].to = "wave";
    assert_refused(&d, "layer \"body\" has no state \"wave\"");
    d.transitions[0].duration = NAN;
    assert_refused(&d, "transition from \"idle\" to \"move\": its duration");
    d.transitions[1].exit_time = 0;
    assert_refused(&d, "transition from \"move\" to \"idle\": it needs a condition or an exit");
    d.condition.parameter = "on";
    assert_refused(&d, "to \"move\": parameter \"on\" can only be true or false");
    d.rule.joint = "neck";
    assert_refused(&d, "layer \"arms\": the mask's joint \"neck\" is not in the model");
    d.layers[1].name = "body";
    assert_refused(&d, "layer \"body\": there is a layer of that name already");
    d.layers[1].state_count = 0;
    assert_refused(&d, "layer \"arms\": it has no states");
    d.marker.time = 3;
    assert_refused(&d, "clip \"swing\" lasts 1 s, but its event \"left\" is at 3 s");
    d.points[1].clip = "swing";
    assert_refused(&d, "state \"move\": clip \"swing\" has 1 markers a cycle, but \"walk\" has 2");
    d.source.root_joint = "pelvis";
    assert_refused(&d, "root motion: joint \"pelvis\" is not in the model");
    d.source.layer_count = 0;
    assert_refused(&d, "the graph has no layers");
}

TEST(a_source_that_holds_itself_is_refused) {
    draft d = {0};
    write_draft(&d);
    d.points[0] = d.states[1].motion;
    assert_refused(&d, "state \"move\": a state has at most 128");
    d.states[0] = (ossa_state_source){"idle", .states = d.states, 1};
    assert_refused(&d, "group \"idle\": there is a state \"idle\" already");
}

TEST(every_allocation_may_fail) {
    draft d = {0};
    write_draft(&d);
    ossa_result result = OSSA_ERROR_OUT_OF_MEMORY;
    size_t tries = 0;
    while (result == OSSA_ERROR_OUT_OF_MEMORY) {
        test_memory memory = {.fail_at = ++tries};
        d.source.allocator = test_allocator(&memory);
        result = build(&d.source, NULL);
        assert_int_equal(memory.live_count, 0);
        assert_true(result != OSSA_OK || memory.allocation_count < tries);
    }
    assert_int_equal(result, OSSA_OK);
    assert_true(tries > 5);
}

static ossa_bytes compile_draft(void) {
    draft d = {0};
    write_draft(&d);
    ossa_report report = {0};
    ossa_bytes program;
    assert_ok(ossa_compile_graph(&d.source, &program, &report), &report);
    return program;
}

// Returns whether the program was accepted, in which case it has been played.
static bool try_playing(const ossa_bytes *program) {
    ossa_graph *graph;
    if (ossa_graph_create(the.model, program, NULL, &graph, NULL) != OSSA_OK) {
        return false;
    }
    void *scratch = malloc(ossa_graph_scratch_size(graph));
    ossa_animator *animator = ossa_animator_init(graph, malloc(ossa_animator_size(graph)));
    for (uint32_t frame = 0; frame < 6; frame++) {
        ossa_fired_event fired[2];
        ossa_animator_set(graph, animator, 0, 0.2f * (float)frame);
        ossa_animator_advance(&the.context, graph, animator, 0.3,
                              &(ossa_event_buffer){fired, 2, 0, 0}, scratch);
        ossa_animator_pose(&the.context, graph, animator, the.pose, scratch);
    }
    free(animator);
    free(scratch);
    ossa_graph_destroy(graph);
    return true;
}

TEST(a_damaged_program_is_refused_or_safe_to_play) {
    ossa_bytes program = compile_draft();
    assert_true(try_playing(&program));
    for (ossa_bytes cut = program; cut.size-- > 0;) {
        assert_false(try_playing(&cut));
    }
    const uint32_t words[] = {0, 1, 3, 0x7F7FFFFF, 0x7FC00000, UINT32_MAX};
    uint32_t refused = 0;
    for (size_t at = 0; at + 4 <= program.size; at += 4) {
        uint32_t original;
        memcpy(&original, program.data + at, 4);
        for (int w = 0; w < 6; w++) {
            memcpy(program.data + at, &words[w], 4);
            refused += !try_playing(&program);
        }
        memcpy(program.data + at, &original, 4);
    }
    assert_true(refused > 500);
    ossa_bytes_release(&program);
}

TEST(a_newer_program_says_its_version) {
    ossa_bytes program = compile_draft();
    program.data[4] = OSSA_GRAPH_VERSION + 1;
    ossa_report report = {0};
    ossa_graph *graph;
    assert_int_equal(ossa_graph_create(the.model, &program, NULL, &graph, &report),
                     OSSA_ERROR_UNSUPPORTED);
    assert_contains(report.message, "has version 3");
    ossa_bytes_release(&program);
}

TEST(a_baked_graph_finds_its_clips_in_a_library) {
    ossa_bytes program = compile_draft();
    ossa_scene *scene = puppet_scene();
    scene->clip_count = 0;
    ossa_scene_set_attachment(
        scene, &(ossa_attachment){OSSA_GRAPH_TAG, OSSA_GRAPH_VERSION, program.data, program.size});
    ossa_report report = {0};
    ossa_model *model;
    assert_ok(ossa_bake_model(scene, NULL, &model, &report), &report);
    ossa_graph *graph;
    assert_int_equal(ossa_graph_create(model, NULL, NULL, &graph, &report), OSSA_ERROR_MALFORMED);
    ossa_graph_options options = ossa_graph_defaults();
    options.libraries = (const ossa_model *[]){the.model};
    options.library_count = 1;
    assert_ok(ossa_graph_create(model, NULL, &options, &graph, &report), &report);
    ossa_parameter_info x = ossa_graph_parameter(graph, ossa_graph_find_parameter(graph, "x"));
    assert_near(x.high, 1, 0);
    ossa_graph_destroy(graph);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    ossa_bytes_release(&program);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_is_named_with_its_place),
        cmocka_unit_test(a_source_that_holds_itself_is_refused),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(a_damaged_program_is_refused_or_safe_to_play),
        cmocka_unit_test(a_newer_program_says_its_version),
        cmocka_unit_test(a_baked_graph_finds_its_clips_in_a_library),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
