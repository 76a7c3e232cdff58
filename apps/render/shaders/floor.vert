#version 450
#extension GL_GOOGLE_include_directive : require
#include "stage.glsl"

layout(location = 0) out vec3 point;

const vec2 CORNERS[] = {{-1, -1}, {-1, 1}, {1, 1}, {-1, -1}, {1, 1}, {1, -1}};

void main() {
    vec2 corner = CORNERS[gl_VertexIndex] * FLOOR_RADIUS;
    point = vec3(corner.x, stage.floor_height, corner.y);
    gl_Position = stage.camera_projection * vec4(point, 1);
}
