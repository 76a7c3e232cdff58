// The mesh section: what baking keeps, and what opening refuses.
#include "asset/mesh.h"
#include "deform/rig.h"
#include <ossa/raycast.h>
#include <stdlib.h>
#include <string.h>

static const rig_options typical = {
    .vertex_count = 150, .slot_count = 7, .influence_count = 5, .morph_count = 3};

static ossa_model *bake(ossa_scene *scene, const ossa_bake_options *options) {
    ossa_model *model;
    ossa_report report = {0};
    assert_ok(ossa_bake_model(scene, options, &model, &report), &report);
    return model;
}

TEST(vertices_and_triangles_keep_their_bits_in_a_new_order) {
    test_rig rig = rig_create(typical);
    rig_output rest = rig_create_output(&rig);
    ossa_mesh_read_vertices(rig.model, 0, rest.positions, rest.normals, rest.tangents);
    assert_string_equal(rig.mesh.name, "cloud");
    for (uint32_t i = 0; i < rig.mesh.vertex_count; i++) {
        uint32_t source = rig.mesh.source_vertices[i];
        assert_vec3_near(rest.positions[i], rig.source->positions[source], 0);
        assert_vec3_near(rest.normals[i], rig.source->normals[source], 0);
        assert_memory_equal(&rest.tangents[i], &rig.source->tangents[source], sizeof(ossa_vec4));
        assert_near(rig.mesh.uvs[i].x, source, 0);
        assert_int_equal(rig.mesh.source_vertices[rig.mesh.indices[i]], rig.source->indices[i]);
    }
    rig_destroy(&rig);
}

TEST(influences_come_heaviest_first_and_sum_to_exactly_one) {
    test_rig rig = rig_create(typical);
    for (uint32_t vertex = 0; vertex < rig.mesh.vertex_count; vertex++) {
        float by_slot[7] = {0}, sum = 0;
        for (uint32_t i = 0, first = rig.mesh.source_vertices[vertex] * 5; i < 5; i++) {
            by_slot[rig.source->slots[first + i]] += rig.source->weights[first + i];
        }
        ossa_influence all[6], two[2];
        uint32_t count = ossa_mesh_read_influences(rig.model, 0, vertex, all, 6);
        assert_in_range(count, 1, rig.mesh.max_influences);
        for (uint32_t i = 0; i < count; i++) {
            assert_near(all[i].weight, by_slot[all[i].slot], 2e-7);
            assert_true(all[i].weight >= all[i + 1].weight);
            sum += all[i].weight;
        }
        assert_near(sum, 1, 0);
        assert_near(all[count].weight, 0, 0);
        assert_int_equal(ossa_mesh_read_influences(rig.model, 0, vertex, two, 2), count);
        assert_memory_equal(two, all, sizeof two);
    }
    assert_int_equal(ossa_mesh_read_influences(rig.model, 0, 150, NULL, 0), 0);
    rig_destroy(&rig);
}

TEST(a_morph_lists_only_the_vertices_that_it_moves) {
    test_rig rig = rig_create(typical);
    const ossa_scene_morph *source = &rig.source->morphs[1];
    ossa_morph_delta deltas[150];
    assert_in_range(source->count, 2, 20);
    assert_int_equal(ossa_mesh_read_morph(rig.model, 0, 1, NULL, 0), source->count);
    assert_int_equal(ossa_mesh_read_morph(rig.model, 0, 1, deltas, 150), source->count);
    for (uint32_t i = 0; i < source->count; i++) {
        uint32_t entry = 0;
        while (source->vertices[entry] != rig.mesh.source_vertices[deltas[i].vertex]) {
            assert_true(++entry < source->count);
        }
        assert_vec3_near(deltas[i].position, source->positions[entry], 0);
        assert_true(i == 0 || deltas[i - 1].vertex < deltas[i].vertex);
    }
    rig_destroy(&rig);
}

