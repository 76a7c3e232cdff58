// The options, and the sizes and layout that follow from them.
#include "base/options.h"
#include "gpu/pack.h"
#include "gpu/state.h"

enum { MAX_STRIDE = 2048 }; // the largest vertex stride that every device takes

void ossa_gpu_fill_defaults(ossa_gpu_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_gpu_options, reserved, options, size, .frames_in_flight = 2,
                      .capacity = {1U << 18, 32U << 20, 4U << 20});
}

uint64_t ossa_gpu_pose_size(uint32_t slot_count, uint32_t curve_count) {
    return (uint64_t)slot_count * sizeof(ossa_matrix) +
           ossa_gpu_round_up((uint64_t)curve_count * sizeof(float), 16);
}

void ossa_gpu_reserve(ossa_gpu_capacity *capacity, const ossa_model *model,
                      uint32_t character_count) {
    ossa_gpu_model_size size = ossa_gpu_measure(model);
    uint64_t pose = ossa_gpu_pose_size(ossa_model_slot_count(model), ossa_model_curve_count(model));
    uint64_t mask = ((uint64_t)ossa_model_mesh_count(model) + 127) / 128 * 16;
    capacity->vertices += size.vertex_stride * character_count;
    capacity->static_bytes += size.bytes;
    capacity->upload_bytes += (pose + sizeof(struct ossa_gpu_task) + mask) * character_count;
}

static ossa_result check_interleaving(ossa_gpu_interleaving layout, ossa_report *report) {
    if (layout.stride % 4 != 0 || layout.stride > MAX_STRIDE) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "interleaving.stride is %u: it must be a multiple of 4, up to %d",
                         layout.stride, MAX_STRIDE);
    }
    const struct {
        const char *name;
        uint64_t offset, size;
    } parts[] = {{"position", layout.position, sizeof(ossa_vec3)},
                 {"normal", layout.normal, sizeof(ossa_vec3)},
                 {"tangent", layout.tangent, sizeof(ossa_vec4)}};
    for (size_t i = 0; i < OSSA_COUNT_OF(parts); i++) {
        if (i > 0 && parts[i].offset == OSSA_NONE) {
            continue;
        }
        uint64_t end = parts[i].offset + parts[i].size;
        if (parts[i].offset % 4 != 0 || end > layout.stride) {
            return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                             "interleaving.%s must be a multiple of 4 and fit in the stride of %u",
                             parts[i].name, layout.stride);
        }
        for (size_t j = 0; j < i; j++) {
            if (parts[i].offset < parts[j].offset + parts[j].size && parts[j].offset < end) {
                return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "interleaving.%s overlaps the %s",
                                 parts[i].name, parts[j].name);
            }
        }
    }
    return OSSA_OK;
}

static void place(ossa_gpu_streams *streams, int attribute, int stream, uint32_t stride,
                  uint32_t offset, ossa_gpu_format format) {
    if (offset != OSSA_NONE) {
        streams->of[stream].stride = stride;
        streams->attributes[attribute].stream = stream;
        streams->attributes[attribute].offset = offset;
        streams->attributes[attribute].format = format;
    }
}

static ossa_result place_attributes(const ossa_gpu_options *options, ossa_gpu_streams *streams,
                                    ossa_report *report) {
    enum { P = OSSA_GPU_POSITIONS, N = OSSA_GPU_NORMALS, T = OSSA_GPU_TANGENTS };
    ossa_gpu_interleaving own = options->interleaving;
    switch (options->layout) {
    case OSSA_GPU_LAYOUT_FULL:
        place(streams, P, P, 16, 0, OSSA_GPU_FORMAT_FLOAT3);
        place(streams, N, N, 16, 0, OSSA_GPU_FORMAT_FLOAT3);
        place(streams, T, T, 16, 0, OSSA_GPU_FORMAT_FLOAT4);
        return OSSA_OK;
    case OSSA_GPU_LAYOUT_COMPACT:
        place(streams, P, P, 16, 0, OSSA_GPU_FORMAT_FLOAT3);
        place(streams, N, P, 16, 12, OSSA_GPU_FORMAT_SNORM10);
        place(streams, T, T, 4, 0, OSSA_GPU_FORMAT_SNORM10);
        return OSSA_OK;
    case OSSA_GPU_LAYOUT_INTERLEAVED:
        place(streams, P, P, own.stride, own.position, OSSA_GPU_FORMAT_FLOAT3);
        place(streams, N, P, own.stride, own.normal, OSSA_GPU_FORMAT_FLOAT3);
        place(streams, T, P, own.stride, own.tangent, OSSA_GPU_FORMAT_FLOAT4);
        return check_interleaving(own, report);
    default:
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "layout %d is unknown", (int)options->layout);
    }
}

ossa_result ossa_gpu_lay_out(const ossa_gpu_options *options, bool one_buffer,
                             ossa_gpu_streams *streams, ossa_report *report) {
    if (options->capacity.vertices > UINT32_MAX || options->capacity.upload_bytes > UINT32_MAX) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "the vertex and upload capacities must be below 2^32");
    }
    // Whole chunks of vertices keep every stream aligned for binding.
    *streams = (ossa_gpu_streams){
        .vertex_count = ossa_gpu_round_up(options->capacity.vertices, OSSA_GPU_CHUNK_SIZE)};
    OSSA_TRY(place_attributes(options, streams, report));
    if (options->previous_positions) {
        place(streams, OSSA_GPU_PREVIOUS, OSSA_GPU_PREVIOUS, streams->of[OSSA_GPU_POSITIONS].stride,
              streams->attributes[OSSA_GPU_POSITIONS].offset, OSSA_GPU_FORMAT_FLOAT3);
    }
    for (int stream = 0; stream < OSSA_GPU_STREAM_COUNT; stream++) {
        streams->of[stream].start = one_buffer ? streams->size : 0;
        streams->size += streams->of[stream].stride * streams->vertex_count;
    }
    return OSSA_OK;
}

static ossa_gpu_attribute describe_attribute(const ossa_gpu *gpu, int attribute) {
    int stream = gpu->streams.attributes[attribute].stream;
    ossa_gpu_attribute found = {
        ossa_gpu_stream_buffer(gpu, stream)->handle,
        gpu->streams.of[stream].start + gpu->streams.attributes[attribute].offset,
        gpu->streams.of[stream].stride, gpu->streams.attributes[attribute].format};
    return found.format != OSSA_GPU_FORMAT_NONE ? found : (ossa_gpu_attribute){0};
}

ossa_gpu_info ossa_gpu_describe(const ossa_gpu *gpu) {
    return (ossa_gpu_info){.static_buffer = gpu->buffers[OSSA_GPU_STATIC].handle,
                           .positions = describe_attribute(gpu, OSSA_GPU_POSITIONS),
                           .normals = describe_attribute(gpu, OSSA_GPU_NORMALS),
                           .tangents = describe_attribute(gpu, OSSA_GPU_TANGENTS),
                           .previous_positions = describe_attribute(gpu, OSSA_GPU_PREVIOUS),
                           .capacity = gpu->options.capacity};
}
