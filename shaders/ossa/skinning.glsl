// Morphing and skinning in a shader, with the results of ossa_deform and from the same palettes.
//
// These are pure functions, which declare no buffer and no binding:
//
//     ossa_skin skin = ossa_skin_begin(vertex);     // after any ossa_add_morph
//     ossa_add_linear(skin, palette[slot], weight); // for each influence
//     vertex = ossa_skin_end(skin);
//
// It needs GLSL 3.30 or GLSL ES 3.00. skinning.hlsl includes it, so it keeps to what both languages
// accept.
#ifndef OSSA_SKINNING_GLSL
#define OSSA_SKINNING_GLSL

// The same 48 bytes as in C: three rows, each ending in its translation.
struct ossa_matrix {
    vec4 x, y, z;
};

struct ossa_vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent; // w is the handedness
};

// The sums so far. Only the functions below read it.
struct ossa_skin {
    ossa_vertex rest;
    ossa_vertex sum;
    float weight;
    vec4 first, real, dual; // quaternions, which stay zero under linear skinning
};

// Helpers

vec3 ossa_apply(ossa_matrix m, vec3 v, float w) {
    vec4 wide = vec4(v, w);
    return vec3(dot(m.x, wide), dot(m.y, wide), dot(m.z, wide));
}

// This and the next two leave the translation out.
ossa_matrix ossa_scaled(ossa_matrix m, float factor) {
    m.x = vec4(m.x.xyz * factor, 0.0);
    m.y = vec4(m.y.xyz * factor, 0.0);
    m.z = vec4(m.z.xyz * factor, 0.0);
    return m;
}

ossa_matrix ossa_cofactors(ossa_matrix m) {
    ossa_matrix result;
    result.x = vec4(cross(m.y.xyz, m.z.xyz), 0.0);
    result.y = vec4(cross(m.z.xyz, m.x.xyz), 0.0);
    result.z = vec4(cross(m.x.xyz, m.y.xyz), 0.0);
    return result;
}

float ossa_mean_square(ossa_matrix m) {
    return (dot(m.x.xyz, m.x.xyz) + dot(m.y.xyz, m.y.xyz) + dot(m.z.xyz, m.z.xyz)) / 3.0;
}

// A matrix with its size and its mirroring taken out.
struct ossa_shape {
    ossa_matrix unit;
    ossa_matrix normal_matrix;
    float handedness;
};

ossa_shape ossa_shape_of(ossa_matrix m) {
    float scale = sqrt(ossa_mean_square(m));
    ossa_matrix unit = ossa_scaled(m, scale > 1e-15 ? 1.0 / scale : 0.0);
    ossa_matrix cofactors = ossa_cofactors(unit);
    float volume = dot(unit.x, cofactors.x);
    vec4 squares = unit.x * unit.x + unit.y * unit.y + unit.z * unit.z;
    bool has_inverse = volume * volume > 1e-12 * squares.x * squares.y * squares.z;
    ossa_shape shape;
    shape.handedness = has_inverse && volume < 0.0 ? -1.0 : 1.0;
    shape.unit = ossa_scaled(unit, shape.handedness);
    shape.normal_matrix = m;
    if (has_inverse) {
        shape.normal_matrix = ossa_scaled(cofactors, shape.handedness * scale);
    }
    return shape;
}

// Newton's iteration for the polar decomposition. A rotation leaves it at once.
ossa_matrix ossa_nearest_rotation(ossa_matrix m) {
    for (int i = 0; i < 6; i++) {
        ossa_matrix dual = ossa_cofactors(m);
        float size = ossa_mean_square(dual);
        vec4 miss = abs(m.x - dual.x) + abs(m.y - dual.y) + abs(m.z - dual.z);
        if (size < 1e-12 / 3.0 || dot(miss, miss) < 3e-11) {
            break;
        }
        float own_share = 0.5 / sqrt(ossa_mean_square(m)), dual_share = 0.5 / sqrt(size);
        m.x = m.x * own_share + dual.x * dual_share;
        m.y = m.y * own_share + dual.y * dual_share;
        m.z = m.z * own_share + dual.z * dual_share;
    }
    return m;
}

vec4 ossa_quaternion_of(ossa_matrix m) {
    vec4 q = vec4(m.x.z + m.z.x, m.z.y + m.y.z, 1.0 - m.x.x - m.y.y + m.z.z, m.y.x - m.x.y);
    if (m.x.x + m.y.y + m.z.z > 0.0) {
        q = vec4(m.z.y - m.y.z, m.x.z - m.z.x, m.y.x - m.x.y, 1.0 + m.x.x + m.y.y + m.z.z);
    } else if (m.x.x >= m.y.y && m.x.x >= m.z.z) {
        q = vec4(1.0 + m.x.x - m.y.y - m.z.z, m.y.x + m.x.y, m.x.z + m.z.x, m.z.y - m.y.z);
    } else if (m.y.y >= m.z.z) {
        q = vec4(m.y.x + m.x.y, 1.0 - m.x.x + m.y.y - m.z.z, m.z.y + m.y.z, m.x.z - m.z.x);
    }
    return normalize(q);
}

