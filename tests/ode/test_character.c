#include "demo/demo.h"
#include "rig/figure.h"
#include <ode/ode.h>
#include <ossa/ode.h>

// As `ossa ragdoll` steps.
enum { STEPS_A_FRAME = 8 };
#define FRAME (1.0f / 60)
#define STEP (FRAME / STEPS_A_FRAME)

// The demo character on a floor.
typedef struct stage {
    figure body;
    ossa_ragdoll *ragdoll;
    dWorldID world;
    dSpaceID space;
    dJointGroupID contacts;
    ossa_ode_character *character;
    ossa_body_state bodies[OSSA_MAX_BODIES];
    float time;
} stage;

static void open_stage(stage *s, const char *clip, float armature_scale) {
    ossa_report report = {0};
    *s = (stage){.body = figure_demo(armature_scale),
                 .world = dWorldCreate(),
                 .space = dSimpleSpaceCreate(NULL),
                 .contacts = dJointGroupCreate(0)};
    dRandSetSeed(0);
    dWorldSetGravity(s->world, 0, -9.81, 0);
    dWorldSetQuickStepNumIterations(s->world, 30);
    dCreatePlane(s->space, 0, 1, 0, 0);
    figure_play(&s->body, clip, 0);
    assert_ok(ossa_ragdoll_create(s->body.model, NULL, NULL, &s->ragdoll, &report), &report);
    assert_ok(ossa_ode_character_create(s->ragdoll, s->world, s->space, s->body.joints, NULL,
                                        &s->character, &report),
              &report);
}

static void close_stage(stage *s) {
    ossa_ode_character_destroy(s->character);
    dJointGroupDestroy(s->contacts);
    dSpaceDestroy(s->space);
    dWorldDestroy(s->world);
    ossa_ragdoll_destroy(s->ragdoll);
    figure_destroy(&s->body);
}

// With no clip, the animation stands still.
static void run(stage *s, const char *clip, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        if (clip) {
            s->time += FRAME;
            figure_play(&s->body, clip, s->time);
        }
        ossa_ode_follow(s->character, s->body.joints, FRAME);
        for (int step = 0; step < STEPS_A_FRAME; step++) {
            ossa_ode_prepare_step(s->character, STEP);
            ossa_ode_add_contacts(s->world, s->space, s->contacts, &s->character, 1, 0.8f);
            dWorldQuickStep(s->world, STEP);
            dJointGroupEmpty(s->contacts);
        }
    }
    ossa_ode_read_bodies(s->character, s->bodies);
}

static uint32_t body_of(const stage *s, const char *name) {
    return ossa_ragdoll_body_of_joint(s->ragdoll, figure_joint(&s->body, name));
}

// Metres from a body to where the animation has it.
static float lag_of(const stage *s, uint32_t body) {
    ossa_body_state animated[OSSA_MAX_BODIES];
    ossa_ragdoll_place_bodies(s->ragdoll, s->body.joints, NULL, 0, animated);
    return ossa_vec3_distance(animated[body].frame.position, s->bodies[body].frame.position);
}

static ossa_vec3 mean_velocity(const stage *s) {
    ossa_vec3 mean = {0, 0, 0};
    float total = 0;
    for (uint32_t b = 0; b < ossa_ragdoll_body_count(s->ragdoll); b++) {
        float mass = ossa_ragdoll_body(s->ragdoll, b).mass;
        total += mass;
        mean = ossa_vec3_lerp(mean, s->bodies[b].linear_velocity, mass / total);
    }
    return mean;
}

TEST(proxies_follow_the_clip_and_push_things) {
    stage s;
    open_stage(&s, "walk", 1);
    dBodyID ball = dBodyCreate(s.world);
    dBodySetPosition(ball, 0, 0.25, 0.8);
    dGeomSetBody(dCreateSphere(s.space, 0.25), ball);
    for (int frame = 0; frame < 59; frame++) {
        run(&s, "walk", 1);
        for (uint32_t b = 0; b < ossa_ragdoll_body_count(s.ragdoll); b++) {
            assert_near(lag_of(&s, b), 0, 1e-4);
        }
    }
    assert_true(dBodyGetPosition(ball)[2] > 1.3);
    close_stage(&s);
}

TEST(a_ray_names_the_bone) {
    stage s;
    open_stage(&s, NULL, 0.01f);
    const ossa_vec3 back = {0, 0, -2};
    ossa_body_hit hit;
    assert_true(ossa_ode_cast_ray(s.character, (ossa_vec3){0.085f, 0.3f, 5}, back, 9, &hit));
    assert_string_equal(hit.name, "left_lower_leg");
    assert_near(hit.distance, 4.95, 0.02);
    assert_vec3_near(hit.normal, ossa_vec3_make(0, 0, 1), 0.2);
    assert_true(
        ossa_ode_cast_ray(s.character, (ossa_vec3){-5, 0.7f, 0}, (ossa_vec3){1, 0, 0}, 9, &hit));
    assert_string_equal(hit.name, "right_upper_leg");
    dGeomID geom = dBodyGetFirstGeom(ossa_ode_body(s.character, hit.body));
    assert_int_equal(ossa_ode_body_of_geom(s.character, geom), hit.body);

    assert_false(ossa_ode_cast_ray(s.character, (ossa_vec3){0, 0.3f, 5}, back, 9, &hit));
    assert_false(ossa_ode_cast_ray(s.character, (ossa_vec3){0.085f, 0.3f, 5}, back, 4, &hit));
    assert_false(ossa_ode_cast_ray(s.character, (ossa_vec3){NAN, 0.3f, 5}, back, 9, &hit));
    close_stage(&s);
}

