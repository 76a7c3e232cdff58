// Springs and constraints from files, against hand-worked values and against three-vrm.
#include "support/support.h"
#include <ossa/constraints.h>
#include <ossa/io.h>
#include <ossa/springs.h>
#include <stdio.h>
#include <stdlib.h>

#define DATA(name) TEST_DATA_DIR "/springs/" name

typedef struct avatar {
    ossa_model *model;
    ossa_springs *springs;
    ossa_constraints *constraints;
    ossa_springs_state *swing;
    ossa_pose *pose;
    ossa_matrix *joints;
    void *scratch;
} avatar;

static void play(avatar *a, int frame, float sway) {
    const ossa_context context = ossa_context_fastest();
    ossa_matrix placement = ossa_matrix_identity();
    placement.m[0][3] = sway * (1 - cosf(5 * (float)frame / 60));
    ossa_pose_init(a->model, a->pose);
    uint32_t driver = ossa_model_find_joint(a->model, "driver");
    ossa_transform local = ossa_pose_joint(a->pose, driver);
    local.rotation = ossa_quat_from_axis_angle((ossa_vec3){0.48f, 0.6f, 0.64f}, (float)frame / 30);
    ossa_pose_set_joint(a->pose, driver, local);
    ossa_compose(&context, a->model, a->pose, &placement, a->joints);
    ossa_constraints_apply(a->constraints, a->pose, a->joints);
    ossa_springs_update(a->springs, NULL, frame ? 1.0f / 60 : 0, a->swing, a->pose, a->joints,
                        a->scratch);
}

static avatar load(const char *path) {
    ossa_report report = {0};
    ossa_scene *scene;
    avatar a;
    assert_ok(ossa_load_scene(path, NULL, &scene, &report), &report);
    assert_ok(ossa_bake_model(scene, NULL, &a.model, &report), &report);
    ossa_scene_destroy(scene);
    assert_ok(ossa_springs_create(a.model, NULL, NULL, &a.springs, &report), &report);
    assert_ok(ossa_constraints_create(a.model, NULL, NULL, &a.constraints, &report), &report);
    a.swing = ossa_springs_state_init(a.springs, malloc(ossa_springs_state_size(a.springs)));
    a.pose = ossa_pose_init(a.model, malloc(ossa_pose_size(a.model)));
    a.joints = calloc(ossa_model_joint_count(a.model), sizeof *a.joints);
    a.scratch = malloc(ossa_springs_scratch_size(a.springs));
    play(&a, 0, 0);
    return a;
}

static void destroy(avatar *a) {
    free(a->scratch);
    free(a->joints);
    free(a->pose);
    free(a->swing);
    ossa_constraints_destroy(a->constraints);
    ossa_springs_destroy(a->springs);
    ossa_model_destroy(a->model);
}

static void check_rest(const char *path, const char *name, ossa_vec3 expected) {
    avatar a = load(path);
    for (int frame = 1; frame < 400; frame++) {
        play(&a, frame, 0);
        if (frame > 300) {
            assert_vec3_near(ossa_matrix_column(&a.joints[ossa_model_find_joint(a.model, name)], 3),
                             expected, 2e-4);
        }
    }
    destroy(&a);
}

TEST(a_collider_swings_away_with_its_joint) {
    check_rest(DATA("spring-collider-on-a-spring.gltf"), "ribbon1", (ossa_vec3){0.52f, 1, 0});
}

// At 45 degrees the bone is (2, -1) / sqrt 5 tenths in its parent, which doubles y.
TEST(uneven_scale_keeps_the_angle_of_the_forces) {
    check_rest(DATA("spring-under-uneven-scale.gltf"), "h1", (ossa_vec3){0.08944f, 0.91056f, 0});
}

// The bone is 0.2 long and starts 0.1 above the sphere's top.
TEST(a_bone_comes_to_rest_on_a_huge_sphere) {
    check_rest(DATA("spring-on-a-huge-sphere.glb"), "b", (ossa_vec3){0.1732f, 0, 0});
}

static ossa_vec3 read_vector(char **text) {
    float x = strtof(*text, text), y = strtof(*text, text);
    return (ossa_vec3){x, y, strtof(*text, text)};
}

// Compares the frames from `first` on. The axes are held to `tolerance` over a tenth of a metre.
static void judge(const char *path, int first, int frames, float sway, double tolerance) {
    test_require_file(TEST_DATA_DIR "/../../node_modules/@pixiv/three-vrm/package.json");
    char line[1024];
    snprintf(line, sizeof line, "node '%s/../rig/three_vrm.js' '%s' %d %g", TEST_DATA_DIR, path,
             frames, (double)sway);
    FILE *verdict = popen(line, "r");
    assert_non_null(verdict);
    avatar a = load(path);
    float worst = 0;
    for (int frame = 1; frame <= frames; frame++) {
        play(&a, frame, sway);
        for (uint32_t node = 0; node < ossa_model_joint_count(a.model); node++) {
            char *text = fgets(line, sizeof line, verdict);
            assert_non_null(text);
            const ossa_matrix *joint = &a.joints[ossa_model_joint_of_node(a.model, node)];
            float moved = ossa_vec3_distance(ossa_matrix_column(joint, 3), read_vector(&text));
            float turned = ossa_vec3_distance(ossa_matrix_column(joint, 2), read_vector(&text));
            assert_true(isfinite(moved + turned));
            worst = frame >= first ? fmaxf(worst, fmaxf(moved, turned / 10)) : 0;
        }
    }
    print_message("%.5f m from three-vrm\n", (double)worst);
    assert_int_equal(pclose(verdict), 0);
    assert_near(worst, 0, tolerance);
    destroy(&a);
}

// Its collisions leave a tail slightly inside, so those are compared at rest.
TEST(three_vrm_settles_alike) {
    judge(DATA("spring-collider-on-a-spring.gltf"), 200, 200, 0, 1e-4);
    judge(DATA("spring-under-uneven-scale.gltf"), 200, 200, 0, 1e-4);
    judge(DATA("spring-on-a-huge-sphere.glb"), 200, 200, 0, 3e-3);
}

// Free, with a centre, on a turning joint, and under a mirror.
TEST(three_vrm_swings_alike) {
    judge(DATA("pendulums.gltf"), 1, 120, 0.1f, 1e-4);
}

// An aim, a roll, and a rotation that follows the roll, all at part weight.
TEST(three_vrm_constrains_alike) {
    judge(DATA("constraints.gltf"), 1, 90, 0.1f, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_collider_swings_away_with_its_joint),
        cmocka_unit_test(uneven_scale_keeps_the_angle_of_the_forces),
        cmocka_unit_test(a_bone_comes_to_rest_on_a_huge_sphere),
        cmocka_unit_test(three_vrm_settles_alike),
        cmocka_unit_test(three_vrm_swings_alike),
        cmocka_unit_test(three_vrm_constrains_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