TEST(nodes_that_show_one_mesh_share_its_geometry) {
    test_rig rig = rig_create(typical);
    ossa_scene_node node = rig.scene->nodes[rig.scene->node_count - 1];
    ossa_scene_add_node(rig.scene, &node);
    node.skin = OSSA_NONE;
    ossa_scene_add_node(rig.scene, &node);
    ossa_model *model = bake(rig.scene, NULL);
    ossa_mesh_info first = ossa_model_mesh(model, 0), second = ossa_model_mesh(model, 1);
    assert_ptr_equal(first.indices, second.indices);
    assert_int_equal(second.first_curve, first.first_curve + 3);
    assert_true(ossa_model_mesh(model, 2).rigid);
    assert_int_equal(ossa_model_mesh(model, 2).max_influences, 1);
    assert_null(ossa_model_mesh(model, 3).name);
    ossa_model_destroy(model);
    rig_destroy(&rig);
}

// A triangle that faces +z. Its image stands upright, and runs toward +x or, mirrored, toward -x.
static void check_generated_tangent(const ossa_vec2 *uvs, ossa_vec4 expected) {
    ossa_scene *scene;
    assert_int_equal(ossa_scene_create(NULL, &scene, NULL), OSSA_OK);
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    primitive.vertex_count = 3;
    primitive.positions = (ossa_vec3[]){{0, 0, 0}, {2, 0, 0}, {0, 1, 0}};
    primitive.uvs = uvs;
    primitive.triangle_count = 1;
    primitive.indices = (uint32_t[]){0, 1, 2};
    ossa_scene_node node = ossa_scene_node_defaults();
    node.mesh = ossa_scene_add_mesh(
        scene, &(ossa_scene_mesh){.primitive_count = 1, .primitives = &primitive});
    ossa_scene_add_node(scene, &node);
    ossa_bake_options options = ossa_bake_defaults();
    options.generate_tangents = true;
    ossa_model *model = bake(scene, &options);
    ossa_vec4 tangents[3];
    ossa_mesh_read_vertices(model, 0, NULL, NULL, tangents);
    assert_true(ossa_model_mesh(model, 0).has_tangents);
    for (int i = 0; i < 3; i++) {
        assert_near(hypotf(tangents[i].x, tangents[i].y), 1, 1e-6);
        assert_true(!uvs || fabsf(tangents[i].x - expected.x) < 1e-6f);
        assert_near(tangents[i].z, expected.z, 1e-6);
        assert_near(tangents[i].w, expected.w, 0);
    }
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
}

TEST(generated_tangents_follow_the_texture) {
    check_generated_tangent((ossa_vec2[]){{0, 1}, {1, 1}, {0, 0}}, (ossa_vec4){1, 0, 0, 1});
    check_generated_tangent((ossa_vec2[]){{1, 1}, {0, 1}, {1, 0}}, (ossa_vec4){-1, 0, 0, -1});
    check_generated_tangent(NULL, (ossa_vec4){.w = 1});
}

TEST(baking_survives_every_failed_allocation_and_repeats_its_bytes) {
    rig_options plain = typical;
    plain.no_tangents = true;
    plain.vertex_count = 2000; // so that its arrays are allocated one by one
    test_rig rig = rig_create(plain);
    ossa_bake_options options = ossa_bake_defaults();
    options.generate_tangents = true;
    ossa_model *first = bake(rig.scene, &options), *model = NULL;
    test_memory memory = {0};
    options.allocator = test_allocator(&memory);
    for (size_t fail_at = 1; !model; fail_at++) {
        assert_int_equal(memory.live_count, 0);
        memory = (test_memory){.fail_at = fail_at};
        ossa_result result = ossa_bake_model(rig.scene, &options, &model, NULL);
        assert_int_equal(result,
                         memory.allocation_count < fail_at ? OSSA_OK : OSSA_ERROR_OUT_OF_MEMORY);
    }
    size_t size, first_size;
    const void *bytes = ossa_model_bytes(model, &size);
    const void *first_bytes = ossa_model_bytes(first, &first_size);
    assert_int_equal(size, first_size);
    assert_memory_equal(bytes, first_bytes, size);
    ossa_model_destroy(first);
    ossa_model_destroy(model);
    rig_destroy(&rig);
}

