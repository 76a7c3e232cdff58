// Finds the part of a take that loops best.
#ifndef OSSA_AUTHOR_EDIT_CYCLE_H
#define OSSA_AUTHOR_EDIT_CYCLE_H

#include "author/edit/take.h"

typedef struct ossa_cycle {
    float from, to; // seconds
    float missing;  // the length of a last step that an exporter left out as a repeat; or 0
    bool repeats;   // false when even this part ends far from how it starts
} ossa_cycle;

// Takes time in proportion to the take's length.
ossa_result ossa_find_cycle(ossa_take *take, ossa_cycle *cycle);

#endif
