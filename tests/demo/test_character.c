// The built-in scenes keep the promises of demo.h.
#include "demo/demo.h"
#include "support/support.h"

#include <string.h>

enum { MAX_NODES = 32 };

static ossa_scene *character;

static int create_character(void **state) {
    (void)state;
    ossa_report report = {0};
    return demo_create_character(NULL, &character, &report) != OSSA_OK ||
           report.warning_count > 0 || character->node_count > MAX_NODES;
}

static int destroy_character(void **state) {
    (void)state;
    ossa_scene_destroy(character);
    return 0;
}

static const ossa_scene_clip *clip_named(const char *name) {
    uint32_t clip = ossa_scene_find_clip(character, name);
    assert_true(clip != OSSA_NONE);
    return &character->clips[clip];
}

static void sample(const char *clip, float time, ossa_transform locals[MAX_NODES]) {
    ossa_scene_sample(character, ossa_scene_find_clip(character, clip), time, locals);
}

// Where a point, given relative to a joint, is in the world.
static ossa_vec3 locate(const char *clip, float time, const char *joint, ossa_vec3 point) {
    ossa_transform locals[MAX_NODES];
    ossa_matrix worlds[MAX_NODES];
    sample(clip, time, locals);
    assert_int_equal(ossa_scene_compose(character, locals, worlds, NULL), OSSA_OK);
    uint32_t node = ossa_scene_find_node(character, joint);
    assert_true(node != OSSA_NONE);
    return ossa_matrix_apply_point(&worlds[node], point);
}

static const ossa_vec3 ORIGIN = {0, 0, 0};

TEST(it_stands_on_the_floor_at_its_height) {
    const ossa_scene_primitive *body = character->meshes[0].primitives;
    ossa_bounds bounds = ossa_bounds_empty();
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        bounds = ossa_bounds_add_point(bounds, body->positions[vertex]);
    }
    assert_near(bounds.min.y, 0, 0.001);
    assert_near(bounds.max.y, 1.75, 0.01);
    assert_near(bounds.min.x, -bounds.max.x, 1e-5);
    assert_true(locate("idle", 0, "left_hand", ORIGIN).x > 0);
    assert_true(locate("idle", 0, "left_toes", ORIGIN).z >
                locate("idle", 0, "left_foot", ORIGIN).z);
}

TEST(its_morphs_move_only_the_face) {
    const ossa_scene_primitive *body = character->meshes[0].primitives;
    assert_string_equal(character->meshes[0].morph_names[0], "blink");
    assert_string_equal(character->meshes[0].morph_names[1], "smile");
    for (uint32_t m = 0; m < 2; m++) {
        float furthest = 0;
        for (uint32_t vertex = 0; vertex < body->morphs[m].count; vertex++) {
            assert_true(body->positions[vertex].y > 1.48f && body->positions[vertex].z > 0.05f);
            furthest = fmaxf(furthest, ossa_vec3_length(body->morphs[m].positions[vertex]));
        }
        assert_true(furthest > 0.01f && furthest < 0.05f);
    }
}

static void assert_same_pose(const char *clip, float time, const char *other, float other_time) {
    ossa_transform a[MAX_NODES];
    ossa_transform b[MAX_NODES];
    sample(clip, time, a);
    sample(other, other_time, b);
    for (uint32_t node = 1; node < character->node_count; node++) {
        assert_vec3_near(a[node].translation, b[node].translation, 1e-4);
        assert_rotation_near(a[node].rotation, b[node].rotation, 2e-3);
    }
}

TEST(its_loops_close) {
    const char *const loops[] = {"idle", "walk", "run", "wave"};
    for (int i = 0; i < 4; i++) {
        assert_same_pose(loops[i], 0, loops[i], clip_named(loops[i])->duration);
    }
}