vec3 ossa_rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

vec3 ossa_direction(vec3 v, vec3 fallback) {
    fallback = dot(fallback, fallback) > 1e-30 ? fallback : vec3(0.0, 0.0, 1.0);
    return normalize(dot(v, v) > 1e-30 ? v : fallback);
}

// The interface

// A weight that is not finite counts as 0.
void ossa_add_morph(inout ossa_vertex moved, vec3 position, vec3 normal, vec3 tangent,
                    float weight) {
    weight = isnan(weight) || isinf(weight) ? 0.0 : weight;
    moved.position += position * weight;
    moved.normal += normal * weight;
    moved.tangent.xyz += tangent * weight;
}

ossa_skin ossa_skin_begin(ossa_vertex rest) {
    vec4 zero = vec4(0.0, 0.0, 0.0, 0.0);
    ossa_skin skin;
    skin.rest = rest;
    skin.sum.position = skin.sum.normal = zero.xyz;
    skin.sum.tangent = skin.first = skin.real = skin.dual = zero;
    skin.weight = 0.0;
    return skin;
}

// Linear skinning for a palette of rotations and positive, uniform scales: the cheapest.
void ossa_add_uniform(inout ossa_skin skin, ossa_matrix m, float weight) {
    skin.weight += weight;
    skin.sum.position += ossa_apply(m, skin.rest.position, 1.0) * weight;
    skin.sum.normal += ossa_apply(m, skin.rest.normal, 0.0) * weight;
    skin.sum.tangent.xyz += ossa_apply(m, skin.rest.tangent.xyz, 0.0) * weight;
}

// Linear skinning for any palette.
void ossa_add_linear(inout ossa_skin skin, ossa_matrix m, float weight) {
    ossa_shape shape = ossa_shape_of(m);
    skin.weight += weight;
    skin.sum.position += ossa_apply(m, skin.rest.position, 1.0) * weight;
    skin.sum.normal += ossa_apply(shape.normal_matrix, skin.rest.normal, 0.0) * weight;
    skin.sum.tangent += vec4(ossa_apply(m, skin.rest.tangent.xyz, 0.0), shape.handedness) * weight;
}

// Dual-quaternion skinning for any palette. Add the heaviest influence first.
void ossa_add_dual_quaternion(inout ossa_skin skin, ossa_matrix m, float weight) {
    ossa_shape shape = ossa_shape_of(m);
    vec4 q = ossa_quaternion_of(ossa_nearest_rotation(shape.unit));
    vec4 back = vec4(-q.xyz, q.w);
    vec3 normal = ossa_rotate(back, ossa_apply(shape.normal_matrix, skin.rest.normal, 0.0));
    vec3 tangent = ossa_rotate(back, ossa_apply(m, skin.rest.tangent.xyz, 0.0));
    skin.sum.normal += normal * weight;
    skin.sum.tangent += vec4(tangent, shape.handedness) * weight;

    skin.first = dot(skin.first, skin.first) > 0.0 ? skin.first : q;
    q *= dot(q, skin.first) < 0.0 ? -weight : weight;
    vec3 place = ossa_apply(m, skin.rest.position, 1.0);
    skin.real += q;
    skin.dual += vec4(q.w * place + cross(place, q.xyz), -dot(place, q.xyz));
}

// The weights need not have summed to one, as they do not once the lightest are left out. The
// normal and the tangent are of unit length.
ossa_vertex ossa_skin_end(ossa_skin skin) {
    ossa_vertex result = skin.sum;
    result.position /= max(skin.weight, 1e-30);
    vec4 real = skin.real, dual = skin.dual;
    if (dot(real, real) > 0.0) {
        result.position =
            (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz)) / dot(real, real);
        result.normal = ossa_rotate(normalize(real), result.normal);
        result.tangent.xyz = ossa_rotate(normalize(real), result.tangent.xyz);
    }
    result.normal = ossa_direction(result.normal, skin.rest.normal);
    result.tangent = vec4(ossa_direction(result.tangent.xyz, skin.rest.tangent.xyz),
                          result.tangent.w < 0.0 ? -skin.rest.tangent.w : skin.rest.tangent.w);
    return result;
}

#endif
