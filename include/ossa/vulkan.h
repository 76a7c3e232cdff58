// Morphing and skinning in a Vulkan compute shader, into one buffer that the rasterizer, the ray
// tracer and physics all read. Link ossa::vulkan.
//
// It borrows the caller's device and command buffers, and never submits or waits. It needs Vulkan
// 1.1 and no optional feature. A frame is:
//
//     ossa_vulkan_begin_frame(vulkan);
//     ossa_vulkan_pose(group, &poses, &report);       // for each group that moves
//     ossa_vulkan_record(vulkan, commands, &report);  // then draw, trace or read back
//
// One thread at a time may use an ossa_vulkan and what was made from it. Submit every command
// buffer that it records into, in the order of recording, to one queue.
#ifndef OSSA_VULKAN_H
#define OSSA_VULKAN_H

#include <ossa/deform.h>
#include <vulkan/vulkan_core.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_vulkan ossa_vulkan;
typedef struct ossa_vulkan_model ossa_vulkan_model;
typedef struct ossa_vulkan_group ossa_vulkan_group;

// The caller's handles, which must outlive the ossa_vulkan.
typedef struct ossa_vulkan_device {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr; // every Vulkan call is found through it
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
} ossa_vulkan_device;

// Positions are three floats in every layout. ossa_vulkan_describe says where each attribute lies.
typedef enum ossa_vulkan_layout {
    OSSA_VULKAN_LAYOUT_FULL,       // 48 bytes a vertex: floats, in three streams of 16
    OSSA_VULKAN_LAYOUT_COMPACT,    // 20 bytes: normals and tangents have 10 bits a component
    OSSA_VULKAN_LAYOUT_INTERLEAVED // floats in the caller's own vertex struct
} ossa_vulkan_layout;

// In bytes, each a multiple of 4. The bytes between the attributes are left alone.
typedef struct ossa_vulkan_interleaving {
    uint32_t stride;
    uint32_t position; // three floats
    uint32_t normal;   // three floats; OSSA_NONE leaves it out
    uint32_t tangent;  // four floats; OSSA_NONE leaves it out
} ossa_vulkan_interleaving;

