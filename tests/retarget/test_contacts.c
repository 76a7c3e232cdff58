// Whole clips on the demo character in other proportions: soles, hands, stretch and size.
#include "demo/demo.h"
#include "support/random_scene.h"

#include <ossa/attach.h>
#include <ossa/ik.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_NODES = 64 };

static ossa_scene *create_demo(void) {
    ossa_scene *scene;
    assert_int_equal(demo_create_character(NULL, &scene, NULL), OSSA_OK);
    return scene;
}

static ossa_transform *rest_of(ossa_scene *scene, const char *name) {
    return &scene->nodes[ossa_scene_find_node(scene, name)].rest;
}

static void compose(const ossa_scene *scene, uint32_t clip, float time, ossa_matrix *worlds) {
    ossa_transform locals[MAX_NODES];
    ossa_scene_sample(scene, clip, time, locals);
    assert_int_equal(ossa_scene_compose(scene, locals, worlds, NULL), OSSA_OK);
}

static ossa_vec3 place_of(const ossa_scene *scene, uint32_t clip, float time, const char *name) {
    ossa_matrix worlds[MAX_NODES];
    compose(scene, clip, time, worlds);
    return ossa_matrix_column(&worlds[ossa_scene_find_node(scene, name)], 3);
}

static float lowest_vertex(const ossa_scene *scene, uint32_t clip, float time) {
    ossa_matrix worlds[MAX_NODES], palette[MAX_NODES];
    compose(scene, clip, time, worlds);
    for (uint32_t slot = 0; slot < scene->skins[0].slot_count; slot++) {
        palette[slot] = ossa_matrix_mul(&worlds[scene->skins[0].nodes[slot]],
                                        &scene->skins[0].inverse_binds[slot]);
    }
    float lowest = INFINITY;
    for (uint32_t p = 0; p < scene->meshes[0].primitive_count; p++) {
        const ossa_scene_primitive *mesh = &scene->meshes[0].primitives[p];
        for (size_t v = 0, width = mesh->influence_count; v < mesh->vertex_count; v++) {
            float y = 0;
            for (size_t i = v * width; i < (v + 1) * width; i++) {
                y += mesh->weights[i] *
                     ossa_matrix_apply_point(&palette[mesh->slots[i]], mesh->positions[v]).y;
            }
            lowest = fminf(lowest, y);
        }
    }
    return lowest;
}

// Short shins, large feet and wide shoulders, standing on y = 0.
static ossa_scene *create_troll(void) {
    ossa_scene *scene = create_demo();
    scene->clip_count = 0;
    static const char *const sides[][2] = {{"left_foot", "left_upper_arm"},
                                           {"right_foot", "right_upper_arm"}};
    for (int s = 0; s < 2; s++) {
        rest_of(scene, sides[s][0])->translation.y *= 0.5f;
        rest_of(scene, sides[s][0])->scale = (ossa_vec3){1.7f, 1.7f, 1.7f};
        rest_of(scene, sides[s][1])->translation.x *= 1.5f;
    }
    rest_of(scene, "hips")->translation.y -= lowest_vertex(scene, OSSA_NONE, 0);
    return scene;
}

static void attach(ossa_scene *scene, ossa_scene *source, uint32_t clip) {
    source->clips[0] = source->clips[clip];
    source->clip_count = 1;
    assert_int_equal(ossa_scene_validate(source, NULL), OSSA_OK);
    test_report log;
    assert_ok(ossa_scene_attach_clips(scene, source, NULL, test_report_init(&log)), &log.report);
    assert_contains(log.warnings, "so the clips were retargeted");
}

TEST(soles_stay_on_the_floor_and_a_loop_stays_closed) {
    ossa_scene *scene = create_troll(), *source = create_demo();
    attach(scene, source, ossa_scene_find_clip(source, "walk"));
    float seconds = scene->clips[0].duration;
    for (int step = 0; step <= 16; step++) {
        assert_near(lowest_vertex(scene, 0, seconds * (float)step / 16), 0, 0.01);
    }
    assert_vec3_near(
        ossa_vec3_sub(place_of(scene, 0, seconds, "left_foot"),
                      place_of(scene, 0, seconds, "root")),
        ossa_vec3_sub(place_of(scene, 0, 0, "left_foot"), place_of(scene, 0, 0, "root")), 1e-3);
    ossa_scene_destroy(scene);
    ossa_scene_destroy(source);
}

