#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
#include "hit.glsl"

layout(location = 0) rayPayloadInEXT Hit hit;
hitAttributeEXT vec2 barycentrics;

void main() {
    hit.distance = gl_HitTEXT;
    hit.character = gl_InstanceCustomIndexEXT;
    hit.mesh = gl_GeometryIndexEXT;
    hit.triangle = gl_PrimitiveID;
    hit.barycentrics = barycentrics;
}
