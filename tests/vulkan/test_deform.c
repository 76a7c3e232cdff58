// The compute shader against the CPU's kernels, in each layout and past the device's limits.
#include "vulkan/fixture.h"

#include <string.h>

static const creature_plan small = {.joint_count = 20, .vertex_count = 300, .influence_count = 7};

static void check_both_skinnings(troupe *t) {
    test_random random = {1};
    for (int round = 0; round < 4; round++) {
        t->skinning = round % 2 ? OSSA_SKINNING_DUAL_QUATERNION : OSSA_SKINNING_LINEAR;
        troupe_shuffle(t, &random, round >= 2);
        troupe_run(t);
        troupe_check(t);
    }
}

static void check_a_quarter_turn(troupe *t) {
    for (uint32_t slot = 0; slot < ossa_model_slot_count(t->model); slot++) {
        t->palettes[slot] = (ossa_matrix){{{0, -2, 0, 10}, {2, 0, 0, 0}, {0, 0, 2, 0}}};
    }
    t->curves[0] = NAN;
    t->curves[1] = INFINITY;
    troupe_run(t);
    ossa_vec3 *positions = NEW(ossa_vec3, small.vertex_count);
    ossa_vec3 *normals = NEW(ossa_vec3, small.vertex_count);
    ossa_mesh_read_vertices(t->model, 0, positions, normals, NULL);
    for (uint32_t v = 0; v < small.vertex_count; v++) {
        ossa_vec3 p = positions[v], n = normals[v];
        assert_vec3_near(t->positions[v], ossa_vec3_make(10 - 2 * p.y, 2 * p.x, 2 * p.z), 1e-5);
        assert_vec3_near(t->normals[v], ossa_vec3_make(-n.y, n.x, n.z), 1e-6);
    }
}

static void check_zero_scale(troupe *t) {
    memset(t->palettes, 0, ossa_model_slot_count(t->model) * sizeof *t->palettes);
    for (int skinning = 0; skinning < 2; skinning++) {
        t->skinning = (ossa_skinning)skinning;
        troupe_run(t);
        for (uint32_t v = 0; v < small.vertex_count; v++) {
            assert_near(ossa_vec3_length(t->positions[v]), 0, 0);
            assert_near(ossa_vec3_length(t->normals[v]), 1, 1e-5);
        }
    }
}

static void check_the_static_buffer(const troupe *t) {
    VkBuffer buffer = ossa_vulkan_describe(t->gpu).static_buffer;
    for (uint32_t index = 0; index < ossa_model_mesh_count(t->model); index++) {
        ossa_mesh_info mesh = ossa_model_mesh(t->model, index);
        ossa_vulkan_mesh placed = ossa_vulkan_group_mesh(t->group, 1, index);
        size_t index_size = 3 * sizeof(uint32_t) * mesh.triangle_count;
        size_t uv_size = mesh.vertex_count * sizeof *mesh.uvs;
        assert_int_equal(placed.index_count, 3 * mesh.triangle_count);
        assert_memory_equal(fixture_download(buffer, 4 * placed.first_index, index_size),
                            mesh.indices, index_size);
        assert_memory_equal(fixture_download(buffer, placed.uv_offset, uv_size), mesh.uvs, uv_size);
        assert_memory_equal(fixture_download(buffer, placed.color_offset, 4), "\xFF\xFF\xFF\xFF",
                            4);
    }
}

// Its chunks use more slots than a workgroup can stage.
static void check_a_wide_model(ossa_vulkan *vulkan, const ossa_model *wide) {
    troupe t = troupe_join(vulkan, wide, 2);
    check_both_skinnings(&t);
    troupe_leave(&t);
}

TEST(the_full_layout_matches_the_cpu) {
    ossa_model *model = creature_create(small);
    ossa_model *wide = creature_create((creature_plan){300, 200, 12, false});
    ossa_vulkan_options options = fixture_options();
    ossa_vulkan_reserve(&options, wide, 2);
    troupe t = troupe_create(options, model, 3);
    check_a_quarter_turn(&t);
    check_both_skinnings(&t);
    check_zero_scale(&t);
    check_the_static_buffer(&t);
    check_a_wide_model(t.gpu, wide);
    troupe_destroy(&t);
    ossa_model_destroy(wide);
    ossa_model_destroy(model);
}

