// AMD chooses the order and LDL finds the shape. The numbers are computed here, because LDL's own
// step cannot be interrupted and does not use the dense panels that do most of the work.
#include "bind/factor.h"

#include <amd.h>
#include <ldl.h>
#include <limits.h>
#include <string.h>

// Beyond any body of a few million vertices. Tangles of triangles that are no surface reach it.
#define MAX_OPERATIONS 2e12

// Some tens of milliseconds.
#define OPERATIONS_PER_REPORT 2e7

// Narrow enough to stay in the cache.
enum { MAX_PANEL_WIDTH = 32 };

typedef struct elimination {
    const ossa_sparse *matrix;
    ossa_factor *factor;
    int *order;   // the matrix's row for each of the factor's
    int *parents; // in the elimination tree
    int *filled;  // for each column: how many entries it has so far
    int *marks;
    double *sums;
    double operations;
} elimination;

static ossa_result find_order(elimination *e, ossa_report *report) {
    const ossa_sparse *matrix = e->matrix;
    double statistics[AMD_INFO];
    if (amd_order(matrix->size, matrix->starts, matrix->rows, e->order, NULL, statistics) <
        AMD_OK) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    e->operations = statistics[AMD_NMULTSUBS_LDL];
    if (statistics[AMD_LNZ] > INT_MAX || e->operations > MAX_OPERATIONS) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "a piece of %d vertices is too large or too tangled to solve: use the "
                         "voxel method without smoothing",
                         matrix->size);
    }
    return OSSA_OK;
}

// Appends a row to the columns that will have it: the matrix's own, and those above them in the
// tree.
static void copy_row(const elimination *e, int row) {
    const ossa_sparse *matrix = e->matrix, *lower = &e->factor->lower;
    int source = e->order[row];
    e->marks[row] = row;
    e->filled[row] = 0;
    for (int entry = matrix->starts[source]; entry < matrix->starts[source + 1]; entry++) {
        int column = e->factor->place_of[matrix->rows[entry]];
        if (column == row) {
            e->factor->diagonal[row] = matrix->values[entry];
        } else if (column < row) {
            for (int above = column; e->marks[above] != row; above = e->parents[above]) {
                e->marks[above] = row;
                lower->rows[lower->starts[above] + e->filled[above]++] = row;
            }
            lower->values[lower->starts[column] + e->filled[column] - 1] = matrix->values[entry];
        }
    }
}

// The first entry from `entry` on that is in the row, which one before `end` is.
static int find_row(const int *rows, int entry, int end, int row) {
    while (rows[entry] != row) {
        int middle = entry + (end - entry) / 2;
        if (rows[middle] > row) {
            end = middle;
        } else {
            entry = middle;
        }
    }
    return entry;
}

// Takes the finished columns from `first` to `last` out of a later one. Each of them ends in the
// same rows as the last: the later column's own, and `count` below it.
static void update_column(const elimination *e, int first, int last, int count) {
    const ossa_sparse *lower = &e->factor->lower;
    const int *rows = &lower->rows[lower->starts[last + 1] - count - 1];
    const double *diagonal = e->factor->diagonal;
    double *restrict sums = e->sums;
    memset(sums, 0, ((size_t)count + 1) * sizeof *sums);
    for (int column = first; column <= last; column += 4) {
        const double *v[4];
        double f[4];
        for (int k = 0; k < 4; k++) { // past the last, its values again with a factor of zero
            v[k] = &lower->values[lower->starts[(column + k > last ? last : column + k) + 1] -
                                  count - 1];
            f[k] = column + k > last ? 0 : v[k][0] * diagonal[column + k];
        }
        for (int i = 0; i <= count; i++) {
            sums[i] += (v[0][i] * f[0] + v[1][i] * f[1]) + (v[2][i] * f[2] + v[3][i] * f[3]);
        }
    }
    e->factor->diagonal[rows[0]] -= sums[0];
    int entry = lower->starts[rows[0]], end = lower->starts[rows[0] + 1];
    for (int i = 1; i <= count; i++) {
        entry = find_row(lower->rows, entry, end, rows[i]);
        lower->values[entry++] -= sums[i];
    }
}

// Neighbouring columns with the same rows below them form a panel, which updates the rest at once.
static ossa_result eliminate(const elimination *e, ossa_progress_span span) {
    ossa_factor *factor = e->factor;
    double done = 0, reported = 0;
    for (int column = 0, first = 0; column < factor->lower.size; column++) {
        int count = e->filled[column];
        factor->singular = !(factor->diagonal[column] > 0);
        if (factor->singular) {
            break;
        }
        for (int i = 0; i < count; i++) {
            factor->lower.values[factor->lower.starts[column] + i] /= factor->diagonal[column];
        }
        if (e->parents[column] == column + 1 && e->filled[column + 1] == count - 1 &&
            column + 1 - first < MAX_PANEL_WIDTH) {
            update_column(e, first, column, count - 1);
        } else {
            for (int below = count - 1; below >= 0; below--) {
                update_column(e, first, column, below);
            }
            first = column + 1;
        }
        done += (double)count * count / 2;
        if (done > reported + OPERATIONS_PER_REPORT) {
            reported = done;
            OSSA_TRY(ossa_span_progress(span, fmin(done / e->operations, 1)));
        }
    }
    return OSSA_OK;
}

ossa_result ossa_factorize(ossa_arena *arena, const ossa_sparse *matrix, ossa_progress_span span,
                           ossa_factor *factor) {
    size_t size = (size_t)matrix->size;
    ossa_sparse *lower = &factor->lower;
    lower->size = matrix->size;
    lower->starts = OSSA_ARENA_NEW(arena, int, size + 1);
    factor->diagonal = OSSA_ARENA_NEW(arena, double, size);
    factor->place_of = OSSA_ARENA_NEW(arena, int, size);
    elimination e = {.matrix = matrix, .factor = factor};
    e.order = OSSA_ARENA_NEW(arena, int, size);
    e.parents = OSSA_ARENA_NEW(arena, int, size);
    e.filled = OSSA_ARENA_NEW(arena, int, size);
    e.marks = OSSA_ARENA_NEW(arena, int, size);
    e.sums = OSSA_ARENA_NEW(arena, double, size);
    if (arena->failed) {
        return OSSA_OUT_OF_MEMORY(span.job->report);
    }
    OSSA_TRY(find_order(&e, span.job->report));
    ldl_symbolic(matrix->size, matrix->starts, matrix->rows, lower->starts, e.parents, e.filled,
                 e.marks, e.order, factor->place_of);
    lower->rows = OSSA_ARENA_NEW(arena, int, (size_t)lower->starts[size]);
    lower->values = OSSA_ARENA_NEW(arena, double, (size_t)lower->starts[size]);
    if (arena->failed) {
        return OSSA_OUT_OF_MEMORY(span.job->report);
    }
    for (int row = 0; row < matrix->size; row++) {
        if (row % 65536 == 65535) {
            OSSA_TRY(ossa_span_progress(span, 0));
        }
        copy_row(&e, row);
    }
    return eliminate(&e, span);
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
