// The shadow pass and the main pass. They share one vertex shader and its storage buffers.
#include "example.h"
#include "lit.frag.h"
#include "shadow.frag.h"
#include "skinned.vert.h"

#define COLOR_FORMAT SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB
#define DEPTH_FORMAT SDL_GPU_TEXTUREFORMAT_D32_FLOAT

enum { SHADOW_SIZE = 2048 };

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
    SDL_GPUGraphicsPipelineCreateInfo info = {
        .vertex_shader = create_shader(device, skinned_vert, sizeof skinned_vert,
                                       (SDL_GPUShaderCreateInfo){
                                           .stage = SDL_GPU_SHADERSTAGE_VERTEX,
                                           .num_storage_buffers = INDICES,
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
                      .sampler = SDL_CreateGPUSampler(device, &comparing)};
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
    SDL_PushGPUVertexUniformData(commands, 0, &seen, sizeof seen);
    SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(commands, &color, lit, &depth);
    SDL_BindGPUGraphicsPipeline(pass, lit ? drawing->main : drawing->shadow);
    if (lit) {
        SDL_GPUTextureSamplerBinding shadow_map = {drawing->shadow_map, drawing->sampler};
        SDL_BindGPUFragmentSamplers(pass, 0, &shadow_map, 1);
    }
    SDL_BindGPUVertexStorageBuffers(pass, 0, shapes->buffers, INDICES);
    SDL_BindGPUIndexBuffer(pass, &(SDL_GPUBufferBinding){shapes->buffers[INDICES], 0},
                           SDL_GPU_INDEXELEMENTSIZE_32BIT);
    SDL_DrawGPUIndexedPrimitives(pass, shapes->index_count, 1, 0, 0, 0);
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
