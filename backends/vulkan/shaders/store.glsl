// Writes a vertex in the layout that is defined: FULL, COMPACT or INTERLEAVED.

// clang-format off
#if defined(FULL)
layout(binding = OSSA_VK_BINDING_POSITIONS) writeonly buffer Positions { vec4 positions[]; };
layout(binding = OSSA_VK_BINDING_NORMALS) writeonly buffer Normals { vec4 normals[]; };
layout(binding = OSSA_VK_BINDING_TANGENTS) writeonly buffer Tangents { vec4 tangents[]; };
#elif defined(COMPACT)
layout(binding = OSSA_VK_BINDING_POSITIONS) writeonly buffer Positions { uvec4 positions[]; };
layout(binding = OSSA_VK_BINDING_TANGENTS) writeonly buffer Tangents { uint tangents[]; };
#else
layout(binding = OSSA_VK_BINDING_POSITIONS) writeonly buffer Vertices { float vertices[]; };
#endif
    // clang-format on

#if defined(FULL)

void store(uint index, vertex v) {
    positions[index] = vec4(v.position, 1);
    normals[index] = vec4(v.normal, 0);
    tangents[index] = vec4(v.tangent, v.handedness);
}

#elif defined(COMPACT)

// Three signed fields of 10 bits. Adding 1.5 * 2^23 leaves the nearest integer in a float's low
// bits, which is several times as fast as converting it.
uint pack_direction(vec3 unit) {
    uvec3 fields = floatBitsToUint(unit * 511 + 12582912.0) & 0x3FF;
    return fields.x | fields.y << 10 | fields.z << 20;
}

void store(uint index, vertex v) {
    positions[index] = uvec4(floatBitsToUint(v.position), pack_direction(v.normal));
    tangents[index] = pack_direction(v.tangent) | (v.handedness < 0 ? 3U << 30 : 1U << 30);
}

#else

// In words. A part that is left out is at OSSA_NONE.
layout(constant_id = 2) const uint STRIDE = 10;
layout(constant_id = 3) const uint POSITION = 0;
layout(constant_id = 4) const uint NORMAL = 3;
layout(constant_id = 5) const uint TANGENT = 6;

// The same without the caller's fields between them.
const uint WORDS = 3 + (NORMAL != OSSA_NONE ? 3 : 0) + (TANGENT != OSSA_NONE ? 4 : 0);
const uint PACKED_POSITION = (NORMAL < POSITION ? 3 : 0) + (TANGENT < POSITION ? 4 : 0);
const uint PACKED_NORMAL = (POSITION < NORMAL ? 3 : 0) + (TANGENT < NORMAL ? 4 : 0);
const uint PACKED_TANGENT = (POSITION < TANGENT ? 3 : 0) + (NORMAL < TANGENT ? 3 : 0);

shared float packed_vertices[10 * OSSA_VK_CHUNK_SIZE];

void pack_vec3(uint at, vec3 value) {
    packed_vertices[at] = value.x;
    packed_vertices[at + 1] = value.y;
    packed_vertices[at + 2] = value.z;
}

uint unpacked(uint word) {
    if (word - PACKED_POSITION < 3) {
        return word - PACKED_POSITION + POSITION;
    }
    bool in_normal = NORMAL != OSSA_NONE && word - PACKED_NORMAL < 3;
    return in_normal ? word - PACKED_NORMAL + NORMAL : word - PACKED_TANGENT + TANGENT;
}

// The whole workgroup calls this together. It passes its vertices through shared memory so that
// neighbouring threads write neighbouring words, which is several times as fast.
void store(uint index, vertex v) {
    const uint thread = gl_LocalInvocationIndex;
    pack_vec3(WORDS * thread + PACKED_POSITION, v.position);
    if (NORMAL != OSSA_NONE) {
        pack_vec3(WORDS * thread + PACKED_NORMAL, v.normal);
    }
    if (TANGENT != OSSA_NONE) {
        pack_vec3(WORDS * thread + PACKED_TANGENT, v.tangent);
        packed_vertices[WORDS * thread + PACKED_TANGENT + 3] = v.handedness;
    }
    barrier();
    for (uint turn = 0; turn < WORDS; turn++) {
        uint word = turn * OSSA_VK_CHUNK_SIZE + thread;
        uint offset = WORDS == STRIDE ? word : word / WORDS * STRIDE + unpacked(word % WORDS);
        vertices[(index - thread) * STRIDE + offset] = packed_vertices[word];
    }
    barrier();
}

#endif
