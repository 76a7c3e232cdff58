#version 450
#extension GL_GOOGLE_include_directive : require
// Only for materials with alpha: the others cast shadows with no fragment shader.
#include "paint.glsl"

void main() {
    if (is_cut_out(painted_color().a)) {
        discard;
    }
}
