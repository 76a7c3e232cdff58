// Skinning 4,000 characters in each layout, beside a plain shader and one that only writes.
#include "bench.h"

#include "plain.comp.h"
#include "write.comp.h"

#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 256, VERTEX_SIZE = 48 };

typedef struct plain_vertex {
    ossa_vec4 position, normal, tangent;
    uint32_t slots[4];
    float weights[4];
} plain_vertex;

// The two shaders that are not ossa's.
typedef struct peers {
    gpu_buffer output, vertices, palettes;
    gpu_bindings bindings;
    VkPipeline write, plain;
} peers;

static void read_plain_mesh(const ossa_model *model, uint32_t index, plain_vertex *vertices) {
    ossa_mesh_info mesh = ossa_model_mesh(model, index);
    ossa_vec3 *p = bench_allocate(mesh.vertex_count, sizeof *p);
    ossa_vec3 *n = bench_allocate(mesh.vertex_count, sizeof *n);
    ossa_vec4 *t = bench_allocate(mesh.vertex_count, sizeof *t);
    ossa_mesh_read_vertices(model, index, p, n, t);
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        vertices[v] = (plain_vertex){.position = {p[v].x, p[v].y, p[v].z, 1},
                                     .normal = {n[v].x, n[v].y, n[v].z, 0},
                                     .tangent = t[v]};
        ossa_influence influences[4];
        ossa_mesh_read_influences(model, index, v, influences, 4);
        for (int i = 0; i < 4; i++) {
            vertices[v].slots[i] =
                ossa_model_skin(model, mesh.skin).first_slot + influences[i].slot;
            vertices[v].weights[i] = influences[i].weight;
        }
    }
    free(t);
    free(n);
    free(p);
}

static VkPipeline create_kernel(const gpu_device *gpu, VkPipelineLayout layout,
                                const uint32_t *code, size_t size) {
    VkShaderModule shader;
    CHECK(gpu_shader_create(gpu, code, size, &shader, &bench_report));
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage =
                                            gpu_shader_stage(VK_SHADER_STAGE_COMPUTE_BIT, shader),
                                        .layout = layout};
    VkPipeline kernel;
    VkResult result =
        vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &kernel);
    CHECK(gpu_check(result, "making a pipeline", &bench_report));
    vkDestroyShaderModule(gpu->device, shader, NULL);
    return kernel;
}

static peers create_peers(const crowd *c) {
    const bench *b = c->b;
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    VkDeviceSize size = (VkDeviceSize)c->count * b->vertex_count * VERTEX_SIZE;
    bench_require(size <= b->gpu->properties.limits.maxStorageBufferRange,
                  "the crowd is too large for the plain shader on this device: use --divide");
    plain_vertex *vertices = bench_allocate(b->vertex_count, sizeof *vertices);
    for (uint32_t mesh = 0; mesh < ossa_model_mesh_count(b->model); mesh++) {
        read_plain_mesh(b->model, mesh,
                        vertices + ossa_vulkan_group_mesh(c->group, 0, mesh).first_vertex);
    }
    peers p;
    CHECK(gpu_buffer_create(b->gpu, size, usage, GPU_MEMORY_DEVICE, &p.output, &bench_report));
    CHECK(gpu_buffer_upload(b->gpu, vertices, b->vertex_count * sizeof *vertices, usage,
                            &p.vertices, &bench_report));
    CHECK(gpu_buffer_upload(b->gpu, c->poses.palettes,
                            sizeof(ossa_matrix) * c->count * ossa_model_slot_count(b->model), usage,
                            &p.palettes, &bench_report));
    const gpu_binding list[] = {
        {.buffer = p.output.buffer}, {.buffer = p.vertices.buffer}, {.buffer = p.palettes.buffer}};
    CHECK(gpu_bindings_create(b->gpu, VK_SHADER_STAGE_COMPUTE_BIT, list, 3, &p.bindings,
                              &bench_report));
    p.write = create_kernel(b->gpu, p.bindings.layout, write_comp, sizeof write_comp);
    p.plain = create_kernel(b->gpu, p.bindings.layout, plain_comp, sizeof plain_comp);
    free(vertices);
    return p;
}

static void destroy_peers(const gpu_device *gpu, peers *p) {
    vkDestroyPipeline(gpu->device, p->write, NULL);
    vkDestroyPipeline(gpu->device, p->plain, NULL);
    gpu_bindings_destroy(gpu, &p->bindings);
    gpu_buffer_destroy(gpu, &p->output);
    gpu_buffer_destroy(gpu, &p->vertices);
    gpu_buffer_destroy(gpu, &p->palettes);
}

static void record_write(const bench *b, const peers *p, uint32_t stores_per_thread,
                         VkCommandBuffer commands) {
    const uint32_t constants[] = {(uint32_t)(p->output.size / 16), stores_per_thread};
    uint32_t workgroups = (constants[0] - 1) / (THREADS * stores_per_thread) + 1;
    uint32_t rows = (workgroups - 1) / b->gpu->properties.limits.maxComputeWorkGroupCount[0] + 1;
    gpu_bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, p->write, &p->bindings);
    vkCmdPushConstants(commands, p->bindings.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                       sizeof constants, constants);
    vkCmdDispatch(commands, (workgroups - 1) / rows + 1, rows, 1);
}

