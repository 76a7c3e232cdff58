// Carrying a character to another graph: reloaded, with other clips, or on another model.
#include "puppet.h"

#include <ossa/reduce.h>
#include <stdlib.h>
#include <string.h>

// In place, as a game with one block for each character does.
static void move_to(actor *a, ossa_graph *graph) {
    ossa_event_buffer events = {.events = a->events + a->event_count, .capacity = 8};
    ossa_animator_end_lost(a->graph, a->animator, graph, &events);
    a->event_count += events.count;
    size_t old_size = ossa_animator_size(a->graph), size = ossa_animator_size(graph);
    uint8_t *shared = malloc(size > old_size ? size : old_size), *apart = malloc(size);
    assert_true(shared && apart);
    memcpy(shared, a->animator, old_size);
    ossa_animator_transfer(a->graph, a->animator, graph, apart);
    assert_ptr_equal(ossa_animator_transfer(a->graph, (void *)shared, graph, shared), shared);
    assert_memory_equal(shared, apart, size);
    free(apart);
    free(a->animator);
    free(a->scratch);
    a->animator = (void *)shared;
    a->scratch = malloc(ossa_graph_scratch_size(graph));
    a->graph = graph;
}

static ossa_graph *bind(const ossa_model *model, const ossa_graph_source *source,
                        const ossa_graph_options *options) {
    ossa_report report = {0};
    ossa_bytes program;
    ossa_graph *graph;
    assert_ok(ossa_compile_graph(source, &program, &report), &report);
    assert_ok(ossa_graph_create(model, &program, options, &graph, &report), &report);
    ossa_bytes_release(&program);
    return graph;
}

TEST(a_reloaded_graph_keeps_what_has_the_same_name) {
    const ossa_state_source states[] = {{.name = "new"},
                                        {"b", .motion.clip = "ramp"},
                                        {"a", .motion.clip = "four"},
                                        {"gone", .motion.clip = "ramp", .on_exit = "bye"}};
    const ossa_transition_source changes[] = {{"a", "b", .exit_time = 0.5f, .duration = 1}};
    const ossa_state_source old_states[] = {states[2], states[1]};
    const ossa_layer_source before[] = {{"lost", .states = states + 3, 1},
                                        {"body", .states = OSSA_LIST(old_states), changes, 1}};
    const ossa_layer_source after[] = {{"body", .states = states, 3},
                                       {"lost", .states = states, 1}};
    ossa_graph_source source = puppet_source(OSSA_LIST(before));
    actor *a = actor_create(&source, NULL);
    actor_advance(a, 1.25);
    actor_set(a, "smooth", 8);
    actor_advance(a, 0.125);
    float mood = actor_mood(a);
    a->event_count = 0;

    source = puppet_source(OSSA_LIST(after));
    source.parameters += 2;
    source.parameter_count -= 2;
    ossa_graph *old = a->graph;
    move_to(a, bind(the.model, &source, NULL));
    assert_string_equal(actor_log(a), "-window bye");
    ossa_graph_destroy(old);
    assert_near(actor_mood(a), mood, 0);
    assert_string_equal(actor_state(a, 1), "new");
    actor_advance(a, 0.125);
    assert_near(ossa_animator_eased(a->graph, a->animator, 0), 4, 1e-5);
    assert_int_equal(ossa_animator_layer(a->graph, a->animator, 0).state_count, 1);
    actor_destroy(a);
}

TEST(libraries_come_and_go_under_a_living_character) {
    ossa_scene *scene = puppet_scene();
    scene->clips[ossa_model_find_clip(the.model, "ramp")].name = "extra";
    scene->clips[ossa_model_find_clip(the.model, "one")].name = "zero"; // the later of two
    ossa_report report = {0};
    ossa_model *library;
    assert_ok(ossa_bake_model(scene, NULL, &library, &report), &report);
    const ossa_clip *clips[] = {ossa_model_clip(library, 0), ossa_model_clip(library, 1),
                                ossa_model_clip(library, ossa_model_find_clip(library, "extra"))};
    ossa_graph_options options = ossa_graph_defaults();
    options.clips = clips;
    options.clip_count = 3;
    ossa_graph *with_library;
    assert_ok(ossa_graph_create_empty(the.model, &options, &with_library, &report), &report);
    assert_int_equal(ossa_graph_find_clip(with_library, "extra"), ossa_model_clip_count(the.model));

    actor *a = actor_without_graph(NULL);
    ossa_graph *without = a->graph;
    ossa_animator_fade_to_clip(a->graph, a->animator, 0, actor_clip(a, "zero"), NULL);
    actor_advance(a, 0.5);
    move_to(a, with_library);
    assert_near(actor_mood(a), 1, 1e-4);
    uint32_t one_shot =
        ossa_animator_play_once(a->graph, a->animator, actor_clip(a, "extra"), NULL);
    actor_advance(a, 0.5);
    move_to(a, without);
    actor_advance(a, 0.5);
    assert_near(actor_mood(a), 0, 0);
    assert_string_equal(actor_log(a), "+window -window :dropped");
    assert_int_equal(ossa_animator_one_shot(a->graph, a->animator, one_shot).ending,
                     OSSA_ENDING_DROPPED);
    ossa_graph_destroy(with_library);
    ossa_model_destroy(library);
    ossa_scene_destroy(scene);
    actor_destroy(a);
}