TEST(poses_without_curves_have_the_rest_weights) {
    ossa_model *model = creature_create(small);
    troupe t = troupe_create(fixture_options(), model, 4);
    for (size_t i = 0; i < t.count; i++) {
        memcpy(t.curves + i * ossa_model_curve_count(model), (float[]){0.5f, 0, -1},
               3 * sizeof(float));
    }
    gpu_buffer palettes;
    OK(gpu_buffer_upload(gpu, t.palettes, 2 * sizeof *t.palettes * ossa_model_slot_count(model),
                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &palettes, &report));
    ossa_vulkan_poses from_cpu = ossa_vulkan_poses_defaults(), from_device = from_cpu;
    from_cpu.count = from_device.first = 2;
    from_cpu.palettes = t.palettes;
    from_device.device_palettes.buffer = palettes.buffer;
    troupe_begin(&t);
    OK(ossa_vulkan_pose(t.group, &from_cpu, &report));
    OK(ossa_vulkan_pose(t.group, &from_device, &report));
    troupe_record(&t);
    troupe_finish(&t);
    troupe_check(&t);
    gpu_buffer_destroy(gpu, &palettes);
    troupe_destroy(&t);
    ossa_model_destroy(model);
}

// Enough of them that each workgroup takes several, with a last batch that is not full.
TEST(a_compact_crowd_matches_the_cpu_in_one_dispatch) {
    ossa_model *model = creature_create((creature_plan){40, 200, 4, false});
    ossa_vulkan_options options = fixture_options();
    options.layout = OSSA_VULKAN_LAYOUT_COMPACT;
    options.vertex_capacity = 1024;
    assert_int_equal(ossa_vulkan_output_size(&options), 20 * 1024);
    troupe t = troupe_create(options, model, 6203);
    troupe_shuffle(&t, &(test_random){2}, false);
    t.palettes[ossa_model_slot_count(model) * 6201].m[0][0] *= 1.5f;
    troupe_run(&t);
    assert_int_equal(spy.dispatch_count, 1);
    for (uint32_t character = 0; character < t.count; character += character < 6190 ? 619 : 1) {
        troupe_check_character(&t, character);
    }
    troupe_destroy(&t);
    ossa_model_destroy(model);
}

typedef struct engine_vertex {
    uint32_t color;
    ossa_vec4 tangent;
    ossa_vec3 position;
    float wetness;
    ossa_vec3 normal;
} engine_vertex;

TEST(the_callers_vertices_keep_their_other_fields) {
    ossa_model *model = creature_create(small);
    ossa_vulkan_options options = fixture_options();
    options.layout = OSSA_VULKAN_LAYOUT_INTERLEAVED;
    options.interleaving = (ossa_vulkan_interleaving){
        sizeof(engine_vertex), offsetof(engine_vertex, position), offsetof(engine_vertex, normal),
        offsetof(engine_vertex, tangent)};
    ossa_vulkan_options sized = options;
    ossa_vulkan_reserve(&sized, model, 2);
    engine_vertex *vertices = NEW(engine_vertex, sized.vertex_capacity);
    for (uint32_t v = 0; v < sized.vertex_capacity; v++) {
        vertices[v] = (engine_vertex){.color = v, .wetness = 0.5f};
    }
    gpu_buffer buffer;
    OK(gpu_buffer_upload(gpu, vertices, ossa_vulkan_output_size(&sized),
                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &buffer, &report));
    options.output_buffer = buffer.buffer;
    troupe t = troupe_create(options, model, 2);
    troupe_shuffle(&t, &(test_random){3}, true);
    troupe_run(&t);
    troupe_check(&t);
    const engine_vertex *written = fixture_download(buffer.buffer, 0, buffer.size);
    for (uint32_t v = 0; v < sized.vertex_capacity; v++) {
        assert_int_equal(written[v].color, v);
        assert_near(written[v].wetness, 0.5, 0);
        assert_vec3_near(written[v].position, t.positions[v], 0);
    }
    troupe_destroy(&t);
    gpu_buffer_destroy(gpu, &buffer);
    ossa_model_destroy(model);
}

