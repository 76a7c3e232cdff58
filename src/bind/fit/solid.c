// Finds which way a figure stands: it is symmetric from side to side, forks into legs at the bottom
// and not at the top, and its feet reach forward.
#include "bind/fit/solid.h"

#define SYMMETRIC 0.7f // of the cells, for props and clothes to spoil the rest

static ossa_vec3 cell_place(const ossa_grid *grid, uint32_t cell) {
    uint32_t x = cell / grid->strides[0] % grid->counts[0],
             y = cell / grid->strides[1] % grid->counts[1];
    uint32_t z = cell / grid->strides[2] % grid->counts[2];
    return ossa_vec3_make((float)x, (float)y, (float)z);
}

ossa_slice ossa_solid_slice(const ossa_solid *solid, float y, float inner, float outer) {
    ossa_slice slice = {.front = -INFINITY};
    ossa_vec3 sum = {0};
    for (uint32_t c = 0; c < solid->grid->solid_count; c++) {
        ossa_vec3 place = solid->places[c];
        if (place.y >= y - 0.5f && place.y < y + 0.5f && fabsf(place.x) >= inner &&
            fabsf(place.x) <= outer) {
            sum = ossa_vec3_add(sum, ossa_vec3_make(fabsf(place.x), 0, place.z));
            slice.front = fmaxf(slice.front, place.z);
            slice.area++;
        }
    }
    slice.centre = ossa_vec3_scale(sum, 1 / fmaxf(slice.area, 1));
    slice.centre.y = y;
    return slice;
}

static void place_cells(ossa_solid *solid, ossa_vec3 left, ossa_vec3 up) {
    solid->axes[0] = left;
    solid->axes[1] = up;
    solid->axes[2] = ossa_vec3_cross(left, up);
    uint32_t count = solid->grid->solid_count;
    double middle = 0;
    float low = INFINITY, high = -INFINITY;
    for (uint32_t c = 0; c < count; c++) {
        ossa_vec3 place = cell_place(solid->grid, solid->cells[c]);
        solid->places[c] = ossa_vec3_make(ossa_vec3_dot(place, left), ossa_vec3_dot(place, up),
                                          ossa_vec3_dot(place, solid->axes[2]));
        middle += solid->places[c].x;
        low = fminf(low, solid->places[c].y);
        high = fmaxf(high, solid->places[c].y);
    }
    ossa_vec3 shift = {(float)(middle / count), low, 0};
    for (uint32_t c = 0; c < count; c++) {
        solid->places[c] = ossa_vec3_sub(solid->places[c], shift);
    }
    solid->origin = ossa_vec3_add_scaled(ossa_vec3_scale(left, shift.x), up, low);
    solid->height = high - low;
}

static float symmetry_of(const ossa_solid *solid) {
    const ossa_grid *grid = solid->grid;
    uint32_t matched = 0;
    for (uint32_t c = 0; c < grid->solid_count; c++) {
        ossa_vec3 image = ossa_vec3_add_scaled(cell_place(grid, solid->cells[c]), solid->axes[0],
                                               -2 * solid->places[c].x);
        matched +=
            grid->solid_of[ossa_grid_cell(
                grid, ossa_vec3_add_scaled(grid->origin, image, grid->cell_size))] != OSSA_NONE;
    }
    return (float)matched / (float)grid->solid_count;
}

// The top of the gap between the legs, or 0. The middle must be solid from there to the top. Feet
// or knees may touch, and a cape may hang behind, so the gap is where the middle is thin.
static float find_crotch(const ossa_solid *solid) {
    float crotch = 0, open = 0;
    for (int y = (int)(0.04f * solid->height); (float)y < 0.62f * solid->height; y++) {
        ossa_slice whole = ossa_solid_slice(solid, (float)y, 0, 0.2f * solid->height);
        float middle = ossa_solid_slice(solid, (float)y, 0, 0.5f).area;
        if (whole.area > 0 && middle < 0.3f * sqrtf(whole.area / 2)) {
            crotch = (float)y + 1;
            open++;
        }
    }
    bool has_head = ossa_solid_slice(solid, floorf(0.93f * solid->height), 0, 1).area > 0;
    bool has_trunk = ossa_solid_slice(solid, floorf(0.65f * solid->height), 0, 1).area > 0;
    return has_head && has_trunk && open > 0.06f * solid->height && open > 0.4f * crotch ? crotch
                                                                                         : 0;
}

// How far the middle of the feet lies in front of the shins.
static float reach_of_feet(const ossa_solid *solid) {
    float back = INFINITY, front = -INFINITY;
    for (uint32_t c = 0; c < solid->grid->solid_count; c++) {
        if (solid->places[c].y < 0.04f * solid->height) {
            back = fminf(back, solid->places[c].z);
            front = fmaxf(front, solid->places[c].z);
        }
    }
    return (back + front) / 2 -
           ossa_solid_slice(solid, roundf(0.1f * solid->height), 0, 0.25f * solid->height).centre.z;
}

ossa_result ossa_solid_stand(ossa_bind_job *job, const ossa_grid *grid, ossa_solid *solid) {
    static const ossa_vec3 X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};
    *solid = (ossa_solid){.grid = grid,
                          .places = OSSA_ARENA_NEW(&job->arena, ossa_vec3, grid->solid_count),
                          .cells = OSSA_ARENA_NEW(&job->arena, uint32_t, grid->solid_count)};
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        if (grid->solid_of[cell] != OSSA_NONE) {
            solid->cells[grid->solid_of[cell]] = cell;
        }
    }
    // The usual ways come first, and the first that fits is taken.
    const ossa_vec3 ways[][2] = {{X, Y}, {Z, Y}, {X, Z}, {Y, Z}, {Y, X}, {Z, X}};
    for (size_t way = 0; way < 2 * OSSA_COUNT_OF(ways) && grid->solid_count > 0; way++) {
        ossa_vec3 left = ways[way % 6][0],
                  up = ossa_vec3_scale(ways[way % 6][1], way < 6 ? 1.0f : -1.0f);
        place_cells(solid, left, up);
        solid->crotch = symmetry_of(solid) >= SYMMETRIC ? find_crotch(solid) : 0;
        if (solid->crotch > 0) {
            float reach = reach_of_feet(solid);
            solid->front_is_clear = fabsf(reach) > 0.004f * solid->height;
            place_cells(solid, ossa_vec3_scale(left, reach < 0 ? -1.0f : 1.0f), up);
            return OSSA_OK;
        }
    }
    return OSSA_FAIL(job->report, OSSA_ERROR_UNSUPPORTED,
                     "the mesh is no symmetric figure on two legs: stand it along an axis with its "
                     "legs apart, or fit a template of its kind");
}
