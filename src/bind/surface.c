#include "bind/surface.h"

// Bones and bodies further away than this many mesh lengths are drawn in, to keep squares finite.
#define FURTHEST 1e4

static float unit_coordinate(const ossa_unit_frame *frame, float value, int axis) {
    return (float)fmax(-FURTHEST, fmin((value - frame->center[axis]) * frame->scale, FURTHEST));
}

ossa_vec3 ossa_to_unit(const ossa_unit_frame *frame, ossa_vec3 point) {
    return (ossa_vec3){unit_coordinate(frame, point.x, 0), unit_coordinate(frame, point.y, 1),
                       unit_coordinate(frame, point.z, 2)};
}

ossa_vec3 ossa_from_unit(const ossa_unit_frame *frame, ossa_vec3 point) {
    return (ossa_vec3){(float)(point.x / frame->scale + frame->center[0]),
                       (float)(point.y / frame->scale + frame->center[1]),
                       (float)(point.z / frame->scale + frame->center[2])};
}

static ossa_unit_frame fit_frame(const ossa_bind_mesh *mesh) {
    ossa_bounds box = ossa_bounds_empty();
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        box = ossa_bounds_add_point(box, mesh->positions[v]);
    }
    ossa_unit_frame frame = {{0}, 1};
    double longest = 0;
    for (int axis = 0; axis < 3 && mesh->vertex_count > 0; axis++) {
        double low = ossa_coordinate(box.min, axis), high = ossa_coordinate(box.max, axis);
        frame.center[axis] = (low + high) / 2;
        longest = fmax(longest, high - low);
    }
    frame.scale = longest > 0 ? 1 / longest : 1;
    return frame;
}

static ossa_result check_mesh(const ossa_bind_mesh *mesh, const char *name, ossa_report *report) {
    if (!mesh || (mesh->vertex_count > 0 && !mesh->positions) ||
        (mesh->triangle_count > 0 && !mesh->indices)) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "%s: an array is missing", name);
    }
    if (mesh->vertex_count > OSSA_BIND_MAX_ELEMENTS ||
        mesh->triangle_count > OSSA_BIND_MAX_ELEMENTS) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "%s: more than %u vertices or triangles", name,
                         OSSA_BIND_MAX_ELEMENTS);
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (!ossa_is_finite_point(mesh->positions[v])) {
            return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "%s.positions[%u] is not finite", name,
                             v);
        }
    }
    for (uint32_t i = 0; i < mesh->triangle_count * 3; i++) {
        if (mesh->indices[i] >= mesh->vertex_count) {
            return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                             "%s.indices[%u] is %u, but there are %u vertices", name, i,
                             mesh->indices[i], mesh->vertex_count);
        }
    }
    return OSSA_OK;
}

static void keep_proper_triangles(const ossa_bind_mesh *mesh, ossa_surface *surface) {
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        uint32_t *kept = &surface->indices[surface->triangle_count * 3];
        for (uint32_t corner = 0; corner < 3; corner++) {
            kept[corner] = surface->welded[mesh->indices[t * 3 + corner]];
        }
        surface->triangle_count += kept[0] != kept[1] && kept[1] != kept[2] && kept[2] != kept[0];
    }
}

static uint32_t find_root(uint32_t *links, uint32_t vertex) {
    while (links[vertex] != vertex) {
        links[vertex] = links[links[vertex]];
        vertex = links[vertex];
    }
    return vertex;
}

// Writes each vertex's part. Links only ever lead downward, so one ascending pass numbers them.
static void label_parts(ossa_surface *surface, uint32_t *labels) {
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        labels[v] = v;
    }
    for (uint32_t i = 0; i < surface->triangle_count * 3; i++) {
        uint32_t a = find_root(labels, surface->indices[i - i % 3]);
        uint32_t b = find_root(labels, surface->indices[i]);
        labels[ossa_max_u32(a, b)] = ossa_min_u32(a, b);
    }
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        labels[v] = labels[v] == v ? surface->part_count++ : labels[labels[v]];
    }
}

// Turns `labels` from each vertex's part into its place in an order that keeps parts together.
static void sort_by_part(ossa_surface *surface, uint32_t *labels) {
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        surface->parts[labels[v]].vertex_count++;
    }
    for (uint32_t p = 0, first = 0; p < surface->part_count; p++) {
        surface->parts[p].first_vertex = first;
        first += surface->parts[p].vertex_count;
        surface->parts[p].vertex_count = 0;
    }
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        ossa_part *part = &surface->parts[labels[v]];
        uint32_t place = part->first_vertex + part->vertex_count++;
        surface->part_of[place] = labels[v];
        labels[v] = place;
    }
    for (uint32_t i = 0; i < surface->triangle_count * 3; i++) {
        surface->indices[i] = labels[surface->indices[i]];
    }
}

