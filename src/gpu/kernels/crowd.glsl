// What animating and culling share.

#include "bindings.glsl"
#include "crowd_records.h"

// clang-format off
CONSTANTS Constants { ossa_gpu_crowd_constants crowd; };
INPUT(0) Data { uvec4 data_quads[]; };
// clang-format on

vec4 data_vec4(uint address) {
    return uintBitsToFloat(data_quads[address]);
}

uint data_word(uint address, uint word) {
    return data_quads[address + word / 4][word % 4];
}

uint first_palette_row(uint character) {
    return crowd.palettes / 4 + 3 * character * crowd.slot_count;
}

uint first_curve(uint character) {
    return crowd.curves + character * crowd.curve_count;
}
