// The shadow pass and the main pass. They share one vertex shader, and read the same skinned
// vertices.
#include "example.h"
#include "lit.frag.h"
#include "shadow.frag.h"
#include "surface.vert.h"

#define COLOR_FORMAT SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB
#define DEPTH_FORMAT SDL_GPU_TEXTUREFORMAT_D32_FLOAT

enum { SHADOW_SIZE = 2048, ATTRIBUTE_COUNT = 3, FLOOR_VERTICES = 6 };

// In the same three streams as ossa's full layout and colours.
typedef struct floor_vertices {
    ossa_vec4 positions[FLOOR_VERTICES], normals[FLOOR_VERTICES];
    uint32_t colors[FLOOR_VERTICES];
} floor_vertices;

static SDL_GPUShader *create_shader(SDL_GPUDevice *device, const uint32_t *code, size_t size,
                                    SDL_GPUShaderCreateInfo info) {
    info.code = (const Uint8 *)code;
    info.code_size = size;
    info.entrypoint = "main";
    info.format = SDL_GPU_SHADERFORMAT_SPIRV;
    SDL_GPUShader *shader = SDL_CreateGPUShader(device, &info);
    require(shader);
    return shader;
}

static SDL_GPUGraphicsPipeline *create_pipeline(SDL_GPUDevice *device, bool lit) {
    static const SDL_GPUVertexBufferDescription streams[ATTRIBUTE_COUNT] = {
        {.slot = 0, .pitch = sizeof(ossa_vec4)},
        {.slot = 1, .pitch = sizeof(ossa_vec4)},
        {.slot = 2, .pitch = 4}};
    static const SDL_GPUVertexAttribute attributes[ATTRIBUTE_COUNT] = {
        {0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, 0},
        {1, 1, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, 0},
        {2, 2, SDL_GPU_VERTEXELEMENTFORMAT_UBYTE4_NORM, 0}};
    SDL_GPUGraphicsPipelineCreateInfo info = {
        .vertex_input_state = {streams, ATTRIBUTE_COUNT, attributes, ATTRIBUTE_COUNT},
        .vertex_shader = create_shader(device, surface_vert, sizeof surface_vert,
                                       (SDL_GPUShaderCreateInfo){
                                           .stage = SDL_GPU_SHADERSTAGE_VERTEX,
                                           .num_uniform_buffers = 1,
                                       }),
        .fragment_shader = create_shader(
            device, lit ? lit_frag : shadow_frag, lit ? sizeof lit_frag : sizeof shadow_frag,
            (SDL_GPUShaderCreateInfo){.stage = SDL_GPU_SHADERSTAGE_FRAGMENT, .num_samplers = lit}),
        .rasterizer_state = {.enable_depth_clip = true,
                             .enable_depth_bias = !lit,
                             .depth_bias_slope_factor = 2},
        .depth_stencil_state = {.compare_op = SDL_GPU_COMPAREOP_LESS,
                                .enable_depth_test = true,
                                .enable_depth_write = true},
        .target_info = {.color_target_descriptions =
                            &(SDL_GPUColorTargetDescription){.format = COLOR_FORMAT},
                        .num_color_targets = lit,
                        .depth_stencil_format = DEPTH_FORMAT,
                        .has_depth_stencil_target = true}};
    SDL_GPUGraphicsPipeline *pipeline = SDL_CreateGPUGraphicsPipeline(device, &info);
    require(pipeline);
    SDL_ReleaseGPUShader(device, info.vertex_shader);
    SDL_ReleaseGPUShader(device, info.fragment_shader);
    return pipeline;
}

static SDL_GPUTexture *create_target(SDL_GPUDevice *device, SDL_GPUTextureFormat format,
                                     Uint32 width, Uint32 height) {
    SDL_GPUTextureUsageFlags target = format == DEPTH_FORMAT
                                          ? SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET
                                          : SDL_GPU_TEXTUREUSAGE_COLOR_TARGET;
    SDL_GPUTextureCreateInfo info = {.format = format,
                                     .usage = target | SDL_GPU_TEXTUREUSAGE_SAMPLER,
                                     .width = width,
                                     .height = height,
                                     .layer_count_or_depth = 1,
                                     .num_levels = 1};
    SDL_GPUTexture *texture = SDL_CreateGPUTexture(device, &info);
    require(texture);
    return texture;
}

