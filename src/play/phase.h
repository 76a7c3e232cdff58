// How a clip's markers divide it into cycles and segments.
#ifndef OSSA_PLAY_PHASE_H
#define OSSA_PLAY_PHASE_H

#include "play/events.h"

// A segment runs from one marker to the next. Segment 0 starts at the leading marker.
typedef struct ossa_cycle {
    uint32_t marker_count;
    uint32_t leading;  // which of the markers, in order of time
    uint32_t segments; // in one cycle
} ossa_cycle;

// The events must be sorted by time.
ossa_cycle ossa_cycle_of(const ossa_event_list *list);

#endif
