// For both passes. The vertices arrive skinned, so it only projects them.
#version 450

layout(set = 1, binding = 0) uniform View {
    mat3x4 camera; // to clip space, but for the division by depth
    mat3x4 light;  // to the shadow map's clip space
    mat3x4 placement;
    vec3 tint;
    bool shadow_pass;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 vertex_color;

layout(location = 0) out vec3 color;
layout(location = 1) out float facing;
layout(location = 2) out vec3 in_light;

const float NEAR = 0.05;

void main() {
    vec4 point = vec4(vec4(position, 1) * placement, 1);
    color = tint * vertex_color.rgb;
    facing = -dot(normal, normalize(light[2].xyz));
    in_light = point * light;
    vec3 seen = point * camera;
    gl_Position = shadow_pass ? vec4(in_light, 1) : vec4(seen.xy, seen.z - NEAR, seen.z);
}
