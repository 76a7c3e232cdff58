#include "rig/figure.h"
#include <ossa/ragdoll.h>
#include <string.h>

static ossa_ragdoll *create(const figure *subject, const ossa_ragdoll_setup *setup) {
    ossa_report report = {0};
    ossa_ragdoll *ragdoll;
    assert_ok(ossa_ragdoll_create(subject->model, setup, NULL, &ragdoll, &report), &report);
    return ragdoll;
}

static uint32_t body_of(const figure *subject, const ossa_ragdoll *ragdoll, const char *name) {
    return ossa_ragdoll_body_of_joint(ragdoll, figure_joint(subject, name));
}

// A box and a capsule on a chain of three joints, a metre apart along +Y.
static ossa_ragdoll_setup two_parts(void) {
    const ossa_quat level = {0, 0, 0, 1};
    return (ossa_ragdoll_setup){2,
                                {{0,
                                  0,
                                  OSSA_NONE,
                                  {OSSA_SHAPE_BOX, .half_extents = {0.1f, 0.5f, 0.2f}},
                                  {{0, 0.5f, 0}, level},
                                  12,
                                  level,
                                  level,
                                  {0, 0, 0, 0}},
                                 {0,
                                  1,
                                  0,
                                  {OSSA_SHAPE_SPHERE, .radius = 0.5f},
                                  {{0, 1.5f, 0}, level},
                                  10,
                                  level,
                                  level,
                                  {0, 2, 0, 0}}}};
}

TEST(a_person_gets_limbs_hinges_and_a_plausible_weight) {
    figure subject = figure_demo(1);
    ossa_ragdoll *ragdoll = create(&subject, NULL);
    float mass = 0;
    for (uint32_t b = 0; b < ossa_ragdoll_body_count(ragdoll); b++) {
        mass += ossa_ragdoll_body(ragdoll, b).mass;
        assert_true((ossa_ragdoll_body(ragdoll, b).parent == OSSA_NONE) == (b == 0));
    }
    assert_true(mass > 45 && mass < 100);

    static const char *const hinges[] = {"left_lower_leg", "right_lower_leg", "left_lower_arm",
                                         "right_lower_arm"};
    ossa_body_state bodies[OSSA_MAX_BODIES];
    figure_play(&subject, "get_up", 1.7f); // squatting, with bent arms
    ossa_ragdoll_place_bodies(ragdoll, subject.joints, NULL, 0, bodies);
    for (int i = 0; i < 4; i++) {
        uint32_t body = body_of(&subject, ragdoll, hinges[i]);
        ossa_body_info info = ossa_ragdoll_body(ragdoll, body);
        assert_string_equal(info.name, hinges[i]);
        assert_int_equal(info.shape.kind, OSSA_SHAPE_CAPSULE);
        assert_true(info.limits.max_swing_y == 0 && info.limits.max_swing_z == 0);
        assert_true(info.limits.min_twist >= 0);

        ossa_vec3 middle = figure_position(&subject, info.joint);
        double bend =
            figure_angle(ossa_vec3_sub(middle, figure_position(&subject, info.joint - 1)),
                         ossa_vec3_sub(figure_position(&subject, info.joint + 1), middle));
        assert_true(bend > 0.3);
        assert_near(ossa_ragdoll_angles(ragdoll, bodies, body).x, bend, 0.1);
        assert_false(ossa_ragdoll_collides(ragdoll, body, info.parent));
        assert_true(ossa_ragdoll_collides(ragdoll, body, body_of(&subject, ragdoll, "head")));
    }
    ossa_ragdoll_destroy(ragdoll);
    figure_destroy(&subject);
}

TEST(an_armatures_scale_changes_nothing) {
    static ossa_ragdoll_setup setups[3];
    static const float scales[] = {1, 0.01f, 100};
    for (int i = 0; i < 3; i++) {
        figure subject = figure_demo(scales[i]);
        assert_int_equal(ossa_ragdoll_fit(subject.model, NULL, &setups[i], NULL), OSSA_OK);
        assert_int_equal(setups[i].part_count, setups[0].part_count);
        for (uint32_t p = 0; p < setups[0].part_count; p++) {
            assert_int_equal(setups[i].parts[p].node, setups[0].parts[p].node);
            assert_near(setups[i].parts[p].mass / setups[0].parts[p].mass, 1, 0.01);
            assert_vec3_near(setups[i].parts[p].frame.position, setups[0].parts[p].frame.position,
                             1e-3);
        }
        figure_destroy(&subject);
    }
}

