#extension GL_EXT_ray_tracing : require

struct probe_hit {
    float distance;
    uint custom_index, geometry, triangle;
};
