// One character's latest snapshots. A client plays them, and a server rewinds them to what that
// client saw. Times are seconds on the sender's clock.
//
// Only creating allocates. The calls that pose borrow the archetype's scratch; see <ossa/crowd.h>.
#ifndef OSSA_HISTORY_H
#define OSSA_HISTORY_H

#include <ossa/save.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_history ossa_history;

typedef struct ossa_history_options {
    uint32_t size;
    uint32_t capacity; // snapshots; 64 by default, which is more than a second at 60 Hz
    ossa_allocator allocator;
    uint32_t largest_snapshot; // bytes; 160 by default
    float correction_seconds;  // over which a wrong guess wears off; 0.15 by default
} ossa_history_options;

OSSA_DEFAULTS(ossa_history_options, ossa_history_defaults, ossa_history_fill_defaults);

// For any character with this one's fingerprint.
OSSA_API ossa_result ossa_history_create(const ossa_character *character,
                                         const ossa_history_options *options,
                                         ossa_history **history, ossa_report *report);

// Accepts NULL.
OSSA_API void ossa_history_destroy(ossa_history *history);

// Takes snapshots in any order. A repeated one, or one older than all that it keeps, changes
// nothing. `character` only lends its graph for checking the bytes.
OSSA_API ossa_result ossa_history_add(ossa_history *history, const ossa_character *character,
                                      double time, ossa_transform placement, const void *bytes,
                                      size_t size, ossa_report *report);

// The same for the character's own snapshot and placement, as they are now.
OSSA_API ossa_result ossa_history_record(ossa_history *history, const ossa_character *character,
                                         double time, ossa_report *report);

// In place of ossa_character_update: poses and places the character as it was at `time`. Past the
// newest snapshot it plays on by itself, and what later proves wrong wears off without a pop. Each
// of the sender's events fires once, at its time or as soon as it is known; the count of those that
// no snapshot brought is in `dropped`. False, with no change, before the first snapshot.
OSSA_API bool ossa_history_play(ossa_history *history, ossa_character *character, double time);

// Poses and places any character at any moment, from the snapshots alone: no smoothing, events,
// feet or springs. This overwrites its state, so a server keeps a stand-in for it.
OSSA_API bool ossa_history_rewind(const ossa_history *history, ossa_character *character,
                                  double time);

// Just the placement. The identity before the first snapshot.
OSSA_API ossa_transform ossa_history_placement(const ossa_history *history, double time);

OSSA_END_DECLARATIONS

#endif
