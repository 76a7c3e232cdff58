layout(set = 0, binding = 0) uniform sampler2DShadow shadow_map;

const int TAP_COUNT = 16;

// Taps lie on a spiral, from its middle outward.
float tap(vec3 center, int index, float blur) {
    float angle = index * GOLDEN_ANGLE;
    vec2 offset = blur * sqrt((index + 0.5) / TAP_COUNT) * vec2(cos(angle), sin(angle));
    return textureLod(shadow_map, vec3(center.xy + offset, center.z), 0);
}

// The share of the key light that reaches a point, with an edge `blur` wide. The point first moves
// off its surface by as much, so that the taps do not meet the surface itself.
float sunlight(vec3 point, vec3 normal, float blur) {
    vec3 seen = (stage.light_projection * vec4(point + normal * 2.6 * blur, 1)).xyz;
    vec3 center = vec3(0.5 + 0.5 * seen.xy, min(seen.z - 0.0005, 1));

    // Most points are far from any edge, which the innermost and outermost taps show.
    float sum = tap(center, 0, blur) + tap(center, 13, blur) + tap(center, 14, blur) +
                tap(center, 15, blur);
    int count = 4;
    for (bool at_edge = sum > 0 && sum < 4; at_edge && count < TAP_COUNT; count++) {
        sum += tap(center, count - 3, blur);
    }
    return sum / count;
}
