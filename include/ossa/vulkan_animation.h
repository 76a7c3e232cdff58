// The calls of <ossa/gpu_animation.h> that give Vulkan's own types, and the others by the names of
// ossa::vulkan.
#ifndef OSSA_VULKAN_ANIMATION_H
#define OSSA_VULKAN_ANIMATION_H

#include <ossa/gpu_animation.h>
#include <ossa/vulkan.h>

OSSA_BEGIN_DECLARATIONS

typedef ossa_gpu_crowd ossa_vulkan_crowd;
typedef ossa_gpu_crowd_options ossa_vulkan_crowd_options;
typedef ossa_gpu_crowd_job ossa_vulkan_crowd_job;
typedef ossa_gpu_layer ossa_vulkan_layer;
typedef ossa_gpu_character ossa_vulkan_character;
typedef ossa_gpu_view ossa_vulkan_view;

// As ossa_gpu_crowd_info. They are storage buffers and transfer sources.
typedef struct ossa_vulkan_crowd_info {
    VkBuffer palettes, curves, joints, bounds, visibility;
} ossa_vulkan_crowd_info;

OSSA_API ossa_vulkan_crowd_info ossa_vulkan_crowd_describe(const ossa_vulkan_crowd *crowd);

// As ossa_gpu_animate.
OSSA_API ossa_result ossa_vulkan_animate(ossa_vulkan_crowd *crowd, VkCommandBuffer commands,
                                         const ossa_vulkan_crowd_job *job, ossa_vulkan_poses *poses,
                                         ossa_report *report);

#define OSSA_VULKAN_LAYER_COUNT OSSA_GPU_LAYER_COUNT
#define OSSA_VULKAN_FULL_WEIGHT OSSA_GPU_FULL_WEIGHT
#define OSSA_VULKAN_MAX_VIEWS OSSA_GPU_MAX_VIEWS
#define ossa_vulkan_crowd_defaults ossa_gpu_crowd_defaults
#define ossa_vulkan_crowd_create ossa_gpu_crowd_create
#define ossa_vulkan_crowd_destroy ossa_gpu_crowd_destroy
#define ossa_vulkan_crowd_job_defaults ossa_gpu_crowd_job_defaults
#define ossa_vulkan_view_from_matrix ossa_gpu_view_from_matrix

OSSA_END_DECLARATIONS

#endif
