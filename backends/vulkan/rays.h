// The ray-tracing side of models and groups. rays.c keeps the structures, rays_motion.c watches
// the poses, and rays_record.c decides what to do and records it.
#ifndef OSSA_VULKAN_RAYS_INTERNAL_H
#define OSSA_VULKAN_RAYS_INTERNAL_H

#include "device.h"
#include <ossa/vulkan_rays.h>

// The vertices that one palette slot moves, as a point.
typedef struct ossa_vk_part {
    ossa_vec3 center; // at rest
    float share;      // of all the weight
} ossa_vk_part;

typedef struct ossa_gpu_ray_model {
    VkAccelerationStructureGeometryKHR *geometries; // each mesh, without its addresses
    VkAccelerationStructureBuildRangeInfoKHR *ranges;
    uint32_t triangle_count;
    VkDeviceSize structure_size, build_scratch, refit_scratch; // bytes, aligned
    ossa_vk_part *parts;                                       // one for each slot
    float *rest_curves;
    float size; // metres
} ossa_vk_ray_model;

typedef struct ossa_vk_ray_character {
    VkAccelerationStructureKHR structure;
    VkDeviceAddress address;
    uint32_t refit_count;
    float drift;
    bool built;
    bool moved;      // since its structure was last refitted or built
    bool pose_known; // its latest pose came from the CPU, and the group has a copy
    bool reshown;    // its next pose shows other meshes
    bool must_build; // a refit may not change which triangles are NaN
} ossa_vk_ray_character;

typedef struct ossa_gpu_ray_group {
    ossa_vulkan_group *group;
    struct ossa_gpu_ray_group *before, *after;
    ossa_arena arena;
    ossa_gpu_buffer storage;
    uint32_t count; // 0 when the model has no triangles
    ossa_vk_ray_character *characters;

    // For each character, side by side:
    VkAccelerationStructureGeometryKHR *geometries; // one for each mesh
    ossa_matrix *palettes;                          // the latest pose
    float *curves;
    ossa_skinning *skinnings;
    ossa_vec3 *built_parts; // where the parts were at the last build
} ossa_vk_ray_group;

// Everything that recording needs, sized when groups are made.
typedef struct ossa_vk_ray_scratch {
    ossa_gpu_retiree retiree;
    ossa_gpu_buffer buffer;
    VkDeviceAddress start; // aligned
    VkDeviceSize size;     // from there
    uint32_t capacity;     // of both arrays
    VkAccelerationStructureBuildGeometryInfoKHR *builds;
    const VkAccelerationStructureBuildRangeInfoKHR **ranges;
} ossa_vk_ray_scratch;

typedef struct ossa_vk_rays {
    ossa_gpu *gpu; // set with the first scratch
    ossa_vk_ray_group *groups;
    uint32_t character_count;
    VkDeviceSize scratch_wanted; // to build every character at once
    ossa_vk_ray_scratch *scratch;
    uint32_t next_turn; // the character, counted through all groups, whose turn it is to rebuild
} ossa_vk_rays;

// Without ray tracing these two do nothing.
ossa_result ossa_vk_rays_open(ossa_vk_device *device, ossa_report *report);
void ossa_vk_rays_close(ossa_vk_device *device);

extern const ossa_gpu_tracer ossa_vk_tracer;

// A build of one character, without its structure, geometries or scratch.
VkAccelerationStructureBuildGeometryInfoKHR ossa_vk_build_info(const ossa_vulkan_model *model);

// Fills in the model's parts, size and rest curves.
ossa_result ossa_vk_find_parts(const ossa_model *source, ossa_vulkan_model *model,
                               ossa_report *report);

// Updates `moved` and `drift`. The count must have been clamped to the group.
void ossa_vk_note_poses(ossa_vulkan_group *group, const ossa_gpu_poses *poses);
void ossa_vk_note_meshes(ossa_vulkan_group *group, uint32_t character);
void ossa_vk_note_build(ossa_vk_ray_group *traced, uint32_t character);

#endif