TEST(a_pose_survives_the_trip_through_bodies) {
    static const float scales[] = {1, 0.01f, 100, -1};
    for (int i = 0; i < 4; i++) {
        figure subject = figure_demo(scales[i]);
        ossa_ragdoll *ragdoll = create(&subject, NULL);
        ossa_body_state bodies[OSSA_MAX_BODIES], again[OSSA_MAX_BODIES];
        subject.placement.m[0][3] = 3;
        figure_play(&subject, "run", 0.2f);
        ossa_ragdoll_place_bodies(ragdoll, subject.joints, NULL, 0, bodies);

        subject.placement.m[0][3] = -1;
        figure_play(&subject, NULL, 0);
        ossa_ragdoll_write_pose(ragdoll, bodies, &subject.placement, subject.pose, subject.joints);
        figure_check_matrices(&subject, 1e-5 * fmaxf(scales[i], 1));
        ossa_ragdoll_place_bodies(ragdoll, subject.joints, NULL, 0, again);
        for (uint32_t b = 0; b < ossa_ragdoll_body_count(ragdoll); b++) {
            assert_rotation_near(again[b].frame.rotation, bodies[b].frame.rotation, 1e-4);
            // The neck and the shoulders have no bodies, and stay at rest.
            assert_vec3_near(again[b].frame.position, bodies[b].frame.position, 0.02);
        }
        ossa_ragdoll_destroy(ragdoll);
        figure_destroy(&subject);
    }
}

TEST(bodies_have_the_inertia_and_velocities_of_the_textbook) {
    figure subject = figure_chain(3, (ossa_vec3){0, 1, 0});
    ossa_ragdoll_setup setup = two_parts();
    ossa_ragdoll *ragdoll = create(&subject, &setup);
    assert_vec3_near(ossa_ragdoll_body(ragdoll, 0).inertia, ossa_vec3_make(1.16f, 0.2f, 1.04f),
                     1e-5);
    assert_vec3_near(ossa_ragdoll_body(ragdoll, 1).inertia, ossa_vec3_make(1, 1, 1), 1e-5);
    assert_vec3_near(ossa_ragdoll_body(ragdoll, 1).in_parent.position, ossa_vec3_make(0, 0.5f, 0),
                     0);
    assert_vec3_near(ossa_ragdoll_body(ragdoll, 1).in_body.position, ossa_vec3_make(0, -0.5f, 0),
                     0);
    assert_near(ossa_ragdoll_body(ragdoll, 1).holding_torque, 10 * 9.81 * 0.5, 1e-3);

    ossa_body_state bodies[2];
    ossa_ragdoll_place_bodies(ragdoll, subject.joints, NULL, 0, bodies);
    ossa_transform elbow = ossa_pose_joint(subject.pose, 1);
    elbow.rotation = ossa_quat_from_axis_angle((ossa_vec3){1, 0, 0}, 0.02f);
    ossa_pose_set_joint(subject.pose, 1, elbow);
    figure_compose(&subject);
    ossa_ragdoll_place_bodies(ragdoll, subject.joints, bodies, 0.01f, bodies);
    assert_vec3_near(bodies[0].linear_velocity, ossa_vec3_make(0, 0, 0), 0);
    assert_vec3_near(bodies[1].linear_velocity, ossa_vec3_make(0, -0.01f, 1), 1e-3);
    assert_vec3_near(bodies[1].angular_velocity, ossa_vec3_make(2, 0, 0), 1e-3);
    assert_vec3_near(ossa_ragdoll_angles(ragdoll, bodies, 1), ossa_vec3_make(0.02f, 0, 0), 1e-5);
    ossa_ragdoll_destroy(ragdoll);
    figure_destroy(&subject);
}

TEST(the_placement_for_getting_up_is_recovered) {
    figure subject = figure_demo(1);
    ossa_ragdoll *ragdoll = create(&subject, NULL);
    const ossa_matrix fallen = ossa_matrix_from_transform((ossa_transform){
        {4, 2, -7}, ossa_quat_from_axis_angle((ossa_vec3){0, 1, 0}, 2.5f), {1, 1, 1}});
    ossa_body_state bodies[OSSA_MAX_BODIES];
    subject.placement = fallen;
    figure_play(&subject, "get_up", 0);
    ossa_ragdoll_place_bodies(ragdoll, subject.joints, NULL, 0, bodies);

    ossa_matrix found;
    subject.placement = ossa_matrix_identity();
    figure_compose(&subject);
    assert_near(ossa_ragdoll_match_placement(ragdoll, bodies, subject.joints, 2, &found), 0, 1e-4);
    assert_matrix_near(found, fallen, 1e-4);
    figure_play(&subject, "idle", 0);
    assert_true(ossa_ragdoll_match_placement(ragdoll, bodies, subject.joints, 2, &found) > 0.5f);
    ossa_ragdoll_destroy(ragdoll);
    figure_destroy(&subject);
}

