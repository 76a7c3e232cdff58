// Clips that pass between scenes: attached by name, or retargeted.
#include "demo/demo.h"
#include "support/random_scene.h"

#include <ossa/attach.h>
#include <string.h>

enum { MAX_NODES = 64 };

static ossa_vec3 position_at(const ossa_scene *scene, uint32_t clip, float time, const char *name) {
    ossa_transform locals[MAX_NODES];
    ossa_matrix worlds[MAX_NODES];
    ossa_scene_sample(scene, clip, time, locals);
    assert_int_equal(ossa_scene_compose(scene, locals, worlds, NULL), OSSA_OK);
    assert_true(ossa_scene_find_node(scene, name) != OSSA_NONE);
    return ossa_matrix_column(&worlds[ossa_scene_find_node(scene, name)], 3);
}

static ossa_scene *create_demo(const ossa_allocator *allocator) {
    ossa_scene *scene;
    assert_int_equal(demo_create_character(allocator, &scene, NULL), OSSA_OK);
    return scene;
}

// The same skeleton and motion as an exporter might write them: prefixed, in centimetres, under a
// wrapper that scales them back.
static ossa_scene *create_exported_demo(void) {
    ossa_scene *scene = create_demo(NULL);
    uint32_t count = scene->node_count;
    for (uint32_t n = 0; n < count; n++) {
        char name[64] = "mixamorig:";
        strncat(name, scene->nodes[n].name, 50);
        ossa_scene_node *node = &scene->nodes[n];
        node->name = ossa_scene_copy_text(scene, name);
        node->rest.translation = ossa_vec3_scale(node->rest.translation, 100);
        node->parent = node->parent == OSSA_NONE ? count : node->parent;
    }
    ossa_scene_add_joint(scene, "Armature", OSSA_NONE, (ossa_vec3){0, 0, 0});
    scene->nodes[count].rest.scale = (ossa_vec3){0.01f, 0.01f, 0.01f};
    for (ossa_scene_clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
        for (ossa_scene_channel *c = clip->channels; c < clip->channels + clip->channel_count;
             c++) {
            float *values = ossa_scene_copy(scene, c->values, c->float_count, sizeof *values);
            for (uint32_t i = 0; c->path == OSSA_PATH_TRANSLATION && i < c->float_count; i++) {
                values[i] *= 100;
            }
            c->values = values;
        }
    }
    return scene;
}

static void add_drift(ossa_scene *scene, uint32_t clip, const char *name, float seconds) {
    uint32_t node = ossa_scene_add_joint(scene, name, OSSA_NONE, (ossa_vec3){0, 0, 0});
    ossa_scene_channel channel = {node,
                                  OSSA_PATH_TRANSLATION,
                                  OSSA_INTERPOLATION_LINEAR,
                                  2,
                                  (const float[]){0, seconds},
                                  6,
                                  (const float[]){0, 0, 0, 1, 0, 0}};
    ossa_scene_add_channel(scene, clip, &channel);
    assert_int_equal(ossa_scene_validate(scene, NULL), OSSA_OK);
}

TEST(attaches_across_prefixes_and_units) {
    ossa_scene *scene = create_demo(NULL), *source = create_exported_demo();
    uint32_t own = scene->clip_count, walk = ossa_scene_find_clip(scene, "walk");
    test_report log;
    assert_ok(ossa_scene_attach_clips(scene, source, NULL, test_report_init(&log)), &log.report);
    assert_int_equal(scene->clip_count, 2 * own);
    assert_string_equal(scene->clips[own + walk].name, "walk.2");
    assert_contains(log.warnings, "already a clip \"walk\"");
    assert_null(strstr(log.warnings, "match"));
    for (uint32_t c = 0; c < own; c++) {
        assert_int_equal(scene->clips[own + c].event_count, scene->clips[c].event_count);
        for (int tenth = 0; tenth < 10; tenth++) {
            float time = (float)tenth / 10;
            assert_vec3_near(position_at(scene, own + c, time, "left_toes"),
                             position_at(scene, c, time, "left_toes"), 1e-4);
            assert_vec3_near(position_at(scene, own + c, time, "right_hand"),
                             position_at(scene, c, time, "right_hand"), 1e-4);
        }
    }
    ossa_scene_destroy(scene);
    ossa_scene_destroy(source);
}

TEST(lists_what_does_not_match_and_ends_with_the_character) {
    ossa_scene *scene = create_demo(NULL), *source = create_demo(NULL);
    uint32_t wave = ossa_scene_find_clip(source, "wave");
    float seconds = source->clips[wave].duration;
    source->clips[wave].event_count = 0;
    source->nodes[ossa_scene_find_node(source, "ponytail_4")].name = "ribbon";
    add_drift(source, wave, "camera", 60);
    scene->clip_count = 0;
    test_report log;
    assert_ok(ossa_scene_attach_clips(scene, source, NULL, test_report_init(&log)), &log.report);
    assert_contains(log.warnings, "\"camera\"");
    assert_contains(log.warnings, "lacks: \"ponytail_4\"");
    assert_int_equal(ossa_scene_validate(scene, NULL), OSSA_OK);
    assert_near(scene->clips[wave].duration, seconds, 0);
    ossa_scene_destroy(scene);
    ossa_scene_destroy(source);
}

