#version 450
#extension GL_GOOGLE_include_directive : require
#include "ossa/skinning.glsl"

struct influence {
    uint slot;
    float weight;
};

// clang-format off
layout(binding = 0) readonly buffer Rest { ossa_vertex rest[]; };
layout(binding = 1) readonly buffer Deltas { ossa_vertex deltas[]; };
layout(binding = 2) readonly buffer Influences { influence influences[]; };
layout(binding = 3) readonly buffer Palette { ossa_matrix palette[]; };
layout(binding = 4) readonly buffer Curves { float curves[]; };
layout(binding = 5) writeonly buffer Results { ossa_vertex results[]; };
layout(push_constant) uniform Job { uint method, morph_count, influence_count; };
// clang-format on

layout(local_size_x = 1) in;

void main() {
    uint index = gl_GlobalInvocationID.x;
    ossa_vertex vertex = rest[index];
    for (uint morph = 0; morph < morph_count; morph++) {
        ossa_vertex delta = deltas[index * morph_count + morph];
        ossa_add_morph(vertex, delta.position, delta.normal, delta.tangent.xyz, curves[morph]);
    }
    ossa_skin skin = ossa_skin_begin(vertex);
    for (uint i = 0; i < influence_count; i++) {
        influence own = influences[index * influence_count + i];
        if (method == 0) {
            ossa_add_uniform(skin, palette[own.slot], own.weight);
        } else if (method == 1) {
            ossa_add_linear(skin, palette[own.slot], own.weight);
        } else {
            ossa_add_dual_quaternion(skin, palette[own.slot], own.weight);
        }
    }
    results[index] = ossa_skin_end(skin);
}
