// Many characters of one set-up, on the caller's threads; and an update taken step by step, for a
// game that has work of its own to do in between.
//
// Threads may work on different characters at once, each with its own scratch. A call that takes
// no scratch, or is given NULL, borrows the archetype's: updating, stepping, skinning, spawning,
// switching and ossa_character_pose. Make those from one thread at a time.
#ifndef OSSA_CROWD_H
#define OSSA_CROWD_H

#include <ossa/character.h>

OSSA_BEGIN_DECLARATIONS

// What characters of one kind share: bound clips, graph, legs, gaze, springs, sockets and outfit.
typedef struct ossa_archetype ossa_archetype;

OSSA_API ossa_result ossa_archetype_create(const ossa_model *model,
                                           const ossa_character_options *options,
                                           ossa_archetype **archetype, ossa_report *report);

// Its characters must have been destroyed or switched. Accepts NULL.
OSSA_API void ossa_archetype_destroy(ossa_archetype *archetype);

// The bytes of scratch, aligned like malloc's, that one thread needs.
OSSA_API size_t ossa_archetype_scratch_size(const ossa_archetype *archetype);

// Like ossa_character_create, and quick.
OSSA_API ossa_result ossa_character_spawn(ossa_archetype *archetype, ossa_character **character,
                                          ossa_report *report);

// Like ossa_character_reload. Between a model and its reduced one, the joints that come or go ease
// over a quarter of a second. It allocates only for an archetype whose characters are larger than
// this one has ever been.
OSSA_API ossa_result ossa_character_switch(ossa_character *character, ossa_archetype *archetype,
                                           ossa_report *report);

// Poses it only once in so many seconds, and interpolates between; 0 is every update. See
// <ossa/pacer.h>. Characters with different numbers take different frames. False unless it was
// created with `paced`.
OSSA_API bool ossa_character_set_interval(ossa_character *character, double seconds,
                                          uint32_t number);

// Steps

// An update is these, in order. Any may be left out: a server may only advance, and a ragdoll
// writes the pose and finishes.
typedef enum ossa_step {
    OSSA_STEP_ADVANCE = 1, // time, events, and root motion into the placement
    OSSA_STEP_SAMPLE = 2,  // the clips into the pose
    OSSA_STEP_QUERY = 4,   // the feet's rays, which the options' cast_ground answers
    OSSA_STEP_ADJUST = 8,  // the feet onto the hits, and the gaze
    OSSA_STEP_FINISH = 16, // constraints and springs, and then joints, palettes and curves
    OSSA_STEP_ALL = 31
} ossa_step;

// `steps` is ossa_step values, or-ed together. Give each call of one update the same `seconds`.
// Steps that are taken together share work, so the matrices' last bits depend on the grouping.
OSSA_API void ossa_character_step(ossa_character *character, uint32_t steps, double seconds);

// The same for `count` characters from `first` on, several times as fast as one by one. They may
// be of different archetypes, if the scratch suits each; runs of one archetype are fastest.
OSSA_API void ossa_crowd_step(ossa_character *const *characters, uint32_t first, uint32_t count,
                              uint32_t steps, double seconds, void *scratch);

// The pose so far. Change or replace it at will before OSSA_STEP_FINISH.
OSSA_API ossa_pose *ossa_character_pose(ossa_character *character);

// Writes the joints of the pose so far, for the solvers of <ossa/ik.h> and for ragdolls.
OSSA_API ossa_matrix *ossa_character_compose(ossa_character *character);

// Without cast_ground, the game writes these hits between OSSA_STEP_QUERY and OSSA_STEP_ADJUST.
// They start as misses.
typedef struct ossa_ground_rays {
    const ossa_ground_query *queries;
    ossa_ground_hit *hits;
    uint32_t count;
} ossa_ground_rays;

OSSA_API ossa_ground_rays ossa_character_ground_rays(ossa_character *character);

OSSA_END_DECLARATIONS

#endif