TEST(the_hand_over_keeps_each_limbs_velocity) {
    stage s;
    open_stage(&s, "run", 1);
    s.body.placement.m[1][3] = 5;
    figure_compose(&s.body);
    ossa_ode_teleport(s.character, s.body.joints);
    run(&s, "run", 9);
    uint32_t foot = body_of(&s, "right_foot"), joint = figure_joint(&s.body, "right_foot");
    ossa_vec3 from = figure_position(&s.body, joint);
    run(&s, "run", 1);
    ossa_vec3 swing = ossa_vec3_scale(ossa_vec3_sub(figure_position(&s.body, joint), from), 60);
    ossa_vec3 whole = mean_velocity(&s);
    assert_near(whole.z, DEMO_RUN_SPEED, 0.4);
    assert_true(swing.z > whole.z + 1);

    ossa_ode_release(s.character, OSSA_NONE, 0);
    run(&s, NULL, 1);
    assert_near(s.bodies[foot].linear_velocity.z, swing.z, 0.2 * swing.z);
    run(&s, NULL, 29);
    assert_vec3_near(mean_velocity(&s), ossa_vec3_add(whole, (ossa_vec3){0, -9.81f / 2, 0}), 0.01);
    close_stage(&s);
}

TEST(a_fall_keeps_joints_and_limits_and_ends_asleep) {
    stage s;
    open_stage(&s, "run", 100);
    run(&s, "run", 12);
    ossa_ode_release(s.character, OSSA_NONE, 0);
    run(&s, NULL, 10); // the clip bends the toes past their limit, which closes in on them
    for (int frame = 10; frame < 300; frame++) {
        run(&s, NULL, 1);
        for (uint32_t b = 1; b < ossa_ragdoll_body_count(s.ragdoll); b++) {
            ossa_body_info info = ossa_ragdoll_body(s.ragdoll, b);
            ossa_frame own = s.bodies[b].frame, above = s.bodies[info.parent].frame;
            assert_vec3_near(
                ossa_vec3_add(own.position, ossa_quat_rotate(own.rotation, info.in_body.position)),
                ossa_vec3_add(above.position,
                              ossa_quat_rotate(above.rotation, info.in_parent.position)),
                0.03);
            ossa_vec3 angles = ossa_ragdoll_angles(s.ragdoll, s.bodies, b);
            const float give = 0.15f;
            assert_true(angles.x > info.limits.min_twist - give &&
                        angles.x < info.limits.max_twist + give);
            assert_true(hypotf(angles.y / (info.limits.max_swing_y + give),
                               angles.z / (info.limits.max_swing_z + give)) < 1);
            assert_true(own.position.y > 0);
        }
    }
    uint32_t head = body_of(&s, "head");
    assert_true(s.bodies[head].frame.position.y < 0.3f);
    assert_true(ossa_ode_is_still(s.character));
    assert_false(dBodyIsEnabled(ossa_ode_body(s.character, head)));

    ossa_vec3 asleep = s.bodies[head].frame.position;
    ossa_ode_push(s.character, head, asleep, (ossa_vec3){0, 40, 0});
    run(&s, NULL, 6);
    assert_true(s.bodies[head].frame.position.y > asleep.y + 0.05f);
    assert_false(ossa_ode_is_still(s.character));
    close_stage(&s);
}

TEST(a_limp_arm_hangs_from_an_animated_body) {
    stage s;
    open_stage(&s, "wave", 1);
    uint32_t arm = body_of(&s, "right_upper_arm"), hand = body_of(&s, "right_hand");
    ossa_ode_release(s.character, arm, 0);
    run(&s, "wave", 110);
    assert_true(figure_position(&s.body, figure_joint(&s.body, "right_hand")).y > 1.4f);
    assert_true(s.bodies[hand].frame.position.y < 1);
    assert_near(lag_of(&s, body_of(&s, "left_hand")), 0, 1e-4);

    ossa_ode_animate(s.character, OSSA_NONE);
    run(&s, "wave", 1);
    assert_near(lag_of(&s, hand), 0, 1e-4);
    close_stage(&s);
}

