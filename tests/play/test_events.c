#include "puppet.h"

#include <stdio.h>
#include <string.h>

enum { CAPACITY = 1024 };

static const ossa_event points[] = {{"b", 0.75f, 0, OSSA_EVENT_NOTIFY},
                                    {"a", 0.25f, 0, OSSA_EVENT_NOTIFY},
                                    {"marker", 0.5f, 0, OSSA_EVENT_MARKER}};
static const ossa_event ends[] = {{"start", 0, 0, OSSA_EVENT_NOTIFY},
                                  {"end", 1, 0, OSSA_EVENT_NOTIFY}};
static const ossa_event range[] = {{"r", 0.25f, 0.5f, OSSA_EVENT_NOTIFY}};

// One step, written as "name@offset", with + and - for a range's edges.
static const char *fired_by(const ossa_event *events, uint32_t count, ossa_playhead *head,
                            double seconds) {
    static char text[512];
    ossa_fired_event fired[16];
    ossa_event_buffer buffer = {fired, 16, 0, 0};
    ossa_sweep sweep = ossa_playhead_advance(head, seconds);
    ossa_collect_events(events, count, &sweep, 1, &buffer);
    text[0] = 0;
    for (uint32_t e = 0; e < buffer.count; e++) {
        static const char *const signs[] = {"", "+", "-"};
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%s%s@%g", e ? " " : "", signs[fired[e].edge],
                 fired[e].name, fired[e].offset + 0.0);
    }
    return text;
}

static const char *fired_from_start(const ossa_event *events, uint32_t count, ossa_wrap wrap,
                                    double speed, double seconds) {
    ossa_playhead head = ossa_playhead_make(1, wrap);
    head.speed = speed;
    return fired_by(events, count, &head, seconds);
}

TEST(one_step_fires_every_crossing_in_order) {
    assert_string_equal(fired_from_start(OSSA_LIST(points), OSSA_WRAP_LOOP, 1, 2.5),
                        "a@0.25 b@0.75 a@1.25 b@1.75 a@2.25");
    assert_string_equal(fired_from_start(OSSA_LIST(points), OSSA_WRAP_LOOP, -2, 0.75),
                        "b@0.125 a@0.375 b@0.625");
    assert_string_equal(fired_from_start(OSSA_LIST(points), OSSA_WRAP_PING_PONG, 1, 2.5),
                        "a@0.25 b@0.75 b@1.25 a@1.75 a@2.25");
    assert_string_equal(fired_from_start(OSSA_LIST(points), OSSA_WRAP_CLAMP, 1, 9),
                        "a@0.25 b@0.75");
}

TEST(events_at_the_ends_fire_once_a_lap) {
    assert_string_equal(fired_from_start(OSSA_LIST(ends), OSSA_WRAP_LOOP, 1, 2),
                        "start@0 end@1 start@1 end@2");
    assert_string_equal(fired_from_start(OSSA_LIST(ends), OSSA_WRAP_LOOP, -1, 2),
                        "end@0 start@1 end@1 start@2");
    assert_string_equal(fired_from_start(OSSA_LIST(ends), OSSA_WRAP_PING_PONG, 1, 3.5),
                        "start@0 end@1 start@2 end@3");
    assert_string_equal(fired_from_start(OSSA_LIST(ends), OSSA_WRAP_CLAMP, 1, 3), "start@0 end@1");
}

TEST(a_range_is_entered_from_either_side) {
    assert_string_equal(fired_from_start(OSSA_LIST(range), OSSA_WRAP_LOOP, 1, 1.5),
                        "+r@0.25 -r@0.75 +r@1.25");
    assert_string_equal(fired_from_start(OSSA_LIST(range), OSSA_WRAP_LOOP, -1, 1),
                        "+r@0.25 -r@0.75");
    assert_string_equal(fired_from_start(OSSA_LIST(range), OSSA_WRAP_PING_PONG, 1, 2),
                        "+r@0.25 -r@0.75 +r@1.25 -r@1.75");
}

TEST(standing_on_an_event_or_seeking_past_it_fires_nothing) {
    ossa_playhead head = ossa_playhead_make(1, OSSA_WRAP_LOOP);
    assert_string_equal(fired_by(OSSA_LIST(ends), &head, 0), "");
    assert_string_equal(fired_by(OSSA_LIST(points), &head, 0.25), "a@0.25");
    assert_string_equal(fired_by(OSSA_LIST(points), &head, 0), "");
    assert_string_equal(fired_by(OSSA_LIST(points), &head, 0.125), "");
    ossa_playhead_seek(&head, 0.875);
    assert_string_equal(fired_by(OSSA_LIST(points), &head, 0.125), "");
}

TEST(a_full_buffer_keeps_the_earliest_and_counts_the_rest) {
    ossa_fired_event fired[3];
    ossa_event_buffer buffer = {fired, 3, 0, 0};
    ossa_playhead head = ossa_playhead_make(1, OSSA_WRAP_LOOP);
    ossa_sweep sweep = ossa_playhead_advance(&head, 1e9);
    ossa_collect_events(OSSA_LIST(points), &sweep, 1, &buffer);
    ossa_collect_clip_events(puppet_clip("walk"), &sweep, 0.5f, &buffer);
    assert_int_equal(buffer.count, 3);
    assert_true(buffer.dropped == 4000000000U - 3);
    assert_string_equal(fired[0].name, "left");
    assert_near(fired[0].weight, 0.5, 0);
    assert_ptr_equal(fired[0].clip, puppet_clip("walk"));
    assert_string_equal(fired[1].name, "a");
    assert_string_equal(fired[2].name, "right");

    ossa_event_buffer no_room = {0};
    ossa_collect_events(OSSA_LIST(points), &sweep, 1, &no_room);
    assert_true(no_room.dropped == 2000000000U);
}

