#include "rig/figure.h"
#include <ossa/springs.h>
#include <stdlib.h>
#include <string.h>

// Joint 0 holds a rope of sprung bones, each 0.2 m long, that hangs along -Y.
enum { BONES = 3, TIP = BONES + 1 };
#define BONE_LENGTH 0.2f

typedef struct rope {
    figure body;
    ossa_springs *springs;
    ossa_springs_state *state;
    ossa_springs_options options;
    void *scratch;
} rope;

static ossa_spring_bone hanging_bone(void) {
    ossa_spring_bone bone = ossa_spring_bone_defaults();
    bone.node = 1;
    bone.tail = (ossa_vec3){0, -BONE_LENGTH, 0};
    bone.drag = 0.1f;
    return bone;
}

static rope make_rope(ossa_spring_bone bone, uint32_t count, const ossa_spring_collider *collider) {
    ossa_spring_bone bones[BONES];
    for (uint32_t i = 0; i < count; i++) {
        bones[i] = bone;
        bones[i].node = count - i;
        bones[i].obstacle_count = collider != NULL;
    }
    ossa_spring_setup setup = {count, collider != NULL, collider != NULL,
                               bones, collider,         &(uint32_t){0}};
    rope r = {.body = figure_chain(TIP + 1, bone.tail), .options = ossa_springs_defaults()};
    ossa_report report = {0};
    assert_ok(ossa_springs_create(r.body.model, &setup, NULL, &r.springs, &report), &report);
    r.state = ossa_springs_state_init(r.springs, malloc(ossa_springs_state_size(r.springs)));
    r.scratch = malloc(ossa_springs_scratch_size(r.springs));
    return r;
}

static void destroy(rope *r) {
    free(r->scratch);
    free(r->state);
    ossa_springs_destroy(r->springs);
    figure_destroy(&r->body);
}

// Returns where the tip is, relative to the holder.
static ossa_vec3 update(rope *r, float holder_x, float seconds) {
    r->body.placement.m[0][3] = holder_x;
    figure_play(&r->body, NULL, 0);
    ossa_springs_update(r->springs, &r->options, seconds, r->state, r->body.pose, r->body.joints,
                        r->scratch);
    return ossa_vec3_sub(figure_position(&r->body, TIP), figure_position(&r->body, 0));
}

static float sway(float time) {
    return 0.2f * (1 - cosf(5 * time));
}

// The VRM specification's reference algorithm, for a chain in the XY plane.
TEST(at_sixty_frames_a_second_it_is_the_vrm_algorithm) {
    ossa_spring_bone bone = hanging_bone();
    bone.gravity = (ossa_vec3){0.3f, -0.2f, 0};
    rope r = make_rope(bone, BONES, NULL);
    update(&r, 0, 0);
    double tails[BONES][2], before[BONES][2];
    for (int i = 0; i < BONES; i++) {
        tails[i][0] = before[i][0] = 0;
        tails[i][1] = before[i][1] = -BONE_LENGTH * (i + 2.0);
    }
    for (int frame = 1; frame <= 180; frame++) {
        float x = sway((float)frame / 60);
        update(&r, x, 1.0f / 60);
        double head[2] = {x, -BONE_LENGTH}, axis[2] = {0, -1};
        const double gravity[2] = {bone.gravity.x, bone.gravity.y};
        for (uint32_t i = 0; i < BONES; i++) {
            for (int k = 0; k < 2; k++) {
                axis[k] = tails[i][k] + (tails[i][k] - before[i][k]) * (1 - bone.drag) +
                          (axis[k] * bone.stiffness + gravity[k]) / 60 - head[k];
            }
            double length = hypot(axis[0], axis[1]);
            for (int k = 0; k < 2; k++) {
                axis[k] /= length;
                before[i][k] = tails[i][k];
                head[k] = tails[i][k] = head[k] + axis[k] * BONE_LENGTH;
            }
            assert_vec3_near(figure_position(&r.body, i + 2),
                             ossa_vec3_make((float)head[0], (float)head[1], 0), 1e-4);
        }
    }
    figure_check_matrices(&r.body, 1e-5);
    destroy(&r);
}

