#version 330
#extension GL_GOOGLE_include_directive : require
#include "ossa/skinning.glsl"

layout(std140) uniform Palette {
    ossa_matrix palette[256];
};

in vec3 position, normal;
in vec4 tangent, weights;
in uvec4 slots;

void main() {
    ossa_skin skin = ossa_skin_begin(ossa_vertex(position, normal, tangent));
    for (int i = 0; i < 4; i++) {
        ossa_add_dual_quaternion(skin, palette[slots[i]], weights[i]);
    }
    gl_Position = vec4(ossa_skin_end(skin).position, 1.0);
}
