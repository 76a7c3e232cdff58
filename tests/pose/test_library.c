// Clips bound by name to another skeleton. The source model, playing its own clips, is the judge.
#include "support/random_scene.h"

#include <ossa/library.h>
#include <ossa/reduce.h>
#include <stdlib.h>
#include <string.h>

enum { NODES = 20, CURVES = 9, MAX_JOINTS = NODES + 4, MOMENTS = 40 };

static const ossa_context scalar = {.isa = OSSA_ISA_SCALAR};

// The same scene on every call, with scales that make no shear.
static ossa_scene *make_rig(void) {
    ossa_scene *scene = test_random_scene(&(test_random){11}, NODES, CURVES);
    for (uint32_t n = 0; n < NODES; n++) {
        scene->nodes[n].rest.scale = ossa_vec3_make(1, 1, 1);
    }
    assert_int_equal(ossa_scene_bind_skin(scene, 0, NULL), OSSA_OK);
    return scene;
}

static ossa_model *bake(ossa_scene *scene) {
    ossa_model *model = test_bake(scene, 1e-3f);
    ossa_scene_destroy(scene);
    return model;
}

static ossa_scene *add_clips(ossa_scene *scene) {
    test_random random = {5};
    for (uint32_t c = 0; c < 2; c++) {
        test_add_random_clip(&random, scene, 5);
        ossa_scene_clip *clip = &scene->clips[c];
        for (uint32_t i = clip->channel_count; i-- > 0;) {
            if (clip->channels[i].path == OSSA_PATH_SCALE) {
                clip->channels[i] = clip->channels[--clip->channel_count];
            }
        }
    }
    scene->clips[1].name = "second";
    ossa_scene_add_event(scene, 1, &(ossa_event){"step", 0.01f, 0, OSSA_EVENT_NOTIFY});
    return scene;
}

static int bake_source(void **state) {
    *state = bake(add_clips(make_rig()));
    return 0;
}

static int destroy_source(void **state) {
    ossa_model_destroy(*state);
    return 0;
}

static ossa_library *bind(const ossa_model *model, const ossa_model *source, const char *warnings) {
    test_report log;
    ossa_library *library;
    assert_ok(ossa_library_bind(model, source, NULL, &library, test_report_init(&log)),
              &log.report);
    if (warnings && warnings[0]) {
        assert_contains(log.warnings, warnings);
    } else if (warnings) {
        assert_string_equal(log.warnings, "");
    }
    return library;
}

typedef struct played {
    ossa_matrix joints[MAX_JOINTS];
    float curves[CURVES + 4];
} played;

static played play(const ossa_context *context, const ossa_model *model, const ossa_clip *clip,
                   float time) {
    played result;
    ossa_batch batch = ossa_batch_defaults();
    batch.layers = &(ossa_clip_layer){clip, time, 1};
    batch.joints = result.joints;
    batch.curves = result.curves;
    void *scratch = malloc(ossa_animate_scratch_size(model));
    assert_non_null(scratch);
    ossa_animate(context, model, &batch, 0, 1, scratch);
    free(scratch);
    return result;
}

// Each joint of the source's name is where the source has it, with its origin `size` times as far
// out and its axes `axes` times as long. Takes the model over.
static void expect_same_motion(ossa_model *model, const ossa_model *source, const char *warnings,
                               float size, float axes, float tolerance) {
    ossa_library *library = bind(model, source, warnings);
    ossa_context contexts[TEST_MAX_CONTEXTS];
    uint32_t context_count = test_contexts(contexts);
    test_random random = {8};
    for (uint32_t i = 0; i < MOMENTS; i++) {
        float time = test_random_float(&random, 0, 1.6f);
        const ossa_context *context = &contexts[i / 2 % context_count];
        played own = play(context, model, ossa_library_clip(library, i % 2), time);
        played right = play(context, source, ossa_model_clip(source, i % 2), time);
        for (uint32_t j = 0; j < ossa_model_joint_count(model); j++) {
            const char *name = ossa_model_joint(model, j).name;
            uint32_t s = strncmp(name, "node", 4) ? OSSA_NONE : ossa_model_find_joint(source, name);
            for (int e = 0; s != OSSA_NONE && e < 12; e++) {
                assert_near(own.joints[j].m[e / 4][e % 4] / (e % 4 == 3 ? size : axes),
                            right.joints[s].m[e / 4][e % 4], tolerance);
            }
        }
        for (uint32_t c = 0; c < ossa_model_curve_count(model); c++) {
            uint32_t s = ossa_model_find_curve(source, ossa_model_curve(model, c).name);
            assert_near(own.curves[c],
                        s == OSSA_NONE ? ossa_model_curve(model, c).rest : right.curves[s], 1e-5);
        }
    }
    ossa_library_destroy(library);
    ossa_model_destroy(model);
}

