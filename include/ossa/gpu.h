// Morphing and skinning in a compute shader, on any graphics API, into buffers that the rasterizer,
// the ray tracer and physics all read.
//
// An ossa_gpu comes from <ossa/vulkan.h>, from <ossa/webgpu.h>, or from your own renderer through
// <ossa/gpu_driver.h>. It borrows your device and command lists, and never submits or waits. Where
// a call takes `commands`, that is the API's own: a VkCommandBuffer, a WGPUCommandEncoder. A frame
// is:
//
//     ossa_gpu_begin_frame(gpu);
//     ossa_gpu_pose(group, &poses, &report);    // for each group that moves
//     ossa_gpu_record(gpu, commands, &report);  // then draw, trace or read back
//
// One thread at a time may use an ossa_gpu and what was made from it. Submit all the commands that
// it records, in the order of recording, to one queue.
#ifndef OSSA_GPU_H
#define OSSA_GPU_H

#include <ossa/deform.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_gpu ossa_gpu;
typedef struct ossa_gpu_model ossa_gpu_model;
typedef struct ossa_gpu_group ossa_gpu_group;

// A buffer or a kernel as its API knows it: a VkBuffer, a WGPUBuffer. 0 is none.
typedef uint64_t ossa_gpu_handle;

// Positions are three floats in every layout. ossa_gpu_describe says where each attribute lies.
typedef enum ossa_gpu_layout {
    OSSA_GPU_LAYOUT_FULL,       // 48 bytes a vertex: floats, in three streams of 16
    OSSA_GPU_LAYOUT_COMPACT,    // 20 bytes: normals and tangents have 10 bits a component
    OSSA_GPU_LAYOUT_INTERLEAVED // floats in the caller's own vertex struct
} ossa_gpu_layout;

// In bytes, each a multiple of 4. The bytes between the attributes are left alone.
typedef struct ossa_gpu_interleaving {
    uint32_t stride;
    uint32_t position; // three floats
    uint32_t normal;   // three floats; OSSA_NONE leaves it out
    uint32_t tangent;  // four floats; OSSA_NONE leaves it out
} ossa_gpu_interleaving;

// The buffers grow or move only in ossa_gpu_grow.
typedef struct ossa_gpu_capacity {
    uint64_t vertices;     // of all characters together
    uint64_t static_bytes; // for all models together
    uint64_t upload_bytes; // of palettes, curves and changes to crowds, in one frame
} ossa_gpu_capacity;

typedef struct ossa_gpu_options {
    uint32_t size;
    uint32_t frames_in_flight; // 1 to 8; 2 by default
    ossa_allocator allocator;
    ossa_gpu_capacity capacity;
    ossa_gpu_interleaving interleaving; // for OSSA_GPU_LAYOUT_INTERLEAVED
    ossa_gpu_layout layout;
    bool previous_positions; // keeps the last frame's too, for motion vectors
    uint8_t reserved[3];
} ossa_gpu_options;

// The full layout, with room for 262,144 vertices, 32 MiB of models and 4 MiB of poses a frame.
OSSA_DEFAULTS(ossa_gpu_options, ossa_gpu_defaults, ossa_gpu_fill_defaults);

// Raises the capacity by what the model and that many characters of it need.
OSSA_API void ossa_gpu_reserve(ossa_gpu_capacity *capacity, const ossa_model *model,
                               uint32_t character_count);

// The GPU must have finished every frame. Destroy what was made from it first. Accepts NULL.
OSSA_API void ossa_gpu_destroy(ossa_gpu *gpu);

typedef enum ossa_gpu_format {
    OSSA_GPU_FORMAT_NONE, // the layout lacks the attribute
    OSSA_GPU_FORMAT_FLOAT3,
    OSSA_GPU_FORMAT_FLOAT4,
    OSSA_GPU_FORMAT_SNORM10 // signed x, y and z of 10 bits from the lowest, then 2 bits of w
} ossa_gpu_format;

// Output vertex v has this attribute at byte offset + v * stride of the buffer.
typedef struct ossa_gpu_attribute {
    ossa_gpu_handle buffer;
    uint64_t offset;
    uint32_t stride;
    ossa_gpu_format format;
} ossa_gpu_attribute;

typedef struct ossa_gpu_info {
    ossa_gpu_handle static_buffer; // the models' indices, UVs and colours
    ossa_gpu_attribute positions, normals, tangents, previous_positions;
    ossa_gpu_capacity capacity;
} ossa_gpu_info;

OSSA_API ossa_gpu_info ossa_gpu_describe(const ossa_gpu *gpu);

// Replaces the buffers that are smaller than `capacity`, and records the copying of what they hold.
// Call it within a frame, outside a render pass, and then describe the ossa_gpu again. Models,
// groups and vertex numbers stay as they are, and so does everything when it fails.
OSSA_API ossa_result ossa_gpu_grow(ossa_gpu *gpu, ossa_gpu_capacity capacity, void *commands,
                                   ossa_report *report);

// Models and groups may be made and destroyed in any frame. Their memory on the device is reused
// only when the frames that could read it have finished.

// Packs the meshes, which the next ossa_gpu_record uploads. Keeps no pointer to `model`. Fails
// with OSSA_ERROR_LIMIT when the static buffer is full.
OSSA_API ossa_result ossa_gpu_model_create(ossa_gpu *gpu, const ossa_model *model,
                                           ossa_gpu_model **uploaded, ossa_report *report);

