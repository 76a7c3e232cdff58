// The characters that every measurement uses, and the checks of their results against the CPU.
#include "bench.h"

#include <ossa/pose.h>
#include <stdlib.h>

enum { LAYERS = 2 };

static float random_share(uint64_t *state) {
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (float)(*state >> 40) / (1 << 24);
}

static float duration_of(const ossa_model *model, uint32_t clip) {
    return ossa_clip_describe(ossa_model_clip(model, clip)).duration;
}

static void scatter(crowd *c) {
    const ossa_model *model = c->b->model;
    uint32_t columns = (uint32_t)ceil(sqrt(c->count));
    c->spacing = ossa_bounds_diagonal(ossa_model_rest_bounds(model)) / 2;
    c->side = (float)columns * c->spacing;
    c->characters = bench_allocate(c->count, sizeof *c->characters);
    uint64_t random = 1;
    for (uint32_t i = 0; i < c->count; i++) {
        ossa_vulkan_character *character = &c->characters[i];
        uint32_t row = i / columns, column = i % columns;
        character->position =
            ossa_vec3_scale(ossa_vec3_make((float)column + 0.5f, 0, (float)row + 0.5f), c->spacing);
        character->scale = 1;
        character->rotation =
            ossa_quat_from_axis_angle(ossa_vec3_make(0, 1, 0), 2 * OSSA_PI * random_share(&random));
        for (ossa_vulkan_layer *layer = character->layers; layer < character->layers + LAYERS;
             layer++) {
            layer->clip = (uint16_t)(random_share(&random) * (float)ossa_model_clip_count(model));
            layer->time = random_share(&random) * duration_of(model, layer->clip);
            layer->weight = (uint16_t)(1 + 1000 * random_share(&random));
        }
    }
}

static void pose_on_cpu(const crowd *c, uint32_t first, uint32_t count, ossa_matrix *palettes,
                        float *curves) {
    const ossa_model *model = c->b->model;
    ossa_context context = ossa_context_fastest();
    void *scratch = bench_allocate(ossa_animate_scratch_size(model), 1);
    for (size_t i = 0; i < count; i++) {
        const ossa_vulkan_character *character = &c->characters[first + i];
        ossa_clip_layer layers[LAYERS];
        for (int j = 0; j < LAYERS; j++) {
            ossa_vulkan_layer layer = character->layers[j];
            layers[j] =
                (ossa_clip_layer){ossa_model_clip(model, layer.clip), layer.time, layer.weight};
        }
        ossa_matrix placement = ossa_matrix_from_transform(
            (ossa_transform){character->position, character->rotation, {1, 1, 1}});
        ossa_batch batch = ossa_batch_defaults();
        batch.layers_per_character = LAYERS;
        batch.layers = layers;
        batch.placements = &placement;
        batch.palettes = palettes + i * ossa_model_slot_count(model);
        batch.curves = curves + i * ossa_model_curve_count(model);
        ossa_animate(&context, model, &batch, 0, 1, scratch);
    }
    free(scratch);
}

crowd crowd_create(const bench *b, crowd_plan plan) {
    crowd c = {.b = b, .count = plan.count, .poses = ossa_vulkan_poses_defaults()};
    ossa_vulkan_options options = ossa_vulkan_defaults();
    options.frames_in_flight = 1;
    options.layout = plan.layout;
    options.interleaving = (ossa_vulkan_interleaving){40, 0, 12, 24};
    options.ray_tracing = plan.ray_traced;
    options.upload_capacity += plan.count * (sizeof *c.characters + 1); // and a few changes
    ossa_vulkan_reserve(&options, b->model, plan.skinned ? plan.count : 0);
    ossa_vulkan_device device = gpu_handles(b->gpu);
    CHECK(ossa_vulkan_create(&device, &options, &c.vulkan, &bench_report));
    if (plan.skinned) {
        ossa_vulkan_group_options group = ossa_vulkan_group_defaults();
        group.character_count = plan.count;
        group.ray_traced = plan.ray_traced;
        CHECK(ossa_vulkan_model_create(c.vulkan, b->model, &c.uploaded, &bench_report));
        CHECK(ossa_vulkan_group_create(c.uploaded, &group, &c.group, &bench_report));
    }
    if (plan.gpu_animated) {
        ossa_vulkan_crowd_options animated = ossa_vulkan_crowd_defaults();
        animated.character_count = plan.count;
        CHECK(ossa_vulkan_crowd_create(c.vulkan, b->model, &animated, &c.on_gpu, &bench_report));
    } else {
        c.poses.palettes =
            bench_allocate((size_t)c.count * ossa_model_slot_count(b->model), sizeof(ossa_matrix));
        c.poses.curves =
            bench_allocate((size_t)c.count * ossa_model_curve_count(b->model), sizeof(float));
    }
    scatter(&c);
    crowd_advance(&c, c.count, 0);
    return c;
}

