// <ossa/gpu.h> on Vulkan, with one output buffer that the rasterizer, the ray tracer and physics
// all read. Link ossa::vulkan. It needs Vulkan 1.1 and no optional feature.
//
// This header has the calls that take or give Vulkan's own types. The others are those of
// <ossa/gpu.h>, which also go by the names at the end. They take a VkCommandBuffer as `commands`,
// and change its compute pipeline, that pipeline's descriptor set 0 and the push constants.
#ifndef OSSA_VULKAN_H
#define OSSA_VULKAN_H

#include <ossa/gpu.h>
#include <vulkan/vulkan_core.h>

OSSA_BEGIN_DECLARATIONS

typedef ossa_gpu ossa_vulkan;
typedef ossa_gpu_model ossa_vulkan_model;
typedef ossa_gpu_group ossa_vulkan_group;
typedef ossa_gpu_group_options ossa_vulkan_group_options;
typedef ossa_gpu_layout ossa_vulkan_layout;
typedef ossa_gpu_interleaving ossa_vulkan_interleaving;
typedef ossa_gpu_mesh ossa_vulkan_mesh;
typedef ossa_gpu_range ossa_vulkan_range;

// The caller's handles, which must outlive the ossa_vulkan.
typedef struct ossa_vulkan_device {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr; // every Vulkan call is found through it
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
} ossa_vulkan_device;

typedef enum ossa_vulkan_memory_kind {
    OSSA_VULKAN_MEMORY_DEVICE,  // not mapped
    OSSA_VULKAN_MEMORY_UPLOAD,  // mapped and coherent; the CPU writes and shaders read
    OSSA_VULKAN_MEMORY_STAGING, // mapped and coherent; the CPU also reads it while it packs
    OSSA_VULKAN_MEMORY_READBACK // mapped, and best cached; it need not be coherent
} ossa_vulkan_memory_kind;

typedef struct ossa_vulkan_allocation {
    VkBuffer buffer;
    void *allocation; // the allocator's own, such as a VmaAllocation
    void *mapped;     // the buffer's first byte, for as long as it lives
} ossa_vulkan_allocation;

// The caller's allocator of device memory, shaped like the Vulkan Memory Allocator's calls. All
// zeros gives each buffer a VkDeviceMemory of its own.
typedef struct ossa_vulkan_memory {
    VkResult (*create_buffer)(void *user, const VkBufferCreateInfo *info,
                              ossa_vulkan_memory_kind kind, ossa_vulkan_allocation *made);
    void (*destroy_buffer)(void *user, const ossa_vulkan_allocation *made);
    void (*invalidate)(void *user, const ossa_vulkan_allocation *made); // optional, before reading
    void *user;
} ossa_vulkan_memory;

typedef struct ossa_vulkan_options {
    uint32_t size;
    ossa_allocator allocator;
    uint32_t frames_in_flight; // 1 to 8; 2 by default
    ossa_vulkan_layout layout;
    ossa_vulkan_interleaving interleaving; // for OSSA_VULKAN_LAYOUT_INTERLEAVED
    bool previous_positions;               // keeps the last frame's too, for motion vectors
    bool debug_labels;                     // the instance has VK_EXT_debug_utils enabled
    bool ray_tracing;                      // the device has what <ossa/vulkan_rays.h> lists enabled

    // The buffers grow or move only in ossa_vulkan_grow. ossa_vulkan_reserve helps to size them.
    uint32_t vertex_capacity;     // of all characters together
    VkDeviceSize static_capacity; // bytes, for all models together
    VkDeviceSize upload_capacity; // bytes of palettes, curves and changes to crowds, in one frame

    // Bytes. Acceleration structures that need more scratch than this are built in several calls.
    VkDeviceSize ray_scratch_limit;

    // Optional: the caller's buffer, of ossa_vulkan_output_size bytes, with storage and both
    // transfer usages. For ray tracing it also needs device-address and build-input usage.
    VkBuffer output_buffer;

    // Who reads the output or traces rays against it, for the barriers. The default is everyone.
    VkPipelineStageFlags reader_stages;
    VkAccessFlags reader_access;

    ossa_vulkan_memory memory;
} ossa_vulkan_options;

