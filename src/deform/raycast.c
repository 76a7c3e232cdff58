// Ray casts. Vertices are projected along the ray onto a plane, where the ray is the origin. Each
// is projected the same way for all of its triangles, so no ray slips between two of them.
#include "asset/mesh.h"
#include "base/check.h"
#include "base/memory.h"
#include "base/options.h"
#include <ossa/raycast.h>

typedef struct ray_frame {
    ossa_vec3 origin, right, up, forward;
} ray_frame;

typedef struct caster {
    const ossa_model *model;
    ray_frame ray;
    const uint8_t *positions; // of the mesh at hand
    size_t stride;
    uint8_t *sides; // for each of its vertices
    ossa_ray_hit nearest;
} caster;

void ossa_raycast_fill_defaults(ossa_raycast_job *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_raycast_job, position_stride, options, size, .mesh = OSSA_NONE,
                      .max_distance = INFINITY);
}

static uint32_t most_vertices(const ossa_model *model, ossa_mesh_range range) {
    uint32_t most = 0;
    for (uint32_t i = range.first; i < range.end; i++) {
        most = ossa_max_u32(most, ossa_geometry_of(model, ossa_find_mesh(model, i))->vertex_count);
    }
    return most;
}

size_t ossa_raycast_scratch_size(const ossa_model *model) {
    uint32_t count = most_vertices(model, ossa_choose_meshes(model, OSSA_NONE));
    return OSSA_CACHE_LINE + ossa_scratch_size(count, 1) +
           ossa_scratch_size(count, sizeof(ossa_vec3)) + ossa_deform_scratch_size(model);
}

static inline ossa_vec3 position_of(const caster *cast, size_t vertex) {
    return *(const ossa_vec3 *)(cast->positions + vertex * cast->stride);
}

// The ray runs along z.
static inline ossa_vec3 project(const ray_frame *ray, ossa_vec3 point) {
    ossa_vec3 offset = ossa_vec3_sub(point, ray->origin);
    return ossa_vec3_make(ossa_vec3_dot(offset, ray->right), ossa_vec3_dot(offset, ray->up),
                          ossa_vec3_dot(offset, ray->forward));
}

// One bit for each side of the ray. It misses a triangle whose corners all share a bit.
static void mark_sides(const caster *cast, uint32_t vertex_count) {
    caster local = *cast; // or each byte that is written could alias it
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        ossa_vec3 p = project(&local.ray, position_of(&local, vertex));
        local.sides[vertex] =
            (uint8_t)((p.x < 0) | (p.x > 0) << 1 | (p.y < 0) << 2 | (p.y > 0) << 3);
    }
}

// Twice the signed area between the ray and an edge. Products of floats are exact in double
// precision, so its sign is too.
static double edge_area(ossa_vec3 from, ossa_vec3 to) {
    return (double)from.x * to.y - (double)from.y * to.x;
}

static void test_triangle(caster *cast, uint32_t mesh, uint32_t triangle, const uint32_t *corners) {
    ossa_vec3 first = position_of(cast, corners[0]), second = position_of(cast, corners[1]),
              third = position_of(cast, corners[2]);
    ossa_vec3 a = project(&cast->ray, first), b = project(&cast->ray, second),
              c = project(&cast->ray, third);
    double u = edge_area(b, c), v = edge_area(c, a), w = edge_area(a, b), area = u + v + w;
    bool inside = (u >= 0 && v >= 0 && w >= 0) || (u <= 0 && v <= 0 && w <= 0);
    if (!inside || area == 0) {
        return;
    }
    float distance = (float)((u * a.z + v * b.z + w * c.z) / area);
    if (!(distance >= 0 && distance <= cast->nearest.distance)) {
        return;
    }
    ossa_vec3 shares = {(float)(u / area), (float)(v / area), (float)(w / area)};
    ossa_vec3 to_second = ossa_vec3_sub(second, first), to_third = ossa_vec3_sub(third, first);
    ossa_vec3 normal = ossa_vec3_normalize(ossa_vec3_cross(to_second, to_third), cast->ray.forward);
    bool faces_away = ossa_vec3_dot(normal, cast->ray.forward) > 0;
    cast->nearest = (ossa_ray_hit){
        .distance = distance,
        .point = ossa_vec3_add_scaled(ossa_vec3_add_scaled(first, to_second, shares.y), to_third,
                                      shares.z),
        .normal = ossa_vec3_scale(normal, faces_away ? -1.0f : 1.0f),
        .mesh = mesh,
        .triangle = triangle,
        .barycentrics = shares,
    };
}

static void test_mesh(caster *cast, uint32_t mesh) {
    ossa_mesh_info info = ossa_model_mesh(cast->model, mesh);
    mark_sides(cast, info.vertex_count);
    const uint8_t *sides = cast->sides;
    for (uint32_t triangle = 0; triangle < info.triangle_count; triangle++) {
        const uint32_t *corners = info.indices + (size_t)triangle * 3;
        if ((sides[corners[0]] & sides[corners[1]] & sides[corners[2]]) == 0) {
            test_triangle(cast, mesh, triangle, corners);
        }
    }
}

// Narrows the stretch of the ray from `enter` to `leave` to where it lies between two planes.
static void clip_to_slab(float origin, float direction, float low, float high, double *enter,
                         double *leave) {
    if (direction == 0) {
        *leave = origin >= low && origin <= high ? *leave : -1;
        return;
    }
    double to_near = ((double)(direction > 0 ? low : high) - origin) / direction;
    double to_far = ((double)(direction > 0 ? high : low) - origin) / direction;
    *enter = to_near > *enter ? to_near : *enter;
    *leave = to_far < *leave ? to_far : *leave;
}

