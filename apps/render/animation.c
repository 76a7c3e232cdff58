// Characters that are posed and culled on the GPU. Each mesh of each is drawn by an indirect
// command, which a compute shader switches off when the character is out of that view.
#include "render/renderer.h"

#include "cull.comp.h"

#include <stdlib.h>

struct render_animation {
    ossa_vulkan_crowd *crowd;
    gpu_buffer commands; // by mesh, then character, then view
    gpu_bindings bindings;
    VkPipeline pipeline;
    uint32_t first, count; // the characters of the latest frame
};

// The push constants of shaders/cull.comp.
typedef struct cull_constants {
    uint32_t character_count, capacity, first, mesh_count;
} cull_constants;

enum { CULL_GROUP_SIZE = 64 };

static size_t command_index(const render_renderer *renderer, uint32_t mesh, uint32_t character,
                            render_view view) {
    return ((size_t)mesh * renderer->options.character_count + character) * RENDER_VIEW_COUNT +
           view;
}

static ossa_result create_commands(const render_renderer *renderer, ossa_report *report) {
    gpu_buffer *buffer = &renderer->animation->commands;
    size_t count = command_index(renderer, renderer->mesh_count, 0, 0);
    GPU_TRY(
        gpu_buffer_create(renderer->gpu, count * sizeof(VkDrawIndexedIndirectCommand),
                          VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                          GPU_MEMORY_DOWNLOAD, buffer, report));
    VkDrawIndexedIndirectCommand *commands = buffer->mapped;
    for (size_t i = 0; i < count; i++) {
        uint32_t mesh = (uint32_t)(i / command_index(renderer, 1, 0, 0));
        ossa_vulkan_mesh place = ossa_vulkan_group_mesh(renderer->group, 0, mesh);
        commands[i] = (VkDrawIndexedIndirectCommand){.indexCount = place.index_count,
                                                     .firstIndex = place.first_index};
    }
    return OSSA_OK;
}

static ossa_result create_pipeline(const gpu_device *gpu, render_animation *animation,
                                   ossa_report *report) {
    const gpu_binding buffers[] = {
        {.buffer = ossa_vulkan_crowd_describe(animation->crowd).visibility},
        {.buffer = animation->commands.buffer}};
    GPU_TRY(gpu_bindings_create(gpu, VK_SHADER_STAGE_COMPUTE_BIT, buffers, 2, &animation->bindings,
                                report));
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .layout = animation->bindings.layout};
    render_shader shader = RENDER_SHADER(COMPUTE_BIT, cull_comp);
    GPU_TRY(render_stages_create(gpu, &shader, 1, &info.stage, report));
    VkResult result =
        vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &animation->pipeline);
    render_stages_destroy(gpu, &info.stage, 1);
    return gpu_check(result, "vkCreateComputePipelines", report);
}

static ossa_result create(render_renderer *renderer, ossa_report *report) {
    render_animation *animation = renderer->animation = calloc(1, sizeof *animation);
    if (!animation) {
        return RENDER_OUT_OF_MEMORY(report);
    }
    ossa_vulkan_crowd_options options = ossa_vulkan_crowd_defaults();
    options.character_count = renderer->options.character_count;
    GPU_TRY(ossa_vulkan_crowd_create(renderer->vulkan, renderer->model, &options, &animation->crowd,
                                     report));
    GPU_TRY(create_commands(renderer, report));
    return create_pipeline(renderer->gpu, animation, report);
}

void render_animation_destroy(render_renderer *renderer) {
    render_animation *animation = renderer->animation;
    if (animation) {
        vkDestroyPipeline(renderer->gpu->device, animation->pipeline, NULL);
        gpu_bindings_destroy(renderer->gpu, &animation->bindings);
        gpu_buffer_destroy(renderer->gpu, &animation->commands);
        ossa_vulkan_crowd_destroy(animation->crowd);
        free(animation);
        renderer->animation = NULL;
    }
}

// `projection` is in rows, and takes stage space.
static ossa_vulkan_view view_of(const float *projection, ossa_vec4 origin) {
    const float middle[] = {origin.x, origin.y, origin.z};
    float columns[16];
    for (int row = 0; row < 4; row++) {
        columns[12 + row] = projection[4 * row + 3];
        for (int column = 0; column < 3; column++) {
            columns[4 * column + row] = projection[4 * row + column] / origin.w;
            columns[12 + row] -= columns[4 * column + row] * middle[column];
        }
    }
    return ossa_vulkan_view_from_matrix(columns);
}

static void record_culling(const render_renderer *renderer, VkCommandBuffer commands) {
    const render_animation *animation = renderer->animation;
    cull_constants constants = {animation->count, renderer->options.character_count,
                                animation->first, renderer->mesh_count};
    gpu_bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, animation->pipeline, &animation->bindings);
    vkCmdPushConstants(commands, animation->bindings.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                       sizeof constants, &constants);
    vkCmdDispatch(commands, (animation->count + CULL_GROUP_SIZE - 1) / CULL_GROUP_SIZE, 1, 1);
    gpu_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_HOST_READ_BIT);
}

ossa_result render_animation_record(render_renderer *renderer, const render_frame *frame,
                                    VkCommandBuffer commands, ossa_report *report) {
    ossa_vulkan_crowd_job job = ossa_vulkan_crowd_job_defaults();
    job.first = render_posed_count(renderer, frame);
    job.count = render_character_count(renderer, frame) - job.first;
    if (job.count > 0 && !renderer->animation) {
        ossa_result result = create(renderer, report);
        if (result != OSSA_OK) {
            render_animation_destroy(renderer);
            return result;
        }
    }
    if (renderer->animation) {
        renderer->animation->first = job.first;
        renderer->animation->count = job.count;
    }
    if (job.count == 0 || !renderer->animation) {
        return OSSA_OK;
    }
    const render_stage *stage = &renderer->stage;
    const ossa_vulkan_view views[RENDER_VIEW_COUNT] = {
        [RENDER_VIEW_CAMERA] = view_of((const float *)stage->camera_projection, stage->origin),
        [RENDER_VIEW_LIGHT] = view_of((const float *)stage->light_projection, stage->origin)};
    job.characters = frame->crowd;
    job.skinning = frame->poses.skinning;
    job.views = views;
    job.view_count = RENDER_VIEW_COUNT;
    ossa_vulkan_poses poses = ossa_vulkan_poses_defaults();
    GPU_TRY(ossa_vulkan_animate(renderer->animation->crowd, commands, &job, &poses, report));
    record_culling(renderer, commands);
    return ossa_vulkan_pose(renderer->group, &poses, report);
}

void render_animation_draw(const render_renderer *renderer, uint32_t mesh, uint32_t character,
                           render_view view, VkCommandBuffer commands) {
    vkCmdDrawIndexedIndirect(commands, renderer->animation->commands.buffer,
                             command_index(renderer, mesh, character, view) *
                                 sizeof(VkDrawIndexedIndirectCommand),
                             1, 0);
}

uint32_t render_culled_count(const render_renderer *renderer) {
    const render_animation *animation = renderer->animation;
    uint32_t count = 0;
    for (uint32_t i = 0; animation && !renderer->tracer && i < animation->count; i++) {
        const VkDrawIndexedIndirectCommand *views = animation->commands.mapped;
        views += command_index(renderer, 0, animation->first + i, 0);
        count +=
            views[RENDER_VIEW_CAMERA].instanceCount + views[RENDER_VIEW_LIGHT].instanceCount == 0;
    }
    return count;
}
