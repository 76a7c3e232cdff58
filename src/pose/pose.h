// The bytes behind an ossa_pose.
#ifndef OSSA_POSE_POSE_H
#define OSSA_POSE_POSE_H

#include "asset/skeleton.h"
#include "base/check.h"
#include <ossa/pose.h>

struct ossa_pose {
    ossa_pose_layout layout;
    uint8_t padding[64 - sizeof(ossa_pose_layout)]; // keeps the quads on cache lines
    float quads[];
};

// For the checked build: a pose of another model mostly has another layout.
#define OSSA_CHECK_POSE(pose, wanted)                                                              \
    OSSA_CHECK((pose)->layout.joint_count == (wanted).joint_count &&                               \
                   (pose)->layout.curve_count == (wanted).curve_count,                             \
               "the pose is another model's, or ossa_pose_init has not set it up")

#endif
