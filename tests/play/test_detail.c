// Reduced models.
#include "puppet.h"

#include <ossa/reduce.h>
#include <stdlib.h>

enum { FINGER = JOINT_COUNT, TIP, SOCKET, BALL, BODY, NODE_COUNT };

// The puppet with a finger of two joints that curls, a socket, a ball that is thrown, and a skin
// with a vertex on each joint.
static ossa_scene *dressed_puppet(void) {
    ossa_scene *scene = puppet_scene();
    const ossa_vec3 small = {0.04f, 0.02f, 0};
    ossa_scene_add_joint(scene, "finger", LEFT_HAND, small);
    ossa_scene_add_joint(scene, "tip", FINGER, small);
    ossa_scene_add_joint(scene, "socket", CHEST, small);
    ossa_scene_add_joint(scene, "ball", ROOT, small);
    scene->nodes[FINGER].rest.rotation = ossa_quat_from_rotation_vector((ossa_vec3){0, 0.5f, 0});
    uint32_t swing = ossa_scene_find_clip(scene, "swing");
    const float time = 0, curled[] = {0, 0, 0.6f, 0.8f}, thrown[] = {0, 0, 5};
    ossa_scene_channel channel = {
        FINGER, OSSA_PATH_ROTATION, OSSA_INTERPOLATION_LINEAR, 1, &time, 4, curled};
    ossa_scene_add_channel(scene, swing, &channel);
    channel = (ossa_scene_channel){
        BALL, OSSA_PATH_TRANSLATION, OSSA_INTERPOLATION_LINEAR, 1, &time, 3, thrown};
    ossa_scene_add_channel(scene, swing, &channel);

    uint32_t nodes[BODY];
    uint16_t slots[BODY];
    float weights[BODY];
    ossa_vec3 positions[BODY];
    ossa_matrix worlds[BODY];
    assert_int_equal(ossa_scene_compose(scene, NULL, worlds, NULL), OSSA_OK);
    for (uint32_t n = 0; n < BODY; n++) {
        nodes[n] = slots[n] = (uint16_t)n;
        weights[n] = 1;
        positions[n] = ossa_matrix_apply_point(
            &worlds[n], n == LEFT_HAND || n == RIGHT_HAND ? ossa_vec3_make(0, 0.4f, 0) : small);
    }
    ossa_scene_primitive points = ossa_scene_primitive_defaults();
    points.vertex_count = BODY;
    points.positions = positions;
    points.influence_count = 1;
    points.slots = slots;
    points.weights = weights;
    ossa_scene_node body = ossa_scene_node_defaults();
    body.mesh =
        ossa_scene_add_mesh(scene, &(ossa_scene_mesh){.primitive_count = 1, .primitives = &points});
    body.skin = ossa_scene_add_skin(scene, &(ossa_scene_skin){"skin", BODY, nodes, NULL});
    ossa_scene_add_node(scene, &body);
    assert_int_equal(ossa_scene_bind_skin(scene, body.skin, NULL), OSSA_OK);
    return scene;
}

static void write_palette(const ossa_model *model, const ossa_pose *pose, ossa_matrix *palette) {
    ossa_matrix joints[NODE_COUNT];
    ossa_compose(&the.context, model, pose, NULL, joints);
    ossa_write_palette(&the.context, model, joints, palette);
}

static ossa_pose *sample_swing(const ossa_model *model) {
    ossa_pose *pose = ossa_pose_init(model, malloc(ossa_pose_size(model)));
    ossa_sample(&the.context, model, ossa_model_clip(model, ossa_model_find_clip(model, "swing")),
                0.4f, pose);
    return pose;
}