static uint32_t add_socket(ossa_scene *scene, const char *name, uint32_t parent) {
    uint32_t node = ossa_scene_add_joint(scene, name, parent, ossa_vec3_make(0.1f, 0.2f, 0.3f));
    scene->nodes[node].rest.rotation = ossa_quat_make(0.5f, 0.5f, -0.5f, 0.5f);
    return node;
}

static void hang_roots_from(ossa_scene *scene, uint32_t wrapper) {
    scene->nodes[0].parent = scene->nodes[7].parent = wrapper;
}

TEST(a_socket_changes_no_bit_and_the_keys_are_shared) {
    const ossa_model *source = *state;
    ossa_scene *scene = make_rig();
    add_socket(scene, "socket", 1);
    ossa_model *model = bake(scene);
    assert_false(ossa_model_accepts_clip(model, ossa_model_clip(source, 0)));
    ossa_library *library = bind(model, source, "");
    ossa_library_info info = ossa_library_describe(library);
    assert_int_equal(info.matched_joints, NODES);
    assert_int_equal(info.matched_curves, CURVES + 1);
    assert_int_equal(info.unmatched_joints + info.unmatched_curves, 0);
    assert_true(info.bytes < ossa_clip_describe(ossa_model_clip(source, 0)).bytes / 4);

    assert_int_equal(ossa_library_clip_count(library), 2);
    assert_null(ossa_library_clip(library, OSSA_NONE));
    const ossa_clip *clip = ossa_library_clips(library)[ossa_library_find_clip(library, "second")];
    assert_true(ossa_model_accepts_clip(model, clip));
    assert_string_equal(ossa_clip_event(clip, 0).name, "step");
    uint32_t socket = ossa_model_find_joint(model, "socket");
    assert_int_equal(ossa_library_source_joint(library, socket), OSSA_NONE);
    assert_vec3_near(ossa_sample_joint(model, clip, 0.3f, socket).translation,
                     ossa_vec3_make(0.1f, 0.2f, 0.3f), 0);
    ossa_library_destroy(library);
    expect_same_motion(model, source, "", 1, 1, 0);
}

TEST(what_a_clip_leaves_alone_takes_the_rest_of_the_source) {
    ossa_scene *scene = make_rig();
    test_random random = {2};
    for (uint32_t n = 0; n < NODES; n++) {
        scene->nodes[n].rest.rotation = test_random_rotation(&random);
    }
    scene->nodes[3].rest.translation.x += 0.1f; // a pose: the skin was bound without it
    scene->nodes[0].rest.translation.y += 1;
    expect_same_motion(bake(scene), *state, "", 1, 1, 0);
}

TEST(a_bone_keeps_the_length_that_the_skin_was_bound_with) {
    const ossa_model *source = *state;
    ossa_scene *scene = make_rig();
    for (uint32_t n = 1; n < 6; n++) {
        scene->nodes[n].rest.translation.x += 0.02f;
    }
    assert_int_equal(ossa_scene_bind_skin(scene, 0, NULL), OSSA_OK);
    ossa_model *model = bake(scene);
    ossa_library *library = bind(model, source, "");
    for (uint32_t n = 1; n < 8; n++) {
        uint32_t j = ossa_model_joint_of_node(model, n);
        ossa_vec3 right =
            ossa_sample_joint(source, ossa_model_clip(source, 0), 0.4f, j).translation;
        right.x += n < 6 ? 0.02f : 0;
        assert_vec3_near(
            ossa_sample_joint(model, ossa_library_clip(library, 0), 0.4f, j).translation, right,
            1e-6);
    }
    ossa_library_destroy(library);
    ossa_model_destroy(model);
}

TEST(a_prop_stays_where_its_own_model_has_it) {
    ossa_scene *scenes[2] = {add_clips(make_rig()), make_rig()};
    add_socket(scenes[0], "hat", 2);
    ossa_scene_add_joint(scenes[1], "hat", 2, ossa_vec3_make(0, 7, 0));
    ossa_model *source = bake(scenes[0]), *model = bake(scenes[1]);
    ossa_library *library = bind(model, source, "");
    ossa_transform hat = ossa_sample_joint(model, ossa_library_clip(library, 0), 0.2f,
                                           ossa_model_find_joint(model, "hat"));
    assert_vec3_near(hat.translation, ossa_vec3_make(0, 7, 0), 0);
    assert_rotation_near(hat.rotation, ossa_quat_identity(), 0);
    ossa_library_destroy(library);
    ossa_model_destroy(model);
    ossa_model_destroy(source);
}

TEST(nodes_above_and_between_the_joints_are_made_up_for) {
    ossa_scene *scene = make_rig();
    hang_roots_from(scene, add_socket(scene, "Armature", OSSA_NONE));
    uint32_t inserted = add_socket(scene, "inserted", scene->nodes[5].parent);
    scene->nodes[5].parent = inserted;
    expect_same_motion(bake(scene), *state, "", 1, 1, 5e-5f);
}

