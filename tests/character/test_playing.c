// One character: playing by name, its steps, moving it, and rolling it back.
#include "character/cast.h"

#include <stdlib.h>
#include <string.h>

// Where the single calls put a joint at that time of a clip.
static ossa_vec3 position_in_clip(const char *clip, float time, const char *joint) {
    const ossa_model *model = cast.model;
    ossa_pose *pose = ossa_pose_init(model, malloc(ossa_pose_size(model)));
    ossa_matrix joints[64];
    ossa_sample(&cast.context, model, ossa_model_clip(model, ossa_model_find_clip(model, clip)),
                time, pose);
    ossa_compose(&cast.context, model, pose, NULL, joints);
    free(pose);
    return ossa_matrix_column(&joints[ossa_model_find_joint(model, joint)], 3);
}

TEST(it_stands_at_rest_and_then_plays_a_clip_by_name) {
    ossa_character *hero = cast_character(cast.model, NULL);
    assert_vec3_near(cast_position(hero, "head"), ossa_vec3_make(0, 1.49f, -0.005f), 1e-6);
    assert_false(ossa_character_play(hero, "moonwalk", NULL));
    for (int frame = 0; frame < 30; frame++) {
        assert_true(ossa_character_play(hero, "wave", NULL));
        cast_run(hero, 1);
    }
    assert_vec3_near(cast_position(hero, "right_hand"),
                     position_in_clip("wave", 0.5f, "right_hand"), 1e-4);
    ossa_character_destroy(hero);
}

TEST(root_motion_carries_the_placement_and_the_skin) {
    ossa_character_options options = ossa_character_defaults();
    options.root_joint = "root";
    ossa_character *hero = cast_character(cast.model, &options);
    ossa_character_place(hero, cast_placement(0, 0, 0, OSSA_PI / 2));
    ossa_character_play(hero, "walk", NULL);
    uint32_t step_count = 0;
    for (int frame = 0; frame < 165; frame++) {
        cast_run(hero, 1);
        step_count += ossa_character_events(hero).count;
    }
    assert_int_equal(step_count, 6); // at 0, 0.5, ... 2.5 s
    assert_vec3_near(ossa_character_placement(hero).translation,
                     ossa_vec3_make(2.75f * DEMO_WALK_SPEED, 0, 0), 1e-3);
    assert_near(ossa_character_motion(hero).translation.z, DEMO_WALK_SPEED * FRAME, 1e-4);
    ossa_skinned_mesh mesh = ossa_character_skin(hero, 0);
    assert_int_equal(mesh.vertex_count, ossa_model_vertex_count(cast.model));
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        assert_near(mesh.positions[v].x, 2.75 * DEMO_WALK_SPEED, 0.7);
    }
    ossa_character_destroy(hero);
}

TEST(a_masked_one_shot_plays_over_the_graph_and_says_that_it_finished) {
    ossa_character_options options = ossa_character_defaults();
    options.graph = &cast.program;
    ossa_character *hero = cast_character(cast.model, &options);
    assert_int_equal(ossa_character_play_once(hero, "wave", "tail", NULL), 0);
    uint32_t wave = ossa_character_play_once(hero, "wave", "spine", NULL);
    cast_run(hero, 60);
    assert_true(cast_position(hero, "right_hand").y > 1.4f);
    assert_vec3_near(cast_position(hero, "left_foot"), position_in_clip("idle", 1, "left_foot"),
                     1e-4);
    cast_run(hero, 90);
    assert_int_equal(ossa_character_one_shot(hero, wave).ending, OSSA_ENDING_FINISHED);
    assert_vec3_near(cast_position(hero, "right_hand"),
                     position_in_clip("idle", 2.5f, "right_hand"), 1e-4);
    ossa_character_destroy(hero);
}

TEST(a_held_curve_overrides_the_clip_until_it_is_given_back) {
    ossa_character *hero = cast_character(cast.model, NULL);
    uint32_t smile = ossa_model_find_curve(cast.model, "smile");
    ossa_character_play(hero, "wave", NULL);
    assert_true(ossa_character_set_curve(hero, "smile", 0.25f));
    cast_run(hero, 60);
    assert_near(ossa_character_curves(hero)[smile], 0.25, 0);
    ossa_character_set_curve(hero, "smile", NAN);
    cast_run(hero, 1);
    assert_near(ossa_character_curves(hero)[smile], 1, 1e-3);
    ossa_character_destroy(hero);
}