// Destroy its groups first. Accepts NULL.
OSSA_API void ossa_gpu_model_destroy(ossa_gpu_model *model);

typedef struct ossa_gpu_group_options {
    uint32_t size;
    uint32_t character_count; // 1 by default
    bool ray_traced;          // on Vulkan, gives each character an acceleration structure
    uint8_t reserved[3];
} ossa_gpu_group_options;

OSSA_DEFAULTS(ossa_gpu_group_options, ossa_gpu_group_defaults, ossa_gpu_group_fill_defaults);

// One character, or several of one model side by side in the output. A character's vertices are
// undefined until it has been posed. Fails with OSSA_ERROR_LIMIT when the output is full.
OSSA_API ossa_result ossa_gpu_group_create(ossa_gpu_model *model,
                                           const ossa_gpu_group_options *options,
                                           ossa_gpu_group **group, ossa_report *report);

// Accepts NULL.
OSSA_API void ossa_gpu_group_destroy(ossa_gpu_group *group);

// What drawing one mesh of one character takes. Vertices are in the baked order of <ossa/mesh.h>.
typedef struct ossa_gpu_mesh {
    uint32_t first_vertex; // in the output
    uint32_t vertex_count;
    uint32_t character_stride; // vertices from here to the same mesh of the group's next character
    uint32_t first_index;      // 32-bit indices in the static buffer, counted from first_vertex
    uint32_t index_count;      // 0 while the character hides the mesh
    uint64_t uv_offset;        // in the static buffer: two floats a vertex, zeros if it has none
    uint64_t color_offset;     // four bytes of RGBA a vertex, white if it has none
} ossa_gpu_mesh;

// An index out of range gives a zeroed struct.
OSSA_API ossa_gpu_mesh ossa_gpu_group_mesh(const ossa_gpu_group *group, uint32_t character,
                                           uint32_t mesh);

// Vertices of the output.
typedef struct ossa_gpu_range {
    uint32_t first_vertex;
    uint32_t vertex_count;
} ossa_gpu_range;

// One character's meshes, which follow one another without gaps. Empty when it is out of range.
OSSA_API ossa_gpu_range ossa_gpu_group_range(const ossa_gpu_group *group, uint32_t character);

// Chooses one character's meshes, for outfits and levels of detail, from its next pose on. Mesh m
// is shown if bit m % 32 of shown[m / 32] is set; NULL shows all. A hidden mesh is not skinned, and
// rays miss it. The first call that hides one may have to make a kernel.
OSSA_API ossa_result ossa_gpu_group_show(ossa_gpu_group *group, uint32_t character,
                                         const uint32_t *shown, ossa_report *report);

// Says that these characters jump to their next pose, so that it gets no motion vectors.
OSSA_API void ossa_gpu_group_teleport(ossa_gpu_group *group, uint32_t first, uint32_t count);

// Frames

// Starts a frame and returns its number, counted from 1. By calling it the caller promises that the
// GPU has finished the frame frames_in_flight before this one.
OSSA_API uint64_t ossa_gpu_begin_frame(ossa_gpu *gpu);

// Optional: says sooner that the GPU has finished this frame and all before it, so that their
// readbacks arrive sooner.
OSSA_API void ossa_gpu_finish_frame(ossa_gpu *gpu, uint64_t frame);

// A place in a storage buffer.
typedef struct ossa_gpu_place {
    ossa_gpu_handle buffer;
    uint64_t offset; // bytes; a multiple of 16 for palettes, and of 4 otherwise
} ossa_gpu_place;

// Each array holds the posed characters one after another, starting with character `first`.
typedef struct ossa_gpu_poses {
    uint32_t size;
    uint32_t first;
    uint32_t count; // clamps to the group; all of it by default
    ossa_skinning skinning;

    // Either on the CPU, where they are copied at once,
    const ossa_matrix *palettes; // ossa_model_slot_count for each
    const float *curves;         // ossa_model_curve_count for each; NULL for the rest pose's

    // or the same arrays on the device, which costs the CPU nothing for each character. Copies and
    // compute shaders recorded before ossa_gpu_record may write them with no barrier.
    ossa_gpu_place device_palettes;
    ossa_gpu_place device_curves; // none for the rest pose's

    // Optional, with device_palettes: one uint32_t for each, and 0 leaves that character as it was.
    // A ray-traced group ignores it, since rays see what the camera does not.
    ossa_gpu_place device_visibility;
} ossa_gpu_poses;

OSSA_DEFAULTS(ossa_gpu_poses, ossa_gpu_poses_defaults, ossa_gpu_poses_fill_defaults);

// Queues characters for this frame's ossa_gpu_record, each at most once. The others keep their
// vertices. Fails with OSSA_ERROR_LIMIT when the frame's upload capacity is used up.
OSSA_API ossa_result ossa_gpu_pose(ossa_gpu_group *group, const ossa_gpu_poses *poses,
                                   ossa_report *report);

// Records the uploads of new models and the deformation of the queued characters, with the barriers
// before and after. Call it outside a pass. It changes what is bound for compute shaders.
OSSA_API ossa_result ossa_gpu_record(ossa_gpu *gpu, void *commands, ossa_report *report);

OSSA_END_DECLARATIONS

#endif
