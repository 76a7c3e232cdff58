#version 450
#extension GL_GOOGLE_include_directive : require
#include "stage.glsl"

#include "lighting.glsl"
#include "shadow_map.glsl"

layout(location = 0) in vec3 point;
layout(location = 0) out vec4 pixel;

void main() {
    vec2 footprint = fwidth(point.xz);
    vec3 light = shade_floor(point.xz, footprint, sunlight(point, vec3(0), stage.shadow_blur), 1);
    pixel = vec4(mix(to_display(light), stage.backdrop.rgb, floor_haze(point.xz)), 1);
}
