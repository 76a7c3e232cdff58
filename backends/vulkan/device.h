// The borrowed device: its functions and limits, and the plain Vulkan objects made on it.
#ifndef OSSA_VULKAN_DEVICE_H
#define OSSA_VULKAN_DEVICE_H

#include "base/memory.h"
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
    VkDevice handle;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t scratch_alignment; // bytes, for building acceleration structures
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;

    // The ray and label functions are NULL unless the options asked for them.
#define OSSA_VK_DECLARE(name) PFN_vk##name name;
    OSSA_VK_CORE_FUNCTIONS(OSSA_VK_DECLARE)
    OSSA_VK_RAY_FUNCTIONS(OSSA_VK_DECLARE)
    OSSA_VK_LABEL_FUNCTIONS(OSSA_VK_DECLARE)
#undef OSSA_VK_DECLARE
} ossa_vk_device;

// `device` must start zeroed. Close it whether or not opening succeeded.
ossa_result ossa_vk_device_open(const ossa_vulkan_device *handles,
                                const ossa_vulkan_options *options, ossa_vk_device *device,
                                ossa_report *report);
void ossa_vk_device_close(ossa_vk_device *device);

ossa_result ossa_vk_check(VkResult result, const char *action, ossa_report *report);

static inline VkDeviceSize ossa_vk_round_up(VkDeviceSize value, VkDeviceSize multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

// Makes a compute pipeline. `constants` are its specialization constants, from 0 on.
enum { OSSA_VK_CONSTANT_COUNT = 6 };
ossa_result ossa_vk_kernel_create(const ossa_vk_device *device, const uint32_t *code, size_t size,
                                  const uint32_t constants[OSSA_VK_CONSTANT_COUNT],
                                  VkPipeline *kernel, ossa_report *report);

// Dispatches at least `count` workgroups, in rows that keep to the device's limits. The shader
// numbers them gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x and skips the excess.
void ossa_vk_dispatch(const ossa_vk_device *device, VkCommandBuffer commands, uint32_t count);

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

// These do nothing without debug_labels.
void ossa_vk_begin_label(const ossa_vk_device *device, VkCommandBuffer commands, const char *name);
void ossa_vk_end_label(const ossa_vk_device *device, VkCommandBuffer commands);

// Buffers

typedef enum ossa_vk_memory_kind {
    OSSA_VK_DEVICE,   // not mapped
    OSSA_VK_STREAMED, // the CPU writes and shaders read: on the device where that can be mapped
    OSSA_VK_STAGING,  // the CPU writes, to be copied to the device
    OSSA_VK_READBACK  // the CPU reads, so it is cached
} ossa_vk_memory_kind;

typedef struct ossa_vk_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceSize size;
    VkDeviceAddress address; // when its usage asks for one
    uint8_t *mapped;         // coherent
} ossa_vk_buffer;

typedef struct ossa_vk_buffer_plan {
    const char *name; // for debuggers and errors
    VkDeviceSize size;
    VkBufferUsageFlags usage;
    ossa_vk_memory_kind kind;
} ossa_vk_buffer_plan;

// A failure leaves the buffer zeroed, and destroying a zeroed buffer does nothing.
ossa_result ossa_vk_buffer_create(const ossa_vk_device *device, const ossa_vk_buffer_plan *plan,
                                  ossa_vk_buffer *buffer, ossa_report *report);
void ossa_vk_buffer_destroy(const ossa_vk_device *device, ossa_vk_buffer *buffer);
VkDeviceAddress ossa_vk_buffer_address(const ossa_vk_device *device, VkBuffer buffer);

// Gathers regions into few copy commands. Start with the first four fields, and flush at the end.
typedef struct ossa_vk_copier {
    const ossa_vk_device *device;
    VkCommandBuffer commands;
    VkBuffer from, to;
    uint32_t count;
    VkBufferCopy regions[64];
} ossa_vk_copier;

void ossa_vk_copy(ossa_vk_copier *copier, VkBufferCopy region);
void ossa_vk_flush_copies(ossa_vk_copier *copier);

#endif