TEST(an_edited_setup_is_baked_with_the_model) {
    ossa_scene *scene;
    assert_true(ossa_scene_create(NULL, &scene, NULL) == OSSA_OK);
    ossa_scene_add_joint(scene, "base", OSSA_NONE, (ossa_vec3){0, 0, 0});
    ossa_scene_add_joint(scene, "ball", 0, (ossa_vec3){0, 1, 0});
    ossa_ragdoll_setup setup = two_parts();
    ossa_attachment attachment = ossa_ragdoll_setup_pack(&setup);
    ossa_scene_set_attachment(scene, &attachment);
    figure subject = figure_of_scene(scene);
    ossa_ragdoll *ragdoll = create(&subject, NULL);
    assert_string_equal(ossa_ragdoll_body(ragdoll, 1).name, "ball");
    assert_near(ossa_ragdoll_body(ragdoll, 1).mass, 10, 0);
    ossa_ragdoll_destroy(ragdoll);
    figure_destroy(&subject);
}

TEST(faulty_setups_name_the_part) {
    figure subject = figure_chain(3, (ossa_vec3){0, 1, 0});
    static const char *const messages[] = {
        "no node 9", "has its node", "earlier part", "positive sizes", "mass", "twist", "finite"};
    for (int fault = 0; fault < 7; fault++) {
        ossa_ragdoll_setup setup = two_parts();
        ossa_ragdoll_part *part = &setup.parts[1];
        part->node = fault == 0 ? 9 : fault != 1;
        part->parent = fault == 2;
        part->shape.radius = fault == 3 ? 0 : 1;
        part->mass = fault == 4 ? NAN : 1;
        part->limits.min_twist = fault == 5 ? 3 : 0;
        part->frame.position.x = fault == 6 ? INFINITY : 0;
        ossa_report report = {0};
        ossa_ragdoll *ragdoll;
        assert_int_equal(ossa_ragdoll_create(subject.model, &setup, NULL, &ragdoll, &report),
                         OSSA_ERROR_MALFORMED);
        assert_contains(report.message, "ragdoll.parts[1]");
        assert_contains(report.message, messages[fault]);
    }
    figure_destroy(&subject);
}

TEST(a_bare_skeleton_is_fitted_and_a_point_refused) {
    figure bones = figure_chain(4, (ossa_vec3){0, 1, 0}),
           point = figure_chain(2, (ossa_vec3){0, 0, 0});
    ossa_ragdoll_setup setup;
    ossa_ragdoll_fit_options options = ossa_ragdoll_fit_defaults();
    options.mass = 30;
    assert_int_equal(ossa_ragdoll_fit(bones.model, &options, &setup, NULL), OSSA_OK);
    assert_int_equal(setup.part_count, 3);
    assert_vec3_near(setup.parts[1].frame.position, ossa_vec3_make(0, 1.5f, 0), 0.02);
    assert_near(setup.parts[0].mass + setup.parts[1].mass + setup.parts[2].mass, 30, 1e-3);
    assert_int_equal(ossa_ragdoll_fit(point.model, NULL, &setup, NULL), OSSA_ERROR_ARGUMENT);
    figure_destroy(&bones);
    figure_destroy(&point);
}

TEST(every_allocation_may_fail) {
    figure subject = figure_demo(1);
    ossa_ragdoll *ragdoll = NULL;
    for (size_t fail_at = 1; !ragdoll; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        ossa_allocator allocator = test_allocator(&memory);
        ossa_result result = ossa_ragdoll_create(subject.model, NULL, &allocator, &ragdoll, NULL);
        assert_int_equal(result, ragdoll ? OSSA_OK : OSSA_ERROR_OUT_OF_MEMORY);
        ossa_ragdoll_destroy(ragdoll);
        assert_int_equal(memory.live_count, 0);
    }
    figure_destroy(&subject);
}

