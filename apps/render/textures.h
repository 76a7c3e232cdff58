// The model's base-colour textures, decoded and uploaded with their mipmaps.
#ifndef RENDER_TEXTURES_H
#define RENDER_TEXTURES_H

#include "render/picture.h"

enum { RENDER_WRAP_COUNT = OSSA_TEXTURE_MIRROR + 1 };

typedef struct render_textures {
    uint32_t count;
    render_picture *pictures; // one for each image; zeroed when unused or undecodable
    render_picture white;
    VkSampler samplers[RENDER_WRAP_COUNT][RENDER_WRAP_COUNT];
} render_textures;

// Destroy the textures even after a failure.
ossa_result render_textures_create(const gpu_device *gpu, const ossa_model *model,
                                   render_textures *textures, ossa_report *report);
void render_textures_destroy(const gpu_device *gpu, render_textures *textures);

// White for a material that has no image, or is out of range.
VkDescriptorImageInfo render_texture_of(const render_textures *textures, const ossa_model *model,
                                        uint32_t material);

#endif
