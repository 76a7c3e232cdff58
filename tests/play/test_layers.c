// What a graph blends: blend spaces, phases, root motion, masks, additive layers and mirroring.
#include "puppet.h"

static const ossa_motion_source gaits[] = {{"walk", .at.x = 0}, {"run", .at.x = 1}};

static actor *playing(ossa_motion_source motion) {
    const ossa_state_source states[] = {{"only", .motion = motion}};
    return actor_of_layer((ossa_layer_source){.states = OSSA_LIST(states)});
}

static actor *layered(const char *below, const char *above, ossa_layer_source top) {
    const ossa_state_source states[] = {{"below", .motion.clip = below},
                                        {"above", .motion.clip = above}};
    top.name = "top";
    top.states = &states[1];
    top.state_count = 1;
    const ossa_layer_source layers[] = {{"base", .states = states, 1}, top};
    ossa_graph_source source = puppet_source(OSSA_LIST(layers));
    return actor_create(&source, NULL);
}

TEST(blend_spaces_nest) {
    const ossa_motion_source line[] = {{"two", .at.x = 0}, {"four", .at.x = 1}};
    const ossa_motion_source plane[] = {{"zero", .at = {0, 0}},
                                        {"one", .at = {0, 1}},
                                        {.blend_x = "on", .points = OSSA_LIST(line), .at = {1, 0}}};
    actor *a = playing((ossa_motion_source){.blend_x = "x", "y", OSSA_LIST(plane)});
    actor_set(a, "y", 1);
    assert_near(actor_mood(a), 1, 1e-6);
    actor_set(a, "y", 0);
    actor_set(a, "x", 1);
    assert_near(actor_mood(a), 2, 1e-6);
    actor_set(a, "on", 1);
    actor_set(a, "x", 0.25f);
    assert_near(actor_mood(a), 1, 1e-6);
    actor_destroy(a);
}

TEST(a_smoothed_parameter_goes_half_way_in_its_half_life) {
    const ossa_motion_source line[] = {{"zero", .at.x = 0}, {"four", .at.x = 4}};
    actor *a = playing((ossa_motion_source){.blend_x = "smooth", .points = OSSA_LIST(line)});
    actor_set(a, "smooth", 4);
    assert_near(actor_mood(a), 0, 0);
    actor_advance(a, 0.5);
    assert_near(actor_mood(a), 3, 1e-4);
    actor_advance(a, 10);
    assert_near(actor_mood(a), 4, 0);
    actor_destroy(a);
}

// Half and half, left to right takes (0.5 + 0.375) / 2 seconds, and back (0.5 + 0.125) / 2.
TEST(blended_gaits_put_their_feet_down_together) {
    actor *a = playing((ossa_motion_source){.blend_x = "x", .points = OSSA_LIST(gaits)});
    actor_set(a, "x", 0.5f);
    actor_advance(a, 0.1);
    a->event_count = 0;
    actor_advance(a, 1.5);
    const double times[] = {0.4375, 0.75, 1.1875, 1.5};
    assert_int_equal(a->event_count, 8);
    for (uint32_t e = 0; e < 8; e++) {
        assert_string_equal(a->events[e].name, e / 2 % 2 ? "left" : "right");
        assert_near(a->events[e].offset, times[e / 2], 2e-6);
        assert_near(a->events[e].weight, 0.5, 1e-6);
    }
    assert_true(a->events[0].heaviest != a->events[1].heaviest);
    actor_destroy(a);
}

TEST(root_motion_blends_at_any_length_of_step) {
    actor *a = playing((ossa_motion_source){.blend_x = "x", .points = OSSA_LIST(gaits)});
    actor_set(a, "x", 0.5f);
    actor_advance(a, 3);
    assert_vec3_near(a->travel.translation, ossa_vec3_make(0, 0, 10), 1e-4); // 4 cycles of 2.5 m
    ossa_motion days =
        ossa_animator_advance(&the.context, a->graph, a->animator, 3e5, NULL, a->scratch);
    assert_near(days.translation.z, 1e6, 3);
    actor_destroy(a);
}

