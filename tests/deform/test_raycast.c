#include "deform/rig.h"
#include <ossa/raycast.h>
#include <stdlib.h>

// Two copies of a unit square in the xy plane, whose lower edge follows "hip" and upper edge
// "head". One is skinned, and the other is a rigid prop.
typedef struct squares {
    ossa_model *model;
    ossa_matrix palette[3];
    ossa_raycast_job job;
    void *scratch;
} squares;

static void make_squares(squares *made) {
    ossa_scene *scene;
    ossa_report report = {0};
    assert_ok(ossa_scene_create(NULL, &scene, &report), &report);
    uint32_t head = ossa_scene_add_joint(scene, "head", OSSA_NONE, (ossa_vec3){0, 0, 0});
    uint32_t hip = ossa_scene_add_joint(scene, "hip", OSSA_NONE, (ossa_vec3){0, 0, 0});
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    primitive.vertex_count = 4;
    primitive.positions = (ossa_vec3[]){{0, 1, 0}, {0, 0, 0}, {1, 0, 0}, {1, 1, 0}};
    primitive.influence_count = 1;
    primitive.slots = (uint16_t[]){1, 0, 0, 1};
    primitive.weights = (float[]){1, 1, 1, 1};
    primitive.triangle_count = 2;
    primitive.indices = (uint32_t[]){0, 1, 2, 0, 2, 3};
    ossa_scene_node node = ossa_scene_node_defaults();
    node.mesh = ossa_scene_add_mesh(
        scene, &(ossa_scene_mesh){.primitive_count = 1, .primitives = &primitive});
    node.skin = ossa_scene_add_skin(
        scene, &(ossa_scene_skin){.slot_count = 2, .nodes = (uint32_t[]){hip, head}});
    ossa_scene_add_node(scene, &node);
    node.name = "prop";
    node.skin = OSSA_NONE;
    ossa_scene_add_node(scene, &node);
    assert_ok(ossa_bake_model(scene, NULL, &made->model, &report), &report);
    ossa_scene_destroy(scene);

    // The head rises by one, which makes the skinned square two high. The prop is three behind.
    made->palette[0] = made->palette[1] = made->palette[2] = ossa_matrix_identity();
    made->palette[1].m[1][3] = 1;
    made->palette[2].m[2][3] = -3;
    made->job = ossa_raycast_defaults();
    made->job.palette = made->palette;
    made->scratch = malloc(ossa_raycast_scratch_size(made->model));
}

static bool cast(squares *target, ossa_vec3 origin, ossa_vec3 direction, ossa_ray_hit *hit) {
    ossa_context context = ossa_context_fastest();
    target->job.origin = origin;
    target->job.direction = direction;
    return ossa_raycast(&context, target->model, &target->job, hit, target->scratch);
}

static void destroy_squares(squares *made) {
    free(made->scratch);
    ossa_model_destroy(made->model);
}

static const ossa_vec3 backward = {0, 0, -10}, forward = {0, 0, 1};

TEST(a_hit_names_its_point_triangle_and_joint) {
    squares target;
    make_squares(&target);
    ossa_ray_hit hit;
    assert_true(cast(&target, (ossa_vec3){0.25f, 0.5f, 2}, backward, &hit));
    assert_near(hit.distance, 2, 1e-6);
    assert_vec3_near(hit.point, ossa_vec3_make(0.25f, 0.5f, 0), 1e-6);
    assert_vec3_near(hit.normal, forward, 1e-6);
    assert_vec3_near(hit.barycentrics, ossa_vec3_make(0.25f, 0.5f, 0.25f), 1e-6);
    assert_int_equal(hit.mesh, 0);
    assert_int_equal(hit.triangle, 0);
    assert_int_equal(hit.joint, ossa_model_find_joint(target.model, "hip"));

    // The nearest corner follows the hip, but the other two outweigh it.
    assert_true(cast(&target, (ossa_vec3){0.7f, 1.2f, 2}, backward, &hit));
    assert_vec3_near(hit.barycentrics, ossa_vec3_make(0.3f, 0.4f, 0.3f), 1e-6);
    assert_int_equal(hit.triangle, 1);
    assert_int_equal(hit.joint, ossa_model_find_joint(target.model, "head"));
    destroy_squares(&target);
}

TEST(the_nearest_mesh_wins_from_either_side) {
    squares target;
    make_squares(&target);
    ossa_ray_hit hit;
    assert_true(cast(&target, (ossa_vec3){0.5f, 0.25f, -4}, forward, &hit));
    assert_near(hit.distance, 1, 1e-6);
    assert_vec3_near(hit.normal, ossa_vec3_make(0, 0, -1), 1e-6);
    assert_int_equal(hit.joint, ossa_model_find_joint(target.model, "prop"));
    target.job.mesh = 0;
    assert_true(cast(&target, (ossa_vec3){0.5f, 0.25f, -4}, forward, &hit));
    assert_near(hit.distance, 4, 1e-6);
    destroy_squares(&target);
}

