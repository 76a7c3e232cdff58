// Crowds animated on the GPU: compute shaders sample and blend the compressed clips, compose the
// hierarchy into the palettes that skinning reads, and cull by the animated bounds. The CPU keeps
// time, graphs, events and root motion. Link ossa::vulkan; the rules of <ossa/vulkan.h> hold here.
//
//     ossa_vulkan_begin_frame(vulkan);
//     ossa_vulkan_animate(crowd, commands, &job, &poses, &report);
//     ossa_vulkan_pose(group, &poses, &report);
//     ossa_vulkan_record(vulkan, commands, &report);
#ifndef OSSA_VULKAN_ANIMATION_H
#define OSSA_VULKAN_ANIMATION_H

#include <ossa/vulkan.h>

OSSA_BEGIN_DECLARATIONS

// One model's skeleton and clips on the device, and the poses of a number of characters.
typedef struct ossa_vulkan_crowd ossa_vulkan_crowd;

typedef struct ossa_vulkan_crowd_options {
    uint32_t size;
    uint32_t character_count;      // 1 by default
    uint32_t clip_count;           // at most 65,535
    const ossa_clip *const *clips; // that the model accepts; NULL means all of its own, in order
    bool joints;                   // keeps each joint's world matrix too, for attachments
    uint8_t reserved[7];
} ossa_vulkan_crowd_options;

OSSA_DEFAULTS(ossa_vulkan_crowd_options, ossa_vulkan_crowd_defaults,
              ossa_vulkan_crowd_fill_defaults);

// Keeps no pointer to the model or the clips. Its buffers are its own: of the ossa_vulkan's
// capacities it uses only upload_capacity.
OSSA_API ossa_result ossa_vulkan_crowd_create(ossa_vulkan *vulkan, const ossa_model *model,
                                              const ossa_vulkan_crowd_options *options,
                                              ossa_vulkan_crowd **crowd, ossa_report *report);

// Frames may still be in flight. Accepts NULL.
OSSA_API void ossa_vulkan_crowd_destroy(ossa_vulkan_crowd *crowd);

// Storage and transfer sources that hold the characters one after another. They never change, and
// are ready for the reader_stages after ossa_vulkan_animate.
typedef struct ossa_vulkan_crowd_info {
    VkBuffer palettes;   // ossa_model_slot_count ossa_matrix each, with the placement applied
    VkBuffer curves;     // ossa_model_curve_count floats each
    VkBuffer joints;     // ossa_model_joint_count ossa_matrix each, if the options asked for them
    VkBuffer bounds;     // an ossa_bounds each; this and the next are written only with views
    VkBuffer visibility; // a uint32_t each, in which bit v is set when view v may see it
} ossa_vulkan_crowd_info;

OSSA_API ossa_vulkan_crowd_info ossa_vulkan_crowd_describe(const ossa_vulkan_crowd *crowd);

// Blends like an ossa_clip_layer.
typedef struct ossa_vulkan_layer {
    float time;      // seconds; clamps to the clip, and NaN means 0
    uint16_t clip;   // among the crowd's; one out of range is the rest pose
    uint16_t weight; // relative to the other layers'; a layer of no weight costs nothing
} ossa_vulkan_layer;

#define OSSA_VULKAN_LAYER_COUNT 4
#define OSSA_VULKAN_FULL_WEIGHT 65535

// The 64 bytes that a frame uploads for one character.
typedef struct ossa_vulkan_character {
    ossa_vec3 position;
    float scale;
    ossa_quat rotation;
    ossa_vulkan_layer layers[OSSA_VULKAN_LAYER_COUNT];
} ossa_vulkan_character;

// A camera or a light sees the points p for which dot(plane.xyz, p) + plane.w >= 0 in all six.
typedef struct ossa_vulkan_view {
    ossa_vec4 planes[6];
} ossa_vulkan_view;

#define OSSA_VULKAN_MAX_VIEWS 32

// From the matrix that takes world space to Vulkan's clip space, in columns as GLSL stores it.
OSSA_API ossa_vulkan_view ossa_vulkan_view_from_matrix(const float clip_from_world[16]);

typedef struct ossa_vulkan_crowd_job {
    uint32_t size;
    uint32_t first;
    uint32_t count;                          // clamps to the crowd; all of it by default
    const ossa_vulkan_character *characters; // starting with character `first`; copied at once
    ossa_skinning skinning;

    // A character whose bounds no view can see is not skinned. It keeps its old vertices, so read
    // the visibility and do not draw it. Without views every character is skinned.
    uint32_t view_count;
    const ossa_vulkan_view *views;
} ossa_vulkan_crowd_job;

OSSA_DEFAULTS(ossa_vulkan_crowd_job, ossa_vulkan_crowd_job_defaults,
              ossa_vulkan_crowd_job_fill_defaults);

// Records the posing and culling of the job's characters, with the barriers before and after,
// outside a render pass. It changes the same state as ossa_vulkan_record. `poses`, which may be
// NULL, receives what ossa_vulkan_pose needs to skin the characters of the same indices in a group
// of the same model. Fails with OSSA_ERROR_LIMIT when the frame's upload_capacity is used up.
OSSA_API ossa_result ossa_vulkan_animate(ossa_vulkan_crowd *crowd, VkCommandBuffer commands,
                                         const ossa_vulkan_crowd_job *job, ossa_vulkan_poses *poses,
                                         ossa_report *report);

OSSA_END_DECLARATIONS

#endif