static uint32_t add_held_pose(ossa_scene *scene, const ossa_model *model, const ossa_pose *pose) {
    uint32_t clip = ossa_scene_add_clip(scene, &(ossa_scene_clip){.name = "held", .duration = 1});
    for (uint32_t joint = 0; joint < scene->node_count; joint++) {
        ossa_quat turn = ossa_pose_joint(pose, joint).rotation;
        ossa_scene_add_channel(scene, clip,
                               &(ossa_scene_channel){ossa_model_joint(model, joint).node,
                                                     OSSA_PATH_ROTATION, OSSA_INTERPOLATION_LINEAR,
                                                     1, &(float){0}, 4, &turn.x});
    }
    return clip;
}

TEST(hands_that_meet_do_so_on_wider_shoulders) {
    ossa_scene *scene = create_troll(), *source = create_demo();
    ossa_model *model;
    assert_int_equal(ossa_bake_for_retargeting(source, &model, NULL), OSSA_OK);
    ossa_pose *pose = test_new_pose(model);
    ossa_context context = ossa_context_fastest();
    ossa_matrix joints[MAX_NODES];
    ossa_compose(&context, model, pose, NULL, joints);
    for (int s = 0; s < 2; s++) {
        ossa_limb arm =
            ossa_limb_of(model, ossa_model_find_joint(model, s ? "right_hand" : "left_hand"));
        ossa_limb_goal goal = ossa_limb_goal_defaults();
        goal.target = (ossa_vec3){s ? -0.05f : 0.05f, 1.25f, 0.33f};
        goal.pole = (ossa_vec3){0, -1, 0};
        assert_true(ossa_ik_two_bone(model, &arm, &goal, pose, joints));
    }
    attach(scene, source, add_held_pose(source, model, pose));
    assert_near(ossa_vec3_distance(place_of(scene, 0, 0.5f, "left_hand"),
                                   place_of(scene, 0, 0.5f, "right_hand")),
                0.1, 0.01);
    free(pose);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    ossa_scene_destroy(source);
}

static float forearm_length(const ossa_scene *scene, float time) {
    return ossa_vec3_distance(place_of(scene, 0, time, "left_lower_arm"),
                              place_of(scene, 0, time, "left_hand"));
}

TEST(a_limb_stretches_by_the_same_share) {
    ossa_scene *scene = create_troll(), *source = create_demo();
    ossa_vec3 *wrist = &rest_of(scene, "left_hand")->translation;
    *wrist = ossa_vec3_scale(*wrist, 1.3f);
    ossa_vec3 own = rest_of(source, "left_hand")->translation;
    ossa_vec3 keys[] = {own, ossa_vec3_scale(own, 1.25f)};
    uint32_t clip =
        test_add_clip(source, (ossa_scene_channel){ossa_scene_find_node(source, "left_hand"),
                                                   OSSA_PATH_TRANSLATION, OSSA_INTERPOLATION_LINEAR,
                                                   2, (float[]){0, 1}, 6, &keys[0].x});
    attach(scene, source, clip);
    assert_near(forearm_length(scene, 0), 1.3 * ossa_vec3_length(own), 1e-5);
    assert_near(forearm_length(scene, 1), 1.25 * forearm_length(scene, 0), 1e-5);
    ossa_scene_destroy(scene);
    ossa_scene_destroy(source);
}

// A chain along +Y whose joints have random axes, or none.
static ossa_scene *create_snake(test_random *random, uint32_t count) {
    ossa_scene *scene = test_empty_scene();
    ossa_quat above = ossa_quat_identity();
    for (uint32_t n = 0; n < count; n++) {
        char name[16];
        snprintf(name, sizeof name, "ring%u", n);
        ossa_quat axes = random ? test_random_rotation(random) : above;
        ossa_scene_add_joint(scene, name, n - 1,
                             ossa_quat_rotate(ossa_quat_inverse(above), (ossa_vec3){0, 0.1f, 0}));
        scene->nodes[n].rest.rotation = ossa_quat_mul(ossa_quat_inverse(above), axes);
        above = axes;
    }
    return scene;
}