void crowd_destroy(crowd *c) {
    ossa_vulkan_crowd_destroy(c->on_gpu);
    ossa_vulkan_group_destroy(c->group);
    ossa_vulkan_model_destroy(c->uploaded);
    ossa_vulkan_destroy(c->vulkan);
    free((void *)c->poses.palettes);
    free((void *)c->poses.curves);
    free(c->characters);
}

void crowd_advance(crowd *c, uint32_t count, float seconds) {
    for (uint32_t i = 0; i < count * LAYERS; i++) {
        ossa_vulkan_layer *layer = &c->characters[i / LAYERS].layers[i % LAYERS];
        layer->time += seconds;
        layer->time = layer->time > duration_of(c->b->model, layer->clip) ? 0 : layer->time;
    }
    if (!c->on_gpu) {
        pose_on_cpu(c, 0, count, (ossa_matrix *)c->poses.palettes, (float *)c->poses.curves);
    }
}

void crowd_rest(crowd *c) {
    crowd resting = *c;
    resting.characters = bench_allocate(c->count, sizeof *c->characters);
    for (uint32_t i = 0; i < c->count; i++) {
        resting.characters[i].position = c->characters[i].position;
        resting.characters[i].rotation = c->characters[i].rotation;
    }
    crowd_advance(&resting, c->count, 0);
    free(resting.characters);
}

void crowd_record(const crowd *c, VkCommandBuffer commands) {
    ossa_vulkan_begin_frame(c->vulkan);
    CHECK(ossa_vulkan_pose(c->group, &c->poses, &bench_report));
    CHECK(ossa_vulkan_record(c->vulkan, commands, &bench_report));
}

// Checks

static gpu_buffer download(const gpu_device *gpu, VkBuffer buffer, VkDeviceSize offset,
                           VkDeviceSize size) {
    gpu_buffer copy;
    VkCommandBuffer commands;
    CHECK(gpu_buffer_create(gpu, size, 0, GPU_MEMORY_DOWNLOAD, &copy, &bench_report));
    CHECK(gpu_begin(gpu, &commands, &bench_report));
    vkCmdCopyBuffer(commands, buffer, copy.buffer, 1, &(VkBufferCopy){offset, 0, size});
    CHECK(gpu_submit(gpu, commands, &bench_report));
    return copy;
}

// NaN stays.
static float worse(float error, float other) {
    return other <= error || isnan(error) ? error : other;
}

float crowd_vertex_error(const crowd *c, uint32_t character, VkBuffer buffer, VkDeviceSize offset,
                         uint32_t stride) {
    const ossa_model *model = c->b->model;
    ossa_context context = ossa_context_fastest();
    ossa_matrix *palette = bench_allocate(ossa_model_slot_count(model), sizeof *palette);
    float *curves = bench_allocate(ossa_model_curve_count(model), sizeof *curves);
    ossa_vec3 *expected = bench_allocate(c->b->vertex_count, sizeof *expected);
    void *scratch = bench_allocate(ossa_deform_scratch_size(model), 1);
    pose_on_cpu(c, character, 1, palette, curves);
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = palette;
    job.curves = curves;
    job.skinning = c->poses.skinning;
    for (; job.mesh < ossa_model_mesh_count(model); job.mesh++) {
        job.positions.data = expected + ossa_model_mesh(model, job.mesh).vertex_offset;
        ossa_deform(&context, model, &job, scratch);
    }
    gpu_buffer actual =
        download(c->b->gpu, buffer, offset, (VkDeviceSize)stride * c->b->vertex_count);
    float error = 0;
    for (size_t v = 0; v < c->b->vertex_count; v++) {
        const ossa_vec3 *position = (const void *)((const uint8_t *)actual.mapped + v * stride);
        error = worse(error, ossa_vec3_distance(*position, expected[v]));
    }
    gpu_buffer_destroy(c->b->gpu, &actual);
    free(scratch);
    free(expected);
    free(curves);
    free(palette);
    return error;
}

float crowd_output_error(const crowd *c) {
    ossa_vulkan_info info = ossa_vulkan_describe(c->vulkan);
    VkDeviceSize first = ossa_vulkan_group_range(c->group, c->count - 1).first_vertex;
    return crowd_vertex_error(c, c->count - 1, info.output_buffer, first * info.positions.stride,
                              info.positions.stride);
}

float crowd_palette_error(const crowd *c) {
    size_t size = ossa_model_slot_count(c->b->model) * sizeof(ossa_matrix);
    float *expected = bench_allocate(size, 1);
    float *curves = bench_allocate(ossa_model_curve_count(c->b->model), sizeof *curves);
    pose_on_cpu(c, c->count - 1, 1, (ossa_matrix *)expected, curves);
    VkBuffer palettes = ossa_vulkan_crowd_describe(c->on_gpu).palettes;
    gpu_buffer actual = download(c->b->gpu, palettes, (c->count - 1) * size, size);
    float error = 0;
    for (size_t i = 0; i < size / sizeof(float); i++) {
        error = worse(error, fabsf(((const float *)actual.mapped)[i] - expected[i]));
    }
    gpu_buffer_destroy(c->b->gpu, &actual);
    free(curves);
    free(expected);
    return error;
}