TEST(refuses_clips_of_which_nothing_matches) {
    ossa_scene *scene = create_demo(NULL), *source = test_empty_scene();
    add_drift(source, ossa_scene_add_clip(source, &(ossa_scene_clip){.name = "pan"}), "camera", 1);
    uint32_t count = scene->clip_count;
    ossa_report report = {0};
    assert_int_equal(ossa_scene_attach_clips(scene, source, NULL, &report), OSSA_ERROR_ARGUMENT);
    assert_contains(report.message, "retarget");
    assert_int_equal(scene->clip_count, count);
    ossa_scene_destroy(scene);
    ossa_scene_destroy(source);
}

// A chain of three joints, one unit apart times `size`, along +Y.
static ossa_scene *create_chain(float size, ossa_quat axes) {
    ossa_scene *scene = test_empty_scene();
    ossa_vec3 bone = ossa_quat_rotate(ossa_quat_inverse(axes), (ossa_vec3){0, size, 0});
    ossa_scene_add_joint(scene, "base", OSSA_NONE, (ossa_vec3){0, 0, 0});
    ossa_scene_add_joint(scene, "middle", 0, bone);
    ossa_scene_add_joint(scene, "top", 1, bone);
    scene->nodes[0].rest.rotation = axes;
    return scene;
}

TEST(retargets_other_creatures_by_name) {
    ossa_scene *source = create_chain(1, ossa_quat_identity());
    ossa_scene *scene = create_chain(3, ossa_quat_normalize((ossa_quat){1, 2, 3, 4}));
    const float times[] = {0, 1}, turn[] = {0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f};
    ossa_scene_channel channels[] = {
        {0, OSSA_PATH_TRANSLATION, OSSA_INTERPOLATION_LINEAR, 2, times, 6,
         (const float[]){0, 0, 0, 0, 0, 2}},
        {1, OSSA_PATH_ROTATION, OSSA_INTERPOLATION_LINEAR, 2, times, 8, turn},
        {2, OSSA_PATH_TRANSLATION, OSSA_INTERPOLATION_LINEAR, 2, times, 6,
         (const float[]){0, 1, 0, 0, 1.5f, 0}}};
    ossa_event event = {.name = "snap", .time = 0.5f};
    ossa_scene_add_clip(source, &(ossa_scene_clip){"reach", 1, 3, channels, 1, .events = &event});
    ossa_model *from = test_bake(source, 0), *to = test_bake(scene, 0);
    ossa_retargeter *retargeter;
    ossa_report report = {0};
    assert_ok(ossa_retargeter_create(from, to, NULL, &retargeter, &report), &report);
    assert_false(ossa_retargeter_describe(retargeter).humanoid);
    assert_ok(ossa_scene_retarget_clip(scene, source, 0, retargeter, &report), &report);
    assert_vec3_near(position_at(scene, 0, 1, "top"), ossa_vec3_make(-4.5f, 3, 6), 1e-4);
    assert_string_equal(scene->clips[0].name, "reach");
    assert_string_equal(scene->clips[0].events[0].name, "snap");
    assert_int_equal(ossa_scene_retarget_clip(scene, source, 1, retargeter, NULL),
                     OSSA_ERROR_ARGUMENT);
    ossa_retargeter_destroy(retargeter);
    ossa_model_destroy(from);
    ossa_model_destroy(to);
    ossa_scene_destroy(scene);
    ossa_scene_destroy(source);
}

TEST(survives_running_out_of_memory) {
    test_random random = {3};
    ossa_scene *source = test_random_scene(&random, 5, 2);
    test_add_random_clip(&random, source, 3);
    ossa_model *model = test_bake(source, 0);
    ossa_retargeter *retargeter;
    assert_int_equal(ossa_retargeter_create(model, model, NULL, &retargeter, NULL), OSSA_OK);
    ossa_result result = OSSA_ERROR_OUT_OF_MEMORY;
    for (size_t failing = 1; result != OSSA_OK; failing++) {
        test_memory memory = {.fail_at = failing};
        ossa_allocator allocator = test_allocator(&memory);
        ossa_scene *scene;
        result = ossa_scene_from_model(model, &allocator, &scene, NULL);
        result = result == OSSA_OK ? ossa_scene_attach_clips(scene, source, "copy", NULL) : result;
        result = result == OSSA_OK ? ossa_scene_retarget_clip(scene, source, 0, retargeter, NULL)
                                   : result;
        assert_int_equal(result,
                         memory.allocation_count < failing ? OSSA_OK : OSSA_ERROR_OUT_OF_MEMORY);
        ossa_scene_destroy(scene);
        assert_int_equal(memory.live_count, 0);
    }
    ossa_retargeter_destroy(retargeter);
    ossa_model_destroy(model);
    ossa_scene_destroy(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attaches_across_prefixes_and_units),
        cmocka_unit_test(lists_what_does_not_match_and_ends_with_the_character),
        cmocka_unit_test(refuses_clips_of_which_nothing_matches),
        cmocka_unit_test(retargets_other_creatures_by_name),
        cmocka_unit_test(survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
