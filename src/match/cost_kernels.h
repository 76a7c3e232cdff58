// The costs of a leaf's frames, and the least that each of a node's boxes can hold.
#ifndef OSSA_MATCH_COST_KERNELS_H
#define OSSA_MATCH_COST_KERNELS_H

#include "base/dispatch.h"
#include "match/database.h"

// The query has four features for each word, negated. Both write OSSA_BRANCHES costs, and return
// whether any is at most `ceiling`.
typedef bool ossa_cost_kernel(const uint32_t *codes, const float *query, uint32_t words,
                              float ceiling, float *costs);

typedef struct ossa_cost_kernels {
    ossa_cost_kernel *of_leaf, *of_node;
} ossa_cost_kernels;

OSSA_DECLARE_KERNELS(ossa_cost_kernels, ossa_cost_kernels);

#endif
