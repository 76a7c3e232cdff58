// What must hold for any inputs, on a graph that uses every kind of state, transition and layer.
#include "puppet.h"

#include <stdlib.h>
#include <string.h>

enum { TARGETS = 6 };

static const ossa_motion_source gaits[] = {
    {"walk", .at.x = 0}, {"run", .at.x = 1}, {"arc", .at.x = 2}};

// Each of these is continuous by itself, the loops included.
static const ossa_state_source states[TARGETS] = {
    {"move", .motion = {.blend_x = "smooth", .points = OSSA_LIST(gaits)}},
    {"run", .motion.clip = "run"},
    {"swing", .motion.clip = "swing"},
    {"other swing", .motion = {"swing", .mirrored = true}},
    {"ramp", .motion.clip = "ramp", .wrap = OSSA_WRAP_PING_PONG},
    {"hop", .motion.clip = "hop", .wrap = OSSA_WRAP_CLAMP}};

static const ossa_condition_source go[] = {{.parameter = "go"}};
static const ossa_condition_source stop[] = {{.parameter = "stop"}};
static const ossa_state_source gestures[] = {
    {.name = "none"}, {"swing", .motion.clip = "swing"}, {"two", .motion.clip = "two"}};
static const ossa_transition_source gesture_changes[] = {
    {NULL, "swing", OSSA_LIST(stop), .duration = 0.3f, .inertialize = true, .restart = true},
    {"swing", "two", .exit_time = 0.6f, .duration = 0.4f, .inertialize = true},
    {"two", "none", .exit_time = 0.3f, .duration = 0.3f}};

// The trigger "go" leads to the state that "n" counts, by a random kind of transition.
static actor *random_actor(test_random *random, const ossa_graph_options *options) {
    ossa_condition_source conditions[TARGETS][2];
    ossa_transition_source transitions[TARGETS + 1] = {
        {"hop", "move", .exit_time = 0.9f, .duration = 0.3f}};
    for (uint32_t s = 0; s < TARGETS; s++) {
        conditions[s][0] = go[0];
        conditions[s][1] = (ossa_condition_source){"n", OSSA_COMPARE_EQUAL, (float)s};
        ossa_transition_source *change = &transitions[s + 1];
        *change = (ossa_transition_source){NULL, states[s].name, conditions[s], 2, .restart = true};
        change->duration = test_random_float(random, 0.3f, 0.8f);
        change->offset = test_random_float(random, 0, 0.5f);
        change->inertialize = test_random_below(random, 3) == 0;
        change->sync = s < 2 && test_random_below(random, 2);
    }
    const ossa_mask_source upper[] = {{"chest", .weight = 1, .falloff = 1},
                                      {.curve = "mood", .weight = 1}};
    const ossa_layer_source layers[] = {
        {"base", .states = OSSA_LIST(states), .transitions = OSSA_LIST(transitions)},
        {"gesture", .states = OSSA_LIST(gestures), .transitions = OSSA_LIST(gesture_changes),
         .mask = OSSA_LIST(upper), .additive = test_random_below(random, 2)}};
    ossa_graph_source source = puppet_source(OSSA_LIST(layers));
    return actor_create(&source, options);
}

static void give_input(actor *a, test_random *random) {
    uint32_t kind = test_random_below(random, 4);
    if (kind == 0) {
        actor_set(a, "smooth", test_random_float(random, 0, 2));
    } else if (kind == 1) {
        actor_set(a, "stop", 1);
    } else {
        actor_set(a, "n", (float)test_random_below(random, TARGETS));
        actor_set(a, "go", 1);
    }
}

// The inputs and their times follow from `inputs` alone.
static void play_divided(actor *a, test_random inputs, test_random *steps, float longest) {
    actor_restart(a);
    for (int i = 0; i < 12; i++) {
        give_input(a, &inputs);
        for (double left = test_random_float(&inputs, 0.05f, 1.5f); left > 0;) {
            double step = fmin(test_random_float(steps, 0, longest), left);
            actor_advance(a, step);
            left -= step;
        }
    }
}

