#version 450
// Looks along a gpu_probe_grid whose three vectors are at right angles. It does no skinning.

// clang-format off
layout(push_constant) uniform Grid { vec3 corner, across, up, direction; };
layout(location = 0) in vec3 position;
// clang-format on

float along(vec3 axis) {
    return dot(position - corner, axis) / dot(axis, axis);
}

void main() {
    gl_Position = vec4(2 * along(across) - 1, 2 * along(up) - 1, along(direction), 1);
}
