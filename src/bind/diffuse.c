#include "bind/diffuse.h"

#include "bind/factor.h"
#include "bind/laplacian.h"
#include <string.h>

// Heat never quite dies out. This much is taken off every weight, so that far bones have none.
#define FAINT 0.02f

// A pinned vertex is held this many times as strongly as its neighbours draw it.
#define PIN_STRENGTH 1e8

typedef struct diffusion {
    ossa_bind_job *job;
    const ossa_surface *surface;
    const float *pulls;
    const ossa_field *field;
    ossa_laplacian laplacian;
    uint32_t *column_of; // for each slot: 1 + its place in `slots`, or 0
    uint32_t *slots;     // those that the present part needs
} diffusion;

typedef struct part_system {
    ossa_part part;
    ossa_arena arena;
    double *holds; // each vertex's pull, summed over its area
    ossa_factor factor;
    uint32_t slot_count;
    ossa_unknowns *unknowns;
    ossa_field result;
} part_system;

// Factoring is the first half of a part's work, and solving the second.
static ossa_progress_span half_of_work(const diffusion *d, ossa_part part, size_t half) {
    return (ossa_progress_span){d->job, 2 * (size_t)part.first_vertex + half * part.vertex_count,
                                part.vertex_count, 2 * (size_t)d->surface->vertex_count};
}

static ossa_result factorize_part(const diffusion *d, part_system *system) {
    const ossa_laplacian *laplacian = &d->laplacian;
    uint32_t first = system->part.first_vertex, count = system->part.vertex_count;
    size_t entry_count = laplacian->starts[first + count] - laplacian->starts[first] + count;
    ossa_sparse matrix = {.size = (int)count};
    matrix.starts = OSSA_ARENA_NEW(&system->arena, int, (size_t)count + 1);
    matrix.rows = OSSA_ARENA_NEW(&system->arena, int, entry_count);
    matrix.values = OSSA_ARENA_NEW(&system->arena, double, entry_count);
    if (system->arena.failed) {
        return OSSA_OUT_OF_MEMORY(d->job->report);
    }
    int entry = 0;
    for (uint32_t i = 0, v = first; i < count; i++, v++) {
        double outflow = 0;
        for (uint32_t e = laplacian->starts[v]; e < laplacian->starts[v + 1]; e++) {
            matrix.rows[entry] = (int)(laplacian->neighbors[e] - first);
            matrix.values[entry++] = -laplacian->conductances[e];
            outflow += laplacian->conductances[e];
        }
        system->holds[i] = d->pulls[v] == OSSA_PINNED ? PIN_STRENGTH * outflow
                                                      : (double)d->pulls[v] * d->surface->areas[v];
        matrix.rows[entry] = (int)i;
        matrix.values[entry++] = outflow + system->holds[i];
        matrix.starts[i + 1] = entry;
    }
    return ossa_factorize(&system->arena, &matrix, half_of_work(d, system->part, 0),
                          &system->factor);
}

static void list_slots(const diffusion *d, part_system *system) {
    for (uint32_t i = 0; i < system->part.vertex_count; i++) {
        const ossa_influence *row = ossa_field_row(d->field, system->part.first_vertex + i);
        for (uint32_t k = 0; system->holds[i] > 0 && k < d->field->width; k++) {
            if (row[k].weight > 0 && d->column_of[row[k].slot] == 0) {
                d->slots[system->slot_count++] = row[k].slot;
                d->column_of[row[k].slot] = system->slot_count;
            }
        }
    }
}