TEST(motors_follow_the_clip_and_recover_from_a_blow) {
    stage s;
    open_stage(&s, "wave", 1);
    uint32_t hand = body_of(&s, "right_hand"), head = body_of(&s, "head");
    ossa_ode_release(s.character, body_of(&s, "spine"), 5);
    for (int frame = 0; frame < 40; frame++) {
        run(&s, "wave", 1);
        assert_near(lag_of(&s, hand), 0, 0.05);
    }
    ossa_ode_push(s.character, head, s.bodies[head].frame.position, (ossa_vec3){0, 0, -60});
    run(&s, "wave", 4);
    assert_true(lag_of(&s, head) > 0.03f);
    run(&s, "wave", 50);
    assert_near(lag_of(&s, head), 0, 0.01);
    close_stage(&s);
}

TEST(numbers_that_are_not_finite_never_reach_ode) {
    stage s;
    open_stage(&s, NULL, 1);
    ossa_ode_release(s.character, body_of(&s, "spine"), NAN);
    ossa_ode_release(s.character, 1000, 1);
    ossa_ode_push(s.character, body_of(&s, "head"), (ossa_vec3){0, 0, 0},
                  (ossa_vec3){INFINITY, 0, 0});
    ossa_ode_prepare_step(s.character, NAN);
    s.body.placement.m[0][3] = NAN;
    figure_compose(&s.body);
    ossa_ode_teleport(s.character, s.body.joints);
    run(&s, NULL, 5);
    assert_near(s.bodies[body_of(&s, "head")].frame.position.y, 1.6, 0.2);

    ossa_ode_character *other;
    assert_int_equal(
        ossa_ode_character_create(s.ragdoll, s.world, s.space, s.body.joints, NULL, &other, NULL),
        OSSA_ERROR_ARGUMENT);
    close_stage(&s);
}

TEST(a_bone_that_grows_is_hit_where_it_is) {
    stage s;
    open_stage(&s, NULL, 1);
    const ossa_vec3 above = {0, 5, 0}, down = {0, -1, 0};
    const uint32_t head = figure_joint(&s.body, "head");
    const float neck = figure_position(&s.body, head).y;
    ossa_body_hit before, after;
    assert_true(ossa_ode_cast_ray(s.character, above, down, 9, &before));
    ossa_transform local = ossa_pose_joint(s.body.pose, head);
    local.scale = (ossa_vec3){3, 3, 3};
    ossa_pose_set_joint(s.body.pose, head, local);
    figure_compose(&s.body);
    run(&s, NULL, 2);
    assert_true(ossa_ode_cast_ray(s.character, above, down, 9, &after));
    assert_near(after.point.y - neck, 3 * (before.point.y - neck), 0.01);
    assert_near(lag_of(&s, after.body), 0, 1e-4);
    close_stage(&s);
}

TEST(ten_kilometres_out_a_ragdoll_settles_and_can_be_shifted_home) {
    stage s;
    open_stage(&s, "walk", 1);
    s.body.placement.m[0][3] = 1e4f;
    figure_compose(&s.body);
    ossa_ode_teleport(s.character, s.body.joints);
    ossa_ode_release(s.character, OSSA_NONE, 0);
    for (int frame = 0; frame < 400 && !ossa_ode_is_still(s.character); frame++) {
        run(&s, NULL, 1);
    }
    assert_true(ossa_ode_is_still(s.character));
    const ossa_vec3 hips = s.bodies[0].frame.position, home = {-1e4f, 0, 0};
    ossa_ode_shift_origin(s.character, home);
    s.body.placement.m[0][3] = 0;
    figure_compose(&s.body);
    run(&s, NULL, 5);
    assert_true(ossa_ode_is_still(s.character));
    assert_vec3_near(s.bodies[0].frame.position, ossa_vec3_add(hips, home), 2e-3);
    close_stage(&s);
}

TEST(things_within_a_nested_space_touch_each_other) {
    stage s;
    open_stage(&s, NULL, 1);
    dSpaceID room = dHashSpaceCreate(dSimpleSpaceCreate(s.space));
    dGeomSetPosition(dCreateBox(room, 1, 2, 1), 5, 1, 0);
    dBodyID ball = dBodyCreate(s.world);
    dBodySetPosition(ball, 5, 2.3, 0);
    dGeomSetBody(dCreateSphere(room, 0.25), ball);
    run(&s, NULL, 40);
    assert_near(dBodyGetPosition(ball)[1], 2.25, 0.01);
    close_stage(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bone_that_grows_is_hit_where_it_is),
        cmocka_unit_test(ten_kilometres_out_a_ragdoll_settles_and_can_be_shifted_home),
        cmocka_unit_test(proxies_follow_the_clip_and_push_things),
        cmocka_unit_test(a_ray_names_the_bone),
        cmocka_unit_test(things_within_a_nested_space_touch_each_other),
        cmocka_unit_test(the_hand_over_keeps_each_limbs_velocity),
        cmocka_unit_test(a_fall_keeps_joints_and_limits_and_ends_asleep),
        cmocka_unit_test(a_limp_arm_hangs_from_an_animated_body),
        cmocka_unit_test(motors_follow_the_clip_and_recover_from_a_blow),
        cmocka_unit_test(numbers_that_are_not_finite_never_reach_ode),
    };
    dInitODE2(0);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    dCloseODE();
    return failed;
}
