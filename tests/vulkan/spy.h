// Stands between ossa and the driver, to count its commands and to make the device seem smaller.
#ifndef TESTS_VULKAN_SPY_H
#define TESTS_VULKAN_SPY_H

#include <ossa/vulkan.h>

typedef struct spy_state {
    // Set these before making the ossa_vulkan; 0 keeps the device's own.
    uint32_t max_storage_range, max_workgroups, max_threads;

    bool lacks_snorm10;    // as vertex input
    bool incoherent_cache; // a cached type of memory that is not coherent, after an uncached one
    uint32_t incoherent_count, invalidation_count; // allocations of that type, and invalidations

    // A barrier whose destination has one of these stages, or all commands, is left out.
    VkPipelineStageFlags dropped_stages;

    uint32_t dispatch_count, build_count, allocation_count;
    bool builds_exposed; // no barrier has yet followed the latest build, for a top level to wait at
    bool asked_to_block; // for a function that submits or waits
    char labels[256];    // "[name" for each that begins, and "]" for each that ends
} spy_state;

// Vulkan's functions take no pointer of the caller's, so there is just the one.
extern spy_state spy;

// Fails the test when a command goes past the limits above.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spy_find(VkInstance instance, const char *name);

#endif
