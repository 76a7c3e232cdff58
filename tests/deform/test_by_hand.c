// One vertex between two joints, with results that can be worked out on paper.
#include "deform/rig.h"
#include <stdlib.h>

#define ROOT_HALF 0.70710678f

typedef struct vertex {
    ossa_vec3 position, normal, tangent;
    float handedness;
} vertex;

static const vertex rest = {{1, 1, 0}, {ROOT_HALF, ROOT_HALF, 0}, {-ROOT_HALF, ROOT_HALF, 0}, 1};

static ossa_model *bake_vertex(void) {
    ossa_scene *scene;
    ossa_report report = {0};
    assert_ok(ossa_scene_create(NULL, &scene, &report), &report);
    uint32_t joints[2];
    for (int i = 0; i < 2; i++) {
        joints[i] = ossa_scene_add_joint(scene, "", OSSA_NONE, (ossa_vec3){0, 0, 0});
    }
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    primitive.vertex_count = 1;
    primitive.positions = &rest.position;
    primitive.normals = &rest.normal;
    primitive.tangents = &(ossa_vec4){rest.tangent.x, rest.tangent.y, rest.tangent.z, 1};
    primitive.influence_count = 2;
    primitive.slots = (uint16_t[]){0, 1};
    primitive.weights = (float[]){0.5f, 0.5f};
    ossa_scene_node node = ossa_scene_node_defaults();
    node.skin = ossa_scene_add_skin(scene, &(ossa_scene_skin){.slot_count = 2, .nodes = joints});
    node.mesh = ossa_scene_add_mesh(
        scene, &(ossa_scene_mesh){.primitive_count = 1, .primitives = &primitive});
    ossa_scene_add_node(scene, &node);
    ossa_model *model;
    assert_ok(ossa_bake_model(scene, NULL, &model, &report), &report);
    ossa_scene_destroy(scene);
    return model;
}

static void check(ossa_skinning skinning, ossa_matrix first, ossa_matrix second, vertex expected) {
    ossa_model *model = bake_vertex();
    void *scratch = malloc(ossa_deform_scratch_size(model));
    ossa_context contexts[TEST_MAX_CONTEXTS];
    for (uint32_t i = test_contexts(contexts); i-- > 0;) {
        vertex actual = {0};
        ossa_deform_job job = ossa_deform_defaults();
        job.palette = (ossa_matrix[]){first, second};
        job.skinning = skinning;
        job.positions.data = &actual.position;
        job.normals.data = &actual.normal;
        job.tangents.data = (uint8_t *)&actual + offsetof(vertex, tangent);
        ossa_deform(&contexts[i], model, &job, scratch);
        assert_vec3_near(actual.position, expected.position, 2e-6);
        assert_vec3_near(actual.normal, expected.normal, 2e-6);
        assert_vec3_near(actual.tangent, expected.tangent, 2e-6);
        assert_near(actual.handedness, expected.handedness, 0);
    }
    free(scratch);
    ossa_model_destroy(model);
}

static ossa_matrix scaling(float x, float y, float z) {
    return (ossa_matrix){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}}};
}

// With both joints scaled alike, the two methods must agree.
static void check_scale(float x, float y, float z, vertex expected) {
    check(OSSA_SKINNING_LINEAR, scaling(x, y, z), scaling(x, y, z), expected);
    check(OSSA_SKINNING_DUAL_QUATERNION, scaling(x, y, z), scaling(x, y, z), expected);
}

TEST(a_stretch_tilts_normals_away_and_tangents_along) {
    check_scale(4, 3, 1, (vertex){{4, 3, 0}, {0.6f, 0.8f, 0}, {-0.8f, 0.6f, 0}, 1});
}

TEST(a_mirror_keeps_normals_outward_and_flips_the_handedness) {
    check_scale(-1, 1, 1,
                (vertex){{-1, 1, 0}, {-ROOT_HALF, ROOT_HALF, 0}, {ROOT_HALF, ROOT_HALF, 0}, -1});
}

TEST(zero_scale_leaves_the_rest_directions) {
    check_scale(0, 0, 0, (vertex){{0, 0, 0}, rest.normal, rest.tangent, 1});
}

TEST(a_flattening_joint_moves_normals_as_it_moves_tangents) {
    check_scale(1, 0, 1, (vertex){{1, 0, 0}, {1, 0, 0}, {-1, 0, 0}, 1});
    check_scale(0, 2, 0, (vertex){{0, 2, 0}, {0, 1, 0}, {0, 1, 0}, 1});
}

TEST(a_tiny_scale_is_no_flattening) {
    check_scale(4e-9f, 3e-9f, 1e-9f, (vertex){{0, 0, 0}, {0.6f, 0.8f, 0}, {-0.8f, 0.6f, 0}, 1});
    check_scale(4e-4f, 3e-4f, 1, (vertex){{4e-4f, 3e-4f, 0}, {0.6f, 0.8f, 0}, {-0.8f, 0.6f, 0}, 1});
}

TEST(a_twist_narrows_linear_skin_but_not_dual_quaternion_skin) {
    const ossa_matrix quarter_turn_about_y = {{{0, 0, 1, 0}, {0, 1, 0, 0}, {-1, 0, 0, 0}}};
    const float a = 1 / sqrtf(6);
    check(OSSA_SKINNING_LINEAR, ossa_matrix_identity(), quarter_turn_about_y,
          (vertex){{0.5f, 1, -0.5f}, {a, 2 * a, -a}, {-a, 2 * a, a}, 1});
    check(OSSA_SKINNING_DUAL_QUATERNION, ossa_matrix_identity(), quarter_turn_about_y,
          (vertex){
              {ROOT_HALF, 1, -ROOT_HALF}, {0.5f, ROOT_HALF, -0.5f}, {-0.5f, ROOT_HALF, 0.5f}, 1});
}

TEST(directions_that_cancel_fall_back_to_the_rest_directions) {
    const ossa_matrix half_turn_about_z = scaling(-1, -1, 1);
    check(OSSA_SKINNING_LINEAR, ossa_matrix_identity(), half_turn_about_z,
          (vertex){{0, 0, 0}, rest.normal, rest.tangent, 1});
}

// The second joint doubles in size and turns about the vertex itself, which must therefore stay.
TEST(dual_quaternions_scale_about_the_joint_and_not_the_origin) {
    const ossa_matrix doubled_and_turned = {{{0, -2, 0, 3}, {2, 0, 0, -1}, {0, 0, 2, 0}}};
    check(OSSA_SKINNING_DUAL_QUATERNION, ossa_matrix_identity(), doubled_and_turned,
          (vertex){rest.position, {0, 1, 0}, {-1, 0, 0}, 1});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stretch_tilts_normals_away_and_tangents_along),
        cmocka_unit_test(a_mirror_keeps_normals_outward_and_flips_the_handedness),
        cmocka_unit_test(zero_scale_leaves_the_rest_directions),
        cmocka_unit_test(a_flattening_joint_moves_normals_as_it_moves_tangents),
        cmocka_unit_test(a_tiny_scale_is_no_flattening),
        cmocka_unit_test(a_twist_narrows_linear_skin_but_not_dual_quaternion_skin),
        cmocka_unit_test(directions_that_cancel_fall_back_to_the_rest_directions),
        cmocka_unit_test(dual_quaternions_scale_about_the_joint_and_not_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
