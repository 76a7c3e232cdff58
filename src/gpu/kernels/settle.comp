#version 450
// A character that comes back into view was last skinned long ago, so it gets no motion vectors.
#extension GL_GOOGLE_include_directive : require

#define INPUT_COUNT 2
#include "bindings.glsl"
#include "records.h"

// clang-format off
layout(local_size_x = OSSA_GPU_CHUNK_SIZE) in;
CONSTANTS Constants { ossa_gpu_settle_constants constants; };
INPUT(0) Positions { uint positions[]; };
INPUT(1) Visibility { uint visibility[]; };
OUTPUT(0) Previous { uint previous[]; };
OUTPUT(1) Culled { uint culled[]; };
// clang-format on

shared bool returns;

void main() {
    uint character = workgroup_index(constants.row_length);
    if (character >= constants.character_count) {
        return;
    }
    if (gl_LocalInvocationIndex == 0) {
        uint at = constants.culled + character * constants.chunk_count;
        bool seen =
            constants.visibility == OSSA_NONE || visibility[constants.visibility + character] != 0;
        returns = seen && constants.forgets == 0 && culled[at] != 0;
        culled[at] = uint(!seen);
    }
    barrier();
    uint words = constants.chunk_count * OSSA_GPU_CHUNK_SIZE * constants.vertex_words;
    for (uint word = gl_LocalInvocationIndex; returns && word < words;
         word += OSSA_GPU_CHUNK_SIZE) {
        uint at = character * words + word;
        previous[constants.previous + at] = positions[constants.positions + at];
    }
}