TEST(joints_keep_their_own_keys_across_other_axes) {
    enum { RINGS = 40, KEYS = 30 };
    test_random random = {5};
    ossa_scene *scene = create_snake(&random, RINGS), *source = create_snake(NULL, RINGS);
    ossa_scene_add_clip(source, &(ossa_scene_clip){.name = "coil"});
    for (uint32_t n = 0; n < RINGS; n++) {
        float times[KEYS];
        ossa_quat turns[KEYS];
        for (int k = 0; k < KEYS; k++) {
            times[k] = ((float)k + test_random_float(&random, 0, 1)) / KEYS;
            turns[k] = test_random_rotation(&random);
        }
        ossa_scene_add_channel(source, 0,
                               &(ossa_scene_channel){n, OSSA_PATH_ROTATION,
                                                     (ossa_interpolation)(n % 2), KEYS, times,
                                                     4 * KEYS, &turns[0].x});
    }
    attach(scene, source, 0);
    uint32_t key_count = 0;
    for (uint32_t c = 0; c < scene->clips[0].channel_count; c++) {
        key_count += scene->clips[0].channels[c].key_count;
    }
    assert_true(key_count <= RINGS * (KEYS + 1));
    for (int tenth = 0; tenth < 10; tenth++) {
        assert_vec3_near(place_of(scene, 0, (float)tenth / 10, "ring39"),
                         place_of(source, 0, (float)tenth / 10, "ring39"), 1e-4);
    }
    ossa_scene_destroy(scene);
    ossa_scene_destroy(source);
}

TEST(many_clips_of_one_name_are_numbered_in_turn) {
    ossa_scene *scene = create_snake(NULL, 1), *source = create_snake(NULL, 1);
    for (uint32_t c = 0; c < 3000; c++) {
        test_add_clip(source, (ossa_scene_channel){0, OSSA_PATH_SCALE, OSSA_INTERPOLATION_STEP, 1,
                                                   &(float){0}, 3, (float[]){2, 2, 2}});
        source->clips[c].name = c == 1 ? "take.3" : "take";
    }
    assert_int_equal(ossa_scene_attach_clips(scene, source, NULL, NULL), OSSA_OK);
    assert_string_equal(scene->clips[3].name, "take.4");
    assert_string_equal(scene->clips[2999].name, "take.3000");
    ossa_scene_destroy(scene);
    ossa_scene_destroy(source);
}

TEST(survives_running_out_of_memory) {
    ossa_scene *source = create_demo();
    source->mesh_count = 0;
    for (uint32_t n = 0; n < source->node_count; n++) {
        source->nodes[n].mesh = source->nodes[n].skin = OSSA_NONE;
    }
    uint32_t hips = ossa_scene_find_node(source, "hips");
    source->clip_count = 0;
    test_add_clip(source, (ossa_scene_channel){hips, OSSA_PATH_TRANSLATION, OSSA_INTERPOLATION_STEP,
                                               1, &(float){0}, 3, (float[]){0, 0.9f, 0}});
    ossa_result result = OSSA_ERROR_OUT_OF_MEMORY;
    for (size_t failing = 1; result != OSSA_OK; failing++) {
        test_memory memory = {0};
        ossa_allocator allocator = test_allocator(&memory);
        ossa_scene *scene;
        assert_int_equal(ossa_scene_create(&allocator, &scene, NULL), OSSA_OK);
        for (uint32_t n = 0; n < source->node_count; n++) {
            ossa_scene_add_node(scene, &source->nodes[n]);
        }
        rest_of(scene, "left_foot")->translation.y *= 0.5f;
        memory.fail_at = memory.allocation_count + failing;
        result = ossa_scene_attach_clips(scene, source, NULL, NULL);
        assert_int_equal(
            result, memory.allocation_count < memory.fail_at ? OSSA_OK : OSSA_ERROR_OUT_OF_MEMORY);
        ossa_scene_destroy(scene);
        assert_int_equal(memory.live_count, 0);
    }
    ossa_scene_destroy(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(soles_stay_on_the_floor_and_a_loop_stays_closed),
        cmocka_unit_test(hands_that_meet_do_so_on_wider_shoulders),
        cmocka_unit_test(a_limb_stretches_by_the_same_share),
        cmocka_unit_test(joints_keep_their_own_keys_across_other_axes),
        cmocka_unit_test(many_clips_of_one_name_are_numbered_in_turn),
        cmocka_unit_test(survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