static ossa_vec3 tip_after_a_second(int frames, float scale) {
    rope r = make_rope(hanging_bone(), BONES, NULL);
    r.body.placement.m[0][0] = -scale;
    r.body.placement.m[1][1] = r.body.placement.m[2][2] = scale;
    r.options.teleport_distance *= scale;
    ossa_vec3 tip = update(&r, 0, 0);
    for (int frame = 1; frame <= frames; frame++) {
        tip = update(&r, scale * sway((float)frame / (float)frames), 1 / (float)frames);
    }
    destroy(&r);
    return ossa_vec3_scale(tip, 1 / scale);
}

TEST(the_swing_is_the_same_at_any_frame_rate_and_scale) {
    ossa_vec3 expected = tip_after_a_second(60, 1);
    assert_true(fabsf(expected.x) > 0.05f);
    static const int rates[] = {24, 30, 90, 144, 1000};
    for (int i = 0; i < 5; i++) {
        assert_vec3_near(tip_after_a_second(rates[i], 1), expected, rates[i] < 60 ? 0.01 : 0.001);
    }
    assert_vec3_near(tip_after_a_second(60, 0.01f), expected, 1e-4);
    assert_vec3_near(tip_after_a_second(60, 100), expected, 1e-4);
}

TEST(it_settles_after_any_frames_at_all) {
    test_random random = {1};
    rope r = make_rope(hanging_bone(), BONES, NULL);
    static const float frames[] = {0, 1e-9f, 0.003f, 0.1f, 5, -1, NAN, INFINITY};
    for (int round = 0; round < 500; round++) {
        float x = round % 50 == 7 ? NAN : test_random_float(&random, -1.5f, 1.5f);
        ossa_vec3 tip = update(&r, x, frames[test_random_below(&random, 8)]);
        assert_true(isnan(x) || ossa_vec3_length(tip) < 0.8001f);
    }
    for (int round = 0; round < 30; round++) {
        update(&r, 0, 0.2f);
    }
    assert_vec3_near(update(&r, 0, 0.2f), ossa_vec3_make(0, -0.8f, 0), 1e-3);
    destroy(&r);
}

TEST(a_teleport_takes_the_swing_along) {
    rope stays = make_rope(hanging_bone(), BONES, NULL),
         jumps = make_rope(hanging_bone(), BONES, NULL);
    for (int frame = 0; frame < 60; frame++) {
        float x = sway((float)(frame < 20 ? frame : 19) / 60);
        ossa_vec3 expected = update(&stays, x, 1.0f / 60);
        assert_vec3_near(update(&jumps, x + (frame < 25 ? 0.0f : 100.0f), 1.0f / 60), expected,
                         1e-3);
    }
    destroy(&stays);
    destroy(&jumps);
}

TEST(a_center_hides_its_own_movement) {
    ossa_spring_bone bone = hanging_bone();
    bone.center = 0;
    rope r = make_rope(bone, BONES, NULL);
    for (int frame = 0; frame < 40; frame++) {
        assert_vec3_near(update(&r, sway((float)frame / 45), 1.0f / 45),
                         ossa_vec3_make(0, -0.8f, 0), 1e-4);
    }
    destroy(&r);
}

TEST(wind_balances_stiffness_and_weight_blends) {
    rope r = make_rope(hanging_bone(), 1, NULL);
    r.options.wind = (ossa_vec3){1, 0, 0};
    for (int round = 0; round < 20; round++) {
        update(&r, 0, 0.25f);
    }
    for (int halves = 0; halves <= 2; halves++) {
        r.options.weight = (float)halves / 2;
        update(&r, 0, 0.1f);
        assert_rotation_near(
            ossa_pose_joint(r.body.pose, 1).rotation,
            ossa_quat_from_axis_angle((ossa_vec3){0, 0, 1}, r.options.weight * OSSA_PI / 4), 1e-3);
    }
    destroy(&r);
}

