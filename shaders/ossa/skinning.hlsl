// Morphing and skinning in an HLSL shader. The functions are those of skinning.glsl, which must lie
// beside this file, with float3 and float4 for vec3 and vec4.
#ifndef OSSA_SKINNING_HLSL
#define OSSA_SKINNING_HLSL

#define vec3 float3
#define vec4 float4
#include "skinning.glsl"
#undef vec3
#undef vec4

#endif