static void assert_same_events(const actor *a, const actor *b) {
    assert_int_equal(a->event_count, b->event_count);
    for (uint32_t e = 0; e < a->event_count; e++) {
        assert_ptr_equal(a->events[e].name, b->events[e].name);
        assert_int_equal(a->events[e].edge, b->events[e].edge);
        assert_int_equal(a->events[e].heaviest, b->events[e].heaviest);
        assert_near(a->events[e].offset, b->events[e].offset, 1e-5);
        assert_near(a->events[e].weight, b->events[e].weight, 0.01);
    }
}

TEST(events_travel_and_poses_do_not_depend_on_how_time_is_divided) {
    static actor whole;
    uint32_t event_count = 0;
    for (uint64_t seed = 1; seed <= 300; seed++) {
        test_random random = {seed};
        actor *a = random_actor(&random, NULL);
        test_random inputs = {seed + 1000};
        play_divided(a, inputs, &random, 1e9f);
        whole = *a;
        memcpy(the.other_pose, actor_pose(a), ossa_pose_size(the.model));
        play_divided(a, inputs, &random, seed % 2 ? 0.02f : 0.4f);
        assert_same_events(a, &whole);
        assert_vec3_near(a->travel.translation, whole.travel.translation, 5e-4); // of about 20 m
        assert_near(remainderf(a->travel.yaw - whole.travel.yaw, 2 * OSSA_PI), 0, 1e-4);
        puppet_assert_same_pose(actor_pose(a), the.other_pose, 2e-4);
        event_count += a->event_count;
        actor_destroy(a);
    }
    assert_true(event_count > 1500);
}

// A pop would show in a step of a microsecond. Between inputs nothing may move faster than 30 units
// a second, which is three times the widest gap between two poses over the shortest fade.
TEST(poses_stay_continuous_under_random_interruptions) {
    uint32_t deepest = 0, inertial_frames = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        test_random random = {seed};
        actor *a = random_actor(&random, NULL);
        for (int frame = 0; frame < 1500; frame++) {
            memcpy(the.other_pose, actor_pose(a), ossa_pose_size(the.model));
            bool interrupts = test_random_below(&random, seed % 2 ? 10 : 80) == 0;
            if (interrupts) {
                give_input(a, &random);
            }
            actor_advance(a, interrupts ? 1e-6 : 2e-3);
            puppet_assert_same_pose(actor_pose(a), the.other_pose, interrupts ? 1e-4 : 30 * 2e-3);
            ossa_layer_status status = ossa_animator_layer(a->graph, a->animator, 0);
            deepest = status.state_count > deepest ? status.state_count : deepest;
            inertial_frames += status.inertializing;
        }
        actor_destroy(a);
    }
    assert_int_equal(deepest, OSSA_MAX_ACTIVE_STATES);
    assert_true(inertial_frames > 5000);
}

static void play_frames(actor *a, test_random random) {
    for (int frame = 0; frame < 200; frame++) {
        if (test_random_below(&random, 12) == 0) {
            give_input(a, &random);
        }
        actor_advance(a, test_random_float(&random, 0, 0.04f));
    }
}

// The copy is in other memory, and has scratch full of other rubbish.
TEST(a_copied_state_replays_to_the_same_bytes) {
    for (uint64_t seed = 1; seed <= 40; seed++) {
        test_random random = {seed}, same = {seed};
        actor *a = random_actor(&random, NULL), *copy = random_actor(&same, NULL);
        size_t size = ossa_animator_size(a->graph);
        play_frames(a, (test_random){seed + 100});
        memcpy(copy->animator, a->animator, size);
        memset(copy->scratch, 0xFF, ossa_graph_scratch_size(a->graph));
        a->travel = (ossa_motion){0};
        a->event_count = 0;
        play_frames(a, random);
        play_frames(copy, random);
        assert_memory_equal(a->animator, copy->animator, size);
        assert_memory_equal(&a->travel, &copy->travel, sizeof a->travel);
        assert_int_equal(a->event_count, copy->event_count);
        memcpy(the.other_pose, actor_pose(copy), ossa_pose_size(the.model));
        assert_memory_equal(actor_pose(a), the.other_pose, ossa_pose_size(the.model));
        actor_destroy(a);
        actor_destroy(copy);
    }
}

