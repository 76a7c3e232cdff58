#version 460
#extension GL_GOOGLE_include_directive : require

#include "probe.glsl"

layout(location = 0) rayPayloadInEXT probe_hit hit;

void main() {
    hit = probe_hit(gl_HitTEXT, gl_InstanceCustomIndexEXT, gl_GeometryIndexEXT, gl_PrimitiveID);
}
