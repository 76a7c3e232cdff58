// The camera, the light and the floor; see render_stage in renderer.h.
layout(set = 0, binding = 1, row_major) uniform Stage {
    mat4 camera_projection;
    mat4 light_projection;
    vec4 origin;
    vec4 eye;
    vec4 right;
    vec4 up;
    vec4 forward;
    vec4 to_light;
    vec4 backdrop;
    vec2 tile_offset;
    float tile_size;
    float floor_height;
    float shadow_blur;
    float subject_size;
    bool has_floor;
}
stage;

// The floor has faded into the backdrop this far from the focus.
const float FLOOR_RADIUS = 7;

vec3 to_stage(vec3 world) {
    return (world - stage.origin.xyz) / stage.origin.w;
}
