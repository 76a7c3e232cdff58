// The GLSL and HLSL includes against the CPU, fed only through the calls that an engine has.
#include "deform.comp.h"
#include "deform.comp.hlsl.h"
#include "deform/rig.h"
#include "gpu/gpu.h"
#include <string.h>

enum { VERTICES = 300, SLOTS = 9, INFLUENCES = 6, MORPHS = 4 };
enum { BUFFER_REST, BUFFER_DELTAS, BUFFER_INFLUENCES, BUFFER_PALETTE, BUFFER_CURVES };
enum { BUFFER_RESULTS = BUFFER_CURVES + 1, BUFFER_COUNT };

typedef enum method { METHOD_UNIFORM, METHOD_LINEAR, METHOD_DUAL_QUATERNION } method;

typedef struct padded_vertex {
    ossa_vec3 position;
    float gap;
    ossa_vec3 normal;
    float second_gap;
    ossa_vec4 tangent;
} padded_vertex;

static gpu_device *gpu;
static test_rig rig;
static gpu_buffer buffers[BUFFER_COUNT];
static VkDescriptorSetLayout set_layout;
static VkPipelineLayout layout;
static VkDescriptorPool pool;
static VkDescriptorSet set;
static VkPipeline pipelines[2];

#define assert_vk(call) assert_int_equal(call, VK_SUCCESS)

static void create_buffers(void) {
    VkDescriptorSetLayoutBinding bindings[BUFFER_COUNT];
    VkDescriptorBufferInfo ranges[BUFFER_COUNT];
    for (uint32_t i = 0; i < BUFFER_COUNT; i++) {
        ossa_report report = {0};
        assert_ok(gpu_buffer_create(gpu, VERTICES * MORPHS * sizeof(padded_vertex),
                                    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, GPU_MEMORY_DOWNLOAD,
                                    &buffers[i], &report),
                  &report);
        memset(buffers[i].mapped, 0, buffers[i].size);
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        ranges[i] = (VkDescriptorBufferInfo){buffers[i].buffer, 0, VK_WHOLE_SIZE};
    }
    VkDescriptorSetLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = BUFFER_COUNT,
        .pBindings = bindings};
    assert_vk(vkCreateDescriptorSetLayout(gpu->device, &layout_info, NULL, &set_layout));
    VkDescriptorPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BUFFER_COUNT}};
    assert_vk(vkCreateDescriptorPool(gpu->device, &pool_info, NULL, &pool));
    VkDescriptorSetAllocateInfo set_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorPool = pool,
                                            .descriptorSetCount = 1,
                                            .pSetLayouts = &set_layout};
    assert_vk(vkAllocateDescriptorSets(gpu->device, &set_info, &set));
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .descriptorCount = BUFFER_COUNT,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = ranges};
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

static VkPipeline create_pipeline(const uint32_t *code, size_t size) {
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = layout};
    assert_int_equal(gpu_shader_create(gpu, code, size, &info.stage.module, NULL), OSSA_OK);
    VkPipeline pipeline;
    assert_vk(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(gpu->device, info.stage.module, NULL);
    return pipeline;
}

static void upload_mesh(void) {
    padded_vertex *rest = buffers[BUFFER_REST].mapped, *deltas = buffers[BUFFER_DELTAS].mapped;
    ossa_influence *influences = buffers[BUFFER_INFLUENCES].mapped;
    rig_output read = rig_create_output(&rig);
    ossa_mesh_read_vertices(rig.model, 0, read.positions, read.normals, read.tangents);
    for (uint32_t i = 0; i < VERTICES; i++) {
        rest[i] = (padded_vertex){read.positions[i], 0, read.normals[i], 0, read.tangents[i]};
        ossa_mesh_read_influences(rig.model, 0, i, influences + i * INFLUENCES, INFLUENCES);
    }
    for (uint32_t morph = 0; morph < MORPHS; morph++) {
        ossa_morph_delta moved[VERTICES];
        uint32_t count = ossa_mesh_read_morph(rig.model, 0, morph, moved, VERTICES);
        for (const ossa_morph_delta *d = moved; d < moved + count; d++) {
            deltas[d->vertex * MORPHS + morph] = (padded_vertex){
                d->position, 0, d->normal, 0, {d->tangent.x, d->tangent.y, d->tangent.z, 0}};
        }
    }
}

static int set_up(void **state __attribute__((unused))) {
    rig = rig_create((rig_options){.vertex_count = VERTICES,
                                   .slot_count = SLOTS,
                                   .influence_count = INFLUENCES,
                                   .morph_count = MORPHS});
    create_buffers();
    upload_mesh();
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, 12}};
    assert_vk(vkCreatePipelineLayout(gpu->device, &info, NULL, &layout));
    pipelines[0] = create_pipeline(deform_comp, sizeof deform_comp);
    pipelines[1] = create_pipeline(deform_comp_hlsl, sizeof deform_comp_hlsl);
    return 0;
}

