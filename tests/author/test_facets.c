// Deforming a flat primitive gives every corner its triangle's normal.
#include "support/random_scene.h"

#include <ossa/deform.h>
#include <ossa/mesh.h>
#include <stdlib.h>

// A pyramid on a square base of two triangles, with a morph that moves its tip.
static ossa_scene *create_pyramid(void) {
    ossa_scene *scene = test_empty_scene();
    ossa_scene_primitive mesh = ossa_scene_primitive_defaults();
    mesh.vertex_count = 5;
    mesh.positions = (ossa_vec3[]){{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}, {0.5f, 1, 0.5f}};
    mesh.triangle_count = 6;
    mesh.indices = (uint32_t[]){0, 1, 2, 0, 2, 3, 0, 4, 1, 1, 4, 2, 2, 4, 3, 3, 4, 0};
    mesh.morph_count = 1;
    mesh.morphs = &(ossa_scene_morph){1, (uint32_t[]){4}, .positions = (ossa_vec3[]){{1, 2, 0}}};
    mesh.flat = true;
    ossa_scene_node node = ossa_scene_node_defaults();
    node.mesh = ossa_scene_add_mesh(
        scene, &(ossa_scene_mesh){.primitive_count = 1, .primitives = &mesh, .morph_count = 1});
    ossa_scene_add_node(scene, &node);
    return scene;
}

TEST(corners_face_as_their_triangles_do) {
    ossa_scene *scene = create_pyramid();
    ossa_model *model = test_bake(scene, 0);
    ossa_mesh_info mesh = ossa_model_mesh(model, 0);
    assert_int_equal(mesh.vertex_count, 4 + 4 * 3); // the base's triangles share theirs
    ossa_context context = ossa_context_fastest();
    void *scratch = malloc(ossa_deform_scratch_size(model));
    for (int weight = 0; weight < 2; weight++) {
        ossa_vec3 positions[16], normals[16];
        ossa_matrix palette = ossa_matrix_identity();
        ossa_deform_job job = ossa_deform_defaults();
        job.palette = &palette;
        job.curves = &(float){(float)weight};
        job.positions.data = positions;
        job.normals.data = normals;
        ossa_deform(&context, model, &job, scratch);
        for (uint32_t i = 0; i < 18; i++) {
            const uint32_t *corners = mesh.indices + (i - i % 3);
            ossa_vec3 area =
                ossa_vec3_cross(ossa_vec3_sub(positions[corners[1]], positions[corners[0]]),
                                ossa_vec3_sub(positions[corners[2]], positions[corners[0]]));
            assert_vec3_near(normals[mesh.indices[i]], ossa_vec3_normalize(area, area), 2e-3);
            assert_int_equal(mesh.source_vertices[mesh.indices[i]],
                             scene->meshes[0].primitives[0].indices[i]);
        }
    }
    free(scratch);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
}

TEST(normals_that_a_program_has_set_stay) {
    ossa_scene *scene = create_pyramid();
    scene->meshes[0].primitives[0].normals =
        (ossa_vec3[]){{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}};
    ossa_model *model = test_bake(scene, 0);
    assert_int_equal(ossa_model_vertex_count(model), 5);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_face_as_their_triangles_do),
        cmocka_unit_test(normals_that_a_program_has_set_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
