// Copies of deformed vertices back to the CPU, which arrive a frame late and never make anyone
// wait. The rules of <ossa/gpu.h> hold here too.
#ifndef OSSA_GPU_READBACK_H
#define OSSA_GPU_READBACK_H

#include <ossa/gpu.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_gpu_readback ossa_gpu_readback;

typedef struct ossa_gpu_readback_options {
    uint32_t size;
    uint32_t range_count;
    const ossa_gpu_range *ranges; // copied; they arrive one after another
    bool normals;                 // positions always come
    bool tangents;
    uint8_t reserved[6];
} ossa_gpu_readback_options;

OSSA_DEFAULTS(ossa_gpu_readback_options, ossa_gpu_readback_defaults,
              ossa_gpu_readback_fill_defaults);

// Refuses ranges outside the output, and attributes that its layout lacks.
OSSA_API ossa_result ossa_gpu_readback_create(ossa_gpu *gpu,
                                              const ossa_gpu_readback_options *options,
                                              ossa_gpu_readback **readback, ossa_report *report);

// Copies may still be in flight. Accepts NULL.
OSSA_API void ossa_gpu_readback_destroy(ossa_gpu_readback *readback);

// Records this frame's copy and its barriers, after ossa_gpu_record and outside a pass.
OSSA_API void ossa_gpu_readback_record(ossa_gpu_readback *readback, void *commands);

// Writes the newest copy whose frame is known to have finished, as ossa_deform writes vertices, and
// returns that frame's number. Returns 0, and writes nothing, while there is none. An attribute
// that was not asked for at creation is not written.
OSSA_API uint64_t ossa_gpu_readback_fetch(const ossa_gpu_readback *readback, ossa_stream positions,
                                          ossa_stream normals, ossa_stream tangents);

// The same copy's positions where they lie, for readers that take a stride. They are only to be
// read, and stay as they are until the next ossa_gpu_begin_frame. Their data is NULL while there is
// no copy.
OSSA_API uint64_t ossa_gpu_readback_peek(const ossa_gpu_readback *readback, ossa_stream *positions);

OSSA_END_DECLARATIONS

#endif
