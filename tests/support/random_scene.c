#include "support/random_scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ossa_scene *test_empty_scene(void) {
    ossa_scene *scene;
    assert_true(ossa_scene_create(NULL, &scene, NULL) == OSSA_OK);
    return scene;
}

static void add_mesh(test_random *random, ossa_scene *scene) {
    uint32_t count = scene->node_count;
    uint32_t *nodes = ossa_scene_alloc(scene, count, sizeof *nodes);
    uint16_t *slots = ossa_scene_alloc(scene, count, sizeof *slots);
    float *weights = ossa_scene_alloc(scene, count, sizeof *weights);
    ossa_vec3 *points = ossa_scene_alloc(scene, 2 * (size_t)count, sizeof *points);
    ossa_matrix *worlds = ossa_scene_alloc(scene, count, sizeof *worlds);
    assert_true(ossa_scene_compose(scene, NULL, worlds, NULL) == OSSA_OK);
    for (uint32_t i = 0; i < count; i++) {
        nodes[i] = count - 1 - i;
        slots[i] = (uint16_t)i;
        weights[i] = 1;
        points[i] =
            ossa_matrix_apply_point(&worlds[nodes[i]], test_random_vec3(random, -0.2f, 0.2f));
        points[count + i] = test_random_vec3(random, -0.1f, 0.1f);
    }
    ossa_scene_morph morph = {.count = count, .positions = points + count};
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    primitive.vertex_count = count;
    primitive.positions = points;
    primitive.influence_count = 1;
    primitive.slots = slots;
    primitive.weights = weights;
    primitive.morph_count = 1;
    primitive.morphs = &morph;
    scene->nodes[0].mesh =
        ossa_scene_add_mesh(scene, &(ossa_scene_mesh){"points", 1, &primitive, .morph_count = 1});
    scene->nodes[0].skin =
        ossa_scene_add_skin(scene, &(ossa_scene_skin){"all", count, nodes, NULL});
    assert_true(ossa_scene_bind_skin(scene, 0, NULL) == OSSA_OK);
}

ossa_scene *test_random_scene(test_random *random, uint32_t node_count, uint32_t curve_count) {
    ossa_scene *scene = test_empty_scene();
    char name[32];
    for (uint32_t n = 0; n < node_count; n++) {
        snprintf(name, sizeof name, "node %u", n);
        ossa_scene_node node = ossa_scene_node_defaults();
        node.name = name;
        node.parent = n == 0 || n == 7 ? OSSA_NONE : test_random_below(random, n);
        node.rest =
            (ossa_transform){test_random_vec3(random, -0.3f, 0.3f), test_random_rotation(random),
                             test_random_vec3(random, 0.8f, 1.2f)};
        node.rest.scale.y *= n % 5 == 4 ? -1 : 1;
        ossa_scene_add_node(scene, &node);
    }
    for (uint32_t c = 0; c < curve_count; c++) {
        snprintf(name, sizeof name, "curve %u", c);
        ossa_scene_add_curve(scene, &(ossa_scene_curve){name, test_random_float(random, -1, 1)});
    }
    add_mesh(random, scene);
    return scene;
}

static void add_random_channel(test_random *random, ossa_scene *scene, uint32_t target,
                               ossa_channel_path path, uint32_t key_count) {
    ossa_interpolation interpolation = (ossa_interpolation)test_random_below(random, 3);
    size_t width = path == OSSA_PATH_ROTATION ? 4 : path >= OSSA_PATH_WEIGHTS ? 1 : 3;
    size_t per_key = interpolation == OSSA_INTERPOLATION_CUBIC ? 3 : 1;
    float *times = ossa_scene_alloc(scene, key_count, sizeof *times);
    float *values = ossa_scene_alloc(scene, key_count * per_key * width, sizeof *values);
    ossa_quat turn = test_random_rotation(random);
    for (size_t k = 0; k < key_count; k++) {
        bool jump = k > 0 && test_random_below(random, 8) == 0;
        times[k] = (k > 0 ? times[k - 1] : 0) + (jump ? 0 : test_random_float(random, 0.01f, 0.5f));
        float *value = values + (k * per_key + per_key / 2) * width;
        for (float *v = values + k * per_key * width; v < values + (k + 1) * per_key * width; v++) {
            *v = test_random_float(random, -0.3f, 0.3f);
        }
        for (size_t i = 0; path == OSSA_PATH_SCALE && i < width; i++) {
            value[i] += 1;
        }
        if (path == OSSA_PATH_ROTATION) {
            ossa_vec3 by = test_random_vec3(random, -1.7f, 1.7f);
            turn = ossa_quat_mul(turn, ossa_quat_from_rotation_vector(by));
            memcpy(value, &turn, sizeof turn);
        }
    }
    ossa_scene_channel channel = {target,    path,  interpolation,
                                  key_count, times, (uint32_t)(key_count * per_key * width),
                                  values};
    ossa_scene_add_channel(scene, scene->clip_count - 1, &channel);
}

uint32_t test_add_random_clip(test_random *random, ossa_scene *scene, uint32_t key_count) {
    uint32_t clip = ossa_scene_add_clip(scene, &(ossa_scene_clip){.name = "random"});
    for (uint32_t n = 0; n < scene->node_count; n++) {
        for (ossa_channel_path path = OSSA_PATH_TRANSLATION; path <= OSSA_PATH_SCALE; path++) {
            if (test_random_below(random, 4) < (path == OSSA_PATH_ROTATION ? 3U : 1U)) {
                add_random_channel(random, scene, n, path,
                                   1 + test_random_below(random, key_count));
            }
        }
    }
    add_random_channel(random, scene, 0, OSSA_PATH_WEIGHTS, key_count);
    for (uint32_t c = 0; c < scene->curve_count; c += 1 + c % 2) {
        add_random_channel(random, scene, c, OSSA_PATH_CURVE, key_count);
    }
    return clip;
}

uint32_t test_add_clip(ossa_scene *scene, ossa_scene_channel channel) {
    return ossa_scene_add_clip(
        scene, &(ossa_scene_clip){.name = "clip", .channel_count = 1, .channels = &channel});
}

ossa_model *test_bake(ossa_scene *scene, float tolerance) {
    ossa_bake_options options = ossa_bake_defaults();
    options.tolerance = tolerance;
    test_report log;
    assert_true(ossa_scene_validate(scene, NULL) == OSSA_OK);
    ossa_model *model = NULL;
    assert_ok(ossa_bake_model(scene, &options, &model, test_report_init(&log)), &log.report);
    assert_string_equal(log.warnings, "");
    return model;
}

ossa_pose *test_new_pose(const ossa_model *model) {
    ossa_pose *pose = ossa_pose_init(model, malloc(ossa_pose_size(model)));
    assert_non_null(pose);
    return pose;
}
