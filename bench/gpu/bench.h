// The GPU benchmark. Any failure ends the program with a message.
#ifndef BENCH_GPU_BENCH_H
#define BENCH_GPU_BENCH_H

#include "gpu/gpu.h"

#include <ossa/vulkan_animation.h>

extern ossa_report bench_report;

void bench_require(bool holds, const char *message);
#define CHECK(call) bench_require((call) == OSSA_OK, bench_report.message)

// Zeroed.
void *bench_allocate(size_t count, size_t element_size);

typedef struct bench {
    gpu_device *gpu;
    const ossa_model *model;
    uint32_t vertex_count; // of one character
    uint32_t divisor;      // of every count of characters and rays, for small devices
    VkQueryPool timestamps;
} bench;

static inline uint32_t bench_scaled(const bench *b, uint32_t count) {
    return (count + b->divisor - 1) / b->divisor;
}

void bench_skinning(const bench *b);
void bench_frame(const bench *b);
void bench_policy(const bench *b);
void bench_animation(const bench *b);
void bench_webgpu(const bench *b);

// Timing. Each round is one command buffer, in which the things to compare take turns.

enum {
    MAX_LAPS = 12,
    WARM_UP_ROUNDS = 10,
    TIMED_ROUNDS = 31,
    ROUNDS = WARM_UP_ROUNDS + TIMED_ROUNDS
};

// Start from `stopwatch watch = {.b = b};`.
typedef struct stopwatch {
    const bench *b;
    VkCommandBuffer commands;
    uint32_t round, lap_count;
    double milliseconds[MAX_LAPS][TIMED_ROUNDS]; // of the latest rounds
} stopwatch;

// Begins a round, and ends it by submitting it and waiting.
VkCommandBuffer stopwatch_begin(stopwatch *watch);
void stopwatch_end(stopwatch *watch);

// Ends a lap once the GPU has finished all that was recorded in it.
void stopwatch_lap(stopwatch *watch);

// For a time that the CPU took, from bench_now, in a lap that the GPU does not use.
void stopwatch_note(stopwatch *watch, uint32_t lap, double started);
double bench_now(void);

double stopwatch_median(const stopwatch *watch, uint32_t lap);
double stopwatch_mean(const stopwatch *watch, uint32_t lap);

// Characters in a square, each blending two of the model's clips, chosen at random.

typedef struct crowd_plan {
    uint32_t count;
    ossa_vulkan_layout layout;
    bool skinned, ray_traced, gpu_animated;
} crowd_plan;

typedef struct crowd {
    const bench *b;
    uint32_t count;
    float spacing,
        side; // metres between neighbours, and from the origin to the far corner in x and z
    ossa_vulkan *vulkan;
    ossa_vulkan_model *uploaded;
    ossa_vulkan_group *group;
    ossa_vulkan_crowd *on_gpu;
    ossa_vulkan_character *characters;
    ossa_vulkan_poses poses; // the CPU's, unless it is animated on the GPU
} crowd;

crowd crowd_create(const bench *b, crowd_plan plan);
void crowd_destroy(crowd *c);

// Moves the first `count` characters on in their clips, and poses them if the CPU animates them.
void crowd_advance(crowd *c, uint32_t count, float seconds);

// Gives the CPU's poses the rest pose, until the characters next advance.
void crowd_rest(crowd *c);

// Begins a frame, and records the skinning of the CPU's poses.
void crowd_record(const crowd *c, VkCommandBuffer commands);

// The furthest that the CPU puts a vertex of the character from the GPU's, in metres. The GPU's are
// `stride` bytes apart, starting at `offset` in the buffer.
float crowd_vertex_error(const crowd *c, uint32_t character, VkBuffer buffer, VkDeviceSize offset,
                         uint32_t stride);

// The same for the last character in the output buffer, and for the last palette that the GPU made.
float crowd_output_error(const crowd *c);
float crowd_palette_error(const crowd *c);

#endif