// Sizes everything exactly as a caller would, so that the sanitizers see any overrun.
static void use_mesh(const ossa_context *context, const ossa_model *model, const test_rig *rig) {
    ossa_mesh_info mesh = ossa_model_mesh(model, 0);
    size_t count = mesh.vertex_count;
    rig_output output = {malloc(count * sizeof(ossa_vec3) + 1),
                         malloc(count * sizeof(ossa_vec3) + 1),
                         malloc(count * sizeof(ossa_vec4) + 1)};
    void *scratch = malloc(ossa_raycast_scratch_size(model));
    for (int skinning = 0; skinning < 2; skinning++) {
        ossa_deform_job job = rig_job(rig, (ossa_skinning)skinning, output);
        ossa_deform(context, model, &job, scratch);
        ossa_deformed_bounds(model, OSSA_NONE, rig->palette, rig->curves, job.skinning);
    }
    ossa_raycast_job ray = ossa_raycast_defaults();
    ray.palette = rig->palette;
    ray.direction.x = 1;
    ossa_raycast(context, model, &ray, &(ossa_ray_hit){0}, scratch);
    ossa_mesh_read_vertices(model, 0, output.positions, output.normals, output.tangents);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        assert_in_range(ossa_mesh_read_influences(model, 0, i, NULL, 0), 1, mesh.max_influences);
        assert_true(mesh.source_vertices[i] < count);
    }
    for (uint32_t i = 0; i < mesh.morph_count; i++) {
        assert_true(ossa_mesh_read_morph(model, 0, i, NULL, 0) <= count);
    }
    free(scratch);
    free(output.positions);
    free(output.normals);
    free(output.tangents);
}

TEST(a_damaged_section_is_refused_or_safe_to_use) {
    test_rig rig = rig_create(
        (rig_options){.vertex_count = 21, .slot_count = 3, .influence_count = 2, .morph_count = 2});
    rig_pose(&rig, POSE_MIRRORED, 1);
    rig.curves[0] = rig.curves[1] = 1;
    size_t size;
    const uint8_t *good = ossa_model_bytes(rig.model, &size);
    size_t start = (size_t)((const uint8_t *)rig.model->meshes - good) / 4;
    ossa_span last = rig.model->meshes->geometries;
    size_t end = start + (last.offset + sizeof(ossa_baked_geometry)) / 4;
    uint32_t *words = malloc(size), refused = 0;
    ossa_open_options options = ossa_open_defaults();
    options.verify_checksum = false;
    ossa_context context = ossa_context_fastest();
    const uint32_t changes[] = {1, UINT32_MAX, 64, 0x10000, 0x7FFFFFFF};
    for (size_t word = start; word < end; word++) {
        for (size_t change = 0; change <= 5; change++) {
            memcpy(words, good, size);
            words[word] = change < 5 ? words[word] + changes[change] : 0;
            ossa_model *model;
            ossa_report report = {0};
            if (ossa_model_open(words, size, &options, &model, &report) == OSSA_OK) {
                use_mesh(&context, model, &rig);
                ossa_model_destroy(model);
            } else {
                assert_contains(report.message, "corrupt .ossa file");
                refused++;
            }
        }
    }
    assert_true(refused > 500);
    free(words);
    rig_destroy(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertices_and_triangles_keep_their_bits_in_a_new_order),
        cmocka_unit_test(influences_come_heaviest_first_and_sum_to_exactly_one),
        cmocka_unit_test(a_morph_lists_only_the_vertices_that_it_moves),
        cmocka_unit_test(nodes_that_show_one_mesh_share_its_geometry),
        cmocka_unit_test(generated_tangents_follow_the_texture),
        cmocka_unit_test(baking_survives_every_failed_allocation_and_repeats_its_bytes),
        cmocka_unit_test(a_damaged_section_is_refused_or_safe_to_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
