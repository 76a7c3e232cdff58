// The borrowed device: its functions and limits, and the driver that runs on it.
#ifndef OSSA_VULKAN_DEVICE_H
#define OSSA_VULKAN_DEVICE_H

#include "gpu/state.h"
#include <ossa/vulkan.h>

#define OSSA_VK_CORE_FUNCTIONS(X)                                                                  \
    X(AllocateDescriptorSets)                                                                      \
    X(AllocateMemory)                                                                              \
    X(BindBufferMemory)                                                                            \
    X(CmdBindDescriptorSets)                                                                       \
    X(CmdBindPipeline)                                                                             \
    X(CmdCopyBuffer)                                                                               \
    X(CmdDispatch)                                                                                 \
    X(CmdPipelineBarrier)                                                                          \
    X(CmdPushConstants)                                                                            \
    X(CreateBuffer)                                                                                \
    X(CreateComputePipelines)                                                                      \
    X(CreateDescriptorPool)                                                                        \
    X(CreateDescriptorSetLayout)                                                                   \
    X(CreatePipelineLayout)                                                                        \
    X(CreateShaderModule)                                                                          \
    X(DestroyBuffer)                                                                               \
    X(DestroyDescriptorPool)                                                                       \
    X(DestroyDescriptorSetLayout)                                                                  \
    X(DestroyPipeline)                                                                             \
    X(DestroyPipelineLayout)                                                                       \
    X(DestroyShaderModule)                                                                         \
    X(FreeMemory)                                                                                  \
    X(GetBufferMemoryRequirements)                                                                 \
    X(InvalidateMappedMemoryRanges)                                                                \
    X(MapMemory)                                                                                   \
    X(ResetDescriptorPool)                                                                         \
    X(UpdateDescriptorSets)

#define OSSA_VK_RAY_FUNCTIONS(X)                                                                   \
    X(CmdBuildAccelerationStructuresKHR)                                                           \
    X(CreateAccelerationStructureKHR)                                                              \
    X(DestroyAccelerationStructureKHR)                                                             \
    X(GetAccelerationStructureBuildSizesKHR)                                                       \
    X(GetAccelerationStructureDeviceAddressKHR)                                                    \
    X(GetBufferDeviceAddress)

#define OSSA_VK_LABEL_FUNCTIONS(X)                                                                 \
    X(CmdBeginDebugUtilsLabelEXT)                                                                  \
    X(CmdEndDebugUtilsLabelEXT)                                                                    \
    X(SetDebugUtilsObjectNameEXT)

enum {
    OSSA_VK_BINDING_COUNT = 8, // every kernel has this many storage buffers, in set 0
    OSSA_VK_PUSH_SIZE = 128    // and at most this many bytes of push constants
};

typedef struct ossa_vk_device {
    ossa_vulkan_options options;
    VkDevice handle;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t scratch_alignment; // bytes, for building acceleration structures
    bool reads_snorm10;         // as vertex input
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;
    struct ossa_vk_pool *pools[OSSA_GPU_MAX_FRAMES]; // of descriptor sets, for each frame in flight
    struct ossa_vk_pool *pool;                       // the current frame's that is being filled
    struct ossa_vk_rays *rays;                       // on a ray-tracing device

    // The ray and label functions are NULL unless the options asked for them.
#define OSSA_VK_DECLARE(name) PFN_vk##name name;
    OSSA_VK_CORE_FUNCTIONS(OSSA_VK_DECLARE)
    OSSA_VK_RAY_FUNCTIONS(OSSA_VK_DECLARE)
    OSSA_VK_LABEL_FUNCTIONS(OSSA_VK_DECLARE)
#undef OSSA_VK_DECLARE
} ossa_vk_device;

static inline ossa_vk_device *ossa_vk_device_of(const ossa_gpu *gpu) {
    return gpu->driver.user;
}

// Vulkan's handles are pointers on 64-bit platforms, and integers on others.
#if VK_USE_64_BIT_PTR_DEFINES
#define OSSA_VK_HANDLE(type, handle)                                                               \
    ((type)(uintptr_t)(handle)) // NOLINT(performance-no-int-to-ptr)
#else
#define OSSA_VK_HANDLE(type, handle) ((type)(handle))
#endif

// `device` must start zeroed but for its options. Close it whether or not opening succeeded.
ossa_result ossa_vk_device_open(const ossa_vulkan_device *handles, ossa_vk_device *device,
                                ossa_report *report);
void ossa_vk_device_close(ossa_vk_device *device);

ossa_result ossa_vk_check(VkResult result, const char *action, ossa_report *report);

// One side of a barrier.
typedef struct ossa_vk_scope {
    VkPipelineStageFlags stages;
    VkAccessFlags access;
} ossa_vk_scope;

#define OSSA_VK_COMPUTE                                                                            \
    ((ossa_vk_scope){VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,                                         \
                     VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT})
#define OSSA_VK_TRANSFER                                                                           \
    ((ossa_vk_scope){VK_PIPELINE_STAGE_TRANSFER_BIT,                                               \
                     VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT})

static inline ossa_vk_scope ossa_vk_both(ossa_vk_scope a, ossa_vk_scope b) {
    return (ossa_vk_scope){a.stages | b.stages, a.access | b.access};
}

void ossa_vk_barrier(const ossa_vk_device *device, VkCommandBuffer commands, ossa_vk_scope before,
                     ossa_vk_scope after);

static inline ossa_vk_scope ossa_vk_readers(const ossa_vk_device *device) {
    ossa_vk_scope readers = {device->options.reader_stages, device->options.reader_access};
    if (device->options.ray_tracing) {
        readers.stages |= VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR;
    }
    return readers;
}

// NULL ends the label. It does nothing without debug_labels.
void ossa_vk_label(void *device, void *commands, const char *name);

// Each fills in its own calls of the driver, whose `user` is the ossa_vk_device.
void ossa_vk_drive_buffers(ossa_gpu_driver *driver);
void ossa_vk_drive_kernels(ossa_gpu_driver *driver);

ossa_result ossa_vk_pools_open(ossa_vk_device *device, ossa_report *report);
void ossa_vk_pools_close(ossa_vk_device *device);

// `buffer` has its name and size.
ossa_result ossa_vk_buffer_create(const ossa_vk_device *device, VkBufferUsageFlags usage,
                                  ossa_vulkan_memory_kind kind, ossa_gpu_buffer *buffer,
                                  ossa_report *report);
VkDeviceAddress ossa_vk_buffer_address(const ossa_vk_device *device, ossa_gpu_handle buffer);

#endif