TEST(feet_meet_the_ground_by_callback_or_between_steps) {
    test_ground ground = {.height = 0.1f};
    ossa_character_options options = cast_everything(&ground);
    ossa_character *called = cast_character(cast.model, &options);
    ossa_feet_options feet = ossa_feet_defaults();
    options.cast_ground = NULL;
    options.feet = &feet;
    ossa_character *stepped = cast_character(cast.model, &options);
    for (int frame = 0; frame < 30; frame++) {
        cast_run(called, 1);
        ossa_character_step(stepped, OSSA_STEP_ADVANCE | OSSA_STEP_SAMPLE | OSSA_STEP_QUERY, FRAME);
        ossa_ground_rays rays = ossa_character_ground_rays(stepped);
        cast_at_ground(&ground, rays.queries, rays.count, rays.hits);
        ossa_character_step(stepped, OSSA_STEP_ADJUST | OSSA_STEP_FINISH, FRAME);
    }
    assert_near(cast_position(called, "left_foot").y, 0.085 + 0.1, 3e-3);
    assert_vec3_near(cast_position(stepped, "left_foot"), cast_position(called, "left_foot"), 0);
    ossa_character_destroy(stepped);
    ossa_character_destroy(called);
}

TEST(the_head_turns_to_a_point_in_the_world_far_from_the_origin) {
    ossa_character_options options = ossa_character_defaults();
    options.model_space = true;
    ossa_character *hero = cast_character(cast.model, &options);
    ossa_character_teleport(hero, cast_placement(10000, 0, 0, OSSA_PI / 2));
    // Facing +X, its left is -Z: this is 45 degrees to the left.
    assert_true(ossa_character_look_at(hero, (ossa_vec3){10100, 1.49f, -100}, 1));
    cast_run(hero, 1);
    ossa_matrix head;
    ossa_character_socket(hero, "head", &head);
    assert_true(ossa_matrix_column(&head, 2).x < 0.05f);
    cast_run(hero, 20);
    ossa_character_socket(hero, "head", &head);
    assert_vec3_near(ossa_matrix_column(&head, 2), ossa_vec3_make(0.7071f, 0, 0.7071f), 0.01);
    ossa_character_destroy(hero);
}

// One is moved 100 m and half a turn at frame 40; it must look as the other does, but for that.
static void compare_teleported(bool paced) {
    test_ground ground = {0};
    ossa_character_options options = cast_everything(&ground);
    options.graph = NULL;
    options.paced = paced;
    ossa_character *twins[] = {cast_character(cast.model, &options),
                               cast_character(cast.model, &options)};
    for (int i = 0; i < 2; i++) {
        ossa_character_set_interval(twins[i], 0.2, 1);
        ossa_character_play(twins[i], "wave", NULL);
        cast_run(twins[i], 40);
    }
    ossa_character_teleport(twins[1], cast_placement(100, 0, 0, OSSA_PI));
    for (int frame = 0; frame < 30; frame++) {
        cast_run(twins[0], 1);
        cast_run(twins[1], 1);
        // Carried along, the hair misses the sway from one pose to the next.
        const char *const joints[] = {"right_hand", "right_foot", "ponytail_4"};
        for (int j = 0; j < 3; j++) {
            ossa_vec3 at = cast_position(twins[0], joints[j]);
            assert_vec3_near(cast_position(twins[1], joints[j]),
                             ossa_vec3_make(100 - at.x, at.y, -at.z),
                             j < 2   ? 1e-4
                             : paced ? 0.03
                                     : 0.005);
        }
    }
    ossa_character_destroy(twins[0]);
    ossa_character_destroy(twins[1]);
}

TEST(a_teleport_leaves_no_trace_of_the_way) {
    compare_teleported(false);
    compare_teleported(true);
}

