// Writes a vertex in the compact layout.

@group(1) @binding(0) var<storage, read_write> positions: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> tangents: array<u32>;

fn pack_direction(unit: vec3f) -> u32 {
    let fields = bitcast<vec3u>(unit * 511 + 12582912.0) & vec3u(0x3FF);
    return fields.x | (fields.y << 10) | (fields.z << 20);
}

fn store(index: u32, v: Vertex, wanted: bool) {
    if wanted {
        positions[index] = vec4u(bitcast<vec3u>(v.position), pack_direction(v.normal));
        tangents[index] = pack_direction(v.tangent) | select(1u << 30, 3u << 30, v.handedness < 0);
    }
}