// The full layout, with room for 262,144 vertices, 32 MiB of models and 4 MiB of poses a frame.
OSSA_DEFAULTS(ossa_vulkan_options, ossa_vulkan_defaults, ossa_vulkan_fill_defaults);

// Raises the three capacities by what the model and that many characters of it need.
OSSA_API void ossa_vulkan_reserve(ossa_vulkan_options *options, const ossa_model *model,
                                  uint32_t character_count);

// Bytes; 0 when the options are invalid.
OSSA_API VkDeviceSize ossa_vulkan_output_size(const ossa_vulkan_options *options);

OSSA_API ossa_result ossa_vulkan_create(const ossa_vulkan_device *device,
                                        const ossa_vulkan_options *options, ossa_vulkan **vulkan,
                                        ossa_report *report);

// ossa_gpu_grow, to the options' three capacities. An output_buffer of the caller's must be a new
// one for more vertices, and the old one must live until this frame has finished.
OSSA_API ossa_result ossa_vulkan_grow(ossa_vulkan *vulkan, const ossa_vulkan_options *options,
                                      VkCommandBuffer commands, ossa_report *report);

// Output vertex v has this attribute at byte offset + v * stride of the output buffer. Compact
// directions are VK_FORMAT_A2B10G10R10_SNORM_PACK32 where the device takes that as vertex input,
// and otherwise the same bits as VK_FORMAT_R32_UINT.
typedef struct ossa_vulkan_attribute {
    VkDeviceSize offset;
    uint32_t stride;
    VkFormat format; // VK_FORMAT_UNDEFINED when the layout lacks it
} ossa_vulkan_attribute;

// Only growing changes any of this.
typedef struct ossa_vulkan_info {
    VkBuffer output_buffer;         // vertex, storage, transfer and ray-tracing input
    VkBuffer static_buffer;         // the models' indices, UVs and colours; index usage as well
    VkDeviceAddress output_address; // these two are 0 without ray tracing
    VkDeviceAddress static_address;
    ossa_vulkan_attribute positions, normals, tangents, previous_positions;
} ossa_vulkan_info;

OSSA_API ossa_vulkan_info ossa_vulkan_describe(const ossa_vulkan *vulkan);

typedef struct ossa_vulkan_place {
    VkBuffer buffer;     // VK_NULL_HANDLE for none
    VkDeviceSize offset; // bytes; a multiple of 16 for palettes, and of 4 otherwise
} ossa_vulkan_place;

// As ossa_gpu_poses.
typedef struct ossa_vulkan_poses {
    uint32_t size;
    uint32_t first;
    uint32_t count;
    ossa_skinning skinning;
    const ossa_matrix *palettes;
    const float *curves;
    ossa_vulkan_place device_palettes;
    ossa_vulkan_place device_curves;
    ossa_vulkan_place device_visibility;
} ossa_vulkan_poses;

OSSA_DEFAULTS(ossa_vulkan_poses, ossa_vulkan_poses_defaults, ossa_vulkan_poses_fill_defaults);

OSSA_API ossa_result ossa_vulkan_pose(ossa_vulkan_group *group, const ossa_vulkan_poses *poses,
                                      ossa_report *report);

#define OSSA_VULKAN_LAYOUT_FULL OSSA_GPU_LAYOUT_FULL
#define OSSA_VULKAN_LAYOUT_COMPACT OSSA_GPU_LAYOUT_COMPACT
#define OSSA_VULKAN_LAYOUT_INTERLEAVED OSSA_GPU_LAYOUT_INTERLEAVED
#define ossa_vulkan_destroy ossa_gpu_destroy
#define ossa_vulkan_model_create ossa_gpu_model_create
#define ossa_vulkan_model_destroy ossa_gpu_model_destroy
#define ossa_vulkan_group_defaults ossa_gpu_group_defaults
#define ossa_vulkan_group_create ossa_gpu_group_create
#define ossa_vulkan_group_destroy ossa_gpu_group_destroy
#define ossa_vulkan_group_mesh ossa_gpu_group_mesh
#define ossa_vulkan_group_range ossa_gpu_group_range
#define ossa_vulkan_begin_frame ossa_gpu_begin_frame
#define ossa_vulkan_finish_frame ossa_gpu_finish_frame
#define ossa_vulkan_record ossa_gpu_record

OSSA_END_DECLARATIONS

#endif
