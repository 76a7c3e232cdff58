#version 450
// The usual skinning shader, for comparison: 80 bytes in, 48 out, and a dispatch for each
// character.

struct rest_vertex {
    vec4 position, normal, tangent;
    uvec4 slots;
    vec4 weights;
};

struct skinned_vertex {
    vec4 position, normal, tangent;
};

// clang-format off
layout(local_size_x = 256) in;
layout(push_constant) uniform Constants { uint vertex_count, first_slot, first_vertex; };
layout(binding = 0) writeonly buffer Output { skinned_vertex skinned[]; };
layout(binding = 1) readonly buffer Input { rest_vertex rest[]; };
layout(binding = 2) readonly buffer Palettes { mat3x4 palettes[]; };
// clang-format on

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= vertex_count) {
        return;
    }
    rest_vertex v = rest[index];
    uvec4 slots = first_slot + v.slots;
    mat3x4 blend = v.weights.x * palettes[slots.x] + v.weights.y * palettes[slots.y] +
                   v.weights.z * palettes[slots.z] + v.weights.w * palettes[slots.w];
    skinned[first_vertex + index] =
        skinned_vertex(vec4(v.position * blend, 1), vec4(normalize(v.normal * blend), 0),
                       vec4(normalize(vec4(v.tangent.xyz, 0) * blend), v.tangent.w));
}
