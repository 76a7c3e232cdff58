#include "vulkan/spy.h"

#include "support/support.h"
#include <stdio.h>
#include <string.h>
#include <vulkan/vulkan.h>

spy_state spy;

static PFN_vkCmdBuildAccelerationStructuresKHR real_build;

static void lower(uint32_t *limit, uint32_t wanted) {
    *limit = wanted ? wanted : *limit;
}

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice device,
                                                 VkPhysicalDeviceProperties2 *all) {
    vkGetPhysicalDeviceProperties2(device, all);
    lower(&all->properties.limits.maxStorageBufferRange, spy.max_storage_range);
    lower(&all->properties.limits.maxComputeWorkGroupCount[0], spy.max_workgroups);
    lower(&all->properties.limits.maxComputeWorkGroupInvocations, spy.max_threads);
}

static VKAPI_ATTR void VKAPI_CALL get_format(VkPhysicalDevice device, VkFormat format,
                                             VkFormatProperties *properties) {
    vkGetPhysicalDeviceFormatProperties(device, format, properties);
    properties->bufferFeatures = spy.lacks_snorm10 ? 0 : properties->bufferFeatures;
}

// With incoherent_cache, the real type that each of the two stands for.
static uint32_t cached_type;

static VKAPI_ATTR void VKAPI_CALL get_memory(VkPhysicalDevice device,
                                             VkPhysicalDeviceMemoryProperties *memory) {
    const VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                                coherent = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    vkGetPhysicalDeviceMemoryProperties(device, memory);
    if (!spy.incoherent_cache) {
        return;
    }
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
        cached_type = memory->memoryTypes[i].propertyFlags & cached ? i : cached_type;
        memory->memoryTypes[i].propertyFlags &= ~cached;
    }
    VkMemoryType added = memory->memoryTypes[cached_type];
    added.propertyFlags = (added.propertyFlags | cached) & ~coherent;
    for (; memory->memoryTypeCount < VK_MAX_MEMORY_TYPES; memory->memoryTypeCount++) {
        memory->memoryTypes[memory->memoryTypeCount] = added;
    }
}

static VKAPI_ATTR void VKAPI_CALL get_needs(VkDevice device, VkBuffer buffer,
                                            VkMemoryRequirements *needs) {
    vkGetBufferMemoryRequirements(device, buffer, needs);
    needs->memoryTypeBits |= (uint32_t)spy.incoherent_cache << (VK_MAX_MEMORY_TYPES - 1);
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                                               const VkAllocationCallbacks *host,
                                               VkDeviceMemory *memory) {
    VkMemoryAllocateInfo real = *info;
    spy.allocation_count++;
    if (real.memoryTypeIndex == VK_MAX_MEMORY_TYPES - 1) {
        real.memoryTypeIndex = cached_type;
        spy.incoherent_count++;
    }
    return vkAllocateMemory(device, &real, host, memory);
}

static VKAPI_ATTR VkResult VKAPI_CALL invalidate(VkDevice device, uint32_t count,
                                                 const VkMappedMemoryRange *ranges) {
    spy.invalidation_count++;
    return vkInvalidateMappedMemoryRanges(device, count, ranges);
}

static VKAPI_ATTR void VKAPI_CALL update_sets(VkDevice device, uint32_t count,
                                              const VkWriteDescriptorSet *writes,
                                              uint32_t copy_count,
                                              const VkCopyDescriptorSet *copies) {
    for (uint32_t i = 0; i < count && spy.max_storage_range; i++) {
        VkDeviceSize range = writes[i].pBufferInfo->range;
        assert_true(range == VK_WHOLE_SIZE || range <= spy.max_storage_range);
    }
    vkUpdateDescriptorSets(device, count, writes, copy_count, copies);
}

static VKAPI_ATTR void VKAPI_CALL dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y,
                                           uint32_t z) {
    assert_true(!spy.max_workgroups || x <= spy.max_workgroups);
    spy.dispatch_count++;
    vkCmdDispatch(commands, x, y, z);
}

