#include "render/textures.h"

#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>

enum { MAX_PIXELS = 8192 * 8192 };

typedef struct bitmap {
    int width, height;
    uint8_t *pixels; // sRGB with alpha
    void (*release)(void *pixels);
} bitmap;

// Returns why the image cannot be used, or NULL.
static const char *decode(const gpu_device *gpu, ossa_image image, bitmap *decoded) {
    int size = image.size <= INT32_MAX ? (int)image.size : 0;
    int *width = &decoded->width;
    int *height = &decoded->height;
    bool webp = WebPGetInfo(image.data, image.size, width, height);
    if (!webp && !stbi_info_from_memory(image.data, size, width, height, NULL)) {
        return "is not a PNG, JPEG, WebP, TGA or BMP image";
    }
    int64_t longest = gpu->properties.limits.maxImageDimension2D;
    if (*width <= 0 || *height <= 0 || *width > longest || *height > longest ||
        (int64_t)*width * *height > MAX_PIXELS) {
        return "is too large";
    }
    decoded->pixels = webp ? WebPDecodeRGBA(image.data, image.size, width, height)
                           : stbi_load_from_memory(image.data, size, width, height, NULL, 4);
    decoded->release = webp ? WebPFree : stbi_image_free;
    return decoded->pixels ? NULL : "is damaged";
}

static VkOffset3D level_size(const bitmap *source, uint32_t level) {
    int width = source->width >> level;
    int height = source->height >> level;
    return (VkOffset3D){width ? width : 1, height ? height : 1, 1};
}

