// The WGSL kernels follow the GLSL ones in the folder above, function by function; the comments
// there give the reasons, and the .h files the records. Before a kernel's text, its user declares
// each option as `const OPTION_0 = 1u;` and so on.

const NONE = 0xFFFFFFFFu;
const CHUNK_SIZE = 128u;

// By its bits, since WGSL may assume that no float is infinite or NaN.
fn is_finite(value: f32) -> bool {
    return (bitcast<u32>(value) & 0x7FFFFFFFu) < 0x7F800000u;
}

// A mat3x4f holds a matrix's three rows, so `vector * turn_of(matrix)` turns the vector.
fn turn_of(m: mat3x4f) -> mat3x3f {
    return mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz);
}

fn translation_of(m: mat3x4f) -> vec3f {
    return vec3f(m[0].w, m[1].w, m[2].w);
}

fn apply_point(m: mat3x4f, p: vec3f) -> vec3f {
    let axes = transpose(turn_of(m));
    return translation_of(m) + axes[0] * p.x + axes[1] * p.y + axes[2] * p.z;
}
