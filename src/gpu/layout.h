// Where the output's attributes lie.
#ifndef OSSA_GPU_LAYOUT_H
#define OSSA_GPU_LAYOUT_H

#include <ossa/gpu.h>

// The attributes, and the streams that they lead. An attribute may lie in the positions' instead.
enum {
    OSSA_GPU_POSITIONS,
    OSSA_GPU_NORMALS,
    OSSA_GPU_TANGENTS,
    OSSA_GPU_PREVIOUS,
    OSSA_GPU_STREAM_COUNT
};

typedef struct ossa_gpu_streams {
    struct {
        uint64_t start;  // bytes into its buffer
        uint32_t stride; // 0 when there is no such stream
    } of[OSSA_GPU_STREAM_COUNT];
    struct {
        int stream;
        uint32_t offset; // bytes into a vertex
        ossa_gpu_format format;
    } attributes[OSSA_GPU_STREAM_COUNT];
    uint64_t vertex_count; // the capacity, in whole chunks
    uint64_t size;         // bytes of all streams
} ossa_gpu_streams;

// Checks the options' layout and capacity. With `one_buffer` the streams follow one another.
ossa_result ossa_gpu_lay_out(const ossa_gpu_options *options, bool one_buffer,
                             ossa_gpu_streams *streams, ossa_report *report);

// Bytes of the ring for one character's palette and curves.
uint64_t ossa_gpu_pose_size(uint32_t slot_count, uint32_t curve_count);

#endif
