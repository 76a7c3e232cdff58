// What lives for one frame, or must outlive the frames in flight: the upload ring, data on its way
// to the device, and objects whose destruction waits.
#ifndef OSSA_GPU_FRAMES_H
#define OSSA_GPU_FRAMES_H

#include "gpu/commands.h"

enum { OSSA_GPU_MAX_FRAMES = 8 };

// The first member of an object that the GPU may still be using when the caller destroys it.
typedef struct ossa_gpu_retiree {
    void (*release)(ossa_gpu *gpu, void *object);
    uint64_t frame; // the last that can use it
    struct ossa_gpu_retiree *next;
} ossa_gpu_retiree;

typedef struct ossa_gpu_frames {
    uint64_t current;                  // 0 before the first
    uint64_t finished;                 // the latest that the GPU is known to have finished
    uint64_t ring_used, ring_flushed;  // bytes of the current frame's share
    struct ossa_gpu_staging *stagings; // those that wait to be recorded
    ossa_gpu_retiree *oldest_retiree, *newest_retiree;
} ossa_gpu_frames;

// Fails unless ossa_gpu_begin_frame has begun a frame that is not yet finished.
ossa_result ossa_gpu_require_frame(const ossa_gpu *gpu, ossa_report *report);

// Calls `release` once the current frame has finished, in the order of retiring.
void ossa_gpu_retire(ossa_gpu *gpu, ossa_gpu_retiree *retiree,
                     void (*release)(ossa_gpu *gpu, void *object));
void ossa_gpu_release_retirees(ossa_gpu *gpu, uint64_t finished);

// Part of the ring, aligned to 16 bytes, which kernels may read in this frame. The CPU should only
// write it: reading is very slow.
typedef struct ossa_gpu_upload {
    uint8_t *data;
    ossa_gpu_place place;
} ossa_gpu_upload;

ossa_result ossa_gpu_check_upload(const ossa_gpu *gpu, uint64_t size, ossa_report *report);
ossa_result ossa_gpu_take_upload(ossa_gpu *gpu, uint64_t size, ossa_gpu_upload *upload,
                                 ossa_report *report);
void ossa_gpu_flush_ring(ossa_gpu *gpu, void *commands);

// Gives memory to fill, which the next ossa_gpu_record_stagings copies into `target`. Its owner
// cancels that when it is destroyed or its creation fails.
ossa_result ossa_gpu_stage_upload(ossa_gpu *gpu, const void *owner, const ossa_gpu_buffer *target,
                                  uint64_t offset, uint64_t size, uint32_t **words,
                                  ossa_report *report);
void ossa_gpu_cancel_stagings(ossa_gpu *gpu, const void *owner);
void ossa_gpu_record_stagings(ossa_gpu *gpu, void *commands);

#endif
