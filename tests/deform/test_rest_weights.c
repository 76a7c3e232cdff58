// A morph that is on in the file's rest pose stays on for callers that pass no curves.
#include "deform/rig.h"
#include <ossa/raycast.h>
#include <stdlib.h>

static const ossa_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

// A triangle in the plane z = 0, with a morph that lifts it by 4 and has a rest weight of a half.
static int bake_triangle(void **state) {
    ossa_scene *scene;
    ossa_report report = {0};
    assert_ok(ossa_scene_create(NULL, &scene, &report), &report);
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    primitive.vertex_count = 3;
    primitive.positions = (ossa_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    primitive.triangle_count = 1;
    primitive.indices = (uint32_t[]){0, 1, 2};
    primitive.morph_count = 1;
    primitive.morphs = &(ossa_scene_morph){
        .count = 3, .positions = (ossa_vec3[]){{0, 0, 4}, {0, 0, 4}, {0, 0, 4}}};
    ossa_scene_node node = ossa_scene_node_defaults();
    node.mesh = ossa_scene_add_mesh(scene, &(ossa_scene_mesh){.primitive_count = 1,
                                                              .primitives = &primitive,
                                                              .morph_count = 1,
                                                              .morph_weights = (float[]){0.5f}});
    ossa_scene_add_node(scene, &node);
    ossa_model *model;
    assert_ok(ossa_bake_model(scene, NULL, &model, &report), &report);
    ossa_scene_destroy(scene);
    *state = model;
    return 0;
}

static int destroy_triangle(void **state) {
    ossa_model_destroy(*state);
    return 0;
}

static void vertices_are_morphed(void **state) {
    ossa_context context = ossa_context_fastest();
    void *scratch = malloc(ossa_deform_scratch_size(*state));
    ossa_vec3 positions[3];
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = &identity;
    job.positions.data = positions;
    ossa_deform(&context, *state, &job, scratch);
    assert_near(positions[1].z, 2, 0);
    ossa_deform_vertices(&context, *state, &job, (uint32_t[]){2}, 1, scratch);
    assert_vec3_near(positions[0], ossa_vec3_make(0, 1, 2), 0);
    job.curves = (float[]){0};
    ossa_deform(&context, *state, &job, scratch);
    assert_near(positions[1].z, 0, 0);
    free(scratch);
}

static void bounds_hold_the_morphed_vertices(void **state) {
    assert_near(ossa_deformed_bounds(*state, 0, &identity, NULL, OSSA_SKINNING_LINEAR).max.z, 2,
                1e-4);
}

static void rays_hit_the_morphed_surface(void **state) {
    ossa_context context = ossa_context_fastest();
    void *scratch = malloc(ossa_raycast_scratch_size(*state));
    ossa_raycast_job job = ossa_raycast_defaults();
    job.palette = &identity;
    job.origin = ossa_vec3_make(0.25f, 0.25f, 5);
    job.direction = ossa_vec3_make(0, 0, -1);
    ossa_ray_hit hit;
    assert_true(ossa_raycast(&context, *state, &job, &hit, scratch));
    assert_near(hit.distance, 3, 1e-6);
    free(scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertices_are_morphed),
        cmocka_unit_test(bounds_hold_the_morphed_vertices),
        cmocka_unit_test(rays_hit_the_morphed_surface),
    };
    return cmocka_run_group_tests(tests, bake_triangle, destroy_triangle);
}
