#include "bind/grid.h"

// A surface cell also notes which ways its triangles face.
#define FACES_DOWN(axis) (2U << 2 * (axis))
#define FACES_UP(axis) (4U << 2 * (axis))

// What an axis says of an empty cell. They are summed, two bits each.
enum { VOTE_ENCLOSED = 1, VOTE_BEHIND_A_FACE = 4 };

enum { MARGIN = 2 };

static void lay_out(const ossa_surface *surface, uint32_t resolution, ossa_grid *grid) {
    ossa_bounds box = ossa_bounds_add_point(ossa_bounds_empty(), (ossa_vec3){0});
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        box = ossa_bounds_add_point(box, surface->positions[v]);
    }
    // Flat and thin meshes count as this thick, which bounds the cells along their length.
    ossa_vec3 size = ossa_vec3_sub(box.max, box.min);
    ossa_vec3 padded = ossa_vec3_max(size, (ossa_vec3){0.1f, 0.1f, 0.1f});
    // An odd fraction keeps the round coordinates of a model off the cells' walls.
    grid->cell_size = cbrtf(padded.x * padded.y * padded.z) / ((float)resolution + 0.2371f);
    grid->cell_count = 1;
    float corner[3];
    for (int axis = 0; axis < 3; axis++) {
        // The same number on each side of the middle cell, so that mirror images match.
        uint32_t half = (uint32_t)(ossa_coordinate(size, axis) / 2 / grid->cell_size) + 1 + MARGIN;
        corner[axis] = -(float)half * grid->cell_size;
        grid->counts[axis] = 2 * half + 1;
        grid->strides[axis] = grid->cell_count;
        grid->cell_count *= grid->counts[axis];
    }
    grid->origin = (ossa_vec3){corner[0], corner[1], corner[2]};
}

uint32_t ossa_grid_cell(const ossa_grid *grid, ossa_vec3 point) {
    ossa_vec3 place = ossa_grid_place(grid, point);
    uint32_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        float last = (float)(grid->counts[axis] - 1);
        cell += (uint32_t)ossa_clamp(ossa_coordinate(place, axis) + 0.5f, 0, last) *
                grid->strides[axis];
    }
    return cell;
}

static uint32_t steps_between(const ossa_grid *grid, ossa_vec3 a, ossa_vec3 b) {
    return 1 + (uint32_t)(2 * ossa_vec3_distance(a, b) / grid->cell_size);
}

// Marks cells at points half a cell apart, in rows parallel to the shortest edge, so that a sliver
// costs its length rather than its length squared.
static void mark_triangle(const ossa_surface *surface, uint32_t triangle, ossa_grid *grid) {
    uint32_t flags = OSSA_CELL_SURFACE;
    ossa_vec3 normal = ossa_face_normal(surface, triangle), corners[3];
    float least = 0.05f * ossa_vec3_length(normal);
    for (int i = 0; i < 3; i++) {
        float facing = ossa_coordinate(normal, i);
        flags |= (facing > least ? FACES_UP(i) : 0) | (facing < -least ? FACES_DOWN(i) : 0);
        corners[i] = surface->positions[surface->indices[triangle * 3 + (uint32_t)i]];
    }
    ossa_vec3 apex = corners[0], left = corners[1], right = corners[2];
    for (int i = 1; i < 3; i++) {
        ossa_vec3 a = corners[(i + 1) % 3], b = corners[(i + 2) % 3];
        if (ossa_vec3_distance(a, b) < ossa_vec3_distance(left, right)) {
            apex = corners[i];
            left = a;
            right = b;
        }
    }
    uint32_t row_count =
        ossa_max_u32(steps_between(grid, apex, left), steps_between(grid, apex, right));
    for (uint32_t row = 0; row <= row_count; row++) {
        ossa_vec3 start = ossa_vec3_lerp(apex, left, (float)row / (float)row_count);
        ossa_vec3 end = ossa_vec3_lerp(apex, right, (float)row / (float)row_count);
        uint32_t step_count = steps_between(grid, start, end);
        for (uint32_t step = 0; step <= step_count; step++) {
            ossa_vec3 point = ossa_vec3_lerp(start, end, (float)step / (float)step_count);
            grid->flags[ossa_grid_cell(grid, point)] |= (uint8_t)flags;
        }
    }
}

// Votes for each run of empty cells that has surface at both ends.
static void vote_along_line(const ossa_grid *grid, uint32_t first, int axis, uint32_t *votes) {
    uint32_t stride = grid->strides[axis], previous = OSSA_NONE;
    for (uint32_t i = 0, cell = first; i < grid->counts[axis]; i++, cell += stride) {
        if (!grid->flags[cell]) {
            continue;
        }
        if (previous != OSSA_NONE) {
            bool behind =
                (grid->flags[previous] & FACES_DOWN(axis)) || (grid->flags[cell] & FACES_UP(axis));
            for (uint32_t between = previous + stride; between < cell; between += stride) {
                votes[between] += VOTE_ENCLOSED + (behind ? VOTE_BEHIND_A_FACE : 0U);
            }
        }
        previous = cell;
    }
}

// A cell is inside when it is behind a face along two axes, which forgives holes, or enclosed along
// all three, which forgives triangles that face the wrong way.
static void fill_inside(ossa_grid *grid) {
    uint32_t *votes = grid->solid_of;
    for (int axis = 0; axis < 3; axis++) {
        int across = axis == 0 ? 1 : 0, down = axis == 2 ? 1 : 2;
        for (uint32_t row = 0; row < grid->counts[down]; row++) {
            for (uint32_t column = 0; column < grid->counts[across]; column++) {
                uint32_t first = row * grid->strides[down] + column * grid->strides[across];
                vote_along_line(grid, first, axis, votes);
            }
        }
    }
    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        bool solid = grid->flags[cell] || votes[cell] / VOTE_BEHIND_A_FACE >= 2 ||
                     votes[cell] % VOTE_BEHIND_A_FACE == 3;
        grid->solid_of[cell] = solid ? grid->solid_count++ : OSSA_NONE;
    }
}

ossa_result ossa_grid_build(ossa_bind_job *job, const ossa_surface *surface, ossa_grid *grid) {
    *grid = (ossa_grid){0};
    lay_out(surface, job->options.voxel_resolution, grid);
    grid->flags = OSSA_ARENA_NEW(&job->arena, uint8_t, grid->cell_count);
    grid->solid_of = OSSA_ARENA_NEW(&job->arena, uint32_t, grid->cell_count);
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        OSSA_TRY(ossa_job_tick(job, t, surface->triangle_count));
        mark_triangle(surface, t, grid);
    }
    fill_inside(grid);
    return OSSA_OK;
}