TEST(a_reduced_model_has_the_palette_of_the_full_one_with_its_fingers_at_rest) {
    ossa_report report = {0};
    ossa_scene *scene = dressed_puppet();
    ossa_model *full, *reduced;
    assert_ok(ossa_bake_model(scene, NULL, &full, &report), &report);
    assert_ok(ossa_bake_reduced(scene, NULL, &reduced, &report), &report);
    assert_int_equal(ossa_model_joint_count(reduced), NODE_COUNT - 3);
    assert_int_equal(ossa_model_find_joint(reduced, "finger"), OSSA_NONE);
    assert_true(ossa_model_find_joint(reduced, "ball") != OSSA_NONE);
    assert_int_equal(ossa_model_slot_count(reduced), BODY);

    ossa_pose *exact = sample_swing(full), *coarse = sample_swing(reduced);
    uint32_t finger = ossa_model_find_joint(full, "finger");
    ossa_pose_set_joint(exact, finger, ossa_model_joint(full, finger).rest);
    ossa_matrix expected[BODY], palette[BODY];
    write_palette(full, exact, expected);
    write_palette(reduced, coarse, palette);
    for (uint32_t slot = 0; slot < BODY; slot++) {
        assert_matrix_near(palette[slot], expected[slot], 2e-3);
    }
    assert_near(ossa_pose_curves(coarse)[BLINK_LEFT], 0.8, 1e-3);
    free(exact);
    free(coarse);
    ossa_model_destroy(full);
    ossa_model_destroy(reduced);
    ossa_scene_destroy(scene);
}

TEST(a_kept_joint_keeps_those_above_it_and_every_allocation_may_fail) {
    ossa_scene *scene = dressed_puppet();
    scene->clip_count = 1;
    ossa_bake_options bake = ossa_bake_defaults();
    ossa_reduce_options options = {sizeof options, 100, (const char *[]){"socket", "tail"}, 1,
                                   &bake};
    ossa_result result = OSSA_ERROR_OUT_OF_MEMORY;
    for (size_t tries = 1; result == OSSA_ERROR_OUT_OF_MEMORY; tries++) {
        test_memory memory = {.fail_at = tries};
        bake.allocator = test_allocator(&memory);
        ossa_model *model;
        result = ossa_bake_reduced(scene, &options, &model, NULL);
        assert_true(result != OSSA_OK || ossa_model_joint_count(model) == CHEST + 3);
        ossa_model_destroy(model);
        assert_int_equal(memory.live_count, 0);
    }
    assert_int_equal(result, OSSA_OK);

    ossa_report report = {0};
    ossa_model *model;
    options.kept_count = 2;
    options.bake = NULL;
    assert_int_equal(ossa_bake_reduced(scene, &options, &model, &report), OSSA_ERROR_ARGUMENT);
    assert_contains(report.message, "no joint \"tail\"");
    ossa_scene_destroy(scene);
}

TEST(a_character_carries_on_in_a_reduced_models_graph) {
    const ossa_state_source states[] = {{"a", .motion.clip = "walk"}, {"b", .motion.clip = "ramp"}};
    const ossa_transition_source changes[] = {
        {"a", "b", .exit_time = 1, .duration = 1, .inertialize = true}};
    const ossa_layer_source layer = {"base", .states = OSSA_LIST(states), OSSA_LIST(changes)};
    ossa_graph_source source = puppet_source(&layer, 1);
    actor *a = actor_create(&source, NULL);
    ossa_report report = {0};
    ossa_bytes program;
    assert_ok(ossa_compile_graph(&source, &program, &report), &report);
    ossa_scene *scene = puppet_scene();
    ossa_scene_set_attachment(
        scene, &(ossa_attachment){OSSA_GRAPH_TAG, OSSA_GRAPH_VERSION, program.data, program.size});
    ossa_model *model;
    ossa_graph *graph;
    ossa_reduce_options options = {sizeof options, .reach = 3};
    assert_ok(ossa_bake_reduced(scene, &options, &model, &report), &report);
    assert_ok(ossa_graph_create(model, NULL, NULL, &graph, &report), &report);
    assert_true(ossa_animator_size(graph) < ossa_animator_size(a->graph));

    actor_advance(a, 1.25);
    assert_ptr_equal(ossa_animator_transfer(a->graph, a->animator, graph, a->animator),
                     a->animator);
    ossa_animator_advance(&the.context, graph, a->animator, 0.5, NULL, a->scratch);
    ossa_animator_transfer(graph, a->animator, a->graph, a->animator);
    assert_near(actor_mood(a), 0.75 - 0.75 * 0.25 * 0.25, 1e-4); // less the fading speed
    ossa_graph_destroy(graph);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    ossa_bytes_release(&program);
    actor_destroy(a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reduced_model_has_the_palette_of_the_full_one_with_its_fingers_at_rest),
        cmocka_unit_test(a_kept_joint_keeps_those_above_it_and_every_allocation_may_fail),
        cmocka_unit_test(a_character_carries_on_in_a_reduced_models_graph),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
