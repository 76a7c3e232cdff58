// The objects behind <ossa/vulkan.h>.
#ifndef OSSA_VULKAN_STATE_H
#define OSSA_VULKAN_STATE_H

#include "frames.h"
#include "spans.h"

// Bytes. No device asks more of a storage buffer's offset or an acceleration structure's.
enum { OSSA_VK_ALIGNMENT = 256 };

struct ossa_vulkan_model {
    ossa_vk_retiree retiree;
    ossa_vulkan *vulkan;
    ossa_vk_span span;      // bytes of the static buffer
    uint32_t vertex_stride; // from one character to the next
    uint32_t slot_count, curve_count, mesh_count;
    bool wide;                          // some chunk is
    ossa_vulkan_mesh *meshes;           // as if the character began at vertex 0
    struct ossa_vk_ray_model *ray_data; // on a ray-tracing device
};

struct ossa_vulkan_group {
    ossa_vk_retiree retiree;
    ossa_vulkan_model *model;
    ossa_vk_span span; // vertices of the output buffer
    uint32_t character_count;
    uint32_t unposed_count; // with previous positions: how many have never been deformed,
    bool *posed;            // and which have
    struct ossa_vk_ray_group *ray_data; // when it is ray traced
};

typedef enum ossa_vk_input {
    OSSA_VK_PALETTES,
    OSSA_VK_CURVES,
    OSSA_VK_VISIBILITY,
    OSSA_VK_INPUT_COUNT
} ossa_vk_input;

// One element for each character of a run.
typedef struct ossa_vk_array {
    ossa_vulkan_place place; // without a buffer when the run lacks this input
    VkDeviceSize size;       // bytes of one element
    VkDeviceSize stride;
} ossa_vk_array;

// What one call to ossa_vulkan_pose queued.
typedef struct ossa_vk_run {
    ossa_vulkan_group *group;
    uint32_t first, count;      // characters
    ossa_vulkan_range vertices; // theirs
    ossa_skinning skinning;
    ossa_vk_array inputs[OSSA_VK_INPUT_COUNT];
} ossa_vk_run;

struct ossa_vulkan {
    ossa_vulkan_options options;
    ossa_vulkan_info info;
    ossa_vk_device device;
    ossa_vk_frames frames;
    VkPipeline kernels[2][2];     // without and with wide chunks, for each ossa_skinning
    ossa_vk_buffer output_buffer; // zeroed when the caller's is used
    ossa_vk_buffer static_buffer;
    ossa_vk_spans output_spans, static_spans;
    struct ossa_vk_staging *stagings; // uploads that wait to be recorded

    // Both arrays have room for a run of each character, so that a frame allocates nothing.
    uint32_t character_count, run_capacity;
    ossa_vk_run *runs;
    uint32_t run_count;
    ossa_vulkan_range *moved; // where the previous positions differ from the current ones
    uint32_t moved_count;

    struct ossa_vk_rays *rays; // on a ray-tracing device
};

// Fails unless ossa_vulkan_begin_frame has begun a frame that is not yet finished.
ossa_result ossa_vk_require_frame(const ossa_vulkan *vulkan, ossa_report *report);

// Makes those of the kernels that do not exist yet.
ossa_result ossa_vk_create_kernels(ossa_vulkan *vulkan, bool wide, ossa_report *report);

// Checks the options' layout, and fills in the info's attributes and the buffer's size.
ossa_result ossa_vk_lay_out(const ossa_vulkan_options *options, ossa_vulkan_info *info,
                            VkDeviceSize *size, ossa_report *report);

// Bytes of the ring for one character's palette and curves.
VkDeviceSize ossa_vk_pose_size(uint32_t slot_count, uint32_t curve_count);

static inline ossa_vk_scope ossa_vk_readers(const ossa_vulkan *vulkan) {
    ossa_vk_scope readers = {vulkan->options.reader_stages, vulkan->options.reader_access};
    if (vulkan->options.ray_tracing) {
        readers.stages |= VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR;
    }
    return readers;
}

// The barrier before writing what earlier commands, the caller's too, have read or written.
static inline void ossa_vk_wait_for_readers(const ossa_vulkan *vulkan, VkCommandBuffer commands) {
    const ossa_vk_scope writers = ossa_vk_both(OSSA_VK_COMPUTE, OSSA_VK_TRANSFER);
    ossa_vk_barrier(&vulkan->device, commands, ossa_vk_both(ossa_vk_readers(vulkan), writers),
                    writers);
}

// Gives memory to fill, which the next ossa_vk_record_uploads copies to `target`. An owner has one
// at most, and cancels it when it is destroyed or its creation fails.
ossa_result ossa_vk_stage(ossa_vulkan *vulkan, const void *owner, ossa_vulkan_place target,
                          VkDeviceSize size, uint32_t **words, ossa_report *report);
void ossa_vk_cancel_staging(ossa_vulkan *vulkan, const void *owner);
void ossa_vk_record_uploads(ossa_vulkan *vulkan, VkCommandBuffer commands);

// Deforms the runs, which must be sorted by vertex and must not overlap.
ossa_result ossa_vk_record_runs(ossa_vulkan *vulkan, VkCommandBuffer commands, ossa_report *report);

// How many characters like this run's one dispatch can bind; 0 when even one is too large.
uint32_t ossa_vk_run_limit(const ossa_vulkan *vulkan, const ossa_vk_run *run);

#endif
