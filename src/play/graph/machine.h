// The running state of one layer.
//
// A layer is a stack of tracks, each with its own source and fade, and the current one on top.
// Every track fades in over all those beneath it and never stops fading, so an interruption changes
// neither a weight nor its rate. Once a track is fully in, those beneath it are dropped.
#ifndef OSSA_PLAY_GRAPH_MACHINE_H
#define OSSA_PLAY_GRAPH_MACHINE_H

#include "play/graph/graph.h"
#include "play/playhead.h"

#define OSSA_NO_STATE UINT16_MAX
#define OSSA_MANY_SEGMENTS UINT32_MAX
#define OSSA_MAX_SPEED 1e6f

enum {
    OSSA_TRACK_SYNCED = 1, // keeps in step with the track beneath
    OSSA_TRACK_UNINTERRUPTIBLE = 2,
    OSSA_TRACK_ENTERED = 4,     // its state's event has fired
    OSSA_TRACK_RANGES_OPEN = 8, // the ranged events that it stands in have begun
    OSSA_TRACK_ENDED = 16,      // a one-shot that only fades, and fires nothing
    OSSA_TRACK_MATCHED = 32     // a matching state's, after its first search
};

// These have no padding, so that equal states are equal bytes.
typedef struct ossa_track {
    double position; // in segments, within the source's period
    double played;   // passes of the lead clip
    double age;      // seconds; it stops at the end of the fade
    float fade;      // seconds
    float speed;     // times the source's own
    uint32_t source;
    uint32_t one_shot;            // its number, or 0
    uint16_t state, entered_from; // either may be OSSA_NO_STATE
    uint32_t flags;
} ossa_track;

// The clip whose events count as the heaviest; see voice.c.
typedef struct ossa_voice {
    double position; // of its track, at the end of the last slice
    uint32_t source; // or OSSA_NONE
    uint32_t motion; // within the source
    uint64_t heard;  // a bit for each coming event that the voice before it has given already
} ossa_voice;

// What is left of an inertialized transition, beside its poses. All zeros when there is none.
typedef struct ossa_inertia {
    double age; // seconds
    // The old root motion less the new, as arcs of one second; see inertia.c.
    ossa_motion surplus, shortfall;
    float duration; // seconds
    uint32_t moves_root;
} ossa_inertia;

