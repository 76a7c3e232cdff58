// The snapshots of a game-sized graph, under two minutes of restless input.
#include "support/support.h"
#include <ossa/ossa.h>

#define LIBRARY "/models/quaternius/UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf"

enum { FRAMES = 7200, FRAMES_A_SNAPSHOT = 3 };

static void give_input(ossa_character *hero, test_random *random) {
    static const char *const triggers[] = {"jump", "roll", "attack", "hit"};
    if (test_random_below(random, 40) == 0) {
        ossa_character_set(hero, "speed",
                           test_random_below(random, 4) ? test_random_float(random, 0, 9) : 0);
    }
    if (test_random_below(random, 20) == 0) {
        ossa_character_set(hero, "aim", test_random_float(random, -1, 1));
    }
    if (test_random_below(random, 200) == 0) {
        ossa_character_set(hero, "crouch", test_random_below(random, 4) ? 0 : 1);
        ossa_character_set(hero, "weapon", (float)test_random_below(random, 2));
    }
    if (test_random_below(random, 60) == 0) {
        ossa_character_set(hero, triggers[test_random_below(random, 4)], 1);
    }
}

TEST(they_take_24_bytes_on_average_and_put_a_late_joiner_within_a_centimetre) {
    const char *path = test_require_file(TEST_SHARED_DIR LIBRARY);
    ossa_report report = {0};
    ossa_model *model;
    ossa_bytes program;
    ossa_character *hero, *joiner;
    ossa_character_options options = ossa_character_defaults();
    options.graph = &program;
    options.model_space = true;
    assert_ok(ossa_load_model(path, NULL, &model, &report), &report);
    assert_ok(ossa_load_graph(TEST_DATA_DIR "/../../examples/graphs/quaternius.json", NULL,
                              &program, &report),
              &report);
    assert_ok(ossa_character_create(model, &options, &hero, &report), &report);
    assert_ok(ossa_character_create(model, &options, &joiner, &report), &report);
    test_random random = {11};
    size_t total = 0, largest = 0;
    float worst = 0;
    for (uint32_t frame = 0; frame < FRAMES; frame += FRAMES_A_SNAPSHOT) {
        for (int i = 0; i < FRAMES_A_SNAPSHOT; i++) {
            give_input(hero, &random);
            ossa_character_update(hero, 1.0 / 60);
        }
        uint8_t bytes[64];
        size_t size = ossa_character_snapshot(hero, bytes, sizeof bytes);
        assert_true(size <= sizeof bytes);
        total += size;
        largest = size > largest ? size : largest;
        assert_ok(ossa_character_load_snapshot(joiner, bytes, size, &report), &report);
        bool inertializes =
            ossa_animator_layer(ossa_character_graph(hero), ossa_character_animator(hero), 0)
                .inertializing;
        for (uint32_t j = 0; !inertializes && j < ossa_model_joint_count(model); j++) {
            worst =
                fmaxf(worst,
                      ossa_vec3_distance(ossa_matrix_column(ossa_character_joints(hero) + j, 3),
                                         ossa_matrix_column(ossa_character_joints(joiner) + j, 3)));
        }
    }
    double mean = (double)total * FRAMES_A_SNAPSHOT / FRAMES;
    print_message("%.1f bytes on average, %zu at most, %.1f mm off at worst\n", mean, largest,
                  1000 * worst);
    assert_true(mean <= 24);
    assert_true(worst < 0.01f);
    ossa_character_destroy(joiner);
    ossa_character_destroy(hero);
    ossa_bytes_release(&program);
    ossa_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_take_24_bytes_on_average_and_put_a_late_joiner_within_a_centimetre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
