// Writes a vertex in the full layout.

@group(1) @binding(0) var<storage, read_write> positions: array<vec4f>;
@group(1) @binding(1) var<storage, read_write> normals: array<vec4f>;
@group(1) @binding(2) var<storage, read_write> tangents: array<vec4f>;

fn store(index: u32, v: Vertex, wanted: bool) {
    if wanted {
        positions[index] = vec4f(v.position, 1);
        normals[index] = vec4f(v.normal, 0);
        tangents[index] = vec4f(v.tangent, v.handedness);
    }
}