TEST(a_joint_with_another_parent_still_goes_where_its_match_does) {
    ossa_scene *scene = make_rig();
    scene->nodes[NODES - 1].parent = scene->nodes[NODES - 1].parent == 2 ? 3 : 2;
    // Its rows are 1/120 s apart, and these joints turn at up to 300 radians a second.
    expect_same_motion(bake(scene), *state, "", 1, 1, 0.01f);
}

TEST(units_may_differ) {
    for (int wrapped = 0; wrapped < 2; wrapped++) {
        ossa_scene *scene = make_rig();
        for (uint32_t n = 0; n < NODES; n++) {
            ossa_vec3 *translation = &scene->nodes[n].rest.translation;
            *translation = ossa_vec3_scale(*translation, 100);
        }
        if (wrapped) {
            uint32_t wrapper = ossa_scene_add_joint(scene, "Armature", OSSA_NONE, (ossa_vec3){0});
            scene->nodes[wrapper].rest.scale = ossa_vec3_make(0.01f, 0.01f, 0.01f);
            hang_roots_from(scene, wrapper);
        }
        assert_int_equal(ossa_scene_bind_skin(scene, 0, NULL), OSSA_OK);
        expect_same_motion(bake(scene), *state, "", wrapped ? 1 : 100, wrapped ? 0.01f : 1, 2e-5f);
    }
}

TEST(curves_find_their_places_and_those_left_over_are_named) {
    ossa_scene *scene = make_rig();
    for (uint32_t c = 0; c < CURVES / 2; c += 2) {
        ossa_scene_curve kept = scene->curves[c];
        scene->curves[c] = scene->curves[CURVES - 2 - c];
        scene->curves[CURVES - 2 - c] = kept;
    }
    scene->curves[1].name = "another";
    expect_same_motion(bake(scene), *state, "\"curve 1\"", 1, 1, 0);
}

TEST(a_reduced_model_plays_the_joints_that_it_has) {
    ossa_scene *scene = make_rig();
    ossa_reduce_options options = ossa_reduce_defaults();
    options.reach = 0.9f;
    ossa_model *model;
    assert_int_equal(ossa_bake_reduced(scene, &options, &model, NULL), OSSA_OK);
    ossa_scene_destroy(scene);
    assert_in_range(ossa_model_joint_count(model), 4, NODES - 2);
    expect_same_motion(model, *state, "animated joints of the library that the model lacks", 1, 1,
                       0);
}

TEST(a_library_that_matches_nothing_is_refused) {
    ossa_scene *scene = test_empty_scene();
    ossa_scene_add_joint(scene, "stranger", OSSA_NONE, (ossa_vec3){0});
    ossa_model *model = bake(scene);
    ossa_library *library;
    ossa_report report = {0};
    assert_int_equal(ossa_library_bind(model, *state, NULL, &library, &report),
                     OSSA_ERROR_ARGUMENT);
    assert_contains(report.message, "retarget");
    assert_int_equal(ossa_library_bind(*state, model, NULL, &library, &report),
                     OSSA_ERROR_ARGUMENT);
    assert_contains(report.message, "no clips");
    assert_null(library);
    ossa_model_destroy(model);
}

TEST(running_out_of_memory_leaks_nothing) {
    ossa_scene *scene = make_rig();
    scene->nodes[NODES - 1].parent = 2;
    ossa_model *model = bake(scene);
    ossa_library *library = NULL;
    for (size_t fail_at = 1; !library; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        ossa_library_options options = ossa_library_defaults();
        options.allocator = test_allocator(&memory);
        ossa_result result = ossa_library_bind(model, *state, &options, &library, NULL);
        assert_int_equal(result, library ? OSSA_OK : OSSA_ERROR_OUT_OF_MEMORY);
        if (library) {
            play(&scalar, model, ossa_library_clip(library, 0), 1);
        }
        ossa_library_destroy(library);
        assert_int_equal(memory.live_count, 0);
    }
    ossa_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_socket_changes_no_bit_and_the_keys_are_shared),
        cmocka_unit_test(what_a_clip_leaves_alone_takes_the_rest_of_the_source),
        cmocka_unit_test(a_bone_keeps_the_length_that_the_skin_was_bound_with),
        cmocka_unit_test(a_prop_stays_where_its_own_model_has_it),
        cmocka_unit_test(nodes_above_and_between_the_joints_are_made_up_for),
        cmocka_unit_test(a_joint_with_another_parent_still_goes_where_its_match_does),
        cmocka_unit_test(units_may_differ),
        cmocka_unit_test(curves_find_their_places_and_those_left_over_are_named),
        cmocka_unit_test(a_reduced_model_plays_the_joints_that_it_has),
        cmocka_unit_test(a_library_that_matches_nothing_is_refused),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, bake_source, destroy_source);
}
