// Skinning in a vertex shader, on SDL3's GPU API.
#ifndef SDL3_GPU_EXAMPLE_H
#define SDL3_GPU_EXAMPLE_H

#include <SDL3/SDL.h>
#include <ossa/mesh.h>
#include <stdlib.h>

// The storage buffers come first, in the order of their bindings.
enum { VERTICES, INFLUENCES, DELTAS, PALETTE, CURVES, INDICES, BUFFER_COUNT };

// All of a model's meshes and a floor, ready for one draw call.
typedef struct geometry {
    SDL_GPUBuffer *buffers[BUFFER_COUNT];
    uint32_t index_count;
} geometry;

// As in skinned.vert.
typedef struct view {
    ossa_matrix camera, light;
    uint32_t dual_quaternions, shadow_pass;
} view;

typedef struct passes {
    SDL_GPUGraphicsPipeline *shadow, *main;
    SDL_GPUTexture *shadow_map, *depth, *picture;
    SDL_GPUSampler *sampler;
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

void upload(SDL_GPUDevice *device, SDL_GPUCopyPass *pass, SDL_GPUBuffer *buffer, const void *data,
            size_t size);

// The floor follows one extra palette entry, after the model's own.
geometry geometry_create(SDL_GPUDevice *device, const ossa_model *model);
void geometry_destroy(SDL_GPUDevice *device, const geometry *shapes);

passes passes_create(SDL_GPUDevice *device);
void passes_destroy(SDL_GPUDevice *device, const passes *drawing);

// Draws the shadow map, and then the picture.
void passes_draw(const passes *drawing, SDL_GPUCommandBuffer *commands, const geometry *shapes,
                 view seen);

// Waits for the picture, and writes it as a BMP file.
void passes_save(SDL_GPUDevice *device, const passes *drawing, const char *path);

#endif