// With no barrier between the characters, which would make it several times slower.
static void record_plain(const peers *p, const crowd *c, VkCommandBuffer commands) {
    uint32_t vertex_count = c->b->vertex_count;
    gpu_bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, p->plain, &p->bindings);
    for (uint32_t i = 0; i < c->count; i++) {
        const uint32_t constants[] = {vertex_count, i * ossa_model_slot_count(c->b->model),
                                      i * vertex_count};
        vkCmdPushConstants(commands, p->bindings.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           sizeof constants, constants);
        vkCmdDispatch(commands, (vertex_count - 1) / THREADS + 1, 1, 1);
    }
}

// The first laps write with 1, 2, 4 and 8 stores a thread, and the fastest is the limit.
enum { WRITE_LAPS = 4, PLAIN_LAP = WRITE_LAPS, FIRST_VARIANT_LAP };

static uint32_t fastest_write(const stopwatch *watch) {
    uint32_t best = 0;
    for (uint32_t lap = 1; lap < WRITE_LAPS; lap++) {
        best = stopwatch_median(watch, lap) < stopwatch_median(watch, best) ? lap : best;
    }
    return best;
}

static void print_row(const stopwatch *watch, uint32_t lap, const char *name, double vertices,
                      uint32_t vertex_size, float error) {
    double time = stopwatch_median(watch, lap), gigabytes = vertices * vertex_size / time / 1e6;
    double limit = vertices * VERTEX_SIZE / stopwatch_median(watch, fastest_write(watch)) / 1e6;
    printf("%-26s %8.3f %12.1f %7.0f %8.0f%% %8.2f %9.1e\n", name, time, vertices / time / 1e6,
           gigabytes, 100 * gigabytes / limit, stopwatch_median(watch, PLAIN_LAP) / time, error);
}

void bench_skinning(const bench *b) {
    static const struct {
        const char *name;
        ossa_vulkan_layout layout;
        ossa_skinning skinning;
        uint32_t vertex_size;
    } variants[] = {
        {"full", OSSA_VULKAN_LAYOUT_FULL, OSSA_SKINNING_LINEAR, 48},
        {"compact", OSSA_VULKAN_LAYOUT_COMPACT, OSSA_SKINNING_LINEAR, 20},
        {"interleaved", OSSA_VULKAN_LAYOUT_INTERLEAVED, OSSA_SKINNING_LINEAR, 40},
        {"full, dual quaternions", OSSA_VULKAN_LAYOUT_FULL, OSSA_SKINNING_DUAL_QUATERNION, 48},
        {"compact, dual quaternions", OSSA_VULKAN_LAYOUT_COMPACT, OSSA_SKINNING_DUAL_QUATERNION,
         20}};
    enum { VARIANT_COUNT = sizeof variants / sizeof *variants };
    uint32_t count = bench_scaled(b, 4000);
    crowd crowds[VARIANT_COUNT];
    for (uint32_t i = 0; i < VARIANT_COUNT; i++) {
        crowds[i] = crowd_create(b, (crowd_plan){count, variants[i].layout, .skinned = true});
        crowds[i].poses.skinning = variants[i].skinning;
    }
    peers p = create_peers(&crowds[0]);
    stopwatch watch = {.b = b};
    while (watch.round < ROUNDS) {
        VkCommandBuffer commands = stopwatch_begin(&watch);
        for (uint32_t lap = 0; lap < WRITE_LAPS; lap++) {
            record_write(b, &p, 1U << lap, commands);
            stopwatch_lap(&watch);
        }
        record_plain(&p, &crowds[0], commands);
        stopwatch_lap(&watch);
        for (uint32_t i = 0; i < VARIANT_COUNT; i++) {
            crowd_record(&crowds[i], commands);
            stopwatch_lap(&watch);
        }
        stopwatch_end(&watch);
    }
    double vertices = (double)count * b->vertex_count;
    printf(
        "\nskinning %5u characters        ms  Gvertices/s    GB/s  of limit  x plain  error, m\n",
        count);
    print_row(&watch, fastest_write(&watch), "only writing", vertices, VERTEX_SIZE, 0);
    VkDeviceSize last = p.output.size - (VkDeviceSize)b->vertex_count * VERTEX_SIZE;
    print_row(&watch, PLAIN_LAP, "plain shader", vertices, VERTEX_SIZE,
              crowd_vertex_error(&crowds[0], count - 1, p.output.buffer, last, VERTEX_SIZE));
    for (uint32_t i = 0; i < VARIANT_COUNT; i++) {
        print_row(&watch, FIRST_VARIANT_LAP + i, variants[i].name, vertices,
                  variants[i].vertex_size, crowd_output_error(&crowds[i]));
        crowd_destroy(&crowds[i]);
    }
    destroy_peers(b->gpu, &p);
}
