// The renderer's life, and the part of a frame that rasterizing and ray tracing share.
#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>

// A software device has no memory of its own to run out of, and would fill the computer's.
enum { CROWD_VERTICES = 1 << 28, SOFTWARE_CROWD_VERTICES = 1 << 25 };

render_options render_defaults(void) {
    return (render_options){.width = 640, .height = 640, .character_count = 1};
}

static ossa_result create_deformer(render_renderer *renderer, ossa_report *report) {
    bool software = renderer->gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    uint32_t most =
        (software ? SOFTWARE_CROWD_VERTICES : CROWD_VERTICES) / renderer->vertex_count + 2;
    if (renderer->options.character_count > most) {
        return gpu_fail(report, OSSA_ERROR_LIMIT,
                        "at most %u of this character are drawn on this device, not %u", most,
                        renderer->options.character_count);
    }
    ossa_vulkan_options options = ossa_vulkan_defaults();
    options.frames_in_flight = 1;
    // The ray tracer unpacks compact vertices itself.
    bool compact = renderer->gpu->compact_vertices || renderer->options.ray_traced;
    options.layout = compact ? OSSA_VULKAN_LAYOUT_COMPACT : OSSA_VULKAN_LAYOUT_FULL;
    options.debug_labels = renderer->gpu->debug_labels;
    options.ray_tracing = renderer->options.ray_traced;
    ossa_vulkan_reserve(&options, renderer->model, renderer->options.character_count);
    ossa_vulkan_device device = gpu_handles(renderer->gpu);
    GPU_TRY(ossa_vulkan_create(&device, &options, &renderer->vulkan, report));
    renderer->buffers = ossa_vulkan_describe(renderer->vulkan);
    GPU_TRY(
        ossa_vulkan_model_create(renderer->vulkan, renderer->model, &renderer->uploaded, report));

    ossa_vulkan_group_options group = ossa_vulkan_group_defaults();
    group.character_count = renderer->options.character_count;
    group.ray_traced = renderer->options.ray_traced;
    return ossa_vulkan_group_create(renderer->uploaded, &group, &renderer->group, report);
}

static ossa_result create_parts(render_renderer *renderer, ossa_report *report) {
    const gpu_device *gpu = renderer->gpu;
    if (renderer->options.ray_traced && !gpu->ray_tracing) {
        return gpu_fail(report, OSSA_ERROR_UNSUPPORTED,
                        "the Vulkan device \"%s\" has no ray tracing", gpu->properties.deviceName);
    }
    renderer->mesh_count = ossa_model_mesh_count(renderer->model);
    renderer->vertex_count = ossa_model_vertex_count(renderer->model);
    if (renderer->vertex_count > 0) {
        GPU_TRY(create_deformer(renderer, report));
    }
    GPU_TRY(render_textures_create(gpu, renderer->model, &renderer->textures, report));
    GPU_TRY(render_streams_create(renderer, report));
    GPU_TRY(render_reserve(gpu, sizeof(render_stage), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                           &renderer->stage_buffer, report));
    GPU_TRY(render_create_timer(renderer, report));
    GPU_TRY(render_raster_create(renderer, report));
    if (renderer->options.ray_traced) {
        GPU_TRY(render_tracer_create(renderer, report));
    }
    return render_resize(renderer, renderer->options.width, renderer->options.height, report);
}

ossa_result render_create(const gpu_device *gpu, const ossa_model *model,
                          const render_options *options, render_renderer **renderer,
                          ossa_report *report) {
    *renderer = calloc(1, sizeof **renderer);
    if (!*renderer) {
        return RENDER_OUT_OF_MEMORY(report);
    }
    (*renderer)->gpu = gpu;
    (*renderer)->model = model;
    (*renderer)->options = options ? *options : render_defaults();
    ossa_result result = create_parts(*renderer, report);
    if (result != OSSA_OK) {
        render_destroy(*renderer);
        *renderer = NULL;
    }
    return result;
}

void render_destroy(render_renderer *renderer) {
    if (!renderer) {
        return;
    }
    const gpu_device *gpu = renderer->gpu;
    render_tracer_destroy(renderer);
    render_raster_destroy(renderer);
    vkDestroyQueryPool(gpu->device, renderer->timestamps, NULL);
    gpu_buffer_destroy(gpu, &renderer->download);
    render_picture_destroy(gpu, &renderer->target);
    gpu_buffer_destroy(gpu, &renderer->stage_buffer);
    gpu_buffer_destroy(gpu, &renderer->weight_colors);
    render_streams_destroy(renderer);
    render_textures_destroy(gpu, &renderer->textures);
    render_animation_destroy(renderer);
    ossa_vulkan_group_destroy(renderer->group);
    ossa_vulkan_model_destroy(renderer->uploaded);
    ossa_vulkan_destroy(renderer->vulkan);
    free(renderer);
}