typedef struct ossa_vulkan_options {
    uint32_t size;
    ossa_allocator allocator;
    uint32_t frames_in_flight; // 1 to 8; 2 by default
    ossa_vulkan_layout layout;
    ossa_vulkan_interleaving interleaving; // for OSSA_VULKAN_LAYOUT_INTERLEAVED
    bool previous_positions;               // keeps the last frame's too, for motion vectors
    bool debug_labels;                     // the instance has VK_EXT_debug_utils enabled
    bool ray_tracing;                      // the device has what <ossa/vulkan_rays.h> lists enabled

    // The buffers never grow or move. ossa_vulkan_reserve helps to size them.
    uint32_t vertex_capacity;     // of all characters together
    VkDeviceSize static_capacity; // bytes, for all models together
    VkDeviceSize upload_capacity; // bytes of palettes and curves in one frame

    // Bytes. Acceleration structures that need more scratch than this are built in several calls.
    VkDeviceSize ray_scratch_limit;

    // Optional: the caller's buffer, of ossa_vulkan_output_size bytes, with storage and both
    // transfer usages. For ray tracing it also needs device-address and build-input usage.
    VkBuffer output_buffer;

    // Who reads the output or traces rays against it, for the barriers. The default is everyone.
    VkPipelineStageFlags reader_stages;
    VkAccessFlags reader_access;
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

// The GPU must have finished every frame. Destroy what was made from it first. Accepts NULL.
OSSA_API void ossa_vulkan_destroy(ossa_vulkan *vulkan);

// Output vertex v has this attribute at byte offset + v * stride of the output buffer.
typedef struct ossa_vulkan_attribute {
    VkDeviceSize offset;
    uint32_t stride;
    VkFormat format; // VK_FORMAT_UNDEFINED when the layout lacks it
} ossa_vulkan_attribute;

// None of this changes while the ossa_vulkan lives.
typedef struct ossa_vulkan_info {
    VkBuffer output_buffer;         // vertex, storage, transfer and ray-tracing input
    VkBuffer static_buffer;         // the models' indices, UVs and colours; index usage as well
    VkDeviceAddress output_address; // these two are 0 without ray tracing
    VkDeviceAddress static_address;
    ossa_vulkan_attribute positions, normals, tangents, previous_positions;
} ossa_vulkan_info;

OSSA_API ossa_vulkan_info ossa_vulkan_describe(const ossa_vulkan *vulkan);

// Models and groups may be made and destroyed in any frame. Their memory on the device is reused
// only when the frames that could read it have finished.

// Packs the meshes, which the next ossa_vulkan_record uploads. Keeps no pointer to `model`. Fails
// with OSSA_ERROR_LIMIT when the static buffer is full.
OSSA_API ossa_result ossa_vulkan_model_create(ossa_vulkan *vulkan, const ossa_model *model,
                                              ossa_vulkan_model **uploaded, ossa_report *report);

// Destroy its groups first. Accepts NULL.
OSSA_API void ossa_vulkan_model_destroy(ossa_vulkan_model *model);

typedef struct ossa_vulkan_group_options {
    uint32_t size;
    uint32_t character_count; // 1 by default
    bool ray_traced;          // gives each character an acceleration structure
    uint8_t reserved[3];
} ossa_vulkan_group_options;

OSSA_DEFAULTS(ossa_vulkan_group_options, ossa_vulkan_group_defaults,
              ossa_vulkan_group_fill_defaults);

// One character, or several of one model side by side in the output buffer. A character's vertices
// are undefined until it has been posed. Fails with OSSA_ERROR_LIMIT when the buffer is full.
OSSA_API ossa_result ossa_vulkan_group_create(ossa_vulkan_model *model,
                                              const ossa_vulkan_group_options *options,
                                              ossa_vulkan_group **group, ossa_report *report);

// Accepts NULL.
OSSA_API void ossa_vulkan_group_destroy(ossa_vulkan_group *group);

// What drawing one mesh of one character takes. Vertices are in the baked order of <ossa/mesh.h>.
typedef struct ossa_vulkan_mesh {
    uint32_t first_vertex; // in the output buffer
    uint32_t vertex_count;
    uint32_t character_stride; // vertices from here to the same mesh of the group's next character
    uint32_t first_index;      // 32-bit indices in the static buffer, counted from first_vertex
    uint32_t index_count;
    VkDeviceSize uv_offset;    // in the static buffer: two floats a vertex, zeros if it has none
    VkDeviceSize color_offset; // R8G8B8A8_UNORM, white if it has none
} ossa_vulkan_mesh;

// An index out of range gives a zeroed struct.
OSSA_API ossa_vulkan_mesh ossa_vulkan_group_mesh(const ossa_vulkan_group *group, uint32_t character,
                                                 uint32_t mesh);

// Vertices of the output buffer.
typedef struct ossa_vulkan_range {
    uint32_t first_vertex;
    uint32_t vertex_count;
} ossa_vulkan_range;

// One character's meshes, which follow one another without gaps. Empty when it is out of range.
OSSA_API ossa_vulkan_range ossa_vulkan_group_range(const ossa_vulkan_group *group,
                                                   uint32_t character);

// Frames

// Starts a frame and returns its number, counted from 1. By calling it the caller promises that the
// GPU has finished the frame frames_in_flight before this one.
OSSA_API uint64_t ossa_vulkan_begin_frame(ossa_vulkan *vulkan);

// Optional: says sooner that the GPU has finished this frame and all before it, so that their
// readbacks arrive sooner.
OSSA_API void ossa_vulkan_finish_frame(ossa_vulkan *vulkan, uint64_t frame);

// A place in one of the caller's storage buffers.
typedef struct ossa_vulkan_place {
    VkBuffer buffer;     // VK_NULL_HANDLE for none
    VkDeviceSize offset; // bytes; a multiple of 16 for palettes, and of 4 otherwise
} ossa_vulkan_place;

// Each array holds the posed characters one after another, starting with character `first`.
typedef struct ossa_vulkan_poses {
    uint32_t size;
    uint32_t first;
    uint32_t count; // clamps to the group; all of it by default
    ossa_skinning skinning;

    // Either on the CPU, where they are copied at once,
    const ossa_matrix *palettes; // ossa_model_slot_count for each
    const float *curves;         // ossa_model_curve_count for each; NULL for the rest pose's

    // or the same arrays on the device, which costs the CPU nothing for each character. Transfers
    // and compute shaders recorded before ossa_vulkan_record may write them with no barrier.
    ossa_vulkan_place device_palettes;
    ossa_vulkan_place device_curves; // none for the rest pose's

    // Optional, with device_palettes: one uint32_t for each, and 0 leaves that character as it was.
    // A ray-traced group ignores it, since rays see what the camera does not.
    ossa_vulkan_place device_visibility;
} ossa_vulkan_poses;

OSSA_DEFAULTS(ossa_vulkan_poses, ossa_vulkan_poses_defaults, ossa_vulkan_poses_fill_defaults);

// Queues characters for this frame's ossa_vulkan_record, each at most once. The others keep their
// vertices. Fails with OSSA_ERROR_LIMIT when the frame's upload_capacity is used up.
OSSA_API ossa_result ossa_vulkan_pose(ossa_vulkan_group *group, const ossa_vulkan_poses *poses,
                                      ossa_report *report);

// Records the uploads of new models and the deformation of the queued characters, with the barriers
// before and after. Call it outside a render pass. It changes the bound compute pipeline, its
// descriptor set 0 and the push constants.
OSSA_API ossa_result ossa_vulkan_record(ossa_vulkan *vulkan, VkCommandBuffer commands,
                                        ossa_report *report);

OSSA_END_DECLARATIONS

#endif