// Blitting an sRGB image averages light, not its encoding.
static void record_levels(VkCommandBuffer commands, VkBuffer staging, const bitmap *source,
                          VkImage image, uint32_t level_count) {
    const VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkImageLayout read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    render_transition(commands, image, 0, level_count, VK_IMAGE_LAYOUT_UNDEFINED, written);
    VkBufferImageCopy copy = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {(uint32_t)source->width, (uint32_t)source->height, 1}};
    vkCmdCopyBufferToImage(commands, staging, image, written, 1, &copy);
    render_transition(commands, image, 0, 1, written, read);
    for (uint32_t level = 1; level < level_count; level++) {
        VkImageBlit blit = {.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, 1},
                            .srcOffsets[1] = level_size(source, level - 1),
                            .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                            .dstOffsets[1] = level_size(source, level)};
        vkCmdBlitImage(commands, image, read, image, written, 1, &blit, VK_FILTER_LINEAR);
        render_transition(commands, image, level, 1, written, read);
    }
    render_transition(commands, image, 0, level_count, read,
                      VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

static ossa_result upload(const gpu_device *gpu, const bitmap *source, render_picture *picture,
                          ossa_report *report) {
    render_picture_layout layout = {.width = (uint32_t)source->width,
                                    .height = (uint32_t)source->height,
                                    .format = VK_FORMAT_R8G8B8A8_SRGB,
                                    .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    while ((layout.width | layout.height) >> layout.level_count) {
        layout.level_count++;
    }
    GPU_TRY(render_picture_create(gpu, &layout, picture, report));

    size_t size = (size_t)layout.width * layout.height * 4;
    gpu_buffer staging;
    GPU_TRY(gpu_buffer_create(gpu, size, 0, GPU_MEMORY_UPLOAD, &staging, report));
    memcpy(staging.mapped, source->pixels, size);
    VkCommandBuffer commands;
    ossa_result result = gpu_begin(gpu, &commands, report);
    if (result == OSSA_OK) {
        record_levels(commands, staging.buffer, source, picture->image, layout.level_count);
        result = gpu_submit(gpu, commands, report);
    }
    gpu_buffer_destroy(gpu, &staging);
    return result;
}

static void warn(ossa_report *report, uint32_t image, const char *problem) {
    if (!report) {
        return;
    }
    report->warning_count++;
    if (report->on_warning) {
        char message[OSSA_MESSAGE_CAPACITY];
        snprintf(message, sizeof message, "images[%u] %s, so it is drawn white", image, problem);
        report->on_warning(report->user, message);
    }
}

static ossa_result load(const gpu_device *gpu, const ossa_model *model, uint32_t index,
                        render_picture *picture, ossa_report *report) {
    ossa_image image = ossa_model_image(model, index);
    bitmap decoded = {0};
    const char *problem = image.size ? decode(gpu, image, &decoded) : "is missing";
    if (problem) {
        warn(report, index, problem);
        return OSSA_OK;
    }
    ossa_result result = upload(gpu, &decoded, picture, report);
    decoded.release(decoded.pixels);
    return result;
}

static ossa_result load_those_used(const gpu_device *gpu, const ossa_model *model, bool *tried,
                                   render_textures *textures, ossa_report *report) {
    for (uint32_t mesh = 0; mesh < ossa_model_mesh_count(model); mesh++) {
        uint32_t image = ossa_model_material(model, ossa_model_mesh(model, mesh).material).image;
        if (image < textures->count && !tried[image]) {
            tried[image] = true;
            GPU_TRY(load(gpu, model, image, &textures->pictures[image], report));
        }
    }
    return OSSA_OK;
}

static ossa_result create_samplers(const gpu_device *gpu, render_textures *textures,
                                   ossa_report *report) {
    static const VkSamplerAddressMode MODES[RENDER_WRAP_COUNT] = {
        [OSSA_TEXTURE_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [OSSA_TEXTURE_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [OSSA_TEXTURE_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    for (int u = 0; u < RENDER_WRAP_COUNT; u++) {
        for (int v = 0; v < RENDER_WRAP_COUNT; v++) {
            VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                        .magFilter = VK_FILTER_LINEAR,
                                        .minFilter = VK_FILTER_LINEAR,
                                        .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                        .addressModeU = MODES[u],
                                        .addressModeV = MODES[v],
                                        .mipLodBias = -0.5f,
                                        .maxLod = VK_LOD_CLAMP_NONE};
            GPU_TRY_VK(vkCreateSampler(gpu->device, &info, NULL, &textures->samplers[u][v]),
                       report);
        }
    }
    return OSSA_OK;
}

ossa_result render_textures_create(const gpu_device *gpu, const ossa_model *model,
                                   render_textures *textures, ossa_report *report) {
    uint8_t white[] = {255, 255, 255, 255};
    GPU_TRY(upload(gpu, &(bitmap){1, 1, white, NULL}, &textures->white, report));
    GPU_TRY(create_samplers(gpu, textures, report));

    size_t count = ossa_model_image_count(model);
    textures->pictures = calloc(count + 1, sizeof *textures->pictures);
    bool *tried = calloc(count + 1, sizeof *tried);
    ossa_result result;
    if (textures->pictures && tried) {
        textures->count = (uint32_t)count;
        result = load_those_used(gpu, model, tried, textures, report);
    } else {
        result = gpu_fail(report, OSSA_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    free(tried);
    return result;
}

void render_textures_destroy(const gpu_device *gpu, render_textures *textures) {
    for (uint32_t image = 0; image < textures->count; image++) {
        render_picture_destroy(gpu, &textures->pictures[image]);
    }
    free(textures->pictures);
    render_picture_destroy(gpu, &textures->white);
    for (int u = 0; u < RENDER_WRAP_COUNT; u++) {
        for (int v = 0; v < RENDER_WRAP_COUNT; v++) {
            vkDestroySampler(gpu->device, textures->samplers[u][v], NULL);
        }
    }
}

VkDescriptorImageInfo render_texture_of(const render_textures *textures, const ossa_model *model,
                                        uint32_t material) {
    ossa_material info = ossa_model_material(
        model, material < ossa_model_material_count(model) ? material : OSSA_NONE);
    VkImageView view =
        info.image < textures->count ? textures->pictures[info.image].view : VK_NULL_HANDLE;
    return (VkDescriptorImageInfo){textures->samplers[info.wrap_u][info.wrap_v],
                                   view ? view : textures->white.view,
                                   VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
}
