#version 450
#extension GL_GOOGLE_include_directive : require
#include "paint.glsl"

void main() {
    if (CUTS_OUT && is_cut_out(painted_color().a)) {
        discard;
    }
}
