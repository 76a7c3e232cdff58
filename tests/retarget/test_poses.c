// The demo character's clips on rigs that differ from it in every way.
#include "demo/demo.h"
#include "rigs.h"

#include <ossa/retarget.h>
#include <stdlib.h>

enum { MAX_JOINTS = 64, FRAMES = 60 };

static const rig_options demo_names = {
    .names = {"hips", "spine", "chest", "neck", "head", "#_shoulder", "#_upper_arm", "#_lower_arm",
              "#_hand", "#_upper_leg", "#_lower_leg", "#_foot", "#_toes"},
    .sides = {"left", "right"}};

static ossa_model *demo;

typedef struct stage {
    rig_options rig;
    ossa_model *model;
    ossa_retargeter *retargeter;
    ossa_pose *from, *to;
    void *scratch;
    ossa_matrix source[MAX_JOINTS], target[MAX_JOINTS];
} stage;

static stage *open_stage(rig_options rig, const ossa_retarget_options *options) {
    stage *s = calloc(1, sizeof *s);
    assert_non_null(s);
    ossa_report report = {0};
    s->rig = rig;
    s->model = rig_model(&rig);
    assert_ok(ossa_retargeter_create(demo, s->model, options, &s->retargeter, &report), &report);
    assert_int_equal(report.warning_count, 0);
    s->from = test_new_pose(demo);
    s->to = test_new_pose(s->model);
    s->scratch = malloc(ossa_retargeter_describe(s->retargeter).scratch_size);
    return s;
}

static void close_stage(stage *s) {
    free(s->from);
    free(s->to);
    free(s->scratch);
    ossa_retargeter_destroy(s->retargeter);
    ossa_model_destroy(s->model);
    free(s);
}

static void play(stage *s, const char *name, int frame) {
    ossa_context context = ossa_context_fastest();
    const ossa_clip *clip = ossa_model_clip(demo, ossa_model_find_clip(demo, name));
    ossa_sample(&context, demo, clip, ossa_clip_describe(clip).duration * (float)frame / FRAMES,
                s->from);
    ossa_retarget(&context, s->retargeter, s->from, s->to, s->scratch);
    ossa_compose(&context, demo, s->from, NULL, s->source);
    ossa_compose(&context, s->model, s->to, NULL, s->target);
}

static ossa_vec3 in_source(const stage *s, int part, int side) {
    return ossa_matrix_column(&s->source[rig_joint(demo, &demo_names, part, side)], 3);
}

// As if the rig faced +Z.
static ossa_vec3 in_target(const stage *s, int part, int side) {
    float facing = s->rig.faces_back ? -1.0f : 1.0f;
    ossa_vec3 position =
        ossa_matrix_column(&s->target[rig_joint(s->model, &s->rig, part, side)], 3);
    return ossa_vec3_mul(position, (ossa_vec3){facing, 1, facing});
}

static ossa_vec3 direction(ossa_vec3 from, ossa_vec3 to) {
    return ossa_vec3_normalize(ossa_vec3_sub(to, from), (ossa_vec3){0, 0, 0});
}

static rig_options random_rig(uint64_t seed) {
    test_random random = {seed};
    rig_options rig = rig_defaults();
    rig.thigh = test_random_float(&random, 0.25f, 0.6f);
    rig.shin = test_random_float(&random, 0.25f, 0.6f);
    rig.hip_width = test_random_float(&random, 0.1f, 0.35f);
    rig.foot = test_random_float(&random, 0.08f, 0.25f);
    rig.arm_drop = test_random_float(&random, 0, 1);
    float scale = seed % 3 == 0 ? 0.01f : seed % 3 == 1 ? 1.0f : 100.0f;
    rig.armature =
        (ossa_transform){.rotation = test_random_rotation(&random), .scale = {scale, scale, scale}};
    rig.faces_back = seed & 1;
    rig.divided = seed & 2;
    rig.mirrored = seed & 4;
    rig.seed = seed;
    return rig;
}

