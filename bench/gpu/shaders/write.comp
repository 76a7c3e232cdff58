#version 450
// The limit: it only writes, with coalesced stores. The values differ, so nothing can compress
// them.

// clang-format off
layout(local_size_x = 256) in;
layout(push_constant) uniform Constants { uint count, stores_per_thread; };
layout(binding = 0) writeonly buffer Output { uvec4 quads[]; };
// clang-format on

void main() {
    uint workgroup = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint first = workgroup * stores_per_thread * 256;
    uint end = min(first + stores_per_thread * 256, count);
    for (uint index = first + gl_LocalInvocationIndex; index < end; index += 256) {
        quads[index] = index * uvec4(2654435761U, 2246822519U, 3266489917U, 668265263U);
    }
}