TEST(an_interleaved_layout_may_leave_attributes_out) {
    ossa_model *model = creature_create(small);
    ossa_vulkan_options options = fixture_options();
    options.layout = OSSA_VULKAN_LAYOUT_INTERLEAVED;
    options.interleaving = (ossa_vulkan_interleaving){24, 12, 0, OSSA_NONE};
    troupe t = troupe_create(options, model, 2);
    troupe_shuffle(&t, &(test_random){5}, false);
    troupe_run(&t);
    troupe_check(&t);
    ossa_vulkan_readback_options wanted = ossa_vulkan_readback_defaults();
    wanted.tangents = true;
    ossa_vulkan_readback *readback;
    assert_refused(ossa_vulkan_readback_create(t.gpu, &wanted, &readback, &report),
                   OSSA_ERROR_ARGUMENT, "no tangents");
    troupe_destroy(&t);
    ossa_model_destroy(model);
}

TEST(batches_past_the_devices_limits_are_split) {
    ossa_model *model = creature_create(small);
    spy.max_storage_range = 64 << 10; // the positions of ten characters
    spy.max_workgroups = 7;
    troupe t = troupe_create(fixture_options(), model, 35);
    troupe_shuffle(&t, &(test_random){4}, false);
    troupe_run(&t);
    assert_int_equal(spy.dispatch_count, 4);
    troupe_check(&t);
    troupe_destroy(&t);
    ossa_model_destroy(model);
}

TEST(wrong_options_are_refused_by_name) {
    ossa_vulkan_device handles = fixture_handles();
    ossa_vulkan *vulkan;
    ossa_vulkan_options options = ossa_vulkan_defaults();
#define assert_create_refused(result, text)                                                        \
    assert_refused(ossa_vulkan_create(&handles, &options, &vulkan, &report), result, text)
    options.ray_tracing = true;
    assert_create_refused(OSSA_ERROR_UNSUPPORTED, "VK_KHR_acceleration_structure");
    options = ossa_vulkan_defaults();
    options.frames_in_flight = 0;
    assert_create_refused(OSSA_ERROR_ARGUMENT, "frames_in_flight");
    options = ossa_vulkan_defaults();
    options.static_capacity = 1ULL << 40;
    assert_create_refused(OSSA_ERROR_LIMIT, "static capacity");
    options = ossa_vulkan_defaults();
    options.layout = OSSA_VULKAN_LAYOUT_INTERLEAVED;
    options.interleaving = (ossa_vulkan_interleaving){24, 0, 8, OSSA_NONE};
    assert_create_refused(OSSA_ERROR_ARGUMENT, "normal overlaps the position");
    options.interleaving = (ossa_vulkan_interleaving){24, 0, 12, 24};
    assert_create_refused(OSSA_ERROR_ARGUMENT, "interleaving.tangent");
    assert_int_equal(ossa_vulkan_output_size(&options), 0);
    handles.device = VK_NULL_HANDLE;
    assert_create_refused(OSSA_ERROR_ARGUMENT, "every field");
    assert_null(vulkan);
}

int main(void) {
    const struct CMUnitTest tests[] = {GPU_TEST(the_full_layout_matches_the_cpu),
                                       GPU_TEST(poses_without_curves_have_the_rest_weights),
                                       GPU_TEST(a_compact_crowd_matches_the_cpu_in_one_dispatch),
                                       GPU_TEST(the_callers_vertices_keep_their_other_fields),
                                       GPU_TEST(an_interleaved_layout_may_leave_attributes_out),
                                       GPU_TEST(batches_past_the_devices_limits_are_split),
                                       GPU_TEST(wrong_options_are_refused_by_name)};
    return RUN_GPU_TESTS(tests, false);
}