TEST(a_synced_transition_keeps_the_feet_together) {
    const ossa_state_source states[] = {{"walk", .motion.clip = "walk"},
                                        {"run", .motion.clip = "run"}};
    const ossa_transition_source transitions[] = {
        {"walk", "run", .exit_time = 0.3f, .duration = 2, .sync = true}};
    actor *a = actor_of_layer(
        (ossa_layer_source){.states = OSSA_LIST(states), .transitions = OSSA_LIST(transitions)});
    actor_advance(a, 0.31);
    for (int step = 0; step < 19; step++) {
        actor_advance(a, 0.1);
        ossa_clip_layer clips[2];
        assert_int_equal(ossa_animator_clips(a->graph, a->animator, 0, clips, 2), 2);
        assert_near(ossa_clip_phase_at(clips[0].clip, clips[0].time),
                    ossa_clip_phase_at(clips[1].clip, clips[1].time), 1e-5);
    }
    actor_destroy(a);
}

TEST(a_graph_closes_the_circle_either_way_round) {
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        actor *a = playing((ossa_motion_source){"arc", .mirrored = mirrored});
        actor_advance(a, 2);
        assert_vec3_near(a->travel.translation, ossa_vec3_make(mirrored ? -4 : 4, 0, 0), 1e-4);
        actor_advance(a, 0.37);
        puppet_assert_same_pose(actor_pose(a), ossa_pose_init(the.model, the.other_pose), 2e-5);
        actor_advance(a, 1.63);
        assert_vec3_near(a->travel.translation, ossa_vec3_make(0, 0, 0), 1e-4);
        ossa_animator_seek(a->graph, a->animator, ossa_graph_find_state(a->graph, 0, "only"), 0.5f);
        actor_advance(a, 1e-6);
        assert_vec3_near(a->travel.translation, ossa_vec3_make(0, 0, 0), 1e-4);
        actor_destroy(a);
    }
}

TEST(a_mirrored_clip_blends_with_a_plain_one) {
    const ossa_motion_source sides[] = {{"swing", .at.x = 0},
                                        {"swing", .at.x = 1, .mirrored = true}};
    actor *a = playing((ossa_motion_source){.blend_x = "x", .points = OSSA_LIST(sides)});
    actor_set(a, "x", 0.75f);
    actor_advance(a, 0.5);
    assert_near(ossa_pose_curves(actor_pose(a))[BLINK_LEFT], 0.25, 1e-3);
    assert_near(ossa_pose_curves(actor_pose(a))[BLINK_RIGHT], 0.75, 1e-3);
    actor_destroy(a);
}

TEST(a_masked_layer_leaves_the_rest_and_the_travel_alone) {
    const ossa_mask_source arm[] = {{"LeftArm", .weight = 1}, {.curve = "blink_L", .weight = 0.5f}};
    actor *a = layered("walk", "swing", (ossa_layer_source){.mask = OSSA_LIST(arm)});
    actor_advance(a, 0.5);
    ossa_pose_init(the.model, the.other_pose);
    ossa_pose_set_joint(the.other_pose, LEFT_ARM,
                        ossa_sample_joint(the.model, puppet_clip("swing"), 0.5f, LEFT_ARM));
    ossa_pose_set_curve(the.other_pose, BLINK_LEFT, 0.5f);
    puppet_assert_same_pose(actor_pose(a), the.other_pose, 1e-4);
    assert_near(a->travel.translation.z, 1, 1e-5);
    actor_destroy(a);
}

TEST(a_whole_layer_takes_over_the_travel_by_its_weight) {
    actor *a = layered("walk", "run", (ossa_layer_source){.weight = &(ossa_factor_source){1, "x"}});
    actor_set(a, "x", 0.25f);
    actor_advance(a, 1);
    assert_near(a->travel.translation.z, 0.75 * 2 + 0.25 * 6, 1e-4);
    actor_destroy(a);
}

TEST(an_additive_layer_over_its_reference_gives_back_its_clip) {
    ossa_layer_source top = {.additive = true, .reference_clip = "one"};
    actor *a = layered("one", "swing", top);
    actor_advance(a, 0.4);
    ossa_sample(&the.context, the.model, puppet_clip("swing"), 0.4f, the.other_pose);
    puppet_assert_same_pose(actor_pose(a), the.other_pose, 1e-5);
    actor_destroy(a);

    top = (ossa_layer_source){.weight = &(ossa_factor_source){2, NULL},
                              .additive = true,
                              .reference_clip = "ramp",
                              .reference_time = 0.5f};
    a = layered("four", "two", top);
    assert_near(actor_mood(a), 4 + 2 * (2 - 0.5), 1e-3);
    actor_destroy(a);
}