// Neighbours differ in kind: some are plain blends, and some layered, mirrored or inertializing.
TEST(a_crowd_is_posed_like_each_of_its_characters) {
    enum { COUNT = 201 };
    static ossa_matrix placements[COUNT], expected[COUNT][JOINT_COUNT], joints[COUNT][JOINT_COUNT];
    static float expected_curves[COUNT][CURVE_COUNT], curves[COUNT][CURVE_COUNT];
    test_random random = {9};
    actor *a = random_actor(&random, NULL);
    size_t size = ossa_animator_size(a->graph);
    uint8_t *animators = malloc(COUNT * size);
    assert_non_null(animators);
    for (size_t c = 0; c < COUNT; c++) {
        a->event_count = 0;
        give_input(a, &random);
        actor_advance(a, test_random_float(&random, 0, 1.5f));
        memcpy(animators + c * size, a->animator, size);
        placements[c] = ossa_matrix_identity();
        placements[c].m[0][3] = (float)(c % 3);
        ossa_compose(&the.context, the.model, actor_pose(a), &placements[c], expected[c]);
        memcpy(expected_curves[c], ossa_pose_curves(the.pose), sizeof expected_curves[c]);
    }
    ossa_batch batch = ossa_batch_defaults();
    batch.placements = placements;
    batch.joints = &joints[0][0];
    batch.curves = &curves[0][0];
    ossa_animate_graph(&the.context, a->graph, animators, &batch, 2, COUNT - 2, a->scratch);
    assert_matrix_near(joints[1][0], (ossa_matrix){0}, 0);
    for (size_t c = 2; c < COUNT; c++) {
        for (uint32_t j = 0; j < JOINT_COUNT; j++) {
            assert_matrix_near(joints[c][j], expected[c][j], 1e-5);
        }
        assert_memory_equal(curves[c], expected_curves[c], sizeof curves[c]);
    }
    free(animators);
    actor_destroy(a);
}

TEST(a_frame_allocates_nothing) {
    test_memory memory = {0};
    ossa_graph_options options = ossa_graph_defaults();
    options.allocator = test_allocator(&memory);
    actor *a = random_actor(&(test_random){5}, &options);
    size_t at_start = memory.allocation_count;
    assert_true(at_start > 0);
    for (uint64_t seed = 1; seed <= 5; seed++) {
        play_frames(a, (test_random){seed});
        ossa_matrix joints[JOINT_COUNT];
        ossa_batch batch = ossa_batch_defaults();
        batch.joints = joints;
        ossa_animate_graph(&the.context, a->graph, a->animator, &batch, 0, 1, a->scratch);
    }
    assert_int_equal(memory.allocation_count, at_start);
    actor_destroy(a);
    assert_int_equal(memory.live_count, 0);
}

TEST(a_state_is_small_beside_two_poses_for_each_layer_that_inertializes) {
    const ossa_transition_source fade[] = {{"move", "run", OSSA_LIST(go), .duration = 1}};
    ossa_layer_source layers[] = {
        {"base", .states = OSSA_LIST(states), .transitions = OSSA_LIST(fade)},
        {"gesture", .states = OSSA_LIST(gestures)}};
    ossa_graph_source source = puppet_source(OSSA_LIST(layers));
    actor *a = actor_create(&source, NULL);
    assert_true(ossa_animator_size(a->graph) <= 3072);
    actor_destroy(a);
    layers[1].transitions = gesture_changes;
    layers[1].transition_count = 3;
    a = actor_create(&source, NULL);
    assert_true(ossa_animator_size(a->graph) <= 3072 + 2 * ossa_pose_size(the.model));
    actor_destroy(a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_travel_and_poses_do_not_depend_on_how_time_is_divided),
        cmocka_unit_test(poses_stay_continuous_under_random_interruptions),
        cmocka_unit_test(a_copied_state_replays_to_the_same_bytes),
        cmocka_unit_test(a_crowd_is_posed_like_each_of_its_characters),
        cmocka_unit_test(a_frame_allocates_nothing),
        cmocka_unit_test(a_state_is_small_beside_two_poses_for_each_layer_that_inertializes),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
