// What else is in a scene changes neither how exact a clip is, nor what it costs to bake.
#include "demo/demo.h"
#include "support/random_scene.h"

#include <ossa/reduce.h>
#include <stdlib.h>

static uint32_t add_triangle(ossa_scene *scene, uint32_t parent, float size, ossa_vec3 place) {
    ossa_scene_primitive triangle = ossa_scene_primitive_defaults();
    triangle.vertex_count = 3;
    triangle.positions = (ossa_vec3[]){{0, 0, 0}, {size, 0, 0}, {0, 0, size}};
    triangle.triangle_count = 1;
    triangle.indices = (uint32_t[]){0, 2, 1};
    uint32_t mesh = ossa_scene_add_mesh(
        scene, &(ossa_scene_mesh){.primitive_count = 1, .primitives = &triangle});
    uint32_t node = ossa_scene_add_joint(scene, "", parent, place);
    scene->nodes[node].mesh = mesh;
    return node;
}

static ossa_scene *create_demo(float floor_size) {
    ossa_scene *scene;
    assert_int_equal(demo_create_character(NULL, &scene, NULL), OSSA_OK);
    scene->clip_count = 2;
    if (floor_size > 0) {
        add_triangle(scene, OSSA_NONE, floor_size, (ossa_vec3){0, 0, 0});
    }
    return scene;
}

static ossa_scene_channel slide(uint32_t node, const float *values) {
    static const float times[] = {0, 0.4f, 1};
    return (ossa_scene_channel){
        node, OSSA_PATH_TRANSLATION, OSSA_INTERPOLATION_LINEAR, 3, times, 9, values};
}

TEST(a_floor_leaves_the_tolerance_alone_even_if_it_is_keyed_or_moves) {
    ossa_scene *alone = create_demo(0), *scene = create_demo(500);
    ossa_scene_channel still = slide(scene->node_count - 1, (const float[9]){0});
    ossa_scene_channel moving = slide(scene->node_count - 1, (const float[9]){[6] = 3});
    ossa_scene_add_channel(scene, 0, &still);
    ossa_scene_add_channel(scene, 1, &moving);
    ossa_model *expected = test_bake(alone, 0), *model = test_bake(scene, 0);
    for (uint32_t c = 0; c < 2; c++) {
        ossa_clip_info info = ossa_clip_describe(ossa_model_clip(model, c));
        assert_near(info.tolerance, ossa_clip_describe(ossa_model_clip(expected, c)).tolerance, 0);
        assert_true(info.tolerance < 1e-4f);
    }
    ossa_model_destroy(expected);
    ossa_model_destroy(model);
    ossa_scene_destroy(alone);
    ossa_scene_destroy(scene);
}

static uint32_t reduced_joint_count(float floor_size) {
    ossa_scene *scene = create_demo(floor_size);
    ossa_model *model;
    assert_int_equal(ossa_bake_reduced(scene, NULL, &model, NULL), OSSA_OK);
    uint32_t count = ossa_model_joint_count(model);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    return count;
}

TEST(a_floor_takes_no_joints_from_a_reduced_character) {
    assert_int_equal(reduced_joint_count(500), reduced_joint_count(0) + 1);
}

static void check_clip(const ossa_scene *scene, const ossa_model *model, uint32_t clip,
                       uint32_t node) {
    ossa_context context = ossa_context_fastest();
    ossa_transform *locals = calloc(scene->node_count, sizeof *locals);
    ossa_matrix *worlds = calloc(2 * (size_t)scene->node_count, sizeof *worlds);
    assert_true(locals && worlds);
    ossa_pose *pose = test_new_pose(model);
    ossa_scene_sample(scene, clip, 0.7f, locals);
    assert_int_equal(ossa_scene_compose(scene, locals, worlds, NULL), OSSA_OK);
    ossa_sample(&context, model, ossa_model_clip(model, clip), 0.7f, pose);
    ossa_compose(&context, model, pose, NULL, worlds + scene->node_count);
    assert_vec3_near(
        ossa_matrix_column(&worlds[scene->node_count + ossa_model_joint_of_node(model, node)], 3),
        ossa_matrix_column(&worlds[node], 3),
        ossa_clip_describe(ossa_model_clip(model, clip)).tolerance * 1.2);
    free(pose);
    free(locals);
    free(worlds);
}

