#version 450
// Copies the ray tracer's colour and depth.

layout(set = 1, binding = 0) uniform sampler2D traced; // the first of four
layout(location = 0) out vec4 pixel;

void main() {
    vec4 texel = texelFetch(traced, ivec2(gl_FragCoord.xy), 0);
    pixel = vec4(texel.rgb, 1);
    gl_FragDepth = texel.a;
}
