// A sparse symmetric positive-definite system, factored once and solved for many right-hand sides.
// The only file that knows SuiteSparse is factor.c.
#ifndef OSSA_BIND_FACTOR_H
#define OSSA_BIND_FACTOR_H

#include "bind/job.h"

// Compressed columns, with both triangles present.
typedef struct ossa_sparse {
    int size;
    int *starts, *rows;
    double *values;
} ossa_sparse;

typedef struct ossa_factor {
    ossa_sparse lower; // without its diagonal of ones
    double *diagonal;
    int *place_of; // where each of the matrix's rows went
    bool singular;
} ossa_factor;

ossa_result ossa_factorize(ossa_arena *arena, const ossa_sparse *matrix, ossa_progress_span span,
                           ossa_factor *factor);

// Solving is bound by reading the factor, so one pass serves this many right-hand sides.
enum { OSSA_SOLVE_WIDTH = 8 };

typedef struct ossa_unknowns {
    double values[OSSA_SOLVE_WIDTH];
} ossa_unknowns;

// Solves in place. Row r of the matrix is rows[factor->place_of[r]].
void ossa_factor_solve(const ossa_factor *factor, ossa_unknowns *rows);

#endif
