// Swaps a pose's left and right, across the model's X = 0 plane.
//
// What is mirrored is each joint's change from rest, so the two sides' bones may have any axes.
// The rest pose itself should be symmetric.
#ifndef OSSA_MIRROR_H
#define OSSA_MIRROR_H

#include <ossa/pose.h>

OSSA_BEGIN_DECLARATIONS

// Immutable, so threads may share it. Its model must outlive it.
typedef struct ossa_mirror ossa_mirror;

typedef struct ossa_mirror_pair {
    const char *left, *right; // the names of two joints, or of two curves
} ossa_mirror_pair;

typedef struct ossa_mirror_options {
    uint32_t size;
    ossa_allocator allocator;
    const ossa_mirror_pair *pairs; // for the names that do not say their side
    uint32_t pair_count;
    uint32_t reserved;
} ossa_mirror_options;

OSSA_DEFAULTS(ossa_mirror_options, ossa_mirror_defaults, ossa_mirror_fill_defaults);

// Pairs the joints and curves whose names differ only in their side (LeftHand, hand.L, l_hand,
// "Bip01 L Hand", lHand, or the Japanese words). Other joints are paired when they rest in each
// other's mirror image, under paired parents. All else mirrors onto itself, with a warning for
// bones that lie to one side. Fails on a listed pair that the model lacks.
OSSA_API ossa_result ossa_mirror_create(const ossa_model *model, const ossa_mirror_options *options,
                                        ossa_mirror **mirror, ossa_report *report);

// Accepts NULL.
OSSA_API void ossa_mirror_destroy(ossa_mirror *mirror);

// The joint on the other side, or the joint itself; OSSA_NONE when it is out of range.
OSSA_API uint32_t ossa_mirror_joint(const ossa_mirror *mirror, uint32_t joint);

// Mirroring twice gives the pose back. To mirror root motion, negate its x and its yaw.
OSSA_API void ossa_mirror_pose(const ossa_mirror *mirror, ossa_pose *pose);

OSSA_END_DECLARATIONS

#endif