typedef struct ossa_machine {
    double leader_cycles, leader_rate; // from ossa_animator_follow, for the next step
    ossa_inertia inertia;
    ossa_voice voice;
    uint16_t is_following;
    uint16_t entered_state; // the last whose event has fired, or OSSA_NO_STATE
    uint32_t track_count;
    ossa_track tracks[OSSA_MAX_ACTIVE_STATES];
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

static inline ossa_machine ossa_machine_of(ossa_track track) {
    return (ossa_machine){.voice.source = OSSA_NONE,
                          .entered_state = OSSA_NO_STATE,
                          .track_count = 1,
                          .tracks = {track}};
}

// Like strchr, this gives what may be written only when the machine may be.
static inline ossa_track *ossa_top_track(const ossa_machine *machine) {
    return (ossa_track *)&machine->tracks[machine->track_count - 1];
}

static inline const ossa_source *ossa_track_source(const ossa_graph *graph,
                                                   const ossa_track *track) {
    return &graph->sources[track->source];
}

static inline bool ossa_track_is_empty(const ossa_graph *graph, const ossa_track *track) {
    return ossa_track_source(graph, track)->motion_count == 0;
}

static inline bool ossa_track_loops(const ossa_graph *graph, const ossa_track *track) {
    const ossa_source *source = ossa_track_source(graph, track);
    return source->wrap == OSSA_WRAP_LOOP && source->lead;
}

static inline float ossa_factor_value(ossa_program_factor factor, const float *values) {
    return factor.parameter == OSSA_NONE ? factor.value : factor.value * values[factor.parameter];
}

static inline double ossa_track_fade_left(const ossa_track *track) {
    return track->fade - track->age;
}

// From 0 to 1, as it will be `ahead` seconds from now.
static inline float ossa_track_progress(const ossa_track *track, float ahead) {
    return ossa_track_fade_left(track) <= 0
               ? 1
               : ossa_clamp((float)((track->age + ahead) / track->fade), 0, 1);
}

static inline float ossa_smoothstep(float progress) {
    return progress * progress * (3 - 2 * progress);
}

// Writes the tracks' weights, which sum to one, as they will be `ahead` seconds from now.
static inline void ossa_track_weights(const ossa_machine *machine, float ahead, float *weights) {
    float left = 1;
    for (uint32_t t = machine->track_count - 1; t > 0; t--) {
        weights[t] = left * ossa_smoothstep(ossa_track_progress(&machine->tracks[t], ahead));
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
    ossa_wrap wrap = ossa_track_source(graph, track)->wrap;
    return (float)ossa_time_of_position(ossa_clip_position(motion, wrap, track->position),
                                        motion->clip->duration);
}

// The weight of the tracks that play something, `ahead` seconds from now: how far the layer hides
// those below.
float ossa_machine_coverage(const ossa_graph *graph, const ossa_machine *machine, float ahead);

// Lists the source's clips that have weight, and returns how many. `clips` has room for all its
// motions.
uint32_t ossa_weigh_motions(const ossa_graph *graph, const ossa_source *source, const float *values,
                            ossa_weighted_motion *clips);

// A track at the source's own speed, with no fade and no place yet. A state's source has the
// state's index.
ossa_track ossa_track_of(const ossa_graph *graph, uint32_t source);

// The position at which one clip is at that time.
double ossa_position_at_time(const ossa_bound_motion *lead, double time);

// The position at which the source's lead clip is `along`, from 0 to 1, of the way through.
double ossa_source_position(const ossa_source *source, double along);

// Puts it `offset` of the way through its source, in the direction that it plays.
void ossa_track_seek(const ossa_graph *graph, ossa_track *track, float offset, const float *values);

// Puts it at the phase of another.
void ossa_track_sync(const ossa_graph *graph, ossa_track *track, const ossa_track *other);

// The segment that the track is in; on a boundary, the one that it is about to enter.
uint32_t ossa_segment_ahead(const ossa_graph *graph, const ossa_track *track, bool reverse);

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

// What one of the plan's clips passed over in `seconds`, as the track came from `from`.
static inline ossa_sweep ossa_track_sweep(const ossa_graph *graph, const ossa_track *track,
                                          const ossa_track_plan *plan,
                                          const ossa_bound_motion *motion, double from,
                                          double seconds) {
    ossa_wrap wrap = ossa_track_source(graph, track)->wrap;
    uint32_t count = motion->segment_count;
    double lap = motion->knots[count] - motion->knots[0];
    const double *ends =
        &motion->knots[plan->segment < count ? plan->segment : plan->segment % count];
    bool within_segment = fabs(plan->rate * seconds) < 1.000001;
    ossa_sweep sweep = {.from = ossa_clip_position(motion, wrap, from),
                        .to = ossa_clip_position(motion, wrap, track->position),
                        .pace = plan->rate * (within_segment ? ends[1] - ends[0] : lap / count),
                        .duration = motion->clip->duration,
                        .wrap = wrap};
    if (wrap != OSSA_WRAP_CLAMP && lap > 0) {
        sweep.laps = ossa_laps_between(sweep.from, sweep.to, sweep.pace * seconds, lap);
    }
    return sweep;
}

// The root motion of one clip's sweep, as an arc.
static inline ossa_motion ossa_motion_arc(const ossa_bound_motion *motion,
                                          const ossa_sweep *sweep) {
    ossa_motion arc = ossa_root_track_arc(&motion->clip->root, sweep);
    if (motion->mirrored) {
        arc.translation.x = -arc.translation.x;
        arc.yaw = -arc.yaw;
    }
    return arc;
}

#endif
