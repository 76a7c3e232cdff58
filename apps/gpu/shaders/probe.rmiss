#version 460
#extension GL_GOOGLE_include_directive : require

#include "probe.glsl"

layout(location = 0) rayPayloadInEXT probe_hit hit;

void main() {
    hit = probe_hit(1, ~0U, ~0U, ~0U);
}
