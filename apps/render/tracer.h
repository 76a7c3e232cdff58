// The ray tracer. It writes colour and depth to a picture of its own, which the rasterizer copies
// in place of drawing the surfaces, so that lines and overlays work the same over both.
#ifndef RENDER_TRACER_H
#define RENDER_TRACER_H

#include "render/renderer.h"

// The custom index of the shapes' instance. A character's is its own index.
enum { TRACER_SHAPES = 0xFFFFFF };

// The shader groups, in the order of their handles.
enum { TRACER_GENERATE, TRACER_MISS, TRACER_HIT, TRACER_GROUP_COUNT };

// The bindings of shaders/trace.glsl.
enum {
    TRACER_BINDING_SCENE,
    TRACER_BINDING_STAGE,
    TRACER_BINDING_PICTURE,
    TRACER_BINDING_MESHES,
    TRACER_BINDING_TEXTURES,
    TRACER_BINDING_COUNT
};

// The push constants of shaders/trace.glsl.
typedef struct tracer_constants {
    VkDeviceAddress shape_vertices;
    uint32_t sample_count;
} tracer_constants;

// An acceleration structure that is built afresh in each frame.
typedef struct tracer_structure {
    VkAccelerationStructureKHR handle;
    VkDeviceAddress address;
    gpu_buffer input, storage, scratch;
} tracer_structure;

// The loader exports no extension's functions.
#define TRACER_FUNCTIONS(X)                                                                        \
    X(vkCmdBuildAccelerationStructuresKHR)                                                         \
    X(vkCmdTraceRaysKHR)                                                                           \
    X(vkCreateAccelerationStructureKHR)                                                            \
    X(vkCreateRayTracingPipelinesKHR)                                                              \
    X(vkDestroyAccelerationStructureKHR)                                                           \
    X(vkGetAccelerationStructureBuildSizesKHR)                                                     \
    X(vkGetAccelerationStructureDeviceAddressKHR)                                                  \
    X(vkGetRayTracingShaderGroupHandlesKHR)

struct render_tracer {
#define TRACER_DECLARE(name) PFN_##name name;
    TRACER_FUNCTIONS(TRACER_DECLARE)
#undef TRACER_DECLARE
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR pipeline_limits;
    VkPhysicalDeviceAccelerationStructurePropertiesKHR structure_limits;

    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    gpu_buffer binding_table;
    VkStridedDeviceAddressRegionKHR regions[TRACER_GROUP_COUNT];

    gpu_buffer meshes; // a Mesh of shaders/trace.glsl for each of the model's
    tracer_structure shapes, scene;
};

static inline VkDeviceAddress tracer_align(VkDeviceAddress address, uint32_t alignment) {
    return (address + alignment - 1) / alignment * alignment;
}

// Makes the descriptor set, the pipeline and its binding table.
ossa_result tracer_create_pipeline(const render_renderer *renderer, uint32_t texture_count,
                                   ossa_report *report);

// Refits the characters, and builds the shapes and the top level, which is in stage space.
ossa_result tracer_record_scene(const render_renderer *renderer, const render_frame *frame,
                                VkCommandBuffer commands, ossa_report *report);

void tracer_destroy_structure(const render_renderer *renderer, tracer_structure *structure);

#endif
