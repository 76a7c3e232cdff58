// What the Vulkan tests share: a device with synchronization validation.
#ifndef TESTS_VULKAN_FIXTURE_H
#define TESTS_VULKAN_FIXTURE_H

#include "gpu/gpu.h"
#include "gpu/troupe.h"
#include "vulkan/spy.h"
#include <ossa/vulkan_readback.h>

extern gpu_device *gpu;

// The device's handles, with the spy as the loader.
ossa_vulkan_device fixture_handles(void);

// Options with no room, which ossa_vulkan_reserve then has to get right, and with debug labels.
ossa_vulkan_options fixture_options(void);

VkCommandBuffer fixture_begin(void);

// Copies part of a buffer to the CPU, and waits for it.
const void *fixture_download(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size);

// As troupe_open.
troupe troupe_create(ossa_vulkan_options options, const ossa_model *model, uint32_t count);

#endif