// The first bone is stretched to twice its length, and the second is also made 3 times as large.
TEST(bodies_follow_a_clips_bone_scale) {
    figure subject = figure_chain(3, (ossa_vec3){0, 1, 0});
    ossa_ragdoll_setup setup = two_parts();
    ossa_ragdoll *ragdoll = create(&subject, &setup);
    ossa_pose_set_joint(subject.pose, 0, (ossa_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 2, 1}});
    ossa_pose_set_joint(subject.pose, 1, (ossa_transform){{0, 1, 0}, {0, 0, 0, 1}, {3, 1.5f, 3}});
    figure_compose(&subject);
    ossa_body_state bodies[2];
    ossa_ragdoll_place_bodies(ragdoll, subject.joints, NULL, 0, bodies);
    assert_vec3_near(bodies[0].frame.position, ossa_vec3_make(0, 1, 0), 1e-6);
    assert_vec3_near(bodies[1].frame.position, ossa_vec3_make(0, 3.5f, 0), 1e-6);
    assert_vec3_near(ossa_ragdoll_scaled_body(ragdoll, bodies, 0).shape.half_extents,
                     ossa_vec3_make(0.1f, 1, 0.2f), 1e-6);
    ossa_body_info ball = ossa_ragdoll_scaled_body(ragdoll, bodies, 1);
    assert_near(ball.shape.radius, 1.5, 1e-6);
    assert_near(ball.inertia.x, 0.4 * 10 * 1.5 * 1.5, 1e-5);
    assert_vec3_near(ball.in_body.position, ossa_vec3_make(0, -1.5f, 0), 1e-6);
    assert_vec3_near(ball.in_parent.position, ossa_vec3_make(0, 1, 0), 1e-6);
    ossa_ragdoll_write_pose(ragdoll, bodies, NULL, subject.pose, subject.joints);
    assert_vec3_near(figure_position(&subject, 2), ossa_vec3_make(0, 5, 0), 1e-5);
    ossa_ragdoll_destroy(ragdoll);
    figure_destroy(&subject);
}

TEST(a_placement_may_be_far_scaled_and_mirrored) {
    figure subject = figure_demo(0.01f);
    ossa_ragdoll *ragdoll = create(&subject, NULL);
    ossa_body_state plain[OSSA_MAX_BODIES], placed[OSSA_MAX_BODIES];
    figure_play(&subject, "get_up", 1.7f);
    ossa_ragdoll_place_bodies(ragdoll, subject.joints, NULL, 0, plain);
    const uint32_t hand = figure_joint(&subject, "left_hand");
    const ossa_vec3 expected = figure_position(&subject, hand);

    subject.placement =
        ossa_matrix_from_transform((ossa_transform){{0, 0, 0}, {0, 0.6f, 0, 0.8f}, {2, 2, -2}});
    figure_compose(&subject);
    ossa_ragdoll_place_bodies(ragdoll, subject.joints, NULL, 0, placed);
    for (uint32_t b = 0; b < ossa_ragdoll_body_count(ragdoll); b++) {
        assert_vec3_near(placed[b].frame.position,
                         ossa_matrix_apply_point(&subject.placement, plain[b].frame.position),
                         1e-5);
        assert_near(ossa_ragdoll_angles(ragdoll, placed, b).x,
                    ossa_ragdoll_angles(ragdoll, plain, b).x, 1e-4);
    }
    subject.placement.m[0][3] = 1e4f;
    for (uint32_t b = 0; b < ossa_ragdoll_body_count(ragdoll); b++) {
        placed[b].frame.position.x += 1e4f;
    }
    figure_play(&subject, NULL, 0);
    ossa_ragdoll_write_pose(ragdoll, placed, &subject.placement, subject.pose, subject.joints);
    subject.placement = ossa_matrix_identity();
    assert_vec3_near(figure_position(&subject, hand), expected, 3e-4); // half of the last bit
    ossa_ragdoll_destroy(ragdoll);
    figure_destroy(&subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_person_gets_limbs_hinges_and_a_plausible_weight),
        cmocka_unit_test(an_armatures_scale_changes_nothing),
        cmocka_unit_test(a_pose_survives_the_trip_through_bodies),
        cmocka_unit_test(bodies_have_the_inertia_and_velocities_of_the_textbook),
        cmocka_unit_test(the_placement_for_getting_up_is_recovered),
        cmocka_unit_test(an_edited_setup_is_baked_with_the_model),
        cmocka_unit_test(faulty_setups_name_the_part),
        cmocka_unit_test(a_bare_skeleton_is_fitted_and_a_point_refused),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(bodies_follow_a_clips_bone_scale),
        cmocka_unit_test(a_placement_may_be_far_scaled_and_mirrored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
