// A mirrored joint is where its partner was, with x negated.
#include "edit/actor.h"

static const char *const PAIRS[][2] = {{"left_hand", "right_hand"},
                                       {"right_hand", "left_hand"},
                                       {"left_toes", "right_toes"},
                                       {"head", "head"}};

static void check_mirror(const ossa_scene *scene, const ossa_scene *before, bool across_z) {
    for (int frame = 0; frame <= 30; frame += 5) {
        for (int pair = 0; pair < 4; pair++) {
            ossa_vec3 wanted = test_place_at(before, PAIRS[pair][0], (float)frame / 30);
            *(across_z ? &wanted.z : &wanted.x) *= -1;
            assert_vec3_near(test_place_at(scene, PAIRS[pair][1], (float)frame / 30), wanted, 1e-3);
        }
    }
}

static void mirror_quietly(ossa_scene *scene) {
    test_report log;
    assert_edits(ossa_edit_mirror(scene, NULL, test_report_init(&log)));
    assert_string_equal(log.warnings, "");
}

TEST(joints_and_events_change_sides) {
    ossa_scene *scene = test_actor("wave"), *before = test_actor("wave");
    ossa_scene_add_event(scene, 0, &(ossa_event){.name = "step_left"});
    ossa_scene_add_event(scene, 0, &(ossa_event){.name = "bright", .time = 0.1f});
    mirror_quietly(scene);
    check_mirror(scene, before, false);
    assert_string_equal(scene->clips->events[0].name, "step_right");
    assert_string_equal(scene->clips->events[1].name, "bright");
    ossa_scene_destroy(scene);
    ossa_scene_destroy(before);
}

TEST(nameless_joints_pair_by_place) {
    ossa_scene *scene = test_actor("wave"), *before = test_actor("wave");
    for (uint32_t node = 0; node < scene->node_count; node++) {
        scene->nodes[node].name = "";
    }
    mirror_quietly(scene);
    for (uint32_t node = 0; node < scene->node_count; node++) {
        scene->nodes[node].name = before->nodes[node].name;
    }
    check_mirror(scene, before, false);
    ossa_scene_destroy(scene);
    ossa_scene_destroy(before);
}

TEST(a_bone_without_a_partner_is_warned_of) {
    ossa_scene *scene = test_actor("wave");
    scene->nodes[ossa_scene_find_node(scene, "ponytail_1")].rest.translation.x = 0.2f;
    test_report log;
    assert_edits(ossa_edit_mirror(scene, NULL, test_report_init(&log)));
    assert_contains(log.warnings, "\"ponytail_1\" has no partner");
    ossa_scene_destroy(scene);
}

TEST(a_character_that_faces_x_is_mirrored_through_its_own_middle) {
    ossa_scene *scenes[] = {test_actor("wave"), test_actor("wave")};
    for (int s = 0; s < 2; s++) {
        uint32_t turntable =
            ossa_scene_add_joint(scenes[s], "turntable", OSSA_NONE, (ossa_vec3){0});
        scenes[s]->nodes[turntable].rest.rotation =
            ossa_quat_from_axis_angle((ossa_vec3){0, 1, 0}, OSSA_PI / 2);
        scenes[s]->nodes[ossa_scene_find_node(scenes[s], "root")].parent = turntable;
    }
    mirror_quietly(scenes[0]);
    check_mirror(scenes[0], scenes[1], true);
    ossa_scene_destroy(scenes[0]);
    ossa_scene_destroy(scenes[1]);
}

// As in capture whose zero pose is a heap. Every joint that is spoiled is one that the clip turns.
TEST(a_rest_pose_that_is_not_symmetric_does_not_matter) {
    ossa_scene *scene = test_actor("wave"), *before = test_actor("wave");
    test_random random = {3};
    for (uint32_t c = 0; c < scene->clips->channel_count; c++) {
        const ossa_scene_channel *channel = &scene->clips->channels[c];
        if (channel->path == OSSA_PATH_ROTATION &&
            scene->nodes[channel->target].parent != OSSA_NONE) {
            scene->nodes[channel->target].rest.rotation = test_random_rotation(&random);
        }
    }
    assert_edits(ossa_edit_mirror(scene, NULL, NULL));
    check_mirror(scene, before, false);
    ossa_scene_destroy(scene);
    ossa_scene_destroy(before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joints_and_events_change_sides),
        cmocka_unit_test(nameless_joints_pair_by_place),
        cmocka_unit_test(a_bone_without_a_partner_is_warned_of),
        cmocka_unit_test(a_character_that_faces_x_is_mirrored_through_its_own_middle),
        cmocka_unit_test(a_rest_pose_that_is_not_symmetric_does_not_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
