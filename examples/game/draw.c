#include "draw.h"

#include <stdio.h>

static const float pixels_per_metre = 110;
static const ossa_vec2 origin = {60, PICTURE_HEIGHT - 45};

// The camera looks along +X. The result's z grows toward it, and is positive.
static ossa_vec3 project(ossa_vec3 point) {
    return ossa_vec3_make(origin.x + point.z * pixels_per_metre,
                          origin.y - point.y * pixels_per_metre, 100 - point.x);
}

static float area(ossa_vec3 a, ossa_vec3 b, ossa_vec3 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static void fill(picture *image, ossa_vec3 a, ossa_vec3 b, ossa_vec3 c, uint8_t shade) {
    ossa_vec3 low = ossa_vec3_min(a, ossa_vec3_min(b, c));
    ossa_vec3 high = ossa_vec3_max(a, ossa_vec3_max(b, c));
    int right = (int)ossa_clamp(high.x, 0, PICTURE_WIDTH - 1);
    int bottom = (int)ossa_clamp(high.y, 0, PICTURE_HEIGHT - 1);
    for (int y = (int)ossa_clamp(low.y, 0, PICTURE_HEIGHT); y <= bottom; y++) {
        for (int x = (int)ossa_clamp(low.x, 0, PICTURE_WIDTH); x <= right; x++) {
            ossa_vec3 p = {(float)x, (float)y, 0};
            float u = area(p, b, c) / area(a, b, c), v = area(a, p, c) / area(a, b, c);
            float nearness = u * a.z + v * b.z + (1 - u - v) * c.z;
            if (u >= 0 && v >= 0 && u + v <= 1 && nearness > image->nearness[y][x]) {
                image->nearness[y][x] = nearness;
                image->shades[y][x] = shade;
            }
        }
    }
}

void draw_triangles(picture *image, const ossa_vec3 *positions, const uint32_t *indices,
                    uint32_t triangle_count) {
    const ossa_vec3 light = {-0.6f, 0.64f, 0.48f};
    for (const uint32_t *i = indices; i < indices + 3 * triangle_count; i += 3) {
        ossa_vec3 a = positions[i[0]], b = positions[i[1]], c = positions[i[2]];
        ossa_vec3 normal = ossa_vec3_cross(ossa_vec3_sub(b, a), ossa_vec3_sub(c, a));
        float lit = ossa_clamp(ossa_vec3_dot(ossa_vec3_normalize(normal, light), light), 0, 1);
        fill(image, project(a), project(b), project(c), (uint8_t)(90 + 165 * lit));
    }
}

void draw_ground(picture *image, float (*height_at)(float z)) {
    for (int x = 0; x < PICTURE_WIDTH; x++) {
        float top =
            origin.y - height_at(((float)x - origin.x) / pixels_per_metre) * pixels_per_metre;
        for (int y = (int)ossa_clamp(top, 0, PICTURE_HEIGHT); y < PICTURE_HEIGHT; y++) {
            image->shades[y][x] = 60;
        }
    }
}

bool save_picture(const picture *image, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) {
        return false;
    }
    fprintf(file, "P5 %d %d 255\n", PICTURE_WIDTH, PICTURE_HEIGHT);
    bool written = fwrite(image->shades, sizeof image->shades, 1, file) == 1;
    return fclose(file) == 0 && written;
}