TEST(it_gets_up_from_its_back_into_idle) {
    ossa_vec3 chest = locate("get_up", 0, "chest", ORIGIN);
    assert_true(chest.y < 0.15f);
    assert_near(locate("get_up", 0, "chest", ossa_vec3_make(0, 0, 1)).y - chest.y, 1, 0.02);
    assert_same_pose("get_up", clip_named("get_up")->duration, "idle", 0);
}

// Whatever part of the sole is on the ground stays where it first touched.
static void assert_planted(const char *clip, const char *joint, ossa_vec3 point, float landing) {
    float duration = clip_named(clip)->duration;
    ossa_vec3 footprint = ORIGIN;
    int touching = 0;
    for (int i = 0; i < 100; i++) {
        ossa_vec3 place = locate(clip, (landing + 0.005f * (float)i) * duration, joint, point);
        assert_true(place.y > -0.002f);
        if (place.y < 0.0005f) {
            footprint = touching++ ? footprint : place;
            assert_vec3_near(place, footprint, 0.002);
        }
    }
    assert_true(touching > 15);
}

static void assert_gait(const char *clip, float speed) {
    float duration = clip_named(clip)->duration;
    assert_vec3_near(locate(clip, duration, "root", ORIGIN), ossa_vec3_make(0, 0, speed * duration),
                     1e-5);
    const ossa_vec3 heel = {0, -0.085f, -0.055f};
    const ossa_vec3 toe = {0, -0.025f, 0.04f};
    assert_planted(clip, "left_foot", heel, 0);
    assert_planted(clip, "left_toes", toe, 0);
    assert_planted(clip, "right_foot", heel, 0.5f);
    assert_planted(clip, "right_toes", toe, 0.5f);

    assert_int_equal(clip_named(clip)->event_count, 4);
    for (int i = 0; i < 4; i++) {
        ossa_event event = clip_named(clip)->events[i];
        const char *foot = event.time == 0 ? "left_foot" : "right_foot";
        assert_near(locate(clip, event.time, foot, heel).y, 0, 0.001);
        assert_true(event.kind == OSSA_EVENT_MARKER ? strstr(foot, event.name) == foot
                                                    : strcmp(event.name, "footstep") == 0);
    }
}

TEST(it_walks_without_sliding) {
    assert_gait("walk", DEMO_WALK_SPEED);
}

TEST(it_runs_without_sliding) {
    assert_gait("run", DEMO_RUN_SPEED);
}

TEST(the_banner_bends_at_its_middle) {
    ossa_scene *banner;
    ossa_report report = {0};
    assert_ok(demo_create_banner(NULL, &banner, &report), &report);
    ossa_transform locals[MAX_NODES];
    ossa_scene_sample(banner, ossa_scene_find_clip(banner, "bend"), 1, locals);
    ossa_transform tip = locals[ossa_scene_find_node(banner, "tip")];
    assert_vec3_near(tip.translation, ossa_vec3_make(0, 1, 0), 0);
    assert_rotation_near(tip.rotation, ossa_quat_make(0, 0, 0.6427876f, 0.7660444f), 1e-3);
    ossa_scene_destroy(banner);
}

TEST(every_allocation_may_fail) {
    ossa_result result = OSSA_ERROR_OUT_OF_MEMORY;
    for (size_t fail_at = 1; result != OSSA_OK; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        ossa_allocator allocator = test_allocator(&memory);
        ossa_scene *scene;
        result = demo_create_character(&allocator, &scene, NULL);
        assert_int_equal(result,
                         memory.allocation_count < fail_at ? OSSA_OK : OSSA_ERROR_OUT_OF_MEMORY);
        ossa_scene_destroy(scene);
        assert_int_equal(memory.live_count, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_stands_on_the_floor_at_its_height),
        cmocka_unit_test(its_morphs_move_only_the_face),
        cmocka_unit_test(its_loops_close),
        cmocka_unit_test(it_gets_up_from_its_back_into_idle),
        cmocka_unit_test(it_walks_without_sliding),
        cmocka_unit_test(it_runs_without_sliding),
        cmocka_unit_test(the_banner_bends_at_its_middle),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, create_character, destroy_character);
}