static ossa_quat facing_of(const ossa_pose *pose, uint32_t joint) {
    ossa_matrix joints[JOINT_COUNT];
    ossa_compose(&the.context, the.model, pose, NULL, joints);
    return ossa_matrix_to_transform(&joints[joint]).rotation;
}

// Beneath, the hips are a quarter of the way through a flip.
TEST(a_model_space_layer_aims_as_its_clip_does_however_the_hips_turn) {
    const ossa_mask_source upper[] = {{"chest", .weight = 1, .falloff = 1}};
    ossa_layer_source top = {.mask = OSSA_LIST(upper), .model_space = true};
    ossa_sample(&the.context, the.model, puppet_clip("swing"), 0.25f, the.other_pose);
    ossa_quat aim = facing_of(the.other_pose, LEFT_HAND);
    ossa_quat turn = ossa_quat_mul(
        aim, ossa_quat_inverse(facing_of(ossa_pose_init(the.model, the.pose), LEFT_HAND)));
    ossa_sample(&the.context, the.model, puppet_clip("flip"), 0.25f, the.other_pose);
    for (int additive = 0; additive < 2; additive++) {
        top.additive = additive;
        actor *a = layered("flip", "swing", top);
        actor_advance(a, 0.25);
        assert_rotation_near(
            facing_of(actor_pose(a), LEFT_HAND),
            additive ? ossa_quat_mul(turn, facing_of(the.other_pose, LEFT_HAND)) : aim, 1e-4);
        assert_rotation_near(facing_of(the.pose, HIPS), facing_of(the.other_pose, HIPS), 1e-5);
        actor_destroy(a);
    }
}

TEST(options_add_events_and_replace_the_root) {
    const ossa_state_source states[] = {{"hop", .motion.clip = "hop"}};
    const ossa_layer_source layers[] = {{"base", .states = OSSA_LIST(states)}};
    ossa_graph_source source = puppet_source(OSSA_LIST(layers));
    source.clips = &(ossa_clip_source){"hop", &(ossa_event){"top", 0.5f, 0, OSSA_EVENT_NOTIFY}, 1};
    source.clip_count = 1;
    ossa_graph_options options = ossa_graph_defaults();
    options.root = &(ossa_root){HIPS, OSSA_ROOT_X};
    options.events = &(ossa_added_event){puppet_clip("hop"), {"up", 0.25f, 0, OSSA_EVENT_NOTIFY}};
    options.event_count = 1;
    actor *a = actor_create(&source, &options);
    actor_advance(a, 0.5);
    assert_vec3_near(a->travel.translation, ossa_vec3_make(0.5f, 0, 0), 1e-5);
    assert_vec3_near(puppet_place(actor_pose(a), HIPS), ossa_vec3_make(0, 1.5f, 0), 1e-5);
    assert_int_equal(a->event_count, 2);
    assert_string_equal(a->events[0].name, "up");
    assert_string_equal(a->events[1].name, "top");
    actor_destroy(a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blend_spaces_nest),
        cmocka_unit_test(a_smoothed_parameter_goes_half_way_in_its_half_life),
        cmocka_unit_test(blended_gaits_put_their_feet_down_together),
        cmocka_unit_test(root_motion_blends_at_any_length_of_step),
        cmocka_unit_test(a_synced_transition_keeps_the_feet_together),
        cmocka_unit_test(a_graph_closes_the_circle_either_way_round),
        cmocka_unit_test(a_mirrored_clip_blends_with_a_plain_one),
        cmocka_unit_test(a_masked_layer_leaves_the_rest_and_the_travel_alone),
        cmocka_unit_test(a_whole_layer_takes_over_the_travel_by_its_weight),
        cmocka_unit_test(an_additive_layer_over_its_reference_gives_back_its_clip),
        cmocka_unit_test(a_model_space_layer_aims_as_its_clip_does_however_the_hips_turn),
        cmocka_unit_test(options_add_events_and_replace_the_root),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
