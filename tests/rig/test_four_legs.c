// Animals on slopes, judged by their skin.
#include "rig/figure.h"
#include <ossa/deform.h>
#include <ossa/feet.h>
#include <ossa/io.h>
#include <stdlib.h>
#include <string.h>

typedef struct animal {
    figure body;
    ossa_legs legs;
    ossa_feet_state state;
    ossa_vec3 slope; // the rise in a metre along x and z
} animal;

static bool cast_at_slope(void *user, ossa_vec3 origin, ossa_vec3 direction, float length,
                          ossa_ground_hit *hit) {
    ossa_vec3 slope = ((animal *)user)->slope;
    hit->point = (ossa_vec3){origin.x, ossa_vec3_dot(slope, origin), origin.z};
    hit->normal = ossa_vec3_normalize((ossa_vec3){-slope.x, 1, -slope.z}, direction);
    return hit->point.y <= origin.y && hit->point.y >= origin.y - length;
}

static void start(animal *a, figure body, uint32_t leg_count) {
    ossa_report report = {0};
    *a = (animal){.body = body};
    assert_ok(ossa_find_legs(body.model, NULL, &a->legs, &report), &report);
    assert_int_equal(a->legs.count, leg_count);
}

// Keeps only the clips named, which saves baking the rest.
static figure load(const char *path, const char *clips) {
    ossa_report report = {0};
    ossa_scene *scene;
    assert_ok(ossa_load_scene(test_require_file(path), NULL, &scene, &report), &report);
    uint32_t kept = 0;
    for (uint32_t c = 0; c < scene->clip_count; c++) {
        if (strstr(clips, scene->clips[c].name)) {
            scene->clips[kept++] = scene->clips[c];
        }
    }
    scene->clip_count = kept;
    return figure_of_scene(scene);
}

static void set_slope(animal *a, float degrees, float heading) {
    float rise = tanf(degrees * OSSA_PI / 180);
    a->slope = (ossa_vec3){rise * sinf(heading), 0, rise * cosf(heading)};
}

static void place(animal *a) {
    ossa_feet_options options = ossa_feet_defaults();
    options.pelvis = a->legs.pelvis;
    options.legs = a->legs.legs;
    options.leg_count = a->legs.count;
    options.cast_ray = cast_at_slope;
    options.user = a;
    ossa_place_feet(a->body.model, &options, NULL, 1.0f / 60, &a->state, a->body.pose,
                    a->body.joints);
}

// The height over a slope of the lowest vertex that follows each foot.
static void measure_feet(const animal *a, ossa_vec3 slope, float heights[4]) {
    const ossa_model *model = a->body.model;
    const ossa_mesh_info mesh = ossa_model_mesh(model, 0);
    ossa_context context = ossa_context_fastest();
    ossa_matrix palette[FIGURE_MAX_JOINTS];
    ossa_write_palette(&context, model, a->body.joints, palette);
    ossa_vec3 *skin = malloc(mesh.vertex_count * sizeof *skin);
    void *scratch = malloc(ossa_deform_scratch_size(model));
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = palette;
    job.positions.data = skin;
    ossa_deform(&context, model, &job, scratch);
    heights[0] = heights[1] = heights[2] = heights[3] = INFINITY;
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        ossa_influence heaviest;
        ossa_mesh_read_influences(model, 0, v, &heaviest, 1);
        uint32_t joint = ossa_model_skin(model, mesh.skin).joints[heaviest.slot];
        for (int leg = 0; leg < 4; leg++) {
            if (joint >= a->legs.legs[leg].limb.end && joint <= a->legs.legs[leg].toes) {
                heights[leg] = fminf(heights[leg], skin[v].y - ossa_vec3_dot(slope, skin[v]));
            }
        }
    }
    free(scratch);
    free(skin);
}

// On slopes of every heading, a foot that the clip has on the floor is on the ground, and no other
// is in it. Returns the most that placing adds to a joint's movement in one frame.
static float check_slopes(animal *a, const char *clip, float degrees, float tolerance) {
    float jump = 0;
    for (int heading = 0; heading < 5; heading++) {
        set_slope(a, degrees, (float)heading * 0.4f * OSSA_PI);
        a->state = (ossa_feet_state){0};
        figure last_posed = a->body, last_placed = a->body;
        for (int frame = 0; frame < 40; frame++) {
            figure_play(&a->body, clip, (float)frame / 60);
            const figure posed = a->body;
            float before[4], after[4];
            if (frame % 8 == heading) {
                measure_feet(a, (ossa_vec3){0, 0, 0}, before);
            }
            place(a);
            if (frame % 8 == heading) {
                measure_feet(a, a->slope, after);
                for (int leg = 0; leg < 4; leg++) {
                    assert_true(after[leg] > -tolerance &&
                                (before[leg] > tolerance / 4 || after[leg] < tolerance));
                }
            }
            for (uint32_t j = 0; frame > 0 && j < ossa_model_joint_count(a->body.model); j++) {
                float own = ossa_vec3_distance(ossa_matrix_column(&posed.joints[j], 3),
                                               ossa_matrix_column(&last_posed.joints[j], 3));
                float now = ossa_vec3_distance(ossa_matrix_column(&a->body.joints[j], 3),
                                               ossa_matrix_column(&last_placed.joints[j], 3));
                jump = fmaxf(jump, now - own);
            }
            last_posed = posed;
            last_placed = a->body;
        }
        figure_check_matrices(&a->body, tolerance / 100);
    }
    return jump;
}

