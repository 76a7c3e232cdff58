#version 450

layout(set = 2, binding = 0) uniform sampler2DShadow shadow_map;

layout(location = 0) in vec3 color;
layout(location = 1) in float facing; // the cosine between the normal and the way to the light
layout(location = 2) in vec3 in_light;
layout(location = 0) out vec4 result;

void main() {
    vec2 texel = vec2(0.5, -0.5) * in_light.xy + 0.5;
    float lit = texture(shadow_map, vec3(texel, in_light.z - 0.002));
    result = vec4(color * (0.25 + 0.1 * facing + 0.7 * lit * max(facing, 0)), 1);
}
