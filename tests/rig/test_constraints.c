#include "rig/figure.h"
#include <ossa/constraints.h>

// An arm along +X. The twist bone and the sleeve rest turned a quarter about Z, so their own -Y
// lies along it.
enum { SHOULDER, UPPER, LOWER, HAND, TWIST, SLEEVE, CUFF };
static const ossa_vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

static figure make_arm(const ossa_constraint *constraints, uint32_t count) {
    static const uint32_t parents[] = {OSSA_NONE, SHOULDER, UPPER, LOWER, LOWER, SHOULDER, SLEEVE};
    static const char *const names[] = {"shoulder", "upper",  "lower", "hand",
                                        "twist",    "sleeve", "cuff"};
    ossa_scene *scene;
    assert_true(ossa_scene_create(NULL, &scene, NULL) == OSSA_OK);
    for (uint32_t joint = 0; joint <= CUFF; joint++) {
        ossa_scene_add_joint(scene, names[joint], parents[joint],
                             joint == CUFF ? (ossa_vec3){0, -1, 0} : x_axis);
    }
    scene->nodes[TWIST].rest.rotation = ossa_quat_from_axis_angle(z_axis, OSSA_PI / 2);
    scene->nodes[SLEEVE].rest.rotation = scene->nodes[TWIST].rest.rotation;
    ossa_attachment attachment =
        ossa_constraint_setup_pack(&(ossa_constraint_setup){count, constraints});
    ossa_scene_set_attachment(scene, &attachment);
    return figure_of_scene(scene);
}

static void turn(figure *arm, uint32_t joint, ossa_quat rotation) {
    ossa_transform local = ossa_pose_joint(arm->pose, joint);
    local.rotation = rotation;
    ossa_pose_set_joint(arm->pose, joint, local);
}

static void apply(figure *arm, test_report *log) {
    ossa_constraints *constraints;
    assert_ok(ossa_constraints_create(arm->model, NULL, NULL, &constraints, test_report_init(log)),
              &log->report);
    figure_compose(arm);
    ossa_constraints_apply(constraints, arm->pose, arm->joints);
    figure_check_matrices(arm, 1e-5);
    ossa_constraints_destroy(constraints);
}

static ossa_quat turn_from_rest(const figure *arm, uint32_t joint) {
    return ossa_quat_mul(ossa_quat_inverse(ossa_model_joint(arm->model, joint).rest.rotation),
                         ossa_pose_joint(arm->pose, joint).rotation);
}

TEST(a_roll_takes_its_share_of_the_twist_and_none_of_the_swing) {
    test_report log;
    figure arm = make_arm(&(ossa_constraint){TWIST, HAND, OSSA_CONSTRAINT_ROLL, y_axis, 0.25f}, 1);
    turn(&arm, HAND,
         ossa_quat_mul(ossa_quat_from_axis_angle(z_axis, 0.7f),
                       ossa_quat_from_axis_angle(x_axis, 2)));
    apply(&arm, &log);
    assert_rotation_near(turn_from_rest(&arm, TWIST), ossa_quat_from_axis_angle(y_axis, -0.5f),
                         1e-5);
    figure_destroy(&arm);
}

// The aim is listed first, but needs the upper arm where the other constraint puts it.
TEST(an_aim_points_at_its_source_whatever_the_order_and_scale) {
    const ossa_constraint constraints[] = {{SLEEVE, LOWER, OSSA_CONSTRAINT_AIM, {0, -1, 0}, 1},
                                           {UPPER, HAND, OSSA_CONSTRAINT_ROTATION, {0, 0, 0}, 1}};
    test_report log;
    figure arm = make_arm(constraints, 2);
    ossa_pose_set_joint(arm.pose, SHOULDER, (ossa_transform){x_axis, {0, 0, 0, 1}, {-1, 3, 2}});
    turn(&arm, HAND, ossa_quat_from_axis_angle(y_axis, 1));
    apply(&arm, &log);
    assert_rotation_near(turn_from_rest(&arm, UPPER), ossa_quat_from_axis_angle(y_axis, 1), 1e-5);
    assert_vec3_near(figure_position(&arm, CUFF), figure_position(&arm, LOWER), 1e-5);
    assert_int_equal(log.report.warning_count, 0);
    figure_destroy(&arm);
}

TEST(a_circle_is_broken_with_a_warning) {
    const ossa_constraint constraints[] = {{HAND, TWIST, OSSA_CONSTRAINT_ROTATION, {0, 0, 0}, 1},
                                           {TWIST, HAND, OSSA_CONSTRAINT_ROTATION, {0, 0, 0}, 1}};
    test_report log;
    figure arm = make_arm(constraints, 2);
    apply(&arm, &log);
    assert_contains(log.warnings, "\"twist\" depends on itself");
    assert_int_equal(log.report.warning_count, 1);
    figure_destroy(&arm);
}

TEST(faulty_setups_and_failed_allocations_are_reported) {
    const ossa_constraint good = {TWIST, HAND, OSSA_CONSTRAINT_ROLL, y_axis, 1};
    const ossa_constraint faulty[] = {good,
                                      {99, HAND, OSSA_CONSTRAINT_ROLL, y_axis, 1},
                                      {HAND, HAND, OSSA_CONSTRAINT_ROLL, y_axis, 1},
                                      {CUFF, HAND, 3, y_axis, 1},
                                      {CUFF, HAND, OSSA_CONSTRAINT_AIM, {NAN, 0, 0}, 1},
                                      {CUFF, HAND, OSSA_CONSTRAINT_AIM, y_axis, 2}};
    figure arm = make_arm(&good, 1);
    ossa_constraints *made = NULL;
    ossa_report report = {0};
    for (size_t i = 0; i < sizeof faulty / sizeof *faulty; i++) {
        ossa_constraint_setup setup = {2, (const ossa_constraint[]){good, faulty[i]}};
        assert_int_equal(ossa_constraints_create(arm.model, &setup, NULL, &made, &report),
                         OSSA_ERROR_MALFORMED);
        assert_contains(report.message, "constraints[1]");
    }
    for (size_t fail_at = 1; !made; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        ossa_allocator allocator = test_allocator(&memory);
        ossa_result result = ossa_constraints_create(arm.model, NULL, &allocator, &made, &report);
        assert_int_equal(result, made ? OSSA_OK : OSSA_ERROR_OUT_OF_MEMORY);
        ossa_constraints_destroy(made);
        assert_int_equal(memory.live_count, 0);
    }
    figure_destroy(&arm);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_roll_takes_its_share_of_the_twist_and_none_of_the_swing),
        cmocka_unit_test(an_aim_points_at_its_source_whatever_the_order_and_scale),
        cmocka_unit_test(a_circle_is_broken_with_a_warning),
        cmocka_unit_test(faulty_setups_and_failed_allocations_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
