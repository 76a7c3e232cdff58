// Linear and dual-quaternion skinning of one vertex.

struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec3f,
    handedness: f32,
}

struct Influences {
    places: vec4u,
    weights: vec4f,
    later: u32,
}

struct PaletteView {
    staged: bool,
    distorts: bool,
    start: u32,
    slots: u32,
}

const STAGED_MATRICES = 64u;

var<workgroup> staged_matrices: array<mat3x4f, STAGED_MATRICES>;
var<workgroup> staged_normal_matrices: array<mat3x4f, STAGED_MATRICES>;
var<workgroup> staged_rotations: array<vec4f, 1 + DUAL_QUATERNIONS * (STAGED_MATRICES - 1)>;

fn load_matrix(palette: u32, slot_address: u32) -> mat3x4f {
    let row = palette / 4 + 3 * static_word(slot_address);
    return mat3x4f(palette_rows[row], palette_rows[row + 1], palette_rows[row + 2]);
}

fn stage(entry: u32, m: mat3x4f) -> bool {
    let even = keeps_angles(m);
    var normal_matrix = mat3x4f(vec4f(m[0].xyz, 1), m[1], m[2]);
    var turn = transpose(turn_of(m)) * inverseSqrt(max(dot(m[0].xyz, m[0].xyz), 1e-30));
    if !even {
        normal_matrix = normal_matrix_of(m);
        if DUAL_QUATERNIONS != 0 {
            turn = nearest_rotation(m);
        }
    }
    staged_matrices[entry] = m;
    staged_normal_matrices[entry] = normal_matrix;
    if DUAL_QUATERNIONS != 0 {
        staged_rotations[entry] = quaternion_of(turn);
    }
    return even;
}

fn matrix_at(palette: PaletteView, place: u32) -> mat3x4f {
    if palette.staged {
        return staged_matrices[palette.start + place];
    }
    return load_matrix(palette.start, palette.slots + place);
}

fn rotation_at(palette: PaletteView, place: u32) -> vec4f {
    if palette.staged {
        return staged_rotations[palette.start + place];
    }
    return quaternion_of(nearest_rotation(matrix_at(palette, place)));
}

fn normal_matrix_at(palette: PaletteView, place: u32) -> mat3x4f {
    if palette.staged {
        return staged_normal_matrices[palette.start + place];
    }
    return normal_matrix_of(matrix_at(palette, place));
}

fn rotate(q: vec4f, twice: vec3f, v: vec3f) -> vec3f {
    return v + cross(twice, cross(q.xyz, v) + q.w * v);
}

// WGSL has no macros, so one walk over the influences makes whichever sum is asked for.
const MATRICES = 0;
const NORMALS = 1;
const MOTIONS = 2;   // rows: the real part, and the dual part counted from the anchor
const STRETCHES = 3; // rows: the normal with the mirroring, and the tangent

struct Walk {
    kind: i32,
    palette: PaletteView,
    v: Vertex,
    heaviest: vec4f,
    anchor: vec3f,
}

fn term(walk: Walk, place: u32, weight: f32) -> mat3x4f {
    if walk.kind == MATRICES {
        return weight * matrix_at(walk.palette, place);
    }
    if walk.kind == MOTIONS {
        var q = rotation_at(walk.palette, place);
        q *= select(weight, -weight, dot(q, walk.heaviest) < 0);
        let moved = apply_point(matrix_at(walk.palette, place), walk.v.position) - walk.anchor;
        return mat3x4f(q, vec4f(q.w * moved + cross(moved, q.xyz), -dot(moved, q.xyz)), vec4f());
    }
    let rows = normal_matrix_at(walk.palette, place);
    var normal = walk.v.normal * turn_of(rows);
    var tangent = vec3f();
    if walk.kind == STRETCHES {
        let back = rotation_at(walk.palette, place) * vec4f(-1, -1, -1, 1);
        let turned = walk.v.tangent * turn_of(matrix_at(walk.palette, place));
        normal = rotate(back, 2 * back.xyz, normal);
        tangent = rotate(back, 2 * back.xyz, turned);
    }
    return weight * mat3x4f(vec4f(normal, rows[0].w), vec4f(tangent, 0), vec4f());
}

