// One graphics pipeline for each style, source of vertices and variant that is drawn.
#include "render/raster.h"

#include "floor.frag.h"
#include "floor.vert.h"
#include "shadow.frag.h"
#include "surface.frag.h"
#include "surface.vert.h"
#include "traced.frag.h"
#include "traced.vert.h"

// The specialization constants of shaders/paint.glsl, in their order.
enum { FROM_LIGHT, CUTS_OUT, BLENDS, TWO_SIDED, UNLIT, SHADOWED, FURTHER_MAPS, CONSTANT_COUNT };

static bool casts_shadow(raster_style style) {
    return style == STYLE_SHADOW || style == STYLE_SHADOW_CUTOUT;
}

typedef struct vertex_input {
    VkVertexInputBindingDescription bindings[RASTER_ATTRIBUTE_COUNT];
    VkVertexInputAttributeDescription attributes[RASTER_ATTRIBUTE_COUNT];
} vertex_input;

static vertex_input describe_vertices(const render_renderer *renderer, raster_source source) {
    ossa_vulkan_attribute attributes[RASTER_ATTRIBUTE_COUNT];
    for (uint32_t i = 0; i < RASTER_ATTRIBUTE_COUNT; i++) {
        attributes[i] =
            i < RASTER_STREAMS
                ? (ossa_vulkan_attribute){0, sizeof(ossa_vec3), VK_FORMAT_R32G32B32_SFLOAT}
                : (ossa_vulkan_attribute){0, sizeof(ossa_vec2), VK_FORMAT_R32G32_SFLOAT};
    }
    attributes[RASTER_STREAMS + RENDER_STREAM_COLORS] =
        (ossa_vulkan_attribute){0, 4, VK_FORMAT_R8G8B8A8_UNORM};
    if (source == SOURCE_GPU) {
        attributes[RASTER_POSITIONS] = renderer->buffers.positions;
        attributes[RASTER_NORMALS] = renderer->buffers.normals;
        attributes[RASTER_TANGENTS] = renderer->buffers.tangents;
    }
    vertex_input input;
    for (uint32_t i = 0; i < RASTER_ATTRIBUTE_COUNT; i++) {
        uint32_t stride = source == SOURCE_SHAPES ? sizeof(render_vertex) : attributes[i].stride;
        input.bindings[i] =
            (VkVertexInputBindingDescription){i, stride, VK_VERTEX_INPUT_RATE_VERTEX};
        input.attributes[i] = (VkVertexInputAttributeDescription){i, i, attributes[i].format, 0};
    }
    return input;
}

// Adds the fixed-function state to `info`, which has the shaders.
static VkResult create_with_state(const render_renderer *renderer, raster_style style,
                                  raster_source source, bool two_sided,
                                  VkGraphicsPipelineCreateInfo info, VkPipeline *pipeline) {
    bool shadow = casts_shadow(style);
    vertex_input input = describe_vertices(renderer, source);
    uint32_t attribute_count =
        style == STYLE_FLOOR || style == STYLE_TRACED ? 0 : RASTER_ATTRIBUTE_COUNT;
    info.pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = attribute_count,
        .pVertexBindingDescriptions = input.bindings,
        .vertexAttributeDescriptionCount = attribute_count,
        .pVertexAttributeDescriptions = input.attributes};
    info.pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = style == STYLE_LINES ? VK_PRIMITIVE_TOPOLOGY_LINE_LIST
                                         : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    info.pViewportState = &(VkPipelineViewportStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    info.pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .polygonMode = style == STYLE_WIREFRAME ? VK_POLYGON_MODE_LINE : VK_POLYGON_MODE_FILL,
        .cullMode = two_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1};
    info.pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = shadow ? VK_SAMPLE_COUNT_1_BIT : RASTER_SAMPLES};
    bool blends = style == STYLE_BLENDED || style == STYLE_WIREFRAME;
    info.pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = !blends,
        .depthCompareOp = shadow ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_GREATER_OR_EQUAL};
    VkPipelineColorBlendAttachmentState blending = {
        .blendEnable = blends,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    info.pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = !shadow,
        .pAttachments = &blending};
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    info.pDynamicState = &(VkPipelineDynamicStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = dynamic};
    info.layout = renderer->raster->layout;
    info.renderPass = shadow ? renderer->raster->shadow_pass : renderer->raster->main_pass;
    return vkCreateGraphicsPipelines(renderer->gpu->device, VK_NULL_HANDLE, 1, &info, NULL,
                                     pipeline);
}

static ossa_result create(const render_renderer *renderer, raster_style style, raster_source source,
                          uint32_t variant, VkPipeline *pipeline, ossa_report *report) {
    bool two_sided = variant & RASTER_TWO_SIDED;
    const VkBool32 constants[CONSTANT_COUNT] = {
        [FROM_LIGHT] = casts_shadow(style),
        [CUTS_OUT] =
            style == STYLE_SHADOW_CUTOUT || style == STYLE_CUTOUT || style == STYLE_BLENDED,
        [BLENDS] = style == STYLE_BLENDED || style == STYLE_WIREFRAME,
        [TWO_SIDED] = two_sided,
        [UNLIT] = style == STYLE_WIREFRAME || style == STYLE_LINES,
        [SHADOWED] = style != STYLE_OVERLAY,
        [FURTHER_MAPS] = (variant & RASTER_FURTHER_MAPS) != 0};
    VkSpecializationMapEntry entries[CONSTANT_COUNT];
    for (uint32_t i = 0; i < CONSTANT_COUNT; i++) {
        entries[i] =
            (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(VkBool32), sizeof(VkBool32)};
    }
    VkSpecializationInfo specialization = {CONSTANT_COUNT, entries, sizeof constants, constants};

    render_shader shaders[] = {RENDER_SHADER(VERTEX_BIT, surface_vert),
                               RENDER_SHADER(FRAGMENT_BIT, surface_frag)};
    if (casts_shadow(style)) {
        shaders[1] = RENDER_SHADER(FRAGMENT_BIT, shadow_frag);
    } else if (style == STYLE_FLOOR) {
        shaders[0] = RENDER_SHADER(VERTEX_BIT, floor_vert);
        shaders[1] = RENDER_SHADER(FRAGMENT_BIT, floor_frag);
    } else if (style == STYLE_TRACED) {
        shaders[0] = RENDER_SHADER(VERTEX_BIT, traced_vert);
        shaders[1] = RENDER_SHADER(FRAGMENT_BIT, traced_frag);
    }
    VkPipelineShaderStageCreateInfo stages[2];
    GPU_TRY(render_stages_create(renderer->gpu, shaders, 2, stages, report));
    stages[0].pSpecializationInfo = stages[1].pSpecializationInfo = &specialization;
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = style == STYLE_SHADOW ? 1 : 2,
                                         .pStages = stages};
    VkResult result = create_with_state(renderer, style, source, two_sided, info, pipeline);
    render_stages_destroy(renderer->gpu, stages, 2);
    return gpu_check(result, "vkCreateGraphicsPipelines", report);
}

ossa_result raster_pipeline(const render_renderer *renderer, raster_style style,
                            raster_source source, uint32_t variant, VkPipeline *pipeline,
                            ossa_report *report) {
    VkPipeline *kept = &renderer->raster->pipelines[style][source][variant];
    if (!*kept) {
        GPU_TRY(create(renderer, style, source, variant, kept, report));
    }
    *pipeline = *kept;
    return OSSA_OK;
}
