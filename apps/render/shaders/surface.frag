#version 450
#extension GL_GOOGLE_include_directive : require
#include "stage.glsl"

#include "lighting.glsl"
#include "paint.glsl"
#include "shadow_map.glsl"

layout(location = 0) out vec4 pixel;

void main() {
    vec4 color = painted_color();
    vec3 light = color.rgb;
    if (!UNLIT) {
        vec3 to_eye = normalize(stage.eye.xyz - point);
        vec3 normal = dot(vertex_normal, vertex_normal) > 1e-12 ? normalize(vertex_normal) : to_eye;
        vec3 plane = normalize(cross(dFdy(point), dFdx(point)));
        if (TWO_SIDED && faces_away(normal, plane, gl_FrontFacing)) {
            normal = -normal;
        }
        float sunlit = SHADOWED ? sunlight(point, normal, 0.5 * stage.shadow_blur) : 1;
        light =
            shade(Surface(color.rgb, normal, paint.metallic, paint.roughness), to_eye, sunlit, 1);
    }
    if (is_cut_out(color.a)) {
        discard;
    }
    pixel = vec4(to_display(light), BLENDS ? color.a : 1);
}
