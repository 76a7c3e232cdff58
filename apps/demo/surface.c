#include "demo/surface.h"

bool demo_surface_allocate(demo_surface *surface, ossa_scene *scene) {
    size_t count = surface->vertex_count;
    *surface = (demo_surface){
        .positions = ossa_scene_alloc(scene, count, sizeof(ossa_vec3)),
        .normals = ossa_scene_alloc(scene, count, sizeof(ossa_vec3)),
        .colors = ossa_scene_alloc(scene, count, sizeof(ossa_vec4)),
        .slots = ossa_scene_alloc(scene, count, DEMO_INFLUENCES * sizeof(uint16_t)),
        .weights = ossa_scene_alloc(scene, count, DEMO_INFLUENCES * sizeof(float)),
        .indices = ossa_scene_alloc(scene, surface->triangle_count, 3 * sizeof(uint32_t)),
    };
    return surface->positions && surface->normals && surface->colors && surface->slots &&
           surface->weights && surface->indices;
}

ossa_scene_primitive demo_surface_primitive(const demo_surface *surface) {
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    primitive.vertex_count = surface->vertex_count;
    primitive.positions = surface->positions;
    primitive.normals = surface->normals;
    primitive.colors = surface->colors;
    primitive.influence_count = DEMO_INFLUENCES;
    primitive.slots = surface->slots;
    primitive.weights = surface->weights;
    primitive.triangle_count = surface->triangle_count;
    primitive.indices = surface->indices;
    return primitive;
}

// A cubic close to the sRGB curve, since powf differs between platforms.
static float to_linear(uint32_t byte) {
    float value = (float)(byte & 0xFF) / 255;
    return value * value * (0.7f + 0.3f * value);
}

ossa_vec3 demo_color(uint32_t srgb) {
    return ossa_vec3_make(to_linear(srgb >> 16), to_linear(srgb >> 8), to_linear(srgb));
}

demo_vertex demo_rigid_vertex(ossa_vec3 position, ossa_vec3 color, uint32_t joint) {
    return (demo_vertex){position, color, {(uint16_t)joint}, {1}};
}

static void add_vertex(demo_surface *surface, demo_vertex vertex) {
    uint32_t index = surface->vertex_count++;
    surface->positions[index] = vertex.position;
    surface->colors[index] = (ossa_vec4){vertex.color.x, vertex.color.y, vertex.color.z, 1};
    for (uint32_t i = 0; i < DEMO_INFLUENCES; i++) {
        surface->slots[index * DEMO_INFLUENCES + i] = vertex.slots[i];
        surface->weights[index * DEMO_INFLUENCES + i] = vertex.weights[i];
    }
}

// Triangles with no area, as at a pole, are left out.
static void add_triangle(demo_surface *surface, uint32_t a, uint32_t b, uint32_t c) {
    const ossa_vec3 *positions = surface->positions;
    ossa_vec3 area = ossa_vec3_cross(ossa_vec3_sub(positions[b], positions[a]),
                                     ossa_vec3_sub(positions[c], positions[a]));
    if (ossa_vec3_length(area) < 1e-8f) {
        return;
    }
    const uint32_t corners[] = {a, b, c};
    for (uint32_t i = 0; i < 3; i++) {
        surface->indices[surface->triangle_count * 3 + i] = corners[i];
        surface->normals[corners[i]] = ossa_vec3_add(surface->normals[corners[i]], area);
    }
    surface->triangle_count++;
}

// The vertices of a row that has shrunk to a point share one normal.
static void smooth_pole(demo_surface *surface, uint32_t first, uint32_t count) {
    ossa_vec3 sum = {0, 0, 0};
    for (uint32_t v = first; v < first + count; v++) {
        if (ossa_vec3_distance(surface->positions[v], surface->positions[first]) > 1e-5f) {
            return;
        }
        sum = ossa_vec3_add(sum, surface->normals[v]);
    }
    for (uint32_t v = first; v < first + count; v++) {
        surface->normals[v] = sum;
    }
}

void demo_add_grid(demo_surface *surface, const demo_grid *grid) {
    uint32_t first = surface->vertex_count;
    uint32_t stride = grid->closed ? grid->columns : grid->columns + 1;
    if (!surface->positions) {
        surface->vertex_count += stride * (grid->rows + 1);
        surface->triangle_count += 2 * grid->columns * grid->rows;
        return;
    }
    for (uint32_t row = 0; row <= grid->rows; row++) {
        for (uint32_t column = 0; column < stride; column++) {
            add_vertex(surface, grid->vertex_at(grid->shape, (float)column / (float)grid->columns,
                                                (float)row / (float)grid->rows));
        }
    }
    for (uint32_t row = 0; row < grid->rows; row++) {
        for (uint32_t column = 0; column < grid->columns; column++) {
            uint32_t here = first + row * stride + column;
            uint32_t next = column + 1 < stride ? here + 1 : here - column;
            add_triangle(surface, here, next, next + stride);
            add_triangle(surface, here, next + stride, here + stride);
        }
    }
    smooth_pole(surface, first, stride);
    smooth_pole(surface, first + grid->rows * stride, stride);
    for (uint32_t v = first; v < surface->vertex_count; v++) {
        surface->normals[v] = ossa_vec3_normalize(surface->normals[v], ossa_vec3_make(0, 0, 1));
    }
}
