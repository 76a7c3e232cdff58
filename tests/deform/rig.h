// A seeded random mesh with a pose, for the tests of deforming.
#ifndef TESTS_DEFORM_RIG_H
#define TESTS_DEFORM_RIG_H

#include "support/support.h"
#include <ossa/bake.h>
#include <ossa/deform.h>

typedef struct rig_options {
    uint32_t vertex_count;
    uint32_t slot_count;
    uint32_t influence_count; // the most that a vertex has
    uint32_t morph_count;
    ossa_vec3 center; // the vertices lie within a metre of it on each axis
    bool no_tangents;
} rig_options;

typedef enum pose_kind {
    POSE_RIGID,
    POSE_SCALED,    // one uniform scale for all slots
    POSE_RESIZED,   // each has its own uniform scale
    POSE_STRETCHED, // non-uniform scale along skewed axes
    POSE_MIRRORED,  // stretched, and about half of them mirrored
    POSE_KIND_COUNT
} pose_kind;

// A palette entry is `rotation` after `stretch`. Keeping both spares the reference a decomposition.
typedef struct slot_parts {
    ossa_quat rotation;
    ossa_matrix stretch; // symmetric
} slot_parts;

// The scene owns every array.
typedef struct test_rig {
    rig_options options;
    test_random random;
    ossa_scene *scene;
    const ossa_scene_primitive *source;
    ossa_model *model;
    ossa_mesh_info mesh;
    slot_parts *parts;
    ossa_matrix *palette;
    float *curves;
    void *scratch;
} test_rig;

// Tightly packed output, aligned to a cache line.
typedef struct rig_output {
    ossa_vec3 *positions, *normals;
    ossa_vec4 *tangents;
} rig_output;

test_rig rig_create(rig_options options);
void rig_destroy(test_rig *rig);

// Turns each slot by up to `max_angle` about a point of the mesh, and weights most morphs.
void rig_pose(test_rig *rig, pose_kind kind, float max_angle);

rig_output rig_create_output(test_rig *rig);
ossa_deform_job rig_job(const test_rig *rig, ossa_skinning skinning, rig_output output);

// Deforms the scene's own arrays in double precision, sharing no code with the library. The output
// is in baked order.
void rig_reference(const test_rig *rig, ossa_skinning skinning, rig_output output);

// Directions may differ by a twentieth of a degree.
void rig_compare(const test_rig *rig, rig_output actual, rig_output expected, double tolerance);
void rig_compare_bits(const test_rig *rig, rig_output actual, rig_output expected);

#endif