TEST(shifting_the_origin_changes_only_the_numbers) {
    test_ground ground = {0};
    ossa_character_options options = cast_everything(&ground);
    ossa_character *twins[] = {cast_character(cast.model, &options),
                               cast_character(cast.model, &options)};
    for (int i = 0; i < 2; i++) {
        ossa_character_set(twins[i], "speed", 2);
        ossa_character_look_at(twins[i], (ossa_vec3){3, 1, 5}, 1);
        cast_run(twins[i], 50);
        ossa_character_shift_origin(twins[i], (ossa_vec3){(float)i, 0, 0});
        cast_run(twins[i], 3);
    }
    const char *const joints[] = {"left_foot", "right_foot", "ponytail_4"};
    for (int j = 0; j < 3; j++) {
        assert_vec3_near(cast_position(twins[1], joints[j]),
                         ossa_vec3_add(cast_position(twins[0], joints[j]), (ossa_vec3){1, 0, 0}),
                         1e-4);
    }
    ossa_character_destroy(twins[0]);
    ossa_character_destroy(twins[1]);
}

static void give_input(ossa_character *hero, uint32_t frame) {
    ossa_character_set(hero, "speed", (float)(frame / 25 % 4));
    ossa_character_look_at(hero, (ossa_vec3){2, 1, 9}, (float)(frame / 40 % 2));
    if (frame % 45 == 20) {
        ossa_character_play_once(hero, frame % 2 ? "wave" : "run", frame % 2 ? "chest" : NULL,
                                 NULL);
    }
    if (frame == 120) {
        ossa_character_stop_once(hero, OSSA_NONE, 0.1f);
    }
}

// The second character starts from bytes that the first saved in the middle of a one-shot.
static void roll_back(bool paced) {
    test_ground ground = {.height = 0.05f};
    test_memory memory = {0};
    ossa_character_options options = cast_everything(&ground);
    options.allocator = test_allocator(&memory);
    options.paced = paced;
    ossa_character *hero = cast_character(cast.model, &options);
    ossa_character *replay = cast_character(cast.model, &options);
    size_t allocation_count = memory.allocation_count, size, ending_count = 0;
    void *bytes = ossa_character_state(hero, &size), *copy = ossa_character_state(replay, &size);
    ossa_character_set_interval(hero, 0.1, 3);
    for (uint32_t frame = 0; frame < 200; frame++) {
        if (frame == 30) {
            memcpy(copy, bytes, size);
        }
        give_input(hero, frame);
        give_input(replay, frame < 30 ? frame + 7 : frame);
        cast_run(hero, 1);
        cast_run(replay, 1);
        if (frame < 30) {
            continue;
        }
        assert_memory_equal(copy, bytes, size);
        assert_memory_equal(ossa_character_palette(replay), ossa_character_palette(hero),
                            ossa_model_slot_count(cast.model) * sizeof(ossa_matrix));
        ossa_event_buffer events = ossa_character_events(replay);
        assert_int_equal(events.count, ossa_character_events(hero).count);
        for (uint32_t e = 0; e < events.count; e++) {
            ending_count += events.events[e].edge == OSSA_EDGE_ENDING;
        }
    }
    assert_true(ending_count >= 3);
    assert_int_equal(memory.allocation_count, allocation_count);
    ossa_character_destroy(replay);
    ossa_character_destroy(hero);
    assert_int_equal(memory.live_count, 0);
}

TEST(copied_bytes_replay_one_shots_feet_gaze_and_hair_exactly_and_nothing_allocates) {
    roll_back(false);
    roll_back(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_stands_at_rest_and_then_plays_a_clip_by_name),
        cmocka_unit_test(root_motion_carries_the_placement_and_the_skin),
        cmocka_unit_test(a_masked_one_shot_plays_over_the_graph_and_says_that_it_finished),
        cmocka_unit_test(a_held_curve_overrides_the_clip_until_it_is_given_back),
        cmocka_unit_test(feet_meet_the_ground_by_callback_or_between_steps),
        cmocka_unit_test(the_head_turns_to_a_point_in_the_world_far_from_the_origin),
        cmocka_unit_test(a_teleport_leaves_no_trace_of_the_way),
        cmocka_unit_test(shifting_the_origin_changes_only_the_numbers),
        cmocka_unit_test(
            copied_bytes_replay_one_shots_feet_gaze_and_hair_exactly_and_nothing_allocates),
    };
    return cmocka_run_group_tests(tests, cast_create, cast_destroy);
}
