// Linear and dual-quaternion skinning of one vertex, with the same formulas as ossa_deform.

#include "slot.glsl"

struct influences {
    uvec4 places; // in the chunk's list of slots
    vec4 weights; // heaviest first; 0 after the last
    uint later;   // address of the rest, or 0
};

// Runs the statement with `place` and `weight` for each influence but the heaviest.
#define INFLUENCE(own_place, own_weight, statement)                                                \
    {                                                                                              \
        uint place = own_place;                                                                    \
        float weight = own_weight;                                                                 \
        statement;                                                                                 \
    }
#define FOR_EACH_LIGHTER(list, statement)                                                          \
    if (list.weights.y > 0) {                                                                      \
        INFLUENCE(list.places.y, list.weights.y, statement)                                        \
        if (list.weights.z > 0) {                                                                  \
            INFLUENCE(list.places.z, list.weights.z, statement)                                    \
            if (list.weights.w > 0) {                                                              \
                INFLUENCE(list.places.w, list.weights.w, statement)                                \
                uint later_count = list.later != 0 ? static_word(list.later) : 0;                  \
                for (uint at = list.later + 1; at < list.later + 2 * later_count; at += 2) {       \
                    INFLUENCE(static_word(at), uintBitsToFloat(static_word(at + 1)), statement)    \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }

// Where one character's matrices for this chunk are.
struct palette_view {
    bool staged;
    bool distorts; // some matrix does not keep angles, so normals need matrices of their own
    uint start;    // the first staged entry, or the palette's address
    uint slots;    // when not staged: the address of the chunk's slots
};

const uint STAGED_MATRICES = OSSA_GPU_NARROW_SLOTS;
shared vec4 staged_rows[3 * STAGED_MATRICES];
shared vec4 staged_normal_rows[3 * STAGED_MATRICES];
shared vec4 staged_rotations[SIZED(DUAL_QUATERNIONS != 0 ? STAGED_MATRICES : 1, STAGED_MATRICES)];

mat3x4 load_matrix(uint palette, uint slot_address) {
    uint row = palette / 4 + 3 * static_word(slot_address);
    return mat3x4(palette_rows[row], palette_rows[row + 1], palette_rows[row + 2]);
}

mat3x4 matrix_at(palette_view palette, uint place) {
    if (!palette.staged) {
        return load_matrix(palette.start, palette.slots + place);
    }
    uint row = 3 * (palette.start + place);
    return mat3x4(staged_rows[row], staged_rows[row + 1], staged_rows[row + 2]);
}

vec4 rotation_at(palette_view palette, uint place) {
    return palette.staged ? staged_rotations[palette.start + place]
                          : quaternion_of(nearest_rotation(matrix_at(palette, place)));
}

// The rows of the matrix that turns normals. The first ends in -1 for a mirror, and otherwise in 1.
mat3x4 normal_matrix_of(mat3x4 matrix) {
    shape form = shape_of(matrix);
    mat3 rows = transpose(form.normal_matrix);
    return mat3x4(vec4(rows[0], form.sign), vec4(rows[1], 0), vec4(rows[2], 0));
}

// Returns whether the matrix keeps angles. One that does turns its own normals, and is its own
// rotation but for its scale.
bool stage(uint entry, mat3x4 matrix) {
    bool even = keeps_angles(matrix);
    mat3x4 normal_matrix = mat3x4(vec4(matrix[0].xyz, 1), matrix[1], matrix[2]);
    mat3 turn = axes_of(matrix) * inversesqrt(max(dot(matrix[0].xyz, matrix[0].xyz), 1e-30));
    [[dont_flatten]] if (!even) {
        normal_matrix = normal_matrix_of(matrix);
        turn = DUAL_QUATERNIONS != 0 ? nearest_rotation(matrix) : turn;
    }
    for (int row = 0; row < 3; row++) {
        staged_rows[3 * entry + row] = matrix[row];
        staged_normal_rows[3 * entry + row] = normal_matrix[row];
    }
    if (DUAL_QUATERNIONS != 0) {
        staged_rotations[entry] = quaternion_of(turn);
    }
    return even;
}

mat3x4 normal_matrix_at(palette_view palette, uint place) {
    if (!palette.staged) {
        return normal_matrix_of(matrix_at(palette, place));
    }
    uint row = 3 * (palette.start + place);
    return mat3x4(staged_normal_rows[row], staged_normal_rows[row + 1],
                  staged_normal_rows[row + 2]);
}

// `twice` is the vector part of `q`, times two over the square of its length.
vec3 rotate(vec4 q, vec3 twice, vec3 v) {
    return v + cross(twice, cross(q.xyz, v) + q.w * v);
}

vec3 apply_point(mat3x4 matrix, vec3 p) {
    return matrix_column(matrix, 3) + matrix_column(matrix, 0) * p.x +
           matrix_column(matrix, 1) * p.y + matrix_column(matrix, 2) * p.z;
}

// Adds one influence's share of the normal, with that of the mirroring as its fourth component.
void add_normal(palette_view palette, uint place, float weight, vec3 normal, inout vec4 sum) {
    mat3x4 rows = normal_matrix_at(palette, place);
    sum += weight * vec4(normal * mat3(rows), rows[0].w);
}

vertex skin_linear(palette_view palette, influences list, vertex v) {
    mat3x4 blend = list.weights.x * matrix_at(palette, list.places.x);
    FOR_EACH_LIGHTER(list, blend += weight * matrix_at(palette, place))
    v.position = apply_point(blend, v.position);
    v.tangent *= mat3(blend);
    if (palette.distorts) {
        vec4 sum = vec4(0);
        add_normal(palette, list.places.x, list.weights.x, v.normal, sum);
        FOR_EACH_LIGHTER(list, add_normal(palette, place, weight, v.normal, sum))
        v.normal = sum.xyz;
        v.handedness *= sum.w < 0 ? -1 : 1;
    } else {
        v.normal *= mat3(blend);
    }
    return v;
}

// What dual quaternions do for a vertex with one influence.
vertex skin_alone(palette_view palette, uint place, vertex v) {
    return skin_linear(palette, influences(uvec4(place), vec4(1, 0, 0, 0), 0), v);
}

// Adds one influence's directions without its rotation, since the blend of those comes afterwards.
void add_stretch(palette_view palette, uint place, float weight, vertex v, inout vertex sum) {
    vec4 back = rotation_at(palette, place) * vec4(-1, -1, -1, 1);
    mat3x4 rows = normal_matrix_at(palette, place);
    sum.normal += weight * rotate(back, 2 * back.xyz, v.normal * mat3(rows));
    sum.tangent += weight * rotate(back, 2 * back.xyz, v.tangent * mat3(matrix_at(palette, place)));
    sum.handedness += weight * rows[0].w;
}

struct dual_quaternion {
    vec4 real, dual;
};

// The slot's motion is taken at the vertex itself, which accounts for its scale. It is counted from
// `anchor`, where the heaviest slot takes the vertex, so that slot has no dual part.
void add_motion(palette_view palette, uint place, float weight, vec4 heaviest, vec3 position,
                vec3 anchor, inout dual_quaternion sum) {
    vec4 q = rotation_at(palette, place);
    q *= dot(q, heaviest) < 0 ? -weight : weight;
    vec3 moved = apply_point(matrix_at(palette, place), position) - anchor;
    sum.real += q;
    sum.dual += vec4(q.w * moved + cross(moved, q.xyz), -dot(moved, q.xyz));
}

vertex skin_dual_quaternion(palette_view palette, influences list, vertex v) {
    vec4 heaviest = rotation_at(palette, list.places.x);
    vec3 anchor = apply_point(matrix_at(palette, list.places.x), v.position);
    dual_quaternion sum = dual_quaternion(list.weights.x * heaviest, vec4(0));
    FOR_EACH_LIGHTER(list, add_motion(palette, place, weight, heaviest, v.position, anchor, sum))
    vec4 real = sum.real, dual = sum.dual;
    float inverse = 1 / max(dot(real, real), 1e-30);
    v.position =
        anchor + inverse * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    if (palette.distorts) {
        vertex stretched = vertex(v.position, vec3(0), vec3(0), 0);
        add_stretch(palette, list.places.x, list.weights.x, v, stretched);
        FOR_EACH_LIGHTER(list, add_stretch(palette, place, weight, v, stretched))
        stretched.handedness = stretched.handedness < 0 ? -v.handedness : v.handedness;
        v = stretched;
    }
    vec3 twice = real.xyz * (2 * inverse);
    v.normal = rotate(real, twice, v.normal);
    v.tangent = rotate(real, twice, v.tangent);
    return v;
}

// A direction that skinning flattened stays as it was.
vec3 direction_or(vec3 v, vec3 fallback) {
    return dot(v, v) > 1e-30 ? v : dot(fallback, fallback) > 1e-30 ? fallback : vec3(0, 0, 1);
}

vertex skin(palette_view palette, influences list, vertex rest) {
    vertex v = DUAL_QUATERNIONS == 0 ? skin_linear(palette, list, rest)
               : list.weights.y > 0  ? skin_dual_quaternion(palette, list, rest)
                                     : skin_alone(palette, list.places.x, rest);
    vec2 squares = vec2(dot(v.normal, v.normal), dot(v.tangent, v.tangent));
    [[dont_flatten]] if (!(min(squares.x, squares.y) > 1e-30)) {
        v.normal = direction_or(v.normal, rest.normal);
        v.tangent = direction_or(v.tangent, rest.tangent);
        squares = vec2(dot(v.normal, v.normal), dot(v.tangent, v.tangent));
    }
    v.normal *= inversesqrt(squares.x);
    v.tangent *= inversesqrt(squares.y);
    return v;
}