TEST(rays_that_fall_short_point_away_or_are_not_finite_miss) {
    squares target;
    make_squares(&target);
    ossa_ray_hit hit = {.distance = -1};
    const ossa_vec3 in_front = {0.5f, 0.5f, 2};
    assert_false(cast(&target, in_front, forward, &hit));
    assert_false(cast(&target, (ossa_vec3){1.01f, 0.5f, 2}, backward, &hit));
    assert_false(cast(&target, in_front, (ossa_vec3){0, 0, 0}, &hit));
    assert_false(cast(&target, in_front, (ossa_vec3){0, NAN, -1}, &hit));
    assert_false(cast(&target, (ossa_vec3){NAN, 0.5f, 2}, backward, &hit));
    assert_false(cast(&target, (ossa_vec3){0.5f, 0.5f, INFINITY}, backward, &hit));
    target.job.mesh = 2;
    assert_false(cast(&target, in_front, backward, &hit));
    target.job.mesh = OSSA_NONE;
    target.job.max_distance = 1.99f;
    assert_false(cast(&target, in_front, backward, &hit));
    assert_near(hit.distance, -1, 0);
    destroy_squares(&target);
}

TEST(no_ray_slips_through_a_shared_edge) {
    squares target;
    make_squares(&target);
    target.job.mesh = 0;
    test_random random = {7};
    for (int i = 0; i < 2000; i++) {
        float along = test_random_float(&random, 0.01f, 0.99f);
        ossa_vec3 on_diagonal = {along, 2 - 2 * along, 0};
        ossa_vec3 origin = test_random_vec3(&random, 1, 9);
        ossa_ray_hit hit;
        assert_true(cast(&target, origin, ossa_vec3_sub(on_diagonal, origin), &hit));
        assert_vec3_near(hit.point, on_diagonal, 1e-4);
    }
    destroy_squares(&target);
}

// Cramer's rule on each triangle in turn.
static float nearest_by_cramer(const test_rig *rig, const ossa_vec3 *positions, ossa_vec3 origin,
                               ossa_vec3 direction) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < rig->mesh.triangle_count * 3; i += 3) {
        ossa_vec3 corner = positions[rig->mesh.indices[i]];
        ossa_vec3 first = ossa_vec3_sub(positions[rig->mesh.indices[i + 1]], corner);
        ossa_vec3 second = ossa_vec3_sub(positions[rig->mesh.indices[i + 2]], corner);
        ossa_vec3 offset = ossa_vec3_sub(origin, corner);
        float volume = ossa_vec3_dot(ossa_vec3_cross(direction, second), first);
        float u = ossa_vec3_dot(ossa_vec3_cross(direction, second), offset) / volume;
        float v = ossa_vec3_dot(ossa_vec3_cross(offset, first), direction) / volume;
        float distance = ossa_vec3_dot(ossa_vec3_cross(offset, first), second) / volume;
        if (u >= 0 && v >= 0 && u + v <= 1 && distance >= 0 && distance < nearest) {
            nearest = distance;
        }
    }
    return nearest;
}

TEST(posed_and_already_deformed_meshes_match_a_plain_search) {
    test_rig rig = rig_create((rig_options){
        .vertex_count = 120, .slot_count = 6, .influence_count = 3, .morph_count = 2});
    rig_output reference = rig_create_output(&rig);
    void *scratch = malloc(ossa_raycast_scratch_size(rig.model));
    ossa_context context = ossa_context_fastest();
    int hit_count = 0;
    for (int i = 0; i < 200; i++) {
        rig_pose(&rig, POSE_STRETCHED, 1);
        ossa_raycast_job job = ossa_raycast_defaults();
        job.mesh = 0;
        job.skinning = (ossa_skinning)(i % 2);
        job.origin = test_random_vec3(&rig.random, -1.5f, 1.5f);
        job.direction = ossa_quat_rotate(test_random_rotation(&rig.random), forward);
        rig_reference(&rig, job.skinning, reference);
        if (i % 3 == 0) {
            job.positions = reference.positions;
        } else {
            job.palette = rig.palette;
            job.curves = rig.curves;
        }
        float expected = nearest_by_cramer(&rig, reference.positions, job.origin, job.direction);
        ossa_ray_hit hit;
        assert_int_equal(ossa_raycast(&context, rig.model, &job, &hit, scratch), expected < 99);
        if (expected < 99) {
            assert_near(hit.distance, expected, 1e-4);
            hit_count++;
        }
    }
    assert_in_range(hit_count, 30, 170);
    free(scratch);
    rig_destroy(&rig);
}

TEST(deformed_positions_serve_for_all_meshes_by_default) {
    squares target;
    make_squares(&target);
    ossa_vec3 positions[8];
    ossa_mesh_read_vertices(target.model, 0, positions, NULL, NULL);
    ossa_mesh_read_vertices(target.model, 1, positions + 4, NULL, NULL);
    for (int i = 4; i < 8; i++) {
        positions[i].z = 2;
    }
    target.job = ossa_raycast_defaults();
    target.job.positions = positions;
    ossa_ray_hit hit;
    assert_true(cast(&target, (ossa_vec3){0.5f, 0.25f, 5}, (ossa_vec3){0, 0, -1}, &hit));
    assert_int_equal(hit.mesh, 1);
    assert_near(hit.distance, 3, 1e-6);
    assert_true(cast(&target, (ossa_vec3){0.5f, 0.25f, 1}, (ossa_vec3){0, 0, -1}, &hit));
    assert_int_equal(hit.mesh, 0);
    destroy_squares(&target);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hit_names_its_point_triangle_and_joint),
        cmocka_unit_test(the_nearest_mesh_wins_from_either_side),
        cmocka_unit_test(rays_that_fall_short_point_away_or_are_not_finite_miss),
        cmocka_unit_test(no_ray_slips_through_a_shared_edge),
        cmocka_unit_test(posed_and_already_deformed_meshes_match_a_plain_search),
        cmocka_unit_test(deformed_positions_serve_for_all_meshes_by_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
