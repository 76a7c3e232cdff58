// Generates tangents from texture coordinates, without splitting any vertex.
#include "author/bake/mesh.h"

// The directions on the surface in which u grows, and in which the image goes up.
typedef struct texture_axes {
    ossa_vec3 right, up;
} texture_axes;

static const ossa_vec3 none = {0, 0, 0};

// The triangle's axes, each as long as twice its area, so that slivers count for little.
static texture_axes triangle_axes(const ossa_scene_primitive *primitive, const uint32_t *corners) {
    const ossa_vec3 *positions = primitive->positions;
    ossa_vec3 first = ossa_vec3_sub(positions[corners[1]], positions[corners[0]]);
    ossa_vec3 second = ossa_vec3_sub(positions[corners[2]], positions[corners[0]]);
    ossa_vec2 a = primitive->uvs[corners[0]], b = primitive->uvs[corners[1]],
              c = primitive->uvs[corners[2]];
    float u1 = b.x - a.x, u2 = c.x - a.x;
    float v1 = a.y - b.y, v2 = a.y - c.y; // glTF's v grows downward
    float texture_area = u1 * v2 - u2 * v1;
    if (texture_area == 0) {
        return (texture_axes){none, none};
    }
    float area = ossa_vec3_length(ossa_vec3_cross(first, second));
    float length = texture_area < 0 ? -area : area;
    ossa_vec3 right = ossa_vec3_add_scaled(ossa_vec3_scale(first, v2), second, -v1);
    ossa_vec3 up = ossa_vec3_add_scaled(ossa_vec3_scale(second, u1), first, -u2);
    return (texture_axes){ossa_vec3_scale(ossa_vec3_normalize(right, none), length),
                          ossa_vec3_scale(ossa_vec3_normalize(up, none), length)};
}

static ossa_vec4 fit_to_normal(texture_axes axes, ossa_vec3 normal) {
    ossa_vec3 across = ossa_vec3_cross(normal, ossa_vec3_normalize(axes.right, none));
    ossa_vec3 tangent =
        ossa_vec3_normalize(ossa_vec3_cross(across, normal), ossa_vec3_perpendicular(normal));
    bool mirrored = ossa_vec3_dot(ossa_vec3_cross(normal, tangent), axes.up) < 0;
    return (ossa_vec4){tangent.x, tangent.y, tangent.z, mirrored ? -1.0f : 1.0f};
}

const ossa_vec4 *ossa_generate_tangents(const ossa_scene_primitive *primitive, ossa_arena *arena) {
    texture_axes *sums = OSSA_ARENA_NEW(arena, texture_axes, primitive->vertex_count);
    ossa_vec4 *tangents = OSSA_ARENA_NEW(arena, ossa_vec4, primitive->vertex_count);
    if (arena->failed) {
        return NULL;
    }
    for (size_t triangle = 0; primitive->uvs && triangle < primitive->triangle_count; triangle++) {
        const uint32_t *corners = &primitive->indices[triangle * 3];
        texture_axes axes = triangle_axes(primitive, corners);
        for (int corner = 0; corner < 3; corner++) {
            texture_axes *sum = &sums[corners[corner]];
            sum->right = ossa_vec3_add(sum->right, axes.right);
            sum->up = ossa_vec3_add(sum->up, axes.up);
        }
    }
    for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        tangents[vertex] = fit_to_normal(sums[vertex], primitive->normals[vertex]);
    }
    return tangents;
}