TEST(without_weight_only_ranges_fire) {
    ossa_fired_event fired[4];
    ossa_event_buffer buffer = {fired, 4, 0, 0};
    ossa_playhead head = ossa_playhead_make(1, OSSA_WRAP_LOOP);
    ossa_sweep sweep = ossa_playhead_advance(&head, 1);
    ossa_collect_events(OSSA_LIST(points), &sweep, 0, &buffer);
    assert_int_equal(buffer.count, 0);
    ossa_collect_events(OSSA_LIST(range), &sweep, 0, &buffer);
    assert_int_equal(buffer.count, 2);
}

// Plays 8 seconds in steps of up to `longest` sixteenths, which often end right on an event.
static uint32_t play_divided(ossa_playhead head, const ossa_event *events, test_random *random,
                             float longest, ossa_fired_event *fired) {
    uint32_t count = 0;
    for (double now = 0; now < 8;) {
        double step = test_random_float(random, 0, longest);
        step =
            fmin((test_random_below(random, 2) ? floor(now * 16 + step + 1) / 16 - now : step / 16),
                 8 - now);
        ossa_sweep sweep = ossa_playhead_advance(&head, step);
        ossa_event_buffer buffer = {fired + count, CAPACITY - count, 0, 0};
        ossa_collect_events(events, 4, &sweep, 1, &buffer);
        for (uint32_t e = 0; e < buffer.count; e++) {
            fired[count++].offset += now;
        }
        now += step;
    }
    return count;
}

TEST(events_do_not_depend_on_how_time_is_divided) {
    static ossa_fired_event whole[CAPACITY], divided[CAPACITY];
    static const double speeds[] = {1, -1, 0.5, 2, -4, 1.37, -0.61};
    uint32_t total = 0;
    for (uint64_t seed = 1; seed <= 600; seed++) {
        test_random random = {seed};
        float duration = seed % 2 ? 1 : test_random_float(&random, 0.2f, 3);
        const ossa_event events[] = {
            {"end", duration * (float)test_random_below(&random, 2), 0, OSSA_EVENT_NOTIFY},
            {"grid", duration * (float)(1 + test_random_below(&random, 3)) / 4, 0,
             OSSA_EVENT_NOTIFY},
            {"free", test_random_float(&random, 0, duration), 0, OSSA_EVENT_NOTIFY},
            {"range", duration / 8, duration * test_random_float(&random, 0.1f, 0.8f),
             OSSA_EVENT_NOTIFY}};
        ossa_playhead head = ossa_playhead_make(duration, (ossa_wrap)(seed % 3));
        head.speed = speeds[seed % 7];
        ossa_playhead_seek(&head, head.speed < 0 ? duration : 0);
        uint32_t count = play_divided(head, events, &random, 1e9f, whole);
        assert_int_equal(play_divided(head, events, &random, seed % 5 ? 2 : 40, divided), count);
        for (uint32_t e = 0; e < count; e++) {
            assert_ptr_equal(divided[e].name, whole[e].name);
            assert_int_equal(divided[e].edge, whole[e].edge);
            assert_near(divided[e].offset, whole[e].offset, 2e-6);
        }
        total += count;
    }
    assert_true(total > 10000);
}

TEST(edges_pair_up_when_playback_goes_to_and_fro) {
    for (ossa_wrap wrap = OSSA_WRAP_LOOP; wrap <= OSSA_WRAP_CLAMP; wrap++) {
        test_random random = {wrap + 1U};
        ossa_playhead head = ossa_playhead_make(1, wrap);
        bool inside = false;
        for (int step = 0; step < 3000; step++) {
            ossa_fired_event fired[8];
            ossa_event_buffer buffer = {fired, 8, 0, 0};
            ossa_sweep sweep =
                ossa_playhead_step(&head, test_random_below(&random, 25) / 8.0 - 1.5);
            ossa_collect_events(OSSA_LIST(range), &sweep, 1, &buffer);
            for (uint32_t e = 0; e < buffer.count; e++, inside = !inside) {
                assert_int_equal(fired[e].edge, inside ? OSSA_EDGE_END : OSSA_EDGE_BEGIN);
            }
            float from_middle = fabsf(ossa_playhead_time(&head) - 0.5f);
            assert_true(inside ? from_middle <= 0.25f : from_middle >= 0.25f);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_step_fires_every_crossing_in_order),
        cmocka_unit_test(events_at_the_ends_fire_once_a_lap),
        cmocka_unit_test(a_range_is_entered_from_either_side),
        cmocka_unit_test(standing_on_an_event_or_seeking_past_it_fires_nothing),
        cmocka_unit_test(a_full_buffer_keeps_the_earliest_and_counts_the_rest),
        cmocka_unit_test(without_weight_only_ranges_fire),
        cmocka_unit_test(events_do_not_depend_on_how_time_is_divided),
        cmocka_unit_test(edges_pair_up_when_playback_goes_to_and_fro),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
