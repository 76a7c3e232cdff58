// What the parts of the renderer share. A part that fails to be made can still be destroyed.
#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H

#include "render/pipelines.h"
#include "render/render.h"
#include "render/textures.h"

#define RENDER_COLOR_FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define RENDER_OUT_OF_MEMORY(report)                                                               \
    (gpu_fail(report, OSSA_ERROR_OUT_OF_MEMORY, "out of memory"), OSSA_ERROR_OUT_OF_MEMORY)

// sRGB, of the sky and of the floor far away.
#define RENDER_BACKDROP                                                                            \
    { 0.79f, 0.84f, 0.9f, 1 }

typedef enum render_view { RENDER_VIEW_CAMERA, RENDER_VIEW_LIGHT, RENDER_VIEW_COUNT } render_view;

typedef struct render_animation render_animation;
typedef struct render_raster render_raster;
typedef struct render_streams render_streams;
typedef struct render_tracer render_tracer;

// The uniform block of shaders/stage.glsl. Shaders work in stage space, in which the frame's focus
// fits the unit sphere, so that one set of distances suits models of any size.
typedef struct render_stage {
    float camera_projection[4][4]; // rows
    float light_projection[4][4];
    ossa_vec4 origin; // in world space; w is the stage's unit
    ossa_vec4 eye;
    ossa_vec4 right, up; // from the middle of the picture to its edges, one unit ahead
    ossa_vec4 forward;
    ossa_vec4 to_light;
    ossa_vec4 backdrop; // sRGB
    ossa_vec2 tile_offset;
    float tile_size;
    float floor_height;
    float shadow_blur; // in the shadow map's UVs
    float subject_size;
    uint32_t has_floor;
} render_stage;

struct render_renderer {
    const gpu_device *gpu;
    const ossa_model *model;
    render_options options;
    uint32_t mesh_count;
    uint32_t vertex_count; // of one character

    ossa_vulkan *vulkan;
    ossa_vulkan_model *uploaded;
    ossa_vulkan_group *group;
    ossa_vulkan_info buffers;
    render_animation *animation; // made for the first frame that has a crowd

    render_textures textures;
    render_streams *streams;
    bool shows_weights;
    gpu_buffer weight_colors; // one character's vertices, mesh after mesh

    render_stage stage; // of the latest frame
    gpu_buffer stage_buffer;
    render_picture target;
    gpu_buffer download;

    render_raster *raster;
    render_tracer *tracer; // NULL unless ray traced
    render_picture traced;

    VkQueryPool timestamps; // VK_NULL_HANDLE when the device has none
    uint32_t timestamp_count;
};

render_stage render_set_stage(const render_renderer *renderer, const render_frame *frame);

// How many characters the frame has: those that the CPU posed, and those with the crowd as well.
uint32_t render_posed_count(const render_renderer *renderer, const render_frame *frame);
uint32_t render_character_count(const render_renderer *renderer, const render_frame *frame);

// The mesh's own material, or plain white while weights are shown.
ossa_material render_material_of(const render_renderer *renderer, uint32_t mesh);

// Makes sure that a mapped buffer holds `size` bytes. Its contents may be lost.
ossa_result render_reserve(const gpu_device *gpu, VkDeviceSize size, VkBufferUsageFlags usage,
                           gpu_buffer *buffer, ossa_report *report);

// Where a mesh's vertices have their UVs for each map, and then their colours.
enum { RENDER_STREAM_COLORS = RENDER_MAP_COUNT, RENDER_STREAM_COUNT };

typedef struct render_stream {
    VkBuffer buffer;
    VkDeviceAddress address; // of the buffer
    VkDeviceSize offset;
} render_stream;

ossa_result render_streams_create(render_renderer *renderer, ossa_report *report);
void render_streams_morph(render_renderer *renderer, const render_frame *frame);
void render_find_streams(const render_renderer *renderer, uint32_t mesh, uint32_t character,
                         render_stream found[RENDER_STREAM_COUNT]);
void render_streams_destroy(render_renderer *renderer);

ossa_result render_create_timer(render_renderer *renderer, ossa_report *report);
void render_start_timer(render_renderer *renderer, VkCommandBuffer commands);

// Steps that were not marked take no time.
void render_mark_time(render_renderer *renderer, render_step finished, VkCommandBuffer commands);

// Poses and culls the frame's crowd, and queues what is left of it for deforming.
ossa_result render_animation_record(render_renderer *renderer, const render_frame *frame,
                                    VkCommandBuffer commands, ossa_report *report);

// Draws from the bound vertices, unless the character was culled from the view.
void render_animation_draw(const render_renderer *renderer, uint32_t mesh, uint32_t character,
                           render_view view, VkCommandBuffer commands);
void render_animation_destroy(render_renderer *renderer);

// The rasterizer and the ray tracer. Each attaches to a new target, and records after deforming.

ossa_result render_raster_create(render_renderer *renderer, ossa_report *report);
ossa_result render_raster_attach(render_renderer *renderer, ossa_report *report);
ossa_result render_raster_record(render_renderer *renderer, const render_frame *frame,
                                 VkCommandBuffer commands, ossa_report *report);
void render_raster_destroy(render_renderer *renderer);

ossa_result render_tracer_create(render_renderer *renderer, ossa_report *report);
ossa_result render_tracer_attach(render_renderer *renderer, ossa_report *report);
ossa_result render_tracer_record(render_renderer *renderer, const render_frame *frame,
                                 VkCommandBuffer commands, ossa_report *report);
void render_tracer_destroy(render_renderer *renderer);

#endif