TEST(tails_stay_out_of_spheres_and_capsules) {
    for (int is_capsule = 0; is_capsule < 2; is_capsule++) {
        float half = is_capsule ? 0.5f : 0;
        ossa_spring_collider shape = {0, {0.25f, -0.5f, -half}, {0.25f, -0.5f, half}, 0.15f};
        ossa_spring_bone bone = hanging_bone();
        bone.radius = 0.03f;
        bone.gravity = (ossa_vec3){2, 0, 0};
        rope r = make_rope(bone, BONES, &shape);
        float nearest = INFINITY;
        for (int frame = 0; frame < 300; frame++) {
            float x = sway((float)frame / 100);
            update(&r, x, 0.01f);
            for (uint32_t joint = 2; joint <= TIP; joint++) {
                ossa_vec3 tail = figure_position(&r.body, joint);
                nearest = fminf(nearest, hypotf(tail.x - x - 0.25f, tail.y + 0.5f));
            }
        }
        assert_near(nearest, 0.18, 1e-4);
        destroy(&r);
    }
}

TEST(a_copy_of_the_state_replays_exactly) {
    rope r = make_rope(hanging_bone(), BONES, NULL), copy = make_rope(hanging_bone(), BONES, NULL);
    for (int frame = 0; frame < 10; frame++) {
        update(&r, sway((float)frame / 50), 0.02f);
    }
    memcpy(copy.state, r.state, ossa_springs_state_size(r.springs));
    ossa_vec3 expected = update(&r, 0.3f, 0.02f);
    assert_vec3_near(update(&copy, 0.3f, 0.02f), expected, 0);
    destroy(&r);
    destroy(&copy);
}

TEST(faulty_setups_and_failed_allocations_are_reported) {
    figure body = figure_chain(3, (ossa_vec3){0, 1, 0});
    static const char *const messages[] = {"bones[1].node: bones[0] has it",
                                           "bones[1].node: no such", "bones[1].drag",
                                           "bones[1].obstacle_count", "finite"};
    ossa_spring_bone bones[2] = {hanging_bone(), hanging_bone()};
    ossa_spring_setup setup = {.bone_count = 2, .bones = bones};
    ossa_springs *springs;
    ossa_report report = {0};
    for (int fault = 0; fault < 5; fault++) {
        bones[1] = hanging_bone();
        bones[1].node = fault == 0 ? 1 : fault == 1 ? 3 : 2;
        bones[1].drag = fault == 2 ? 2 : 0;
        bones[1].obstacle_count = fault == 3;
        bones[1].stiffness = fault == 4 ? NAN : 1;
        assert_int_equal(ossa_springs_create(body.model, &setup, NULL, &springs, &report),
                         OSSA_ERROR_MALFORMED);
        assert_contains(report.message, messages[fault]);
    }
    setup.bone_count = 1;
    for (size_t fail_at = 1; !springs; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        ossa_allocator allocator = test_allocator(&memory);
        ossa_result result = ossa_springs_create(body.model, &setup, &allocator, &springs, &report);
        assert_int_equal(result, springs ? OSSA_OK : OSSA_ERROR_OUT_OF_MEMORY);
        ossa_springs_destroy(springs);
        assert_int_equal(memory.live_count, 0);
    }
    figure_destroy(&body);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_sixty_frames_a_second_it_is_the_vrm_algorithm),
        cmocka_unit_test(the_swing_is_the_same_at_any_frame_rate_and_scale),
        cmocka_unit_test(it_settles_after_any_frames_at_all),
        cmocka_unit_test(a_teleport_takes_the_swing_along),
        cmocka_unit_test(a_center_hides_its_own_movement),
        cmocka_unit_test(wind_balances_stiffness_and_weight_blends),
        cmocka_unit_test(tails_stay_out_of_spheres_and_capsules),
        cmocka_unit_test(a_copy_of_the_state_replays_exactly),
        cmocka_unit_test(faulty_setups_and_failed_allocations_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
