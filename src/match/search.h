// Finds the frame nearest to a query.
#ifndef OSSA_MATCH_SEARCH_H
#define OSSA_MATCH_SEARCH_H

#include "match/database.h"

typedef struct ossa_match {
    uint32_t frame; // OSSA_NONE when nothing was found
    float cost;
} ossa_match;

// The best of the frames that have all the bits of `tags` and cost no more than `ceiling`. The
// lower that is, the less there is to look at.
ossa_match ossa_search_frames(const ossa_context *context, const ossa_match_database *database,
                              const float *features, uint32_t tags, float ceiling);

#endif
