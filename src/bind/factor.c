#include "bind/factor.h"

#include <amd.h>
#include <ldl.h>
#include <limits.h>

// Beyond any body of a few million vertices. Tangles of triangles that are no surface reach it.
#define MAX_OPERATIONS 2e12

static ossa_result find_order(const ossa_sparse *matrix, int *order, ossa_report *report) {
    double statistics[AMD_INFO];
    if (amd_order(matrix->size, matrix->starts, matrix->rows, order, NULL, statistics) < AMD_OK) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    if (statistics[AMD_LNZ] > INT_MAX || statistics[AMD_NMULTSUBS_LDL] > MAX_OPERATIONS) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "a piece of %d vertices is too large or too tangled to solve: use the "
                         "voxel method without smoothing",
                         matrix->size);
    }
    return OSSA_OK;
}

ossa_result ossa_factorize(ossa_arena *arena, const ossa_sparse *matrix, ossa_factor *factor,
                           ossa_report *report) {
    size_t size = (size_t)matrix->size;
    ossa_sparse *lower = &factor->lower;
    lower->size = matrix->size;
    lower->starts = OSSA_ARENA_NEW(arena, int, size + 1);
    factor->diagonal = OSSA_ARENA_NEW(arena, double, size);
    factor->place_of = OSSA_ARENA_NEW(arena, int, size);
    int *order = OSSA_ARENA_NEW(arena, int, size), *parents = OSSA_ARENA_NEW(arena, int, size);
    int *counts = OSSA_ARENA_NEW(arena, int, size), *flags = OSSA_ARENA_NEW(arena, int, size);
    int *pattern = OSSA_ARENA_NEW(arena, int, size);
    double *work = OSSA_ARENA_NEW(arena, double, size);
    if (arena->failed) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    OSSA_TRY(find_order(matrix, order, report));
    ldl_symbolic(matrix->size, matrix->starts, matrix->rows, lower->starts, parents, counts, flags,
                 order, factor->place_of);
    lower->rows = OSSA_ARENA_NEW(arena, int, (size_t)lower->starts[size]);
    lower->values = OSSA_ARENA_NEW(arena, double, (size_t)lower->starts[size]);
    if (arena->failed) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    int rank = ldl_numeric(matrix->size, matrix->starts, matrix->rows, matrix->values,
                           lower->starts, parents, counts, lower->rows, lower->values,
                           factor->diagonal, work, pattern, flags, order, factor->place_of);
    factor->singular = rank < matrix->size;
    return OSSA_OK;
}

static inline void subtract_multiple(ossa_unknowns *restrict from,
                                     const ossa_unknowns *restrict other, double factor) {
    for (int i = 0; i < OSSA_SOLVE_WIDTH; i++) {
        from->values[i] -= other->values[i] * factor;
    }
}

static bool is_zero(const ossa_unknowns *row) {
    bool zero = true;
    for (int i = 0; i < OSSA_SOLVE_WIDTH; i++) {
        zero = zero && row->values[i] == 0;
    }
    return zero;
}

void ossa_factor_solve(const ossa_factor *factor, ossa_unknowns *rows) {
    const ossa_sparse *lower = &factor->lower;
    for (int column = 0; column < lower->size; column++) {
        ossa_unknowns known = rows[column];
        if (is_zero(&known)) { // a bone heats a small region, so most are
            continue;
        }
        for (int e = lower->starts[column]; e < lower->starts[column + 1]; e++) {
            subtract_multiple(&rows[lower->rows[e]], &known, lower->values[e]);
        }
    }
    for (int column = lower->size - 1; column >= 0; column--) {
        ossa_unknowns sum = rows[column];
        for (int i = 0; i < OSSA_SOLVE_WIDTH; i++) {
            sum.values[i] /= factor->diagonal[column];
        }
        for (int e = lower->starts[column]; e < lower->starts[column + 1]; e++) {
            subtract_multiple(&sum, &rows[lower->rows[e]], lower->values[e]);
        }
        rows[column] = sum;
    }
}
