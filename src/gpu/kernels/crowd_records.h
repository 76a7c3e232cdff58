// The records that the CPU writes, and the kernels change, animate and cull read. This file is both
// C and GLSL; the WGSL kernels repeat it.
//
// A crowd's data is an array of quads, 16 bytes each, and an address counts those. It starts with a
// quad for each joint, of the ancestors that composing reads.
//
// Each clip has a table of sources: a quad for each joint, with those of its rotation, translation
// and scale, and then a word for every four curves. One more clip follows, for the rest pose.
#ifndef OSSA_GPU_CROWD_RECORDS_H
#define OSSA_GPU_CROWD_RECORDS_H

#include "records.h"

// A source is the address of a constant, unless it has one of these bits.
#define OSSA_GPU_EXPANDED 0x80000000U // the lowest 15 bits are a track, and the next a row's tracks
#define OSSA_GPU_COMPRESSED 0x40000000U // the rest is the address of its bases, fields and group

// Tracks that share their times. An expanded row has a quad for each, with rotations of unit
// length.
struct ossa_gpu_track_group {
    uint32_t times;     // address
    uint32_t row_count; // at least 2, or 0 for no group
    uint32_t rows;      // address
    uint32_t shape;     // a row's quads if expanded, or else its words; the top bit for stepped
};

// It is followed by the group that is expanded.
struct ossa_gpu_clip {
    uint32_t table; // address
    float duration;
    uint32_t unused, also_unused;
};

// What bounding one mesh takes. Its morphs' reaches follow it, and then its boxes and its seams.
//   a reach  the lowest corner | its curve, then the highest
//   a box    the lowest corner | its slot, then the highest
//   a seam   a box that ends with the other slot, and then the spread
struct ossa_gpu_bounded_mesh {
    uint32_t morph_count, box_count, seam_count, max_influences;
};

// A character stays on the device as its position and scale, its rotation, and a quad for each
// layer: the time, the clip with the weight above it, the speed, and the cue's flags.
#define OSSA_GPU_CHARACTER_QUADS 6U
#define OSSA_GPU_ONCE 1U
#define OSSA_GPU_KEEP_TIME 2U

// What the kernel `change` finds in its input.
#define OSSA_GPU_CHANGE_CHARACTERS 0U
#define OSSA_GPU_CHANGE_MOVES 1U
#define OSSA_GPU_CHANGE_CUES 2U

#define OSSA_GPU_CROWD_THREADS 64U // of `change` and `cull`: one for each change or character
#define OSSA_GPU_MOST_THREADS 256U // of `animate`: one for each joint
#define OSSA_GPU_MOST_BATCH 32U    // characters that one of its workgroups takes

// kernel   inputs                          outputs
// change   the upload                      characters
// animate  data                            characters, palettes, curves, joints
// cull     data, views, palettes, curves   bounds, visibility
//
// The options of `animate` are its threads, the joint count, the members, and whether any source is
// compressed.
struct ossa_gpu_crowd_constants {
    uint32_t row_length;
    uint32_t first_character, character_count;

    // Words from the start of each binding to its first element.
    uint32_t upload, characters, palettes, curves, joints, bounds, visibility;

    uint32_t change_kind, upload_count; // changes or views
    uint32_t batch_size; // characters for a workgroup that animates: a multiple of its members
    uint32_t dual_quaternions;
    float seconds;

    // The same in every frame.
    uint32_t slot_count, curve_count, clip_count, mesh_count;
    uint32_t rounds; // of composing
    uint32_t writes_joints;
    uint32_t slot_joints, inverse_binds, clips, meshes; // addresses
};

#endif