TEST(a_horse_stands_and_walks_on_slopes) {
    animal horse;
    start(&horse,
          load(TEST_SHARED_DIR "/models/mesh2motion/horse/horse-animations.glb", "Idle Walk Run"),
          4);
    assert_int_equal(horse.legs.legs[2].top, figure_joint(&horse.body, "back_leg_upper_l"));
    assert_true(check_slopes(&horse, "Idle", 10, 0.02f) < 0.005f);
    assert_true(check_slopes(&horse, "Idle", 30, 0.02f) < 0.005f);
    check_slopes(&horse, "Walk", 30, 0.02f);
    check_slopes(&horse, "Run", 30, 0.02f);
    figure_destroy(&horse.body);
}

// It is in centimetres, and its forelegs have two bones and elbows.
TEST(so_does_a_fox) {
    animal fox;
    start(&fox, load(TEST_SHARED_DIR "/models/khronos/Fox/Fox.glb", "Survey Walk"), 4);
    assert_true(!fox.legs.legs[0].has_three_bones && fox.legs.legs[2].has_three_bones);
    assert_true(check_slopes(&fox, "Survey", 30, 1) < 0.5f);
    check_slopes(&fox, "Walk", 20, 1);
    figure_destroy(&fox.body);
}

// Its feet hang from the root, and its hands come near the floor.
TEST(a_robots_loose_feet_go_with_its_legs) {
    animal robot;
    start(&robot,
          load(TEST_SHARED_DIR "/models/threejs/RobotExpressive/RobotExpressive.glb", "Idle"), 2);
    set_slope(&robot, 20, OSSA_PI / 2);
    place(&robot);
    for (int i = 0; i < 2; i++) {
        const ossa_leg *leg = &robot.legs.legs[i];
        ossa_vec3 foot = figure_position(&robot.body, leg->foot);
        assert_vec3_near(foot, figure_position(&robot.body, leg->limb.end), 0.01);
        assert_near(foot.y, ossa_vec3_dot(robot.slope, foot), 0.05);
    }
    figure_check_matrices(&robot.body, 1e-3);
    figure_destroy(&robot.body);
}

// Pairs of unnamed legs of three bones along a spine, and a tail that reaches the floor.
static figure make_creature(uint32_t pair_count) {
    static const ossa_vec3 bones[] = {{0, -0.3f, 0.15f}, {0, -0.35f, -0.25f}, {0, -0.35f, 0.1f}};
    ossa_scene *scene;
    assert_true(ossa_scene_create(NULL, &scene, NULL) == OSSA_OK);
    uint32_t spine = ossa_scene_add_joint(scene, "", OSSA_NONE, (ossa_vec3){0, 1, -0.5f});
    for (uint32_t i = 0, tail = spine; i < 5; i++) {
        tail = ossa_scene_add_joint(scene, "", tail, (ossa_vec3){0, -0.2f, -0.2f});
    }
    for (uint32_t leg = 0; leg < 2 * pair_count; leg++) {
        if (leg > 0 && leg % 2 == 0) {
            spine = ossa_scene_add_joint(scene, "", spine,
                                         (ossa_vec3){0, 0, 1 / (float)(pair_count - 1)});
        }
        uint32_t joint =
            ossa_scene_add_joint(scene, "", spine, (ossa_vec3){leg % 2 ? -0.2f : 0.2f, 0, 0});
        for (int bone = 0; bone < 3; bone++) {
            joint = ossa_scene_add_joint(scene, "", joint, bones[bone]);
        }
    }
    return figure_of_scene(scene);
}

TEST(a_body_pitches_with_the_slope_and_rolls_by_half) {
    for (uint32_t pairs = 2; pairs <= 4; pairs++) {
        animal a;
        start(&a, make_creature(pairs), 2 * pairs);
        for (int across = 0; across < 2; across++) {
            set_slope(&a, 30, (float)across * OSSA_PI / 2);
            a.state = (ossa_feet_state){0};
            figure_play(&a.body, NULL, 0);
            place(&a);
            ossa_vec3 expected = {-a.slope.x / 2, 1, -a.slope.z};
            assert_near(figure_angle(ossa_matrix_column(&a.body.joints[0], 1), expected), 0, 1e-3);
            for (uint32_t i = 0; i < a.legs.count; i++) {
                const ossa_leg *leg = &a.legs.legs[i];
                ossa_vec3 ankle = figure_position(&a.body, leg->limb.end);
                assert_near(ankle.y, ossa_vec3_dot(a.slope, ankle), 1e-3);

                // The knee is still in front of the hock.
                assert_true(figure_position(&a.body, leg->limb.root).z >
                            figure_position(&a.body, leg->limb.middle).z);
            }
        }
        figure_destroy(&a.body);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_horse_stands_and_walks_on_slopes),
        cmocka_unit_test(so_does_a_fox),
        cmocka_unit_test(a_robots_loose_feet_go_with_its_legs),
        cmocka_unit_test(a_body_pitches_with_the_slope_and_rolls_by_half),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