// Some clips move one prop below a scaled town, and one turns the town with all its props.
TEST(props_are_measured_where_they_stand) {
    enum { PROPS = 700 };
    ossa_scene *scene = test_empty_scene();
    uint32_t town = ossa_scene_add_joint(scene, "town", OSSA_NONE, (ossa_vec3){1, 2, 3});
    scene->nodes[town].rest.scale = (ossa_vec3){10, 20, 10};
    for (uint32_t p = 0; p < PROPS; p++) {
        add_triangle(scene, town, 0.1f, (ossa_vec3){(float)p / 300, 0, 0});
    }
    test_add_clip(scene, slide(5, (const float[]){0, 0, 0, 0.123f, 0.377f, 0, 0, 0.71f, 0.19f}));
    test_add_clip(scene, (ossa_scene_channel){town, OSSA_PATH_ROTATION, OSSA_INTERPOLATION_LINEAR,
                                              2, (const float[]){0, 1}, 8,
                                              (const float[]){0, 0, 0, 1, 0, 0.6f, 0, 0.8f}});
    ossa_model *model = test_bake(scene, 0);
    check_clip(scene, model, 0, 5);
    check_clip(scene, model, 1, PROPS);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
}

// Baking would warn if it asked of the last link what it does of a lone prop.
TEST(a_long_chain_of_props_is_one_figure) {
    ossa_scene *scene = test_empty_scene();
    uint32_t clip = ossa_scene_add_clip(scene, &(ossa_scene_clip){.name = "roll"});
    for (uint32_t link = 0; link < 64; link++) {
        add_triangle(scene, link - 1, 1, (ossa_vec3){0.3f, 0, 2});
        ossa_scene_add_channel(
            scene, clip,
            &(ossa_scene_channel){link, OSSA_PATH_ROTATION, OSSA_INTERPOLATION_LINEAR, 2,
                                  (const float[]){0, 1}, 8,
                                  (const float[]){0, 0, 0, 1, 0, 0, 0.6f, 0.8f}});
    }
    ossa_model_destroy(test_bake(scene, 0));
    ossa_scene_destroy(scene);
}

static void *count_bytes(void *user, size_t size) {
    *(size_t *)user += size;
    return malloc(size);
}

static void release_bytes(void *user, void *memory) {
    (void)user;
    free(memory);
}

// Every step of baking keeps its working arrays, so the bytes that it asks for follow its work.
static double bytes_for_props(uint32_t count) {
    ossa_scene *scene = test_empty_scene();
    for (uint32_t p = 0; p < count; p++) {
        uint32_t node = ossa_scene_add_joint(scene, "", OSSA_NONE, (ossa_vec3){(float)p, 0, 0});
        test_add_clip(scene, slide(node, (const float[]){0, 0, 0, 0, 1, 0, 0, 0, 1}));
    }
    size_t bytes = 0;
    ossa_bake_options options = ossa_bake_defaults();
    options.allocator = (ossa_allocator){count_bytes, release_bytes, &bytes};
    ossa_model *model;
    ossa_scene *again;
    assert_int_equal(ossa_bake_model(scene, &options, &model, NULL), OSSA_OK);
    assert_int_equal(ossa_scene_from_model(model, &options.allocator, &again, NULL), OSSA_OK);
    ossa_scene_destroy(again);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    return (double)bytes;
}

TEST(props_with_a_clip_each_cost_in_proportion) {
    assert_true(bytes_for_props(1000) < 12 * bytes_for_props(100));
}

TEST(rest_bounds_hold_the_default_morph_weights) {
    ossa_scene *scene = test_empty_scene();
    add_triangle(scene, OSSA_NONE, 1, (ossa_vec3){0, 0, 0});
    ossa_scene_morph lift = {1, .positions = (ossa_vec3[]){{0, 4, 0}}};
    scene->meshes[0].primitives[0].morphs = &lift;
    scene->meshes[0].primitives[0].morph_count = scene->meshes[0].morph_count = 1;
    scene->meshes[0].morph_weights = (float[]){0.5f};
    ossa_model *model = test_bake(scene, 0);
    assert_near(ossa_model_rest_bounds(model).max.y, 2, 1e-6);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_floor_leaves_the_tolerance_alone_even_if_it_is_keyed_or_moves),
        cmocka_unit_test(a_floor_takes_no_joints_from_a_reduced_character),
        cmocka_unit_test(props_are_measured_where_they_stand),
        cmocka_unit_test(a_long_chain_of_props_is_one_figure),
        cmocka_unit_test(props_with_a_clip_each_cost_in_proportion),
        cmocka_unit_test(rest_bounds_hold_the_default_morph_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