fn add_lighter(walk: Walk, list: Influences, heaviest: mat3x4f) -> mat3x4f {
    var sum = heaviest;
    if list.weights.y > 0 {
        sum += term(walk, list.places.y, list.weights.y);
        if list.weights.z > 0 {
            sum += term(walk, list.places.z, list.weights.z);
            if list.weights.w > 0 {
                sum += term(walk, list.places.w, list.weights.w);
                if list.later != 0 {
                    let end = list.later + 2 * static_word(list.later);
                    for (var at = list.later + 1; at < end; at += 2) {
                        sum += term(walk, static_word(at), bitcast<f32>(static_word(at + 1)));
                    }
                }
            }
        }
    }
    return sum;
}

fn sum_of(kind: i32, palette: PaletteView, list: Influences, v: Vertex) -> mat3x4f {
    let walk = Walk(kind, palette, v, vec4f(), vec3f());
    return add_lighter(walk, list, term(walk, list.places.x, list.weights.x));
}

fn skin_linear(palette: PaletteView, list: Influences, rest: Vertex) -> Vertex {
    let blend = sum_of(MATRICES, palette, list, rest);
    var v = rest;
    v.position = apply_point(blend, rest.position);
    v.tangent = rest.tangent * turn_of(blend);
    if palette.distorts {
        let sum = sum_of(NORMALS, palette, list, rest)[0];
        v.normal = sum.xyz;
        v.handedness *= select(1.0, -1.0, sum.w < 0);
    } else {
        v.normal = rest.normal * turn_of(blend);
    }
    return v;
}

fn skin_dual_quaternion(palette: PaletteView, list: Influences, rest: Vertex) -> Vertex {
    let heaviest = rotation_at(palette, list.places.x);
    let anchor = apply_point(matrix_at(palette, list.places.x), rest.position);
    let sum = add_lighter(Walk(MOTIONS, palette, rest, heaviest, anchor), list,
                          mat3x4f(list.weights.x * heaviest, vec4f(), vec4f()));
    let real = sum[0];
    let dual = sum[1];
    let inverse = 1 / max(dot(real, real), 1e-30);
    var v = rest;
    v.position =
        anchor + inverse * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    if palette.distorts {
        let stretched = sum_of(STRETCHES, palette, list, rest);
        v.normal = stretched[0].xyz;
        v.tangent = stretched[1].xyz;
        v.handedness *= select(1.0, -1.0, stretched[0].w < 0);
    }
    let twice = real.xyz * (2 * inverse);
    v.normal = rotate(real, twice, v.normal);
    v.tangent = rotate(real, twice, v.tangent);
    return v;
}

fn direction_or(v: vec3f, fallback: vec3f) -> vec3f {
    let otherwise = select(vec3f(0, 0, 1), fallback, dot(fallback, fallback) > 1e-30);
    return select(otherwise, v, dot(v, v) > 1e-30);
}

fn skin(palette: PaletteView, list: Influences, rest: Vertex) -> Vertex {
    var v: Vertex;
    if DUAL_QUATERNIONS == 0 {
        v = skin_linear(palette, list, rest);
    } else if list.weights.y > 0 {
        v = skin_dual_quaternion(palette, list, rest);
    } else {
        v = skin_linear(palette, Influences(list.places, vec4f(1, 0, 0, 0), 0), rest);
    }
    var squares = vec2f(dot(v.normal, v.normal), dot(v.tangent, v.tangent));
    if !(min(squares.x, squares.y) > 1e-30) {
        v.normal = direction_or(v.normal, rest.normal);
        v.tangent = direction_or(v.tangent, rest.tangent);
        squares = vec2f(dot(v.normal, v.normal), dot(v.tangent, v.tangent));
    }
    v.normal *= inverseSqrt(squares.x);
    v.tangent *= inverseSqrt(squares.y);
    return v;
}
