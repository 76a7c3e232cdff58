// Posing a character now and then.
#include "puppet.h"

#include <ossa/pacer.h>

// Each key holds multiples of its own time, so the right blend is those of the frame's time.
TEST(a_paced_character_neither_lags_nor_jumps) {
    enum { FLOATS = 21 };
    ossa_context contexts[TEST_MAX_CONTEXTS];
    uint32_t context_count = test_contexts(contexts);
    for (uint32_t seed = 1; seed <= 40; seed++) {
        test_random random = {seed};
        ossa_pacer pacer = ossa_pacer_make(seed);
        float keys[2][FLOATS], blended[FLOATS];
        for (int i = 0; i < FLOATS; i++) {
            keys[0][i] = keys[1][i] = NAN;
        }
        double now = 0, played = 0, interval = 0.1;
        for (int frame = 0; frame < 200; frame++) {
            double seconds = test_random_below(&random, 4) * (frame % 50 == 7 ? 0.3 : 0.01);
            interval = frame % 20 == 19 ? test_random_below(&random, 4) / 8.0 : interval;
            now += seconds;
            ossa_pace pace = ossa_pacer_step(&pacer, seconds, interval);
            played += pace.seconds;
            for (int i = 0; pace.is_due && i < FLOATS; i++) {
                keys[pace.key][i] = (float)(played * (i + 1));
            }
            assert_true(!pace.is_due || played - now <= interval + 1e-9);
            ossa_pacer_blend(&contexts[seed % context_count], &pacer, keys[0], keys[1],
                             sizeof blended, blended);
            for (int i = 0; i < FLOATS; i++) {
                assert_near(blended[i] / (float)(i + 1), now, 5e-6);
            }
        }
    }
}

TEST(a_crowds_updates_are_spread_over_the_frames) {
    static ossa_pacer pacers[1000];
    for (uint32_t c = 0; c < 1000; c++) {
        pacers[c] = ossa_pacer_make(c);
    }
    for (int frame = 0; frame < 40; frame++) {
        int due = 0;
        for (uint32_t c = 0; c < 1000; c++) {
            due += ossa_pacer_step(&pacers[c], 1.0 / 60, frame < 10 ? NAN : 4.0 / 60).is_due;
        }
        assert_near(due, frame <= 10 ? 1000 : 250, frame <= 10 ? 0 : 5);
    }
}

TEST(triggers_between_two_keys_stay_apart) {
    const ossa_condition_source go[] = {{.parameter = "go"}};
    const ossa_state_source states[] = {{"hit", .motion.clip = "one", .on_enter = "hit"}};
    const ossa_transition_source again[] = {{NULL, "hit", OSSA_LIST(go), .restart = true}};
    actor *a = actor_of_layer((ossa_layer_source){.states = OSSA_LIST(states), OSSA_LIST(again)});
    ossa_pacer pacer = ossa_pacer_make(3);
    for (int frame = 0; frame < 120; frame++) {
        if (frame >= 30 && frame < 90 && frame % 3 == 0) {
            actor_advance(a, ossa_pacer_catch_up(&pacer));
            actor_set(a, "go", 1);
        }
        ossa_pace pace = ossa_pacer_step(&pacer, 1.0 / 60, 0.2);
        actor_advance(a, pace.seconds);
        assert_near(a->now - pacer.now, 0.1, 0.1 + 1e-5);
    }
    assert_int_equal(a->event_count, 21);
    for (uint32_t e = 2; e < a->event_count; e++) {
        assert_near(a->events[e].offset - a->events[e - 1].offset, 0.05, 1e-5);
    }
    actor_destroy(a);
}

// The arc has a radius of 2, and turns by a quarter in a second.
TEST(each_frame_gets_its_own_share_of_the_travel) {
    for (uint32_t seed = 1; seed <= 20; seed++) {
        test_random random = {seed};
        actor *a = actor_without_graph(NULL);
        ossa_animator_fade_to_clip(a->graph, a->animator, 0, actor_clip(a, "arc"), NULL);
        ossa_pacer pacer = ossa_pacer_make(seed);
        ossa_motion shown = {0};
        for (int frame = 0; frame < 100; frame++) {
            a->travel = (ossa_motion){0};
            actor_advance(a, test_random_below(&random, 3) ? 0 : ossa_pacer_catch_up(&pacer));
            double interval = test_random_below(&random, 3) * 0.1;
            actor_advance(
                a, ossa_pacer_step(&pacer, test_random_float(&random, 0, 0.04f), interval).seconds);
            shown = ossa_motion_then(shown, ossa_pacer_travel(&pacer, a->travel));
            float angle = (float)pacer.now * OSSA_PI / 2;
            assert_vec3_near(shown.translation,
                             ((ossa_vec3){2 - 2 * cosf(angle), 0, 2 * sinf(angle)}), 2e-3);
        }
        actor_destroy(a);
    }
}

static ossa_matrix turned_at(float yaw, float x) {
    return ossa_matrix_from_transform((ossa_transform){
        {x, 0, 0}, ossa_quat_from_axis_angle((ossa_vec3){0, 1, 0}, yaw), {1, 1, 1}});
}

TEST(a_teleport_or_a_half_turn_neither_slides_nor_collapses) {
    ossa_context contexts[TEST_MAX_CONTEXTS];
    for (uint32_t c = test_contexts(contexts); c-- > 0;) {
        ossa_pacer pacer = ossa_pacer_make(0);
        ossa_matrix keys[2], shown, far_away = turned_at(OSSA_PI, 100);
        keys[ossa_pacer_step(&pacer, 0.2, 0.2).key] = turned_at(0, 0);
        ossa_pace pace = ossa_pacer_step(&pacer, 0.08, 0.2);
        keys[pace.key] = turned_at(0, 1);
        ossa_pacer_blend_matrices(&contexts[c], &pacer, keys, keys + 1, 1, &far_away, &shown);
        assert_matrix_near(shown, turned_at(OSSA_PI, 99.6f), 1e-4);

        keys[pace.key] = turned_at(OSSA_PI, 1); // the clip itself spins
        ossa_pacer_blend_matrices(&contexts[c], &pacer, keys, keys + 1, 1, NULL, &shown);
        assert_matrix_near(shown, turned_at(0, 0), 0);

        ossa_pacer_cut(&pacer);
        assert_true(ossa_pacer_step(&pacer, 0.01, 0.2).is_due);
        assert_near(ossa_pacer_progress(&pacer), 1, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paced_character_neither_lags_nor_jumps),
        cmocka_unit_test(a_crowds_updates_are_spread_over_the_frames),
        cmocka_unit_test(triggers_between_two_keys_stay_apart),
        cmocka_unit_test(each_frame_gets_its_own_share_of_the_travel),
        cmocka_unit_test(a_teleport_or_a_half_turn_neither_slides_nor_collapses),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