TEST(limbs_point_as_the_sources_do) {
    static const int bones[] = {UPPER_ARM, LOWER_ARM, UPPER_LEG, LOWER_LEG};
    ossa_retarget_options options = ossa_retarget_defaults();
    options.plant_feet = false;
    for (uint64_t seed = 1; seed <= 24; seed++) {
        stage *s = open_stage(random_rig(seed), &options);
        for (int frame = 0; frame < FRAMES; frame += 5) {
            play(s, seed % 5 ? "run" : "get_up", frame);
            for (int b = 0; b < 8; b++) {
                int part = bones[b / 2], side = b % 2;
                assert_vec3_near(direction(in_target(s, part, side), in_target(s, part + 1, side)),
                                 direction(in_source(s, part, side), in_source(s, part + 1, side)),
                                 1e-4);
            }
        }
        close_stage(s);
    }
}

TEST(travel_scales_with_the_legs_and_stays_on_the_root) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        stage *s = open_stage(random_rig(seed), NULL);
        play(s, "walk", FRAMES);
        float leg = ossa_vec3_distance(in_source(s, UPPER_LEG, 0), in_source(s, LOWER_LEG, 0)) +
                    ossa_vec3_distance(in_source(s, LOWER_LEG, 0), in_source(s, FOOT, 0));
        float seconds =
            ossa_clip_describe(ossa_model_clip(demo, ossa_model_find_clip(demo, "walk"))).duration;
        float travel = DEMO_WALK_SPEED * seconds * (s->rig.thigh + s->rig.shin) / leg;
        ossa_vec3 expected = {0, 0, s->rig.faces_back ? -travel : travel};
        assert_vec3_near(ossa_matrix_column(&s->target[ossa_model_find_joint(s->model, "root")], 3),
                         expected, 2e-3);
        close_stage(s);
    }
}

// The furthest that the target's toes move in a frame while the source's stand still on the floor.
static float worst_slide(stage *s) {
    float worst = 0;
    int planted = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        play(s, "walk", frame);
        ossa_vec3 source = in_source(s, TOES, 0), target = in_target(s, TOES, 0);
        play(s, "walk", frame + 1);
        if (ossa_vec3_distance(source, in_source(s, TOES, 0)) < 3e-4f) {
            worst = fmaxf(worst, ossa_vec3_distance(target, in_target(s, TOES, 0)));
            worst = fmaxf(worst, fabsf(target.y - 0.02f)); // where the rig's toes rest
            planted++;
        }
    }
    assert_true(planted > FRAMES / 4);
    return worst;
}

TEST(planted_feet_stay_planted) {
    ossa_retarget_options free_feet = ossa_retarget_defaults();
    free_feet.plant_feet = false;
    float unplanted = 0;
    for (uint64_t seed = 1; seed <= 16; seed++) {
        stage *planted = open_stage(random_rig(seed), NULL),
              *loose = open_stage(random_rig(seed), &free_feet);
        assert_near(worst_slide(planted), 0, 1e-3);
        unplanted = fmaxf(unplanted, worst_slide(loose));
        close_stage(planted);
        close_stage(loose);
    }
    assert_true(unplanted > 0.01f);
}

TEST(a_model_follows_itself) {
    ossa_retargeter *retargeter;
    assert_int_equal(ossa_retargeter_create(demo, demo, NULL, &retargeter, NULL), OSSA_OK);
    ossa_pose *from = test_new_pose(demo), *to = test_new_pose(demo);
    void *scratch = malloc(ossa_retargeter_describe(retargeter).scratch_size);
    ossa_context context = ossa_context_fastest();
    for (uint32_t c = 0; c < ossa_model_clip_count(demo); c++) {
        ossa_matrix expected[MAX_JOINTS], actual[MAX_JOINTS];
        ossa_sample(&context, demo, ossa_model_clip(demo, c), 0.4f, from);
        ossa_pose_set_curve(from, 1, 0.75f);
        ossa_retarget(&context, retargeter, from, to, scratch);
        ossa_compose(&context, demo, from, NULL, expected);
        ossa_compose(&context, demo, to, NULL, actual);
        for (uint32_t joint = 0; joint < ossa_model_joint_count(demo); joint++) {
            assert_matrix_near(actual[joint], expected[joint], 1e-3);
        }
        assert_near(ossa_pose_curves(to)[1], 0.75, 0);
    }
    free(from);
    free(to);
    free(scratch);
    ossa_retargeter_destroy(retargeter);
}

