// Linear and dual-quaternion skinning of one vertex, with the same formulas as ossa_deform.

#include "slot.glsl"

struct influences {
    uvec4 places; // in the chunk's list of slots
    vec4 weights; // heaviest first; 0 after the last
    uint later;   // address of the rest, or 0
};

// Runs the statement with `place` and `weight` for each influence from the `first` on.
#define FOR_EACH_INFLUENCE(list, first, statement)                                                 \
    for (int i = first; i < 4; i++) {                                                              \
        uint place = list.places[i];                                                               \
        float weight = list.weights[i];                                                            \
        if (weight > 0) {                                                                          \
            statement;                                                                             \
        }                                                                                          \
    }                                                                                              \
    if (list.later != 0) {                                                                         \
        for (uint i = 0; i < static_words[list.later]; i++) {                                      \
            uint place = static_words[list.later + 1 + 2 * i];                                     \
            float weight = uintBitsToFloat(static_words[list.later + 2 + 2 * i]);                  \
            statement;                                                                             \
        }                                                                                          \
    }

// Where one character's matrices for this chunk are.
struct palette_view {
    bool staged;
    bool distorts; // some matrix does not keep angles, so normals need matrices of their own
    uint start;    // the first staged entry, or the palette's address
    uint slots;    // when not staged: the address of the chunk's slots
};

// The lightest kernel gains more from staging less often than it loses in occupancy.
#ifdef COMPACT
const uint STAGED_MATRICES = dual_quaternions ? OSSA_VK_NARROW_SLOTS : 96;
#else
const uint STAGED_MATRICES = OSSA_VK_NARROW_SLOTS;
#endif
shared vec4 staged_rows[3 * STAGED_MATRICES];
shared vec4 staged_normal_rows[3 * STAGED_MATRICES];
shared vec4 staged_rotations[dual_quaternions ? STAGED_MATRICES : 1];

mat3x4 load_matrix(uint palette, uint slot_address) {
    uint row = palette / 4 + 3 * static_words[slot_address];
    return mat3x4(palette_rows[row], palette_rows[row + 1], palette_rows[row + 2]);
}

void stage(uint entry, mat3x4 matrix) {
    staged_rows[3 * entry] = matrix[0];
    staged_rows[3 * entry + 1] = matrix[1];
    staged_rows[3 * entry + 2] = matrix[2];
    if (dual_quaternions) {
        staged_rotations[entry] = rotation_of(matrix);
    }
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
                          : rotation_of(matrix_at(palette, place));
}

// The rows of the matrix that turns normals. The first ends in -1 for a mirror, and otherwise in 1.
mat3x4 normal_matrix_of(mat3x4 matrix) {
    shape form = shape_of(matrix);
    mat3 rows = transpose(form.normal_matrix);
    return mat3x4(vec4(rows[0], form.sign), vec4(rows[1], 0), vec4(rows[2], 0));
}

void stage_normal_matrix(uint entry) {
    mat3x4 rows = normal_matrix_of(matrix_at(palette_view(true, true, 0, 0), entry));
    staged_normal_rows[3 * entry] = rows[0];
    staged_normal_rows[3 * entry + 1] = rows[1];
    staged_normal_rows[3 * entry + 2] = rows[2];
}

mat3x4 normal_matrix_at(palette_view palette, uint place) {
    if (!palette.staged) {
        return normal_matrix_of(matrix_at(palette, place));
    }
    uint row = 3 * (palette.start + place);
    return mat3x4(staged_normal_rows[row], staged_normal_rows[row + 1],
                  staged_normal_rows[row + 2]);
}

vec3 rotate(vec4 unit, vec3 v) {
    return v + 2 * cross(unit.xyz, cross(unit.xyz, v) + unit.w * v);
}

// A direction that skinning flattened stays as it was.
vec3 unit_or(vec3 v, vec3 fallback) {
    v = dot(v, v) > 1e-30 ? v : fallback;
    return v * inversesqrt(max(dot(v, v), 1e-30));
}

// The slow way to the normal and the handedness, for scales that are not uniform or not positive.
// Dual quaternions take the tangent this way too, and take each slot's rotation out of both, since
// their blend is applied afterwards.
void distort_directions(palette_view palette, influences list, inout vertex v) {
    vec3 normal = vec3(0), tangent = vec3(0);
    float sign = 0;
    uint count = 4 + (list.later != 0 ? static_words[list.later] : 0);
    for (uint i = 0; i < count; i++) {
        uint place = list.places.x;
        float weight = list.weights.x;
        list.places = list.places.yzwx;
        list.weights = list.weights.yzwx;
        if (i >= 4) {
            place = static_words[list.later + 2 * i - 7];
            weight = uintBitsToFloat(static_words[list.later + 2 * i - 6]);
        }
        if (weight <= 0) {
            break;
        }
        mat3x4 rows = normal_matrix_at(palette, place);
        vec3 own_normal = v.normal * mat3(rows);
        if (dual_quaternions) {
            vec4 back = rotation_at(palette, place) * vec4(-1, -1, -1, 1);
            own_normal = rotate(back, own_normal);
            tangent += weight * rotate(back, v.tangent * mat3(matrix_at(palette, place)));
        }
        normal += weight * own_normal;
        sign += weight * rows[0].w;
    }
    v.normal = normal;
    v.tangent = dual_quaternions ? tangent : v.tangent;
    v.handedness *= sign < 0 ? -1 : 1;
}

vertex skin_linear(palette_view palette, influences list, vertex v) {
    mat3x4 blend = list.weights.x * matrix_at(palette, list.places.x);
    FOR_EACH_INFLUENCE(list, 1, blend += weight * matrix_at(palette, place))
    v.position = v.position * mat3(blend) + vec3(blend[0].w, blend[1].w, blend[2].w);
    if (palette.distorts) {
        distort_directions(palette, list, v);
    } else {
        v.normal *= mat3(blend);
    }
    v.tangent *= mat3(blend);
    return v;
}

struct dual_quaternion {
    vec4 real, dual;
};

// The slot's motion is taken at the vertex itself, which accounts for its scale.
void add_motion(palette_view palette, uint place, float weight, vec4 heaviest, vec3 position,
                inout dual_quaternion sum) {
    vec4 q = rotation_at(palette, place);
    q *= dot(q, heaviest) < 0 ? -weight : weight;
    vec3 moved = vec4(position, 1) * matrix_at(palette, place);
    sum.real += q;
    sum.dual += vec4(q.w * moved + cross(moved, q.xyz), -dot(moved, q.xyz));
}

vertex skin_dual_quaternion(palette_view palette, influences list, vertex v) {
    vec4 heaviest = rotation_at(palette, list.places.x);
    dual_quaternion sum = dual_quaternion(vec4(0), vec4(0));
    FOR_EACH_INFLUENCE(list, 0, add_motion(palette, place, weight, heaviest, v.position, sum))
    float inverse_length = inversesqrt(max(dot(sum.real, sum.real), 1e-30));
    vec4 real = sum.real * inverse_length, dual = sum.dual * inverse_length;
    v.position = real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz);
    if (palette.distorts) {
        distort_directions(palette, list, v);
    }
    v.normal = rotate(real, v.normal);
    v.tangent = rotate(real, v.tangent);
    return v;
}

vertex skin(palette_view palette, influences list, vertex rest) {
    vertex v = dual_quaternions ? skin_dual_quaternion(palette, list, rest)
                                : skin_linear(palette, list, rest);
    v.normal = unit_or(v.normal, rest.normal);
    v.tangent = unit_or(v.tangent, rest.tangent);
    return v;
}
