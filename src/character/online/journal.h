// A character's latest events. Every snapshot repeats those of the last second, with a running
// count, so a receiver can tell exactly which are new however many snapshots it missed.
#ifndef OSSA_CHARACTER_ONLINE_JOURNAL_H
#define OSSA_CHARACTER_ONLINE_JOURNAL_H

#include "base/wire.h"
#include <ossa/graph.h>

enum { OSSA_JOURNAL_LENGTH = 8, OSSA_JOURNAL_COUNT_BITS = 7 };

// These have no padding, so that equal states are equal bytes.
typedef struct ossa_journal_entry {
    double time;
    uint32_t clip;  // OSSA_NONE for a state's event
    uint32_t index; // among the clip's events; twice the state, plus 1 for leaving; or the ending
    uint32_t one_shot;
    uint16_t edge, mirrored;
} ossa_journal_entry;

typedef struct ossa_journal {
    double clock;
    uint32_t total, kept;
    ossa_journal_entry entries[OSSA_JOURNAL_LENGTH]; // the newest first
} ossa_journal;

// Lets `seconds` pass, in which these fired. Of the points that blended clips fire together, only
// the heaviest is kept.
void ossa_journal_note(ossa_journal *journal, const ossa_graph *graph,
                       const ossa_event_buffer *fired, double seconds);

// Writes the journal, or reads into it with a clock of 0 and only the low bits of its total.
void ossa_wire_journal(ossa_wire *wire, const ossa_graph *graph, ossa_journal *journal);

ossa_fired_event ossa_journal_event(const ossa_graph *graph, const ossa_journal_entry *entry);

#endif
