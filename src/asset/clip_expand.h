// Keys unpacked ahead of time, for speed at the cost of memory.
//
// An expanded row holds what sampling would work out from a packed one, to the bit, as planes of
// one float for each track. So a deterministic context uses it too, and no result depends on it.
#ifndef OSSA_ASSET_CLIP_EXPAND_H
#define OSSA_ASSET_CLIP_EXPAND_H

#include "asset/clip.h"

// A row has the keys' x, y, z and w, and then two planes for the rotations alone: one over the
// key's length, and cos(a) - 1 for the angle a to the next key. The other tracks in these have 1
// and 0.
enum { OSSA_KEY_PLANES = 4, OSSA_SLERP_PLANES = 2 };

// The floats in a plane. Whole vectors of eight keep loads within cache lines.
static inline uint32_t ossa_plane_size(uint32_t track_count) {
    return (track_count + 7) / 8 * 8;
}

static inline size_t ossa_expanded_row_size(const ossa_clip_group *group) {
    return OSSA_KEY_PLANES * ossa_plane_size(group->track_count) +
           OSSA_SLERP_PLANES * ossa_plane_size(group->rotation_count);
}

// Gives clips with many constants their still pose, and expands the groups that own their rows: in
// order, passing over each that would take more than is left of `budget` bytes. `memory` receives
// the one allocation, and holds its allocator.
ossa_result ossa_expand_clips(ossa_clip *clips, uint32_t clip_count, size_t budget,
                              ossa_bytes *memory, ossa_report *report);

#endif
