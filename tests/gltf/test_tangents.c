// Generated tangents. Given a file, it prints each corner of its baked meshes for
// test_whole_assets.py, which has MikkTSpace itself judge them.
#include "support/support.h"

#include <ossa/io.h>
#include <ossa/mesh.h>
#include <stdio.h>
#include <stdlib.h>

// Two triangles whose texture is mirrored at the edge that they share, which a morph lifts.
static ossa_scene *create_butterfly(void) {
    ossa_scene *scene;
    assert_int_equal(ossa_scene_create(NULL, &scene, NULL), OSSA_OK);
    ossa_material material = ossa_material_defaults();
    ossa_texture map =
        ossa_texture_make(OSSA_TEXTURE_NORMAL, ossa_scene_add_image(scene, &(ossa_image){0}));
    map.mapping.uv_set = 1;
    ossa_scene_set_texture(scene, &material, &map);
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    primitive.material = ossa_scene_add_material(scene, &material);
    primitive.vertex_count = 4;
    primitive.positions = (ossa_vec3[]){{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}};
    primitive.triangle_count = 2;
    primitive.indices = (uint32_t[]){0, 2, 1, 0, 1, 3};
    primitive.morph_count = 1;
    primitive.morphs = &(ossa_scene_morph){.count = 1, .positions = &(ossa_vec3){0, 0, 2}};
    const ossa_vec2 first[4] = {{0, 0}}, second[] = {{0, 1}, {0, 0}, {1, 1}, {1, 1}};
    ossa_scene_set_uv_sets(scene, &primitive, (const ossa_vec2 *[]){first, second}, 2);
    ossa_scene_node node = ossa_scene_node_defaults();
    node.mesh = ossa_scene_add_mesh(
        scene,
        &(ossa_scene_mesh){.primitive_count = 1, .primitives = &primitive, .morph_count = 1});
    ossa_scene_add_node(scene, &node);
    return scene;
}

TEST(a_mirror_seam_splits_its_vertices) {
    ossa_scene *scene = create_butterfly();
    ossa_model *model;
    assert_int_equal(ossa_bake_model(scene, NULL, &model, NULL), OSSA_OK);
    ossa_scene_destroy(scene);
    ossa_mesh_info mesh = ossa_model_mesh(model, 0);
    assert_int_equal(mesh.vertex_count, 6);
    ossa_vec4 tangents[6];
    ossa_mesh_read_vertices(model, 0, NULL, NULL, tangents);
    for (uint32_t corner = 0; corner < 6; corner++) {
        uint32_t vertex = mesh.indices[corner];
        assert_near(tangents[vertex].x, corner < 3 ? 1 : -1, 1e-6);
        assert_near(tangents[vertex].w, corner < 3 ? 1 : -1, 0);
        assert_near(ossa_mesh_uv_set(model, 0, 1)[vertex].y, mesh.source_vertices[vertex] != 1, 0);
    }
    assert_int_equal(ossa_mesh_read_morph(model, 0, 0, NULL, 0), 6);

    assert_int_equal(ossa_scene_from_model(model, NULL, &scene, NULL), OSSA_OK);
    assert_int_equal(scene->meshes[0].primitives[0].vertex_count, 4);
    assert_false(scene->meshes[0].primitives[0].flat);
    ossa_scene_destroy(scene);
    ossa_model_destroy(model);
}

static void print_corners(const ossa_model *model, uint32_t index) {
    ossa_mesh_info mesh = ossa_model_mesh(model, index);
    ossa_vec3 *positions = calloc(mesh.vertex_count + 1, sizeof *positions);
    ossa_vec3 *normals = calloc(mesh.vertex_count + 1, sizeof *normals);
    ossa_vec4 *tangents = calloc(mesh.vertex_count + 1, sizeof *tangents);
    ossa_mesh_read_vertices(model, index, positions, normals, tangents);
    for (size_t c = 0; positions && normals && tangents && mesh.uvs && c < mesh.triangle_count * 3;
         c++) {
        uint32_t v = mesh.indices[c];
        ossa_vec3 p = positions[v], n = normals[v];
        ossa_vec4 t = tangents[v];
        printf("%u %.9g %.9g %.9g %.9g %.9g %.9g %.9g %.9g %.9g %.9g %.9g %g\n", index, p.x, p.y,
               p.z, n.x, n.y, n.z, mesh.uvs[v].x, mesh.uvs[v].y, t.x, t.y, t.z, t.w);
    }
    free(positions);
    free(normals);
    free(tangents);
}

static int print_file(const char *path) {
    ossa_bake_options bake = ossa_bake_defaults();
    bake.generate_tangents = true;
    ossa_scene *scene;
    ossa_model *model = NULL;
    if (ossa_load_scene(path, NULL, &scene, NULL) == OSSA_OK) {
        scene->clip_count = 0;
        for (ossa_scene_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count;
             mesh++) {
            for (uint32_t p = 0; p < mesh->primitive_count; p++) {
                mesh->primitives[p].tangents = NULL;
                mesh->primitives[p].material = OSSA_NONE;
            }
        }
        ossa_bake_model(scene, &bake, &model, NULL);
    }
    for (uint32_t mesh = 0; model && mesh < ossa_model_mesh_count(model); mesh++) {
        print_corners(model, mesh);
    }
    int status = model ? 0 : 1;
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    return status;
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_mirror_seam_splits_its_vertices)};
    return count > 1 ? print_file(words[1]) : cmocka_run_group_tests(tests, NULL, NULL);
}
