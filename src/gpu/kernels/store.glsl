// Writes a vertex in the layout that is defined: FULL, COMPACT or INTERLEAVED. One that is not
// `wanted` keeps its old value.

// clang-format off
#if defined(FULL)
OUTPUT(0) Positions { vec4 positions[]; };
OUTPUT(1) Normals { vec4 normals[]; };
OUTPUT(2) Tangents { vec4 tangents[]; };
#elif defined(COMPACT)
OUTPUT(0) Positions { uvec4 positions[]; };
OUTPUT(1) Tangents { uint tangents[]; };
#else
OUTPUT(0) Vertices { float vertices[]; };
#endif
    // clang-format on

#if defined(FULL)

void store(uint index, vertex v, bool wanted) {
    if (!wanted) {
        return;
    }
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

void store(uint index, vertex v, bool wanted) {
    if (!wanted) {
        return;
    }
    positions[index] = uvec4(floatBitsToUint(v.position), pack_direction(v.normal));
    tangents[index] = pack_direction(v.tangent) | (v.handedness < 0 ? 3U << 30 : 1U << 30);
}

#else

// In words. A part that is left out is at OSSA_NONE.
OPTION(2, STRIDE);
OPTION(3, POSITION);
OPTION(4, NORMAL);
OPTION(5, TANGENT);

// The same without the caller's fields between them.
#define WORDS (3U + (NORMAL != OSSA_NONE ? 3U : 0U) + (TANGENT != OSSA_NONE ? 4U : 0U))
#define PACKED_POSITION ((NORMAL < POSITION ? 3U : 0U) + (TANGENT < POSITION ? 4U : 0U))
#define PACKED_NORMAL ((POSITION < NORMAL ? 3U : 0U) + (TANGENT < NORMAL ? 4U : 0U))
#define PACKED_TANGENT ((POSITION < TANGENT ? 3U : 0U) + (NORMAL < TANGENT ? 3U : 0U))

shared float packed_vertices[10 * OSSA_GPU_CHUNK_SIZE];
shared bool wanted_vertices[OSSA_GPU_CHUNK_SIZE];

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
void store(uint index, vertex v, bool wanted) {
    const uint thread = gl_LocalInvocationIndex;
    if (GENERAL != 0) {
        wanted_vertices[thread] = wanted;
    }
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
        uint word = turn * OSSA_GPU_CHUNK_SIZE + thread;
        uint offset = WORDS == STRIDE ? word : word / WORDS * STRIDE + unpacked(word % WORDS);
        if (GENERAL == 0 || wanted_vertices[word / WORDS]) {
            vertices[(index - thread) * STRIDE + offset] = packed_vertices[word];
        }
    }
    barrier();
}

#endif