ossa_result render_resize(render_renderer *renderer, uint32_t width, uint32_t height,
                          ossa_report *report) {
    const gpu_device *gpu = renderer->gpu;
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    if (width == 0 || height == 0 || width > limits->maxFramebufferWidth ||
        height > limits->maxFramebufferHeight) {
        return gpu_fail(report, OSSA_ERROR_LIMIT,
                        "this GPU draws from 1x1 to %ux%u pixels, not %ux%u",
                        limits->maxFramebufferWidth, limits->maxFramebufferHeight, width, height);
    }
    renderer->options.width = width;
    renderer->options.height = height;
    gpu_buffer_destroy(gpu, &renderer->download);
    render_picture_destroy(gpu, &renderer->target);
    render_picture_layout layout = {.width = width,
                                    .height = height,
                                    .format = RENDER_COLOR_FORMAT,
                                    .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    GPU_TRY(render_picture_create(gpu, &layout, &renderer->target, report));
    if (renderer->tracer) {
        GPU_TRY(render_tracer_attach(renderer, report));
    }
    return render_raster_attach(renderer, report);
}

VkImage render_image(const render_renderer *renderer) {
    return renderer->target.image;
}

ossa_result render_reserve(const gpu_device *gpu, VkDeviceSize size, VkBufferUsageFlags usage,
                           gpu_buffer *buffer, ossa_report *report) {
    if (buffer->buffer && buffer->size >= size) {
        return OSSA_OK;
    }
    gpu_buffer_destroy(gpu, buffer);
    return gpu_buffer_create(gpu, size + size / 4, usage, GPU_MEMORY_UPLOAD, buffer, report);
}

ossa_material render_material_of(const render_renderer *renderer, uint32_t mesh) {
    if (!renderer->shows_weights) {
        return ossa_model_material(renderer->model,
                                   ossa_model_mesh(renderer->model, mesh).material);
    }
    ossa_material plain = ossa_material_defaults();
    plain.double_sided = true;
    return plain;
}

static uint32_t at_most_all(const render_renderer *renderer, uint64_t count) {
    uint32_t most = renderer->vertex_count > 0 ? renderer->options.character_count : 0;
    return count < most ? (uint32_t)count : most;
}

uint32_t render_posed_count(const render_renderer *renderer, const render_frame *frame) {
    bool posed = frame->positions || frame->poses.palettes || frame->poses.device_palettes.buffer;
    return posed ? at_most_all(renderer, frame->poses.count) : 0;
}

uint32_t render_character_count(const render_renderer *renderer, const render_frame *frame) {
    uint64_t crowd_count = frame->crowd && !frame->positions ? frame->crowd_count : 0;
    return at_most_all(renderer, render_posed_count(renderer, frame) + crowd_count);
}

static ossa_result deform(render_renderer *renderer, const render_frame *frame,
                          VkCommandBuffer commands, ossa_report *report) {
    ossa_vulkan_begin_frame(renderer->vulkan);
    ossa_vulkan_poses poses = frame->poses;
    poses.first = 0;
    poses.count = render_posed_count(renderer, frame);
    if (poses.count > 0 && !frame->positions) {
        GPU_TRY(ossa_vulkan_pose(renderer->group, &poses, report));
    }
    GPU_TRY(render_animation_record(renderer, frame, commands, report));
    render_mark_time(renderer, RENDER_STEP_POSE, commands);
    return ossa_vulkan_record(renderer->vulkan, commands, report);
}

ossa_result render_record(render_renderer *renderer, const render_frame *frame,
                          VkCommandBuffer commands, ossa_report *report) {
    if ((frame->shapes && frame->shapes->failed) || (frame->overlay && frame->overlay->failed)) {
        return RENDER_OUT_OF_MEMORY(report);
    }
    if (frame->positions && (!frame->normals || renderer->options.ray_traced)) {
        return gpu_fail(report, OSSA_ERROR_ARGUMENT,
                        "vertices from the CPU need normals, and cannot be ray traced");
    }
    renderer->stage = render_set_stage(renderer, frame);
    memcpy(renderer->stage_buffer.mapped, &renderer->stage, sizeof renderer->stage);
    render_streams_morph(renderer, frame);
    render_start_timer(renderer, commands);
    if (renderer->vulkan) {
        GPU_TRY(deform(renderer, frame, commands, report));
    }
    render_mark_time(renderer, RENDER_STEP_DEFORM, commands);
    if (renderer->tracer) {
        GPU_TRY(render_tracer_record(renderer, frame, commands, report));
    }
    render_mark_time(renderer, RENDER_STEP_REFIT, commands);
    GPU_TRY(render_raster_record(renderer, frame, commands, report));
    render_mark_time(renderer, RENDER_STEP_DRAW, commands);
    return OSSA_OK;
}

ossa_result render_capture(render_renderer *renderer, const render_frame *frame,
                           const uint8_t **pixels, ossa_report *report) {
    const gpu_device *gpu = renderer->gpu;
    VkExtent3D extent = {renderer->options.width, renderer->options.height, 1};
    if (!renderer->download.buffer) {
        GPU_TRY(gpu_buffer_create(gpu, (VkDeviceSize)extent.width * extent.height * 4, 0,
                                  GPU_MEMORY_DOWNLOAD, &renderer->download, report));
    }
    *pixels = renderer->download.mapped;
    VkCommandBuffer commands;
    GPU_TRY(gpu_begin(gpu, &commands, report));
    ossa_result result = render_record(renderer, frame, commands, report);
    if (result != OSSA_OK) {
        gpu_submit(gpu, commands, NULL); // it may hold the model's upload
        return result;
    }
    VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = extent};
    vkCmdCopyImageToBuffer(commands, renderer->target.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           renderer->download.buffer, 1, &copy);
    return gpu_submit(gpu, commands, report);
}