// Turns over the parts that clearly enclose a negative volume, as mirrored copies often do.
static ossa_result face_outward(ossa_bind_job *job, ossa_surface *surface) {
    struct volume {
        ossa_vec3 center;
        double signed_sum, unsigned_sum;
    } *volumes = OSSA_ARENA_NEW(&job->arena, struct volume, surface->part_count);
    if (!volumes) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        uint32_t part = surface->part_of[v];
        volumes[part].center = ossa_vec3_add_scaled(volumes[part].center, surface->positions[v],
                                                    1 / (float)surface->parts[part].vertex_count);
    }
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        struct volume *volume = &volumes[ossa_part_of_triangle(surface, t)];
        ossa_vec3 arm = ossa_vec3_sub(surface->positions[surface->indices[t * 3]], volume->center);
        ossa_vec3 normal = ossa_face_normal(surface, t);
        volume->signed_sum += ossa_vec3_dot(arm, normal);
        volume->unsigned_sum += ossa_vec3_length(arm) * ossa_vec3_length(normal);
    }
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        const struct volume *volume = &volumes[ossa_part_of_triangle(surface, t)];
        if (volume->signed_sum < -0.01 * volume->unsigned_sum) {
            uint32_t *corners = &surface->indices[t * 3], second = corners[1];
            corners[1] = corners[2];
            corners[2] = second;
        }
    }
    return OSSA_OK;
}

// Normals are weighted by angle, so that they do not depend on how faces were cut into triangles.
static void measure(ossa_surface *surface) {
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        const uint32_t *corners = &surface->indices[t * 3];
        ossa_vec3 normal = ossa_face_normal(surface, t);
        float twice_area = ossa_vec3_length(normal);
        ossa_part *part = &surface->parts[ossa_part_of_triangle(surface, t)];
        part->triangle_count++;
        part->area += twice_area / 2;
        for (uint32_t i = 0; i < 3 && twice_area > 0; i++) {
            uint32_t v = corners[i];
            float angle = atan2f(twice_area, ossa_corner_dot(surface, t, i));
            surface->normals[v] =
                ossa_vec3_add_scaled(surface->normals[v], normal, angle / twice_area);
            surface->areas[v] += twice_area / 6;
        }
    }
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        float length = ossa_vec3_length(surface->normals[v]);
        surface->normals[v] = ossa_vec3_scale(surface->normals[v], length > 0.01f ? 1 / length : 0);
    }
}

ossa_result ossa_surface_build(ossa_bind_job *job, const ossa_bind_mesh *mesh, const char *name,
                               const ossa_unit_frame *frame, ossa_surface *surface) {
    OSSA_TRY(check_mesh(mesh, name, job->report));
    ossa_arena *arena = &job->arena;
    *surface = (ossa_surface){.frame = frame ? *frame : fit_frame(mesh)};
    surface->positions = OSSA_ARENA_NEW(arena, ossa_vec3, mesh->vertex_count);
    surface->welded = OSSA_ARENA_NEW(arena, uint32_t, mesh->vertex_count);
    surface->indices = OSSA_ARENA_NEW(arena, uint32_t, (size_t)mesh->triangle_count * 3);
    uint32_t *labels = OSSA_ARENA_NEW(arena, uint32_t, mesh->vertex_count);
    if (arena->failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        surface->positions[v] = ossa_to_unit(&surface->frame, mesh->positions[v]);
    }
    OSSA_TRY(ossa_weld_points(job, surface->positions, mesh->vertex_count, surface->welded,
                              &surface->vertex_count));
    keep_proper_triangles(mesh, surface);
    label_parts(surface, labels);

    surface->parts = OSSA_ARENA_NEW(arena, ossa_part, surface->part_count);
    surface->part_of = OSSA_ARENA_NEW(arena, uint32_t, surface->vertex_count);
    surface->normals = OSSA_ARENA_NEW(arena, ossa_vec3, surface->vertex_count);
    surface->areas = OSSA_ARENA_NEW(arena, float, surface->vertex_count);
    if (arena->failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    sort_by_part(surface, labels);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        surface->welded[v] = labels[surface->welded[v]];
        surface->positions[surface->welded[v]] = ossa_to_unit(&surface->frame, mesh->positions[v]);
    }
    OSSA_TRY(face_outward(job, surface));
    measure(surface);
    return OSSA_OK;
}
