// The rasterizer: a shadow pass, and then one multisampled pass that resolves into the target.
#ifndef RENDER_RASTER_H
#define RENDER_RASTER_H

#include "render/renderer.h"

#define RASTER_SAMPLES VK_SAMPLE_COUNT_4_BIT

typedef enum raster_style {
    STYLE_SHADOW,
    STYLE_SHADOW_CUTOUT,
    STYLE_FLOOR,
    STYLE_TRACED, // copies the ray tracer's picture
    STYLE_OPAQUE,
    STYLE_CUTOUT,  // keeps the fragments whose alpha is in the paint's range
    STYLE_BLENDED, // the same, and blends them
    STYLE_OVERLAY, // lit, but in no shadow
    STYLE_WIREFRAME,
    STYLE_LINES,
    STYLE_COUNT
} raster_style;

// Where positions, normals, UVs and colours come from, in the vertex bindings 0 to 3.
typedef enum raster_source { SOURCE_GPU, SOURCE_CPU, SOURCE_SHAPES, SOURCE_COUNT } raster_source;

enum { RASTER_ATTRIBUTE_COUNT = 4 };

// The push constants of shaders/paint.glsl.
typedef struct raster_paint {
    ossa_vec4 color;
    float metallic, roughness;
    float alpha_from, alpha_below;
    uint32_t textured;
} raster_paint;

struct render_raster {
    uint32_t shadow_size; // pixels
    VkRenderPass shadow_pass, main_pass;
    render_picture shadow_map, color, depth;
    VkFramebuffer shadow_framebuffer, main_framebuffer;
    VkSampler shadow_sampler, traced_sampler;

    VkDescriptorSetLayout stage_layout, texture_layout;
    VkDescriptorPool pool;
    VkDescriptorSet stage_set, traced_set;
    VkDescriptorSet *texture_sets; // one for each material, and then a white one
    VkPipelineLayout layout;
    VkPipeline pipelines[STYLE_COUNT][SOURCE_COUNT][2]; // the last index: both sides are drawn

    gpu_buffer cpu_vertices; // all positions, and then all normals
    gpu_buffer shape_vertices;
    bool *mirrored_skins; // in this frame
};

// Makes the pipeline when it is first asked for.
ossa_result raster_pipeline(const render_renderer *renderer, raster_style style,
                            raster_source source, bool two_sided, VkPipeline *pipeline,
                            ossa_report *report);

#endif
