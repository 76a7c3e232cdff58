// Snapshots, and following them over a bad link.
#include "character/cast.h"

#include <string.h>

enum { FRAMES = 900, FRAMES_A_SNAPSHOT = 3, DELAY_FRAMES = 12 };

static ossa_character *create(void) {
    ossa_character_options options = ossa_character_defaults();
    options.graph = &cast.program;
    return cast_character(cast.model, &options);
}

static void give_input(ossa_character *hero, uint32_t frame) {
    static const float speeds[] = {1.3f, 3.4f, 0, 2, 0.1f};
    ossa_character_set(hero, "speed", frame + 100 < FRAMES ? speeds[frame / 70 % 5] : 0);
    ossa_character_look_at(hero, (ossa_vec3){5, 1, 40}, (float)(frame / 200 % 2));
    if (frame % 230 == 50) {
        ossa_character_set(hero, "wave", 1);
    }
    if (frame % 310 == 140) {
        ossa_character_play_once(hero, "run", frame < 300 ? "chest" : NULL, NULL);
    }
}

static float furthest_joint(const ossa_matrix *a, const ossa_matrix *b) {
    float furthest = 0;
    for (uint32_t j = 0; j < ossa_model_joint_count(cast.model); j++) {
        furthest = fmaxf(furthest, ossa_vec3_distance(ossa_matrix_column(&a[j], 3),
                                                      ossa_matrix_column(&b[j], 3)));
    }
    return furthest;
}

TEST(a_late_joiner_is_within_a_centimetre_and_stays_there) {
    ossa_character *hero = create(), *joiner = create();
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        give_input(hero, frame);
        if (frame % 10 == 0) {
            uint8_t bytes[64];
            size_t size = ossa_character_snapshot(hero, bytes, sizeof bytes);
            assert_true(size <= sizeof bytes);
            ossa_character_place(joiner, ossa_character_placement(hero));
            assert_int_equal(ossa_character_load_snapshot(joiner, bytes, size, NULL), OSSA_OK);
        } else {
            give_input(joiner, frame);
        }
        cast_run(hero, 1);
        cast_run(joiner, 1);
        assert_true(furthest_joint(ossa_character_joints(hero), ossa_character_joints(joiner)) <
                    0.01f);
    }
    ossa_character_destroy(joiner);
    ossa_character_destroy(hero);
}

TEST(a_snapshot_of_another_graph_is_refused) {
    ossa_character *hero = create(), *other = cast_character(cast.model, NULL);
    uint8_t bytes[64];
    size_t size = ossa_character_snapshot(hero, bytes, sizeof bytes);
    ossa_report report = {0};
    assert_int_equal(ossa_character_load_snapshot(other, bytes, size, &report),
                     OSSA_ERROR_MALFORMED);
    assert_contains(report.message, "another graph");
    assert_true(ossa_character_fingerprint(hero) != ossa_character_fingerprint(other));
    ossa_character_destroy(other);
    ossa_character_destroy(hero);
}

typedef struct packet {
    uint8_t bytes[64];
    size_t size;
    ossa_transform placement;
    uint32_t arrivals[2]; // frames; it may come twice
} packet;

static struct {
    packet packets[FRAMES / FRAMES_A_SNAPSHOT];
    ossa_matrix joints[FRAMES][32];
    char events[4096];
} sent;

static void note_events(const ossa_character *character, char *list) {
    ossa_event_buffer fired = ossa_character_events(character);
    assert_int_equal(fired.dropped, 0);
    for (const ossa_fired_event *e = fired.events; e < fired.events + fired.count; e++) {
        if (e->heaviest) {
            const char mark[] = {e->name[0], (char)('0' + e->edge), (char)('0' + e->one_shot), 0};
            memcpy(list + strlen(list), mark, sizeof mark);
        }
    }
}

// Each packet takes from 6 frames to 6 + `jitter`. One in ten comes twice.
static void run_server(uint32_t loss_percent, uint32_t jitter) {
    test_random random = {7};
    ossa_character *hero = create();
    memset(&sent, 0, sizeof sent);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        give_input(hero, frame);
        cast_run(hero, 1);
        note_events(hero, sent.events);
        memcpy(sent.joints[frame], ossa_character_joints(hero),
               ossa_model_joint_count(cast.model) * sizeof(ossa_matrix));
        packet *p = &sent.packets[frame / FRAMES_A_SNAPSHOT];
        if (frame % FRAMES_A_SNAPSHOT == 0 && test_random_below(&random, 100) >= loss_percent) {
            p->size = ossa_character_snapshot(hero, p->bytes, sizeof p->bytes);
            p->placement = ossa_character_placement(hero);
            p->arrivals[0] = frame + 6 + test_random_below(&random, jitter + 1);
            p->arrivals[1] = test_random_below(&random, 10) ? 0 : p->arrivals[0] + 5;
        }
    }
    ossa_character_destroy(hero);
}

