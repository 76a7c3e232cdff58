layout(set = 0, binding = 0) uniform sampler2DShadow shadow_map;

// The share of the key light that reaches a point, from a spiral of taps `blur` wide. The point
// first moves off its surface by as much, so that the taps do not meet the surface itself.
float sunlight(vec3 point, vec3 normal, float blur) {
    const int taps = 16;
    vec3 seen = (stage.light_projection * vec4(point + normal * 2.6 * blur, 1)).xyz;
    if (max(abs(seen.x), abs(seen.y)) > 1) {
        return 1;
    }
    float depth = min(seen.z - 0.0005, 1);
    float sum = 0;
    for (int i = 0; i < taps; i++) {
        vec2 offset = sqrt((i + 0.5) / taps) * vec2(cos(i * GOLDEN_ANGLE), sin(i * GOLDEN_ANGLE));
        sum += textureLod(shadow_map, vec3(0.5 + 0.5 * seen.xy + offset * blur, depth), 0);
    }
    return sum / taps;
}
