// Morphs and skins from storage buffers, for both passes. geometry.c fills them.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "ossa/skinning.glsl"

struct Vertex {
    vec3 position;
    uint first_influence;
    vec3 normal;
    uint influence_count;
    vec3 color;
    uint last_delta;
};

struct Influence {
    uint slot;
    float weight;
};

struct Delta {
    vec3 position;
    uint curve;
    vec3 normal;
    uint previous;
};

// clang-format off
layout(set = 0, binding = 0) readonly buffer Vertices { Vertex vertices[]; };
layout(set = 0, binding = 1) readonly buffer Influences { Influence influences[]; };
layout(set = 0, binding = 2) readonly buffer Deltas { Delta deltas[]; };
layout(set = 0, binding = 3) readonly buffer Palette { ossa_matrix palette[]; };
layout(set = 0, binding = 4) readonly buffer Curves { float curves[]; };
// clang-format on

layout(set = 1, binding = 0) uniform View {
    ossa_matrix camera; // to clip space, but for the division by depth
    ossa_matrix light;  // to the shadow map's clip space
    bool dual_quaternions;
    bool shadow_pass;
};

layout(location = 0) out vec3 color;
layout(location = 1) out float facing;
layout(location = 2) out vec3 in_light;

const uint NONE = 0xFFFFFFFFu;
const float NEAR = 0.05;

void main() {
    Vertex rest = vertices[gl_VertexIndex];
    ossa_vertex vertex = ossa_vertex(rest.position, rest.normal, vec4(1, 0, 0, 1));
    for (uint i = rest.last_delta; i != NONE; i = deltas[i].previous) {
        Delta delta = deltas[i];
        ossa_add_morph(vertex, delta.position, delta.normal, vec3(0), curves[delta.curve]);
    }
    ossa_skin skin = ossa_skin_begin(vertex);
    for (uint i = 0; i < rest.influence_count; i++) {
        Influence influence = influences[rest.first_influence + i];
        if (dual_quaternions) {
            ossa_add_dual_quaternion(skin, palette[influence.slot], influence.weight);
        } else {
            ossa_add_linear(skin, palette[influence.slot], influence.weight);
        }
    }
    vertex = ossa_skin_end(skin);

    color = rest.color;
    facing = -dot(vertex.normal, normalize(light.z.xyz));
    in_light = ossa_apply(light, vertex.position, 1);
    vec3 seen = ossa_apply(camera, vertex.position, 1);
    gl_Position = shadow_pass ? vec4(in_light, 1) : vec4(seen.xy, seen.z - NEAR, seen.z);
}
