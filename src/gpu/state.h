// The objects behind <ossa/gpu.h>.
#ifndef OSSA_GPU_STATE_H
#define OSSA_GPU_STATE_H

#include "gpu/frames.h"
#include "gpu/kernels/records.h"
#include "gpu/layout.h"
#include "gpu/spans.h"

struct ossa_gpu_model {
    ossa_gpu_retiree retiree;
    ossa_gpu *gpu;
    ossa_gpu_span span;     // bytes of the static buffer
    uint32_t vertex_stride; // from one character to the next
    uint32_t slot_count, curve_count, mesh_count;
    bool wide;             // some chunk is
    ossa_gpu_mesh *meshes; // as if the character began at vertex 0
    struct ossa_gpu_ray_model *ray_data;
};

struct ossa_gpu_group {
    ossa_gpu_retiree retiree;
    ossa_gpu_model *model;
    ossa_gpu_span span; // vertices of the output
    uint32_t character_count;

    // Masks of meshes, one for each character.
    uint32_t *hidden;
    uint32_t *jumps;     // with previous positions: those whose next pose gets no motion
    uint32_t hide_count; // of characters that have any bit set in `hidden`
    uint32_t jump_count; // and in `jumps`

    bool culled; // has had a pose with visibility
    struct ossa_gpu_ray_group *ray_data;
};

static inline uint32_t ossa_gpu_mask_words(const ossa_gpu_model *model) {
    return (model->mesh_count + 31) / 32;
}

static inline bool ossa_gpu_mask_has(const ossa_gpu_group *group, const uint32_t *masks,
                                     size_t character, uint32_t mesh) {
    return masks[character * ossa_gpu_mask_words(group->model) + mesh / 32] >> mesh % 32 & 1;
}

typedef enum ossa_gpu_input {
    OSSA_GPU_PALETTES,
    OSSA_GPU_CURVES,
    OSSA_GPU_VISIBILITY,
    OSSA_GPU_INPUT_COUNT
} ossa_gpu_input;

// One element for each character of a run.
typedef struct ossa_gpu_array {
    ossa_gpu_place place; // without a buffer when the run lacks this input
    uint64_t size;        // bytes of one element
    uint64_t stride;
} ossa_gpu_array;

// What one call to ossa_gpu_pose queued.
typedef struct ossa_gpu_run {
    ossa_gpu_group *group;
    uint32_t first, count;   // characters
    ossa_gpu_range vertices; // theirs
    ossa_skinning skinning;
    bool guarded; // rays will see poses that the CPU has not
    ossa_gpu_array inputs[OSSA_GPU_INPUT_COUNT];
} ossa_gpu_run;

// What a ray tracer needs to hear of. Releasing cleans up after a failed creation too. A group is
// withdrawn when the caller destroys it, and released when the GPU has done with it.
typedef struct ossa_gpu_tracer {
    ossa_result (*create_model)(const ossa_model *source, ossa_gpu_model *model,
                                ossa_report *report);
    void (*release_model)(ossa_gpu_model *model);
    ossa_result (*create_group)(ossa_gpu_group *group, ossa_report *report);
    void (*withdraw_group)(ossa_gpu_group *group);
    void (*release_group)(ossa_gpu_group *group);
    void (*note_poses)(ossa_gpu_group *group, const ossa_gpu_poses *poses); // clamped to the group
    void (*note_meshes)(ossa_gpu_group *group, uint32_t character);
    void (*note_growth)(ossa_gpu *gpu);
} ossa_gpu_tracer;

// What ossa's own back ends may ask for beyond a driver.
typedef struct ossa_gpu_extension {
    bool one_output;              // all streams share a buffer, which the driver can copy within
    ossa_gpu_handle given_output; // that buffer, when it is the caller's
    const ossa_gpu_tracer *tracer;
} ossa_gpu_extension;

// The buffers whose sizes follow from the capacity.
enum {
    OSSA_GPU_STATIC = OSSA_GPU_STREAM_COUNT, // the streams' come first
    OSSA_GPU_RING,
    OSSA_GPU_CULLED, // the kernel `settle` keeps it
    OSSA_GPU_BUFFER_COUNT
};

struct ossa_gpu {
    ossa_gpu_options options;
    ossa_gpu_driver driver;
    ossa_gpu_extension extension;
    ossa_gpu_streams streams;
    ossa_gpu_buffer buffers[OSSA_GPU_BUFFER_COUNT];
    ossa_gpu_frames frames;
    ossa_gpu_kernel deform[2][2]; // plain and general, for each ossa_skinning
    ossa_gpu_kernel settle;
    ossa_gpu_spans output_spans, static_spans;

    // Both arrays have room for a run of each character, so that a frame allocates nothing.
    uint32_t character_count, run_capacity;
    ossa_gpu_run *runs;
    uint32_t run_count;
    uint64_t task_bytes;   // of the ring, that recording the runs will take
    ossa_gpu_range *moved; // where the previous positions differ from the current ones
    uint32_t moved_count;
};

ossa_result ossa_gpu_open(const ossa_gpu_driver *driver, const ossa_gpu_options *options,
                          ossa_gpu_extension extension, ossa_gpu **gpu, ossa_report *report);

// Gives it the buffers for that capacity. Without `commands` there is nothing in them to keep.
ossa_result ossa_gpu_resize(ossa_gpu *gpu, ossa_gpu_capacity capacity, ossa_gpu_handle given_output,
                            void *commands, ossa_report *report);

// ossa_gpu_grow, with the caller's next output buffer where there is one.
ossa_result ossa_gpu_grow_into(ossa_gpu *gpu, ossa_gpu_capacity capacity,
                               ossa_gpu_handle given_output, void *commands, ossa_report *report);

// Makes those of the deforming kernels that do not exist yet.
ossa_result ossa_gpu_create_kernels(ossa_gpu *gpu, bool general, ossa_report *report);

static inline const ossa_gpu_buffer *ossa_gpu_stream_buffer(const ossa_gpu *gpu, int stream) {
    return &gpu->buffers[gpu->extension.one_output ? 0 : stream];
}

// Bytes from the start of its buffer.
static inline uint64_t ossa_gpu_stream_offset(const ossa_gpu *gpu, int stream, uint64_t vertex) {
    return gpu->streams.of[stream].start + vertex * gpu->streams.of[stream].stride;
}

// Deforms the runs, which must be sorted by vertex and must not overlap.
ossa_result ossa_gpu_record_runs(ossa_gpu *gpu, void *commands, ossa_report *report);

// How many characters like this run's one dispatch can bind; 0 when even one is too large.
uint32_t ossa_gpu_run_limit(const ossa_gpu *gpu, const ossa_gpu_run *run);

// Bytes of the ring that recording takes for `count` characters of a run.
uint64_t ossa_gpu_task_size(const ossa_gpu_group *group, uint32_t count);

// Before the runs are deformed, and after.
void ossa_gpu_keep_previous(ossa_gpu *gpu, void *commands);
ossa_result ossa_gpu_settle_previous(ossa_gpu *gpu, void *commands, ossa_report *report);

#endif