static SDL_GPUBuffer *create_floor(SDL_GPUDevice *device) {
    floor_vertices square;
    for (int i = 0; i < FLOOR_VERTICES; i++) {
        int corner = i / 3 + i % 3;
        square.positions[i] = (ossa_vec4){corner & 1 ? 1 : -1, 0, corner & 2 ? 1 : -1, 1};
        square.normals[i] = (ossa_vec4){0, 1, 0, 0};
        square.colors[i] = UINT32_MAX;
    }
    SDL_GPUBuffer *buffer = SDL_CreateGPUBuffer(
        device, &(SDL_GPUBufferCreateInfo){SDL_GPU_BUFFERUSAGE_VERTEX, sizeof square, 0});
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    require(buffer && commands);
    upload(device, commands, &square, (SDL_GPUBufferRegion){buffer, 0, sizeof square});
    require(SDL_SubmitGPUCommandBuffer(commands));
    return buffer;
}

passes passes_create(SDL_GPUDevice *device) {
    SDL_GPUSamplerCreateInfo comparing = {
        .min_filter = SDL_GPU_FILTER_LINEAR,
        .mag_filter = SDL_GPU_FILTER_LINEAR,
        .address_mode_u = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        .address_mode_v = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        .compare_op = SDL_GPU_COMPAREOP_LESS_OR_EQUAL,
        .enable_compare = true};
    passes drawing = {.shadow = create_pipeline(device, false),
                      .main = create_pipeline(device, true),
                      .shadow_map = create_target(device, DEPTH_FORMAT, SHADOW_SIZE, SHADOW_SIZE),
                      .depth = create_target(device, DEPTH_FORMAT, PICTURE_WIDTH, PICTURE_HEIGHT),
                      .picture = create_target(device, COLOR_FORMAT, PICTURE_WIDTH, PICTURE_HEIGHT),
                      .sampler = SDL_CreateGPUSampler(device, &comparing),
                      .floor = create_floor(device)};
    require(drawing.sampler);
    return drawing;
}

void passes_destroy(SDL_GPUDevice *device, const passes *drawing) {
    SDL_ReleaseGPUGraphicsPipeline(device, drawing->shadow);
    SDL_ReleaseGPUGraphicsPipeline(device, drawing->main);
    SDL_ReleaseGPUTexture(device, drawing->shadow_map);
    SDL_ReleaseGPUTexture(device, drawing->depth);
    SDL_ReleaseGPUTexture(device, drawing->picture);
    SDL_ReleaseGPUSampler(device, drawing->sampler);
    SDL_ReleaseGPUBuffer(device, drawing->floor);
}

static void draw_floor(const passes *drawing, SDL_GPUCommandBuffer *commands,
                       SDL_GPURenderPass *pass, view seen) {
    const SDL_GPUBufferBinding streams[] = {{drawing->floor, 0},
                                            {drawing->floor, offsetof(floor_vertices, normals)},
                                            {drawing->floor, offsetof(floor_vertices, colors)}};
    seen.tint = (ossa_vec3){0.45f, 0.47f, 0.5f};
    SDL_PushGPUVertexUniformData(commands, 0, &seen, sizeof seen);
    SDL_BindGPUVertexBuffers(pass, 0, streams, ATTRIBUTE_COUNT);
    SDL_DrawGPUPrimitives(pass, FLOOR_VERTICES, 1, 0, 0);
}

static SDL_GPUBufferBinding stream_from(ossa_gpu_attribute attribute, uint32_t vertex) {
    return (SDL_GPUBufferBinding){sdl_buffer(attribute.buffer),
                                  (Uint32)attribute.offset + vertex * attribute.stride};
}

