// Bottom-level acceleration structures over the output buffer, kept up with the animation. Link
// ossa::vulkan; the rules of <ossa/vulkan.h> hold here too.
//
// The device needs Vulkan 1.2, VK_KHR_acceleration_structure, and the features
// accelerationStructure and bufferDeviceAddress. Set ray_tracing in ossa_vulkan_options and
// ray_traced in a group's. Each character then has one structure, in which geometry m is mesh m
// and is opaque unless its material has alpha. The top level is the caller's.
#ifndef OSSA_VULKAN_RAYS_H
#define OSSA_VULKAN_RAYS_H

#include <ossa/vulkan.h>

OSSA_BEGIN_DECLARATIONS

typedef enum ossa_vulkan_action {
    OSSA_VULKAN_ACTION_SKIP,   // rays go on seeing the old surface
    OSSA_VULKAN_ACTION_REFIT,  // cheap, but tracing slows as the pose leaves the one that was built
    OSSA_VULKAN_ACTION_REBUILD // several times the cost
} ossa_vulkan_action;

// What the policy knows of a character.
typedef struct ossa_vulkan_candidate {
    const ossa_vulkan_group *group;
    uint32_t character;
    uint32_t triangle_count;
    uint32_t refit_count; // since the last build
    bool moved;           // its palette or curves differ from those that rays now see

    // How far its parts have moved around its centre since the last build: a root mean square, as
    // a share of its size at rest. Morphs do not count, and it is 0 when posed from the device.
    float drift;
    ossa_vulkan_action proposal; // the built-in policy's, before the budget
} ossa_vulkan_candidate;

typedef struct ossa_vulkan_policy {
    uint32_t size;
    float rebuild_drift;     // a character that drifted further is rebuilt
    uint32_t rebuild_refits; // and so is one posed from the device, after this many refits

    // Triangles rebuilt in one call; 0 for none. Characters over the budget are refitted and take
    // their turn later. One is let through however large it is, and first builds do not count.
    uint32_t rebuild_budget;

    // Optional: has the last word on each character that has been built, the budget included.
    ossa_vulkan_action (*decide)(void *user, const ossa_vulkan_candidate *candidate);
    void *user;
} ossa_vulkan_policy;

OSSA_DEFAULTS(ossa_vulkan_policy, ossa_vulkan_policy_defaults, ossa_vulkan_policy_fill_defaults);

typedef struct ossa_vulkan_ray_counts {
    uint32_t skipped, refitted, rebuilt; // characters; first builds count as rebuilt
} ossa_vulkan_ray_counts;

// Records one batch of refits and builds, after ossa_vulkan_record, with the barriers before and
// after. Build or update the top level next. `policy` and `counts` may be NULL.
OSSA_API ossa_result ossa_vulkan_record_rays(ossa_vulkan *vulkan, VkCommandBuffer commands,
                                             const ossa_vulkan_policy *policy,
                                             ossa_vulkan_ray_counts *counts, ossa_report *report);

// Writes one top-level instance for each character of the group, after ossa_vulkan_record_rays, and
// returns how many. Each is a copy of `pattern` with the character's structure, its placement, and
// its index added to instanceCustomIndex. A NULL pattern has a full mask and zeros elsewhere; NULL
// placements are identities. A character that has no structure yet gets an inactive instance.
OSSA_API uint32_t ossa_vulkan_write_instances(const ossa_vulkan_group *group,
                                              const VkAccelerationStructureInstanceKHR *pattern,
                                              const ossa_matrix *placements,
                                              VkAccelerationStructureInstanceKHR *instances);

OSSA_END_DECLARATIONS

#endif
