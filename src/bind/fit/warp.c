// Closest points, iterated with a field that is smooth at first and ever more local.
#include "bind/fit/warp.h"

#define PIN_WEIGHT 60.0f // in points

static float area_of(const ossa_bind_mesh *mesh, size_t triangle) {
    const uint32_t *corners = mesh->indices + 3 * triangle;
    ossa_vec3 a = mesh->positions[corners[0]];
    return ossa_vec3_length(ossa_vec3_cross(ossa_vec3_sub(mesh->positions[corners[1]], a),
                                            ossa_vec3_sub(mesh->positions[corners[2]], a)));
}

void ossa_sample_surface(const ossa_bind_mesh *mesh, ossa_cloud *cloud) {
    double total = 0, passed = area_of(mesh, 0);
    cloud->box = ossa_bounds_empty();
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
        total += corner % 3 == 0 ? area_of(mesh, corner / 3) : 0;
        cloud->box = ossa_bounds_add_point(cloud->box, mesh->positions[mesh->indices[corner]]);
    }
    size_t triangle = 0;
    for (int p = 0; p < OSSA_CLOUD_SIZE; p++) {
        while (passed < total * (p + 0.5) / OSSA_CLOUD_SIZE &&
               triangle + 1 < mesh->triangle_count) {
            passed += area_of(mesh, ++triangle);
        }
        // Irrational steps spread the points that share a large triangle.
        const uint32_t *corners = mesh->indices + 3 * triangle;
        ossa_vec3 edge = ossa_vec3_lerp(mesh->positions[corners[1]], mesh->positions[corners[2]],
                                        fmodf(0.7548777f * (float)p, 1));
        cloud->points[p] = ossa_vec3_lerp(mesh->positions[corners[0]], edge,
                                          sqrtf(fmodf(0.5698403f * (float)p, 1)));
    }
}

static ossa_vec3 *moving_point(ossa_warp *warp, uint32_t index) {
    return index < OSSA_CLOUD_SIZE ? &warp->source.points[index]
                                   : &warp->riders[index - OSSA_CLOUD_SIZE].place;
}

void ossa_warp_boxes(ossa_warp *warp) {
    ossa_bounds from = warp->source.box, to = warp->target.box;
    ossa_vec3 a = ossa_vec3_sub(from.max, from.min), b = ossa_vec3_sub(to.max, to.min);
    ossa_vec3 stretch = {a.x > 0 ? b.x / a.x : 1, a.y > 0 ? b.y / a.y : 1, a.z > 0 ? b.z / a.z : 1};
    for (uint32_t i = 0; i < OSSA_CLOUD_SIZE + warp->rider_count; i++) {
        ossa_vec3 *point = moving_point(warp, i);
        *point = ossa_vec3_add(to.min, ossa_vec3_mul(ossa_vec3_sub(*point, from.min), stretch));
    }
    warp->source.box = to;
}

static ossa_vec3 nearest_in(const ossa_cloud *cloud, ossa_vec3 point) {
    float least = INFINITY;
    int best = 0;
    for (int p = 0; p < OSSA_CLOUD_SIZE; p++) {
        ossa_vec3 apart = ossa_vec3_sub(cloud->points[p], point);
        float squared = ossa_vec3_dot(apart, apart);
        best = squared < least ? p : best;
        least = squared < least ? squared : least;
    }
    return cloud->points[best];
}

float ossa_warp_measure(ossa_warp *warp) {
    float sum = 0;
    for (int p = 0; p < 2 * OSSA_CLOUD_SIZE; p++) {
        bool outward = p < OSSA_CLOUD_SIZE;
        ossa_vec3 own = (outward ? &warp->source : &warp->target)->points[p % OSSA_CLOUD_SIZE];
        ossa_vec3 other = nearest_in(outward ? &warp->target : &warp->source, own);
        warp->starts[p] = outward ? own : other;
        warp->gaps[p] = outward ? ossa_vec3_sub(other, own) : ossa_vec3_sub(own, other);
        sum += ossa_vec3_length(warp->gaps[p]);
    }
    return sum / (2 * OSSA_CLOUD_SIZE) / ossa_bounds_diagonal(warp->target.box);
}

static float falloff(ossa_vec3 a, ossa_vec3 b, float radius) {
    ossa_vec3 apart = ossa_vec3_sub(a, b);
    float left = 1 - ossa_vec3_dot(apart, apart) / (radius * radius);
    return left > 0 ? left * left : 0;
}

void ossa_warp_step(ossa_warp *warp, float radius) {
    // Pinned riders move last, so that all others see the same pins.
    for (int last = 0; last < 2; last++) {
        for (uint32_t i = 0; i < OSSA_CLOUD_SIZE + warp->rider_count; i++) {
            if ((i >= OSSA_CLOUD_SIZE && warp->riders[i - OSSA_CLOUD_SIZE].pinned) != last) {
                continue;
            }
            ossa_vec3 *point = moving_point(warp, i), sum = {0};
            float total = 1;
            for (int p = 0; p < 2 * OSSA_CLOUD_SIZE; p++) {
                float weight = falloff(warp->starts[p], *point, radius);
                sum = ossa_vec3_add_scaled(sum, warp->gaps[p], weight);
                total += weight;
            }
            for (const ossa_rider *rider = warp->riders; rider < warp->riders + warp->rider_count;
                 rider++) {
                float weight =
                    rider->pinned ? PIN_WEIGHT * falloff(rider->place, *point, radius) : 0;
                sum = ossa_vec3_add_scaled(sum, ossa_vec3_sub(rider->pin, rider->place), weight);
                total += weight;
            }
            *point = ossa_vec3_add_scaled(*point, sum, 1 / total);
        }
    }
}
