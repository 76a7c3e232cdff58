// Crowds animated on the GPU. Each character's placement and clocks stay on the device, where
// compute shaders advance the clocks, sample and blend the clips, compose the palettes that
// skinning reads, and cull by the animated bounds. A frame uploads only what has changed. Graphs,
// events and root motion stay on the CPU. The rules of <ossa/gpu.h> hold here too.
//
//     ossa_gpu_begin_frame(gpu);
//     ossa_gpu_animate(crowd, commands, &job, &poses, &report);
//     ossa_gpu_pose(group, &poses, &report);
//     ossa_gpu_record(gpu, commands, &report);
#ifndef OSSA_GPU_ANIMATION_H
#define OSSA_GPU_ANIMATION_H

#include <ossa/gpu.h>

OSSA_BEGIN_DECLARATIONS

// One model's skeleton and clips on the device, and a number of characters.
typedef struct ossa_gpu_crowd ossa_gpu_crowd;

typedef struct ossa_gpu_crowd_options {
    uint32_t size;
    uint32_t character_count;      // 1 by default
    uint32_t clip_count;           // at most 65,535
    const ossa_clip *const *clips; // that the model accepts; NULL means all of its own, in order
    bool joints;                   // keeps each joint's world matrix too, for attachments
    uint8_t reserved[3];

    // Bytes of keys to hold as plain floats, which play faster; 32 MiB by default. Clips take them
    // in order, and the others stay compressed.
    uint32_t expansion_budget;
} ossa_gpu_crowd_options;

OSSA_DEFAULTS(ossa_gpu_crowd_options, ossa_gpu_crowd_defaults, ossa_gpu_crowd_fill_defaults);

// Characters start at the origin, in the rest pose. It keeps no pointer to the model or the clips.
// Its buffers are its own: of the ossa_gpu's capacity it uses only the uploads.
OSSA_API ossa_result ossa_gpu_crowd_create(ossa_gpu *gpu, const ossa_model *model,
                                           const ossa_gpu_crowd_options *options,
                                           ossa_gpu_crowd **crowd, ossa_report *report);

// Frames may still be in flight. Accepts NULL.
OSSA_API void ossa_gpu_crowd_destroy(ossa_gpu_crowd *crowd);

// Storage buffers that hold the characters one after another. They never change, and are ready for
// the caller's shaders and copies after ossa_gpu_animate.
typedef struct ossa_gpu_crowd_info {
    ossa_gpu_handle palettes; // ossa_model_slot_count ossa_matrix each, with the placement applied
    ossa_gpu_handle curves;   // ossa_model_curve_count floats each
    ossa_gpu_handle joints;   // ossa_model_joint_count ossa_matrix each, if the options asked
    ossa_gpu_handle bounds;   // an ossa_bounds each; this and the next are written only with views
    ossa_gpu_handle visibility; // a uint32_t each, in which bit v is set when view v may see it
} ossa_gpu_crowd_info;

OSSA_API ossa_gpu_crowd_info ossa_gpu_crowd_describe(const ossa_gpu_crowd *crowd);

// Blends like an ossa_clip_layer.
typedef struct ossa_gpu_layer {
    float time;      // seconds; clamps to the clip, and NaN means 0
    uint16_t clip;   // among the crowd's; one out of range is the rest pose
    uint16_t weight; // relative to the other layers'; a layer of no weight is not sampled
} ossa_gpu_layer;

#define OSSA_GPU_LAYER_COUNT 4
#define OSSA_GPU_FULL_WEIGHT 65535

// A whole character, in 64 bytes. Its layers loop, at a speed of 1.
typedef struct ossa_gpu_character {
    ossa_vec3 position;
    float scale;
    ossa_quat rotation;
    ossa_gpu_layer layers[OSSA_GPU_LAYER_COUNT];
} ossa_gpu_character;

// A new placement for one character.
typedef struct ossa_gpu_move {
    uint32_t character;
    ossa_vec3 position;
    float scale;
    ossa_quat rotation;
} ossa_gpu_move;

typedef enum ossa_gpu_cue_flag {
    OSSA_GPU_CUE_ONCE = 1,     // the clock stops at the end of the clip, instead of looping
    OSSA_GPU_CUE_KEEP_TIME = 2 // the clock goes on from where it is: for a new weight or speed
} ossa_gpu_cue_flag;

// A change to one layer of one character.
typedef struct ossa_gpu_cue {
    uint32_t character;
    uint16_t layer;
    uint16_t flags; // of ossa_gpu_cue_flag
    ossa_gpu_layer play;
    float speed; // 1 plays the clip as it was made, 0 holds it, and less plays it backwards
} ossa_gpu_cue;

// A camera or a light sees the points p for which dot(plane.xyz, p) + plane.w >= 0 in all six.
typedef struct ossa_gpu_view {
    ossa_vec4 planes[6];
} ossa_gpu_view;

#define OSSA_GPU_MAX_VIEWS 32

// From the matrix that takes world space to a clip space with depths from 0 to 1, in columns.
OSSA_API ossa_gpu_view ossa_gpu_view_from_matrix(const float clip_from_world[16]);

// The characters, moves and cues are applied in that order, and then the clocks advance. All of
// them are optional, and are copied at once.
typedef struct ossa_gpu_crowd_job {
    uint32_t size;
    uint32_t first;
    uint32_t count;                       // clamps to the crowd; all of it by default
    const ossa_gpu_character *characters; // replace all of them, starting with character `first`
    ossa_skinning skinning;

    // A character whose bounds no view can see is not skinned. It keeps its old vertices, so read
    // the visibility and do not draw it. Without views every character is skinned.
    uint32_t view_count;
    const ossa_gpu_view *views;

    // For characters of the job, counted from the crowd's first: one at most for each placement
    // and each layer.
    const ossa_gpu_move *moves;
    const ossa_gpu_cue *cues;
    uint32_t move_count, cue_count;

    float seconds; // by which the clocks advance
    uint32_t reserved;
} ossa_gpu_crowd_job;

OSSA_DEFAULTS(ossa_gpu_crowd_job, ossa_gpu_crowd_job_defaults, ossa_gpu_crowd_job_fill_defaults);

// Records the posing and culling of the job's characters, with the barriers before and after,
// outside a pass. It changes the same state as ossa_gpu_record. `poses`, which may be NULL,
// receives what ossa_gpu_pose needs to skin the characters of the same indices in a group of the
// same model. Fails with OSSA_ERROR_LIMIT when the frame's upload capacity is used up.
OSSA_API ossa_result ossa_gpu_animate(ossa_gpu_crowd *crowd, void *commands,
                                      const ossa_gpu_crowd_job *job, ossa_gpu_poses *poses,
                                      ossa_report *report);

OSSA_END_DECLARATIONS

#endif
