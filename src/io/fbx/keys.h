// An animation curve's keys, as either version stores them, and the slopes that they imply.
#ifndef OSSA_IO_FBX_KEYS_H
#define OSSA_IO_FBX_KEYS_H

#include "io/common/curve.h"
#include "io/fbx/syntax.h"

// As the FBX SDK's reference gives them, under FbxAnimCurveDef.
enum {
    OSSA_FBX_CONSTANT = 0x2,
    OSSA_FBX_LINEAR = 0x4,
    OSSA_FBX_CUBIC = 0x8,
    OSSA_FBX_HOLDS_NEXT = 0x100, // of a constant key
    OSSA_FBX_AUTO = 0x100,       // of a cubic one, as are the rest
    OSSA_FBX_TCB = 0x200,
    OSSA_FBX_USER = 0x400,
    OSSA_FBX_CLAMP = 0x1000,
    OSSA_FBX_TIME_INDEPENDENT = 0x2000,
    OSSA_FBX_PROGRESSIVE = 0x4000,
    OSSA_FBX_WEIGHTED_OUT = 0x1000000,
    OSSA_FBX_WEIGHTED_NEXT_IN = 0x2000000
};

// What a key says of the segment that follows it. Many keys may share one.
typedef struct ossa_fbx_tangents {
    uint32_t flags;

    // Its own slope and the next key's, a second. An automatic key has biases here instead, and a
    // TCB key its tension, continuity and bias.
    float data[3];
    float out_weight, next_in_weight;
} ossa_fbx_tangents;

// Sets the segments and handles of keys that have their times and values.
void ossa_fbx_shape_keys(ossa_key *keys, const ossa_fbx_tangents *const *tangents, uint32_t count);

typedef struct ossa_fbx_timeline {
    const ossa_fbx_document *document;
    double ticks_per_second;
    bool met_velocity; // whether a key had one, which ossa does not apply
} ossa_fbx_timeline;

ossa_fbx_timeline ossa_fbx_timeline_of(const ossa_fbx_document *document);

// Reads an AnimationCurve, or a Channel of version 6, into the import's scratch; NULL when it has
// no keys. With `flatten`, a curve that never changes may have only one key, at no true time.
// `owner` names what it animates, for messages.
ossa_curve *ossa_fbx_read_curve(ossa_fbx_timeline *timeline, const ossa_fbx_record *record,
                                const char *owner, bool flatten);

#endif
