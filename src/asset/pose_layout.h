// A pose in memory, and the rest pose in a file: an array of quads, four floats each.
//
// The rotations come first, then the translations, then the scales, each padded with the identity
// to a multiple of four joints; then the curves, four to a quad. Clips name their targets by quad,
// so one decoder serves them all.
#ifndef OSSA_ASSET_POSE_LAYOUT_H
#define OSSA_ASSET_POSE_LAYOUT_H

#include <ossa/math.h>

enum { OSSA_MAX_JOINTS = 1 << 24, OSSA_MAX_CURVES = 1 << 24 };

typedef enum ossa_pose_plane {
    OSSA_PLANE_ROTATIONS,
    OSSA_PLANE_TRANSLATIONS,
    OSSA_PLANE_SCALES,
    OSSA_PLANE_CURVES
} ossa_pose_plane;

typedef struct ossa_pose_layout {
    uint32_t joint_count;
    uint32_t curve_count;
    uint32_t plane_quads; // from one plane to the next
    uint32_t quad_count;  // a multiple of 4
} ossa_pose_layout;

static inline ossa_pose_layout ossa_lay_out_pose(uint32_t joint_count, uint32_t curve_count) {
    uint32_t plane_quads = (joint_count + 3) / 4 * 4;
    uint32_t curve_quads = (curve_count + 15) / 16 * 4;
    // Kernels read any plane sixteen joints at a time, so the last needs room after it.
    uint32_t overhang = (joint_count + 15) / 16 * 16 - plane_quads;
    uint32_t tail = curve_quads > overhang ? curve_quads : overhang;
    return (ossa_pose_layout){joint_count, curve_count, plane_quads, 3 * plane_quads + tail};
}

// `index` counts joints, or groups of four curves.
static inline uint32_t ossa_quad_index(const ossa_pose_layout *layout, ossa_pose_plane plane,
                                       uint32_t index) {
    return (uint32_t)plane * layout->plane_quads + index;
}

// The index of the quad's first float.
static inline size_t ossa_quad_start(const ossa_pose_layout *layout, ossa_pose_plane plane,
                                     uint32_t index) {
    return (size_t)ossa_quad_index(layout, plane, index) * 4;
}

static inline ossa_transform ossa_read_joint(const ossa_pose_layout *layout, const float *quads,
                                             uint32_t joint) {
    const float *r = quads + ossa_quad_start(layout, OSSA_PLANE_ROTATIONS, joint);
    const float *t = quads + ossa_quad_start(layout, OSSA_PLANE_TRANSLATIONS, joint);
    const float *s = quads + ossa_quad_start(layout, OSSA_PLANE_SCALES, joint);
    return (ossa_transform){{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}};
}

static inline void ossa_write_quad(float *quad, float x, float y, float z, float w) {
    quad[0] = x;
    quad[1] = y;
    quad[2] = z;
    quad[3] = w;
}

static inline void ossa_write_joint(const ossa_pose_layout *layout, float *quads, uint32_t joint,
                                    ossa_transform local) {
    ossa_quat r = local.rotation;
    ossa_vec3 t = local.translation, s = local.scale;
    float *rotation = quads + ossa_quad_start(layout, OSSA_PLANE_ROTATIONS, joint);
    float *translation = quads + ossa_quad_start(layout, OSSA_PLANE_TRANSLATIONS, joint);
    float *scale = quads + ossa_quad_start(layout, OSSA_PLANE_SCALES, joint);
    ossa_write_quad(rotation, r.x, r.y, r.z, r.w);
    ossa_write_quad(translation, t.x, t.y, t.z, 0);
    ossa_write_quad(scale, s.x, s.y, s.z, 0);
}

#endif