static int tear_down(void **state __attribute__((unused))) {
    vkDestroyPipeline(gpu->device, pipelines[0], NULL);
    vkDestroyPipeline(gpu->device, pipelines[1], NULL);
    vkDestroyPipelineLayout(gpu->device, layout, NULL);
    vkDestroyDescriptorPool(gpu->device, pool, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, set_layout, NULL);
    for (int i = 0; i < BUFFER_COUNT; i++) {
        gpu_buffer_destroy(gpu, &buffers[i]);
    }
    rig_destroy(&rig);
    return 0;
}

static rig_output run_shader(VkPipeline pipeline, method chosen) {
    memcpy(buffers[BUFFER_PALETTE].mapped, rig.palette, SLOTS * sizeof *rig.palette);
    memcpy(buffers[BUFFER_CURVES].mapped, rig.curves, MORPHS * sizeof *rig.curves);
    memset(buffers[BUFFER_RESULTS].mapped, 0, buffers[BUFFER_RESULTS].size);
    const uint32_t job[] = {chosen, MORPHS, INFLUENCES};
    ossa_report report = {0};
    VkCommandBuffer commands;
    assert_ok(gpu_begin(gpu, &commands, &report), &report);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof job, job);
    vkCmdDispatch(commands, VERTICES, 1, 1);
    assert_ok(gpu_submit(gpu, commands, &report), &report);

    const padded_vertex *results = buffers[BUFFER_RESULTS].mapped;
    rig_output output = rig_create_output(&rig);
    for (uint32_t i = 0; i < VERTICES; i++) {
        output.positions[i] = results[i].position;
        output.normals[i] = results[i].normal;
        output.tangents[i] = results[i].tangent;
    }
    return output;
}

static void check_both_languages(method chosen) {
    ossa_context context = {.isa = OSSA_ISA_SCALAR};
    rig_output expected = rig_create_output(&rig);
    bool dual = chosen == METHOD_DUAL_QUATERNION;
    ossa_deform_job job =
        rig_job(&rig, dual ? OSSA_SKINNING_DUAL_QUATERNION : OSSA_SKINNING_LINEAR, expected);
    ossa_deform(&context, rig.model, &job, rig.scratch);
    rig_compare(&rig, run_shader(pipelines[0], chosen), expected, 1e-5);
    rig_compare(&rig, run_shader(pipelines[1], chosen), expected, 1e-5);
}

TEST(every_method_matches_the_cpu_on_the_palettes_that_it_takes) {
    for (int kind = 0; kind < POSE_KIND_COUNT; kind++) {
        rig_pose(&rig, (pose_kind)kind, 2.5f);
        if (kind < POSE_STRETCHED) {
            check_both_languages(METHOD_UNIFORM);
        }
        check_both_languages(METHOD_LINEAR);
        check_both_languages(METHOD_DUAL_QUATERNION);
    }
}

TEST(zero_scale_matches_the_cpu_and_stays_finite) {
    rig_pose(&rig, POSE_RIGID, 1);
    for (int slot = 0; slot < SLOTS; slot += 2) {
        rig.palette[slot] = (ossa_matrix){{{0, 0, 0, 1}, {0, 0, 0, 2}, {0, 0, 0, 3}}};
    }
    check_both_languages(METHOD_UNIFORM);
    check_both_languages(METHOD_LINEAR);
    check_both_languages(METHOD_DUAL_QUATERNION);
}

TEST(morph_weights_that_are_not_finite_count_as_zero) {
    rig_pose(&rig, POSE_RIGID, 1);
    rig.curves[0] = NAN;
    rig.curves[2] = -INFINITY;
    check_both_languages(METHOD_LINEAR);
}

// With one matrix for all slots, it does not matter which influences an engine keeps.
TEST(leaving_light_influences_out_does_not_shrink_the_mesh) {
    rig_pose(&rig, POSE_RIGID, 1);
    for (int slot = 1; slot < SLOTS; slot++) {
        rig.palette[slot] = rig.palette[0];
    }
    ossa_influence *influences = buffers[BUFFER_INFLUENCES].mapped;
    for (int i = 0; i < VERTICES * INFLUENCES; i++) {
        influences[i].weight *= (float)(i % INFLUENCES < 2);
    }
    check_both_languages(METHOD_UNIFORM);
    check_both_languages(METHOD_LINEAR);
    check_both_languages(METHOD_DUAL_QUATERNION);
    upload_mesh();
}

int main(void) {
    ossa_report report = {0};
    if (gpu_create(&(gpu_options){0}, &gpu, &report) != OSSA_OK) {
        print_message("skipped: %s\n", report.message);
        return TEST_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_matches_the_cpu_on_the_palettes_that_it_takes),
        cmocka_unit_test(zero_scale_matches_the_cpu_and_stays_finite),
        cmocka_unit_test(morph_weights_that_are_not_finite_count_as_zero),
        cmocka_unit_test(leaving_light_influences_out_does_not_shrink_the_mesh),
    };
    int failures = cmocka_run_group_tests(tests, set_up, tear_down);
    gpu_destroy(gpu);
    return failures;
}