static bool meets_box(const caster *cast, ossa_bounds box) {
    ossa_vec3 origin = cast->ray.origin, forward = cast->ray.forward;
    double enter = 0, leave = cast->nearest.distance;
    clip_to_slab(origin.x, forward.x, box.min.x, box.max.x, &enter, &leave);
    clip_to_slab(origin.y, forward.y, box.min.y, box.max.y, &enter, &leave);
    clip_to_slab(origin.z, forward.z, box.min.z, box.max.z, &enter, &leave);
    return enter <= leave;
}

static void test_posed_meshes(const ossa_context *context, caster *cast,
                              const ossa_raycast_job *job, ossa_vec3 *positions, void *scratch) {
    ossa_deform_job deform = ossa_deform_defaults();
    deform.palette = job->palette;
    deform.curves = job->curves;
    deform.skinning = job->skinning;
    deform.positions.data = positions;
    cast->positions = (const uint8_t *)positions;
    cast->stride = sizeof *positions;
    ossa_mesh_range range = ossa_choose_meshes(cast->model, job->mesh);
    for (deform.mesh = range.first; deform.mesh < range.end; deform.mesh++) {
        if (meets_box(cast, ossa_deformed_bounds(cast->model, deform.mesh, job->palette,
                                                 job->curves, job->skinning))) {
            ossa_deform(context, cast->model, &deform, scratch);
            test_mesh(cast, deform.mesh);
        }
    }
}

static void test_deformed_meshes(caster *cast, const ossa_raycast_job *job) {
    cast->positions = job->positions;
    cast->stride = job->position_stride ? job->position_stride : sizeof(ossa_vec3);
    ossa_mesh_range range = ossa_choose_meshes(cast->model, job->mesh);
    for (uint32_t mesh = range.first; mesh < range.end; mesh++) {
        test_mesh(cast, mesh);
        cast->positions += ossa_model_mesh(cast->model, mesh).vertex_count * cast->stride;
    }
}

// Merges the sorted slots of the three corners' blocks, and keeps the heaviest.
static uint32_t dominant_joint(const ossa_model *model, const ossa_ray_hit *hit) {
    const ossa_baked_mesh *mesh = ossa_find_mesh(model, hit->mesh);
    const ossa_baked_geometry *geometry = ossa_geometry_of(model, mesh);
    const uint32_t *starts = OSSA_MESH_DATA(model, uint32_t, geometry->block_starts);
    const uint16_t *slots = OSSA_MESH_DATA(model, uint16_t, geometry->slots);
    const ossa_float_block *weights = OSSA_MESH_DATA(model, ossa_float_block, geometry->weights);
    const uint32_t *corners =
        OSSA_MESH_DATA(model, uint32_t, geometry->indices) + (size_t)hit->triangle * 3;
    const float shares[] = {hit->barycentrics.x, hit->barycentrics.y, hit->barycentrics.z};
    uint32_t next[3], end[3];
    for (int i = 0; i < 3; i++) {
        next[i] = starts[corners[i] / OSSA_BLOCK_VERTICES];
        end[i] = starts[corners[i] / OSSA_BLOCK_VERTICES + 1];
    }
    ossa_influence best = {slots[next[0]], 0};
    while (next[0] < end[0] || next[1] < end[1] || next[2] < end[2]) {
        ossa_influence sum = {OSSA_NONE, 0};
        for (int i = 0; i < 3; i++) {
            sum.slot = next[i] < end[i] ? ossa_min_u32(sum.slot, slots[next[i]]) : sum.slot;
        }
        for (int i = 0; i < 3; i++) {
            if (next[i] < end[i] && slots[next[i]] == sum.slot) {
                sum.weight += shares[i] * weights[next[i]++].of[corners[i] % OSSA_BLOCK_VERTICES];
            }
        }
        best = sum.weight > best.weight ? sum : best;
    }
    return ossa_model_skin(model, mesh->skin).joints[best.slot];
}

bool ossa_raycast(const ossa_context *context, const ossa_model *model, const ossa_raycast_job *job,
                  ossa_ray_hit *hit, void *scratch) {
    OSSA_CHECK_SCRATCH(scratch, ossa_raycast_scratch_size(model));
    ossa_raycast_job full = ossa_raycast_defaults();
    bool usable = ossa_read_options(job, &full, sizeof full, NULL) == OSSA_OK;
    OSSA_CHECK(usable, "a job must start from ossa_raycast_defaults()");
    if (!usable) {
        return false;
    }
    OSSA_CHECK_INDEX("mesh", full.mesh, ossa_model_mesh_count(model));
    ossa_vec3 forward = ossa_vec3_normalize(full.direction, (ossa_vec3){0, 0, 0});
    if (ossa_vec3_is_zero(forward)) {
        return false;
    }
    ossa_vec3 right = ossa_vec3_perpendicular(forward);
    caster cast = {.model = model,
                   .ray = {full.origin, right, ossa_vec3_cross(forward, right), forward},
                   .nearest = {.distance = full.max_distance, .mesh = OSSA_NONE}};
    uint32_t vertex_count = most_vertices(model, ossa_choose_meshes(model, full.mesh));
    cast.sides = ossa_scratch_take(&scratch, vertex_count, 1);
    if (full.positions) {
        test_deformed_meshes(&cast, &full);
    } else if (full.palette) {
        ossa_vec3 *positions = ossa_scratch_take(&scratch, vertex_count, sizeof(ossa_vec3));
        test_posed_meshes(context, &cast, &full, positions, scratch);
    }
    if (cast.nearest.mesh == OSSA_NONE) {
        return false;
    }
    *hit = cast.nearest;
    hit->joint = dominant_joint(model, hit);
    return true;
}
