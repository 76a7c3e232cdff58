// Many characters of shared archetypes.
#include "character/cast.h"

#include <stdlib.h>

enum { COUNT = 75 };

static void spawn(ossa_archetype *const *kinds, ossa_character **crowd) {
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_int_equal(ossa_character_spawn(kinds[i / 37 % 2], &crowd[i], NULL), OSSA_OK);
        ossa_character_teleport(crowd[i], cast_placement((float)i, 0, 0, (float)i));
        ossa_character_set(crowd[i], "speed", (float)(i % 9) * 0.4f);
        ossa_character_look_at(crowd[i], (ossa_vec3){0, 1, 20}, i % 7 ? 0 : 1);
        if (i % 5 == 0) {
            ossa_character_play_once(crowd[i], "wave", i % 2 ? "chest" : NULL, NULL);
        }
    }
}

TEST(ranges_of_mixed_archetypes_give_the_bits_of_single_updates) {
    test_ground ground = {.height = 0.05f};
    ossa_character_options options = cast_everything(&ground);
    ossa_archetype *kinds[2];
    assert_int_equal(ossa_archetype_create(cast.model, &options, &kinds[0], NULL), OSSA_OK);
    options.cast_ground = NULL;
    options.springs = NULL;
    assert_int_equal(ossa_archetype_create(cast.model, &options, &kinds[1], NULL), OSSA_OK);
    void *scratch =
        malloc(ossa_archetype_scratch_size(kinds[0]) + ossa_archetype_scratch_size(kinds[1]));
    ossa_character *crowd[COUNT], *alone[COUNT];
    spawn(kinds, crowd);
    spawn(kinds, alone);
    for (int frame = 0; frame < 20; frame++) {
        ossa_crowd_step(crowd, 50, COUNT - 50, OSSA_STEP_ALL, FRAME, scratch);
        ossa_crowd_step(crowd, 0, 50, OSSA_STEP_ALL, FRAME, scratch);
        for (uint32_t i = 0; i < COUNT; i++) {
            ossa_character_update(alone[i], FRAME);
            assert_memory_equal(ossa_character_palette(crowd[i]), ossa_character_palette(alone[i]),
                                ossa_model_slot_count(cast.model) * sizeof(ossa_matrix));
        }
    }

    ground.call_count = ground.ray_count = 0;
    ossa_crowd_step(crowd, 0, 32, OSSA_STEP_ALL, FRAME, scratch);
    assert_int_equal(ground.call_count, 1);
    assert_true(ground.ray_count >= 2 * 32);
    for (uint32_t i = 0; i < COUNT; i++) {
        ossa_character_destroy(crowd[i]);
        ossa_character_destroy(alone[i]);
    }
    free(scratch);
    ossa_archetype_destroy(kinds[0]);
    ossa_archetype_destroy(kinds[1]);
}

TEST(a_paced_character_travels_evenly) {
    ossa_character_options options = ossa_character_defaults();
    options.root_joint = "root";
    options.paced = true;
    ossa_character *hero = cast_character(cast.model, &options);
    assert_true(ossa_character_set_interval(hero, 0.2, 5));
    ossa_character_play(hero, "walk", NULL);
    for (int frame = 1; frame <= 120; frame++) {
        cast_run(hero, 1);
        assert_near(ossa_character_placement(hero).translation.z, frame * FRAME * DEMO_WALK_SPEED,
                    2e-3);
        assert_near(cast_position(hero, "root").z, frame * FRAME * DEMO_WALK_SPEED, 2e-3);
    }
    ossa_character_destroy(hero);
}

TEST(creating_survives_each_failed_allocation) {
    test_ground ground = {0};
    test_memory memory = {0};
    ossa_character_options options = cast_everything(&ground);
    options.allocator = test_allocator(&memory);
    options.libraries = (const ossa_model *const[]){cast.model};
    options.library_count = 1;
    options.worn = &(ossa_worn_model){cast.model, NULL};
    options.worn_count = 1;
    ossa_character_destroy(cast_character(cast.model, &options));
    for (size_t total = memory.allocation_count, at = 1; at <= total; at++) {
        memory = (test_memory){.fail_at = at};
        ossa_character *hero;
        assert_int_equal(ossa_character_create(cast.model, &options, &hero, NULL),
                         OSSA_ERROR_OUT_OF_MEMORY);
        assert_null(hero);
        assert_int_equal(memory.live_count, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_of_mixed_archetypes_give_the_bits_of_single_updates),
        cmocka_unit_test(a_paced_character_travels_evenly),
        cmocka_unit_test(creating_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, cast_create, cast_destroy);
}