TEST(given_pairs_replace_automatic_ones) {
    rig_options rig = rig_defaults();
    ossa_model *model = rig_model(&rig);
    uint32_t head = rig_joint(model, &rig, HEAD, 0),
             tail = ossa_model_find_joint(demo, "ponytail_1");
    ossa_joint_pair pairs[] = {{tail, head}, {rig_joint(demo, &demo_names, HAND, 1), OSSA_NONE}};
    ossa_retarget_options options = ossa_retarget_defaults();
    options.pairs = pairs;
    options.pair_count = 2;
    stage *s = open_stage(rig, &options);
    const uint32_t *sources = ossa_retargeter_describe(s->retargeter).source_joints;
    assert_int_equal(sources[head], tail);
    assert_int_equal(sources[rig_joint(model, &rig, HAND, 1)], OSSA_NONE);
    assert_int_equal(sources[rig_joint(model, &rig, HAND, 0)],
                     rig_joint(demo, &demo_names, HAND, 0));
    close_stage(s);

    ossa_retargeter *refused;
    pairs[1].source = MAX_JOINTS;
    assert_int_equal(ossa_retargeter_create(demo, model, &options, &refused, NULL),
                     OSSA_ERROR_ARGUMENT);
    ossa_humanoid empty = ossa_humanoid_defaults();
    options = ossa_retarget_defaults();
    options.target_humanoid = &empty;
    assert_int_equal(ossa_retargeter_create(demo, model, &options, &refused, NULL),
                     OSSA_ERROR_ARGUMENT);
    ossa_model_destroy(model);
}

TEST(any_pairs_and_flat_bones_give_finite_poses) {
    test_random random = {9};
    for (uint64_t seed = 1; seed <= 200; seed++) {
        rig_options rig = random_rig(seed);
        rig.thigh = seed % 7 ? rig.thigh : 0;
        rig.hip_width = seed % 11 ? rig.hip_width : 0;
        ossa_joint_pair pairs[3];
        for (size_t p = 0; p < 3; p++) {
            pairs[p].source = test_random_below(&random, ossa_model_joint_count(demo));
            pairs[p].target = p ? test_random_below(&random, 23) : OSSA_NONE;
        }
        ossa_retarget_options options = ossa_retarget_defaults();
        options.pairs = pairs;
        options.pair_count = 3;
        stage *s = open_stage(rig, &options);
        play(s, "run", (int)(seed % FRAMES));
        for (uint32_t joint = 0; joint < ossa_model_joint_count(s->model); joint++) {
            assert_true(isfinite(ossa_vec3_length(ossa_matrix_column(&s->target[joint], 3))));
        }
        close_stage(s);
    }
}

TEST(only_creation_allocates_and_it_may_fail) {
    rig_options rig = rig_defaults();
    ossa_model *model = rig_model(&rig);
    ossa_retarget_options options = ossa_retarget_defaults();
    test_memory memory = {0};
    options.allocator = test_allocator(&memory);
    stage *s = open_stage(rig, &options);
    size_t count = memory.allocation_count;
    play(s, "walk", 3);
    assert_int_equal(memory.allocation_count, count);
    close_stage(s);
    for (size_t failing = 1; failing <= count; failing++) {
        ossa_retargeter *retargeter;
        memory = (test_memory){.fail_at = failing};
        assert_int_equal(ossa_retargeter_create(demo, model, &options, &retargeter, NULL),
                         OSSA_ERROR_OUT_OF_MEMORY);
        assert_int_equal(memory.live_count, 0);
    }
    ossa_model_destroy(model);
}

int main(void) {
    ossa_scene *scene;
    if (demo_create_character(NULL, &scene, NULL) != OSSA_OK ||
        ossa_bake_model(scene, NULL, &demo, NULL) != OSSA_OK) {
        return 1;
    }
    ossa_scene_destroy(scene);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limbs_point_as_the_sources_do),
        cmocka_unit_test(travel_scales_with_the_legs_and_stays_on_the_root),
        cmocka_unit_test(planted_feet_stay_planted),
        cmocka_unit_test(a_model_follows_itself),
        cmocka_unit_test(given_pairs_replace_automatic_ones),
        cmocka_unit_test(any_pairs_and_flat_bones_give_finite_poses),
        cmocka_unit_test(only_creation_allocates_and_it_may_fail),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ossa_model_destroy(demo);
    return failures;
}
