// Finding the name that a misspelled one was meant to be.
#ifndef OSSA_IO_JSON_SPELLING_H
#define OSSA_IO_JSON_SPELLING_H

#include "base/report.h"

// Start from `ossa_spelling spelling = {.typed = name};`, and offer it each right name.
typedef struct ossa_spelling {
    const char *typed;
    const char *meant; // the nearest near miss so far, or NULL
    int meant_length;  // for "%.*s"
    uint32_t slips;
} ossa_spelling;

// A near miss differs in case, in '_', '-', '.' and spaces, and by letters that were added,
// dropped, changed or swapped: one in a name of 4 letters or more, and two from 8 letters. Of
// shorter names, only a swap or a doubled letter is one.
void ossa_spelling_offer(ossa_spelling *spelling, const char *name, size_t length);

#endif
