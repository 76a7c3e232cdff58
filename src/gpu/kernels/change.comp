#version 450
// Writes what a frame has uploaded into the characters that stay on the device.
#extension GL_GOOGLE_include_directive : require

#define INPUT_COUNT 1
#include "bindings.glsl"
#include "crowd_records.h"

// clang-format off
layout(local_size_x = OSSA_GPU_CROWD_THREADS) in;
CONSTANTS Constants { ossa_gpu_crowd_constants crowd; };
INPUT(0) Upload { uint words[]; };
OUTPUT(0) Characters { uvec4 quads[]; };
// clang-format on

uvec4 quad_at(uint at) {
    return uvec4(words[at], words[at + 1], words[at + 2], words[at + 3]);
}

void main() {
    uint change =
        workgroup_index(crowd.row_length) * OSSA_GPU_CROWD_THREADS + gl_LocalInvocationIndex;
    if (change >= crowd.upload_count) {
        return;
    }
    // The words of an ossa_gpu_character, an ossa_gpu_move or an ossa_gpu_cue.
    bool whole = crowd.change_kind == OSSA_GPU_CHANGE_CHARACTERS;
    uint at = crowd.upload + change * (whole                                        ? 16
                                       : crowd.change_kind == OSSA_GPU_CHANGE_MOVES ? 9
                                                                                    : 5);
    uint character = whole ? change : words[at++] - crowd.first_character;
    if (character >= crowd.character_count) {
        return; // another dispatch has it bound
    }
    uint first = crowd.characters / 4 + OSSA_GPU_CHARACTER_QUADS * character;
    if (crowd.change_kind == OSSA_GPU_CHANGE_CUES) {
        uvec4 cue = quad_at(at);
        uint layer = first + 2 + (cue.x & 3), flags = cue.x >> 16;
        quads[layer] =
            uvec4((flags & OSSA_GPU_KEEP_TIME) != 0 ? quads[layer].x : cue.y, cue.zw, flags);
        return;
    }
    quads[first] = quad_at(at);
    quads[first + 1] = quad_at(at + 4);
    for (uint layer = 0; whole && layer < 4; layer++) {
        uint given = at + 8 + 2 * layer;
        quads[first + 2 + layer] = uvec4(words[given], words[given + 1], floatBitsToUint(1.0), 0);
    }
}
