// Skinning once in a compute shader for two passes, on SDL3's GPU API.
#ifndef SDL3_GPU_EXAMPLE_H
#define SDL3_GPU_EXAMPLE_H

#include <SDL3/SDL.h>
#include <ossa/gpu.h>
#include <stdlib.h>

// The character on the GPU.
typedef struct geometry {
    const ossa_model *model;
    ossa_gpu *gpu;
    ossa_gpu_model *uploaded;
    ossa_gpu_group *group;
} geometry;

// As in surface.vert.
typedef struct view {
    ossa_matrix camera, light;
    ossa_matrix placement; // passes_draw takes the floor's
    ossa_vec3 tint;
    uint32_t shadow_pass;
} view;

typedef struct passes {
    SDL_GPUGraphicsPipeline *shadow, *main;
    SDL_GPUTexture *shadow_map, *depth, *picture;
    SDL_GPUSampler *sampler;
    SDL_GPUBuffer *floor;
} passes;

enum { PICTURE_WIDTH = 960, PICTURE_HEIGHT = 720 };

// Ends the program with SDL's message unless `succeeded`.
static inline void require(bool succeeded) {
    if (!succeeded) {
        SDL_Log("%s", SDL_GetError());
        exit(1);
    }
}

// Zeroed, for SDL_free.
void *allocate(size_t count, size_t size);

static inline SDL_GPUBuffer *sdl_buffer(ossa_gpu_handle handle) {
    return (SDL_GPUBuffer *)(uintptr_t)handle; // NOLINT(*-int-to-ptr)
}

void upload(SDL_GPUDevice *device, SDL_GPUCommandBuffer *commands, const void *data,
            SDL_GPUBufferRegion target);

// Its calls take an SDL_GPUCommandBuffer as `commands`.
ossa_result create_sdl_gpu(SDL_GPUDevice *device, const ossa_gpu_options *options, ossa_gpu **gpu,
                           ossa_report *report);

passes passes_create(SDL_GPUDevice *device);
void passes_destroy(SDL_GPUDevice *device, const passes *drawing);

// Draws the shadow map, and then the picture.
void passes_draw(const passes *drawing, SDL_GPUCommandBuffer *commands, const geometry *shapes,
                 view seen);

// Waits for the picture, and writes it as a BMP file.
void passes_save(SDL_GPUDevice *device, const passes *drawing, const char *path);

#endif
