// Clip compression: its error at the skin, measured here at other times than baking looks at, and
// its size.
#include "support/random_scene.h"

#include <stdlib.h>

enum { MAX_NODES = 40 };

static float source_weight(const ossa_scene *scene, float time) {
    float weight = 0;
    for (uint32_t c = 0; c < scene->clips[0].channel_count; c++) {
        if (scene->clips[0].channels[c].path == OSSA_PATH_WEIGHTS) {
            ossa_scene_sample_channel(&scene->clips[0].channels[c], time, &weight);
        }
    }
    return weight;
}

// How far the baked model's worst vertex is from the scene's, in a test_random_scene.
static float skin_error(const ossa_scene *scene, const ossa_model *model, float time) {
    ossa_context context = ossa_context_fastest();
    ossa_transform locals[MAX_NODES];
    ossa_matrix worlds[MAX_NODES], joints[MAX_NODES];
    ossa_scene_sample(scene, 0, time, locals);
    assert_true(ossa_scene_compose(scene, locals, worlds, NULL) == OSSA_OK);
    ossa_pose *pose = test_new_pose(model);
    ossa_sample(&context, model, ossa_model_clip(model, 0), time, pose);
    ossa_compose(&context, model, pose, NULL, joints);
    const ossa_scene_primitive *mesh = scene->meshes[0].primitives;
    const ossa_scene_skin *skin = &scene->skins[0];
    float weight = source_weight(scene, time), worst = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        ossa_vec3 rest = mesh->positions[v], offset = mesh->morphs[0].positions[v];
        ossa_matrix source = ossa_matrix_mul(&worlds[skin->nodes[v]], &skin->inverse_binds[v]);
        ossa_matrix played = ossa_matrix_mul(
            &joints[ossa_model_joint_of_node(model, skin->nodes[v])], &skin->inverse_binds[v]);
        ossa_vec3 wanted = ossa_vec3_add_scaled(rest, offset, weight);
        ossa_vec3 got = ossa_vec3_add_scaled(rest, offset, ossa_pose_curves(pose)[0]);
        worst = fmaxf(worst, ossa_vec3_distance(ossa_matrix_apply_point(&source, wanted),
                                                ossa_matrix_apply_point(&played, got)));
    }
    free(pose);
    return worst;
}

TEST(the_skin_stays_within_the_tolerance_between_keys_too) {
    static const float tolerances[] = {0, 1e-2f, 1e-3f};
    test_random random = {7};
    for (uint32_t trial = 0; trial < 9; trial++) {
        ossa_scene *scene = test_random_scene(&random, 2 + 3 * trial, 2);
        test_add_random_clip(&random, scene, 6);
        ossa_model *model = test_bake(scene, tolerances[trial % 3]);
        ossa_clip_info info = ossa_clip_describe(ossa_model_clip(model, 0));
        float size = ossa_bounds_diagonal(ossa_model_rest_bounds(model)), worst = 0;
        assert_true(trial % 3 ? info.tolerance == tolerances[trial % 3]
                              : info.tolerance <= 4e-5f * size); // less when only a part moves
        assert_true(info.error <= info.tolerance);
        for (int i = 0; i < 300; i++) {
            worst = fmaxf(worst,
                          skin_error(scene, model, test_random_float(&random, 0, info.duration)));
        }
        assert_near(worst, 0, info.tolerance);
        assert_true(worst > info.tolerance / 20); // no bits are wasted
        ossa_model_destroy(model);
        ossa_scene_destroy(scene);
    }
}

static size_t bytes_of_slide(uint32_t key_count, float seconds, float wobble) {
    ossa_scene *scene = test_empty_scene();
    ossa_scene_add_joint(scene, "joint", OSSA_NONE, ossa_vec3_make(0, 0, 0));
    float *times = ossa_scene_alloc(scene, key_count, sizeof *times);
    ossa_vec3 *values = ossa_scene_alloc(scene, key_count, sizeof *values);
    for (uint32_t k = 0; k < key_count; k++) {
        float share = (float)k / (float)(key_count - 1);
        times[k] = share * seconds;
        values[k] = ossa_vec3_make(share, k % 2 ? wobble : 0, 0);
    }
    test_add_clip(scene, (ossa_scene_channel){0, OSSA_PATH_TRANSLATION, OSSA_INTERPOLATION_LINEAR,
                                              key_count, times, 3 * key_count, &values->x});
    ossa_model *model = test_bake(scene, 1e-4f);
    size_t bytes = ossa_clip_describe(ossa_model_clip(model, 0)).bytes;
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    return bytes;
}

