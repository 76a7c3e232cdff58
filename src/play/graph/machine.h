// The running state of one layer.
//
// A layer is a stack of tracks, each playing one state, with the current one on top. Every track
// fades in over all those beneath it and never stops fading, so an interruption changes neither a
// weight nor its rate. Once a track is fully in, those beneath it are dropped.
#ifndef OSSA_PLAY_GRAPH_MACHINE_H
#define OSSA_PLAY_GRAPH_MACHINE_H

#include "play/graph/graph.h"
#include "play/playhead.h"

#define OSSA_NO_TRANSITION UINT16_MAX
#define OSSA_MANY_SEGMENTS UINT32_MAX

// These have no padding, so that equal states are equal bytes.
typedef struct ossa_track {
    double position; // in segments, within the state's period
    double played;   // passes of the lead clip
    float age;       // seconds; it stops at the end of the transition
    uint16_t state;
    uint16_t transition; // that led here
} ossa_track;

typedef struct ossa_machine {
    ossa_track tracks[OSSA_MAX_ACTIVE_STATES];
    uint16_t track_count;
    uint16_t inertia_transition; // whose offset is dying away
    float inertia_age;
} ossa_machine;

typedef struct ossa_weighted_motion {
    const ossa_bound_motion *motion; // a clip
    float weight;
} ossa_weighted_motion;

// How one track is about to move.
typedef struct ossa_track_plan {
    const ossa_weighted_motion *clips;
    uint32_t clip_count;
    uint32_t segment; // or OSSA_MANY_SEGMENTS, which pass at their mean rate
    double rate;      // segments a second
} ossa_track_plan;

static inline void ossa_machine_end_inertia(ossa_machine *machine) {
    machine->inertia_transition = OSSA_NO_TRANSITION;
    machine->inertia_age = 0;
}

static inline float ossa_factor_value(ossa_program_factor factor, const float *values) {
    return factor.parameter == OSSA_NONE ? factor.value : factor.value * values[factor.parameter];
}

static inline float ossa_layer_weight(const ossa_graph *graph, uint32_t layer,
                                      const float *values) {
    const ossa_program_layer *stored = &graph->program.layers[layer];
    return ossa_clamp(ossa_factor_value(stored->weight, values), 0, stored->additive ? 1e6f : 1);
}

static inline ossa_wrap ossa_track_wrap(const ossa_graph *graph, const ossa_track *track) {
    return (ossa_wrap)graph->program.states[track->state].wrap;
}

static inline bool ossa_state_is_empty(const ossa_graph *graph, uint32_t state) {
    return graph->program.states[state].motions.count == 0;
}

// The transition that started the track, or NULL.
static inline const ossa_program_transition *ossa_track_entry(const ossa_graph *graph,
                                                              const ossa_track *track) {
    return track->transition == OSSA_NO_TRANSITION ? NULL
                                                   : &graph->program.transitions[track->transition];
}

// The seconds left of that transition.
static inline float ossa_track_fade_left(const ossa_graph *graph, const ossa_track *track) {
    const ossa_program_transition *entry = ossa_track_entry(graph, track);
    return entry ? entry->duration - track->age : 0;
}

// From 0 to 1, as it will be `ahead` seconds from now.
static inline float ossa_track_progress(const ossa_graph *graph, const ossa_track *track,
                                        float ahead) {
    if (ossa_track_fade_left(graph, track) <= 0) {
        return 1;
    }
    return ossa_clamp((track->age + ahead) / ossa_track_entry(graph, track)->duration, 0, 1);
}

static inline float ossa_smoothstep(float progress) {
    return progress * progress * (3 - 2 * progress);
}

// Writes the tracks' weights, which sum to one, as they will be `ahead` seconds from now.
static inline void ossa_track_weights(const ossa_graph *graph, const ossa_machine *machine,
                                      float ahead, float *weights) {
    float left = 1;
    for (uint32_t t = machine->track_count - 1U; t > 0; t--) {
        weights[t] = left * ossa_smoothstep(ossa_track_progress(graph, &machine->tracks[t], ahead));
        left -= weights[t];
    }
    weights[0] = left;
}

// Seconds into the clip's lap, as in a playhead.
static inline double ossa_clip_position(const ossa_bound_motion *motion, ossa_wrap wrap,
                                        double position) {
    if (wrap == OSSA_WRAP_CLAMP) {
        return position * motion->clip->duration;
    }
    uint32_t whole = (uint32_t)position;
    const double *ends =
        &motion->knots[whole < motion->segment_count ? whole : whole % motion->segment_count];
    double seconds = ends[0] + (position - whole) * (ends[1] - ends[0]);
    double duration = motion->clip->duration;
    return wrap == OSSA_WRAP_LOOP && seconds >= duration ? seconds - duration : seconds;
}

static inline float ossa_track_time(const ossa_graph *graph, const ossa_track *track,
                                    const ossa_bound_motion *motion) {
    double position = ossa_clip_position(motion, ossa_track_wrap(graph, track), track->position);
    return (float)ossa_time_of_position(position, motion->clip->duration);
}

// Lists the state's clips that have weight, and returns how many. `clips` has room for all its
// motions.
uint32_t ossa_weigh_motions(const ossa_graph *graph, uint32_t state, const float *values,
                            ossa_weighted_motion *clips);

// A track that is `offset` of the way through the state, in the direction that it plays.
ossa_track ossa_track_start(const ossa_graph *graph, uint32_t state, float offset,
                            const float *values);

// A track at the phase of another.
ossa_track ossa_track_start_in_step(const ossa_graph *graph, uint32_t state,
                                    const ossa_track *source);

// Writes a plan for each track, for the fades as they will be `ahead` seconds from now. INFINITY
// plans for many cycles. The plans point into `clips`. Returns how many of those it used.
uint32_t ossa_machine_plan(const ossa_graph *graph, const ossa_machine *machine,
                           const float *values, float ahead, ossa_track_plan *plans,
                           ossa_weighted_motion *clips);

// How fast the plan makes `played` grow.
double ossa_passes_a_second(const ossa_graph *graph, const ossa_track *track,
                            const ossa_track_plan *plan);

// Moves the tracks and their fades on. It drops none.
void ossa_machine_move(const ossa_graph *graph, ossa_machine *machine, const ossa_track_plan *plans,
                       double seconds);

#endif
