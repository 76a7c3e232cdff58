// The records that the CPU writes and animate.comp and cull.comp read. This file is both C and
// GLSL.
//
// A crowd's data is an array of quads, 16 bytes each, and an address counts those.
//
// Each clip has a table, with two words for each quad of the pose as asset/pose_layout.h orders
// them: the address of its value or of its track's bases, and the address of its track's group or
// 0. One more table follows the clips', for the rest pose.
#ifndef OSSA_VULKAN_CROWD_RECORDS_H
#define OSSA_VULKAN_CROWD_RECORDS_H

#include "records.h"

// An ossa_track_group. Its tracks' bases are a quad each, and are followed by as many of fields.
struct ossa_vk_track_group {
    uint32_t times; // address
    uint32_t row_count;
    uint32_t rows;  // address
    uint32_t shape; // from the lowest bit: 16 of words in a row, 15 of tracks, 1 for stepped
};

// What bounding one mesh takes. Its morphs' reaches follow it, and then its boxes and its seams.
//   a reach  the lowest corner | its curve, then the highest
//   a box    the lowest corner | its slot, then the highest
//   a seam   a box that ends with the other slot, and then the spread
struct ossa_vk_bounded_mesh {
    uint32_t morph_count, box_count, seam_count, max_influences;
};

#define OSSA_VK_BINDING_DATA 0
#define OSSA_VK_BINDING_VIEWS 1
#define OSSA_VK_BINDING_CHARACTERS 2 // this one and those after it have an element a character
#define OSSA_VK_BINDING_CROWD_PALETTES 3
#define OSSA_VK_BINDING_CROWD_CURVES 4
#define OSSA_VK_BINDING_JOINTS 5
#define OSSA_VK_BINDING_BOUNDS 6
#define OSSA_VK_BINDING_CROWD_VISIBILITY 7

#define OSSA_VK_CULL_SIZE 64U // threads in a workgroup, one for each character

struct ossa_vk_crowd_constants {
    uint32_t starts[8]; // words from the start of each binding to its first element
    uint32_t character_count, view_count, dual_quaternions;

    // The same in every frame.
    uint32_t joint_count, slot_count, curve_count, clip_count, mesh_count;
    uint32_t plane_quads, quad_count;
    uint32_t members; // the characters that share a workgroup
    uint32_t rounds;  // doublings that reach from the deepest joint to its root
    uint32_t writes_joints;
    uint32_t parents, slot_joints, inverse_binds, tables, meshes; // addresses
};

#endif