TEST(a_library_of_another_hierarchy_is_bound_by_name) {
    ossa_scene *scene = puppet_scene();
    scene->clip_count = 0;
    ossa_scene_add_joint(scene, "socket", HIPS, (ossa_vec3){0, 0, 1});
    ossa_report report = {0};
    ossa_model *model;
    assert_ok(ossa_bake_model(scene, NULL, &model, &report), &report);
    const ossa_state_source states[] = {{"a", .motion.clip = "walk"}};
    ossa_graph_source source = puppet_source(&(ossa_layer_source){"base", .states = states, 1}, 1);
    ossa_graph_options options = ossa_graph_defaults();
    options.libraries = (const ossa_model *[]){the.model};
    options.library_count = 1;
    actor *a = actor_create(&source, NULL);
    ossa_graph *old = a->graph;
    actor_advance(a, 0.25);
    move_to(a, bind(model, &source, &options));
    actor_advance(a, 0.5);
    assert_near(a->travel.translation.z, 1.5, 1e-3);
    assert_string_equal(actor_log(a), "left right");
    ossa_graph_destroy(old);
    actor_destroy(a);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
}

// The hands go, so that the right arm's index changes.
TEST(a_change_of_detail_keeps_inertialization_and_one_shots) {
    const ossa_state_source states[] = {{"a", .motion = {"swing", .mirrored = true}},
                                        {"b", .motion.clip = "ramp"}};
    const ossa_transition_source changes[] = {
        {"a", "b", .exit_time = 0.4f, .duration = 1, .inertialize = true}};
    const ossa_layer_source layers[] = {{"base", .states = OSSA_LIST(states), OSSA_LIST(changes)},
                                        {"again", .states = OSSA_LIST(states), OSSA_LIST(changes),
                                         &(ossa_factor_source){0.5f, NULL}}};
    ossa_graph_source source = puppet_source(OSSA_LIST(layers));
    ossa_scene *scene = puppet_scene();
    ossa_report report = {0};
    ossa_model *model;
    ossa_reduce_options options = ossa_reduce_defaults();
    options.reach = 0.2f;
    options.kept = (const char *[]){"LeftArm", "RightArm"};
    options.kept_count = 2;
    assert_ok(ossa_bake_reduced(scene, &options, &model, &report), &report);
    uint32_t arm = ossa_model_find_joint(model, "RightArm");
    assert_true(arm < RIGHT_ARM);

    actor *a = actor_create(&source, NULL);
    ossa_graph *full = a->graph, *reduced = bind(model, &source, NULL);
    ossa_one_shot_options masked = ossa_one_shot_defaults();
    masked.mask = ossa_graph_find_mask(full, "RightArm");
    masked.weight = 0.25f;
    ossa_animator_play_once(full, a->animator, actor_clip(a, "hop"), &masked);
    actor_advance(a, 0.7);
    memcpy(the.other_pose, actor_pose(a), ossa_pose_size(the.model));
    assert_true(fabsf(ossa_pose_joint(the.pose, RIGHT_ARM).translation.z) > 0.05f);
    a->event_count = 0;

    move_to(a, reduced);
    ossa_pose *pose = ossa_pose_init(model, malloc(ossa_pose_size(model)));
    ossa_animator_pose(&the.context, reduced, a->animator, pose, a->scratch);
    assert_matrix_near(ossa_matrix_from_transform(ossa_pose_joint(pose, arm)),
                       ossa_matrix_from_transform(ossa_pose_joint(the.other_pose, RIGHT_ARM)),
                       1e-4);
    move_to(a, full);
    puppet_assert_same_pose(actor_pose(a), the.other_pose, 1e-5);
    actor_advance(a, 0.01);
    assert_string_equal(actor_log(a), "");
    free(pose);
    ossa_graph_destroy(reduced);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    actor_destroy(a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reloaded_graph_keeps_what_has_the_same_name),
        cmocka_unit_test(libraries_come_and_go_under_a_living_character),
        cmocka_unit_test(a_library_of_another_hierarchy_is_bound_by_name),
        cmocka_unit_test(a_change_of_detail_keeps_inertialization_and_one_shots),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
