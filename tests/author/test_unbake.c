// A model turned back into a scene.
#include "demo/demo.h"
#include "support/random_scene.h"

#include <stdlib.h>

static ossa_scene *unbake(const ossa_model *model) {
    ossa_scene *scene;
    test_report log;
    assert_ok(ossa_scene_from_model(model, NULL, &scene, test_report_init(&log)), &log.report);
    assert_string_equal(log.warnings, "");
    return scene;
}

static void check_curves(const ossa_scene *scene, const ossa_model *model, const ossa_pose *pose,
                         float time) {
    uint32_t first_named = ossa_model_curve_count(model) - scene->curve_count;
    for (uint32_t c = 0; c < scene->clips[0].channel_count; c++) {
        const ossa_scene_channel *channel = &scene->clips[0].channels[c];
        float value[4];
        ossa_scene_sample_channel(channel, time, value);
        if (channel->path >= OSSA_PATH_WEIGHTS) {
            uint32_t curve = channel->path == OSSA_PATH_CURVE ? first_named + channel->target : 0;
            assert_near(value[0], ossa_pose_curves(pose)[curve], 1e-4);
        }
    }
}

TEST(clips_play_as_the_model_does) {
    enum { NODES = 12 };
    ossa_context context = ossa_context_fastest();
    for (uint64_t seed = 1; seed <= 6; seed++) {
        test_random random = {seed};
        ossa_scene *original = test_random_scene(&random, NODES, 6);
        test_add_random_clip(&random, original, 8);
        ossa_model *model = test_bake(original, 0.01f);
        ossa_scene *scene = unbake(model);
        ossa_pose *pose = test_new_pose(model);
        assert_near(scene->clips[0].duration, original->clips[0].duration, 0);
        for (int moment = 0; moment < 200; moment++) {
            float time = test_random_float(&random, 0, scene->clips[0].duration);
            ossa_transform locals[NODES];
            ossa_scene_sample(scene, 0, time, locals);
            ossa_sample(&context, model, ossa_model_clip(model, 0), time, pose);
            for (uint32_t node = 0; node < NODES; node++) {
                ossa_transform played =
                    ossa_pose_joint(pose, ossa_model_joint_of_node(model, node));
                assert_int_equal(scene->nodes[node].parent, original->nodes[node].parent);
                assert_vec3_near(locals[node].translation, played.translation, 1e-4);
                assert_rotation_near(locals[node].rotation, played.rotation, 3e-4);
                assert_vec3_near(locals[node].scale, played.scale, 1e-4);
            }
            check_curves(scene, model, pose, time);
        }
        free(pose);
        ossa_scene_destroy(scene);
        ossa_model_destroy(model);
        ossa_scene_destroy(original);
    }
}

static float weight_of(const ossa_scene_primitive *primitive, size_t vertex, uint32_t slot) {
    float weight = 0;
    for (size_t i = vertex * primitive->influence_count;
         i < (vertex + 1) * primitive->influence_count; i++) {
        weight += primitive->slots[i] == slot ? primitive->weights[i] : 0;
    }
    return weight;
}

static ossa_vec3 offset_of(const ossa_scene_morph *morph, uint32_t vertex) {
    for (uint32_t d = 0; d < morph->count; d++) {
        if ((morph->vertices ? morph->vertices[d] : d) == vertex) {
            return morph->positions[d];
        }
    }
    return (ossa_vec3){0, 0, 0};
}

TEST(meshes_and_events_come_back_in_their_first_order) {
    ossa_scene *original;
    assert_int_equal(demo_create_character(NULL, &original, NULL), OSSA_OK);
    ossa_model *model = test_bake(original, 0);
    ossa_scene *scene = unbake(model);
    const ossa_scene_primitive *before = original->meshes[0].primitives,
                               *after = scene->meshes[0].primitives;
    assert_int_equal(after->vertex_count, before->vertex_count);
    assert_memory_equal(after->indices, before->indices,
                        before->triangle_count * 3 * sizeof(uint32_t));
    for (uint32_t v = 0; v < before->vertex_count; v += 7) {
        assert_vec3_near(after->positions[v], before->positions[v], 0);
        assert_vec3_near(after->normals[v], before->normals[v], 1e-3);
        assert_near(after->colors[v].y, before->colors[v].y, 1.0 / 255);
        assert_vec3_near(offset_of(&after->morphs[1], v), offset_of(&before->morphs[1], v), 1e-5);
        for (uint32_t slot = 0; slot < original->skins[0].slot_count; slot++) {
            assert_near(weight_of(after, v, slot), weight_of(before, v, slot), 1e-4);
        }
    }
    assert_int_equal(scene->skin_count, 1);
    assert_memory_equal(scene->skins[0].nodes, original->skins[0].nodes,
                        original->skins[0].slot_count * sizeof(uint32_t));
    assert_int_equal(scene->clips[1].event_count, original->clips[1].event_count);
    ossa_model *again = test_bake(scene, 0);
    assert_true(ossa_model_accepts_clip(again, ossa_model_clip(model, 0)));
    ossa_model_destroy(again);
    ossa_scene_destroy(scene);
    ossa_model_destroy(model);
    ossa_scene_destroy(original);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clips_play_as_the_model_does),
        cmocka_unit_test(meshes_and_events_come_back_in_their_first_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
