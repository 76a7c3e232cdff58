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

void store_vec3(uint at, vec3 value) {
    vertices[at] = value.x;
    vertices[at + 1] = value.y;
    vertices[at + 2] = value.z;
}

void store(uint index, vertex v) {
    uint start = index * constants.stride;
    store_vec3(start + constants.position, v.position);
    if (constants.normal != OSSA_NONE) {
        store_vec3(start + constants.normal, v.normal);
    }
    if (constants.tangent != OSSA_NONE) {
        store_vec3(start + constants.tangent, v.tangent);
        vertices[start + constants.tangent + 3] = v.handedness;
    }
}

#endif
