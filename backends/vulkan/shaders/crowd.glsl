// The bindings that animating and culling share.

#include "crowd_records.h"

// clang-format off
layout(push_constant) uniform Constants { ossa_vk_crowd_constants crowd; };
layout(binding = OSSA_VK_BINDING_DATA) readonly buffer DataWords { uint data_words[]; };
layout(binding = OSSA_VK_BINDING_DATA) readonly buffer DataPairs { uvec2 data_pairs[]; };
layout(binding = OSSA_VK_BINDING_DATA) readonly buffer DataQuads { uvec4 data_quads[]; };
// clang-format on

uint workgroup_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

vec4 data_vec4(uint address) {
    return uintBitsToFloat(data_quads[address]);
}

uint first_palette_row(uint character) {
    return crowd.starts[OSSA_VK_BINDING_CROWD_PALETTES] / 4 + 3 * character * crowd.slot_count;
}

uint first_curve(uint character) {
    return crowd.starts[OSSA_VK_BINDING_CROWD_CURVES] + character * crowd.curve_count;
}