typedef struct outcome {
    float worst_error, worst_move; // metres
} outcome;

static outcome run_client(void) {
    static char events[4096];
    events[0] = 0;
    ossa_character *replica = create();
    ossa_history *history;
    assert_int_equal(ossa_history_create(replica, NULL, &history, NULL), OSSA_OK);
    outcome seen = {0};
    ossa_matrix before[32];
    bool has_shown = false;
    for (uint32_t frame = 1; frame < FRAMES; frame++) {
        for (uint32_t i = 0; i < FRAMES / FRAMES_A_SNAPSHOT; i++) {
            const packet *p = &sent.packets[i];
            if (p->arrivals[0] == frame || p->arrivals[1] == frame) {
                assert_int_equal(ossa_history_add(history, replica, i * FRAMES_A_SNAPSHOT * FRAME,
                                                  p->placement, p->bytes, p->size, NULL),
                                 OSSA_OK);
            }
        }
        if (!ossa_history_play(history, replica, ((double)frame - DELAY_FRAMES) * FRAME)) {
            continue;
        }
        note_events(replica, events);
        const ossa_matrix *joints = ossa_character_joints(replica);
        if (frame >= DELAY_FRAMES) {
            seen.worst_error =
                fmaxf(seen.worst_error, furthest_joint(joints, sent.joints[frame - DELAY_FRAMES]));
        }
        seen.worst_move = has_shown ? fmaxf(seen.worst_move, furthest_joint(joints, before)) : 0;
        memcpy(before, joints, ossa_model_joint_count(cast.model) * sizeof *joints);
        has_shown = true;
    }
    assert_true(strlen(sent.events) > 60);
    assert_string_equal(events, sent.events);
    ossa_history_destroy(history);
    ossa_character_destroy(replica);
    return seen;
}

static float servers_worst_move(void) {
    float worst = 0;
    for (uint32_t frame = 1; frame < FRAMES; frame++) {
        worst = fmaxf(worst, furthest_joint(sent.joints[frame], sent.joints[frame - 1]));
    }
    return worst;
}

TEST(every_moment_between_snapshots_is_near_the_senders) {
    run_server(0, 0);
    outcome seen = run_client();
    print_message("%.4f m off\n", seen.worst_error);
    assert_true(seen.worst_error < 0.05f);
}

TEST(lost_late_and_repeated_snapshots_fire_each_event_once_and_never_pop) {
    run_server(40, 15);
    outcome seen = run_client();
    print_message("%.4f m off; moved %.4f m, and the sender %.4f\n", seen.worst_error,
                  seen.worst_move, servers_worst_move());
    assert_true(seen.worst_move < 1.5f * servers_worst_move());
}

TEST(a_teleport_is_not_interpolated) {
    ossa_character *hero = create();
    ossa_history *history;
    assert_int_equal(ossa_history_create(hero, NULL, &history, NULL), OSSA_OK);
    ossa_history_record(history, hero, 0, NULL);
    ossa_character_place(hero, cast_placement(1, 0, 0, 0));
    ossa_history_record(history, hero, 1, NULL);
    ossa_character_teleport(hero, cast_placement(100, 0, 0, 0));
    ossa_history_record(history, hero, 2, NULL);
    assert_near(ossa_history_placement(history, 0.25).translation.x, 0.25, 1e-6);
    assert_near(ossa_history_placement(history, 1.9).translation.x, 1.25, 1e-6);
    assert_near(ossa_history_placement(history, 2.1).translation.x, 100, 0);
    ossa_history_destroy(history);
    ossa_character_destroy(hero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_joiner_is_within_a_centimetre_and_stays_there),
        cmocka_unit_test(a_snapshot_of_another_graph_is_refused),
        cmocka_unit_test(every_moment_between_snapshots_is_near_the_senders),
        cmocka_unit_test(lost_late_and_repeated_snapshots_fire_each_event_once_and_never_pop),
        cmocka_unit_test(a_teleport_is_not_interpolated),
    };
    return cmocka_run_group_tests(tests, cast_create, cast_destroy);
}