// Solves for the slots from d->slots[first_column] on, as many as one pass takes.
static void solve_columns(const diffusion *d, part_system *system, uint32_t first_column) {
    uint32_t count = system->part.vertex_count, width = d->field->width;
    memset(system->unknowns, 0, count * sizeof *system->unknowns);
    for (uint32_t i = 0; i < count; i++) {
        const ossa_influence *row = ossa_field_row(d->field, system->part.first_vertex + i);
        for (uint32_t k = 0; k < width && row[k].weight > 0; k++) {
            uint32_t column = d->column_of[row[k].slot];
            if (column > first_column && column <= first_column + OSSA_SOLVE_WIDTH) {
                system->unknowns[system->factor.place_of[i]].values[column - 1 - first_column] =
                    system->holds[i] * row[k].weight;
            }
        }
    }
    ossa_factor_solve(&system->factor, system->unknowns);
    uint32_t column_count = ossa_min_u32(OSSA_SOLVE_WIDTH, system->slot_count - first_column);
    for (uint32_t i = 0; i < count; i++) {
        const double *solved = system->unknowns[system->factor.place_of[i]].values;
        for (uint32_t c = 0; c < column_count; c++) {
            if (solved[c] > 1e-5 && solved[c] < 2) {
                ossa_row_add(ossa_field_row(&system->result, i), width, d->slots[first_column + c],
                             (float)solved[c]);
            }
        }
    }
}

static void store_result(const diffusion *d, const part_system *system) {
    uint32_t width = d->field->width;
    for (uint32_t i = 0, v = system->part.first_vertex; i < system->part.vertex_count; i++, v++) {
        ossa_influence *solved = ossa_field_row(&system->result, i);
        if (d->pulls[v] != OSSA_PINNED && !ossa_row_is_empty(solved)) {
            ossa_row_lower(solved, width, fminf(FAINT, solved[0].weight / 2));
            memcpy(ossa_field_row(d->field, v), solved, width * sizeof *solved);
        }
    }
}

static ossa_result solve_part(const diffusion *d, part_system *system) {
    size_t count = system->part.vertex_count;
    system->holds = OSSA_ARENA_NEW(&system->arena, double, count);
    system->unknowns = OSSA_ARENA_NEW(&system->arena, ossa_unknowns, count);
    system->result.width = d->field->width;
    system->result.rows = OSSA_ARENA_NEW(&system->arena, ossa_influence, count * d->field->width);
    OSSA_TRY(factorize_part(d, system));
    if (system->factor.singular) {
        return OSSA_OK;
    }
    list_slots(d, system);
    for (uint32_t column = 0; column < system->slot_count; column += OSSA_SOLVE_WIDTH) {
        OSSA_TRY(ossa_span_progress(half_of_work(d, system->part, 1),
                                    (double)column / system->slot_count));
        solve_columns(d, system, column);
    }
    for (uint32_t column = 0; column < system->slot_count; column++) {
        d->column_of[d->slots[column]] = 0;
    }
    store_result(d, system);
    return OSSA_OK;
}

static bool needs_solving(const float *pulls, ossa_part part) {
    bool pulled = false, movable = false;
    for (uint32_t v = part.first_vertex; v < part.first_vertex + part.vertex_count; v++) {
        pulled = pulled || pulls[v] > 0;
        movable = movable || pulls[v] != OSSA_PINNED;
    }
    return pulled && movable && part.triangle_count > 0;
}

ossa_result ossa_diffuse(ossa_bind_job *job, const ossa_surface *surface, const float *pulls,
                         const ossa_field *field) {
    diffusion d = {.job = job, .surface = surface, .pulls = pulls, .field = field};
    d.column_of = OSSA_ARENA_NEW(&job->arena, uint32_t, UINT16_MAX + 1);
    d.slots = OSSA_ARENA_NEW(&job->arena, uint32_t, UINT16_MAX + 1);
    OSSA_TRY(ossa_laplacian_build(job, surface, &d.laplacian));
    for (uint32_t p = 0; p < surface->part_count; p++) {
        if (needs_solving(pulls, surface->parts[p])) {
            part_system system = {.part = surface->parts[p],
                                  .arena = {.allocator = job->options.allocator}};
            ossa_result result = solve_part(&d, &system);
            ossa_arena_release(&system.arena);
            OSSA_TRY(result);
        }
    }
    return OSSA_OK;
}