static VKAPI_ATTR void VKAPI_CALL barrier(VkCommandBuffer commands, VkPipelineStageFlags from,
                                          VkPipelineStageFlags to, VkDependencyFlags flags,
                                          uint32_t count, const VkMemoryBarrier *barriers,
                                          uint32_t buffer_count,
                                          const VkBufferMemoryBarrier *buffers,
                                          uint32_t image_count,
                                          const VkImageMemoryBarrier *images) {
    if ((from & to & VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR) &&
        (barriers->srcAccessMask & VK_ACCESS_ACCELERATION_STRUCTURE_WRITE_BIT_KHR)) {
        spy.builds_exposed = false;
    }
    if (!spy.dropped_stages || !(to & (spy.dropped_stages | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT))) {
        vkCmdPipelineBarrier(commands, from, to, flags, count, barriers, buffer_count, buffers,
                             image_count, images);
    }
}

static VKAPI_ATTR void VKAPI_CALL
build(VkCommandBuffer commands, uint32_t count,
      const VkAccelerationStructureBuildGeometryInfoKHR *builds,
      const VkAccelerationStructureBuildRangeInfoKHR *const *ranges) {
    spy.build_count++;
    spy.builds_exposed = true;
    real_build(commands, count, builds, ranges);
}

static void note_label(const char *bracket, const char *name) {
    size_t used = strlen(spy.labels);
    snprintf(spy.labels + used, sizeof spy.labels - used, "%s%s", bracket, name);
}

static VKAPI_ATTR void VKAPI_CALL begin_label(VkCommandBuffer commands,
                                              const VkDebugUtilsLabelEXT *label) {
    (void)commands;
    note_label("[", label->pLabelName);
}

static VKAPI_ATTR void VKAPI_CALL end_label(VkCommandBuffer commands) {
    (void)commands;
    note_label("]", "");
}

static PFN_vkVoidFunction replace(const char *name, PFN_vkVoidFunction real);

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_on_device(VkDevice device, const char *name) {
    return replace(name, vkGetDeviceProcAddr(device, name));
}

static PFN_vkVoidFunction replace(const char *name, PFN_vkVoidFunction real) {
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } replacements[] = {{"vkGetDeviceProcAddr", (PFN_vkVoidFunction)find_on_device},
                        {"vkGetPhysicalDeviceProperties2", (PFN_vkVoidFunction)get_properties},
                        {"vkGetPhysicalDeviceFormatProperties", (PFN_vkVoidFunction)get_format},
                        {"vkGetPhysicalDeviceMemoryProperties", (PFN_vkVoidFunction)get_memory},
                        {"vkGetBufferMemoryRequirements", (PFN_vkVoidFunction)get_needs},
                        {"vkAllocateMemory", (PFN_vkVoidFunction)allocate},
                        {"vkInvalidateMappedMemoryRanges", (PFN_vkVoidFunction)invalidate},
                        {"vkUpdateDescriptorSets", (PFN_vkVoidFunction)update_sets},
                        {"vkCmdDispatch", (PFN_vkVoidFunction)dispatch},
                        {"vkCmdPipelineBarrier", (PFN_vkVoidFunction)barrier},
                        {"vkCmdBuildAccelerationStructuresKHR", (PFN_vkVoidFunction)build},
                        {"vkCmdBeginDebugUtilsLabelEXT", (PFN_vkVoidFunction)begin_label},
                        {"vkCmdEndDebugUtilsLabelEXT", (PFN_vkVoidFunction)end_label}};
    spy.asked_to_block |= strstr(name, "Wait") || strstr(name, "Submit");
    if (strcmp(name, "vkCmdBuildAccelerationStructuresKHR") == 0) {
        real_build = (PFN_vkCmdBuildAccelerationStructuresKHR)real;
    }
    for (size_t i = 0; real && i < sizeof replacements / sizeof *replacements; i++) {
        if (strcmp(name, replacements[i].name) == 0) {
            return replacements[i].function;
        }
    }
    return real;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spy_find(VkInstance instance, const char *name) {
    return replace(name, vkGetInstanceProcAddr(instance, name));
}