static void draw_meshes(const geometry *shapes, SDL_GPUCommandBuffer *commands,
                        SDL_GPURenderPass *pass, view seen) {
    ossa_gpu_info info = ossa_gpu_describe(shapes->gpu);
    SDL_GPUBuffer *models = sdl_buffer(info.static_buffer);
    SDL_BindGPUIndexBuffer(pass, &(SDL_GPUBufferBinding){models, 0},
                           SDL_GPU_INDEXELEMENTSIZE_32BIT);
    seen.placement = ossa_matrix_identity();
    for (uint32_t i = 0; i < ossa_model_mesh_count(shapes->model); i++) {
        ossa_gpu_mesh mesh = ossa_gpu_group_mesh(shapes->group, 0, i);
        const SDL_GPUBufferBinding streams[] = {stream_from(info.positions, mesh.first_vertex),
                                                stream_from(info.normals, mesh.first_vertex),
                                                {models, (Uint32)mesh.color_offset}};
        ossa_vec4 base =
            ossa_model_material(shapes->model, ossa_model_mesh(shapes->model, i).material)
                .base_color;
        seen.tint = (ossa_vec3){base.x, base.y, base.z};
        SDL_PushGPUVertexUniformData(commands, 0, &seen, sizeof seen);
        SDL_BindGPUVertexBuffers(pass, 0, streams, ATTRIBUTE_COUNT);
        SDL_DrawGPUIndexedPrimitives(pass, mesh.index_count, 1, mesh.first_index, 0, 0);
    }
}

static void draw_pass(const passes *drawing, SDL_GPUCommandBuffer *commands, const geometry *shapes,
                      view seen) {
    bool lit = !seen.shadow_pass;
    SDL_GPUColorTargetInfo color = {.texture = drawing->picture,
                                    .clear_color = {0.05f, 0.07f, 0.1f, 1},
                                    .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_GPUDepthStencilTargetInfo depth = {.texture = lit ? drawing->depth : drawing->shadow_map,
                                           .clear_depth = 1,
                                           .load_op = SDL_GPU_LOADOP_CLEAR,
                                           .stencil_load_op = SDL_GPU_LOADOP_DONT_CARE,
                                           .stencil_store_op = SDL_GPU_STOREOP_DONT_CARE};
    SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(commands, &color, lit, &depth);
    SDL_BindGPUGraphicsPipeline(pass, lit ? drawing->main : drawing->shadow);
    if (lit) {
        SDL_GPUTextureSamplerBinding shadow_map = {drawing->shadow_map, drawing->sampler};
        SDL_BindGPUFragmentSamplers(pass, 0, &shadow_map, 1);
    }
    draw_floor(drawing, commands, pass, seen);
    draw_meshes(shapes, commands, pass, seen);
    SDL_EndGPURenderPass(pass);
}

void passes_draw(const passes *drawing, SDL_GPUCommandBuffer *commands, const geometry *shapes,
                 view seen) {
    seen.shadow_pass = true;
    draw_pass(drawing, commands, shapes, seen);
    seen.shadow_pass = false;
    draw_pass(drawing, commands, shapes, seen);
}

void passes_save(SDL_GPUDevice *device, const passes *drawing, const char *path) {
    SDL_GPUTransferBufferCreateInfo info = {SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD,
                                            PICTURE_WIDTH * PICTURE_HEIGHT * 4, 0};
    SDL_GPUTransferBuffer *transfer = SDL_CreateGPUTransferBuffer(device, &info);
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    require(transfer && commands);
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    SDL_GPUTextureRegion all = {
        .texture = drawing->picture, .w = PICTURE_WIDTH, .h = PICTURE_HEIGHT, .d = 1};
    SDL_DownloadFromGPUTexture(pass, &all,
                               &(SDL_GPUTextureTransferInfo){.transfer_buffer = transfer});
    SDL_EndGPUCopyPass(pass);
    require(SDL_SubmitGPUCommandBuffer(commands) && SDL_WaitForGPUIdle(device));
    void *pixels = SDL_MapGPUTransferBuffer(device, transfer, false);
    SDL_Surface *surface = SDL_CreateSurfaceFrom(PICTURE_WIDTH, PICTURE_HEIGHT,
                                                 SDL_PIXELFORMAT_RGBX32, pixels, PICTURE_WIDTH * 4);
    require(pixels && surface && SDL_SaveBMP(surface, path));
    SDL_DestroySurface(surface);
    SDL_UnmapGPUTransferBuffer(device, transfer);
    SDL_ReleaseGPUTransferBuffer(device, transfer);
}
