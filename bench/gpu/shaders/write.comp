#version 450
// The limit: it only writes, 16 bytes a thread. The values differ, so that nothing can compress
// them.

// clang-format off
layout(local_size_x = 256) in;
layout(push_constant) uniform Constants { uint count; };
layout(binding = 0) writeonly buffer Output { uvec4 quads[]; };
// clang-format on

void main() {
    uint index = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 256 + gl_GlobalInvocationID.x;
    if (index < count) {
        quads[index] = index * uvec4(2654435761U, 2246822519U, 3266489917U, 668265263U);
    }
}