TEST(size_follows_the_motion_and_not_the_duration) {
    assert_int_equal(bytes_of_slide(4, 3600, 1), bytes_of_slide(4, 1, 1));
    assert_true(bytes_of_slide(4, 3600, 1) < 256);
    assert_int_equal(bytes_of_slide(5000, 100, 1e-6f), bytes_of_slide(2, 1, 0));
    assert_true(bytes_of_slide(5000, 100, 1e-3f) > 5000);
}

TEST(a_scale_of_zero_and_of_one_stays_exact) {
    ossa_scene *scene = test_empty_scene();
    ossa_scene_add_joint(scene, "blinker", OSSA_NONE, ossa_vec3_make(0, 0, 0));
    test_add_clip(scene, (ossa_scene_channel){0, OSSA_PATH_SCALE, OSSA_INTERPOLATION_STEP, 3,
                                              (float[]){0, 1, 2}, 9,
                                              (float[]){1, 1, 1, 0, 0, 0, 0.3f, 0.3f, 0.3f}});
    ossa_model *model = test_bake(scene, 0);
    const ossa_clip *clip = ossa_model_clip(model, 0);
    assert_vec3_near(ossa_sample_joint(model, clip, 0.5f, 0).scale, ossa_vec3_make(1, 1, 1), 0);
    assert_vec3_near(ossa_sample_joint(model, clip, 1.5f, 0).scale, ossa_vec3_make(0, 0, 0), 0);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
}

TEST(named_curves_that_share_a_quad_keep_their_own_interpolation) {
    ossa_scene *scene = test_empty_scene();
    ossa_scene_add_curve(scene, &(ossa_scene_curve){"stepped", 0});
    ossa_scene_add_curve(scene, &(ossa_scene_curve){"untouched", 42});
    ossa_scene_add_curve(scene, &(ossa_scene_curve){"linear", 0});
    test_add_clip(scene, (ossa_scene_channel){0, OSSA_PATH_CURVE, OSSA_INTERPOLATION_STEP, 2,
                                              (float[]){0, 1}, 2, (float[]){3, 5}});
    ossa_scene_add_channel(scene, 0,
                           &(ossa_scene_channel){2, OSSA_PATH_CURVE, OSSA_INTERPOLATION_LINEAR, 2,
                                                 (float[]){0, 2}, 2, (float[]){0, 0.001f}});
    ossa_model *model = test_bake(scene, 0);
    ossa_pose *pose = test_new_pose(model);
    ossa_context context = ossa_context_fastest();
    for (int late = 0; late < 2; late++) {
        float time = late ? 1.5f : 0.9f;
        ossa_sample(&context, model, ossa_model_clip(model, 0), time, pose);
        assert_near(ossa_pose_curves(pose)[0], late ? 5 : 3, 1e-6);
        assert_near(ossa_pose_curves(pose)[1], 42, 1e-5);
        assert_near(ossa_pose_curves(pose)[2], 0.0005 * time, 1e-8);
    }
    free(pose);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
}

TEST(events_are_sorted_and_keep_their_order_at_one_time) {
    ossa_scene *scene = test_empty_scene();
    ossa_event events[] = {{"z", 1, 0, 0}, {"late", 9, 0, 0}, {"a", 1, 0, 0}, {"first", 0, 0, 0}};
    ossa_scene_add_clip(scene, &(ossa_scene_clip){"clip", 2, .event_count = 4, .events = events});
    test_report log;
    assert_ok(ossa_scene_validate(scene, test_report_init(&log)), &log.report);
    assert_contains(log.warnings, "animations[0]: event \"late\" at 9 s is past the end");
    ossa_model *model = test_bake(scene, 0);
    static const char *const order[] = {"first", "z", "a", "late"};
    for (uint32_t e = 0; e < 4; e++) {
        assert_string_equal(ossa_clip_event(ossa_model_clip(model, 0), e).name, order[e]);
    }
    assert_near(ossa_clip_event(ossa_model_clip(model, 0), 3).time, 2, 0);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_skin_stays_within_the_tolerance_between_keys_too),
        cmocka_unit_test(size_follows_the_motion_and_not_the_duration),
        cmocka_unit_test(a_scale_of_zero_and_of_one_stays_exact),
        cmocka_unit_test(named_curves_that_share_a_quad_keep_their_own_interpolation),
        cmocka_unit_test(events_are_sorted_and_keep_their_order_at_one_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
