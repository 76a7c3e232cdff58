#include "demo/demo.h"
#include "rig/figure.h"
#include <ossa/crowd.h>
#include <ossa/stride.h>

#define FRAME (1.0f / 60)

// The walk on the spot.
static void pose_walk(figure *subject, float time) {
    const ossa_clip *clip =
        ossa_model_clip(subject->model, ossa_model_find_clip(subject->model, "walk"));
    figure_play(subject, "walk", fmodf(time, ossa_clip_describe(clip).duration));
    const uint32_t root = figure_joint(subject, "root");
    ossa_pose_set_joint(subject->pose, root, ossa_model_joint(subject->model, root).rest);
    figure_compose(subject);
}

static ossa_vec3 ball_of(const ossa_matrix *joints, const ossa_leg *leg) {
    return ossa_matrix_apply_point(&joints[leg->limb.end], leg->ball);
}

// The mean speed over the ground of a ball that is on it.
typedef struct skating {
    ossa_vec3 last;
    float distance, seconds;
} skating;

static void watch(skating *s, ossa_vec3 ball, bool counts) {
    if (counts && ball.y < 0.004f && s->last.y < 0.004f) {
        s->distance += hypotf(ball.x - s->last.x, ball.z - s->last.z);
        s->seconds += FRAME;
    }
    s->last = ball;
}

static float skate(float armature_scale, ossa_vec3 velocity, bool measured, float weight) {
    figure subject = figure_demo(armature_scale);
    ossa_legs legs;
    assert_int_equal(ossa_find_legs(subject.model, NULL, &legs, NULL), OSSA_OK);
    ossa_stride_options options = ossa_stride_defaults();
    options.legs = &legs;
    options.chest = figure_joint(&subject, "chest");
    options.velocity = velocity;
    options.clip_velocity.z = measured ? 0 : DEMO_WALK_SPEED;
    options.weight = weight;
    ossa_stride_state memory = {0};
    skating feet = {{0, 1, 0}, 0, 0};
    for (int frame = 0; frame < 180; frame++) {
        const float time = (float)frame * FRAME;
        subject.placement = ossa_matrix_from_transform(
            (ossa_transform){ossa_vec3_scale(velocity, time), {0, 0, 0, 1}, {1, 1, 1}});
        pose_walk(&subject, time);
        const figure posed = subject;
        ossa_warp_stride(subject.model, &options, FRAME, &memory, subject.pose);
        figure_compose(&subject);
        const ossa_vec3 ball = ball_of(subject.joints, &legs.legs[0]),
                        was = ball_of(posed.joints, &legs.legs[0]);
        assert_near(ball.y, was.y, was.y < 0.004f ? 0.005 : 0.1);
        assert_near(figure_angle(ossa_matrix_column(&subject.joints[options.chest], 2),
                                 ossa_matrix_column(&posed.joints[options.chest], 2)),
                    0, 1e-3);
        watch(&feet, ball, frame > 60);
    }
    figure_destroy(&subject);
    assert_true(feet.seconds > 0.3f);
    return feet.distance / feet.seconds;
}

TEST(planted_feet_stay_still_at_any_speed_and_direction) {
    static const float headings[] = {0, 0, 0.7f, -1.5f, 2.3f, OSSA_PI},
                       strides[] = {0.4f, 1.5f, 1, 0.8f, 0.7f, 0.7f};
    for (int i = 0; i < 6; i++) {
        ossa_vec3 velocity = ossa_vec3_scale((ossa_vec3){sinf(headings[i]), 0, cosf(headings[i])},
                                             strides[i] * DEMO_WALK_SPEED);
        float plain = skate(1, velocity, false, 0), given = skate(0.01f, velocity, false, 1),
              measured = skate(1, velocity, true, 1);
        print_message("skating in m/s: %.3f unwarped, %.3f, and %.3f in place\n", (double)plain,
                      (double)given, (double)measured);
        assert_true(plain > 0.5f && given < plain / 10 && measured < plain / 10);
    }
}

TEST(a_clip_that_stands_or_already_agrees_is_left_alone) {
    figure subject = figure_demo(1);
    ossa_legs legs;
    assert_int_equal(ossa_find_legs(subject.model, NULL, &legs, NULL), OSSA_OK);
    ossa_stride_options options = ossa_stride_defaults();
    options.legs = &legs;
    options.chest = figure_joint(&subject, "chest");
    for (int walks = 0; walks < 2; walks++) {
        ossa_stride_state memory = {0};
        options.velocity = walks ? (ossa_vec3){0, 0, DEMO_WALK_SPEED} : (ossa_vec3){2, 0, 0};
        options.clip_velocity.z = walks ? DEMO_WALK_SPEED : 0;
        for (int frame = 0; frame < 30; frame++) {
            figure_play(&subject, "idle", (float)frame / 30);
            if (walks) {
                pose_walk(&subject, (float)frame / 30);
            }
            ossa_warp_stride(subject.model, &options, 1.0f / 30, &memory, subject.pose);
            figure_check_matrices(&subject, 3e-3);
        }
    }
    figure_destroy(&subject);
}

// It faces +X, and is driven along the world's +Z: to its right.
TEST(a_driven_character_travels_as_told_without_skating) {
    figure subject = figure_demo(1);
    ossa_legs legs;
    assert_int_equal(ossa_find_legs(subject.model, NULL, &legs, NULL), OSSA_OK);
    ossa_character_options options = ossa_character_defaults();
    options.root_joint = "root";
    options.driven = true;
    ossa_character *hero;
    ossa_report report = {0};
    assert_ok(ossa_character_create(subject.model, &options, &hero, &report), &report);
    ossa_character_teleport(
        hero, (ossa_transform){{0, 0, 0},
                               ossa_quat_from_axis_angle((ossa_vec3){0, 1, 0}, OSSA_PI / 2),
                               {1, 1, 1}});
    assert_true(ossa_character_play(hero, "walk", NULL) &&
                ossa_character_drive(hero, (ossa_vec3){0.5f, 0, 0.7f}, 1));
    skating feet = {{0, 1, 0}, 0, 0};
    for (int frame = 0; frame < 180; frame++) {
        ossa_character_update(hero, FRAME);
        watch(&feet, ball_of(ossa_character_joints(hero), &legs.legs[1]), frame > 60);
    }
    assert_vec3_near(ossa_character_placement(hero).translation, ossa_vec3_make(1.5f, 0, 2.1f),
                     1e-3);
    assert_true(feet.seconds > 0.3f && feet.distance / feet.seconds < 0.05f);
    ossa_character_destroy(hero);
    figure_destroy(&subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_feet_stay_still_at_any_speed_and_direction),
        cmocka_unit_test(a_clip_that_stands_or_already_agrees_is_left_alone),
        cmocka_unit_test(a_driven_character_travels_as_told_without_skating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
