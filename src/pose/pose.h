// The bytes behind an ossa_pose.
#ifndef OSSA_POSE_POSE_H
#define OSSA_POSE_POSE_H

#include "asset/skeleton.h"
#include <ossa/pose.h>

struct ossa_pose {
    ossa_pose_layout layout;
    uint8_t padding[64 - sizeof(ossa_pose_layout)]; // keeps the quads on cache lines
    float quads[];
};

#endif
