// A one-shot's mask, as one number that an animator can hold: a kind and an index.
#ifndef OSSA_PLAY_GRAPH_MASKS_H
#define OSSA_PLAY_GRAPH_MASKS_H

#include "play/graph/graph.h"

// The number for all that a clip keys.
uint32_t ossa_mask_of_clip(uint32_t clip);

bool ossa_mask_exists(const ossa_graph *graph, uint32_t mask);

// NULL for the whole body. May fill and return `room`, which has ossa_mask_count floats.
const float *ossa_mask_factors(const ossa_graph *graph, uint32_t mask, float *room);

// The factor of the graph's root joint; 0 without one.
float ossa_mask_root_share(const ossa_graph *graph, uint32_t mask);

// The mask of `to` that goes by the same name, or OSSA_NONE.
uint32_t ossa_match_mask(const ossa_graph *from, uint32_t mask, const ossa_graph *to);

#endif
